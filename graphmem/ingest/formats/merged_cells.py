"""A workbook's cells that are merged across rows, which the library's streaming mode does not report."""

import re
from collections.abc import Iterator
from typing import Any

from graphmem.ingest.formats.source import CHUNK
from graphmem.ingest.sheet import Row

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')


def merged_cells(worksheet: Any) -> dict[int, dict[int, int]]:
    """By first line and column, the last line of each cell that is merged downwards."""
    from openpyxl.utils import column_index_from_string

    merged: dict[int, dict[int, int]] = {}
    with worksheet._get_source() as file:
        text = b""
        while chunk := file.read(CHUNK):
            text = text[-50:] + chunk
            for column, first, last in _MERGED.findall(text):
                merged.setdefault(int(first), {})[column_index_from_string(column.decode()) - 1] = int(last)
    return merged


def filled_down(rows: Iterator[Row], merged: dict[int, dict[int, int]]) -> Iterator[Row]:
    """Merged text belongs to each of its rows. An amount does not, or it would be summed twice."""
    spans: dict[int, tuple[int, str]] = {}
    for row in rows:
        spans = {column: span for column, span in spans.items() if span[0] >= row.line}
        for column, (_, text) in spans.items() if row.cells else ():
            row.cells.extend([""] * (column + 1 - len(row.cells)))
            row.cells[column] = row.cells[column] or text
        for column, last in merged.get(row.line, {}).items():
            if column < len(row.cells) and not re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?%?|", row.cells[column]):
                spans[column] = (last, row.cells[column])
        yield row
