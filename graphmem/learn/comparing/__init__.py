"""Whether a later statement repeats, replaces or contradicts an earlier one. Where in doubt, it replaces nothing."""

from collections.abc import Callable

from graphmem.learn.comparing.gist import NAME
from graphmem.learn.comparing.pair import A_CASE, Pair, Relation, Side, is_merely_now, other_cases, weight
from graphmem.learn.comparing.repeating import repeats
from graphmem.learn.comparing.rival_values import gives_another_value, moves_the_same_thing
from graphmem.learn.comparing.saying_more import says_more
from graphmem.learn.cues import cue, says


def relation_of(pair: Pair) -> Relation:
    if pair.other_people:
        return Relation.UNRELATED
    if repeats(pair):
        return Relation.REPEATS
    if _both_can_hold(*pair.at_the_value):
        return Relation.UNRELATED
    relation = next((found for rule in _RULES if (found := rule(pair))), Relation.UNRELATED)
    if relation is Relation.REPLACES and says_more(pair):
        return Relation.CONFLICTS
    # That a colleague says otherwise does not show that anything has changed.
    unexplained = relation is Relation.REPLACES and not pair.one_speaker and not (pair.later.changed or pair.retires)
    return Relation.CONFLICTS if unexplained else relation


def _both_can_hold(new: Side, old: Side) -> bool:
    later, earlier = new.gist, old.gist
    if later.added or not later.current or not earlier.current:
        return True
    if says("exception", later.affirmed) and not says("exception", earlier.affirmed):
        return True
    return A_CASE in new.narrows and A_CASE in old.narrows


def _names_the_old_value(pair: Pair) -> Relation | None:
    """ "We moved from npm to pnpm"."""
    if not pair.retires or pair.new.own_names or pair.new.narrows or other_cases(pair.new, pair.old):
        return None
    if pair.later.negated and pair.earlier.negated:
        return None
    return Relation.REPLACES if pair.shared > 0 or not pair.new.own or not pair.earlier.frame else None


def _takes_it_back(pair: Pair) -> Relation | None:
    """ "I don't eat meat any more"."""
    later, new = pair.later, pair.new
    if later.negated == pair.earlier.negated or new.own_values or new.own_names or other_cases(new, pair.old):
        return None
    if not pair.shared and not later.values:
        return None
    denial = cue("negation").search(later.affirmed)
    starts = [*(each.phrase.start for each in new.shared), *(each.start for each in later.values)]
    if denial and denial[0].isascii() and denial.start() > max(starts, default=0):  # it denies something else
        return None
    if later.changed and not new.own and weight(pair.old.own) <= pair.shared:
        return Relation.REPLACES
    return Relation.CONFLICTS if pair.one_frame and not pair.old.own_values else None


def _turns_it_round(pair: Pair) -> Relation | None:
    if not pair.one_frame or pair.new.own_values or pair.old.own_values:
        return None
    return Relation.REPLACES if pair.reversed else Relation.CONFLICTS if pair.other_directions else None


def _changes_a_word(pair: Pair) -> Relation | None:
    """No value is recognised, but one wording gives way to another in the same place: "my favourite fruit is fig"."""
    later, earlier = pair.later, pair.earlier
    if pair.rivals or later.negated != earlier.negated or not all(map(_ends_its_own_way, (pair.new, pair.old))):
        return None
    if says("only_one", later.text) and says("only_one", earlier.text):
        return Relation.REPLACES
    if not later.changed or says("several", later.text):
        return None
    return Relation.CONFLICTS if is_merely_now(pair) else Relation.REPLACES


def _ends_its_own_way(side: Side) -> bool:
    """All that it has of its own is a few last words, after "is" or the like."""
    starts = [each.phrase.start for each in side.own] + [each.start for each in side.own_values]
    if not side.shared or not 0 < len(starts) <= 2 or min(starts) < side.shared[-1].phrase.start:
        return False
    return bool(says("gives_value", side.gist.text[: min(starts)])) and all(x.sort == NAME for x in side.own_values)


_RULES: list[Callable[[Pair], Relation | None]] = [
    _names_the_old_value,
    _turns_it_round,
    moves_the_same_thing,
    gives_another_value,
    _takes_it_back,
    _changes_a_word,
]
