"""What besides relevance counts for a memory. Each part is a factor, and is 1 where it has nothing to say."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from graphmem.model.memory import Authority, Memory
from graphmem.model.ranking import Ranking
from graphmem.model.usage import Reports


@dataclass(frozen=True)
class Contender:
    memory: Memory
    moment: datetime
    disputed: bool
    reports: Reports


def _freshness(it: Contender, weights: Ranking) -> float:
    """What is open or pinned does not age."""
    memory = it.memory
    half_life = None if memory.open or memory.pinned else weights.half_life_days.get(memory.kind)
    left = 0.5 ** (abs((it.moment - memory.dated).days) / half_life) if half_life else 1
    return float(1 - weights.freshness * (1 - left))


def _importance(it: Contender, weights: Ranking) -> float:
    return 1 + weights.importance * (it.memory.importance - 3)


def _confidence(it: Contender, weights: Ranking) -> float:
    return 1 - weights.confidence * (1 - it.memory.confidence)


def _scope(it: Contender, weights: Ranking) -> float:
    return 1 - weights.scope * (it.memory.scope == "org")


def _authority(it: Contender, weights: Ranking) -> float:
    return 1 + weights.authority * (it.memory.authority.rank - Authority.STATED.rank)


def _conflict(it: Contender, weights: Ranking) -> float:
    return 1 - weights.conflict * it.disputed


def _feedback(it: Contender, weights: Ranking) -> float:
    """The first report does half of what any number can."""
    helpful, wrong = (count / (count + 1) for count in (it.reports.helpful + it.reports.used / 3, it.reports.wrong))
    return (1 + weights.helpful * helpful) * (1 - weights.wrong * wrong)


PARTS: list[Callable[[Contender, Ranking], float]] = [
    _freshness,
    _importance,
    _confidence,
    _scope,
    _authority,
    _conflict,
    _feedback,
]


def standing(it: Contender, weights: Ranking) -> dict[str, float]:
    return {part.__name__.lstrip("_"): part(it, weights) for part in PARTS}
