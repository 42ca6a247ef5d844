"""Finds the turns that bear on a question. Neighbours share their scores, as a turn seldom stands alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache

from graphmem.recall.lexicon import ANYONE, Terms, related, terms_of
from graphmem.recall.question import Concept, Question, weight_found
from graphmem.recall.rank import LONGEST_QUESTION, VAGUENESS
from graphmem.store import talk
from graphmem.store.gate import Gate
from graphmem.store.talk import Place, TurnHit
from graphmem.text.embedder import cosine
from graphmem.text.terms import name_key, pieces, terms

CANDIDATES = 30  # from each index
MOST_SPREADING = 8  # the best turns, whose neighbours are read
MEANING = 0.6  # what closeness in meaning counts, beside the share of the question's words
RELATED = 0.6  # what another word of the same topic counts
PASSED_ON = {1: 0.3, 2: 0.3, -1: 0.3, -2: 0.2}  # by how many turns later
PASSED_TO_ITS_ANSWER = 0.6
PASSED_TO_THE_CONVERSATION = 0.4
NAMED_SPEAKER = 0.4
NAMED_DATE = 2  # what a word counts if it is in the turn's date
_DAY = 86_400_000_000  # in ticks


@dataclass(frozen=True)
class Matcher:
    """How well words and a vector answer the question."""

    question: Question
    vector: bytes
    speakers: frozenset[str]  # those whom it names

    @cached_property
    def concepts(self) -> list[Concept]:
        names = {key for speaker in self.speakers for key in _names(speaker)}
        return [each for each in self.question.concepts if name_key(each.phrase.text) not in names]

    @cached_property
    def without_names(self) -> "Matcher":
        """A rule on writing emails does not name whom this one is for."""
        concepts = self.question.besides(each.phrase for each in self.question.anchors)
        return replace(self, question=replace(self.question, concepts=concepts))

    @cached_property
    def _topics(self) -> list[tuple[Concept, list[Terms]]]:
        return [(each, topic) for each in self.concepts if (topic := related(each.wordings))]

    @cached_property
    def _whole(self) -> float:
        return min(LONGEST_QUESTION, sum(each.weight for each in self.concepts)) + VAGUENESS

    def words(self, held: frozenset[str]) -> float:
        near = [each for each, topic in self._topics if not each.found_in(held) and any(map(held.issuperset, topic))]
        return (weight_found(self.concepts, held) + RELATED * sum(each.weight for each in near)) / self._whole

    def match(self, held: frozenset[str], vector: bytes | None) -> float:
        return self.words(held) + MEANING * (max(0.0, cosine(self.vector, vector)) if vector else 0)

    def circumstances(self, turn: TurnHit) -> float:
        """What the question says of who spoke, and when."""
        dated = self.words(turn.terms | _date_terms(turn.dated // _DAY)) - self.words(turn.terms)
        return NAMED_SPEAKER * (turn.speaker in self.speakers) + NAMED_DATE * dated


@dataclass(frozen=True)
class Spoken:
    hit: TurnHit
    match: float  # of its own words
    score: float
    before: frozenset[str]  # the terms of the two turns before it, where they were read


def find_turns(gate: Gate, question: Question, vector: bytes, limit: int) -> tuple[Matcher, list[Spoken]]:
    """Best first."""
    hits = talk.matching_turns(gate, question.terms, vector, max(CANDIDATES, limit))
    matcher = Matcher(question, vector, _named_speakers(question, hits))
    matched = _matched(matcher, hits)
    ranked = sorted(matched.values(), key=lambda x: (-x[1] - matcher.circumstances(x[0]), x[0].id))
    best = {hit.place: (hit, match) for hit, match in ranked[:MOST_SPREADING]}
    nearby = {_moved(place, step) for place in best for step in PASSED_ON}
    matched |= _matched(matcher, talk.turns_at(gate, sorted(x for x in nearby - matched.keys() if x[2] > 0)))
    spoken = []
    for place, (hit, match) in matched.items():
        earlier = [matched[each][0].terms for step in (-1, -2) if (each := _moved(place, step)) in matched]
        score = match + matcher.circumstances(hit) + _passed_to(place, best)
        spoken.append(Spoken(hit, match, score, frozenset().union(*earlier)))
    return matcher, sorted(spoken, key=lambda each: (-each.score, each.hit.id))


def _matched(matcher: Matcher, hits: Iterable[TurnHit]) -> dict[Place, tuple[TurnHit, float]]:
    """Each turn by its best passage, which also holds the speaker's name."""
    scored = [(hit, matcher.match(hit.terms.difference(terms_of(hit.speaker)), hit.vector)) for hit in hits]
    return {hit.place: (hit, match) for hit, match in sorted(scored, key=lambda each: each[1])}


def _passed_to(place: Place, best: dict[Place, tuple[TurnHit, float]]) -> float:
    same = [(hit, match) for hit, match in best.values() if hit.place[:2] == place[:2]]
    nearby = max((match * _share(hit, place[2] - hit.place[2]) for hit, match in same), default=0)
    return nearby + PASSED_TO_THE_CONVERSATION * max((match for _, match in same), default=0)


def _share(turn: TurnHit, step: int) -> float:
    asks = "?" in turn.ending or "？" in turn.ending
    return PASSED_TO_ITS_ANSWER if asks and step == 1 else PASSED_ON.get(step, 0)


def _moved(place: Place, step: int) -> Place:
    return place[0], place[1], place[2] + step


def _named_speakers(question: Question, hits: list[TurnHit]) -> frozenset[str]:
    asked = {name_key(each.phrase.text) for each in question.concepts}
    return frozenset(speaker for speaker in {hit.speaker for hit in hits} if not asked.isdisjoint(_names(speaker)))


def _names(speaker: str) -> set[str]:
    return {name_key(speaker), *pieces(speaker)} - ANYONE


@lru_cache(maxsize=4096)
def _date_terms(day: int) -> frozenset[str]:
    date = datetime.fromtimestamp(0, UTC) + timedelta(days=day)
    return frozenset(terms(f"{date:%B} {date.day} {date.year} {date.date()}"))
