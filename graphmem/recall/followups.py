"""Completes a question that leans on the one before it: "and Globex?", "how many of those are open?", "那去年呢"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from graphmem.model.memory import Memory
from graphmem.model.turns import Speaking
from graphmem.recall.findings.inquiry import TAKEN, Inquiry, inquire, is_idle
from graphmem.recall.findings.vocabulary import CUES, is_relational
from graphmem.recall.lexicon import STEERING, says, synonyms
from graphmem.recall.mentions import Mention, find_mentions
from graphmem.recall.question import Concept, Phrase, Question, understand
from graphmem.recall.subjects import sort_of
from graphmem.store.gate import Gate
from graphmem.text.dates.periods import period_in

TURNS_BACK = 4
LONGEST = 300  # characters
MOST_WORDS = 8
LIGHT = 2.6  # in weight; a commoner word may be there for no reason
_RIVALS = (("open", "closed"), ("won", "lost"), ("priority",), ("newest", "oldest", "greatest", "least"))


@dataclass(frozen=True)
class _Asked:
    gate: Gate
    question: Question

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(self.gate, self.question)

    @cached_property
    def inquiry(self) -> Inquiry:
        return inquire(self.question, self.mentions, self.gate.moment.date())

    @property
    def names(self) -> list[Phrase]:
        """Known or not."""
        unknown = [
            x.phrase for x in self.question.anchors if TAKEN not in self.inquiry.text[x.phrase.start : x.phrase.end]
        ]
        return [each.phrase for each in self.mentions] or unknown

    @property
    def words(self) -> list[Concept]:
        """That ask for something."""
        left = (x for x in self.inquiry.words if not any(map(x.phrase.overlaps, self.names)) and not is_idle(x))
        return [x for x in left if x.phrase.text.lower() not in STEERING and (x.weight >= LIGHT or _is_a_field(x))]

    @property
    def nouns(self) -> list[str]:
        return [x.phrase.text for x in self.inquiry.nouns if not x.implied and x.phrase.text.lower() not in STEERING]

    def says(self, *cues: str) -> bool:
        return any(says(cue, self.question.text) for cue in cues)


def may_lean_back(question: Question) -> bool:
    return len(question.text) <= LONGEST and 0 < len(question.concepts) + says("of_those", question.text) <= MOST_WORDS


def completed(gate: Gate, question: Question, turns: Sequence[Memory]) -> Question:
    said = [each.text for each in turns if each.role is Speaking.USER and len(each.text) <= LONGEST]
    said = said[: -1 if said[-1:] == [question.text] else None][-TURNS_BACK:]
    return _whole(_Asked(gate, question), said).question


def _whole(later: _Asked, said: list[str]) -> _Asked:
    """The question before may lean back in its turn."""
    if not said or not may_lean_back(later.question):
        return later
    asked, leans = later.inquiry, later.says("elliptical", "of_those")
    if later.says("afresh", "of_mine") and not leans:
        return later
    if later.names:
        join = _with_another_name if not later.nouns else None
    elif (asked.computes or later.says("of_those")) and (leans or not (later.nouns or later.words)):
        join = _with_more_conditions
    else:
        fields_only = later.words and all(map(_is_a_field, later.words)) and not (later.nouns or later.says("me"))
        join = _about_the_same if (later.says("elliptical") or fields_only) and not later.says("pronoun") else None
    earlier = _whole(_Asked(later.gate, understand(said[-1])), said[:-1]) if join else later
    text = join and join(earlier, later)
    return _Asked(later.gate, understand(text)) if text else later


def _with_another_name(earlier: _Asked, later: _Asked) -> str | None:
    sorts = {sort_of(hit.type) for each in later.mentions[:1] for hit in each.candidates}
    alike = [each.phrase for each in earlier.mentions if sort_of(each.candidates[0].type) in sorts]
    is_news = any(x.wordings not in {y.wordings for y in earlier.question.concepts} for x in later.words)
    if is_news or not (olds := alike or earlier.names * later.says("elliptical")):
        return None
    text = earlier.question.text[: olds[0].start] + later.names[0].text + earlier.question.text[olds[0].end :]
    return _overlaid(text, later, later.gate.moment.date())


def _with_more_conditions(earlier: _Asked, later: _Asked) -> str | None:
    if not earlier.inquiry.nouns or any(x.sort is not earlier.inquiry.nouns[-1].sort for x in later.inquiry.nouns):
        return _about_the_same(earlier, later)
    return _overlaid(earlier.question.text, later, later.gate.moment.date())


def _about_the_same(earlier: _Asked, later: _Asked) -> str | None:
    names = " ".join(each.phrase.text for each in earlier.mentions)
    return f"{later.question.text.rstrip(' ?？')} {'for ' * later.question.text.isascii()}{names}?" if names else None


def _overlaid(earlier: str, later: _Asked, today: date) -> str:
    """A new period, state or priority takes the place of the old. Other conditions add up."""
    text, asked = later.question.text, later.inquiry
    understood = [Phrase("", *each.span()) for each in re.finditer(f"{TAKEN}+", asked.text)]
    spans = [(each.start, each.end) for each in understood if not any(map(each.overlaps, later.names))]
    spans += [(each.phrase.start, each.phrase.end) for each in later.words if later.says("of_those")]
    added = " ".join(text[start:end] for start, end in sorted(spans)) * (asked.computes or not later.names)
    if asked.period and (period := period_in(earlier, today)):
        earlier = earlier[: period.span[0]] + earlier[period.span[1] :]
    replaced = [cue for cues in _RIVALS if any(CUES[each].search(added) for each in cues) for cue in cues]
    for cue in replaced + ["count"] * bool(asked.order):
        earlier = CUES[cue].sub(" ", earlier)
    return f"{earlier.rstrip(' ?？.。')} {added}".strip() + "?"


def _is_a_field(concept: Concept) -> bool:
    return bool(synonyms(concept.phrase.text)) or is_relational(concept)
