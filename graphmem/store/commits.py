"""Gated reads of what a commit did."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from graphmem.model.errors import NotFound
from graphmem.model.memory import Link, Memory, Reference
from graphmem.store.gate import Gate
from graphmem.store.properties import link_from, memory_from, native, reference_from

REFERENCES_IN_A_BATCH = 2000
ADDRESSES_IN_A_PAGE = 100_000


@dataclass(frozen=True, kw_only=True)
class StoredCommit:
    id: str
    action: str
    at: datetime
    spaces: list[str]
    principal: str | None
    agent: str | None
    sources: list[str] | None  # of an import, or of a revert that goes back to one
    exported_at: datetime | None
    undoes: list[str]  # the commit that it reverted, then the one that that had reverted, and so on
    reverted_by: str | None
    wholly_reverted: bool  # that revert ran to its end, and met no conflict
    revert_undone_by: str | None


class Edition(NamedTuple):
    """One edge of a link. A link has several if a revert has brought it back."""

    link: Link
    made_by: str
    closed_by: str | None
    retracted_by: str | None
    is_later: bool  # than the start of the commit that is asked about
    in_slot: bool  # it orders a slot's values


class PastReference(NamedTuple):
    address: str
    reference: Reference
    ended_by: str
    taken: bool  # another commit's reference has its place


def stored(gate: Gate, id_: str) -> StoredCommit:
    """A commit that wrote to a hidden scope answers exactly as a missing one."""
    if not (rows := gate.ask("stored_commit", id=id_, tenant=gate.caller.tenant)):
        raise NotFound("No such commit.")
    return StoredCommit(**native(rows[0]["commit"]))


def batches(gate: Gate, commit: str) -> list[str]:
    """The addresses of its audit records, last first."""
    return [row["batch"] for row in gate.ask("commit_batches", commit=commit)]


def memories_in(gate: Gate, batch: str) -> list[str]:
    """A memory that several batches wrote counts for the last of them."""
    return list(gate.ask("batch_memories", batch=batch)[0]["ids"])


def links_in(gate: Gate, batch: str) -> list[str]:
    return list(dict.fromkeys(gate.ask("batch_links", batch=batch)[0]["ids"]))


def histories(gate: Gate, ids: Iterable[str], commit: str) -> dict[str, list[Memory]]:
    """Each memory's readable versions, from the one that the commit found to the current one."""
    found = {id_: [memory] for id_, memory in gate.memories(ids).items()}
    revised = [id_ for id_, (memory,) in found.items() if memory.version > 1]
    for node in gate.ask("versions_around", ids=revised, commit=commit)[0]["versions"] if revised else []:
        found[node["_id"]].append(memory_from(node))
    return {id_: sorted(versions, key=lambda each: each.version) for id_, versions in found.items()}


def shared_topics(gate: Gate, topics: Iterable[str]) -> set[str]:
    return set(gate.ask("shared_topics", topics=wanted)[0]["topics"]) if (wanted := list(topics)) else set()


def editions(gate: Gate, link_ids: list[str], commit: StoredCommit) -> dict[str, list[Edition]]:
    """By link and oldest first, for these links and all others from the same memories."""
    found = defaultdict(list)
    starts = list({id_.partition("-")[0] for id_ in link_ids})
    for link, *marks in gate.ask("link_editions", ids=starts, began=commit.at)[0]["editions"] if starts else []:
        found[link["_id"]].append(Edition(link_from(native(link)), *marks))
    return dict(found)


def references_made(gate: Gate, commit: str) -> Iterator[list[Reference]]:
    cursor, ask = "", partial(gate.ask, "references_made", commit=commit, limit=REFERENCES_IN_A_BATCH)
    while rows := ask(cursor=cursor)[0]["references"]:
        yield list(map(reference_from, rows))
        cursor = rows[-1]["id"]


def references_ended(gate: Gate, commit: str, revert: str) -> Iterator[list[PastReference]]:
    return _past_references(gate, "references_ended", commit, revert=revert)


def references_taken_over(gate: Gate, commit: str) -> Iterator[list[PastReference]]:
    return _past_references(gate, "references_taken_over", commit)


def _past_references(gate: Gate, query: str, commit: str, **more: str) -> Iterator[list[PastReference]]:
    cursor, ask = "", partial(gate.ask, query, commit=commit, limit=ADDRESSES_IN_A_PAGE, **more)
    while page := ask(cursor=cursor)[0]["addresses"]:
        for start in range(0, len(page), REFERENCES_IN_A_BATCH):
            rows = gate.ask("past_references", addresses=page[start : start + REFERENCES_IN_A_BATCH], commit=commit)
            yield [PastReference(x["address"], reference_from(x["reference"]), x["ended_by"], x["taken"]) for x in rows]
        cursor = page[-1]
