"""Brings a store to this release's format, through the numbered files in cypher/migrations/."""

from pathlib import Path

from neo4j.exceptions import ClientError

from graphmem.model.errors import SetupError
from graphmem.shipped import CYPHER
from graphmem.store.queries import SYSTEM, Run, parse
from graphmem.text.embedder import MODEL


def migrate(run: Run, folder: Path = CYPHER / "migrations") -> None:
    files = {int(path.name.partition("_")[0]): path for path in sorted(folder.glob("*.cypher"))}
    stored = max((row["version"] for row in run(SYSTEM["stored_format"])), default=0)
    if stored > max(files):
        raise SetupError(f"This store has format {stored}, and this graphmem reads up to {max(files)}: upgrade it.")
    for version, path in files.items():
        if version > stored:
            for statement in parse(path).values():
                _apply(run, statement)
            run(SYSTEM["await_indexes"])
            run(SYSTEM["set_format"], version=version, embedder=MODEL)


def _apply(run: Run, statement: str) -> None:
    try:
        run(statement)
    except ClientError as error:
        if "AlreadyExists" not in (error.code or ""):  # IF NOT EXISTS can lose a race with another process
            raise
