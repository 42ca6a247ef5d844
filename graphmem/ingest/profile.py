"""Import profiles: what one type of export looks like, and what its columns mean."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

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
    called: list[str] = []  # names of the file, sheet or element that tell for it
    cells: dict[str, re.Pattern[str]] = {}  # by column, what most of its first cells look like


class ReferenceColumn(_Part):
    column: str
    link: str
    to: str  # the `record` of another profile of the same source
    named: str | None = None  # the type of entity that stands in for a target of which only the name is known
    label: str | None = None  # a column with the target's name, which serves when this one is empty or absent
    separator: str | None = None  # between several targets in one cell
    only: re.Pattern[str] | None = None  # of the cells that point at this type of record, where a column has several


class ScopeColumn(_Part):
    column: str
    values: dict[str, str] = {}  # scopes by cell, in any letter case
    template: str | None = None  # for other cells: `customer:{}`
    otherwise: str | None = None  # for other cells, and empty ones
    required: bool = True  # if not, an empty cell leaves the row in the import's scope


class PackedComments(_Part):
    column: str  # it may be repeated
    pattern: re.Pattern[str]  # with the groups `at`, `text` and optionally `by`


class NoteColumns(_Part):
    about: str  # the column with the event's id
    to: list[str]  # the types of record that the event may be
    text: list[str]
    by: list[str] = []
    internal: dict[str, list[str]] = {}  # by column, the cells that mark a note as internal


class EventColumns(_Part):
    body: list[str] = []
    state: list[str] = []
    states: dict[str, str] = {}  # names for codes
    is_closed: str | None = None
    closed: list[str] = []
    closed_states: list[str] = []  # beyond the usual words
    priority: str = ""
    priorities: dict[str, int] = {}
    order: str | None = None  # numbers the rows of one event, in a log
    log: bool = False  # each row is one update of its event
    at_close: list[str] = []  # known only once it has closed, though a log may fill them in on earlier rows
    comments: PackedComments | None = None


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
    note: NoteColumns | None = None
    skip: str | None = None  # why its rows are counted and not loaded

    id: str = ""
    ids: Literal["text", "salesforce"] = "text"
    opaque: re.Pattern[str] = re.compile("[0-9a-fA-F]{32}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
    foreign_ids: re.Pattern[str] | None = None
    key_without_id: list[str] = []
    fixed: list[str] = []
    known_by_name: bool = False
    second_id: str | None = None  # another column by which references may know it

    name: list[list[str]] = []
    aliases: list[str] = []
    created: list[str] = []
    changed: list[str] = []
    deleted: str | None = None
    shown: dict[str, CellType] = {}
    kept: dict[str, CellType] = {}
    codes: dict[str, dict[str, str]] = {}
    blank: list[str] = []
    joined: list[str] = []  # repeated columns that make one list
    dropped: list[str] = []
    scope: ScopeColumn | None = None
    restricted: dict[str, str] = {}  # by column, the scope that its values go to
    references: list[ReferenceColumn] = []

    @cached_property
    def types(self) -> dict[str, CellType]:
        """Every column that it names. Those with no stated type are text, or times where their use says so."""
        event, note = self.event or EventColumns(), self.note
        texts = [
            *(column for columns in self.name for column in columns),
            *([self.edge.start, self.edge.end, self.edge.link] if self.edge else []),
            *([note.about, *note.text, *note.by, *note.internal] if note else []),
            *(column for each in self.references for column in (each.column, each.label)),
            *(
                *event.body,
                *event.state,
                event.priority,
                event.order,
                event.comments.column if event.comments else None,
            ),
            *(
                self.id,
                self.second_id,
                self.scope.column if self.scope else None,
                *self.key_without_id,
                *self.type_from,
            ),
            *(*self.aliases, *self.joined, *self.dropped, *self.restricted),
        ]
        times = dict.fromkeys([*self.created, *self.changed, *self.fixed, *event.closed], CellType.TIME)
        flags = dict.fromkeys(filter(None, [self.deleted, event.is_closed]), CellType.BOOLEAN)
        return dict.fromkeys(filter(None, texts), CellType.TEXT) | times | flags | self.kept | self.shown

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
