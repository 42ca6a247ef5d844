"""Walks a page's sections, and takes each as a procedure or as prose that may hold rules."""

from collections.abc import Iterator
from dataclasses import replace

from graphmem.ingest.wiki import procedures
from graphmem.ingest.wiki.blocks import Section
from graphmem.ingest.wiki.grammar import STEP_HEADING, SYMPTOM_HEADING, is_binding, is_rule, sentences
from graphmem.ingest.wiki.rules import statements_of
from graphmem.ingest.wiki.setting import Setting, bare, disowns
from graphmem.ingest.wiki.statement import Statement


def statements_in(page: Section) -> Iterator[Statement]:
    title = page.heading.text
    if not disowns(title):
        setting = Setting(title=title)
        yield from _section(page, replace(setting, forbidding=setting.under(title).forbidding))


def _section(section: Section, setting: Setting) -> Iterator[Statement]:
    setting = _as_a_runbook(section, setting)
    if steps := procedures.from_section(section, setting):
        yield setting.procedure(section.heading.line, steps)
        setting = replace(setting, binding_only=True)
        yield from (each for each in _parts(section, setting, whole=False) if not each.steps)
    else:
        yield from _parts(section, setting, whole=True)


def _parts(section: Section, setting: Setting, whole: bool) -> Iterator[Statement]:
    """With `whole` false, only the warnings in a procedure are wanted."""
    steps, staged = procedures.from_step_headings(section, setting) if whole else ([], [])
    if commands := whole and not steps and procedures.from_commands(section.blocks, setting):
        yield setting.procedure(section.heading.line, commands)
    yield from statements_of(section.blocks, replace(setting, binding_only=True) if commands else setting)
    if steps:
        yield setting.procedure(staged[0].heading.line, steps)
    for each in (each for each in section.sections if not disowns(each.heading.text)):
        inner = setting.under(each.heading.text)
        if each in staged or not whole:
            warnings = _parts(each, replace(inner, binding_only=True), whole=False)
            yield from (warning for warning in warnings if not warning.steps)
        else:
            yield from _heading_as_a_rule(each, setting, inner)
            yield from _section(each, inner)


def _heading_as_a_rule(section: Section, outer: Setting, inner: Setting) -> Iterator[Statement]:
    """ "Never deploy on a Friday" is one, and "Install the agent" is only a title."""
    text = bare(section.heading.text)
    stated = is_binding(text) or (text.endswith((".", "。")) and any(map(is_rule, sentences(text))))
    complete = (len(text.split()) > 2 if text.isascii() else len(text) > 5) and text in section.heading.text[
        -len(text) :
    ]
    if stated and complete and not inner.forbidding:
        yield replace(outer, heading=inner.heading).rule(section.heading.line, text)


def _as_a_runbook(section: Section, setting: Setting) -> Setting:
    """A runbook says what a symptom means, and then what to do."""
    headings = [(bare(each.heading.text), each) for each in section.sections]
    if not any(STEP_HEADING.fullmatch(text) for text, _ in headings):
        return setting
    symptom = next((each for text, each in headings if SYMPTOM_HEADING.fullmatch(text)), None)
    purpose = procedures.purpose((symptom or section).blocks)
    return replace(setting, purpose=purpose or setting.purpose, in_a_runbook=bool(symptom) or setting.in_a_runbook)
