"""Brings a store to this release's format, through the numbered files in cypher/migrations/."""

import random
import time
from pathlib import Path

from neo4j.exceptions import ClientError

from graphmem.model.errors import SetupError, Unavailable
from graphmem.shipped import CYPHER
from graphmem.store.queries import SYSTEM, Run, parse
from graphmem.text.embedder import MODEL

MIGRATIONS = CYPHER / "migrations"
TRIES = 5


def current_format() -> int:
    return max(_files(MIGRATIONS))


def migrate(run: Run, folder: Path = MIGRATIONS) -> None:
    """`run` must wrap no transaction around a statement, as one that changes much data makes its own."""
    files = _files(folder)
    stored = max((row["version"] for row in run(SYSTEM["stored_format"])), default=0)
    if stored > max(files):
        raise SetupError(f"This store has format {stored}, and this graphmem reads up to {max(files)}: upgrade it.")
    for version, path in files.items():
        if version > stored:
            _apply_all(run, path)
            run(SYSTEM["set_format"], version=version, embedder=MODEL)


def migrate_again(run: Run, since: int) -> None:
    """For data of that format, which was loaded into a current store."""
    for version, path in _files(MIGRATIONS).items():
        if version > since:
            _apply_all(run, path)


def _files(folder: Path) -> dict[int, Path]:
    return {int(path.name.partition("_")[0]): path for path in sorted(folder.glob("*.cypher"))}


def _apply_all(run: Run, path: Path) -> None:
    for statement in parse(path).values():
        _apply(run, statement)
    try:
        run(SYSTEM["await_indexes"])
    except ClientError:  # a process that is a migration ahead may have dropped one meanwhile
        run(SYSTEM["await_indexes"])


def _apply(run: Run, statement: str, tries: int = TRIES) -> None:
    try:
        run(statement)
    except Unavailable:  # two processes that migrate at once can deadlock
        if tries == 1:
            raise
        time.sleep(random.random())
        _apply(run, statement, tries - 1)
    except ClientError as error:
        if "AlreadyExists" not in (error.code or ""):  # IF NOT EXISTS can lose a race with another process
            raise
