"""Writes an outline out as a profile."""

from typing import Any

from graphmem.ingest.inference import columns as holds
from graphmem.ingest.inference.events import event_columns
from graphmem.ingest.inference.links import edge_columns, reference_columns
from graphmem.ingest.inference.outline import Outline, listed
from graphmem.ingest.inference.references import Match
from graphmem.ingest.inference.rows import naming_columns, say_name
from graphmem.ingest.inference.survey import Column
from graphmem.ingest.inference.targets import is_known_by_name
from graphmem.ingest.inference.times import happened, times
from graphmem.ingest.inference.words import UNSPACED
from graphmem.ingest.profile import CellType, Profile, Recognition, ReferenceColumn, squash
from graphmem.model.vocabulary import PEOPLE

SOURCE = "tables"
_RECOGNISED_BY = 4  # columns
_TYPES = {
    CellType.IDENTIFIER: "identifiers, by which a question can name a record",
    CellType.NUMBER: "numbers",
    CellType.DATE: "dates",
    CellType.TIME: "times",
    CellType.BOOLEAN: "true or false",
}


def profile_of(outline: Outline, found: dict[Column, list[Match]]) -> Profile:
    if edge := edge_columns(outline, found):
        settings: dict[str, Any] = {"edge": edge}
        needed = [edge.start, edge.end, edge.link]
    else:
        settings = _of_records(outline, found)
        needed = _needed(outline, settings["references"])
    return Profile(
        title=f"inferred/{outline.record}",
        source=SOURCE,
        record=outline.record,
        recognise=Recognition(all=needed, called=[outline.record]),
        blank=_blank(outline),
        dropped=_dropped(outline),
        **settings,
    )


def _of_records(outline: Outline, found: dict[Column, list[Match]]) -> dict[str, Any]:
    naming = naming_columns(outline)
    outline.said["name"] = say_name(outline)
    created, changed = _times(outline)
    event = event_columns(outline, naming[0]) if outline.is_event else None
    references = reference_columns(outline, found)
    types = _types(outline, references, [*event.state, event.priority] if event else [])
    hidden = {*_names(naming[0] if outline.name else []), *created, *changed, *_bare_ids(outline, references)}
    hidden |= {*event.body, *event.state, event.order or ""} if event else set()
    return {
        "type": outline.type,
        "event": event,
        "id": outline.key.name if outline.key else "",
        "key_without_id": _names(outline.composite),
        "known_by_name": is_known_by_name(outline),
        "second_id": outline.second_id.name if outline.second_id else None,
        "name": [_names(_as_spoken(outline, columns)) for columns in naming],
        "aliases": _aliases(outline, naming[0]),
        "created": created,
        "changed": changed,
        "deleted": _deleted(outline),
        "shown": {name: type_ for name, type_ in types.items() if name not in hidden},
        "kept": {name: type_ for name, type_ in types.items() if name in hidden},
        "codes": _codes(outline, types, references),
        "references": references,
    }


def _names(columns: list[Column]) -> list[str]:
    return [column.name for column in columns]


def _as_spoken(outline: Outline, columns: list[Column]) -> list[Column]:
    """The importer puts a Chinese family name first only for the types that it knows to be people."""
    pair = len(columns) == 2 and columns[1].heading.is_("last_name") and outline.type not in PEOPLE
    return columns[::-1] if pair and holds.mostly(columns[1], UNSPACED.match) else columns


def _times(outline: Outline) -> tuple[list[str], list[str]]:
    created, changed = times(outline, "created"), times(outline, "changed")
    if outline.is_log:
        changed = changed or happened(outline)
    elif outline.is_event:
        created = list(dict.fromkeys([*happened(outline), *created]))
    parts = [f"{label}: {listed(each, ' or ')}" for label, each in (("created", created), ("changed", changed)) if each]
    undated = "no heading says when a row was created or changed, so rows are dated by the export"
    outline.said["times"] = "; ".join(parts) or undated
    return _names(created), _names(changed)


