"""Turns a table's rows into drafts: typed values, a key, and the references that they state."""

import re
import string
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime

from graphmem.ingest.cells import Conventions, Value, currency_of, read_cell
from graphmem.ingest.origin import Origin
from graphmem.ingest.profile import CellType, EdgeColumns, Profile, ReferenceColumn
from graphmem.ingest.table import BadRow, Column, Row, Table
from graphmem.model.clock import instant
from graphmem.model.ids import digest
from graphmem.model.vocabulary import RESERVED_LINKS, link_type_for, snake_case

Values = dict[str, Value | None]  # by attribute; None is an empty cell


class Repeat(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Target:
    """What a reference cell holds."""

    column: ReferenceColumn
    key: str | None = None  # of a record that is known by id or by name
    name: str | None = None  # of a person, group or company that is known by this name alone


@dataclass(frozen=True, slots=True)
class Edge:
    type: str
    start: str
    end: str


@dataclass(frozen=True, slots=True)
class Draft:
    line: int
    key: str
    digest: str
    values: Values
    targets: list[Target] = field(default_factory=list)
    edge: Edge | None = None


class Drafter:
    """Drafts one file's rows, and remembers their keys to notice repeats."""

    def __init__(self, table: Table, conventions: dict[Column, Conventions], origin: Origin) -> None:
        self.profile = profile = table.profile
        self.origin = origin
        self.keys: dict[str, int] = {}  # each with its line
        self._rows: dict[str, int] = {}
        self._lookalikes: Counter[str] = Counter()
        self._headings = {column.name: column.heading for column in conventions}
        self._columns = [
            (place, column, snake_case(column.name), conventions[column])
            for place, column in enumerate(table.columns())
            if column.name not in profile.dropped
        ]

    def heading(self, column: str) -> str:
        return self._headings.get(column, column)

    def draft(self, row: Row) -> Draft:
        if row.fault:
            raise row.fault
        values = self._values(row)
        content = digest(self.profile.title, self.origin.scope, sorted(values.items()))
        if content in self._rows:
            raise Repeat(f"repeats line {self._rows[content]}")
        edge = self._edge(values, self.profile.edge) if self.profile.edge else None
        key = self.origin.key(self.profile.record, edge.type, edge.start, edge.end) if edge else self._key(values)
        if key in self.keys and edge:
            raise Repeat(f"repeats line {self.keys[key]}")
        if key in self.keys:
            raise BadRow(self.heading(self.profile.id), f"line {self.keys[key]} has the same id, with other values")
        self.keys[key] = self._rows[content] = row.line
        present = [each for each in self.profile.references if snake_case(each.column) in values]
        return Draft(row.line, key, content, values, [self._target(each, values) for each in present], edge)

    def _values(self, row: Row) -> Values:
        values: Values = {}
        for place, column, attribute, conventions in self._columns:
            text = "" if row.cells[place] in self.profile.blank else row.cells[place]
            text = self.profile.codes.get(column.name, {}).get(text, text)
            try:
                values[attribute] = read_cell(text, column.type, conventions) if text else None
            except ValueError as error:
                raise BadRow(column.heading, str(error)) from error
            if column.type is CellType.NUMBER:
                values[f"{attribute}_currency"] = currency_of(text)
        return values

    def _key(self, values: Values) -> str:
        profile = self.profile
        if id_ := normal_id(text_of(values, profile.id), profile):
            if re.fullmatch(r"\d[.,]\d+E\+\d+", id_, re.IGNORECASE):
                raise BadRow(self.heading(profile.id), f"a spreadsheet has rounded this id to {id_}: export it again")
            if profile.foreign_ids and profile.foreign_ids.fullmatch(id_):
                raise BadRow(self.heading(profile.id), f"{id_.upper()} is not the id of any {profile.record}")
            return self.origin.key(profile.record, id_)
        if not profile.key_without_id or snake_case(profile.id) in values:
            raise BadRow(self.heading(profile.id), "it is empty, and a record needs its id")
        likeness = digest([text_of(values, column).casefold() for column in profile.key_without_id])
        self._lookalikes[likeness] += 1
        return self.origin.key(profile.record, likeness, self._lookalikes[likeness])

    def _target(self, column: ReferenceColumn, values: Values) -> Target:
        if not (id_ := normal_id(text := text_of(values, column.column), self.profile)):
            return Target(column)
        if column.named and not self.profile.opaque.fullmatch(text):
            return Target(column, name=" ".join(text.split()))
        return Target(column, key=self.origin.key(column.to, id_))

    def _edge(self, values: Values, columns: EdgeColumns) -> Edge:
        for column in (columns.start, columns.link, columns.end):
            if not text_of(values, column):
                raise BadRow(self.heading(column), "it is empty, and a relationship needs both ends and a type")
        wording = text_of(values, columns.link)
        type_ = link_type_for(wording.partition("::")[0])
        if self.profile.opaque.fullmatch(wording):
            raise BadRow(self.heading(columns.link), "it holds the type's id: export its name, as a display value")
        if not type_ or len(type_) > 64 or type_ in RESERVED_LINKS:
            raise BadRow(self.heading(columns.link), f"{wording[:40]!r} cannot be the type of a link")
        start, end = (normal_id(text_of(values, column), self.profile) for column in (columns.start, columns.end))
        return Edge(type_, self.origin.key(columns.between, start), self.origin.key(columns.between, end))


def text_of(values: Values, *columns: str) -> str:
    """The first of these cells that is filled."""
    return next((str(value) for column in columns if (value := values.get(snake_case(column))) is not None), "")


def time_of(values: Values, columns: list[str]) -> datetime | None:
    cells = (values.get(snake_case(column)) for column in columns)
    return next((instant(value) for value in cells if isinstance(value, date)), None)


def normal_id(text: str, profile: Profile) -> str:
    """Salesforce ids differ by case, and come with or without three characters that spell out that case."""
    if profile.ids == "text":
        return " ".join(text.casefold().split())
    if text.startswith("0" * 15):  # its way of writing "none"
        return ""
    if len(text) != 15:
        return text
    cases = (sum(text[start + bit].isupper() << bit for bit in range(5)) for start in (0, 5, 10))
    return text + "".join((string.ascii_uppercase + "012345")[case] for case in cases)
