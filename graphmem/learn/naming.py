"""Which of the caller's entities and tickets a text names, and which it may name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from graphmem.learn.cues import says
from graphmem.model.memory import Kind, Stub
from graphmem.model.vocabulary import ORGANISATIONS, PEOPLE, snake_case
from graphmem.recall.lexicon import commonness
from graphmem.recall.mentions import MOST_NAMESAKES, Mention, find_mentions
from graphmem.recall.question import Phrase, Question, understand
from graphmem.store import graph, identity, search
from graphmem.store.gate import Gate
from graphmem.store.paging import Paging
from graphmem.store.search import Hit
from graphmem.text.describe import whole_word
from graphmem.text.terms import HAN_RUN, is_identifier, pieces

COMMON = 3.5  # on the Zipf scale
MOST_LOOKUPS = 4  # of names that nothing bears whole, in one text
_SURNAME = (
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余"
    "杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏韦邹孟熊秦邱江尹薛雷侯陶贺顾毛郝龚邵钱]"
)
_BY_SURNAME = re.compile(
    rf"({_SURNAME})(?:工(?![作程单厂具艺人序资时])|总(?![结部是共计额监])|经理|主任|师傅|老师|医生|姐|哥)|[小老]({_SURNAME})"
)


@dataclass(frozen=True)
class Named:
    phrase: Phrase
    candidates: tuple[Hit, ...]
    sure: bool  # there is one, and it is meant


@dataclass
class Names:
    gate: Gate
    _found: dict[str, list[Named]] = field(default_factory=dict)

    def in_text(self, text: str) -> list[Named]:
        if text not in self._found:
            question = understand(text)
            named = [each for m in find_mentions(self.gate, question) if (each := self._named(m, question))]
            named += self._shortened(question, named)
            self._found[text] = sorted(named, key=lambda each: each.phrase.start)
        return self._found[text]

    def _named(self, mention: Mention, question: Question) -> Named | None:
        candidates = self._without_twins(mention.candidates)
        alone = len(candidates) == 1 and mention.total == len(mention.candidates)
        if says("kin", question.text[: mention.phrase.start]):
            return None
        if mention.by_first_or_last_name:
            return Named(mention.phrase, candidates, alone and not _is_a_common_name(mention.phrase.text))
        by_number = candidates[0].kind is Kind.EVENT and is_identifier(mention.phrase.text)
        if by_number and mention.phrase.text.isdigit() and not says("ticket", question.text):
            return None
        if by_number or is_plainly_a_name(mention, question):
            return Named(mention.phrase, candidates, alone)
        return None

    def _without_twins(self, hits: list[Hit]) -> tuple[Hit, ...]:
        if len(hits) < 2 or not any(hit.merged for hit in hits):
            return tuple(hits)
        clusters = identity.clusters(self.gate, [hit.id for hit in hits])
        return tuple(
            hit for place, hit in enumerate(hits) if not any(clusters.together(hit.id, x.id) for x in hits[:place])
        )

    def _shortened(self, question: Question, named: list[Named]) -> list[Named]:
        """The C-7 of "Compressor C-7", and the 王工 who may be any 王."""
        found = []
        free = [each for each in _short_names(question) if not any(each[0].overlaps(x.phrase) for x in named)]
        for phrase, surname in free[:MOST_LOOKUPS]:
            page = graph.list_entities(self.gate, surname or phrase.text, None, Paging(limit=MOST_NAMESAKES))
            bearers = [stub.id for stub in page.items if _may_be_called(stub, phrase.text, surname)]
            if candidates := self._without_twins(search.by_id(self.gate, bearers)):
                found.append(Named(phrase, candidates, len(candidates) == 1 and not page.next and not surname))
        return found


def is_plainly_a_name(mention: Mention, question: Question) -> bool:
    """Headings and roles have capitals too, so a capital does not make Access or Director the system of that name."""
    hit, text = mention.candidates[0], mention.phrase.text
    if hit.kind is not Kind.ENTITY or text.replace(".", "").isdigit():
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


def is_person(named: Hit | Stub) -> bool:
    return snake_case(named.type or "") in PEOPLE


def _is_a_common_name(name: str) -> bool:
    """One John among the records does not make every John that one."""
    return commonness(name) >= COMMON


def _short_names(question: Question) -> Iterator[tuple[Phrase, str | None]]:
    """Each with the surname that it gives, if it gives one."""
    for match in _BY_SURNAME.finditer(question.text):
        if commonness(match[0]) < 4.2:
            yield Phrase(match[0], *match.span()), match[1] or match[2]
    for anchor in question.anchors:
        text = anchor.phrase.text
        if not HAN_RUN.search(text) and not text.isdigit() and (is_identifier(text) or " " in text):
            yield anchor.phrase, None


def _may_be_called(stub: Stub, words: str, surname: str | None) -> bool:
    if surname:
        return is_person(stub) and stub.name.startswith(surname)
    return bool(re.search(rf"(?<![_-]){whole_word(words)}(?![_-])", stub.name, re.IGNORECASE))
