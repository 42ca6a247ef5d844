"""The tables at which a reference may point."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from graphmem.ingest.inference.outline import Outline
from graphmem.ingest.inference.survey import Column, Hashes, Survey, distinct, hashes_of, survey
from graphmem.ingest.inference.words import Noun, Phrase
from graphmem.ingest.profile import Profile
from graphmem.ingest.sheet import Sheet


@dataclass(eq=False)
class Target:
    record: str
    type: str
    key: str  # the name of its id column, if it has one
    name: list[str]  # of the columns by which it is also known
    survey: Survey | None  # None for a table of an earlier import

    @property
    def place(self) -> str:
        return self.survey.sheets[0].place if self.survey else f"the {self.record} records of an earlier import"

    @property
    def noun(self) -> Noun | None:
        return Phrase.of(self.type).noun

    @cached_property
    def ids(self) -> Hashes:
        return self._hashes([self.key])

    @cached_property
    def names(self) -> Hashes:
        return self._hashes(self.name)

    def holds(self, values: list[str]) -> list[bool]:
        hashes = hashes_of(values)
        return list((_among(hashes, self.ids) | _among(hashes, self.names)).tolist())

    def _hashes(self, names: list[str]) -> Hashes:
        columns: list[Column] = [each for name in names if name and self.survey and (each := self.survey.column(name))]
        if not self.survey or not columns:
            return np.empty(0, np.int64)
        if len(columns) == 1 and columns[0].hashes is not None:
            return columns[0].hashes
        return distinct(np.concatenate(self.survey.joined(columns)))


def target_of(outline: Outline) -> Target:
    name = [column.name for column in outline.name[0]] if is_known_by_name(outline) else []
    return Target(outline.record, outline.type, outline.key.name if outline.key else "", name, outline.survey)


def is_known_by_name(outline: Outline) -> bool:
    """Whether or not a table refers to it by name today: one may next week."""
    return bool(outline.name) and not outline.is_event and outline.name[0] != [outline.key]


def known_targets(known: list[tuple[Profile, Sheet | None]]) -> list[Target]:
    profiles = {profile.record: profile for profile, _ in known if not (profile.edge or profile.note or profile.skip)}
    targets = []
    for record, profile in profiles.items():
        sheets = [_respelled(sheet, each) for each, sheet in known if sheet and each.record == record]
        name = profile.name[0] if profile.known_by_name and profile.name else []
        targets.append(Target(record, profile.type or record, profile.id, name, survey(sheets) if sheets else None))
    return targets


def _respelled(sheet: Sheet, profile: Profile) -> Sheet:
    return replace(sheet, header=[profile.column_for(heading) or heading for heading in sheet.header])


def _among(hashes: Hashes, ordered: Hashes) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, hashes, "right") > np.searchsorted(ordered, hashes, "left")
