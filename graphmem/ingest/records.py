"""What a draft makes of the record that is stored: pure decisions."""

import re
from dataclasses import replace
from datetime import datetime

from graphmem.ingest.drafts import Draft, Values, normal_id, text_of, time_of
from graphmem.ingest.origin import Origin
from graphmem.ingest.profile import CellType, EventColumns, Profile
from graphmem.ingest.table import BadRow
from graphmem.model.clock import now
from graphmem.model.memory import Authority, Kind, Memory, Status, Update
from graphmem.model.vocabulary import PEOPLE, RESERVED_LABELS, is_open, label_for, snake_case
from graphmem.text.names import caption
from graphmem.text.terms import HAN_RUN, name_key

DEFAULT_SCOPE = "org"


class Skip(Exception):
    pass


def revised(before: Memory | None, draft: Draft, profile: Profile, origin: Origin, place: str) -> Memory:
    """The record after this row; `before` itself if the row says nothing new.

    An absent column keeps its value, and an empty cell clears it.
    """
    stored: Values = before.attributes | {"name": before.name} if before else {}
    values: Values = {key: value for key, value in (stored | draft.values).items() if value is not None}
    if before and "name" not in draft.values and _naming_changed(stored, values, profile):
        del values["name"]
    deleted = bool(profile.deleted and values.get(snake_case(profile.deleted)))
    if deleted and not before:
        raise Skip("is deleted at its source")
    if before:
        _require_same_record(stored, draft.values, profile)
    changed = min(time_of(draft.values, profile.changed) or origin.exported_at, now())
    after = _described(before or _blank(values, profile, origin, draft.key), values, profile, origin)
    after = replace(after, scope=origin.scope or after.scope, status=_status(after, deleted, stored, profile))
    if after == before:
        return after
    if before:
        _require_newer(draft.values, before, profile, origin)
        after = _succeeding(before, after, changed)
    if after.attributes != (before.attributes if before else None) or after.name != stored.get("name"):
        after = replace(after, state_from=_state_from(before, changed, origin))
    if profile.event:
        after = _with_state(after, stored, values, profile.event)
    after = replace(after, source=origin.source, authority=Authority.SYSTEM_OF_RECORD)
    return replace(after, origin=place, row_digest=draft.digest, exported_at=origin.exported_at)


def _blank(values: Values, profile: Profile, origin: Origin, key: str) -> Memory:
    return Memory(
        kind=Kind.EVENT if profile.event else Kind.ENTITY,
        name="",
        text="",
        scope=DEFAULT_SCOPE,
        authority=Authority.SYSTEM_OF_RECORD,
        source=origin.source,
        valid_from=time_of(values, profile.created) or time_of(values, profile.changed) or origin.exported_at,
        record_key=key,
    )


def _described(memory: Memory, values: Values, profile: Profile, origin: Origin) -> Memory:
    name, aliases = _names(values, profile)
    body = [text_of(values, column) for column in profile.event.body] if profile.event else []
    identifiers = (text_of(values, column) for column, type_ in profile.types.items() if type_ is CellType.IDENTIFIER)
    attributes = {key: value for key, value in values.items() if key != "name"}
    return replace(
        memory,
        type=_type(values, profile),
        name=caption(name),
        text="\n".join([name, *(part for part in body if part not in name)]),
        attributes=attributes,
        shown=_shown(attributes, profile),
        aliases=tuple(dict.fromkeys([*memory.aliases, *aliases])),
        identifiers=tuple(dict.fromkeys(filter(None, identifiers))),
        record_handle=origin.key(profile.record, normal_id(name, profile)) if profile.known_by_name else None,
    )


def _names(values: Values, profile: Profile) -> tuple[str, list[str]]:
    spellings = []
    for columns in profile.name:
        parts = [text for column in columns if (text := text_of(values, column))]
        chinese = profile.type in PEOPLE and all(map(HAN_RUN.fullmatch, parts))
        spellings.append("".join(reversed(parts)) if chinese else " ".join(parts))  # there the family name is first
    if not (name := next(filter(None, spellings), None)):
        raise BadRow(profile.name[0][-1], "it is empty, and a record needs a name")
    aliases = [*filter(HAN_RUN.fullmatch, spellings), *(text_of(values, column) for column in profile.aliases)]
    return name, [alias for alias in aliases if alias and alias != name]


