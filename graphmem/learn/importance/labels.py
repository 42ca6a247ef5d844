"""The sorts of statement, and the model-labelled examples of them."""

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


@dataclass(frozen=True)
class Example:
    language: str
    sort: Sort
    importance: int
    text: str


def read_examples() -> list[Example]:
    """There is a file for each language, and each line has a sort, an importance and a statement."""
    return [
        Example(path.stem, Sort(sort), int(importance), text)
        for path in sorted(Path(__file__).with_name("examples").glob("*.tsv"))
        for sort, importance, text in (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    ]
