"""Works out what one batch of drafts changes."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from graphmem.ingest.drafts import Draft, Drafter, Edge, Target, time_of
from graphmem.ingest.links import Linker
from graphmem.ingest.records import DEFAULT_SCOPE, Skip, revised
from graphmem.ingest.report import Outcome, Verdict
from graphmem.ingest.table import BadRow
from graphmem.model.changes import ChangeSet
from graphmem.model.ids import digest
from graphmem.model.memory import Authority, Kind, Memory, Reference
from graphmem.store import records
from graphmem.store.gate import Gate
from graphmem.text.names import caption


@dataclass
class Plan:
    gate: Gate
    drafter: Drafter
    linker: Linker
    file: str
    unfinished: set[str]  # types of record that may yet gain namesakes, so that no name is resolved to them now
    changes: ChangeSet = field(default_factory=ChangeSet)
    verdicts: list[Verdict] = field(default_factory=list)
    _stated: list[Reference] = field(default_factory=list)
    _deferred: list[Reference] = field(default_factory=list)
    _ended: dict[Reference, datetime] = field(default_factory=dict)
    _named: dict[str, Memory] = field(default_factory=dict)

    def make(self, drafts: list[Draft]) -> None:
        if self.drafter.profile.edge:
            self._edges(drafts)
        else:
            self._records(drafts)
        known = records.record_states(self.gate, self._named).keys() | (self.linker.planned.keys() & self._named.keys())
        for key in self._named.keys() - known:
            self._save(None, self._named[key])
        self.linker.close(self.gate, self._ended, self.changes)
        waiting = self.linker.resolve(self.gate, self._stated, self.changes)
        self.changes.references += waiting + self._deferred

    def _records(self, drafts: list[Draft]) -> None:
        states = records.record_states(self.gate, [draft.key for draft in drafts])
        stored = {each.record_key: each for each in self.gate.memories(s.id for s in states.values()).values()}
        columns = [each.column for each in self.drafter.profile.references]
        references = records.references(self.gate, [digest(key, column) for key in states for column in columns])
        for draft in drafts:
            try:
                outcome = self._record(draft, stored.get(draft.key), references)
                self.verdicts.append(Verdict(draft.line, outcome))
            except BadRow as fault:
                column = self.drafter.heading(fault.column or "")
                self.verdicts.append(Verdict(draft.line, Outcome.REJECTED, fault.cause, column))
            except Skip as reason:
                self.verdicts.append(Verdict(draft.line, Outcome.SKIPPED, str(reason)))

    def _record(self, draft: Draft, before: Memory | None, references: dict[str, Reference]) -> Outcome:
        drafter = self.drafter
        after = revised(before, draft, drafter.profile, drafter.origin, f"{self.file}:{draft.line}")
        if after == before:
            return Outcome.UNCHANGED
        self._save(before, after)
        since = (after.state_from if before else None) or after.dated
        for target in draft.targets:
            id_ = digest(draft.key, target.column.column)
            end = self._named_key(target, after.scope) if target.name else target.key
            edge = Edge(target.column.link, draft.key, end) if end else None
            wanted = self._reference(id_, draft, target.column.column, edge, after.scope, since) if edge else None
            self._restate(references.get(id_), wanted, since, None if target.name else target.column.to)
        return Outcome.UPDATED if before else Outcome.CREATED

    def _edges(self, drafts: list[Draft]) -> None:
        profile, origin = self.drafter.profile, self.drafter.origin
        references = records.references(self.gate, [draft.key for draft in drafts])
        for draft in drafts:
            assert draft.edge and profile.edge
            before = references.get(draft.key)
            scope = origin.scope or (before.scope if before else DEFAULT_SCOPE)
            since = time_of(draft.values, profile.created) or origin.exported_at
            wanted = self._reference(
                draft.key, draft, f"{profile.edge.start} or {profile.edge.end}", draft.edge, scope, since
            )
            changed = self._restate(before, wanted, origin.exported_at, profile.edge.between)
            outcome = Outcome.UNCHANGED if not changed else Outcome.UPDATED if before else Outcome.CREATED
            self.verdicts.append(Verdict(draft.line, outcome))

    def _reference(self, id_: str, draft: Draft, column: str, edge: Edge, scope: str, since: datetime) -> Reference:
        ends = {"type": edge.type, "start": edge.start, "end": edge.end, "source": self.drafter.origin.source}
        return Reference(id=id_, owner=draft.key, column=column, scope=scope, valid_from=since, waiting=True, **ends)

    def _restate(self, before: Reference | None, wanted: Reference | None, at: datetime, to: str | None) -> bool:
        if before and wanted and (before.end, before.scope) == (wanted.end, wanted.scope):
            return False
        if before and wanted and before.end == wanted.end:  # only its scope moves
            wanted = replace(wanted, valid_from=before.valid_from)
            at = before.valid_from or at
        if before:
            self._ended[before] = at
            self.changes.withdrawn.append(before)
        if wanted:
            (self._deferred if to in self.unfinished else self._stated).append(wanted)
        return True

    def _named_key(self, target: Target, scope: str) -> str:
        """A bare name makes an entity in each scope that uses it, so that no scope learns of another's rows."""
        assert target.name
        origin, name = self.drafter.origin, caption(target.name)
        key = origin.key(target.column.to, "named", scope, name.casefold())
        if key not in self._named:
            self._named[key] = Memory(
                kind=Kind.ENTITY,
                type=target.column.named,
                name=name,
                text=name,
                scope=scope,
                authority=Authority.SYSTEM_OF_RECORD,
                source=origin.source,
                record_key=key,
            )
        return key

    def _save(self, before: Memory | None, after: Memory) -> None:
        self.changes.save(before, after)
        for key in filter(None, (after.record_key, after.record_handle)):
            self.linker.planned[key].add(after.id)
