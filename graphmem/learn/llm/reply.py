"""Reads the model's answer, whatever it is wrapped in."""

import json
import logging
import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, model_validator

from graphmem.learn.llm.endpoint import LlmUnavailable

MOST_PROPOSALS = 60

# Some chat templates open the tag themselves, so that only its end is in the answer.
_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>|\[/THINK\]", re.IGNORECASE)
_REASONING = re.compile(r"\s*(?:<(?:think|thinking|reasoning)>|\[THINK\])", re.IGNORECASE)
_START = re.compile(r"\{|^\s*\[|(?<=```json)\s*\[", re.MULTILINE)

_log = logging.getLogger(__name__)

Words = Annotated[str, Field(max_length=8000)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        return {name.lower(): value for name, value in data.items() if value not in (None, "", {}, [])}


class ProposedClaim(_Part):
    subject: Words = ""
    attribute: Words = ""
    value: Words = ""
    changed: bool = False


class Proposal(_Part):
    text: Words
    quote: Words = ""
    kind: Annotated[
        Literal["preference", "rule", "fact", "event", "procedure"], BeforeValidator(lambda kind: str(kind).lower())
    ] = "fact"
    importance: float = Field(default=3, allow_inf_nan=False)
    certain: bool = True
    steps: tuple[Words, ...] = ()
    claim: ProposedClaim | None = None


_PROPOSALS = TypeAdapter(Annotated[list[Proposal], Field(max_length=MOST_PROPOSALS)])


def proposals(answer: str) -> list[Proposal]:
    """One unreadable entry fails them all, so that the turn is read by the rules and nothing in it is lost."""
    with suppress(ValueError, RecursionError):
        return _PROPOSALS.validate_python(_entries(_json_in(answer)))
    _log.warning("The LLM's answer does not fit the schema")
    raise LlmUnavailable("its answer does not fit the schema")


def _json_in(answer: str) -> Any:
    with suppress(ValueError):
        return json.loads(answer, strict=False)
    answer = _REASONING_END.split(answer, maxsplit=1)[-1]
    if _REASONING.match(answer) or not (start := _START.search(answer)):
        return None
    return json.JSONDecoder(strict=False).raw_decode(answer, start.end() - 1)[0]


def _entries(found: Any) -> Any:
    if not isinstance(found, dict):
        return found
    if "text" in found:
        return [found]
    return found.get("memories", found.get("statements"))
