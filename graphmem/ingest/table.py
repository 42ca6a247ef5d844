"""Reads a CSV file: finds its header and profile, and yields its rows with their line numbers."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from graphmem.ingest.catalogue import profiles
from graphmem.ingest.profile import CellType, Profile, squash
from graphmem.model.errors import Invalid

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
csv.field_size_limit(2**24)


class Unrecognised(Invalid):
    pass


class BadRow(Exception):
    def __init__(self, column: str | None, cause: str) -> None:
        self.column = column
        self.cause = cause


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    fault: BadRow | None = None


@dataclass(frozen=True, slots=True)
class Column:
    heading: str  # as in the file
    name: str  # as in the profile, if it is there
    type: CellType


@dataclass(frozen=True)
class Table:
    path: Path
    encoding: str
    separator: str
    header_line: int
    header: list[str]
    profile: Profile

    def columns(self) -> list[Column]:
        """A repeated heading is numbered, and a missing one is named after its place."""
        seen: Counter[str] = Counter()
        columns = []
        for place, heading in enumerate(self.header, 1):
            name = self.profile.column_for(heading) or (heading if squash(heading) else f"column {place}")
            seen[squash(name)] += 1
            name = f"{name} {seen[squash(name)]}" if seen[squash(name)] > 1 else name
            columns.append(Column(heading or name, name, self.profile.types.get(name, CellType.TEXT)))
        return columns

    def rows(self) -> Iterator[Row]:
        """Blank rows and repeats of the header are no rows."""
        lines = _Lines(islice(enumerate(_lines(self.path, self.encoding), 1), self.header_line, None))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        while True:
            lines.taken.clear()
            try:
                cells = [cell.strip().replace("\r\n", "\n") for cell in next(reader)]
                fault = self._misshapen(cells)
            except StopIteration:
                return
            except csv.Error:
                cells, fault = [], BadRow(self._quoted_column(lines.taken[0][1]), "a quote is not closed properly")
            if fault:  # an open quote may have swallowed good rows
                lines.read_again_after_first()
                yield Row(lines.taken[0][0], [], fault)
            elif any(cells) and cells[: len(self.header)] != self.header:
                yield Row(lines.taken[0][0], (cells + [""] * len(self.header))[: len(self.header)])

    def _misshapen(self, cells: list[str]) -> BadRow | None:
        width = max(place for place, heading in enumerate(self.header, 1) if heading)
        if any(cells[len(self.header) :]):
            cause = f"it has {len(cells)} cells and the header has {width}: quote any cell that holds a separator"
            return BadRow(self.header[width - 1], cause)
        if any(cells) and len(cells) < width:
            return BadRow(self.header[len(cells)], f"it ends after {len(cells)} cells, and the header has {width}")
        return None

    def _quoted_column(self, line: str) -> str:
        cells = _split(line, self.separator)
        return self.header[min(len(cells), len(self.header)) - 1]


class _Lines(Iterator[str]):
    """Numbered lines, of which those taken for one row can be given out again."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self.taken: list[tuple[int, str]] = []
        self._again: deque[tuple[int, str]] = deque()
        self._lines = lines

    def __next__(self) -> str:
        self.taken.append(self._again.popleft() if self._again else next(self._lines))
        return self.taken[-1][1]

    def read_again_after_first(self) -> None:
        self._again.extendleft(reversed(self.taken[1:]))


def open_table(path: Path, encoding: str, chosen: Profile | None) -> Table:
    """The header is the first line that a profile recognises, with any of the usual separators."""
    candidates = [chosen] if chosen else profiles().values()
    for number, line in enumerate(islice(_lines(path, encoding), HEADER_WITHIN), 1):
        for separator in SEPARATORS:
            header = _split(line, separator)
            fits = {profile.title: profile.fit(header, chosen=bool(chosen)) for profile in candidates}
            best = [title for title, fit in fits.items() if fit and fit == max(fits.values())]
            if len(best) > 1:
                raise Invalid(f"{path}: the header fits {' and '.join(best)} equally: choose with --profile.")
            if best:
                return Table(path, encoding, separator, number, header, profiles()[best[0]])
    if chosen:
        raise Unrecognised(f"{path}: {chosen.title} needs the columns {', '.join(chosen.recognise.all)}.")
    raise Unrecognised(f"{path}: no profile recognises its header{_nearest(path, encoding)}.")


def _nearest(path: Path, encoding: str) -> str:
    """Name the profile that knows most of the header, and what it misses."""
    headers = [_split(line, mark) for line in islice(_lines(path, encoding), HEADER_WITHIN) for mark in SEPARATORS]
    known = [({*map(p.column_for, header)} - {None}, p) for header in headers for p in profiles().values()]
    if not known:
        return ", as the file is empty"
    columns, profile = max(known, key=lambda pair: len(pair[0]))
    if len(columns) < 2:
        return f"; the profiles are {', '.join(profiles())}"
    if missing := [column for column in profile.recognise.all if column not in columns]:
        return f"; the nearest, {profile.title}, needs the column{'s' * (len(missing) > 1)} {' and '.join(missing)}"
    if any(profile.is_ruled_out(header) for header in headers):
        return f", as it holds another type of record; the profiles are {', '.join(profiles())}"
    return f"; if it is {profile.title}, say so with --profile"


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield from file
    except UnicodeError as error:
        advice = "save it as UTF-8, or name its encoding with --encoding (such as cp1252, gb18030 or utf-16)"
        raise Invalid(f"{path} is not {encoding.removesuffix('-sig')} text: {advice}.") from error
