"""The format of a labelled set: exports/, en.yaml and zh.yaml."""

from datetime import datetime
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

SETS = Path(__file__).parent


class Labelled(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="forbid")


class Keep(Labelled):
    """A memory that a careful colleague would keep."""

    id: str
    kind: str
    must: list[str]  # one memory has to hold all of these; a relative date is given as its day
    about: list[str] = []  # names in the exports, besides the speaker's
    replaces: str | None = None


class Turn(Labelled):
    role: str = "user"
    text: str
    keep: list[Keep] = []
    optional: bool = False  # keeping it is neither required nor junk
    repeats: str | None = None


class Conversation(Labelled):
    id: str
    user: str
    at: datetime
    turns: list[Turn]


class FollowUp(Labelled):
    user: str
    ask: str
    expect: list[str]
    wrong: list[str] = []  # would show an outdated value, or another entity


class Half(Labelled):
    users: dict[str, str]  # by login, the name in User.csv
    conversations: list[Conversation]
    follow_ups: list[FollowUp]

    @property
    def labels(self) -> list[Keep]:
        return [label for each in self.conversations for turn in each.turns for label in turn.keep]


def halves(name: str) -> dict[str, Half]:
    """By language."""
    files = sorted((SETS / name).glob("*.yaml"))
    return {path.stem: Half.model_validate(yaml.safe_load(path.read_text(encoding="utf-8"))) for path in files}
