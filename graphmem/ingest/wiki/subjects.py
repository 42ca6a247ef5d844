"""The entities that a statement names beyond doubt."""

from dataclasses import dataclass, field

from graphmem.ingest.wiki.statement import Statement
from graphmem.model.memory import Kind
from graphmem.model.vocabulary import ORGANISATIONS, PEOPLE, snake_case
from graphmem.recall.lexicon import commonness
from graphmem.recall.mentions import Mention, find_mentions
from graphmem.recall.question import Question, understand
from graphmem.store.gate import Gate
from graphmem.text.terms import HAN_RUN, is_identifier, pieces

COMMON = 3.5  # on the Zipf scale
MOST_SUBJECTS = 20


@dataclass
class Subjects:
    gate: Gate
    _named: dict[str, list[str]] = field(default_factory=dict)

    def of(self, statement: Statement) -> list[str]:
        texts = [statement.title, *statement.context, statement.words, *statement.steps]
        return list(dict.fromkeys(id_ for text in texts if text for id_ in self._in(text)))[:MOST_SUBJECTS]

    def _in(self, text: str) -> list[str]:
        if text not in self._named:
            question = understand(text)
            mentions = find_mentions(self.gate, question)
            self._named[text] = [each.candidates[0].id for each in mentions if _is_sure(each, question)]
        return self._named[text]


def _is_sure(mention: Mention, question: Question) -> bool:
    """Pages capitalise headings and roles, so a capital does not make Access or Director the system of that name."""
    hit, text = mention.candidates[0], mention.phrase.text
    if mention.total != 1 or mention.partial or hit.kind is not Kind.ENTITY or text.replace(".", "").isdigit():
        return False
    words = pieces(text)
    if any(is_identifier(word) for word in words) or "-" in text or "_" in text:
        return True
    is_party = snake_case(hit.type or "") in PEOPLE | ORGANISATIONS
    if HAN_RUN.search(text):
        return is_party or len(text) > 3 or commonness(text) < COMMON
    if len(words) > 1 or commonness(text) < COMMON:
        return True
    opens = any(word.opens_sentence for word in question.reading.words if mention.phrase.overlaps(word))
    return is_party and not opens and text[0].isupper() and not question.text.istitle()
