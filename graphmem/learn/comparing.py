"""Whether a later statement repeats, replaces or contradicts an earlier one. Where in doubt, it replaces nothing."""

import re
from collections.abc import Callable
from enum import StrEnum

from graphmem.learn.cues import says
from graphmem.learn.gist import NAME, Person
from graphmem.learn.numbers import numbers_in
from graphmem.learn.pair import A_CASE, Pair, Side, weight
from graphmem.learn.values import Family, Value
from graphmem.text.terms import fold, name_key


class Relation(StrEnum):
    UNRELATED = "unrelated"
    CONFLICTS = "conflicts"
    REPLACES = "replaces"
    REPEATS = "repeats"


def relation_of(pair: Pair) -> Relation:
    if pair.other_people:
        return Relation.UNRELATED
    if _repeats(pair):
        return Relation.REPEATS
    if _both_can_hold(pair):
        return Relation.UNRELATED
    relation = next((found for rule in _RULES if (found := rule(pair))), Relation.UNRELATED)
    # That a colleague says otherwise does not show that anything has changed.
    unexplained = relation is Relation.REPLACES and not pair.one_speaker and not (pair.later.changed or pair.retires)
    return Relation.CONFLICTS if unexplained else relation


def _repeats(pair: Pair) -> bool:
    """It may say less than the earlier one, but no more, and nothing else."""
    later, earlier, new, old = pair.later, pair.earlier, pair.new, pair.old
    if new.own_values or new.own_names or not numbers_in(later.text) <= numbers_in(earlier.text):
        return False
    if name_key(later.text, None) == name_key(earlier.text, None):
        return True
    if later.current != earlier.current or pair.reversed or pair.retires or _other_cases(new, old) or new.narrows:
        return False
    if later.negated != earlier.negated and not _leaves_out_the_denial(pair):
        return False
    if not later.values:
        return not old.own_names and not new.own and pair.likeness >= 0.5
    return weight(new.own) <= pair.shared / 2 and (pair.shared > 0 or not old.own) and not (new.own and old.own_names)


def _leaves_out_the_denial(pair: Pair) -> bool:
    """As "Harbor wants email" does of "Harbor wants email, not calls"."""
    clauses = re.split(r"[,;，；]| but | and (?=not|never)", pair.earlier.text)
    affirmed = " ".join(fold(clause) for clause in clauses if not says("negation", clause))
    given = [fold(each.text) for each in pair.later.values]
    return pair.earlier.negated and bool(given) and all(each in affirmed for each in given)


def _both_can_hold(pair: Pair) -> bool:
    later, earlier = pair.later, pair.earlier
    if later.added or not later.current or not earlier.current:
        return True
    if says("exception", later.text) and not says("exception", earlier.text):
        return True
    return A_CASE in pair.new.narrows and A_CASE in pair.old.narrows


def _other_cases(new: Side, old: Side) -> bool:
    return bool(new.own_names and old.own_names) or not new.narrows.isdisjoint(old.narrows)


def _names_the_old_value(pair: Pair) -> Relation | None:
    """ "We moved from npm to pnpm"."""
    if not pair.retires or pair.new.own_names or _other_cases(pair.new, pair.old):
        return None
    if pair.later.negated and pair.earlier.negated:
        return None
    return Relation.REPLACES if pair.shared > 0 or not pair.new.own or not pair.old.own else None


def _gives_another_value(pair: Pair) -> Relation | None:
    if not pair.rivals or pair.later.negated != pair.earlier.negated:
        return None
    value, former = pair.rivals[0]
    new, old = pair.new.beside(value), pair.old.beside(former)
    if _other_cases(new, old) or pair.names_others or _other_subjects(pair, new, old):
        return Relation.UNRELATED
    rivals = {each.sort for each, _ in pair.rivals if each in new.gist.values and each is not value}
    if (rivals and not (pair.later.changed or rivals <= {"weekday", "time"} > {value.sort})) or _counts_others(pair):
        return Relation.UNRELATED  # such as two tiers of one rule
    if value.attribute:
        return _of_an_attribute(pair, new, old)
    if not new.shared and not (pair.later.changed and value.family is Family.SEVERAL and value.sort != NAME):
        return Relation.UNRELATED
    return _after_a_change(pair, new, old) if pair.later.changed else _with_no_word_of_change(pair, value, new, old)


def _counts_others(pair: Pair) -> bool:
    """14 vans and 19 drivers."""
    value, former = pair.rivals[0]
    sides = ((pair.new, value), (pair.old, former))
    return value.sort == "amount" and all(any(0 <= x.phrase.start - v.end <= 1 for x in side.own) for side, v in sides)


