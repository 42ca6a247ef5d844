"""Gathers records, whose fields may differ, into one sheet for each part of a file."""

from collections.abc import Iterator

from graphmem.ingest.formats.flatten import Record, flatten, is_records, json_of, text_of
from graphmem.ingest.formats.source import Source
from graphmem.ingest.formats.spool import Spool
from graphmem.ingest.sheet import DISPLAY, BadRow, Found, Row, Sheet
from graphmem.model.errors import Invalid

MOST_COLUMNS = 5000
MOST_PARTS = 500
ID_KEYS = ("id", "sys_id", "Id", "ID", "_id", "key", "number")


class Collector:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._parts: dict[str | None, _Part] = {}

    def add(self, part: str | None, line: int, record: object) -> None:
        if not isinstance(record, dict):
            self.add_fault(part, line, json_of(record), "it is no object with named fields")
            return
        rows = self._part(part)
        if is_records(record.get("comments")):
            self._add_comments(line, record)
            record = {key: value for key, value in record.items() if key != "comments"}
        if "custom_fields" in record and record.get("fields") == record["custom_fields"]:  # Zendesk gives them twice
            record = {key: value for key, value in record.items() if key != "fields"}
        rows.add(line, flatten(record))
        if len(rows.places) > MOST_COLUMNS:
            raise Invalid(f"{self._source.path}: its records have more than {MOST_COLUMNS:,} different fields.")

    def add_fault(self, part: str | None, line: int, text: str, cause: str) -> None:
        self._part(part).spool.add(line, [text_of(text)], BadRow(None, cause))

    def found(self) -> Found:
        found = Found()
        for name, part in self._parts.items():
            sheet = part.sheet(self._source, name)
            if sheet.header:
                found.sheets.append(sheet)
            elif row := next(sheet.rows(), None):
                cause = row.fault.cause if row.fault else "it is empty"
                raise Invalid(f"{sheet.place} holds no record that can be read; line {row.line}: {cause}.")
        if not found.sheets:
            found.passed_over.append(f"{self._source.path}: it holds no records.")
        return found

    def _add_comments(self, line: int, record: Record) -> None:
        parent = next((record[key] for key in ID_KEYS if key in record), None)
        for comment in record["comments"]:
            own = {f"comments.{key}" if key == "parent_id" else key: value for key, value in comment.items()}
            self.add("comments", line, {**own, "parent_id": parent})

    def _part(self, name: str | None) -> "_Part":
        if name not in self._parts:
            if len(self._parts) == MOST_PARTS:
                raise Invalid(f"{self._source.path}: it holds more than {MOST_PARTS} types of record.")
            self._parts[name] = _Part(Spool(self._source.scratch))
        return self._parts[name]


class _Part:
    def __init__(self, spool: Spool) -> None:
        self.spool = spool
        self.places: dict[str, int] = {}
        self._headings: list[str] = []
        self._unfilled: set[str] = set()

    def add(self, line: int, cells: dict[str, str]) -> None:
        if list(cells) == self._headings:
            row = list(cells.values())
        else:
            for heading in (each for each in cells if each not in self.places):
                self.places[heading] = len(self._headings)
                self._headings.append(heading)
                self._unfilled.add(heading)
            row = [cells.get(heading, "") for heading in self._headings]
        self._unfilled.difference_update([heading for heading in self._unfilled if cells.get(heading)])
        if any(row):
            self.spool.add(line, row)

    def sheet(self, source: Source, name: str | None) -> Sheet:
        """A field that is null in some records and an object in the others has no column of its own."""
        self.spool.flush()
        parents = {each.rpartition(".")[0] for each in self._headings if not each.endswith(DISPLAY)}
        header = [heading for heading in self._headings if not (heading in parents and heading in self._unfilled)]
        kept = [self.places[heading] for heading in header]

        def rows() -> Iterator[Row]:
            for row in self.spool.rows(len(self.places)):
                if len(kept) == len(self.places):
                    yield row
                else:
                    yield Row(row.line, row.cells[:1] if row.fault else [row.cells[at] for at in kept], row.fault)

        return Sheet(source.path, source.file, name, header, rows, decimal_point=True)
