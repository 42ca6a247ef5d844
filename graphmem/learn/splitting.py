"""Cuts a turn into remarks: a statement each, apart from the greetings, questions and requests around it.

Only whole clauses are ever left out, so a number keeps its unit, and a rule its negation and its condition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from graphmem.learn.cues import cue, says
from graphmem.learn.values import values_in
from graphmem.recall.reading import read
from graphmem.text.terms import HAN, HAN_RUN

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ITEM = re.compile(
    r"\s*(?:(?:step )?\(?\d{1,2}[.):、）](?!\d)|[-*•] |第[一二三四五六七八九十\d]+步[:：，]?)\s*", re.IGNORECASE
)
_NUMBERED = re.compile(r"(?:^|(?<=[\s:：，,;；。]))\(?(\d{1,2})(?:[)）、]|\.(?=\s|[^\x00-\x7f]))\s*")
_CLAUSE_END = re.compile(
    rf"(?<!\d),|,(?!\d)|[;，；]|[:：](?=\s|[{HAN}])|\s[-–]\s|—+|(?<=[{HAN}]) (?=[{HAN}])"
    r"| (?=(?:so|and|but) (?:can|could|please|pls|i|i'm|my|we|our)\b)| (?=(?:can|could) (?:you|u) )"
    r"|(?<=[^你请能以烦，,\s]{4})(?=你?帮我)",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\([^()]*\)|（[^（）]*）|\"[^\"]*\"|“[^”]*”|`[^`]*`")
_CONDITION = re.compile(
    r"(if|when|whenever|once|unless|before|after|for|to)\b|如果|要是|遇到|当|.*(的话|时|时候)$", re.I
)
_STEP_END = re.compile(
    r"[,;.]?\s+(?:and )?(?:then|after that|afterwards|finally|lastly),?\s+"
    r"|[;；。→]|->|[，, ]?(?:然后|接着|最后)|[，, ]再|[,，]\s*(?!\d{3})",
    re.IGNORECASE,
)
_EDGES = " \t,;:，；：、-–—"


class Form(StrEnum):
    STATEMENT = "statement"
    PLEASANTRY = "pleasantry"
    QUESTION = "question"
    REQUEST = "request"
    QUOTED = "quoted"  # from outside the conversation


@dataclass(frozen=True)
class Remark:
    text: str
    form: Form = Form.STATEMENT
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Clause:
    start: int
    end: int
    form: Form


def remarks(text: str) -> list[Remark]:
    own, quoted = _without_quotations(_CODE.sub("\n", text))
    found = [remark for block in _blocks(own) for remark in _remarks_of(block)]
    return found + [Remark(quoted, Form.QUOTED)] * bool(quoted)


def steps_of(text: str) -> tuple[str, ...]:
    """The steps of a procedure that is told in prose, without the words that introduce it."""
    told = re.split(r"[:：](?!\d|//)", text, maxsplit=1)[-1]
    steps = [step.strip(_EDGES + ".。") for step in _STEP_END.split(told)]
    if told == text and len(steps) > 1 and (_CONDITION.match(steps[0]) or says("how_to", steps[0] + ",")):
        steps = steps[1:] if not re.search(r"\b(is|by|first)\b|先|是", steps[0]) else steps
    return tuple(filter(None, steps))


def _without_quotations(text: str) -> tuple[str, str]:
    lines = text.splitlines()
    own = "\n".join(line for line in lines if not line.lstrip().startswith(">"))
    quoted = "\n".join(line for line in lines if line.lstrip().startswith(">"))
    if not (found := cue("quoting").search(own)):
        return own, quoted
    start = max(
        own.rfind(mark, 0, found.start()) + len(mark) if mark in own[: found.start()] else 0
        for mark in ("\n", ". ", "。")
    )
    return own[:start], f"{own[start:]}\n{quoted}".strip()


def _blocks(text: str) -> Iterator[list[str]]:
    """Each line, with the items of the list that it introduces."""
    block: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if item := _ITEM.match(line) if len(_inline_list(line)) == 1 else None:
            block = [*(block or [""]), line[item.end() :]]
            continue
        if block:
            yield block
        block = _inline_list(line)
    if block:
        yield block


def _inline_list(line: str) -> list[str]:
    numbers = list(_NUMBERED.finditer(line))
    if len(numbers) < 2 or [int(each[1]) for each in numbers] != list(range(1, len(numbers) + 1)):
        return [line]
    return [part.strip(_EDGES) for part in _NUMBERED.split(line)[::2]]


def _remarks_of(block: list[str]) -> Iterator[Remark]:
    lead, *items = block
    found = _joined([remark for sentence in _sentences(lead) for remark in _parts(sentence)])
    title = found[-1] if found and found[-1].form is Form.STATEMENT else None
    if len(items) > 1 and title and (says("how_to", title.text + ":") or _CONDITION.match(title.text)):
        yield from [*found[:-1], replace(title, steps=tuple(items))]
    elif items and title:  # an item means nothing without its heading: "Never do these:"
        yield from [*found[:-1], *(Remark(f"{title.text}: {item}") for item in items)]
    elif items and found and found[-1].form is not Form.PLEASANTRY:
        yield from [*found, *(Remark(item, found[-1].form) for item in items)]
    else:
        yield from [*found, *(remark for item in items for remark in _remarks_of([item]))]


def _sentences(line: str) -> list[str]:
    starts = [word.start for word in read(line).words if word.opens_sentence][1:]
    cuts = [0, *(len(line[:start].rstrip("\"'“‘(（[$€£¥#@/-")) for start in starts), len(line)]
    return [sentence for start, end in pairwise(cuts) if (sentence := line[start:end].strip())]


def _parts(sentence: str) -> Iterator[Remark]:
    runs: list[_Clause] = []
    for clause in _clauses(sentence):
        if runs and _goes_on(sentence, runs[-1], clause):
            asked = clause.form in (Form.QUESTION, Form.REQUEST) and _CONDITION.match(_words(sentence, runs[-1]))
            runs[-1] = _Clause(runs[-1].start, clause.end, clause.form if asked else runs[-1].form)
        else:
            runs.append(clause)
    for run in runs:
        words = _words(sentence, run)
        lead_in = cue("lead_in").match(words) if run.form is Form.STATEMENT else None
        if text := words[lead_in.end() :].strip(_EDGES + "?？") if lead_in else words:
            yield Remark(text, run.form)


def _clauses(sentence: str) -> Iterator[_Clause]:
    masked = _BRACKETED.sub(lambda found: "_" * len(found[0]), sentence)
    cuts = [0, *(found.end() for found in _CLAUSE_END.finditer(masked)), len(sentence)]
    lasting = bool(says("standing", sentence) or (says("how_to", sentence) and says("sequence", sentence)))
    for start, end in pairwise(cuts):
        if words := masked[start:end].strip(_EDGES):
            yield _Clause(start, end, _form(words, lasting=lasting))


def _form(clause: str, *, lasting: bool) -> Form:
    if cue("pleasantry").fullmatch(clause.strip(".!。！~ ").replace("’", "'")):
        return Form.PLEASANTRY
    if (lead_in := cue("lead_in").match(clause)) and re.search("remember|note|mind|记", lead_in[0], re.IGNORECASE):
        return Form.STATEMENT
    if says("request", clause):
        return Form.STATEMENT if lasting else Form.REQUEST
    return Form.QUESTION if says("question", clause) else Form.STATEMENT


def _goes_on(sentence: str, run: _Clause, clause: _Clause) -> bool:
    before, words = _words(sentence, run), _words(sentence, clause)
    if run.form is Form.PLEASANTRY:
        return clause.form is Form.PLEASANTRY
    if clause.form is Form.PLEASANTRY:  # "in production no, in test fine"
        return run.form is Form.STATEMENT and bool(re.fullmatch(r"(no|fine|ok|okay|可以|行|没问题)\W*", words, re.I))
    if run.form is not Form.STATEMENT:
        return clause.form is not Form.STATEMENT or not _stands_alone(words)
    if _CONDITION.match(before) and not _CLAUSE_END.search(before):
        return True
    if clause.form is Form.REQUEST and says("sequence", sentence[run.start :]):
        return not re.search(r"\b(you|me)\b|我", words)
    if clause.form is not Form.STATEMENT or says("fresh_start", words):
        return False
    return not (says("own_subject", words) and _each_has_its_own_point(before, sentence[clause.start :]))


def _stands_alone(clause: str) -> bool:
    """After a request, it says something else, and is not more of the request."""
    return bool(says("own_subject", clause) or says("fresh_start", clause) or len(read(clause).words) > 3)


def _each_has_its_own_point(first: str, second: str) -> bool:
    """Kept as one, a later change to either would retire both."""
    sorts = [{value.attribute for value in values_in(each) if value.attribute} for each in (first, second)]
    if sorts[0] & sorts[1]:
        return False
    return all(known or says("preference", each) for known, each in zip(sorts, (first, second), strict=True))


def _joined(found: list[Remark]) -> list[Remark]:
    joined: list[Remark] = []
    for remark in found:
        both_state = joined and joined[-1].form is remark.form is Form.STATEMENT
        if both_state and (says("continues", remark.text) or joined[-1].text.endswith((":", "："))):
            gap = "" if HAN_RUN.match(remark.text) and joined[-1].text[-1] in "。！" else " "
            joined[-1] = Remark(f"{joined[-1].text}{gap}{remark.text}")
        else:
            joined.append(remark)
    return joined


def _words(sentence: str, clause: _Clause) -> str:
    return sentence[clause.start : clause.end].strip(_EDGES)
