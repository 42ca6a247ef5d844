"""How far an erasure reaches: what is deleted, and what only loses a name."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from graphmem.govern.packs import COPIED
from graphmem.model.accounts import Person
from graphmem.model.memory import Kind, Memory
from graphmem.model.turns import Speaking
from graphmem.model.vocabulary import DERIVED_FROM, SUBJECT_LINKS
from graphmem.recall.lexicon import commonness
from graphmem.recall.reading import content_terms
from graphmem.store import identity
from graphmem.store.erasing import Eraser
from graphmem.store.folding import FOLDED
from graphmem.store.turns import Thread
from graphmem.text.blotting import Blot
from graphmem.text.names import Naming, names_of
from graphmem.text.terms import HAN_RUN, name_key, pieces
from graphmem.text.traits import Sort, sort_of

RARE = 3.5  # a word that is less common than this tells one thing from others
TELLING = 4.5
SHORTEST_IDENTIFIER = 5
MOST_NAMESAKES = 100_000


@dataclass
class Reach:
    erased: dict[str, Memory] = field(default_factory=dict)
    kept: list[Memory] = field(default_factory=list)  # readable, and wholly about it, but not the caller's to erase
    near: set[str] = field(default_factory=set)  # linked to it, so any of its names there is surely its own
    far: set[str] = field(default_factory=set)  # may only mention it
    names: Blot = field(default_factory=Blot)
    unique_names: Blot = field(default_factory=Blot)

    # Of a user.
    person: Person | None = None
    signed: set[str] = field(default_factory=set)  # what they wrote or edited
    emptied: list[str] = field(default_factory=list)  # their scopes
    commits: set[str] = field(default_factory=set)
    branches: list[str] = field(default_factory=list)

    def add(self, memories: Iterable[Memory]) -> list[Memory]:
        """Returns those that are new to it."""
        new = [each for each in memories if each.id not in self.erased]
        self.erased |= {each.id: each for each in new}
        return new

    def blotted(self, state: Memory) -> Memory:
        if state.id in self.near:
            state = self.names.memory(state)
        elif state.id in self.far and not (state.kind is Kind.ENTITY and self.unique_names.is_in(state.name)):
            state = self.unique_names.memory(state)
        return self.signature.signatures(state) if state.id in self.signed else state

    @property
    def principal(self) -> str | None:
        return self.person.id if self.person else None

    @property
    def signature(self) -> Blot:
        return Blot(frozenset([self.person.user] if self.person else []))


def of_memory(eraser: Eraser, id_: str) -> Reach:
    """An entity reads as one with all that it is merged with, and is erased as one."""
    reach, caller, memory = Reach(), eraser.caller, eraser.gate.memory(id_)
    caller.writable(memory.scope)
    members = eraser.gate.memories(identity.clusters(eraser.gate, [id_]).members(id_)).values()
    roots = reach.add(each for each in members if caller.may_write(each.scope))
    reach.kept += [each for each in members if each.id not in reach.erased]
    _add_dependants(eraser, reach, roots)
    asked = list(reach.erased)
    _add_derived(eraser, reach, [*asked, *_add_sources(eraser, reach, asked)])
    if memory.kind is Kind.ENTITY:
        _add_mentions(eraser, reach, roots)
    return reach


def of_conversation(eraser: Eraser, thread: Thread) -> Reach:
    eraser.caller.writable(thread.scope)
    reach = Reach()
    reach.add(eraser.memories(eraser.turns([(thread.scope, thread.conversation, None)])))
    _add_derived(eraser, reach, list(reach.erased))
    return reach


def of_user(eraser: Eraser, person: Person) -> Reach:
    """The entity that stands for them is master data, and is erased by its own id."""
    own = f"user:{person.user}"
    scopes = sorted({own} | {scope for scope in eraser.scopes if scope.startswith(f"{own}/")})
    traces = eraser.traces(person.user, person.id, scopes)
    reach = Reach(person=person, emptied=scopes, commits=set(traces.commits), branches=traces.branches)
    reach.add(eraser.memories(traces.own))
    _add_derived(eraser, reach, list(reach.erased))
    reach.signed = _with_copies(eraser, set(traces.touched) - reach.erased.keys())
    reach.kept = list(eraser.gate.memories({person.entity or ""} - reach.erased.keys()).values())
    return reach


def _add_dependants(eraser: Eraser, reach: Reach, subjects: list[Memory]) -> None:
    """What is about nothing else. An imported ticket or rule is a record of its own; a field or a note is not."""
    while subjects:
        about = {edge.other for edge in eraser.edges([x.id for x in subjects], SUBJECT_LINKS) if not edge.outgoing}
        others: dict[str, set[str]] = defaultdict(set)
        for edge in eraser.edges(about, SUBJECT_LINKS):
            others[edge.id] |= {edge.other} - reach.erased.keys() if edge.outgoing else set()
        dependants = [
            x for x in eraser.memories(about) if not others[x.id] and (x.kind is Kind.FACT or not x.record_key)
        ]
        subjects = reach.add(x for x in dependants if x.record_key or eraser.caller.may_write(x.scope))
        reach.kept += [
            x for x in dependants if x.id not in reach.erased and x.scope in eraser.caller.reads and not x.branch
        ]


def _add_sources(eraser: Eraser, reach: Reach, ids: list[str]) -> list[str]:
    """The turns that state it, the answers that repeat it, and its duplicates.

    What else those turns taught stays, so only the others are returned, for what was derived from them.
    """
    said = {term for x in reach.erased.values() for term in content_terms(x.text)}
    while ids:
        edges = [edge for edge in eraser.edges(ids, [DERIVED_FROM]) if edge.outgoing]
        folded = {edge.other for edge in edges if edge.reason == FOLDED}
        sources = eraser.memories({edge.other for edge in edges})
        ids = [each.id for each in reach.add(x for x in sources if x.kind is Kind.TURN or x.id in folded)]
    turns = [each for each in reach.erased.values() if each.role is Speaking.USER]
    answers = eraser.memories(eraser.turns((x.scope, x.conversation, (x.place or 0) + 1) for x in turns))
    telling = {term for term in said if commonness(term) < TELLING}
    echoes = reach.add(x for x in answers if x.role is Speaking.ASSISTANT and telling & content_terms(x.text))
    return [each.id for each in reach.erased.values() if each.kind is not Kind.TURN or each in echoes]


def _add_derived(eraser: Eraser, reach: Reach, ids: Collection[str]) -> None:
    while ids:
        derived = {edge.other for edge in eraser.edges(ids, [DERIVED_FROM]) if not edge.outgoing}
        ids = [each.id for each in reach.add(eraser.memories(derived - reach.erased.keys()))]


def _add_mentions(eraser: Eraser, reach: Reach, entities: list[Memory]) -> None:
    known = {
        key: (x, each) for each in eraser.states(x.id for x in entities).values() for key, x in names_of(each).items()
    }
    known |= {
        name_key(x): ((x, Naming.PART), each)
        for _, each in list(known.values())
        for x in _parts(each)
        if name_key(x) not in known
    }
    names = {key: text for key, ((text, naming), _) in known.items() if _is_a_name(text, naming)}
    bearers = {key: set(identity.namesakes(eraser.gate, [key], MOST_NAMESAKES, parts=True)) for key in names}
    namesakes = {id_ for ids in bearers.values() for id_ in ids} - reach.erased.keys()
    shared = {key for key, ids in bearers.items() if ids & namesakes}
    reach.names = Blot(frozenset(x for key, x in names.items() if key not in shared or known[key][0][1] is Naming.NAME))
    unique = (x for key, x in names.items() if key not in shared and _is_distinctive(x, *known[key]))
    reach.unique_names = Blot(frozenset(unique))
    linked = eraser.memories({edge.other for edge in eraser.edges([x.id for x in entities])} - reach.erased.keys())
    reach.near = _with_copies(eraser, {x.id for x in linked if eraser.caller.may_write(x.scope)} - namesakes)
    reach.far = _with_copies(eraser, set(eraser.mentions(reach.unique_names)) - reach.erased.keys())


def _with_copies(eraser: Eraser, ids: set[str]) -> set[str]:
    """Task packs have copies, in scopes that nobody else may write."""
    return ids | {x.other for x in eraser.edges(ids, [DERIVED_FROM]) if x.reason == COPIED and not x.outgoing}


def _parts(entity: Memory) -> list[str]:
    return [word for word in entity.name.split() if word.isalpha()]


def _is_a_name(text: str, naming: Naming) -> bool:
    if naming is Naming.PART:
        return len(text) > 2 and commonness(text.lower()) < RARE
    return len(text) >= (SHORTEST_IDENTIFIER if naming is Naming.IDENTIFIER else 2)


def _is_distinctive(text: str, named: tuple[str, Naming], entity: Memory) -> bool:
    """Unlike "Sales", it cannot be meant as an ordinary word."""
    is_a_full_name = sort_of(entity) is Sort.PERSON and named[1] is Naming.NAME
    if is_a_full_name and (" " in text or HAN_RUN.match(text)):
        return True
    return (
        any(commonness(piece) < RARE and not piece.isdigit() for piece in pieces(text))
        or sum(map(str.isdigit, text)) > 7
    )
