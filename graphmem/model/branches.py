"""A branch: changes that main does not have. A write that waits for review is a branch with no name."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field

from graphmem.model.clock import now
from graphmem.model.ids import new_id


class Matter(StrEnum):
    """Why something waits for a reviewer."""

    HELD = "held"
    QUARANTINED = "quarantined"
    CONFLICT = "conflict"
    RACE = "race"
    DUPLICATE = "duplicate"
    IDENTITY = "identity"
    BUDGET = "budget"


class Side(StrEnum):
    MAIN = "main"
    BRANCH = "branch"


class Branch(BaseModel, frozen=True):
    id: str = Field(default_factory=new_id)
    tenant: str
    name: str | None = None
    scope: str  # who knows of it
    principal: str | None = None
    agent: str | None = None
    created_at: datetime = Field(default_factory=now)
    status: Literal["open", "held", "dropped"] = "open"

    # While it is held.
    matter: Matter | None = None
    why: str | None = None
    reason: str | None = None  # that its writer gave
    held_at: datetime | None = None
    spaces: list[str] = []  # on main, all of which its reviewer must read
    memory: str | None = None  # the one that was asked to change
    request: str | None = None  # a digest, by which a retry finds it
    characters: int | None = None  # the budget that is asked for, for the agent whose scope it has
