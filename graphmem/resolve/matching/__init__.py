"""Which records describe the same person, organisation or thing. Pure, deterministic, and in need of no labels."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import product

import numpy as np

from graphmem.resolve.matching import blocking, guards, weights
from graphmem.resolve.matching.columns import Columns, infer
from graphmem.resolve.matching.compared import Compared
from graphmem.resolve.matching.fields import fields_of
from graphmem.resolve.matching.levels import Field, Kind, Role
from graphmem.resolve.matching.pairs import Pair, clusters, without_bad_chains, without_settled
from graphmem.resolve.matching.spelling import is_placeholder

__all__ = ["Kind", "Pair", "Role", "clusters", "describe", "match"]

SURE = 0.85
DOUBTFUL = 0.3
_LONGEST_VALUE = 300
_MOST_NAMESAKES = 4  # records with one name, beyond which the name alone is not worth a reviewer's time
Records = Sequence[Mapping[str, str]]


def match(
    records: Records, *, kind: Kind | None = None, comparable: Callable[[int, int], bool] | None = None
) -> list[Pair]:
    """The sure and the doubtful pairs. `comparable` is asked, lower index first, whether a pair may be returned."""
    columns = _columns(records)
    kind, roles = infer(columns, kind)
    if len(records) < 2 or not roles:
        return []
    fields = fields_of(columns, roles, kind)
    pairs = blocking.candidates(fields)
    codes = [weights.compare(field, pairs) for field in fields]
    probabilities = weights.probabilities(fields, pairs, codes)
    rare = _share_a_rare_name(fields[0], pairs)
    notable = (probabilities >= DOUBTFUL) | rare
    judged = [
        _judge(Compared(kind, fields, left, right), float(probabilities[at]), bool(rare[at]))
        for at, (left, right) in zip(np.flatnonzero(notable), pairs[notable].tolist(), strict=True)
        if comparable is None or comparable(left, right)
    ]
    found = [pair for pair in judged if pair]
    return without_settled(len(records), without_bad_chains(found, _stand_ins(fields), partial(_apart, kind, fields)))


def describe(records: Records) -> tuple[Kind, dict[str, Role]]:
    """What `match` takes the records, and each column that has a value, to be."""
    return infer(_columns(records), None)


def _columns(records: Records) -> Columns:
    cleaned = cache(lambda text: "" if is_placeholder(text) else " ".join(text[:_LONGEST_VALUE].split()))
    headings = dict.fromkeys(heading for record in records for heading in record)
    return {heading: [cleaned(record.get(heading) or "") for record in records] for heading in headings}


def _share_a_rare_name(names: Field, pairs: blocking.Pairs) -> np.typing.NDArray[np.bool_]:
    keys = [name.key if name else "" for name in names.values]
    counts = Counter(keys)
    numbers = {key: at for at, key in enumerate(counts) if key and counts[key] <= _MOST_NAMESAKES}
    sides = np.array([numbers.get(key, -1) for key in keys])[pairs]
    return np.asarray((sides[:, 0] == sides[:, 1]) & (sides[:, 0] >= 0))


def _judge(pair: Compared, probability: float, has_rare_name: bool) -> Pair | None:
    if guards.conflict(pair):
        return None
    if guards.is_plain(pair):
        probability = max(probability, SURE)
    if probability < DOUBTFUL and guards.is_contradicted(pair):
        return None
    doubt = guards.doubt(pair)
    sure = probability >= SURE and not doubt
    if not (sure or guards.is_worth_a_look(pair, has_rare_name)):
        return None
    return Pair(pair.left, pair.right, probability, sure, f"{pair.reason}; {doubt}" if doubt else pair.reason)


def _stand_ins(fields: list[Field]) -> list[int]:
    """For each record, the first that no guard can tell from it, so that a thousand copies cost no more than one."""
    first: dict[tuple[object, ...], int] = {}
    guarded = [field.values for field in fields if field.role not in (Role.DETAIL, Role.TEXT, Role.CODE)]
    return [first.setdefault(values, at) for at, values in enumerate(zip(*guarded, strict=True))]


def _apart(kind: Kind, fields: list[Field], ours: set[int], theirs: set[int]) -> bool:
    return guards.kept_apart([Compared(kind, fields, left, right) for left, right in product(ours, theirs)])
