"""/v1/agents and /v1/packs"""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from graphmem.api.review import MAY_BE_HELD, Accepted
from graphmem.api.views import MemoryView, Page
from graphmem.api.visit import Changing, Paged, Visiting, page_of
from graphmem.govern import agents, packs
from graphmem.govern.agents import AgentUse, BudgetRequest, NewIdentity
from graphmem.govern.packs import IssuedPack, NewPack, PackView
from graphmem.model.clock import now
from graphmem.store import packs as stored
from graphmem.store.writer import Writer

router = APIRouter(prefix="/v1", tags=["agents"])


@router.get("/agents")
def list_agents(
    visit: Visiting, since: Annotated[date | None, Query(description="Count recalls from this day on.")] = None
) -> Page[AgentUse]:
    """Use by agent: memories, characters, recalls and tokens."""
    return Page(items=agents.use_by_agent(visit.database, visit.caller, since))


@router.get("/agents/{id}/identity")
def get_identity(id: str, visit: Visiting) -> MemoryView:
    """It is a memory, so /v1/memories has its history."""
    return MemoryView.of(agents.identity(visit.database, visit.caller, id), now())


@router.put("/agents/{id}/identity", responses=MAY_BE_HELD)
def put_identity(id: str, new: NewIdentity, change: Changing) -> MemoryView:
    """By a person who may write the agent's scope. A new text waits for review."""

    def work(writer: Writer) -> MemoryView:
        return MemoryView.of(agents.write_identity(writer, id, new.text), now())

    return change("identity.write", new, MemoryView, work)


@router.post("/agents/{id}/budget-requests", status_code=202)
def ask_for_room(id: str, asked: BudgetRequest, visit: Visiting) -> Accepted:
    return Accepted.of(agents.ask_for_room(visit.database, visit.caller, id, asked))


@router.post("/packs", status_code=201)
def issue_pack(new: NewPack, visit: Visiting) -> IssuedPack:
    """A key to copies of these memories, and nothing else."""
    return packs.issue(visit.database, visit.caller, new, visit.embedder.stored)


@router.get("/packs")
def list_packs(visit: Visiting, page: Paged) -> Page[PackView]:
    """The caller's own, and for an admin all whose memories they may read. Newest first."""
    found = stored.list_packs(visit.database, visit.caller, page)
    return visit.audited("pack.list", page_of(found, list(map(PackView.of, found.items))))


@router.post("/packs/{id}/settle")
def settle_pack(id: str, visit: Visiting) -> PackView:
    """End its key, archive its copies, and put what its agent wrote up for review."""
    return packs.settle(visit.database, visit.caller, id)
