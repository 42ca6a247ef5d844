"""The write path as a revert uses it, with the bookkeeping that lets it be resumed and itself be reverted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from graphmem.model.caller import Caller
from graphmem.model.changes import ChangeSet, Commit
from graphmem.model.clock import ALWAYS
from graphmem.model.memory import Link, Reference
from graphmem.store.commits import PastReference, Undone
from graphmem.store.database import Database
from graphmem.store.derived import Embed
from graphmem.store.jobs import EMBED
from graphmem.store.queries import WRITE, Run, T
from graphmem.store.writer import Writer


@dataclass(frozen=True)
class Undoing:
    database: Database
    caller: Caller
    undone: Undone
    revert: Commit
    embed: Embed | None
    dry_run: bool

    def write(self, work: Callable[["UndoWriter"], T]) -> T:
        """One transaction. The commit counts as reverted from the first change on."""

        def attempt(run: Run) -> T:
            writer = UndoWriter(run, self)
            result = work(writer)
            if writer.scopes:
                run(WRITE["mark_reverted"], commits=self.undone.ids, revert=self.revert.id)
            return result

        return self.database.transact(attempt)

    def finish(self, conflicts: int) -> None:
        undone = self.undone
        about = {"commits": undone.ids, "revert": self.revert.id, "spaces": undone.spaces}
        for each in (each for each in undone.commits if each.exported_at):
            dates = {"tenant": self.caller.tenant, "sources": each.sources, "exported_at": each.exported_at}
            self.database.append(WRITE["unconfirm_records"], commit=each.id, spaces=each.spaces, **dates)
        if undone.sources is not None:
            self.database.write(WRITE["drop_needless_jobs"], **about, kind=EMBED)
            self.database.write(WRITE["forget_profiles"], **about)
            self.database.write(WRITE["remember_profiles"], **about)
        self.database.write(WRITE["finish_revert"], **about, conflicts=conflicts, **undone.lineage)


class UndoWriter(Writer):
    """In a dry run it takes no lock and writes nothing."""

    def __init__(self, run: Run, undoing: Undoing) -> None:
        super().__init__(run, undoing.caller, undoing.revert, undoing.database.link_types, undoing.embed)
        self._undone, self._dry_run = undoing.undone, undoing.dry_run

    def lock(self, *names: str) -> None:
        if not self._dry_run:
            super().lock(*names)

    def apply(self, changes: ChangeSet) -> None:
        if not self._dry_run:
            super().apply(changes)

    def relink(self, changes: ChangeSet, retracted: Sequence[Link]) -> None:
        """A retracted link was never true. It is closed already, or the change set closes it."""
        if self._dry_run or not (changes or retracted):
            return
        batch = self.batch(changes)
        batch.scopes |= {link.scope for link in retracted}
        batch.link_ids = list(dict.fromkeys([*batch.link_ids, *(link.id for link in retracted)]))
        self.send(batch)
        rows = [{"id": link.id, "start": link.start} for link in retracted]
        self._run(WRITE["retract_links"], rows=rows, revert=self.commit.id, never=ALWAYS, now=batch.at)

    def withdraw(self, references: Sequence[Reference]) -> None:
        """Scope by scope, as another scope's reference can have the same id."""
        caller = self.caller
        for scope in {each.scope for each in references}:
            self.caller = caller.narrowed([scope])
            self.apply(ChangeSet(withdrawn=[each for each in references if each.scope == scope]))
        self.caller = caller

    def bring_back(self, ended: Sequence[PastReference]) -> None:
        if ended and not self._dry_run:
            self.apply(ChangeSet(references=[each.reference for each in ended]))
            self._run(WRITE["trace_references"], addresses=[each.address for each in ended], revert=self.commit.id)

    def recheck(self, *, ids: Iterable[str] = (), keys: Iterable[str] = (), targets: Iterable[str] = ()) -> None:
        """Have the next import read again the rows of these records, and of those that point at the targets."""
        records = {"ids": list(ids), "keys": list(keys), "targets": list(targets)}
        if any(records.values()) and not self._dry_run:
            undone = self._undone
            self._run(WRITE["recheck_rows"], **records, spaces=undone.spaces, commits=undone.ids, revert=self.commit.id)
