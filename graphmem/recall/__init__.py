"""From a query to a context: understand, gather, rank, select, compose."""

from dataclasses import replace

from graphmem.model.caller import Caller
from graphmem.model.memory import Kind, Stub
from graphmem.recall.conflicts import settle_conflicts
from graphmem.recall.context import Composer, Context, neutralised
from graphmem.recall.gather import gather
from graphmem.recall.question import Question, understand
from graphmem.recall.rank import Scorer
from graphmem.recall.request import Item, RecallRequest, Recollection
from graphmem.recall.select import select
from graphmem.recall.wording import Wording
from graphmem.store.audit import record_read
from graphmem.store.database import Database
from graphmem.store.gate import Gate
from graphmem.store.search import Hit
from graphmem.text.embedder import Embedder
from graphmem.text.tokens import count_tokens


def recall(database: Database, embedder: Embedder, caller: Caller, request: RecallRequest) -> Recollection:
    caller = replace(caller, conversation=request.conversation or caller.conversation)
    reader = caller if request.scopes is None else caller.narrowed(request.scopes)
    question = understand(request.query)
    gate = Gate(database.read, reader, request.as_of, with_ended=question.about_the_past)
    context, named = _context(gate, embedder, question, request) if question.concepts else (Context(), [])
    versions = {record.id: record.version for entry in context.entries for record in entry.records}
    return Recollection(
        id=record_read(database, caller, "recall", versions, named),
        context=context.text,
        tokens=count_tokens(context.text),
        items=[
            Item(ref=ref, score=round(entry.score, 4), **{name: getattr(entry.memory, name) for name in _ITEM_FIELDS})
            for ref, entry in enumerate(context.entries, 1)
        ],
    )


def warm_up() -> None:
    """Load spaCy and the word lists, which takes seconds, before a request has to wait for them."""
    understand("Ready? 准备好了吗？")


_ITEM_FIELDS = ("id", "version", "kind", "text", "source")


def _context(gate: Gate, embedder: Embedder, question: Question, request: RecallRequest) -> tuple[Context, list[str]]:
    """The context, and the ids of the memories that it names without being about them."""
    kinds = request.kinds or list(Kind)
    scorer = Scorer(question, gather(gate, embedder, question, kinds, request.about or [], request.limit))
    scorer = scorer if request.about else scorer.without_chance_names()
    found = scorer.found
    chosen = select(gate, scorer, kinds, request)
    settle_conflicts(gate, found.identities, chosen, kinds)
    wording = Wording(chosen, found.groups, scorer.asked, gate.moment)
    context = Composer(wording, found, request.budget, request.limit).compose()
    nearby: list[Stub | Hit] = [
        *(each.other for entry in context.entries for each in chosen.links[entry.memory.id]),
        *(hit for group in found.groups for hit in group.best),
        *(hit for mention in found.mentions for hit in mention.candidates),
    ]
    quoted = [chosen.disputed[entry.memory.id].id for entry in context.entries if entry.memory.id in chosen.disputed]
    return context, [*(each.id for each in nearby if neutralised(each.name) in context.text), *quoted]
