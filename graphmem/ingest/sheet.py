"""What a reader makes of a file, whatever its format: tables of text, or a page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

DISPLAY = ".display_value"  # ends the heading of a column that holds the wording of another column's ids or codes


class BadRow(Exception):
    def __init__(self, column: str | None, cause: str) -> None:
        self.column = column
        self.cause = cause


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # in a format with no lines, the record's number; no two rows of a sheet share one
    cells: list[str]  # stripped, and as many as the header has; with a fault, whatever could be read
    fault: BadRow | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    """One table: a CSV file, a worksheet, or the records of one type in a JSON or XML file."""

    path: str  # as the user knows it, such as exports.zip/Account.csv
    file: Path  # where its bytes are
    part: str | None  # the worksheet, key or element
    header: list[str]
    rows: Callable[[], Iterator[Row]]  # streams them, anew each time; titles, blank rows and footers are no rows
    decimal_point: bool = False  # the format says that 1.250 has a decimal point, unless other cells disagree
    notes: list[str] = field(default_factory=list)  # what was left out, known once the rows have been read
    mended: bool = False  # it is a file of rejected rows, and so no whole export
    exported_at: datetime | None = None  # of the export that those rows were in

    @property
    def place(self) -> str:
        return f"{self.path} [{self.part}]" if self.part else self.path


@dataclass(frozen=True)
class Page:
    """A Markdown, HTML or text page."""

    path: str  # as the user knows it
    file: Path
    name: str  # its path within the folder or archive that was given, with forward slashes
    encoding: str


@dataclass
class Found:
    sheets: list[Sheet] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # each as "PATH: why."
