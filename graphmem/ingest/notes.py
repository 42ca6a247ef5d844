"""Comments and work notes. Each is appended to its event, or is a fact about it if its scope is another."""

from collections.abc import Mapping
from dataclasses import replace

from graphmem.ingest.drafts import Draft, Skip
from graphmem.ingest.events import with_notes
from graphmem.ingest.ledger import Ledger
from graphmem.ingest.links import keys_of, targets
from graphmem.ingest.origin import DEFAULT_SCOPE, Origin
from graphmem.ingest.profile import Profile
from graphmem.ingest.report import Outcome, Verdict
from graphmem.ingest.restricted import save_about
from graphmem.ingest.values import normal_id, text_of, time_of
from graphmem.model.changes import ChangeSet
from graphmem.model.memory import Authority, Kind, Memory, Reference, Update
from graphmem.model.vocabulary import ABOUT, snake_case
from graphmem.text.names import caption

SAMPLE = 60  # characters


class Orphan(Skip):
    """Nothing says which event the note is on, so it cannot even wait for it."""


def note_of(draft: Draft, profile: Profile, origin: Origin) -> Reference:
    columns, values = profile.note, draft.values
    assert columns
    if not (text := text_of(values, *columns.text)):
        raise Skip("has no text")
    if profile.deleted and values.get(snake_case(profile.deleted)):
        raise Skip("is deleted at its source")
    if not (about := normal_id(cell := text_of(values, columns.about), profile)):
        raise Orphan(f"does not say which {' or '.join(columns.to)} it is on")
    at, by = time_of(values, profile.created), text_of(values, *columns.by)
    key = draft.key or origin.key(profile.record, about, at, by, text)
    internal = any(
        text_of(values, column).casefold() in map(str.casefold, cells) for column, cells in columns.internal.items()
    )
    scope = origin.notes_scope if internal and origin.notes_scope else draft.scope
    author = by if by and not profile.opaque.fullmatch(by) else None
    end, *others = (origin.key(record, about) for record in columns.to)
    return Reference(
        id=f"{key}-0",
        owner=key,
        record=profile.record,
        column=columns.about,
        type=ABOUT,
        start=key,
        end=end,
        others=tuple(others),
        to=" or ".join(columns.to),
        value=caption(cell),
        note=Update(at=at or origin.exported_at, text=text, by=author, key=key).model_dump_json(exclude_none=True),
        scope=scope or DEFAULT_SCOPE,
        inherits_scope=scope is None,
        source=origin.source,
        valid_from=None,
        exported_at=origin.exported_at,
    )


def attach(ledger: Ledger, changes: ChangeSet, notes: Mapping[int, Reference]) -> list[Verdict]:
    """The notes are by line. One whose event is missing waits for it."""
    waiting = {each.owner: each for each in ledger.references(note.owner for note in notes.values())}
    notes = {line: _as_first_scoped(note, waiting.get(note.owner)) for line, note in notes.items()}
    bearers = ledger.bearers(key for note in notes.values() for key in keys_of(note))
    found = {line: ends[0].id for line, note in notes.items() if len(ends := targets(note, bearers)) == 1}
    events = ledger.memories(set(found.values()))
    facts = ledger.records(ledger.states({note.owner: note.scope for note in notes.values()}))
    links = ledger.open_links(fact.id for fact in facts.values())
    current, verdicts = dict(events), []
    for line, note in notes.items():
        event, earlier, fact = current.get(found.get(line, "")), waiting.get(note.owner), facts.get(note.owner)
        held = fact if fact and not fact.undone else None
        update = Update.model_validate_json(note.note or "")
        scope = (held or event or note).scope if note.inherits_scope else note.scope
        appended = next((each for each in event.updates if each.key == update.key), None) if event else None
        inside = bool(event and not held and scope == event.scope)
        touched = [scope, *(each.scope for each in (earlier, held, event if appended else None) if each)]
        if refused := next((each for each in touched if not ledger.may_write(each)), None):
            verdicts.append(Verdict(line, Outcome.REJECTED, f"this key may not write to the scope {refused}"))
            continue
        if not event:
            same = bool(earlier and (_text(earlier), earlier.scope) == (update.text, note.scope))
            changes.references += [] if same else [note]
        elif inside:
            same = bool(appended and appended.text == update.text)
            current[event.id] = replace(event, updates=with_notes(event.updates, [update]))
        else:
            same = bool(held and (held.text, held.scope) == (update.text, scope))
            current[event.id] = replace(event, updates=tuple(each for each in event.updates if each is not appended))
            if not same:
                after = _as_fact(note, update, scope, fact)
                save_about(changes, fact, after, event.id, [link for link in links if link.start == after.id])
        changes.withdrawn += [earlier] if earlier and (event or not same) else []
        outcome = Outcome.UNCHANGED if same else Outcome.UPDATED if earlier or appended or held else Outcome.CREATED
        verdicts.append(
            Verdict(line, outcome, sample=f"a note on {caption(event.name, SAMPLE) if event else note.value}")
        )
    for id_, event in current.items():
        changes.save(events[id_], event)
    return verdicts


def _as_first_scoped(note: Reference, earlier: Reference | None) -> Reference:
    """Leaving --notes-scope out on a later night widens nothing."""
    narrowed = earlier and note.inherits_scope and not earlier.inherits_scope
    return replace(note, scope=earlier.scope, inherits_scope=False) if earlier and narrowed else note


def _text(note: Reference) -> str | None:
    return Update.model_validate_json(note.note or "").text


def _as_fact(note: Reference, update: Update, scope: str, before: Memory | None) -> Memory:
    fact = Memory(
        kind=Kind.FACT,
        type="note",
        name=caption(update.text or "", SAMPLE),
        text=update.text or "",
        scope=scope,
        authority=Authority.SYSTEM_OF_RECORD,
        source=note.source,
        valid_from=update.at,
        origin=f"{note.record} on {note.value}",
        record_key=note.owner,
        exported_at=note.exported_at,
    )
    return replace(fact, id=before.id, recorded_at=before.recorded_at) if before else fact
