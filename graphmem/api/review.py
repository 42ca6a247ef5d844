"""/v1/review"""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from graphmem.api.views import Page
from graphmem.api.visit import Paged, Visit, Visiting, page_of
from graphmem.govern import queue
from graphmem.govern.queue import ReviewItem
from graphmem.govern.review import Edit, Reviewer, Ruling, Verb
from graphmem.model.branches import Matter
from graphmem.model.errors import Held
from graphmem.model.fields import Body, Id

router = APIRouter(prefix="/v1", tags=["review"])


class Accepted(BaseModel):
    status: Literal["pending"] = "pending"
    review: str = Field(description="Its id in the review queue.")
    detail: str

    @classmethod
    def of(cls, held: Held) -> "Accepted":
        return cls(review=held.review, detail=str(held))


class Approving(Body):
    overwrite: bool = Field(default=False, description="Let a held change replace what main has changed since.")
    version: int | None = Field(default=None, description="Of a pending memory, as read. If it has moved on: 409.")


class Deciding(Body):
    ids: list[Id] = Field(min_length=1, max_length=1000)
    decision: Verb
    overwrite: bool = False


MAY_BE_HELD: dict[int | str, dict[str, Any]] = {202: {"model": Accepted, "description": "It waits for review."}}


async def accepted(_: Request, held: Exception) -> JSONResponse:
    assert isinstance(held, Held)
    return JSONResponse(Accepted.of(held).model_dump(), 202)


@router.get("/review")
def list_review(visit: Visiting, page: Paged, kind: Annotated[list[Matter] | None, Query()] = None) -> Page[ReviewItem]:
    """All that waits in the caller's scopes, oldest first. Like every decision, it needs the reviewer role."""
    found = queue.list_items(visit.database, visit.caller, kind or [], page)
    return page_of(found, found.items)


@router.post("/review")
def decide_many(asked: Deciding, visit: Visiting) -> Page[Ruling]:
    """One that cannot be decided has the outcome `failed`, and stops no other."""
    return Page(items=_reviewer(visit).decide_all(asked.ids, asked.decision, overwrite=asked.overwrite))


@router.get("/review/{id}")
def get_review(id: str, visit: Visiting) -> ReviewItem:
    return queue.get_item(visit.database, visit.caller, id)


@router.post("/review/{id}/approve")
def approve(id: str, visit: Visiting, asked: Approving | None = None) -> Ruling:
    return _reviewer(visit).decide(id, "approve", **(asked or Approving()).model_dump())


@router.post("/review/{id}/edit")
def edit(id: str, asked: Edit, visit: Visiting) -> Ruling:
    """Approve it as corrected."""
    return _reviewer(visit).edit(id, asked)


@router.post("/review/{id}/reject")
def reject(id: str, visit: Visiting) -> Ruling:
    return _reviewer(visit).decide(id, "reject")


def _reviewer(visit: Visit) -> Reviewer:
    return Reviewer(visit.database, visit.caller, visit.embedder.stored)
