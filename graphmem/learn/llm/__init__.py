"""Statements out of a turn, proposed by an LLM and checked against what was said."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem.learn.llm.endpoint import Endpoint, LlmUnavailable
from graphmem.learn.llm.grounding import Ungrounded, grounded
from graphmem.learn.llm.prompt import SCHEMA, background, messages
from graphmem.learn.llm.reply import proposals
from graphmem.learn.statement import Statement
from graphmem.model.memory import Memory
from graphmem.settings import Settings

__all__ = ["Extraction", "Extractor", "LlmUnavailable", "extractor_for"]

LONGEST_TURN = 4000  # characters; Ollama cuts a prompt that outgrows its context, and says nothing


@dataclass(frozen=True)
class Extraction:
    statements: list[Statement] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # a proposed text, and why it is not kept


class Extractor:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    def extract(self, turn: Memory, earlier: Sequence[Memory]) -> Extraction:
        """`earlier` is oldest first. Raises LlmUnavailable whenever the turn is left unread."""
        found = Extraction()
        if not turn.text.strip():
            return found
        if len(turn.text) > LONGEST_TURN:
            raise LlmUnavailable("the turn is too long for it")
        shown = background(earlier)
        for proposal in proposals(self._endpoint.complete(messages(turn, shown), SCHEMA)):
            try:
                statement = grounded(proposal, turn, shown)
            except Ungrounded as reason:
                found.refused.append((proposal.text[:300], str(reason)))
            else:
                if all(each.text != statement.text for each in found.statements):
                    found.statements.append(statement)
        return found


def extractor_for(settings: Settings) -> Extractor | None:
    """Nothing is contacted until there is a turn to read."""
    return Extractor(Endpoint(settings)) if settings.llm_url else None
