"""Import profiles: what one type of export looks like, and what its columns mean."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict

from graphmem.model.errors import Invalid
from graphmem.shipped import IMPORTERS
from graphmem.text.terms import fold


class CellType(StrEnum):
    TEXT = "text"
    IDENTIFIER = "identifier"  # text by which a question can name the record
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Recognition(_Part):
    all: list[str]
    any: list[str] = []
    none: list[str] = []


class ReferenceColumn(_Part):
    column: str
    link: str
    to: str  # the `record` of another profile of the same source
    named: str | None = None  # the type of entity to make when the cell holds a name instead of an id


class EventColumns(_Part):
    body: list[str] = []
    state: list[str]
    states: dict[str, str] = {}  # names for codes
    is_closed: str | None = None
    closed: list[str] = []
    priority: str
    priorities: dict[str, int] = {}


class EdgeColumns(_Part):
    start: str
    end: str
    link: str
    between: str


class Profile(_Part):
    """docs/import.md explains each setting."""

    title: str
    source: str
    record: str
    recognise: Recognition
    spellings: dict[str, str] = {}

    type: str = ""
    type_from: list[str] = []
    type_prefix: str = ""
    event: EventColumns | None = None
    edge: EdgeColumns | None = None

    id: str = ""
    ids: Literal["text", "salesforce"] = "text"
    opaque: re.Pattern[str]
    foreign_ids: re.Pattern[str] | None = None
    key_without_id: list[str] = []
    fixed: list[str] = []
    known_by_name: bool = False

    name: list[list[str]] = []
    aliases: list[str] = []
    created: list[str] = []
    changed: list[str] = []
    deleted: str | None = None
    shown: dict[str, CellType] = {}
    kept: dict[str, CellType] = {}
    codes: dict[str, dict[str, str]] = {}
    blank: list[str] = []
    dropped: list[str] = []
    references: list[ReferenceColumn] = []

    @cached_property
    def types(self) -> dict[str, CellType]:
        edge = [self.edge.start, self.edge.end, self.edge.link] if self.edge else []
        named = [*(column for columns in self.name for column in columns), *edge, *self.dropped]
        return dict.fromkeys(named, CellType.TEXT) | self.kept | self.shown

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        spellings = {column: column for column in self.types} | self.spellings
        return {squash(spelling): column for spelling, column in spellings.items()}

    def column_for(self, heading: str) -> str | None:
        return self._by_spelling.get(squash(heading))

    def fit(self, header: Iterable[str], *, chosen: bool = False) -> int:
        """How many of these headings it knows; 0 if the file is of another type. A chosen one needs only `all`."""
        present = {squash(self.column_for(heading) or heading) for heading in header}
        needed, telling = ({*map(squash, each)} for each in (self.recognise.all, self.recognise.any))
        recognised = chosen or ((not telling or telling & present) and not self.is_ruled_out(present))
        return len(present & self._by_spelling.keys()) if needed <= present and recognised else 0

    def is_ruled_out(self, header: Iterable[str]) -> bool:
        return not {*map(squash, self.recognise.none)}.isdisjoint(map(squash, header))


def squash(heading: str) -> str:
    """`BillingCity`, `Billing City` and `BILLING_CITY` are one column."""
    return re.sub(r"[\W_]", "", fold(heading))


@cache
def profiles() -> dict[str, Profile]:
    files = {f"{path.parent.name}/{path.stem}": path for path in sorted(IMPORTERS.glob("*/[!_]*.yaml"))}
    return {title: Profile(title=title, **_settings(path)) for title, path in files.items()}


def profile_named(title: str) -> Profile:
    for profile in profiles().values():
        if squash(title) in (squash(profile.title), squash(profile.record)):
            return profile
    raise Invalid(f"There is no profile {title}: choose from {', '.join(profiles())}.")


def _settings(path: Path) -> dict[str, Any]:
    """Lists and maps add to those of the file that it extends."""
    own = yaml.safe_load(path.read_text(encoding="utf-8"))
    merged = _settings(path.parent / own.pop("extends")) if "extends" in own else {}
    for name, value in own.items():
        if name in merged and isinstance(value, dict | list):
            value = merged[name] | value if isinstance(value, dict) else merged[name] + value
        merged[name] = value
    return merged
