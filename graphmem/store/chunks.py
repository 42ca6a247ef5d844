"""An upload's bytes, in chunks, so that no process or transaction holds much of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import IO

from graphmem.model.errors import NotFound
from graphmem.store.database import Database
from graphmem.store.queries import SYSTEM

CHUNK = 2**20


@dataclass(frozen=True)
class Blob:
    database: Database
    upload: str
    name: str

    def save(self, content: IO[bytes]) -> None:
        content.seek(0)
        for number, chunk in enumerate(iter(lambda: content.read(CHUNK), b"")):
            self.database.write(SYSTEM["save_chunk"], upload=self.upload, blob=self.name, number=number, bytes=chunk)

    def read(self, size: int) -> Iterator[bytes]:
        """All of it, or an error: part of an export must never pass for the whole."""
        numbers = count()
        while size > 0:
            rows = self.database.read(SYSTEM["chunk"], upload=self.upload, blob=self.name, number=next(numbers))
            if not rows:
                raise NotFound("This import's data has been deleted.")
            size -= len(rows[0]["bytes"])
            yield rows[0]["bytes"]


def delete_blobs(database: Database, upload: str, kept: str | None) -> None:
    while database.write(SYSTEM["delete_chunks"], upload=upload, kept=kept)[0]["deleted"]:
        pass
