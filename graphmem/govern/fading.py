"""Which memories are due to be forgotten: pure decisions."""

import random
from datetime import datetime, timedelta
from enum import StrEnum

from graphmem.learn.cues import says
from graphmem.model.memory import Authority, Kind, Memory, Status
from graphmem.model.policy import Forgetting
from graphmem.model.tasks import TASK
from graphmem.model.usage import Used
from graphmem.model.vocabulary import IDENTITY, PREFERENCE

DAY = timedelta(days=1)
HIGHEST_IMPORTANCE = 5


class Cause(StrEnum):
    TEMPORARY = "temporary"
    PREFERENCE = "preference"
    WEAK = "weak"
    RANDOM = "random"
    DUPLICATE = "duplicate"


def is_lasting(memory: Memory) -> bool:
    """Pinned, master data, entered by hand or reviewed; or with an end of its own, still open, or vital."""
    by_hand = not memory.speaker and memory.authority.rank >= Authority.STATED.rank
    kept = memory.pinned or memory.record_key or by_hand or memory.authority.rank >= Authority.SYSTEM_OF_RECORD.rank
    kept_for_its_words = says("vital", memory.text)
    return bool(
        kept
        or kept_for_its_words
        or memory.expires_at
        or memory.type == IDENTITY
        or (memory.open and memory.type != TASK)
    )


def is_temporary(memory: Memory) -> bool:
    """It says so itself, or nobody has confirmed it."""
    return memory.kind is Kind.FACT and (memory.status is Status.PROBATION or bool(says("for_a_while", memory.text)))


def strength(used: Used, policy: Forgetting, moment: datetime) -> float:
    """From 1 down. Each citation lengthens the half-life by as much again. Rules fade only as preferences."""
    memory = used.memory
    if not policy.half_life_days or (memory.kind is Kind.RULE and memory.status is Status.ACTIVE):
        return 1
    halvings = (moment - used.since) / DAY / (policy.half_life_days * (1 + used.citations))
    return float(memory.importance / HIGHEST_IMPORTANCE * memory.confidence * 0.5 ** max(0, halvings))


def cause_to_forget(used: Used, policy: Forgetting, moment: datetime) -> Cause | None:
    memory, idle = used.memory, (moment - used.since) / DAY
    if is_lasting(memory):
        return None
    if policy.temporary_days and idle >= policy.temporary_days and is_temporary(memory):
        return Cause.TEMPORARY
    if policy.preference_days and idle >= policy.preference_days and _is_a_preference(memory):
        return Cause.PREFERENCE
    if not policy.half_life_days or idle < policy.half_life_days or (left := strength(used, policy, moment)) == 1:
        return None
    if left < policy.weakest_kept:
        return Cause.WEAK
    return Cause.RANDOM if _lot(memory, policy, moment) < policy.random_share else None


def _is_a_preference(memory: Memory) -> bool:
    """One that an agent wrote has no type."""
    unlearned = not memory.speaker and memory.kind in (Kind.FACT, Kind.RULE)
    return memory.type == PREFERENCE or (unlearned and bool(says("a_liking", memory.text)))


def _lot(memory: Memory, policy: Forgetting, moment: datetime) -> float:
    """The same all day, so that a dry run shows what the run will do."""
    return random.Random(f"{policy.seed} {moment.date()} {memory.id}").random()
