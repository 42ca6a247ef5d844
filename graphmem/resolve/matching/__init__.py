"""Which records describe the same person, organisation or thing. Pure, deterministic, and in need of no labels."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product

import numpy as np

from graphmem.resolve.matching import bare, blocking, guards, organisations, weights
from graphmem.resolve.matching.columns import Columns, infer
from graphmem.resolve.matching.compared import Compared
from graphmem.resolve.matching.fields import fields_of
from graphmem.resolve.matching.levels import Field, Grade, Kind, Role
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
    of, roles = infer(columns, kind)
    if len(records) < 2 or not roles:
        return []
    if kind is None and of == "organisation":
        columns, roles = bare.with_addresses_apart(columns, roles)
    fields = fields_of(columns, roles, of)
    stand_ins = _stand_ins(fields)
    is_bare = kind is None and bare.is_bare(fields, roles)
    found = [
        pair
        for left, right, probability, has_rare_name in _notable(fields, stand_ins, is_bare)
        if comparable is None or comparable(left, right)
        if (pair := _judge(Compared(of, fields, left, right), probability, has_rare_name, is_bare))
    ]
    return without_settled(len(records), without_bad_chains(found, stand_ins, partial(_apart, of, fields)))


def describe(records: Records) -> tuple[Kind, dict[str, Role]]:
    """What `match` takes the records, and each column that has a value, to be."""
    return infer(_columns(records), None)


def _columns(records: Records) -> Columns:
    cleaned = cache(lambda text: "" if is_placeholder(text) else " ".join(text[:_LONGEST_VALUE].split()))
    headings = dict.fromkeys(heading for record in records for heading in record)
    return {heading: [cleaned(record.get(heading) or "") for record in records] for heading in headings}


def _notable(fields: list[Field], stand_ins: list[int], is_bare: bool) -> Iterator[tuple[int, int, float, bool]]:
    """The pairs to put before the guards, each with its probability and whether it shares a rare name."""
    pairs = blocking.candidates(fields)
    codes = [weights.compare(field, pairs) for field in fields]
    probabilities = weights.probabilities(fields, pairs, codes)
    alike_or_unnamed = np.array([level.grade >= Grade.CLOSE for level in fields[0].comparison.levels] + [True])
    rare = _share_a_rare_name(fields[0], pairs)
    copies = np.equal(*np.array(stand_ins)[pairs].T)
    notable = (probabilities >= DOUBTFUL) | rare | copies | (is_bare & alike_or_unnamed[codes[0]])
    return zip(*(each[notable].tolist() for each in (pairs[:, 0], pairs[:, 1], probabilities, rare)), strict=True)


def _share_a_rare_name(names: Field, pairs: blocking.Pairs) -> np.typing.NDArray[np.bool_]:
    keys = [name.key if name else "" for name in names.values]
    counts = Counter(keys)
    numbers = {key: at for at, key in enumerate(counts) if key and counts[key] <= _MOST_NAMESAKES}
    sides = np.array([numbers.get(key, -1) for key in keys])[pairs]
    return np.asarray((sides[:, 0] == sides[:, 1]) & (sides[:, 0] >= 0))


def _judge(pair: Compared, probability: float, has_rare_name: bool, is_bare: bool) -> Pair | None:
    if guards.conflict(pair):
        return None
    if is_bare and bare.agree(pair):
        return Pair(pair.left, pair.right, max(probability, SURE), True, pair.reason)
    if is_bare and pair.level(Role.NAME) is organisations.RESPELT:
        probability = max(probability, DOUBTFUL)
    if guards.is_plain(pair):
        probability = max(probability, SURE)
    if probability < DOUBTFUL and (guards.is_contradicted(pair) or not has_rare_name):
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
