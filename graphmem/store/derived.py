"""Keeps passages, names and vectors in step with their memories."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from graphmem.model.caller import space_of
from graphmem.model.changes import Revision
from graphmem.model.clock import now, ticks
from graphmem.model.ids import digest
from graphmem.model.memory import Memory
from graphmem.store.properties import memory_from
from graphmem.store.queries import WRITE, Row, Run
from graphmem.text.describe import passages
from graphmem.text.names import names_of

ENDED = "ended"
MOST_EMBEDDED_AT_ONCE = 2  # passages; a write with more leaves the rest to the backlog

Embed = Callable[[str], bytes]


def tenant_name_key(tenant: str, key: str) -> str:
    """Names are filed by tenant, so that one tenant's names never slow another's look-ups."""
    return f"{_shelf(tenant)}{key}"


@dataclass(frozen=True)
class Entries:
    """What search holds of some memories, before and after they change."""

    stale: list[str]  # their ids
    stale_names: list[Row]
    passages: list[tuple[Memory, str, Row]]  # each with its gist
    names: list[Row]


def entries(tenant: str, revisions: list[Revision]) -> Entries:
    stale = [each.before for each in revisions if each.before]
    findable = [(each.after, gate) for each in revisions if _findable(gate := _gate(each.after, tenant))]
    return Entries(
        [memory.id for memory in stale],
        [row for memory in stale for row in _name_rows(memory, _gate(memory, tenant), tenant)],
        [(memory, gist, row) for memory, gate in findable for gist, row in _passage_rows(memory, gate)],
        [row for memory, gate in findable for row in _name_rows(memory, gate, tenant)],
    )


def derive(run: Run, changed: Entries, embed: Embed | None, allowance: int = MOST_EMBEDDED_AT_ONCE) -> list[Memory]:
    """Rewrite passages and names, and return the memories that still need vectors."""
    vectors = _forget(run, changed)
    rows, waiting = [], {}
    for memory, gist, row in changed.passages:
        vector = vectors.get(row["gist"])
        if not vector and embed and allowance:
            vector, allowance = embed(gist), allowance - 1
        if not vector:
            waiting[memory.id] = memory
        rows.append(row | {"vector": vector} if vector else row)
    if rows:
        run(WRITE["create_passages"], rows=rows)
    if changed.names:
        run(WRITE["create_names"], rows=changed.names)
    return list(waiting.values())


def fill_vectors(run: Run, ids: list[str], embed: Embed) -> None:
    memories = [memory_from(row["memory"]) for row in run(WRITE["unembedded"], ids=ids)]
    run(WRITE["set_vectors"], rows=vector_rows(memories, cache(embed)))


def vector_rows(memories: list[Memory], embed: Embed) -> list[Row]:
    return [
        {"id": _passage_id(memory, place), "gist": digest(passage.gist), "vector": embed(passage.gist)}
        for memory in memories
        for place, passage in enumerate(passages(memory))
    ]


def _forget(run: Run, changed: Entries) -> dict[str, bytes]:
    if changed.stale_names:
        run(WRITE["remove_names"], rows=changed.stale_names)
    removed = run(WRITE["remove_passages"], ids=changed.stale) if changed.stale else []
    return {row["gist"]: row["vector"] for row in removed if row["vector"]}


def _findable(gate: Row) -> bool:
    return bool(gate["since"] <= gate["until"])


def _gate(memory: Memory, tenant: str) -> Row:
    since, until = memory.window()
    return {"memory": memory.id, "space": space_of(tenant, memory.scope), "since": since, "until": until}


def _passage_rows(memory: Memory, gate: Row) -> list[tuple[str, Row]]:
    tags = [gate["space"], memory.kind, *[ENDED] * (gate["until"] <= ticks(now()))]
    shared = gate | {"kind": memory.kind, "tags": " ".join(tags)}
    return [
        (each.gist, shared | {"id": _passage_id(memory, place), "terms": each.terms, "gist": digest(each.gist)})
        for place, each in enumerate(passages(memory))
    ]


def _passage_id(memory: Memory, place: int) -> str:
    return f"{memory.id}-{place}" if place else memory.id


def _name_rows(memory: Memory, gate: Row, tenant: str) -> list[Row]:
    return [
        gate | {"key": tenant_name_key(tenant, key), "spelling": spelling, "naming": naming}
        for key, (spelling, naming) in names_of(memory).items()
    ]


@lru_cache(maxsize=1024)
def _shelf(tenant: str) -> str:
    return digest(tenant)[:8]