def _other_subjects(pair: Pair, new: Side, old: Side) -> bool:
    """The later is about a case or a named thing that the earlier does not mention, or one is about the speaker."""
    if new.own_names or A_CASE in new.narrows:
        return True
    return bool(old.own_names) and (not pair.later.changed or pair.later.person is Person.ME)


def _of_an_attribute(pair: Pair, new: Side, old: Side) -> Relation:
    """Words before the attribute say whose it is: "my sister lives in York"."""
    value, former = pair.rivals[0]
    if value.family is Family.ATTRIBUTE and value.sort != "owner":  # what is owned may follow
        whose = any(
            each.phrase.start < given.start for side, given in ((new, value), (old, former)) for each in side.own
        )
        return Relation.UNRELATED if whose else Relation.REPLACES
    if not new.own and (not old.own or pair.later.changed):
        return Relation.REPLACES
    return Relation.CONFLICTS if not new.own or not old.own else Relation.UNRELATED


def _after_a_change(pair: Pair, new: Side, old: Side) -> Relation:
    if not new.own and (new.shared or not old.own):
        names_only = all(each in pair.later.names for each in new.shared)
        vague = bool(old.own) and names_only and pair.rivals[0][0].family is not Family.SHAPE
        return Relation.CONFLICTS if vague else Relation.REPLACES
    if not old.own and not new.narrows and any(each not in pair.later.names for each in new.shared):
        return Relation.REPLACES
    return Relation.CONFLICTS if _mostly_shared(new) or _mostly_shared(old) else Relation.UNRELATED


def _with_no_word_of_change(pair: Pair, value: Value, new: Side, old: Side) -> Relation:
    if says("several", pair.later.text) and value.sort != "amount":
        return Relation.UNRELATED
    measured = value.family is Family.SHAPE and value.sort not in ("weekday", "date", "label")
    is_set = bool(says("sets_value", pair.later.text[: value.start])) or len(pair.rivals) > 1
    shortens = A_CASE not in old.narrows and len(new.shared) > 1 and _mostly_shared(old)
    if not new.own and (not old.own or shortens) and (measured or is_set):
        return Relation.REPLACES
    if value.family is not Family.SHAPE and not is_set:
        return Relation.UNRELATED
    if new.own and old.own and (value.sort in ("date", NAME) or new.narrows):
        return Relation.UNRELATED
    undecided = _mostly_shared(new) and (_mostly_shared(old) or not new.own)
    return Relation.CONFLICTS if undecided else Relation.UNRELATED


def _mostly_shared(side: Side) -> bool:
    return weight(side.shared) >= weight(side.own)


def _takes_it_back(pair: Pair) -> Relation | None:
    """ "I don't eat meat any more"."""
    later, new = pair.later, pair.new
    if later.negated == pair.earlier.negated or new.own_values or new.own_names or _other_cases(new, pair.old):
        return None
    if not pair.shared and not later.values:
        return None
    if later.changed and not new.own and weight(pair.old.own) <= pair.shared:
        return Relation.REPLACES
    return Relation.CONFLICTS if pair.one_frame and not pair.old.own_values else None


def _turns_it_round(pair: Pair) -> Relation | None:
    return Relation.REPLACES if pair.reversed and pair.one_frame and not pair.new.own_values else None


def _changes_a_word(pair: Pair) -> Relation | None:
    """No value is recognised, but one wording gives way to another in the same place: "my car is a van"."""
    new, old = pair.new, pair.old
    if pair.rivals or not new.shared or pair.later.negated != pair.earlier.negated or says("several", pair.later.text):
        return None
    if not (ends := [_ending(side) for side in (new, old)]) or None in ends:
        return None
    if says("only_one", pair.later.text) and says("only_one", pair.earlier.text):
        return Relation.REPLACES
    return (Relation.REPLACES if ends[0] == ends[1] == NAME else Relation.CONFLICTS) if pair.later.changed else None


def _ending(side: Side) -> str | None:
    """What sort of words it ends in, if they are few, follow "is" or the like, and are all that it has of its own."""
    starts = [each.phrase.start for each in side.own] + [each.start for each in side.own_values]
    if not side.shared or not 0 < len(starts) <= 3 or min(starts) < side.shared[0].phrase.start:
        return None
    if not says("gives_value", side.gist.text[: min(starts)]) or any(x.sort != NAME for x in side.own_values):
        return None
    return NAME if side.own_values or side.own_names else "words"


_RULES: list[Callable[[Pair], Relation | None]] = [
    _names_the_old_value,
    _turns_it_round,
    _gives_another_value,
    _takes_it_back,
    _changes_a_word,
]
