"""/v1/items"""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from graphmem.api.review import MAY_BE_HELD
from graphmem.api.views import Page
from graphmem.api.visit import Changing, Paged, Visiting, page_of
from graphmem.memory import items
from graphmem.memory.items import MOST_LABELS, NewItem
from graphmem.model.fields import Line, Scope
from graphmem.model.memory import Memory, Status
from graphmem.store import graph
from graphmem.store.audit import record_read

Namespace = Annotated[list[Line], Query(default_factory=list, max_length=MOST_LABELS, description="A label each.")]
InScope = Annotated[Scope | None, Query(description="Default: the caller's own.")]

router = APIRouter(prefix="/v1", tags=["items"])


class ItemView(BaseModel):
    id: str = Field(description="Its id as a memory.")
    namespace: list[str]
    key: str
    value: Any
    version: int
    status: Status = Field(description="Pending if it waits for review.")
    created_at: datetime
    updated_at: datetime
    score: float | None = Field(default=None, description="With `query`: how alike they are, up to 1.")

    @classmethod
    def of(cls, item: Memory, score: float | None = None) -> Self:
        *namespace, key = items.labels_in(item)
        stored = {name: getattr(item, name) for name in ("id", "value", "version", "status")}
        times = {"created_at": item.recorded_at, "updated_at": item.stored_at}
        return cls.model_validate(stored | times | {"namespace": namespace, "key": key, "score": score})


@router.put("/items", responses=MAY_BE_HELD)
def put_item(new: NewItem, change: Changing) -> ItemView:
    """Store a JSON value under a namespace and a key. Each change is a version."""
    return change("item.put", new, ItemView, lambda writer: ItemView.of(items.put_item(writer, new)))


@router.get("/items")
def list_items(
    visit: Visiting,
    page: Paged,
    namespace: Namespace,
    key: Annotated[Line | None, Query(description="Only the item with this key, in just that namespace.")] = None,
    query: Annotated[str | None, Query(max_length=10_000, description="Those most like it come first.")] = None,
    scope: InScope = None,
) -> Page[ItemView]:
    """One scope's items in a namespace and under it, by namespace and key."""
    path = items.path_of([*namespace, key or ""])
    vector = visit.embedder.embed(query) if query else None
    found = graph.list_items(visit.gate(), scope or visit.caller.own_scope, path, vector, page, whole=bool(key))
    record_read(visit.database, visit.caller, "item.list", {item.id: item.version for item, _ in found.items})
    return page_of(found, [ItemView.of(*each) for each in found.items])


@router.delete("/items", responses=MAY_BE_HELD)
def delete_item(change: Changing, namespace: Namespace, key: Line, scope: InScope = None) -> ItemView:
    """Archive it."""
    labels = [*namespace, key]
    return change("item.delete", None, ItemView, lambda writer: ItemView.of(items.delete_item(writer, labels, scope)))
