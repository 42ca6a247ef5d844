"""Makes the vectors that a command has left waiting, if they are few."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from graphmem.cli.common import progress

if TYPE_CHECKING:
    from graphmem.model.caller import Caller
    from graphmem.store.database import Database

MOST_EMBEDDED_HERE = 2000  # memories; a larger backlog is left to a worker


def embed_backlog(database: Database, writer: Caller) -> None:
    from graphmem.access.callers import local_caller
    from graphmem.settings import Settings
    from graphmem.store import graph
    from graphmem.store.gate import Gate
    from graphmem.store.vectors import Embedders

    caller = replace(local_caller(database, writer.tenant), branch=writer.branch)  # with the scopes that are new
    waiting = graph.backlog(Gate(database.read, caller))
    if waiting > MOST_EMBEDDED_HERE:
        advice = "`graphmem serve` or `graphmem work` adds their vectors"
        print(f"{waiting:,} memories can be found by name, keyword and link now; {advice}.", file=sys.stderr)
    elif waiting:
        from graphmem import worker

        embedder = Embedders(database, Settings().cache).current()
        with progress("Embedding", waiting) as advance:
            worker.drain(database, embedder, caller.spaces, advance)
