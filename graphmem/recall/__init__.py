"""From a query to a context: understand, gather, rank, select, compose."""

from collections.abc import Iterator
from dataclasses import replace

from graphmem.model.caller import Caller
from graphmem.model.memory import Kind, Memory, Stub
from graphmem.recall.conflicts import settle_conflicts
from graphmem.recall.context import Composer, Context, neutralised
from graphmem.recall.evidence import trace
from graphmem.recall.gather import Candidates, beside, gather, with_implied
from graphmem.recall.identities import Identities
from graphmem.recall.question import Question, understand
from graphmem.recall.rank import Scorer
from graphmem.recall.references import References
from graphmem.recall.request import Item, RecallRequest, Recollection
from graphmem.recall.select import Selection, select
from graphmem.recall.talk import Nominations, Talk, listen, nominate
from graphmem.recall.wording import Wording
from graphmem.recall.working import WorkingMemory, working_memory
from graphmem.store.audit import UNKNOWN_VERSION
from graphmem.store.database import Database
from graphmem.store.gate import Gate
from graphmem.store.search import Hit
from graphmem.store.usage import record_recall
from graphmem.text.embedder import Embedder
from graphmem.text.tokens import count_tokens


def recall(database: Database, embedder: Embedder, caller: Caller, request: RecallRequest) -> Recollection:
    caller = replace(caller, conversation=request.conversation or caller.conversation)
    reader = caller if request.scopes is None else caller.narrowed(request.scopes)
    question = understand(request.query)
    gate = Gate(database.read, reader, request.as_of, question.about_the_past, request.known_at, embedder.slot)
    scorer, chosen, working = _search(gate, embedder, question, request)
    wording = Wording(chosen, scorer.found.groups, scorer.asked, gate.moment)
    context = working.around(Composer(wording, scorer.found, request.room, request.limit), question)
    records = [*(x for entry in context.entries for x in entry.records), *(each.memory for each in context.fixtures)]
    versions = dict.fromkeys(_named(context, chosen, scorer.found), UNKNOWN_VERSION)
    versions |= {record.id: record.version for record in records}
    items, tokens = list(_items(context, chosen)), count_tokens(context.text)
    shown = {"items": [each.id for each in items], "scores": [each.score for each in items], "tokens": tokens}
    view = {
        "as_of": request.as_of,
        "known_at": request.known_at,
        "drafted": [x.id for x in records if x.branch] or None,
    }
    id_ = record_recall(database, caller, versions, **shown, **view)
    return Recollection(id=id_, context=context.text, tokens=tokens, items=items)


def warm_up() -> None:
    """Load spaCy and the word lists, which takes seconds, before a request has to wait for them."""
    understand("Ready? 准备好了吗？")


_ITEM_FIELDS = ("id", "version", "kind", "text", "source")


def _search(
    gate: Gate, embedder: Embedder, question: Question, request: RecallRequest
) -> tuple[Scorer, Selection, WorkingMemory]:
    kinds, limit = request.kinds or list(Kind), request.limit
    if not question.concepts:
        working = working_memory(gate, request)
        nothing = Scorer(question, Candidates(b"", [], [], [], [], Identities(gate)))
        return nothing, trace(gate, Selection(), working.bearings.pinned), working

    def in_talk() -> tuple[WorkingMemory, Nominations | None]:
        working = working_memory(gate, request)
        return working, None if request.about else nominate(gate, working.bearings, question, vector.result(), limit)

    stated = [kind for kind in kinds if kind is not Kind.TURN]
    vector = beside.submit(embedder.embed, question.text)
    talked = beside.submit(in_talk)
    scorer = Scorer(question, gather(gate, question, vector, stated, request.about or [], limit))
    (working, nominated), talk = talked.result(), Talk()
    if nominated:
        found = scorer.without_chance_names().found
        talk = listen(gate, nominated, found, kinds, limit)
        implied = References(gate, question, found, talk, working.turns).mentions() if stated else []
        scorer = Scorer(question, with_implied(found, question, implied, limit)).without_an_idle_asker()
    chosen = select(gate, scorer, talk, stated, request)
    settle_conflicts(gate, scorer.found.identities, chosen, stated)
    return scorer, trace(gate, chosen, working.bearings.pinned, whole_turns=not stated), working


def _items(context: Context, chosen: Selection) -> Iterator[Item]:
    shown = [*((each.memory, each.score) for each in context.entries), *((x.memory, 0) for x in context.fixtures)]
    for ref, (memory, score) in enumerate(shown, 1):
        fields = {name: getattr(memory, name) for name in _ITEM_FIELDS}
        yield Item(ref=ref, score=round(score, 4), evidence=_evidence(memory, chosen), **fields)


def _evidence(memory: Memory, chosen: Selection) -> list[str]:
    if memory.turn_id:
        return [memory.turn_id]
    return list(dict.fromkeys(known.turns.values())) if (known := chosen.provenance.get(memory.id)) else []


def _named(context: Context, chosen: Selection, found: Candidates) -> list[str]:
    """The ids of the memories that the context names without being about them."""
    ids = [entry.memory.id for entry in context.entries]
    nearby: list[Stub | Hit] = [
        *(each.other for id_ in ids for each in chosen.links[id_]),
        *(stub for id_ in ids for stubs in chosen.doubts(id_).values() for stub in stubs),
        *(hit for group in found.groups for hit in group.best),
        *(hit for mention in found.mentions for hit in mention.candidates),
    ]
    quoted = [chosen.disputed[id_].id for id_ in ids if id_ in chosen.disputed]
    return [*(each.id for each in nearby if neutralised(each.name) in context.text), *quoted]