def _naming_changed(stored: Values, values: Values, profile: Profile) -> bool:
    columns = [snake_case(column) for columns in profile.name for column in columns]
    return any(stored.get(column) != values.get(column) for column in columns)


def _type(values: Values, profile: Profile) -> str:
    own = snake_case(text_of(values, *profile.type_from)).removeprefix(profile.type_prefix).strip("_")[:64]
    return f"{own}_item" if label_for(own) in RESERVED_LABELS else own or profile.type


def _shown(attributes: Values, profile: Profile) -> tuple[str, ...]:
    """The profile's choice, then the columns that it does not know. An id or a `false` tells a reader nothing."""
    kept = set(map(snake_case, profile.kept))
    chosen = [key for column in profile.shown for key in (snake_case(column), f"{snake_case(column)}_currency")]
    keys = dict.fromkeys([*chosen, *sorted(key for key in attributes if key not in kept)])
    texts = {key: str(attributes[key]) for key in keys if key in attributes}
    return tuple(key for key, text in texts.items() if text.lower() != "false" and not profile.opaque.fullmatch(text))


def _status(memory: Memory, deleted: bool, stored: Values, profile: Profile) -> Status:
    restored = profile.deleted and stored.get(snake_case(profile.deleted)) and not deleted
    return Status.ARCHIVED if deleted else Status.ACTIVE if restored else memory.status


def _require_same_record(stored: Values, values: Values, profile: Profile) -> None:
    for column in profile.fixed:
        was, is_ = time_of(stored, [column]), time_of(values, [column])
        if was and is_ and abs(was - is_).days >= 1:  # less can be a matter of time zones
            cause = f"the stored {profile.record} with this {profile.id} has {was:%Y-%m-%d} here"
            raise BadRow(column, f"{cause}: if this export is from another instance, give it its own --source")


def _require_newer(values: Values, before: Memory, profile: Profile, origin: Origin) -> None:
    if not _older(values, before, profile, origin):
        return
    if origin.scope not in (None, before.scope):  # skipped quietly, it would pass for restricted
        raise BadRow(profile.id, f"a newer record is stored, and stays in {before.scope}: import the newer export")
    raise Skip("is older than what is stored")


def _succeeding(before: Memory, after: Memory, changed: datetime) -> Memory:
    """A deleted record was true until then, and a renamed one is still found by its old name."""
    if after.status is not before.status:
        after = replace(after, valid_to=changed if after.status is Status.ARCHIVED else None)
    if before.kind is Kind.ENTITY and name_key(before.name) != name_key(after.name):
        after = replace(after, aliases=tuple(each for each in (*after.aliases, before.name) if each != after.name))
    return after


def _older(values: Values, before: Memory, profile: Profile, origin: Origin) -> bool:
    """By the source's own clock where both have it, else by when they were exported."""
    ours, theirs = time_of(before.attributes, profile.changed), time_of(values, profile.changed)
    if ours and theirs and ours != theirs:
        return theirs < ours
    return bool(before.exported_at and origin.exported_at < before.exported_at)


def _state_from(before: Memory | None, changed: datetime, origin: Origin) -> datetime:
    moved_on = not before or not before.state_from or changed > before.state_from
    return changed if moved_on else min(origin.exported_at, now())


def _with_state(event: Memory, stored: Values, values: Values, columns: EventColumns) -> Memory:
    """An export shows when an event opened and where it stands now, and nothing in between."""
    state, open_, priority = standing = _standing(values, columns)
    if event.updates and standing == _standing(stored, columns):
        return event
    at = (None if open_ else time_of(values, columns.closed)) or event.state_from or event.dated
    if not event.updates and at > event.dated:
        event = event.with_update(Update(at=event.dated, open=True))
    at = max([at, *(update.at for update in event.updates if not update.text)])
    return event.with_update(Update(at=at, state=state, open=open_, priority=priority))


def _standing(values: Values, columns: EventColumns) -> tuple[str | None, bool, int | None]:
    state = columns.states.get(code := text_of(values, *columns.state), code)
    closed = values.get(snake_case(columns.is_closed or ""))
    if closed is None:
        closed = not is_open(state) if state else bool(time_of(values, columns.closed))
    wording = text_of(values, columns.priority).casefold()
    digit = re.match(r"p?([1-5])\b", wording)
    return state or None, not closed, int(digit[1]) if digit else columns.priorities.get(wording)