def _types(outline: Outline, references: list[ReferenceColumn], coded: list[str]) -> dict[str, CellType]:
    referring = {*(each.column for each in references), *coded}
    types = {column.name: _type(outline, column, column.name in referring) for column in outline.columns}
    for type_, label in _TYPES.items():
        if names := [name for name in types if types[name] is type_]:
            outline.said[type_] = f"{label}: {', '.join(names)}"
    for column in outline.columns:
        if types[column.name] is CellType.TEXT and (why := holds.why_text(column)):
            outline.said[f"text {column.name}"] = f"{column.name} stays text: {why}"
    if private := [each for each in outline.columns if each.filled and each.heading.has("confidential")]:
        advice = "whoever may read a record reads it too, unless the profile lists it as `restricted` or `dropped`"
        outline.said["private"] = f"{listed(private)} may be confidential: {advice}"
    return types


def _type(outline: Outline, column: Column, refers: bool) -> CellType:
    """A question's "top 5" does not name record 5, and a reference's id does not name the record that holds it."""
    if column is outline.key:
        plain = holds.is_wording(column) and [column] in outline.name
        short = holds.mostly(column, lambda value: len(value) < 3 + value.isdigit(), 0.1)
        return CellType.TEXT if plain or short or refers else CellType.IDENTIFIER
    type_ = holds.type_of(column)
    foreign = holds.has_id_heading(column) and column.heading.stem.noun and not outline.is_own(column.heading.stem)
    return CellType.TEXT if refers or (type_ is CellType.IDENTIFIER and foreign) else type_


def _bare_ids(outline: Outline, references: list[ReferenceColumn]) -> list[str]:
    """They tell a reader nothing, and a link shows the name of what it points at."""
    referring = {each.column for each in references}
    linked = [each for each in outline.columns if each.name in referring and holds.has_id_heading(each)]
    return _names([*(each for each in linked if not holds.is_wording(each)), *filter(holds.is_opaque, outline.columns)])


def _aliases(outline: Outline, name: list[Column]) -> list[str]:
    aliases = [each for each in outline.columns if each.heading.ends("alias") and each not in name]
    if aliases and not outline.is_event:
        outline.said["aliases"] = f"other names: {listed(aliases)}"
    return [] if outline.is_event else _names(aliases)


def _deleted(outline: Outline) -> str | None:
    for column in outline.columns:
        if column.heading.is_("deleted") and column.sample and column.readings.flags:
            outline.said["deleted"] = f"{column.name} marks the rows that are deleted at their source"
            return column.name
    return None


def _codes(outline: Outline, types: dict[str, CellType], references: list[ReferenceColumn]) -> dict[str, Any]:
    """`None` is no amount and `Unassigned` is nobody, though in another column either may be meant."""
    strict = {name for name, type_ in types.items() if type_ is not CellType.TEXT} | {r.column for r in references}
    vague = {each.name: sorted(each.vague) for each in outline.columns if each.vague and each.name in strict}
    vague.pop(outline.key.name if outline.key else "", None)
    for name, words in vague.items():
        outline.said[f"vague {name}"] = f"read as empty in {name}: {', '.join(words)}"
    return {name: dict.fromkeys(words, "") for name, words in vague.items()}


def _blank(outline: Outline) -> list[str]:
    if markers := sorted({marker for column in outline.columns for marker in column.blanks}):
        outline.said["blank"] = f"read as empty: {', '.join(markers)}"
    return markers


def _dropped(outline: Outline) -> list[str]:
    dropped = [column for column in outline.survey.columns if column not in outline.columns]
    for column in dropped:
        why = "it only numbers the rows" if holds.is_row_number(column) else "it seems to hold secrets"
        outline.said[f"dropped {column.name}"] = f"{column.name} is not loaded: {why}"
    return _names(dropped)


def _needed(outline: Outline, references: list[ReferenceColumn]) -> list[str]:
    """The key, the name, and the first of the other columns that every row fills and few other tables have."""
    headers = [{*map(squash, sheet.header)} for sheet in outline.survey.sheets]
    common = [each for each in outline.columns if all(squash(each.name) in header for header in headers)]
    core = [outline.key, *outline.composite, *(outline.name[0] if outline.name else [])]
    referring = {each.column for each in references}

    def is_minor(column: Column) -> tuple[bool, bool]:
        usual = column.heading.has("body") or (holds.is_time(column) and not outline.is_event)
        return column.filled < 0.8 * outline.survey.rows or usual, column.name not in referring

    needed = [each for each in common if each in core]
    rest = sorted((each for each in common if each not in core), key=is_minor)
    needed += rest[: min(max(_RECOGNISED_BY - len(needed), 1), max(len(rest) - 1, 1))]
    return _names(sorted(needed, key=lambda column: column.place))
