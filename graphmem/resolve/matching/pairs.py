"""Pairs of records, and the clusters that the sure ones make."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Pair:
    left: int  # the lower of two indexes into the records
    right: int
    probability: float
    sure: bool
    reason: str


class _Clusters:
    def __init__(self, size: int) -> None:
        self.of = [[at] for at in range(size)]

    def join(self, left: int, right: int) -> None:
        smaller, larger = sorted((self.of[left], self.of[right]), key=len)
        if smaller is not larger:
            larger += smaller
            for at in smaller:
                self.of[at] = larger


def clusters(size: int, pairs: Iterable[Pair]) -> list[list[int]]:
    """Every record once, with those that sure pairs tie it to, in the order of the records."""
    found = _Clusters(size)
    for pair in pairs:
        if pair.sure:
            found.join(pair.left, pair.right)
    return [sorted(members) for at, members in enumerate(found.of) if members[0] == at]


def without_bad_chains(size: int, pairs: list[Pair], conflict: Callable[[int, int], bool]) -> list[Pair]:
    """The likeliest pairs join first. One that would bring two conflicting records together becomes doubtful."""
    found, checked = _Clusters(size), []
    for pair in sorted(pairs, key=lambda pair: -pair.probability):
        ours, theirs = found.of[pair.left], found.of[pair.right]
        if pair.sure and ours is not theirs:
            if any(conflict(a, b) for a in ours for b in theirs):
                pair = replace(pair, sure=False, reason=f"{pair.reason}; it would join records that conflict")
            else:
                found.join(pair.left, pair.right)
        checked.append(pair)
    return sorted(checked, key=lambda pair: (pair.left, pair.right))
