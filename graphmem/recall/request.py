"""What a recall asks, and what it answers."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from graphmem.model.fields import Body, Id, Line, Moment, example
from graphmem.model.memory import Kind

DEFAULT_BUDGET = 1000
MOST_TOKENS = 100_000


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class RecallRequest(Body):
    model_config = example({"query": "Who is the CFO at Harbor Freightways?", "budget": 600})

    query: str = Field(max_length=10_000)
    budget: int = Field(default=DEFAULT_BUDGET, ge=1, le=MOST_TOKENS, description="The most tokens in the context.")
    window: int | None = Field(default=None, ge=3, description="The model's window, of which a third is used at most.")
    limit: int = Field(default=20, ge=1, le=200, description="The most items.")
    kinds: list[Kind] | None = Field(default=None, description="Only these kinds.")
    about: Annotated[Annotated[list[Id], Field(max_length=20)] | None, BeforeValidator(_listed)] = Field(
        default=None, description="Only these entities or events, and what is linked to them."
    )
    scopes: list[str] | None = Field(default=None, description="Only these of the caller's scopes.")
    as_of: Moment | None = Field(default=None, description="Answer as things stood then.")
    conversation: Line | None = Field(default=None, description="The one in which it is asked.")
    working_memory: bool = Field(default=True, description="Add that conversation's last turns, and a summary.")
    task: Line | None = Field(default=None, description="Add this saved task's plan and state.")
    known_at: Moment | None = Field(default=None, description="Answer from what had been stored by then.")
    rerank: bool | None = Field(default=None, description="Order the best again with a cross-encoder. It is slower.")

    @property
    def stated_kinds(self) -> list[Kind]:
        """Those asked for, other than turns."""
        return [kind for kind in self.kinds or Kind if kind is not Kind.TURN]

    @property
    def room(self) -> int:
        """In tokens."""
        if not self.window:
            return self.budget
        return min(self.window // 3, self.budget if "budget" in self.model_fields_set else MOST_TOKENS)


class Item(BaseModel):
    ref: int = Field(description="Its [number] in the context.")
    id: str
    version: int
    kind: Kind
    text: str
    score: float
    source: str
    evidence: list[str] = Field(default=[], description="The ids, as posted, of the turns that it comes from.")


class Recollection(BaseModel):
    id: str = Field(description="Also the id of its audit record.")
    context: str
    tokens: int
    items: list[Item] = Field(description="What was recalled, best first; then the rest of the context.")
