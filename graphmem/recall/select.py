"""Loads the best candidates, and keeps those that are about what the question is about."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from graphmem.model.memory import Kind, Memory, Neighbour, Stub
from graphmem.model.vocabulary import SUBJECT_LINKS
from graphmem.recall.identities import Identities
from graphmem.recall.lexicon import says, terms_of
from graphmem.recall.rank import ENOUGH, RECORDS, SHARE_OF_THE_BEST, STRONG, Route, Scored, Scorer
from graphmem.recall.reading import read
from graphmem.recall.request import RecallRequest
from graphmem.recall.subjects import Bearing, Subjects, has_its_own_subject
from graphmem.recall.talk import Talk
from graphmem.resolve.values import Values, as_one, shown_values
from graphmem.store.gate import Gate
from graphmem.store.talk import Provenance
from graphmem.text.describe import passages
from graphmem.text.terms import HAN_RUN, name_key

RECORD_TOKENS = 60  # few records take less, so no more than fit are loaded
NAMED_IN_A_SUMMARY = 4
TRANSLATED = 0.6  # the relevance at which a statement in the other language is taken to hold the question's names
HEARD, HEARD_SCALE = 0.25, 0.45  # put the scores of talk on the scale of the others
HALF_LIFE_DAYS = {Kind.EVENT: 180, Kind.TURN: 90, Kind.FACT: 720}


@dataclass
class Selection:
    scores: dict[str, float] = field(default_factory=dict)  # of what belongs in the context
    memories: dict[str, Memory] = field(default_factory=dict)  # those, and others that their lines name
    links: dict[str, list[Neighbour]] = field(default_factory=dict)
    matches: Mapping[Kind, int] = field(default_factory=dict)  # how many the search alone found; some may not fit
    members: dict[str, list[Memory]] = field(default_factory=dict)  # of the memories that are merged
    values: dict[str, Values] = field(default_factory=dict)  # of the same
    overruled: set[tuple[str, str]] = field(default_factory=set)  # (entity, attribute) that a later fact replaces
    disputed: dict[str, Memory] = field(default_factory=dict)  # by a claim's id, the value that stands against it
    provenance: dict[str, Provenance] = field(default_factory=dict)  # of what was learned from turns

    def load(self, gate: Gate, identities: Identities, ids: Collection[str]) -> None:
        """Merged records load as one."""
        stored = gate.memories(dict.fromkeys(member for id_ in ids for member in identities.members(id_)))
        for id_ in stored.keys() & ids:
            members = [stored[each] for each in identities.members(id_) if each in stored]
            if len(members) > 1:
                self.members[id_], self.values[id_] = members, shown_values(members)
            self.memories[id_] = as_one(members, self.values.get(id_, {}))

    def doubts(self, id_: str) -> dict[str, list[Stub]]:
        """Whom its unclear names may mean."""
        return self.provenance[id_].doubts if id_ in self.provenance else {}

    def records(self, id_: str) -> list[Memory]:
        """What its line is made from."""
        return self.members.get(id_) or [self.memories[id_]]


def select(gate: Gate, scorer: Scorer, talk: Talk, kinds: Sequence[Kind], request: RecallRequest) -> Selection:
    limit, budget, only_linked = request.limit, request.room, bool(request.about)
    nominated = [each for each in scorer.nominate() if each.hit.kind in kinds]
    shortlist = [each for each in nominated if each.route is not Route.SEARCHED][: 2 * limit]
    searched = [each for each in nominated if each.route is Route.SEARCHED and _promising(scorer, each)]
    searched = _one_to_a_cluster(searched, scorer.found.identities)
    shortlist += [each for each in searched if each.hit.kind in RECORDS][: min(limit + 3, 3 + budget // RECORD_TOKENS)]
    shortlist += [each for each in searched if each.hit.kind not in RECORDS][: 2 * limit]
    summarised = [
        hit.id for group in scorer.found.groups if group.kind is Kind.ENTITY for hit in group.best[:NAMED_IN_A_SUMMARY]
    ]
    ids = dict.fromkeys(each.hit.id for each in shortlist)
    chosen = Selection(memories={each.memory.id: each.memory for each in talk.heard})
    unread = [id_ for id_ in ids if id_ not in chosen.memories]
    chosen.links = scorer.found.identities.outgoing(unread)
    chosen.links |= {each.memory.id: each.links for each in talk.heard}
    chosen.load(gate, scorer.found.identities, [*unread, *summarised])
    memories, links = chosen.memories, chosen.links
    scores: dict[str, float] = {}
    general: dict[str, float] = {}
    for each in (each for each in shortlist if each.hit.id in memories):
        memory = memories[each.hit.id]
        if score := _by_subject(scorer, each, memory, links[memory.id], only_linked):
            scores[memory.id] = max(score, scores.get(memory.id, 0))
        elif (
            not only_linked
            and not (memory.speaker and talk.names_a_speaker)
            and _fits(scorer, each, memory, links[memory.id])
        ):
            general[memory.id] = each.score
    best = max(general.values(), default=0)
    # Beside named things, what the search alone found comes after what answers the question.
    discount = 0.8 if scores else 1
    scores = {id_: discount * general[id_] for id_ in _near_the_best(general, memories)} | scores
    for heard in talk.heard:
        id_ = heard.memory.id
        scores[id_] = max(HEARD + HEARD_SCALE * heard.score, 0 if id_ in general else scores.get(id_, 0))
    scores = {id_: score for id_, score in scores.items() if _is_offered(scorer, memories[id_], links[id_])}
    weighted = {id_: score * _standing(memories[id_], gate.moment) for id_, score in scores.items()}
    matches = Counter(each.hit.kind for each in searched if each.score >= SHARE_OF_THE_BEST * best)
    return replace(chosen, scores=weighted, matches={} if scorer.found.mentions else matches)


def _is_offered(scorer: Scorer, memory: Memory, links: list[Neighbour]) -> bool:
    found = scorer.found
    if memory.keeps_failing:
        return False
    if not found.named and says("me", scorer.question.text) and found.asker.is_another_persons(memory):
        return False
    if not (meant := found.meant_tickets) or memory.id in meant:
        return True
    if memory.kind is Kind.EVENT and not memory.speaker:  # another ticket would be taken for the one asked about
        return False
    tickets = {each.other.id for each in links if each.other.kind is Kind.EVENT}
    return not tickets or not tickets.isdisjoint(meant)


def _one_to_a_cluster(candidates: list[Scored], identities: Identities) -> list[Scored]:
    identities.meet([each.hit for each in candidates])
    best: dict[str, Scored] = {}
    for each in candidates:
        hit = identities.as_lead(each.hit)
        best.setdefault(hit.id, replace(each, hit=hit))
    return list(best.values())


def _near_the_best(scores: dict[str, float], memories: dict[str, Memory]) -> list[str]:
    """Records score higher than statements, so a ticket that sounds alike must not crowd out the procedure."""
    statements = [score for id_, score in scores.items() if memories[id_].kind not in RECORDS]
    return [
        id_
        for id_, score in scores.items()
        if score >= SHARE_OF_THE_BEST * max(scores.values() if memories[id_].kind in RECORDS else statements)
    ]


def _promising(scorer: Scorer, candidate: Scored) -> bool:
    """Worth loading. Whether it is about the right thing shows only in its text and links."""
    hit, question = candidate.hit, scorer.question
    if hit.kind not in RECORDS:
        return candidate.score >= ENOUGH[hit.kind] or (bool(scorer.found.named) and candidate.score >= 0.25)
    if not scorer.found.mentions:
        return candidate.score >= ENOUGH[hit.kind] and all(anchor.terms <= hit.terms for anchor in question.anchors)
    names = ([c for c in question.concepts if c.phrase.overlaps(each.phrase)] for each in scorer.found.named)
    holds_a_name = any(all(concept.found_in(hit.terms) for concept in name) for name in names)
    return holds_a_name and (hit.kind is Kind.EVENT or scorer.answers(hit) >= 0.6)


def _by_subject(scorer: Scorer, candidate: Scored, memory: Memory, links: list[Neighbour], only_linked: bool) -> float:
    """Its score as something that is named, linked to what is named, or speaks of it; else 0."""
    if candidate.route is not Route.SEARCHED:
        bare_name = candidate.route is Route.LINKED and memory.kind is Kind.ENTITY and not (memory.shown or links)
        return 0 if bare_name and candidate.score < STRONG else candidate.score  # the seed's own line names it
    seeds = {seed.hit.id for seed in scorer.found.seeds if not scorer.found.is_the_asker(seed)}
    answers = scorer.answers(candidate.hit)
    if any(each.other.id in seeds for each in links):
        wanted = memory.kind is not Kind.ENTITY and (answers >= 0.5 or candidate.score >= ENOUGH[memory.kind])
        return scorer.beside_a_seed(candidate.hit, answers) * wanted * 0.95
    if only_linked or not any(_speaks_of(memory, mention.phrase.text) for mention in scorer.found.named):
        return 0
    if memory.kind is Kind.ENTITY and any(scorer.answers(seed.hit) >= answers for seed in scorer.found.seeds):
        return 0
    return 0.85 * scorer.beside_a_seed(candidate.hit, answers)


def _fits(scorer: Scorer, candidate: Scored, memory: Memory, links: list[Neighbour]) -> bool:
    subjects = Subjects(scorer.question, scorer.found, frozenset())
    elsewhere = memory.speaker and subjects.bearing(memory, links, frozenset()) is Bearing.ELSEWHERE
    return not elsewhere and _relevant(scorer, candidate, memory, links)


def _relevant(scorer: Scorer, candidate: Scored, memory: Memory, links: list[Neighbour]) -> bool:
    """Asked about one company, what is said of another is no answer, however alike it sounds."""
    question, mentions = scorer.question, scorer.found.named
    if candidate.score < ENOUGH[memory.kind]:
        return False
    if memory.kind in RECORDS:
        return not scorer.found.mentions
    if (mentions and not scorer.asked) or _says_nothing(memory):
        return False
    has_a_subject = any(each.link.type in SUBJECT_LINKS for each in links)
    if memory.kind is Kind.FACT and memory.record_key and not has_a_subject:  # a field or note of a hidden record
        return False
    said = candidate.hit.terms.union(*(terms_of(each.other.name) for each in links))
    if has_a_subject and question.subjects and not any(each.terms <= said for each in question.subjects):
        return False
    unknown = [each for each in question.anchors if not any(each.phrase.overlaps(m.phrase) for m in mentions)]
    if not (unknown or mentions) or (not mentions and any(each.terms <= candidate.hit.terms for each in unknown)):
        return True
    if has_a_subject:
        return False
    translated = bool(HAN_RUN.search(memory.text)) != bool(HAN_RUN.search(question.text))
    return (translated and candidate.score >= TRANSLATED) or not has_its_own_subject(memory)


def _says_nothing(memory: Memory) -> bool:
    """The vector of "ok" or "n/a" is close to that of any short question."""
    if len(memory.text) > 12 or memory.attribute or memory.steps:
        return False
    return not any(
        not word.stop and not word.text.isdigit() and len(word.text.encode()) > 1 for word in read(memory.text).words
    )


def _speaks_of(memory: Memory, name: str) -> bool:
    said = " ".join([memory.text, *memory.steps, *(str(memory.attributes.get(key, "")) for key in memory.shown)])
    terms = {term for passage in passages(memory) for term in passage.terms.split()}
    return name_key(name) in name_key(said, longest=None) and terms.issuperset(terms_of(name))


def _standing(memory: Memory, moment: datetime) -> float:
    """A little more for what is fresh, important, sure and still true. It orders near-ties and no more."""
    days = abs((moment - memory.dated).days)
    half_life = None if memory.open or memory.pinned else HALF_LIFE_DAYS.get(memory.kind)
    freshness = 0.5 ** (days / half_life) if half_life else 1
    return float((0.94 + 0.06 * freshness) * (0.91 + 0.03 * memory.importance) * (0.7 + 0.3 * memory.confidence))
