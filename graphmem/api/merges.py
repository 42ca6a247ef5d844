"""/v1/merges"""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from graphmem.api.views import DecisionView, MergeView, Page
from graphmem.api.visit import Changing, Paged, Visiting, page_of
from graphmem.model.fields import Body, Id, Line, Scope
from graphmem.model.memory import Standing
from graphmem.resolve import review
from graphmem.resolve.review import Decision
from graphmem.store.writer import Writer

router = APIRouter(prefix="/v1", tags=["merges"])


class NewMerge(Body):
    left: Id
    right: Id
    reason: Line | None = None
    scope: Scope | None = Field(default=None, description="Default: the narrower of the two entities' scopes.")


@router.get("/merges")
def list_merges(
    visit: Visiting,
    page: Paged,
    status: Annotated[list[Standing] | None, Query(description="Default: pending and merged.")] = None,
    about: Annotated[str | None, Query(description="Only those of this entity and of what it is merged with.")] = None,
) -> Page[MergeView]:
    """Pairs of records that are, or may be, the same: the pending first, and the likeliest of those."""
    found = review.list_ties(visit.gate(), status or [], about, page)
    return visit.audited("merge.list", page_of(found, list(map(MergeView.of, found.items))), about)


@router.post("/merges", status_code=201)
def add_merge(new: NewMerge, change: Changing) -> DecisionView:
    """Merge two entities, whatever was decided about them before. Like every decision, it needs the reviewer role."""
    work = _viewed(lambda writer: review.add(writer, new.left, new.right, new.reason, new.scope))
    return change("merge.add", new, DecisionView, work)


@router.post("/merges/{id}/approve")
def approve_merge(id: str, change: Changing) -> DecisionView:
    """Merge a pending pair."""
    return change("merge.approve", None, DecisionView, _viewed(lambda writer: review.approve(writer, id)))


@router.post("/merges/{id}/reject")
def reject_merge(id: str, change: Changing) -> DecisionView:
    """Keep a pending pair apart. No import proposes it again."""
    return change("merge.reject", None, DecisionView, _viewed(lambda writer: review.separate(writer, id)))


@router.post("/merges/{id}/undo")
def undo_merge(id: str, change: Changing) -> DecisionView:
    """Separate a merged pair, even if a third record joins them too. No import merges them again."""
    return change("merge.undo", None, DecisionView, _viewed(lambda writer: review.separate(writer, id)))


def _viewed(decide: Callable[[Writer], Decision]) -> Callable[[Writer], DecisionView]:
    return lambda writer: DecisionView.of_decision(decide(writer), writer.commit.id if writer.scopes else None)
