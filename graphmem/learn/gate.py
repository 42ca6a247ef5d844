"""Whether a remark is worth keeping: rules first, then the importance model."""

from collections.abc import Callable
from dataclasses import dataclass

from graphmem.learn.cues import says
from graphmem.learn.importance import Judge, Judgement, Sort
from graphmem.learn.splitting import Form, Remark
from graphmem.learn.values import values_in
from graphmem.recall.reading import read

LONGEST = 1500  # characters; anything longer is a document
# The chance of being worth keeping that the model must give a remark.
USUAL_BAR = 0.5
CUED_BAR = 0.15  # it has the wording of something that lasts
BACKGROUND_BAR = 0.6  # it comes with a question or a request

_FORMS = {
    Form.PLEASANTRY: "It is a greeting or an acknowledgement.",
    Form.QUESTION: "It is a question.",
    Form.REQUEST: "It is a one-off request.",
    Form.QUOTED: "It is quoted from outside the conversation, so it is evidence only.",
}
_SORTS = {
    Sort.GREETING: "a greeting",
    Sort.QUESTION: "a question",
    Sort.REQUEST: "a one-off request",
    Sort.BACKGROUND: "passing background",
    Sort.HYPOTHETICAL: "a hypothetical",
    Sort.CHATTER: "small talk",
    Sort.EVENT: "an event",
}


@dataclass(frozen=True)
class Ruling:
    reason: str
    keep_as: Sort | None = None  # None: it is not kept
    importance: int | None = None


def rule_on(remark: Remark, judge: Judge, embed: Callable[[str], bytes], *, beside_a_request: bool) -> Ruling:
    if reason := refusal(remark):
        return Ruling(reason)
    if remark.steps:
        return Ruling("It lists the steps of a procedure.", Sort.PROCEDURE, 4)
    judgement = judge.judge(remark.text, embed(remark.text))
    cued = _lasting_wording(remark.text)
    bar = CUED_BAR if cued else BACKGROUND_BAR if beside_a_request else USUAL_BAR
    if judgement.worth < bar:
        return Ruling(f"It reads as {_dropped_as(judgement)}.", None, min(judgement.importance, 2))
    sort = judgement.keep_as
    reason = f"It reads as {_SORTS.get(sort, f'a {sort}')}" + (f", and says “{cued}”." if cued else ".")
    return Ruling(reason, sort, max(judgement.importance, 3))


def refusal(remark: Remark) -> str | None:
    """Why the rules alone drop it."""
    if remark.form is not Form.STATEMENT:
        return _FORMS[remark.form]
    if words := says("hypothetical", remark.text):
        return f"It is a hypothetical: “{words[:40]}”."
    if (words := says("passing", remark.text)) and not says("standing", remark.text):
        return f"It holds only “{words}”."
    if len(remark.text) > LONGEST:
        return "It is too long to be one statement."
    if all(word.stop for word in read(remark.text).words) and not remark.steps:
        return "It says nothing of its own."
    return None


def _lasting_wording(text: str) -> str | None:
    attribute = next((text[each.start : each.end] for each in values_in(text) if each.attribute), None)
    cued = says("standing", text) or says("preference", text) or attribute
    return cued and cued[-40:]


def _dropped_as(judgement: Judgement) -> str:
    return _SORTS[Sort.BACKGROUND if judgement.sort is judgement.keep_as else judgement.sort]
