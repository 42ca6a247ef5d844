"""/v1/entities and /v1/links"""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from graphmem.api.memories import IfMatch, listed, versioned
from graphmem.api.review import MAY_BE_HELD
from graphmem.api.views import (
    EntityPage,
    LinkView,
    MemoryDetail,
    MemoryView,
    Named,
    NeighbourView,
    Page,
    Paths,
    PathView,
    RecordView,
    ValueView,
    WrittenLink,
)
from graphmem.api.visit import Changing, Dated, Paged, Visiting, page_of
from graphmem.memory import edit
from graphmem.memory.create import create_entity
from graphmem.memory.inputs import NewEntity, NewLink, Patch
from graphmem.memory.links import close_link, open_link
from graphmem.memory.paths import find_paths
from graphmem.model.clock import now
from graphmem.model.fields import Moment
from graphmem.model.memory import Kind, Link
from graphmem.model.slots import prevailing
from graphmem.model.vocabulary import link_type_for
from graphmem.resolve.values import as_one, on_shared_topics, shared_topics, values_of
from graphmem.store import graph
from graphmem.store.graph import MemoryFilter
from graphmem.store.writer import Writer

LINKS_ON_A_PAGE = 50
MEMORIES_OF_A_KIND = 20

router = APIRouter(prefix="/v1", tags=["entities"])


@router.post("/entities", status_code=201)
def add_entity(new: NewEntity, change: Changing) -> MemoryView:
    return change("entity.create", new, MemoryView, lambda writer: MemoryView.of(create_entity(writer, new), now()))


@router.get("/entities")
def find_entities(
    visit: Visiting,
    when: Dated,
    page: Paged,
    q: Annotated[str | None, Query(max_length=255, description="A name, part of one, or an identifier.")] = None,
    type_: Annotated[str | None, Query(alias="type")] = None,
) -> Page[Named]:
    found = graph.list_entities(visit.gate(when), q, type_, page)
    return visit.audited("entity.list", page_of(found, list(map(Named.of_stub, found.items))))


@router.get("/entities/{id}")
def get_entity(id: str, visit: Visiting, when: Dated) -> EntityPage:
    """The entity, read as one with all that it is merged with."""
    gate = visit.gate(when)
    around = graph.surroundings(gate, id, LINKS_ON_A_PAGE, MEMORIES_OF_A_KIND)
    kinds = (Kind.FACT, Kind.EVENT, Kind.RULE, Kind.PROCEDURE)
    members, values = around.members, values_of(around.members)
    topics = shared_topics(gate.caller.tenant, [each.id for each in members], around.memories) if members[1:] else {}
    standing = prevailing(on_shared_topics(around.memories, topics))
    answer = EntityPage.of(
        as_one(members, values),
        gate.moment,
        members=list(map(RecordView.of, members)),
        values={key: list(map(ValueView.of, held)) for key, held in values.items()} if members[1:] else {},
        copies=around.copies,
        links=list(map(NeighbourView.of_neighbour, around.links)),
        totals={"links": around.link_total} | {f"{kind}s": around.memory_totals.get(kind, 0) for kind in kinds},
        **{f"{kind}s": [MemoryView.of(each, gate.moment) for each in standing if each.kind is kind] for kind in kinds},
    )
    return visit.audited("entity.read", answer)


@router.patch("/entities/{id}", responses=MAY_BE_HELD)
def change_entity(id: str, asked: Patch, change: Changing, if_match: IfMatch = None) -> MemoryView:
    def work(writer: Writer) -> MemoryView:
        return MemoryView.of(edit.patch(writer, id, versioned(asked, if_match), Kind.ENTITY), now())

    return change("entity.share" if asked.scope else "entity.change", asked, MemoryView, work)


@router.get("/entities/{id}/timeline")
def get_timeline(id: str, visit: Visiting, page: Paged, when: Dated) -> Page[MemoryDetail]:
    """Its events, newest first."""
    visit.gate(when).memory(id, Kind.ENTITY)
    return listed(visit, "entity.timeline", MemoryFilter(kinds=[Kind.EVENT], about=id), page, when)


@router.get("/entities/{id}/neighbours")
def get_neighbours(
    id: str,
    visit: Visiting,
    when: Dated,
    page: Paged,
    type_: Annotated[str | None, Query(alias="type", description="Of the link, such as WORKS_AT.")] = None,
    direction: Literal["out", "in"] | None = None,
) -> Page[NeighbourView]:
    """Its links to memories of every kind, newest first."""
    gate = visit.gate(when)
    gate.memory(id, Kind.ENTITY)
    outgoing = direction == "out" if direction else None
    found = graph.neighbours(gate, id, link_type_for(type_) if type_ else None, outgoing, page)
    return visit.audited("entity.neighbours", page_of(found, list(map(NeighbourView.of_neighbour, found.items))), id)


@router.get("/entities/{id}/paths")
def get_paths(
    id: str,
    to: str,
    visit: Visiting,
    when: Dated,
    max_hops: Annotated[int, Query(ge=1, le=6)] = 4,
    limit: Annotated[int, Query(ge=1, le=50)] = 5,
) -> Paths:
    """The shortest paths to another entity, along links in either direction."""
    gate = visit.gate(when)
    paths, truncated = find_paths(gate, gate.memory(id, Kind.ENTITY), gate.memory(to, Kind.ENTITY), max_hops, limit)
    views = [PathView(nodes=list(map(Named.of_stub, p.nodes)), links=list(map(LinkView.of, p.links))) for p in paths]
    return visit.audited("entity.paths", Paths(items=views, truncated=truncated), id, to)


@router.post("/links", status_code=201, responses=MAY_BE_HELD)
def add_link(new: NewLink, change: Changing) -> WrittenLink:
    return change("link.create", new, WrittenLink, lambda writer: _written(writer, open_link(writer, new)))


@router.delete("/links/{id}", responses=MAY_BE_HELD)
def end_link(id: str, change: Changing, valid_to: Moment | None = None) -> WrittenLink:
    """Close it, now or at `valid_to`. `as_of` still finds it."""
    return change("link.close", None, WrittenLink, lambda writer: _written(writer, close_link(writer, id, valid_to)))


def _written(writer: Writer, link: Link) -> WrittenLink:
    return WrittenLink.of(link, commit=writer.commit.id if writer.scopes else None)
