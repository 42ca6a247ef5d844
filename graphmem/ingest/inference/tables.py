"""Infers the profiles of an import's tables together, as they may refer to one another."""

from collections import Counter
from dataclasses import dataclass

from graphmem.ingest.inference import columns as holds
from graphmem.ingest.inference.naming import allowed, record_name
from graphmem.ingest.inference.outline import Outline
from graphmem.ingest.inference.references import Match, matches
from graphmem.ingest.inference.refusals import refusal
from graphmem.ingest.inference.rows import decide
from graphmem.ingest.inference.settings import SOURCE, profile_of
from graphmem.ingest.inference.survey import Column, Survey, survey
from graphmem.ingest.inference.targets import Target, by_second_ids, known_targets, target_of
from graphmem.ingest.inference.words import Phrase
from graphmem.ingest.profile import Profile, squash
from graphmem.ingest.sheet import Sheet

_ALIKE = 0.7  # of the headings of two tables with one name, the share that makes them one type of record
_FIRST = ("record", "kind", "key", "name", "times")


@dataclass(frozen=True)
class Inference:
    profile: Profile | None  # None for a sheet that is no table of records
    statements: list[str]


def infer(sheets: list[Sheet], known: list[tuple[Profile, Sheet | None]]) -> list[Inference]:
    """One for each sheet, in order. `known` has the tables with a profile: of this import, or of an earlier one."""
    known = [(profile, sheet) for profile, sheet in known if profile.source == SOURCE]
    surveys = {survey(group): record for record, group in _groups(sheets)}
    refused = {each: why for each in surveys if (why := refusal(each))}
    tables = {each: record for each, record in surveys.items() if each not in refused}
    inferred = {each: Inference(None, [f"it is not a table of records: {why}"]) for each, why in refused.items()}
    inferred |= _inferred(tables, known) if tables else {}
    by_sheet = {sheet: inference for each, inference in inferred.items() for sheet in each.sheets}
    return [by_sheet[sheet] for sheet in sheets]


def _inferred(tables: dict[Survey, str], known: list[tuple[Profile, Sheet | None]]) -> dict[Survey, Inference]:
    """Twice, as a column that looked like a table's key or name may prove to be a reference."""
    profiles, earlier = [profile for profile, _ in known], known_targets(known)
    outlines = _outlines(tables, profiles, {})
    targets = [*_targets(outlines, earlier), *(target for each in outlines for target in by_second_ids(each))]
    found = {each.survey: matches(each, targets) for each in outlines}
    outlines = _outlines(tables, profiles, {each: set(columns) for each, columns in found.items()})
    for outline in outlines:
        _choose_second_id(outline, [best[0] for columns in found.values() for best in columns.values()])
    targets = _targets(outlines, earlier)
    return {each.survey: Inference(profile_of(each, matches(each, targets)), _statements(each)) for each in outlines}


def _choose_second_id(outline: Outline, found: list[Match]) -> None:
    """Besides its id, a record is known in only one way: the one that most references use."""
    ours = [match for match in found if match.target.survey is outline.survey and match.target.name]
    uses = Counter(tuple(match.target.name) for match in ours if match.target.needs_name(match.column.sample))
    for names, _ in uses.most_common(1):
        column = outline.survey.column(names[0])
        if column and column is not outline.key and not any(column in name for name in outline.name):
            outline.second_id = column
            outline.said["second_id"] = f"references may give its {column.name} in place of its key"


def _groups(sheets: list[Sheet]) -> list[tuple[str, list[Sheet]]]:
    groups: list[tuple[str, list[Sheet]]] = []
    for sheet in sheets:
        record = allowed(record_name(sheet, sheets))
        alike = (
            group for name, group in groups if name == record and _overlap(group[0].header, sheet.header) >= _ALIKE
        )
        if group := next(alike, None):
            group.append(sheet)
        else:
            groups.append((record, [sheet]))
    return groups


def _overlap(ours: list[str], theirs: list[str]) -> float:
    first, second = {*map(squash, ours)}, {*map(squash, theirs)}
    return len(first & second) / max(len(first), len(second), 1)


def _outlines(tables: dict[Survey, str], known: list[Profile], foreign: dict[Survey, set[Column]]) -> list[Outline]:
    others = [Phrase.of(record) for record in (*tables.values(), *(profile.record for profile in known)) if record]
    outlines: list[Outline] = []
    for each, record in tables.items():
        loaded = [column for column in each.columns if not holds.is_secret(column) and not holds.is_row_number(column)]
        outline = Outline(each, record, loaded, others, foreign.get(each, set()))
        decide(outline)
        taken = {other.record for other in outlines} | {p.record for p in known if not _succeeds(outline, p)}
        _rename(outline, taken)
        outlines.append(outline)
    return outlines


def _succeeds(outline: Outline, profile: Profile) -> bool:
    """A table that has lost a column is still the one that came before, if it has the same key."""
    key = [outline.key] if outline.key else outline.composite
    same_key = {squash(each.name) for each in key} == {
        *map(squash, [profile.id] if profile.id else profile.key_without_id)
    }
    return same_key and _overlap([each.name for each in outline.survey.columns], list(profile.types)) >= 0.5


def _rename(outline: Outline, taken: set[str]) -> None:
    """Two different tables under one name would overwrite each other's records."""
    record, number = outline.record, 1
    while outline.record in taken:
        number += 1
        outline.record = f"{record}_{number}"
    if number > 1:
        outline.said["record"] += f"; its records are kept apart as {outline.record}, as another table has that name"


def _targets(outlines: list[Outline], earlier: list[Target]) -> list[Target]:
    records = {outline.record for outline in outlines}
    targets = [*map(target_of, outlines), *(target for target in earlier if target.record not in records)]
    return [target for target in targets if target.key or target.name]


def _statements(outline: Outline) -> list[str]:
    order = sorted(outline.said, key=lambda subject: _FIRST.index(subject) if subject in _FIRST else len(_FIRST))
    return [outline.said[subject] for subject in order]
