"""How much a memory is used, and how much room it takes."""

from dataclasses import dataclass
from datetime import datetime

from graphmem.model.memory import Kind, Memory, Status
from graphmem.model.tasks import TASK
from graphmem.model.vocabulary import IDENTITY

AGENT_SCOPE = "agent:"


@dataclass(frozen=True, slots=True)
class Used:
    memory: Memory
    recalls: int = 0
    recalled_at: datetime | None = None
    subjects: frozenset[str] = frozenset()

    @property
    def since(self) -> datetime:
        """When it was last recalled, confirmed, edited or restored."""
        return max(self.recalled_at or self.memory.stored_at, self.memory.stored_at)

    @property
    def citations(self) -> int:
        """Its recalls, the further conversations that said it, and the runs in which it worked."""
        return self.recalls + max(0, len(self.memory.threads) - 1) + self.memory.successes


def agent_of(scope: str) -> str | None:
    return scope.removeprefix(AGENT_SCOPE) if scope.startswith(AGENT_SCOPE) else None


def size_of(memory: Memory) -> int:
    """The characters that it takes of an agent's budget. Turns, task plans and identity are no long-term memory."""
    if memory.status not in (Status.ACTIVE, Status.PROBATION) or memory.kind is Kind.TURN:
        return 0
    if memory.type in (TASK, IDENTITY):
        return 0
    value = "" if memory.value is None or str(memory.value) in memory.text else memory.value
    notes = (update.text or "" for update in memory.updates)
    parts = [
        memory.text,
        value,
        *memory.steps,
        *memory.aliases,
        *memory.attributes,
        *memory.attributes.values(),
        *notes,
    ]
    return sum(len(str(part)) for part in parts)
