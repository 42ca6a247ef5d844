"""What it means that two statements give different values of one sort."""

from graphmem.learn.comparing.gist import NAME, Person
from graphmem.learn.comparing.pair import A_CASE, Pair, Relation, Side, is_merely_now, other_cases, weight
from graphmem.learn.cues import says
from graphmem.learn.values import Family, Value

TELLING = 2.5  # the weight of one word that is not among the commonest


def moves_the_same_thing(pair: Pair) -> Relation | None:
    """Whoever did it, and why: "we bumped the Austin server room to 71F to save power"."""
    if not pair.rivals or not pair.later.changed or pair.rivals[0][0].family is not Family.SHAPE:
        return None
    (value, former), (new, old) = pair.rivals[0], pair.at_the_value
    named, was_named = new.naming(value), old.naming(former)
    if len(named) < 2 or any(each in new.own for each in named) or not set(was_named[-1:]) <= set(old.shared):
        return None
    unlike = new.gist.negated != old.gist.negated or pair.other_directions or A_CASE in new.narrows | old.narrows
    others = any(each.sort == value.sort or each.measured for each in new.own_values if each is not value)
    return None if unlike or others or other_cases(new, old) or _counts_others(pair) else Relation.REPLACES


def gives_another_value(pair: Pair) -> Relation | None:
    new, old = pair.at_the_value
    if not pair.rivals or new.gist.negated != old.gist.negated:
        return None
    if other_cases(new, old) or _other_subjects(pair, new, old) or _other_occasions(pair, new) or _counts_others(pair):
        return Relation.UNRELATED
    value = pair.rivals[0][0]
    if value.attribute:
        return _of_an_attribute(pair, new, old)
    of_a_family = value.family is Family.SEVERAL and value.sort != NAME
    if not _share_a_topic(new, old) and not (pair.later.changed and of_a_family and not new.own and not old.own):
        return Relation.UNRELATED
    return (_after_a_change if pair.later.changed else _with_no_word_of_change)(pair, value, new, old)


def _share_a_topic(new: Side, old: Side) -> bool:
    telling = weight(each for each in new.shared if len(each.phrase.text) > 1)
    return telling > 0 and (telling >= TELLING or not old.own) and telling >= weight(old.own) / 3


def _other_subjects(pair: Pair, new: Side, old: Side) -> bool:
    """The later is about a case or a named thing that the earlier does not mention, or one is about the speaker."""
    if new.own_names or A_CASE in new.narrows or pair.other_directions or (pair.names_others and not new.shared):
        return True
    (value, former), *_ = pair.rivals
    sides = ((pair.new, value), (pair.old, former))
    each_begins_its_own_way = all(any(x.phrase.start < v.start for x in side.own) for side, v in sides)
    if each_begins_its_own_way and not pair.later.changed and not any(each in pair.later.names for each in new.shared):
        return True
    personal = pair.later.person in (Person.ME, Person.US) and pair.earlier.person is not pair.later.person
    return bool(old.own_names) and (not pair.later.changed or personal)


def _other_occasions(pair: Pair, new: Side) -> bool:
    """Another value differs too, as in two tiers of one rule, or two outages. A day and its time are one value."""
    value = pair.rivals[0][0]
    others = [each for each in new.own_values if each is not value]
    if not others or {value.sort, *(each.sort for each in others)} in ({"weekday", "time"}, {"date", "time"}):
        return False
    if any(each in others for each, _ in pair.rivals):
        return not value.attribute or not pair.later.changed
    return any(each.start < value.start and each.sort != "date" for each in others)


def _counts_others(pair: Pair) -> bool:
    """14 vans and 19 drivers."""
    value, former = pair.rivals[0]
    sides = ((pair.new, value), (pair.old, former))
    return value.sort == "amount" and all(any(0 <= x.phrase.start - v.end <= 1 for x in side.own) for side, v in sides)


def _of_an_attribute(pair: Pair, new: Side, old: Side) -> Relation:
    value, former = pair.rivals[0]
    if value.family is Family.ATTRIBUTE and value.sort != "owner":  # what is owned may follow
        return Relation.UNRELATED if _says_whose(new, value) or _says_whose(old, former) else Relation.REPLACES
    if value.sort == "owner" and not new.shared:
        return Relation.UNRELATED
    if not new.own and (not old.own or pair.later.changed):
        return Relation.REPLACES
    return Relation.CONFLICTS if not new.own or not old.own else Relation.UNRELATED


def _says_whose(side: Side, value: Value) -> bool:
    """As "my sister" does in "my sister lives in York"."""
    preceded = any(each.phrase.start < value.start for each in side.own)
    return preceded and not says("only_of_oneself", side.gist.text[: value.start])


def _after_a_change(pair: Pair, value: Value, new: Side, old: Side) -> Relation:
    if value.sort == NAME and not says("sets_value", pair.later.text[: value.start]) and is_merely_now(pair):
        return Relation.CONFLICTS if pair.one_frame else Relation.UNRELATED
    if says("several", pair.later.text) and not value.measured and is_merely_now(pair):
        return Relation.UNRELATED
    worded = any(each not in pair.later.names for each in new.shared)
    if not new.own and (new.shared or not old.own):
        return Relation.REPLACES if worded or not old.own or value.family is Family.SHAPE else Relation.CONFLICTS
    if not old.own and not new.narrows and worded:
        return Relation.REPLACES
    return Relation.CONFLICTS if new.shared and (_mostly_shared(new) or _mostly_shared(old)) else Relation.UNRELATED


def _with_no_word_of_change(pair: Pair, value: Value, new: Side, old: Side) -> Relation:
    if says("several", f"{pair.earlier.text} {pair.later.text}") and not value.measured:
        return Relation.UNRELATED
    is_set = bool(says("sets_value", pair.later.text[: value.start])) or {x.sort for x, _ in pair.rivals} > {"weekday"}
    shortens = A_CASE not in old.narrows and len(new.shared) > 1 and _mostly_shared(old)
    if not new.own and (not old.own or shortens) and (value.measured or is_set):
        return Relation.REPLACES
    if value.family is not Family.SHAPE and not is_set:
        return Relation.UNRELATED
    if new.own and old.own and (value.sort in ("date", NAME) or new.narrows):
        return Relation.UNRELATED
    undecided = _mostly_shared(new) and (_mostly_shared(old) or not new.own)
    return Relation.CONFLICTS if undecided else Relation.UNRELATED


def _mostly_shared(side: Side) -> bool:
    return weight(side.shared) >= weight(side.own)
