"""Makes a sheet of a grid of cells, leaving out what people put around a table."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from graphmem.ingest.formats import footers, guards
from graphmem.ingest.formats.headers import Header, is_record, is_units
from graphmem.ingest.formats.source import OtherKind, Source
from graphmem.ingest.sheet import BadRow, Row, Sheet

Grid = Callable[[], Iterator[Row]]  # the rows below the header as they stand, blank ones too


def sheet_of(source: Source, part: str | None, header: Header, grid: Grid, decimal_point: bool) -> Sheet:
    if header.of_rejects:
        headings = [guards.unguard(cell) for cell in header.cells]
        place = [heading.lower() for heading in headings].index(guards.PROBLEM)
        del headings[place]
        point = decimal_point and not any(guards.MARK_UNKNOWN in cell for row in grid() for cell in row.cells)
        at = min((at for row in grid() for cell in row.cells[place:] if (at := guards.stamped(cell))), default=None)
        return Sheet(
            source.path, source.file, part, headings, lambda: _mended(grid(), headings, place), point, [], True, at
        )
    body = _Body(header, grid)
    if header.titles:
        body.notes.append(_left_out("above the header", header.titles))
    return Sheet(source.path, source.file, part, header.cells, body.rows, decimal_point, body.notes)


def check_header(place: str, header: Header, sample: list[Row]) -> None:
    if is_record(header, sample):
        raise OtherKind(f"{place}: line {header.line} holds values, not headings; add a row that names the columns.")


def misshapen(cells: list[str], header: list[str]) -> BadRow | None:
    width = len(guards.trimmed(header))
    if any(cells[len(header) :]):
        cause = f"it has {len(cells)} cells and the header has {width}: quote any cell that holds a separator"
        return BadRow(header[width - 1], cause)
    if len(cells) < width:
        return BadRow(header[len(cells)], f"it ends after {len(cells)} cells, and the header has {width}")
    return None


@dataclass
class _Body:
    header: Header
    grid: Grid
    notes: list[str] = field(default_factory=list)
    footer: int | None = None  # how many rows it has, once that is known

    def rows(self) -> Iterator[Row]:
        """The last rows are held back, as they may be a footer."""
        held: deque[Row] = deque()
        after_gap: set[int] = set()
        for row in self._without_units(self._records(after_gap)):
            held.append(row)
            if len(held) > footers.LONGEST:
                yield held.popleft()
        tail = list(held)
        if self.footer is None:
            width = len(self.header.cells)
            self.footer = len(tail) - footers.footer_start(tail, width, after_gap, self._everything)
        if self.footer:
            self._note(_left_out("below the table", tail[-self.footer :]))
        yield from tail[: len(tail) - self.footer]

    def _everything(self) -> Iterator[Row]:
        return self._without_units(self._records(set()))

    def _without_units(self, rows: Iterator[Row]) -> Iterator[Row]:
        first = list(islice(rows, 1))
        if first and is_units(first[0]):
            self._note(_left_out("the units below the header", first))
            return rows
        return chain(first, rows)

    def _records(self, after_gap: set[int]) -> Iterator[Row]:
        headings, left, width = self.header.cells, self.header.left, len(self.header.cells)
        lower = [heading.lower() for heading in headings]
        titles = {tuple(guards.trimmed(title.cells[left:])) for title in self.header.titles}
        suspects = {lower[0], f"\ufeff{lower[0]}", *(each.lower() for each in footers.SUBTOTALS)}
        suspects |= {title[0].lower() for title in titles if title}
        repeats, subtotals, gap = _Tally(), _Tally(), False
        for row in self.grid():
            if not any(row.cells):
                gap = True
                continue
            if left or len(row.cells) != width:
                row = self._fitted(row)
            first = row.cells[0].lower()
            if not first or first in suspects:
                cells = [cell.lower().lstrip("\ufeff").strip('"') for cell in row.cells]
                if cells == lower or (row.fault and tuple(guards.trimmed(row.cells)) in titles):
                    repeats.add(row)
                    continue
                if footers.is_subtotal(row):
                    subtotals.add(row)
                    continue
            if gap:
                gap = False
                _remember(after_gap, row.line)
            yield row
        self._note(repeats.note("repeat of the header", "repeats of the header"))
        self._note(subtotals.note("subtotal", "subtotals"))

    def _fitted(self, row: Row) -> Row:
        headings, left = self.header.cells, self.header.left
        if any(row.cells[:left]):
            return Row(row.line, row.cells, row.fault or BadRow(None, "it has a cell to the left of the table"))
        cells = row.cells[left:]
        if fault := row.fault or misshapen(cells, headings):
            return Row(row.line, cells, fault)
        return Row(row.line, (cells + [""] * len(headings))[: len(headings)])

    def _note(self, note: str) -> None:
        if note and note not in self.notes:
            self.notes.append(note)


@dataclass
class _Tally:
    count: int = 0
    first_line: int = 0

    def add(self, row: Row) -> None:
        self.count += 1
        self.first_line = self.first_line or row.line

    def note(self, one: str, many: str) -> str:
        if self.count > 1:
            return f"Left out {self.count:,} {many}, the first on line {self.first_line}."
        return f"Left out a {one} on line {self.first_line}." * self.count


def _remember(lines: set[int], line: int) -> None:
    """Only as many as a footer can have."""
    lines.add(line)
    if len(lines) > footers.LONGEST:
        lines.remove(min(lines))


def _left_out(where: str, rows: list[Row]) -> str:
    lines = f"line {rows[0].line}" if len(rows) == 1 else f"lines {rows[0].line} to {rows[-1].line}"
    text = " / ".join(" ".join(filter(None, row.cells)) for row in rows)
    return f"Left out {lines}, {where}: {text[:80] + '…' * (len(text) > 80)!r}."


def _mended(rows: Iterator[Row], header: list[str], place: int) -> Iterator[Row]:
    """The rows of a file of rejected rows, without their problems and guards."""
    for row in rows:
        cells = [guards.unguard(cell) for cell in row.cells]
        if place < len(header) < len(cells):  # columns were added to the right of the problem
            cells.append(cells.pop(place))
        cells = guards.trimmed(cells)
        sealed = bool(cells) and guards.is_sealed(cells[-1])
        problem = cells.pop() if sealed or len(cells) == len(header) + 1 else ""
        if not (cells := guards.trimmed(cells)):
            continue
        padded = cells + [""] * (len(header) - len(cells))
        fault = row.fault or misshapen(padded, header)
        if not fault and len(row.cells) < len(header):
            fault = misshapen(row.cells, header)
        if not fault and guards.seal(cells) in problem:
            fault = BadRow(None, f"it has not been mended: change it, or empty its {guards.PROBLEM} if it is right")
        yield Row(row.line, padded, fault)
