"""Where on a page something is said, and what that place does to its meaning."""

import re
from dataclasses import dataclass, replace
from typing import Self

from graphmem.ingest.wiki.grammar import DISOWNING, FORBIDDING, RULE_SET, SEQUENCE, is_label
from graphmem.ingest.wiki.statement import Statement
from graphmem.model.memory import Kind

_OUTLINE_NUMBER = re.compile(
    r"^(?:\d+(?:\.\d+)*[.、)] ?(?!\d)|\d+(?:\.\d+)+ |[一二三四五六七八九十]+、|第\w{1,3}[章节条] *)"
)
_BOTH = re.compile(r"\bdo['’]?s\b.*\bdon|\bdo (?:and|&|/) don|应做|与禁止|和禁止", re.I)
_GIVES_AN_ORDER = re.compile(
    r"(?:never|do not|don['’]t|avoid) (?!do\b|these|this|any of|the following|list)\w|.*\b(?:how to avoid|avoiding)\b"
    r"|(?:禁止|严禁|不得|不要|切勿|请勿|避免)(?!事项|行为|操作|做|以下|下列|的|项|清单|$)|如何避免",
    re.I,
)


@dataclass(frozen=True, kw_only=True)
class Setting:
    title: str
    purpose: str = ""  # what the page says that its symptom means
    heading: str = ""
    context: tuple[str, ...] = ()
    forbidding: str = ""  # the heading or lead-in that forbids what is listed here
    in_a_runbook: bool = False  # there, a "should" says what to expect
    binding_only: bool = False  # within a procedure, where an imperative is a step

    def under(self, heading: str) -> Self:
        """Numbers are left out, so that a new section does not change all the rules after it."""
        label = bare(heading)
        forbids = FORBIDDING.search(label) and not _BOTH.search(label) and not _GIVES_AN_ORDER.match(label)
        inner = replace(self.within(label), heading=heading.rstrip(":："))
        return replace(inner, forbidding=label) if forbids and is_label(label) else inner

    def within(self, label: str) -> Self:
        label = label.strip().rstrip(":：,，.。")
        return replace(self, context=(*self.context, label)) if label and label != self.title else self

    @property
    def lists_a_sequence(self) -> bool | None:
        """What the nearest label that says so calls a numbered list here: a sequence, or a set of rules."""
        for label in reversed((self.title, *self.context)):
            if SEQUENCE.search(label) or RULE_SET.search(label):
                return bool(SEQUENCE.search(label))
        return None

    def rule(self, line: int, words: str) -> Statement:
        return self._statement(Kind.RULE, line, words, ())

    def procedure(self, line: int, steps: list[str], purpose: str = "") -> Statement:
        return self._statement(Kind.PROCEDURE, line, purpose or self.purpose, tuple(steps))

    def _statement(self, kind: Kind, line: int, words: str, steps: tuple[str, ...]) -> Statement:
        return Statement(
            kind=kind, line=line, title=self.title, heading=self.heading, context=self.context, words=words, steps=steps
        )


def bare(heading: str) -> str:
    """Without its number, and the signs around it."""
    return re.sub(r"^[^\w\"“`(（]+", "", _OUTLINE_NUMBER.sub("", heading)).rstrip(":： ")


def disowns(label: str) -> bool:
    """It heads what is wrong, withdrawn or past."""
    return bool(DISOWNING.search(bare(label))) or bool(re.fullmatch(r"[❌✗✘🚫⛔👎]\W*", label))
