"""The sorts of statement, and the model-labelled examples of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Sort(StrEnum):
    PREFERENCE = "preference"
    RULE = "rule"
    FACT = "fact"
    EVENT = "event"
    PROCEDURE = "procedure"
    GREETING = "greeting"
    QUESTION = "question"
    REQUEST = "request"
    BACKGROUND = "background"
    HYPOTHETICAL = "hypothetical"
    CHATTER = "chatter"


SORTS = tuple(Sort)
KEPT = SORTS[:5]
WORTH_KEEPING = 3  # the lowest importance that is kept
_LETTERS = dict(zip("PRFESgqrbhc", SORTS, strict=True))


@dataclass(frozen=True)
class Example:
    sort: Sort
    importance: int
    text: str


def example_files() -> list[Path]:
    """A file's name begins with its language."""
    folder = Path(__file__).parent
    return sorted([*folder.glob("examples/*.tsv"), *folder.glob("turns/*.txt")])


def read_examples() -> list[Example]:
    """Each text once, or a copy would vouch for the example that is held out."""
    return list({example.text: example for path in example_files() for example in examples_in(path)}.values())


def examples_in(path: Path) -> Iterator[Example]:
    for line in path.read_text(encoding="utf-8").splitlines():
        yield from [_statement(line)] if path.suffix == ".tsv" else map(_segment, line.split("¦"))


def _statement(line: str) -> Example:
    sort, importance, text = line.split("\t")
    return Example(Sort(sort), int(importance), text)


def _segment(segment: str) -> Example:
    """One part of a turn, such as `F3 The depot shuts at four,`. A closing `_` stands for a space."""
    label, text = segment.split(maxsplit=1)
    sort = _LETTERS[label[0]]
    importance = int(label[1:]) if sort in KEPT else 2 if sort is Sort.BACKGROUND else 1
    return Example(sort, importance, text.replace("\\n", "\n").rstrip(" _,;，；"))
