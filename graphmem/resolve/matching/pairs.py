"""Pairs of records, and the clusters that the sure ones make."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

Apart = Callable[[set[int], set[int]], bool]  # whether these two clusters may not join
_CLEARLY = 5  # times less likely to be wrong


@dataclass(frozen=True, slots=True)
class Pair:
    left: int  # the lower of two indexes into the records
    right: int
    probability: float
    sure: bool
    reason: str


def clusters(size: int, pairs: Iterable[Pair]) -> list[list[int]]:
    """Every record once, with those that sure pairs tie it to, in the order of the records."""
    from networkx.utils import UnionFind  # slow to load, and most imports have no pairs

    found = UnionFind(range(size))
    for pair in pairs:
        if pair.sure:
            found.union(pair.left, pair.right)
    return sorted(map(sorted, found.to_sets()))


def without_settled(size: int, pairs: list[Pair]) -> list[Pair]:
    """A doubtful pair that sure pairs already join is nothing to review."""
    cluster = {at: members[0] for members in clusters(size, pairs) for at in members}
    return [pair for pair in pairs if pair.sure or cluster[pair.left] != cluster[pair.right]]


def without_bad_chains(pairs: list[Pair], stand_ins: list[int], apart: Apart) -> list[Pair]:
    """Sure pairs become doubtful where they would bring together records that must stay apart."""
    likeliest_first = sorted((pair for pair in pairs if pair.sure), key=lambda pair: -pair.probability)
    refused = _refused(likeliest_first, stand_ins, apart)
    if tied := _tied(likeliest_first, refused, apart):
        refused = tied | _refused([pair for pair in likeliest_first if pair not in tied], stand_ins, apart)
    why = "but one of them also matches a record that the other cannot be"
    return [replace(pair, sure=False, reason=f"{pair.reason}; {why}") if pair in refused else pair for pair in pairs]


def _refused(pairs: list[Pair], stand_ins: list[int], apart: Apart) -> set[Pair]:
    from networkx.utils import UnionFind

    found, refused = UnionFind(range(len(stand_ins))), set()
    members = [{stand_in} for stand_in in stand_ins]
    for pair in pairs:
        ours, theirs = found[pair.left], found[pair.right]
        if ours != theirs and apart(members[ours], members[theirs]):
            refused.add(pair)
        elif ours != theirs:
            found.union(ours, theirs)
            members[found[ours]] = members[ours] | members[theirs]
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
            if won and not clear and all(apart({other}, {loser}) for other in won):
                tied |= {lost, *won.values()}
    return tied
