"""/v1/export"""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from graphmem.api.views import MemoryView, NeighbourView, Page
from graphmem.api.visit import Paged, Visiting, page_of
from graphmem.govern.export.wording import MOST_INCOMING, section
from graphmem.store import readable
from graphmem.store.audit import record_read
from graphmem.store.gate import Gate

router = APIRouter(prefix="/v1", tags=["export"])


class ExportedMemory(MemoryView):
    links: list[NeighbourView] = Field(description="All that start from it, ended ones too.")
    versions: list[MemoryView] = Field(description="The earlier ones, oldest first.")
    markdown: str | None = Field(description="Given when asked for by `markdown=true`.")


@router.get("/export")
def export_memories(
    visit: Visiting,
    page: Paged,
    markdown: Annotated[bool, Query(description="Also give each memory as a section of Markdown.")] = False,
) -> Page[ExportedMemory]:
    """Every memory of main that this key reads, whatever its status, with its links and history. No role adds to it."""
    gate = Gate(visit.database.read, replace(visit.caller, branch=None))
    found = readable.page(gate, page, MOST_INCOMING + 1 if markdown else 0)
    views = [_view(each, gate.moment, markdown) for each in found.items]
    named = [neighbour.other.id for each in found.items for neighbour in (*each.outgoing, *each.incoming)]
    record_read(visit.database, visit.caller, "export.read", {each.id: each.version for each in views}, named)
    return page_of(found, views)


def _view(whole: readable.Whole, moment: datetime, markdown: bool) -> ExportedMemory:
    return ExportedMemory.of(
        whole.memory,
        moment,
        links=list(map(NeighbourView.of_neighbour, whole.outgoing)),
        versions=[MemoryView.of(each, moment) for each in whole.versions],
        markdown=section(whole) if markdown else None,
    )
