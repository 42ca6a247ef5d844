"""Runs an import: one commit, in many atomic batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from graphmem.ingest.drafts import Draft, Drafter, Repeat
from graphmem.ingest.files import Export
from graphmem.ingest.links import Linker
from graphmem.ingest.origin import Origin
from graphmem.ingest.plan import Plan
from graphmem.ingest.records import DEFAULT_SCOPE
from graphmem.ingest.report import FileReport, ImportReport, Outcome, Verdict
from graphmem.ingest.table import BadRow
from graphmem.model.caller import Caller, Role
from graphmem.model.changes import ChangeSet, Commit
from graphmem.model.clock import now
from graphmem.model.ids import digest
from graphmem.model.memory import Reference
from graphmem.store import records
from graphmem.store.database import Database
from graphmem.store.gate import Gate
from graphmem.store.writer import Writer, finish_commit, write

BATCH = 1000
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    scope: str | None = None
    source: str | None = None
    exported_at: datetime | None = None
    dry_run: bool = False


def import_exports(
    database: Database, caller: Caller, exports: list[Export], options: ImportOptions, advance: Callable[[int], None]
) -> ImportReport:
    caller.require(Role.IMPORTER)
    caller = replace(caller, reads=caller.reads | {caller.writable(options.scope or DEFAULT_SCOPE)})
    run = _Import(database, caller, options, advance)
    try:
        files = run.load(exports)
    except Exception:
        finish_commit(database, run.commit, "abandoned")
        raise
    wrote = not options.dry_run and finish_commit(database, run.commit, "done")
    return ImportReport(commit=run.commit.id if wrote else None, dry_run=options.dry_run, files=files)


@dataclass
class _File:
    export: Export
    drafter: Drafter
    report: FileReport

    @property
    def turn(self) -> tuple[bool, bool, int]:
        """Targets load first where that can be told, which leaves fewer references to wait."""
        profile = self.export.table.profile
        return bool(profile.edge), bool(profile.event), len({each.to for each in profile.references})


@dataclass
class _Import:
    database: Database
    caller: Caller
    options: ImportOptions
    advance: Callable[[int], None]
    commit: Commit = field(default_factory=lambda: Commit("import", batched=True))
    # What a dry run would have stored.
    _rehearsal: Linker = field(default_factory=Linker)
    _rehearsed: dict[str, Reference | None] = field(default_factory=dict)

    def load(self, exports: list[Export]) -> list[FileReport]:
        exported_at = self.options.exported_at or now()
        files = [self._file(export, exported_at) for export in exports]
        queue = sorted(files, key=lambda file: file.turn)
        for place, file in enumerate(queue):
            unfinished = {each.drafter.profile.record for each in queue[place:] if each.drafter.profile.known_by_name}
            self._load_file(file, unfinished)
        for source in {file.drafter.origin.source for file in files}:
            self._resolve_waiting(source, files)
        return [file.report for file in files]

    def _file(self, export: Export, exported_at: datetime) -> _File:
        table = export.table
        origin = Origin(
            self.caller.tenant, self.options.source or table.profile.source, self.options.scope, exported_at
        )
        report = FileReport(path=str(table.path), profile=table.profile.title)
        return _File(export, Drafter(table, export.conventions, origin), report)

    def _load_file(self, file: _File, unfinished: set[str]) -> None:
        for drafts in _batches(_drafts(file)):
            done = file.report.rows
            for verdict in self._load_batch(file, drafts, unfinished):
                file.report.count(verdict)
            self.advance(file.report.rows - done)
        for remarks in (file.report.rejections, file.report.skips):
            remarks.sort(key=lambda remark: remark.line)

    def _load_batch(self, file: _File, drafts: list[Draft], unfinished: set[str]) -> list[Verdict]:
        states = records.record_states(self._gate(), [draft.key for draft in drafts])
        same = {each.key for each in drafts if each.key in states and states[each.key].row_digest == each.digest}
        verdicts = [Verdict(draft.line, Outcome.UNCHANGED) for draft in drafts if draft.key in same]

        def plan(gate: Gate, linker: Linker) -> tuple[ChangeSet, list[Verdict]]:
            planned = Plan(gate, file.drafter, linker, file.export.table.path.name, unfinished)
            planned.make([draft for draft in drafts if draft.key not in same])
            return planned.changes, planned.verdicts

        return verdicts + (self._apply(file.drafter.origin.source, plan) if len(same) < len(drafts) else [])

    def _resolve_waiting(self, source: str, files: list[_File]) -> None:
        stored = chain.from_iterable(records.waiting_references(self._gate(), source, BATCH))
        rehearsed = [each for each in self._rehearsed.values() if each and each.waiting and each.source == source]
        known = set(self._rehearsed)
        for batch in _batches(chain((each for each in stored if each.id not in known), rehearsed)):
            ids = self._rehearsal.find(self._gate(), batch)
            ready = []
            for each in batch:
                found = [len(ids[each.start]), len(ids[each.end])]
                if found == [1, 1]:
                    ready.append(each)
                else:
                    _report_unresolved(each, 0 not in found, files)
            if ready and not self.options.dry_run:
                self._apply(source, partial(_resolved, ready))

    def _apply(self, source: str, plan: Callable[[Gate, Linker], tuple[ChangeSet, T]]) -> T:
        if self.options.dry_run:
            changes, result = plan(self._gate(), self._rehearsal)
            self._rehearsed |= {each.id: None for each in changes.withdrawn}
            self._rehearsed |= {each.id: each for each in changes.references}
            return result

        def work(writer: Writer) -> T:
            writer.lock(digest(self.caller.tenant, "import", source))
            changes, result = plan(writer.gate, Linker())
            writer.apply(changes)
            return result

        return write(self.database, self.caller, self.commit, work)

    def _gate(self) -> Gate:
        return Gate(self.database.read, self.caller)


def _drafts(file: _File) -> Iterator[Draft]:
    for row in file.export.table.rows():
        try:
            yield file.drafter.draft(row)
        except BadRow as fault:
            file.report.count(Verdict(row.line, Outcome.REJECTED, fault.cause, fault.column))
        except Repeat as reason:
            file.report.count(Verdict(row.line, Outcome.SKIPPED, str(reason)))


def _resolved(ready: list[Reference], gate: Gate, linker: Linker) -> tuple[ChangeSet, None]:
    """They are read again under the lock, as another import may have linked them."""
    changes = ChangeSet()
    current = records.references(gate, [each.id for each in ready]).values()
    linker.resolve(gate, [each for each in current if each.waiting], changes)
    return changes, None


def _report_unresolved(reference: Reference, ambiguous: bool, files: list[_File]) -> None:
    for file in files:
        if line := file.drafter.keys.get(reference.owner):
            profile = file.drafter.profile
            targets = {each.column: each.to for each in profile.references}
            to = profile.edge.between if profile.edge else targets[reference.column]
            cause = f"more than one {to} has that name" if ambiguous else f"that {to} has not been imported"
            file.report.count_unresolved(line, file.drafter.heading(reference.column), cause)


def _batches(items: Iterator[T]) -> Iterator[list[T]]:
    while batch := list(islice(items, BATCH)):
        yield batch
