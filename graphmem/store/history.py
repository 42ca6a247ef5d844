"""Gated reads of who wrote what."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from graphmem.model.clock import now
from graphmem.model.errors import NotFound
from graphmem.model.fields import Body, Line, Moment
from graphmem.model.memory import Link, Memory
from graphmem.store.gate import END_OF_TIME, Gate
from graphmem.store.paging import Listing, Paging
from graphmem.store.properties import link_from, memory_from, native
from graphmem.store.queries import Row

MOST_RELATIVES = 500


class CommitFilter(Body):
    user: Line | None = None
    agent: Line | None = None
    conversation: Line | None = None
    source: Line | None = Field(default=None, description="Of an import.")
    action: Line | None = Field(default=None, description="Such as `import`, `memory` or `memory.archive`.")
    since: Moment | None = None
    until: Moment | None = None


class CommitView(BaseModel):
    id: str
    at: datetime
    action: str
    status: str = Field(description="`done`; or `open` or `abandoned`, if it has many batches and did not finish.")
    user: str | None = None
    agent: str | None = None
    principal: str | None = Field(default=None, exclude=True)
    proposing_user: str | None = Field(default=None, description="Whose branch or held write it merged.")
    proposing_agent: str | None = None
    reason: str | None = None
    conversation: str | None = None
    sources: list[str] = []
    branch: str | None = None
    reverts: list[str] = []
    reverted_by: str | None = None


@dataclass(frozen=True)
class Written:
    memory_count: int
    memories: list[str]
    link_count: int
    links: list[tuple[Link, str]]  # each with what became of it


def list_commits(gate: Gate, only: CommitFilter, paging: Paging, ids: list[str] | None = None) -> Listing[CommitView]:
    period = {"since": only.since or datetime(1970, 1, 1, tzinfo=UTC), "until": only.until or END_OF_TIME}
    conditions = only.model_dump() | period | {"tenant": gate.caller.tenant, "ids": ids}
    return paging.listing(gate.ask_as_stored("list_commits", **conditions, **paging.parameters()), _commit)


def commit(gate: Gate, id_: str) -> CommitView:
    if not (found := list_commits(gate, CommitFilter(), Paging(1), [id_]).items):
        raise NotFound("No such commit.")
    return found[0]


def authors(gate: Gate, versions: Iterable[Memory]) -> dict[str, CommitView]:
    rows = gate.ask_as_stored("authors", ids=list({each.commit for each in versions}))
    return {row["commit"]["id"]: _commit(row["commit"]) for row in rows}


def written(gate: Gate, id_: str, limit: int) -> Written:
    (row,) = gate.ask_as_stored("commit_contents", id=id_, limit=limit)
    links = [(link_from(link), change) for link, change in row["links"]]
    return Written(row["memory_count"], row["memories"], row["link_count"], links)


def relatives(gate: Gate, id_: str) -> list[tuple[str, bool, Memory]]:
    """Each with its link's type, and whether that starts at this memory."""
    rows = gate.ask("relatives", id=id_, now=now(), limit=MOST_RELATIVES)
    return [(row["type"], row["outgoing"], memory_from(row["memory"])) for row in rows]


def _commit(properties: Row) -> CommitView:
    stored = native(properties)
    undoes = stored.get("undoes", [])
    reverts = (len(undoes) == 1 and stored.get("covers")) or undoes[:1]
    return CommitView.model_validate(stored | {"reverts": reverts})
