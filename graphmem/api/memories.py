"""/v1/memories and /v1/events"""

from typing import Annotated

from fastapi import APIRouter, Header, Query

from graphmem.api.review import MAY_BE_HELD
from graphmem.api.views import MemoryDetail, MemoryView, Page
from graphmem.api.visit import Changing, Dated, Paged, Visit, Visiting, When, page_of
from graphmem.memory import edit
from graphmem.memory.create import create_memory
from graphmem.memory.inputs import NewMemory, NewUpdate, Patch
from graphmem.model.clock import now
from graphmem.model.fields import Moment, Priority, Scope
from graphmem.model.memory import Kind, Memory, Status
from graphmem.model.vocabulary import SUBJECT_LINKS
from graphmem.store import graph
from graphmem.store.gate import Gate
from graphmem.store.graph import MemoryFilter
from graphmem.store.paging import Paging
from graphmem.store.writer import Writer

IfMatch = Annotated[str | None, Header(pattern=r'^"?\d{1,9}"?$', description="The version that was read.")]
About = Annotated[str | None, Query(description="The id of an entity or event that they are linked to.")]

router = APIRouter(prefix="/v1", tags=["memories"])


@router.post("/memories", status_code=201)
def add_memory(new: NewMemory, change: Changing) -> MemoryDetail:
    def work(writer: Writer) -> MemoryDetail:
        return MemoryDetail.of(create_memory(writer, new), now(), about=list(dict.fromkeys(new.about)))

    return change("memory.create", new, MemoryDetail, work)


@router.get("/memories")
def list_memories(
    visit: Visiting,
    when: Dated,
    page: Paged,
    kind: Annotated[list[Kind] | None, Query()] = None,
    status: Annotated[Status | None, Query(description="Default: what holds.")] = None,
    about: About = None,
    scope: Annotated[list[Scope] | None, Query(description="Only these of the caller's scopes.")] = None,
) -> Page[MemoryDetail]:
    """Newest first."""
    only = MemoryFilter(kinds=kind or list(Kind), status=status, about=about, scopes=scope)
    return listed(visit, "memory.list", only, page, when)


@router.get("/events")
def list_events(
    visit: Visiting,
    when: Dated,
    page: Paged,
    about: About = None,
    open_: Annotated[bool | None, Query(alias="open")] = None,
    priority: Priority | None = None,
    since: Moment | None = None,
) -> Page[MemoryDetail]:
    """Newest first."""
    only = MemoryFilter(kinds=[Kind.EVENT], about=about, open=open_, priority=priority, since=since)
    return listed(visit, "event.list", only, page, when)


@router.get("/memories/{id}")
def get_memory(id: str, visit: Visiting, when: Dated) -> MemoryDetail:
    gate = visit.gate(when)
    return visit.audited("memory.read", _detailed(gate, [gate.memory(id)])[0])


@router.patch("/memories/{id}", responses=MAY_BE_HELD)
def change_memory(id: str, asked: Patch, change: Changing, if_match: IfMatch = None) -> MemoryDetail:
    """Correct it, share it by changing its scope, or restore it with `status: active`. Each makes a version."""

    def work(writer: Writer) -> MemoryDetail:
        return _written(writer, edit.patch(writer, id, versioned(asked, if_match)))

    return change("memory.share" if asked.scope else "memory.change", asked, MemoryDetail, work)


@router.delete("/memories/{id}", responses=MAY_BE_HELD)
def archive_memory(id: str, change: Changing, if_match: IfMatch = None) -> MemoryDetail:
    """Archive it. A value that it had superseded holds again."""

    def work(writer: Writer) -> MemoryDetail:
        return _written(writer, edit.patch(writer, id, versioned(Patch(status="archived"), if_match)))

    return change("memory.archive", None, MemoryDetail, work)


@router.get("/memories/{id}/history")
def get_history(id: str, visit: Visiting, page: Paged) -> Page[MemoryView]:
    """Its versions, oldest first, leaving out any that were in a scope which the caller may not read."""
    gate = visit.gate()
    current = gate.memory(id)
    found = page.within([*gate.versions([id]), current], lambda each: each.version)
    views = [MemoryView.of(each, gate.moment) for each in found.items]
    return visit.audited("memory.history", page_of(found, views), id)


@router.post("/memories/{id}/updates", status_code=201, responses=MAY_BE_HELD)
def add_update(id: str, new: NewUpdate, change: Changing) -> MemoryDetail:
    """An event's next state, or the outcome of running a procedure."""
    return change("memory.update", new, MemoryDetail, lambda writer: _written(writer, edit.add_update(writer, id, new)))


def listed(visit: Visit, action: str, only: MemoryFilter, page: Paging, when: When) -> Page[MemoryDetail]:
    gate = visit.gate(when)
    if only.about:
        gate.memory(only.about)
    found = graph.list_memories(gate, only, page)
    return visit.audited(action, page_of(found, _detailed(gate, found.items)), only.about)


def versioned(asked: Patch, if_match: str | None) -> Patch:
    return asked.model_copy(update={"version": int(if_match.strip('"'))}) if if_match else asked


def _written(writer: Writer, memory: Memory) -> MemoryDetail:
    return _detailed(writer.gate, [memory])[0]


def _detailed(gate: Gate, memories: list[Memory]) -> list[MemoryDetail]:
    links = graph.outgoing(gate, [memory.id for memory in memories])

    def subjects(memory: Memory) -> list[str]:
        return list(dict.fromkeys(each.other.id for each in links[memory.id] if each.link.type in SUBJECT_LINKS))

    return [MemoryDetail.of(memory, gate.moment, about=subjects(memory)) for memory in memories]
