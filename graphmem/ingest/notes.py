"""Comments and work notes. Each is appended to its event, or is a fact about it if its scope is another,
or if it is quarantined."""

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
from graphmem.text.screening import quarantine_for

SAMPLE = 60  # characters


class Orphan(Skip):
    """Nothing says which event the note is on, so it cannot even wait for it."""


def note_of(draft: Draft, profile: Profile, origin: Origin) -> Reference:
    columns, values = profile.note, draft.values | draft.pointers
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
    """The notes are by line."""
    journal = _Journal(ledger, changes, list(notes.values()))
    verdicts = [journal.enter(line, note) for line, note in notes.items()]
    for id_, event in journal.events.items():
        changes.save(journal.stored[id_], event)
    return verdicts


class _Journal:
    """One batch of notes, with their events and what earlier imports made of them."""

    def __init__(self, ledger: Ledger, changes: ChangeSet, notes: list[Reference]) -> None:
        self._ledger, self._changes = ledger, changes
        self._waiting = {each.owner: each for each in ledger.references(note.owner for note in notes)}
        bearers = ledger.bearers(key for note in notes for key in keys_of(note))
        self._subjects = {note.owner: ends[0].id for note in notes if len(ends := targets(note, bearers)) == 1}
        self.stored = ledger.memories(set(self._subjects.values()))
        self.events = dict(self.stored)
        self._facts = ledger.records(ledger.states({note.owner: note.scope for note in notes}))
        self._links = ledger.open_links(fact.id for fact in self._facts.values())

    def enter(self, line: int, note: Reference) -> Verdict:
        earlier, event = self._waiting.get(note.owner), self.events.get(self._subjects.get(note.owner, ""))
        note = _as_first_scoped(note, earlier)
        fact = found if (found := self._facts.get(note.owner)) and not found.undone else None
        holder = event if event and any(each.key == note.owner for each in event.updates) else None
        scope = (fact or event or note).scope if note.inherits_scope else note.scope
        for each in (scope, *(place.scope for place in (earlier, fact, holder) if place)):
            if not self._ledger.may_write(each):
                return Verdict(line, Outcome.REJECTED, f"this key may not write to the scope {each}")
        quarantined = quarantine_for(_update(note).text or "")
        if not event:
            changed = self._wait(note, earlier)
        elif scope == event.scope and not fact and not quarantined:  # which would hide the whole event
            changed = self._append(note, event)
        else:
            changed = self._set_apart(note, event, scope)
        self._changes.withdrawn += [earlier] if earlier and (event or changed) else []
        outcome = (
            Outcome.UNCHANGED if not changed else Outcome.UPDATED if earlier or fact or holder else Outcome.CREATED
        )
        sample = f"a note on {caption(event.name, SAMPLE) if event else note.value}"
        return Verdict(line, outcome, sample=sample, quarantined=quarantined)

    def _wait(self, note: Reference, earlier: Reference | None) -> bool:
        if earlier and (_update(earlier).text, earlier.scope) == (_update(note).text, note.scope):
            return False
        self._changes.references.append(note)
        return True

    def _append(self, note: Reference, event: Memory) -> bool:
        updates = with_notes(event.updates, [_update(note)])
        self.events[event.id] = replace(event, updates=updates)
        return updates != event.updates

    def _set_apart(self, note: Reference, event: Memory, scope: str) -> bool:
        before, update = self._facts.get(note.owner), _update(note)
        self.events[event.id] = replace(event, updates=tuple(x for x in event.updates if x.key != note.owner))
        if before and not before.undone and (before.text, before.scope) == (update.text, scope):
            return False
        after = _as_fact(note, update, scope, before)
        save_about(self._changes, before, after, event.id, [link for link in self._links if link.start == after.id])
        return True


def _as_first_scoped(note: Reference, earlier: Reference | None) -> Reference:
    """Leaving --notes-scope out on a later night widens nothing."""
    narrowed = earlier and note.inherits_scope and not earlier.inherits_scope
    return replace(note, scope=earlier.scope, inherits_scope=False) if earlier and narrowed else note


def _update(note: Reference) -> Update:
    return Update.model_validate_json(note.note or "")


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
