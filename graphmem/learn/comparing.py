"""Whether a later statement repeats, replaces or contradicts an earlier one. Where in doubt, it does none of these."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from graphmem.learn.cues import says
from graphmem.learn.gist import NAME, Gist, Person
from graphmem.learn.values import Family, Value
from graphmem.recall.question import Concept
from graphmem.text.describe import whole_word
from graphmem.text.terms import HAN_RUN, fold, name_key

ENOUGH_IN_COMMON = 0.5  # of the shorter frame's weight, for a change to be a change of it
MOSTLY = 0.75


class Relation(Enum):
    UNRELATED = auto()
    CONFLICTS = auto()
    REPLACES = auto()
    REPEATS = auto()


@dataclass(frozen=True)
class Pair:
    later: Gist
    earlier: Gist
    one_speaker: bool = True
    aliases: frozenset[str] = frozenset()  # the terms of the names of entities that both are about

    @cached_property
    def relation(self) -> Relation:
        if not self._one_subject:
            return Relation.UNRELATED
        if self._repeats():
            return Relation.REPEATS
        if self.later.added or not self.later.current or not self.earlier.current or self._other_case():
            return Relation.UNRELATED
        if self._retires() or (self.later.changed and self._changes()):
            return Relation.REPLACES
        return self._differs() if not self._only_later and not self._only_earlier else Relation.UNRELATED

    @cached_property
    def shared(self) -> float:
        """The weight of the words that both frames have."""
        return _weight(self.later.frame) - _weight(self._only_later)

    @cached_property
    def likeness(self) -> float:
        return self.shared / (self.shared + _weight(self._only_later) + _weight(self._only_earlier) or 1)

    @property
    def name_others(self) -> bool:
        """Each names something that the other does not."""
        return bool(self._new_names and self._old_names)

    @property
    def _new_names(self) -> list[Concept]:
        return [each for each in self._only_later if each in self.later.names]

    @property
    def _old_names(self) -> list[Concept]:
        return [each for each in self._only_earlier if each in self.earlier.names]

    @property
    def _one_subject(self) -> bool:
        people = {self.later.person, self.earlier.person}
        if Person.ME in people and not self.one_speaker:
            return False
        return Person.OTHER not in people or bool(self.aliases)

    @cached_property
    def _only_later(self) -> list[Concept]:
        return self._missing(self.later, self.earlier)

    @cached_property
    def _only_earlier(self) -> list[Concept]:
        return self._missing(self.earlier, self.later)

    def _missing(self, gist: Gist, other: Gist) -> list[Concept]:
        return [each for each in gist.frame if not _holds(other, each) and not each.found_in(self.aliases)]

    @cached_property
    def _new_values(self) -> list[Value]:
        return [each for each in self.later.values if not _gives(self.earlier, each)]

    @cached_property
    def _old_values(self) -> list[Value]:
        return [each for each in self.earlier.values if not _gives(self.later, each)]

    @cached_property
    def _rivals(self) -> list[Value]:
        """The new values that stand where the earlier statement has another."""
        sorts = {each.sort for each in self._old_values}
        return [each for each in self._new_values if each.sort in sorts]

    def _repeats(self) -> bool:
        """It may say less than the earlier one, but no more, and nothing else."""
        later, earlier = self.later, self.earlier
        if name_key(later.text, None) == name_key(earlier.text, None) and not self._new_values:
            return True
        if self._new_values or later.current != earlier.current or self._other_case():
            return False
        if later.negated != earlier.negated and not self._leaves_out_the_denial():
            return False
        if any(each in later.names for each in self._only_later) or not _in_one_order(later, earlier):
            return False
        valued = bool(later.values)
        if _weight(self._only_later) > (self.shared + 4 * valued) * (0.4 if valued else 0.15):
            return False
        if any(each in earlier.names for each in self._only_earlier) and not valued:
            return False
        return (valued and (self.shared > 0 or not self._only_earlier)) or self.likeness >= 0.6

    def _leaves_out_the_denial(self) -> bool:
        """As "Harbor wants email" does of "Harbor wants email, not calls"."""
        affirmed = re.split(r"[,;，；]| but | and (?=not|never)", self.earlier.text)
        affirmed = [fold(clause) for clause in affirmed if not says("negation", clause)]
        given = [fold(each.text) for each in self.later.values]
        return self.earlier.negated and bool(given) and all(any(v in each for each in affirmed) for v in given)

    def _other_case(self) -> bool:
        """They speak of different things, or of different cases of one thing."""
        later, earlier = self.later, self.earlier
        if self.name_others or (self._new_names and earlier.person is Person.ME):
            return True
        if self._old_names and later.person is Person.ME and earlier.person is not Person.ME:
            return True
        new, old = _qualifiers(later, self._only_later), _qualifiers(earlier, self._only_earlier)
        return not new.isdisjoint(old)

    def _retires(self) -> bool:
        """It names the value that no longer holds."""
        named = [each for each in self.later.former if _mentions(self.earlier.text, each)]
        if not named or (self.later.values and not self._new_values and not self.later.negated):
            return False
        if any(each in self.later.names for each in self._only_later):
            return False
        return self.shared > 0 or not self._only_later or not self._only_earlier

    def _changes(self) -> bool:
        if self.later.negated != self.earlier.negated and not self._rivals:
            return not self._new_values and self.shared > 0 and self._shares(MOSTLY) and not self._narrower
        if not self._rivals or self._narrower:
            return False
        if any(each.sort != NAME and each.family is not Family.SHAPE for each in self._rivals):
            unnamed = not any(each in self.earlier.names for each in self._only_earlier)
            if unnamed and (not self._only_later or not self._only_earlier) and not self._wider:
                return True
        about = [c for c in self.later.frame if c not in self._only_later and c not in self.later.names]
        return self._shares(ENOUGH_IN_COMMON) and self.shared > 0 and bool(about or not self._only_earlier)

    def _differs(self) -> Relation:
        """The frames are the same, and nothing says that there was a change."""
        if self.later.negated != self.earlier.negated:
            return Relation.CONFLICTS if not self._new_values and not self._old_values else Relation.UNRELATED
        if not _in_one_order(self.later, self.earlier) and not self._new_values:
            return Relation.REPLACES if self.one_speaker else Relation.CONFLICTS
        if not self._rivals or self.later.negated:
            return Relation.UNRELATED
        value = self._rivals[0]
        if value.family is Family.ATTRIBUTE or (value.attribute and len(self._new_values) == 1):
            return Relation.REPLACES if self.one_speaker else Relation.CONFLICTS
        if len(self._new_values) > 1 or not self.shared or says("several", self.later.text):
            return Relation.UNRELATED
        settles = value.family is Family.SHAPE and says("sets_value", self.later.text)
        if value.sort in ("weekday", "label", NAME) and len(self.later.values) > 1:
            return Relation.UNRELATED
        return Relation.REPLACES if settles and self.one_speaker else Relation.CONFLICTS

    def _shares(self, part: float) -> bool:
        return self.shared >= part * min(_weight(self.later.frame), _weight(self.earlier.frame))

    @property
    def _narrower(self) -> bool:
        """The later one is about a case, or a named thing, that the earlier does not mention."""
        named = any(each in self.later.names for each in self._only_later)
        return named or bool(_qualifiers(self.later, self._only_later) & {"for"})

    @property
    def _wider(self) -> bool:
        return not self.shared and bool(self._only_later or self._only_earlier) and bool(self._only_later)


def _weight(concepts: "tuple[Concept, ...] | list[Concept]") -> float:
    return sum(each.weight for each in concepts)


def _holds(gist: Gist, concept: Concept) -> bool:
    return concept.found_in(gist.terms)


def _gives(gist: Gist, value: Value) -> bool:
    if any(each.key == value.key for each in gist.values):
        return True
    return value.sort == NAME and any(name_key(each.phrase.text) == name_key(value.text) for each in gist.frame)


def _mentions(text: str, words: str) -> bool:
    bare = re.sub(r"^(the|an?|our|my) ", "", words, flags=re.IGNORECASE)
    return len(bare) > 1 and bool(re.search(whole_word(bare), text, re.IGNORECASE))


def _qualifiers(gist: Gist, unshared: list[Concept]) -> set[str]:
    """What its unshared words narrow down: the shared word that each stands before, or "for" if it names a case."""
    found = set()
    for concept, following in zip(gist.frame, [*gist.frame[1:], None], strict=True):
        if concept not in unshared:
            continue
        before, words = gist.text[: concept.phrase.start], concept.phrase.text
        if says("case", words) or re.search(r"\b(for|when|if|during) (the |our |my |all )?$", before, re.IGNORECASE):
            found.add("for")
        gap = gist.text[concept.phrase.end : following.phrase.start] if following else "."
        if following and following not in unshared and gap.strip() in ("", "的", "'s"):
            found.add(following.wordings[0][0] if not HAN_RUN.match(words) else following.phrase.text)
    return found


def _in_one_order(later: Gist, earlier: Gist) -> bool:
    """ "Tea over coffee" and "coffee over tea" have the same words."""
    if not says("contrast", later.text) or not says("contrast", earlier.text):
        return True
    first, second = (_parts_in_order(each) for each in (later, earlier))
    return [each for each in first if each in second] == [each for each in second if each in first]


def _parts_in_order(gist: Gist) -> list[str]:
    placed = [(each.start, each.key) for each in gist.values]
    placed += [(each.phrase.start, each.wordings[0][0]) for each in gist.frame]
    return list(dict.fromkeys(key for _, key in sorted(placed)))
