"""Tells which profile a table is for, by its header, its name and its first cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from graphmem.ingest.profile import Profile, squash
from graphmem.ingest.sheet import DISPLAY, Sheet
from graphmem.model.errors import Invalid
from graphmem.model.vocabulary import snake_case

SAMPLE = 200  # rows
REPEATS_IN_A_LOG = 0.25  # the share of its rows that go on with an earlier row's event


def knows(header: list[str], profiles: Iterable[Profile]) -> int:
    """The most headings that any one of them knows."""
    headings = {heading for heading in header if heading and not heading.lower().endswith(DISPLAY)}
    return max((len({*map(each.column_for, headings)} & each.types.keys()) for each in profiles), default=0)


def recognise(sheet: Sheet, profiles: Iterable[Profile], *, chosen: bool = False) -> Profile | None:
    """The profile that fits best. One that the user has chosen needs only its `all` columns and a key."""
    sample = _Sample(sheet)
    fits = [fit for each in profiles if not (fit := _Fit(each, sample)).missing and (chosen or fit.convincing)]
    best = [fit.profile for fit in fits if fit.rank == max(each.rank for each in fits)]
    if len(best) > 1:
        titles = " and ".join(each.title for each in best)
        raise Invalid(f"{sheet.place}: the header fits {titles} equally: choose with --profile.")
    return best[0] if best else None


def nearest(sheet: Sheet, profiles: Iterable[Profile]) -> str | None:
    """What a table lacks that has all the signs of a profile, and mostly its columns."""
    sample = _Sample(sheet)
    fits = (_Fit(each, sample) for each in profiles)
    near = [fit for fit in fits if fit.missing and fit.known >= max(3, len(fit.places) / 2) and fit.convincing]
    if not near:
        return None
    fit = max(near, key=lambda each: each.rank)
    return f"it resembles {fit.profile.title}, but has no {' or '.join(fit.missing)}"


@dataclass
class _Sample:
    sheet: Sheet

    @cached_property
    def rows(self) -> list[list[str]]:
        return [row.cells for row in islice(self.sheet.rows(), SAMPLE) if not row.fault]

    @cached_property
    def name(self) -> str:
        """Its words, each between underscores."""
        return f"_{snake_case(PurePath(self.sheet.path).stem)}_{snake_case(self.sheet.part or '')}_"


class _Rank(NamedTuple):
    convincing: bool
    cells: bool
    shape: bool
    known: int
    signs: int
    required: int


@dataclass
class _Fit:
    profile: Profile
    sample: _Sample

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each column first is."""
        headings = reversed([*enumerate(self.sample.sheet.header)])
        own = ((place, heading) for place, heading in headings if not heading.lower().endswith(DISPLAY))
        return {squash(self.profile.column_for(heading) or heading): place for place, heading in own}

    def has(self, column: str) -> bool:
        return squash(column) in self.places

    def cells(self, column: str) -> list[str]:
        return [row[self.places[squash(column)]] for row in self.sample.rows] if self.has(column) else []

    def mostly(self, column: str, pattern: re.Pattern[str] | None) -> bool | None:
        """None if there is nothing to judge by."""
        cells = [cell for cell in self.cells(column) if cell and cell not in self.profile.blank]
        if not cells or not pattern:
            return None
        return sum(bool(re.fullmatch(pattern.pattern, cell, re.IGNORECASE)) for cell in cells) * 2 > len(cells)

    @cached_property
    def known(self) -> int:
        return sum(map(self.has, self.profile.types))

    @cached_property
    def missing(self) -> list[str]:
        profile = self.profile
        keys = [] if profile.note else [column for column in (profile.id, *profile.key_without_id) if column]
        needed = [*keys[:1] * (not any(map(self.has, keys))), *profile.recognise.all]
        return [column for column in dict.fromkeys(needed) if not self.has(column)]

    @cached_property
    def verdicts(self) -> dict[str, bool | None]:
        return {column: self.mostly(column, pattern) for column, pattern in self.profile.recognise.cells.items()}

    @cached_property
    def signs(self) -> int:
        wanted = self.profile.recognise
        called = any(f"_{snake_case(name)}_" in self.sample.name for name in wanted.called)
        cells = 2 if True in self.verdicts.values() else -1 if False in self.verdicts.values() else 0
        return sum(map(self.has, wanted.any)) + called + cells

    @cached_property
    def convincing(self) -> bool:
        wanted = self.profile.recognise
        if any(map(self.has, wanted.none)) or self._holds_other_records():
            return False
        return not (wanted.any or wanted.cells) or self.signs >= wanted.signs

    def _holds_other_records(self) -> bool:
        """Its ids are this product's own, but of another type of record."""
        profile = self.profile
        unlike = self.verdicts.get(profile.id) is False and self.mostly(profile.id, profile.opaque)
        return bool(unlike or self.mostly(profile.id, profile.foreign_ids))

    def _has_its_shape(self) -> bool:
        """A log and a list of the same records differ only in whether rows go on with one event."""
        profile = self.profile
        if not (event := profile.event):
            return True
        same = [self.cells(column) for column in (profile.id, profile.second_id or "", *profile.fixed)]
        events = set(zip(*filter(None, same), strict=True))
        rows = set(map(tuple, self.sample.rows))
        return event.log == (bool(events) and len(events) <= len(rows) * (1 - REPEATS_IN_A_LOG))

    @cached_property
    def rank(self) -> _Rank:
        cells, required = True in self.verdicts.values(), len(self.profile.recognise.all)
        return _Rank(self.convincing, cells, self._has_its_shape(), self.known, self.signs, required)
