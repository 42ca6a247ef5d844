"""Excel workbooks: a sheet for each worksheet that shows a table."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from typing import Any

from graphmem.ingest.formats.archives import DAMAGE, Allowance
from graphmem.ingest.formats.excel_cells import shown
from graphmem.ingest.formats.grid import check_header, sheet_of
from graphmem.ingest.formats.guards import trimmed
from graphmem.ingest.formats.headers import SAMPLE, find_header
from graphmem.ingest.formats.merged_cells import filled_down, merged_cells
from graphmem.ingest.formats.source import OtherKind, Source
from graphmem.ingest.formats.spool import Spool
from graphmem.ingest.sheet import BadRow, Found, Row, Sheet
from graphmem.model.errors import Invalid

_ABOUT_THE_WORKBOOK = re.compile(
    r"read ?me|about|cover|instructions|legend|(export )?info|metadata|.{0,2}说明|封面", re.I
)
_UNCOMPUTED = "a formula has no saved value: open the workbook in a spreadsheet, and save it"


def read_workbook(source: Source) -> Found:
    found = Found()
    for title, spool, width in _worksheets(source):
        try:
            if spool is None:
                raise OtherKind(f"{source.path} [{title}]: the sheet is hidden.")
            found.sheets.append(_sheet(source, title, spool, width))
        except OtherKind as reason:
            found.passed_over.append(str(reason))
    if any(not _is_aside(sheet) for sheet in found.sheets):
        found.passed_over += [
            f"{each.place}: the sheet holds notes, not a table." for each in found.sheets if _is_aside(each)
        ]
        found.sheets = [sheet for sheet in found.sheets if not _is_aside(sheet)]
    if not found.sheets:
        raise OtherKind(" ".join(found.passed_over) or f"{source.path}: it has no worksheet.")
    return found


def _sheet(source: Source, title: str, spool: Spool, width: int) -> Sheet:
    place = f"{source.path} [{title}]"
    sample = list(islice((row for row in spool.rows(width) if any(row.cells)), SAMPLE))
    if not (header := find_header(sample, source.knows)):
        raise OtherKind(f"{place}: the sheet is empty.")
    check_header(place, header, sample)
    return sheet_of(source, title, header, lambda: (row for row in spool.rows(width) if row.line > header.line), True)


def _is_aside(sheet: Sheet) -> bool:
    """Beside real tables, one column is a remark or the choices of a drop-down list."""
    return len(sheet.header) <= (2 if _ABOUT_THE_WORKBOOK.fullmatch(sheet.part or "") else 1)


def _worksheets(source: Source) -> list[tuple[str, Spool | None, int]]:
    """Each one's title, its rows unless it is hidden, and its width."""
    with source.file.open("rb") as file:
        if file.read(4) == b"\xd0\xcf\x11\xe0":
            raise Invalid(f"{source.path} has a password, or is an old .xls workbook: save it as a plain .xlsx.")
    try:
        with zipfile.ZipFile(source.file) as archive:
            Allowance.of(source).spend(sum(info.file_size for info in archive.infolist()))
        with ExitStack() as stack, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            return list(_Workbook(source, stack).spooled())
    except (*DAMAGE, SyntaxError, LookupError, TypeError, AttributeError) as error:
        raise Invalid(f"{source.path} is damaged, or is no XLSX workbook: {error}.") from error


class _Workbook:
    """The library gives a cell's formula or its saved value, so a sheet with formulas is read both ways."""

    def __init__(self, source: Source, stack: ExitStack) -> None:
        self._source = source
        self._stack = stack

    def spooled(self) -> Iterator[tuple[str, Spool | None, int]]:
        for worksheet in self._load(data_only=False).worksheets:
            if worksheet.sheet_state != "visible":
                yield worksheet.title, None, 0
                continue
            spool, width = Spool(self._source.scratch), 0
            for row in filled_down(self._rows(worksheet), merged_cells(worksheet)):
                spool.add(row.line, row.cells, row.fault)
                width = max(width, len(row.cells))
            spool.flush()
            yield worksheet.title, spool, width

    def _rows(self, worksheet: Any) -> Iterator[Row]:
        saved = self._saved_rows(worksheet.title)
        worksheet.reset_dimensions()  # many programs state them wrongly
        for line, cells in enumerate(worksheet.iter_rows(), 1):
            fault = None
            if any(cell.data_type == "f" for cell in cells):
                values = next(values for number, values in saved if number == line)
                cells = [_computed(cell, value) for cell, value in zip(cells, values, strict=True)]
                fault = BadRow(None, _UNCOMPUTED) if any(cell.data_type == "f" for cell in cells) else None
            yield Row(line, trimmed([shown(cell) for cell in cells]), fault)

    def _saved_rows(self, title: str) -> Iterator[tuple[int, Any]]:
        worksheet = self._values[title]
        worksheet.reset_dimensions()
        yield from enumerate(worksheet.iter_rows(), 1)

    @cached_property
    def _values(self) -> Any:
        return self._load(data_only=True)

    def _load(self, data_only: bool) -> Any:
        from openpyxl import load_workbook

        file = self._stack.enter_context(self._source.file.open("rb"))
        return load_workbook(file, read_only=True, data_only=data_only, keep_links=False)


def _computed(cell: Any, saved: Any) -> Any:
    """A formula that gives empty text has a type; one that was never computed has none."""
    return cell if saved.value is None and saved.data_type == "n" else saved
