"""Finds and checks every file of an import, so that one that cannot be read stops it before anything is written."""

from dataclasses import dataclass
from pathlib import Path

from graphmem.ingest.cells import Conventions
from graphmem.ingest.conventions import settle, survey
from graphmem.ingest.profile import Profile
from graphmem.ingest.table import Column, Table, Unrecognised, open_table
from graphmem.model.errors import Invalid

SUFFIXES = (".csv", ".tsv")
OTHER_FORMATS = (".xlsx", ".xls", ".json", ".jsonl", ".xml", ".parquet", ".zip", ".gz")


@dataclass(frozen=True)
class Export:
    table: Table
    rows: int
    conventions: dict[Column, Conventions]


def find_exports(
    paths: list[Path], encoding: str, profile: Profile | None, told: Conventions
) -> tuple[list[Export], list[str]]:
    """The exports, and a note on each file of a folder that was passed over."""
    tables: dict[Path, Table] = {}
    notes = []
    for path, named in _walk(paths):
        try:
            if path.suffix.lower() in OTHER_FORMATS or not (named or path.suffix.lower() in SUFFIXES):
                raise Unrecognised(f"{path}: only CSV files are read.")
            tables.setdefault(path.resolve(), open_table(path, encoding, profile))
        except Unrecognised as reason:
            if named and (path.suffix.lower() in SUFFIXES + OTHER_FORMATS or len(paths) == 1):
                raise
            notes.append(str(reason))
    if not tables:
        raise Invalid(" ".join(["There is nothing to import.", *notes[:5]]))
    surveys = [survey(table) for table in tables.values()]
    return [Export(each.table, each.rows, settle(each, surveys, told)) for each in surveys], notes


def _walk(paths: list[Path]) -> list[tuple[Path, bool]]:
    """Each file, and whether the user named it."""
    found = []
    for path in paths:
        if path.is_dir():
            visible = (each for each in path.rglob("*") if "/." not in f"/{each.relative_to(path).as_posix()}")
            found += [(each, False) for each in sorted(visible) if each.is_file()]
        elif path.is_file():
            found.append((path, True))
        else:
            raise Invalid(f"{path}: there is no such file or folder.")
    return found
