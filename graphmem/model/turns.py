"""The parts that only a turn has."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

Outcome = Literal["success", "failure"]


class Speaking(StrEnum):
    """In what role a turn was spoken."""

    USER = "user"
    ASSISTANT = "assistant"
    SYSTEM = "system"
    TOOL = "tool"
    EXTERNAL = "external"  # a page, a mail or a document that was pasted in or fetched

    @property
    def outside(self) -> bool:
        return self in (Speaking.TOOL, Speaking.EXTERNAL)


class ToolCall(BaseModel, frozen=True):
    name: str
    arguments: JsonValue = None
    outcome: Outcome | None = None
    output: str | None = None


class Verdict(StrEnum):
    KEPT = "kept"
    PROBATION = "probation"
    PENDING = "pending"
    MERGED = "merged"  # it repeats, confirms or continues a memory
    DROPPED = "dropped"


class Decision(BaseModel, frozen=True):
    """What became of one statement in a turn, and why."""

    text: str
    verdict: Verdict
    reason: str
    importance: int | None = Field(default=None, description="From 1 to 5, where the model was asked.")
    memory: str | None = None
