"""One file that is to be read, and its text."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TextIO

from graphmem.model.errors import Invalid

UTF8 = "utf-8-sig"  # with or without a BOM
CHUNK = 2**20
Knows = Callable[[list[str]], int]  # how many of these headings some profile knows


class OtherKind(Invalid):
    """No export and no page: an error if the user named the file, and otherwise a note."""


@dataclass(frozen=True)
class Source:
    path: str  # as the user knows it
    file: Path
    name: str  # within the folder or archive that was given
    encoding: str
    knows: Knows
    scratch: Path  # a private folder that lasts as long as the sheets do

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        try:
            with self.file.open(encoding=self.encoding, newline="") as file:
                yield file
        except UnicodeError as error:
            raise self._wrong_encoding() from error
        except OSError as error:
            raise Invalid(f"{self.path} cannot be read: {error.strerror}.") from error

    def check_encoding(self) -> None:
        """Some wrong encodings decode without an error, into nonsense."""
        with self.file.open("rb") as file:
            if file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF", b"\x1f\x8b\x08\x00"):
                raise Invalid(f"{self.path} is no text file: give it the ending of its real format, such as .xlsx.")
        if self.encoding != UTF8 and _evidently_utf8(self.file, self.encoding):
            raise Invalid(f"{self.path} is UTF-8 text, not {self.encoding}: import it without --encoding.")
        with self.text() as file:
            start = file.read(4096)
        if start.count("\0") > len(start) / 10 or start.startswith(("ÿþ", "þÿ", "\ufffe")):
            raise self._wrong_encoding()

    def _wrong_encoding(self) -> Invalid:
        advice = "save it as UTF-8, or name its encoding with --encoding (such as cp1252, gb18030 or utf-16)"
        return Invalid(f"{self.path} is not {self.encoding.removesuffix('-sig')} text: {advice}.")


def codec_named(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise Invalid(f"--encoding: {encoding} is not known; try utf-8, cp1252, gb18030 or utf-16.") from error
    return UTF8 if codecs.lookup(encoding).name in ("utf-8", UTF8) else encoding


def is_wide(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))


def _evidently_utf8(path: Path, encoding: str) -> bool:
    """Text in another encoding is hardly ever valid UTF-8, bar a word or two of Chinese."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    extra_bytes = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            try:
                extra_bytes += len(chunk) - len(decoder.decode(chunk))
            except UnicodeError:
                return False
            if b"\0" in chunk:
                return False
    has_chinese = len("中".encode(encoding, "ignore")) > 0
    return is_wide(encoding) or extra_bytes > (3 if has_chinese else 0)
