"""Keeps an erased record out of the rows that still point at it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from graphmem.ingest.drafts import Draft
from graphmem.ingest.ledger import Ledger
from graphmem.ingest.links import keys_of, targets
from graphmem.model.memory import Reference
from graphmem.store.records import BY_HANDLE
from graphmem.store.tombstones import mark_of_name
from graphmem.text.blotting import Blot
from graphmem.text.terms import HAN, name_key

_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:[-_.@+][^\W{HAN}]+)*")
LONGEST_NAME = 16  # in words, or Chinese characters


def without_the_erased(ledger: Ledger, draft: Draft, references: list[Reference]) -> Draft:
    """Its names are known only by their hashes, so each run of words in the row is tried."""
    gone = [
        each
        for each in references
        if any(key.removeprefix(BY_HANDLE) in ledger.erased for key in keys_of(each))
        or mark_of_name(name_key(each.label or "")) in ledger.erased
    ]
    if not (gone := [each for each in gone if not targets(each, ledger.bearers(keys_of(each)))]):
        return draft
    texts = [*(x for x in draft.values.values() if isinstance(x, str)), *(each.text or "" for each in draft.comments)]
    names = {run for text in texts for run in _runs(text) if mark_of_name(name_key(run)) in ledger.erased}
    blot = Blot(frozenset(names))
    return replace(draft, values=blot.value(draft.values), comments=blot.value(draft.comments)) if names else draft


def _runs(text: str) -> Iterator[str]:
    words = list(_WORD.finditer(text))
    for place, first in enumerate(words):
        yield from (text[first.start() : last.end()] for last in words[place : place + LONGEST_NAME])
