"""What a caller may post to a conversation."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from graphmem.model.fields import Body, Line, LocalMoment, Scope, example
from graphmem.model.turns import Outcome, Speaking

MOST_TURNS = 2000
_ROLES = {"human": "user", "agent": "assistant", "ai": "assistant", "developer": "system", "function": "tool"}


def _role(role: object) -> object:
    return _ROLES.get(role.lower(), role.lower()) if isinstance(role, str) else role or Speaking.USER


def _id(id_: object) -> object:
    return str(id_) if type(id_) is int else id_


Words = Annotated[str, Field(max_length=100_000)]


class NewToolCall(Body):
    name: Line
    arguments: JsonValue = None
    outcome: Outcome | None = None
    output: Words | None = Field(default=None, description="What it returned, or its error.")


class NewTurn(Body):
    id: Annotated[Line | None, BeforeValidator(_id)] = Field(default=None, description="Unique in its conversation.")
    speaker: Line
    role: Annotated[Speaking, BeforeValidator(_role)] = Speaking.USER
    at: LocalMoment | None = Field(default=None, description="When it was said, in the speaker's zone. Default: now.")
    text: Words = ""
    tool_calls: list[NewToolCall] = Field(default=[], max_length=100)

    @model_validator(mode="before")
    @classmethod
    def _says_something(cls, data: object) -> object:
        if isinstance(data, dict) and "text" not in data and not data.get("tool_calls"):
            raise ValueError("a turn needs `text` or `tool_calls`")
        return data


class NewTurns(Body):
    model_config = example(
        {"turns": [{"id": "1", "speaker": "Ana", "text": "We moved to pnpm last Friday."}], "wait": True}
    )

    turns: list[NewTurn] = Field(min_length=1, max_length=MOST_TURNS)
    scope: Scope | None = Field(default=None, description="Default: the user's own scope, else the agent's.")
    wait: bool = Field(default=False, description="Answer only once they are learned from.")

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        first: dict[str, NewTurn] = {}
        for turn in self.turns:
            if turn.id and first.setdefault(turn.id, turn) != turn:
                raise ValueError(f"two different turns have the id {turn.id!r}")
        return self
