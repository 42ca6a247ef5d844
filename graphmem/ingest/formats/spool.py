"""Rows set aside on disk, so that a format that is slow to parse is parsed once."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path

from graphmem.ingest.sheet import BadRow, Row

BATCH = 200  # rows
_Fault = tuple[str | None, str]


class Spool:
    def __init__(self, scratch: Path) -> None:
        self._file = Path(tempfile.mkdtemp(dir=scratch), "rows")
        self._written = self._line = 0
        self._batch: list[tuple[int, list[str], _Fault | None]] = []

    def add(self, line: int, cells: list[str], fault: BadRow | None = None) -> None:
        self._line = max(line, self._line + 1)  # records that share a line are counted on, so each has its own number
        self._batch.append((self._line, cells, (fault.column, fault.cause) if fault else None))
        if len(self._batch) == BATCH:
            self.flush()

    def flush(self) -> None:
        with self._file.open("ab") as file:
            pickle.dump(self._batch, file)
        self._written += 1
        self._batch = []

    def rows(self, width: int) -> Iterator[Row]:
        """What was flushed, with empty cells added up to that width."""
        with self._file.open("rb") as file:
            for _ in range(self._written):
                for line, cells, fault in pickle.load(file):
                    cells += [""] * (width - len(cells))
                    yield Row(line, cells, BadRow(*fault) if fault else None)
