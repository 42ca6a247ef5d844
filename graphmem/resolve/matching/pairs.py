"""Pairs of records, and the clusters that the sure ones make."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

Apart = Callable[[list[int], list[int]], bool]
_CLEARLY = 5  # times less likely to be wrong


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


def without_bad_chains(size: int, pairs: list[Pair], apart: Apart) -> list[Pair]:
    """Sure pairs become doubtful where they would bring together records that must stay apart."""
    likeliest_first = sorted((pair for pair in pairs if pair.sure), key=lambda pair: -pair.probability)
    refused = _refused(size, likeliest_first, apart)
    if tied := _tied(likeliest_first, refused, apart):
        refused = tied | _refused(size, [pair for pair in likeliest_first if pair not in tied], apart)
    why = "but one of them also matches a record that the other cannot be"
    return [replace(pair, sure=False, reason=f"{pair.reason}; {why}") if pair in refused else pair for pair in pairs]


def _refused(size: int, pairs: list[Pair], apart: Apart) -> set[Pair]:
    found, refused = _Clusters(size), set()
    for pair in pairs:
        ours, theirs = found.of[pair.left], found.of[pair.right]
        if ours is not theirs and apart(ours, theirs):
            refused.add(pair)
        else:
            found.join(pair.left, pair.right)
    return refused


def _tied(pairs: list[Pair], refused: set[Pair], apart: Apart) -> set[Pair]:
    """J. Smith fits John as well as he fits Jane, so he goes to neither, whichever came first."""
    partners: dict[int, dict[int, Pair]] = defaultdict(dict)
    for pair in pairs:
        partners[pair.left][pair.right] = partners[pair.right][pair.left] = pair
    tied = set()
    for lost in refused:
        for record, loser in ((lost.left, lost.right), (lost.right, lost.left)):
            won = {other: pair for other, pair in partners[record].items() if pair not in refused}
            clear = any(1 - pair.probability < (1 - lost.probability) / _CLEARLY for pair in won.values())
            if won and not clear and all(apart([other], [loser]) for other in won):
                tied |= {lost, *won.values()}
    return tied
