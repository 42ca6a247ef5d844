"""Rules, from paragraphs, lists and tables."""

import re
from collections.abc import Iterator
from dataclasses import replace

from graphmem.ingest.wiki import procedures
from graphmem.ingest.wiki.blocks import Aside, Block, Code, Heading, Items, Paragraph, Table, opening, spelt
from graphmem.ingest.wiki.grammar import (
    FORBIDDING,
    is_advice,
    is_binding,
    is_imperative,
    is_label,
    is_marked_bad,
    is_prohibition,
    is_rule,
    sentences,
    thoughts,
)
from graphmem.ingest.wiki.setting import Setting, disowns
from graphmem.ingest.wiki.statement import Statement

SHORT = 330  # bytes; an item or paragraph up to this long is kept whole
LONGEST_RULE = 2000  # characters
LONGEST_ROW_LABEL = 160
_STOCK_TITLE = re.compile(r"note|tip|info|warning|caution|important|danger|details|注意|提示|警告|说明", re.I)
_QUOTES = re.compile(r"\b(?:examples?|e\.g\.|said|says|wrote|reads|message|sample|template)\W*$|例如|示例|写道", re.I)


def statements_of(blocks: list[Block], setting: Setting, whole: bool = False) -> Iterator[Statement]:
    """The rules in these blocks, and the procedures that their numbered lists give."""
    outer, lead = setting, ""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        led_in, lead = lead, ""
        match block:
            case Heading() if disowns(block.text):
                return
            case Heading():
                setting = replace(outer.under(block.text), heading=outer.heading)
            case Paragraph():
                text, lead = _without_lead_in(block.text, following)
                yield from _prose(block.line, text, setting, whole)
            case _ if not (disowns(led_in) or is_marked_bad(led_in) or _QUOTES.search(led_in)):
                found = _introduced(block, led_in, setting)
                yield from (each for each in found if len(each.words) <= LONGEST_RULE)


def _without_lead_in(text: str, following: Block | None) -> tuple[str, str]:
    """A paragraph, and apart from it the last sentence if that introduces what follows."""
    *before, last = sentences(text) or [""]
    if following is None or isinstance(following, Heading):
        return text, ""
    announces = re.search(r"\b(?:following|these|below)\b|以下|下列|如下", last, re.I) or not is_rule(last)
    turns = isinstance(following, Items) and announces and (FORBIDDING.search(last) or disowns(last))
    unfinished = isinstance(following, Items) and is_label(last) and (not is_rule(last) or len(last.split()) < 4)
    if last.endswith((":", "：", ",", "…", "...")) or turns or unfinished:
        return text.removesuffix(last).strip() if before else "", last
    return text, ""


def _introduced(block: Block, lead: str, setting: Setting) -> Iterator[Statement]:
    match block:
        case Items():
            yield from _list(block, lead, setting)
        case Table():
            yield from _table(block, setting.within(lead))
        case Aside() if not disowns(block.title):
            titled = setting if _STOCK_TITLE.fullmatch(block.title) else setting.under(block.title)
            yield from statements_of(block.blocks, replace(titled, heading=setting.heading).within(lead))
        case Code() if _states_a_rule(lead, setting):
            yield setting.rule(block.line, f"{lead} {spelt([block])}")


def _prose(line: int, text: str, setting: Setting, whole: bool) -> Iterator[Statement]:
    groups = [sentences(text)] if whole and len(text.encode()) <= SHORT else thoughts(text)
    for group in groups if not is_marked_bad(text) else ():
        words = _joined(group)
        if any(_states_a_rule(each, setting) for each in group) and _says_enough(words):
            yield setting.rule(line, words)


def _states_a_rule(sentence: str, setting: Setting) -> bool:
    if setting.forbidding:
        return is_prohibition(sentence)
    if setting.binding_only or setting.in_a_runbook:
        return is_binding(sentence) or (not setting.binding_only and is_imperative(sentence))
    return is_rule(sentence)


