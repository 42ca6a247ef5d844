"""Gated reads for an import."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from graphmem.model.ids import digest
from graphmem.model.memory import Reference
from graphmem.store.gate import Gate
from graphmem.store.properties import reference_from


@dataclass(frozen=True, slots=True)
class RecordState:
    id: str
    row_digest: str | None
    scope: str


def record_states(gate: Gate, keys: Iterable[str]) -> dict[str, RecordState]:
    rows = gate.ask("record_states", keys=wanted) if (wanted := list(keys)) else []
    return {row["key"]: RecordState(row["id"], row["row_digest"], row["scope"]) for row in rows}


def record_ids(gate: Gate, keys: Iterable[str]) -> dict[str, list[str]]:
    rows = gate.ask("record_ids", keys=wanted) if (wanted := list(keys)) else []
    return {row["key"]: row["ids"] for row in rows}


def references(gate: Gate, ids: Iterable[str]) -> dict[str, Reference]:
    rows = gate.ask("references", ids=wanted) if (wanted := list(ids)) else []
    return {row["reference"]["id"]: reference_from(row["reference"]) for row in rows}


def waiting_references(gate: Gate, source: str, batch: int) -> Iterator[list[Reference]]:
    cursor = ""
    while rows := gate.ask("waiting_references", source=digest(gate.caller.tenant, source), cursor=cursor, limit=batch):
        yield [reference_from(row["reference"]) for row in rows]
        cursor = rows[-1]["reference"]["id"]
