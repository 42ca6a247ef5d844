"""What the store keeps about imports besides their memories: whose turn it is, and where one stopped."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime

from graphmem.model.caller import Caller
from graphmem.model.changes import Commit
from graphmem.model.ids import digest
from graphmem.store.database import Database
from graphmem.store.properties import native
from graphmem.store.queries import WRITE


def taking_turns(database: Database, tenant: str, sources: Iterable[str]) -> AbstractContextManager[None]:
    """One import, or revert of one, works on a source at a time."""
    return database.holding({digest(tenant, "import", source) for source in sources})


def unfinished_commit(database: Database, fingerprint: str) -> tuple[str, datetime] | None:
    """Its id, and when its files were exported."""
    rows = [native(row) for row in database.read(WRITE["unfinished_commit"], fingerprint=fingerprint)]
    return (rows[0]["id"], rows[0]["exported_at"]) if rows else None


def confirm_records(database: Database, caller: Caller, rows: Sequence[tuple[str, int, str]], at: datetime) -> None:
    """Each row is a record's id and version, and the digest of the row that agreed with it."""
    spaces = list(map(caller.space, caller.reads))  # a branch leaves main's as they are
    database.write(WRITE["confirm_records"], rows=list(map(list, rows)), at=at, spaces=spaces)


def save_profile(database: Database, caller: Caller, commit: Commit, scope: str, **profile: str | None) -> None:
    """`profile` is its source, title and text."""
    space = caller.space(caller.writable(scope))
    database.write(WRITE["save_inferred_profile"], space=space, branch=caller.branch, commit=commit.id, **profile)