def _says_enough(words: str) -> bool:
    return len(words.encode()) > 10 and len(words) <= LONGEST_RULE and not words.endswith((":", "："))


def _joined(group: list[str]) -> str:
    return re.sub(r"(?<=[。！？]) |^(?:第\w{1,4}条|\d+(?:\.\d+)+\.? |[✅✓✔]\W*) ?", "", " ".join(group))


def _list(items: Items, lead: str, setting: Setting) -> Iterator[Statement]:
    inner, openings = setting.within(lead), [opening(item) for item in items.items]
    forbids = bool(FORBIDDING.search(lead))
    if not forbids and not setting.binding_only and (steps := procedures.from_list(items, inner)):
        yield inner.procedure(items.line, steps)
        yield from _items(items, replace(inner, binding_only=True))
    elif forbids and (is_label(lead) and len(lead.split()) <= 2 and not _is_conditional(lead)):
        yield from _items(items, replace(setting, forbidding=lead))
    elif (forbids or _states_a_rule(lead, setting)) and (forbids or not all(map(is_rule, openings))):
        if is_rule(lead) or is_rule(f"{lead.rstrip(':：')} do it") or not lead.endswith("."):
            yield setting.rule(items.line, f"{lead} {spelt([items])}")
    else:
        yield from _items(items, inner)


def _is_conditional(lead: str) -> bool:
    return bool(re.search(r"\b(?:if|when|unless)\b|情况|情形|条件", lead))


def _items(items: Items, setting: Setting) -> Iterator[Statement]:
    for item in (item for item in items.items if not is_marked_bad(opening(item)) or setting.forbidding):
        yield from _item(item, setting)


def _item(item: list[Block], setting: Setting) -> Iterator[Statement]:
    text = opening(item)
    if setting.forbidding and text:
        yield _forbidden(item, setting)
    elif text and len(item) > 1 and isinstance(item[1], Items) and not _without_lead_in(text, item[1])[1]:
        yield from statements_of(item[:1], setting, whole=True)
        if not disowns(text):
            yield from statements_of(item[1:], setting.within(sentences(text)[0]), whole=True)
    else:
        yield from statements_of(item, setting, whole=True)


def _forbidden(item: list[Block], setting: Setting) -> Statement:
    """The negation goes into the rule's own words, so that no excerpt of it reads as advice."""
    words, label = spelt(item).lstrip("❌✗✘✖🚫⛔\ufe0f "), setting.forbidding.rstrip(":：….")
    first = sentences(opening(item))[0]
    if is_prohibition(first) or is_binding(first) or is_advice(first):
        return setting.rule(item[0].line, words)
    context = setting.context[:-1] if setting.context[-1:] == (label,) else setting.context
    return replace(setting, context=context).rule(item[0].line, f"{label}{': ' if label.isascii() else '：'}{words}")


def _table(table: Table, setting: Setting) -> Iterator[Statement]:
    if steps := procedures.from_table(table, setting):
        yield setting.procedure(table.line, steps)
        return
    for row in table.rows:
        header = table.header if len(table.header) == len(row) else [""] * len(row)
        cells = [(label, cell) for label, cell in zip(header, row, strict=True) if cell and not disowns(label)]
        facts = [(label, cell) for label, cell in cells if not list(_cell(label, cell, setting))]
        said = [(label, _joined(sentences(opening(cell))[:1]).rstrip(".")) for label, cell in facts]
        short = [f"{label} {text}".strip() for label, text in said if 0 < len(text) <= LONGEST_ROW_LABEL]
        for label, cell in cells:
            yield from _cell(label, cell, setting.within(", ".join(short)))


def _cell(label: str, cell: list[Block], setting: Setting) -> Iterator[Statement]:
    inner = replace(setting.under(label), heading=setting.heading)
    if inner.forbidding and len(cell) == 1 and isinstance(cell[0], Paragraph) and is_imperative(cell[0].text):
        yield _forbidden(cell, inner)
    else:
        yield from statements_of(cell, inner, whole=True)
