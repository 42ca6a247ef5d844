"""Undoes a commit, with a new one."""

from collections.abc import Callable

from graphmem.govern.report import RevertReport, Tally
from graphmem.govern.steps import Step, Steps
from graphmem.model.caller import Caller, Role, space_of
from graphmem.model.changes import Commit
from graphmem.model.errors import Forbidden, Invalid, Stale
from graphmem.model.ids import new_id
from graphmem.store import commits, imports
from graphmem.store.commits import StoredCommit
from graphmem.store.database import Database
from graphmem.store.derived import Embed
from graphmem.store.gate import Gate
from graphmem.store.undoing import Undoing, UndoWriter

REVERTIBLE = ("import", "revert", "entity", "memory", "link", "conversation")  # the first word of a commit's action
ATTEMPTS = 5
Progress = Callable[[Tally], None]


def revert(
    database: Database,
    caller: Caller,
    id_: str,
    *,
    dry_run: bool = False,
    embed: Embed | None = None,
    progress: Progress = lambda so_far: None,
) -> RevertReport:
    """A revert that stopped, or left conflicts, goes on under its own commit when it is run again."""
    gate = Gate(database.read, caller)
    undone = commits.stored(gate, id_)
    _require_right(caller, undone)
    _require_revertible(undone)
    if dry_run:
        return _reverted(_undoing(database, caller, undone, None, dry_run=True), progress)
    first = [undone.id, *undone.undoes][-1]
    with imports.taking_turns(database, caller.tenant, undone.sources or [first]):
        undone = commits.stored(gate, id_)  # an import or a revert may have gone on meanwhile
        _require_right(caller, undone)
        return _reverted(_undoing(database, caller, undone, embed, dry_run=False), progress)


def _require_right(caller: Caller, undone: StoredCommit) -> None:
    if (caller.principal, caller.agent) != (undone.principal, undone.agent) and Role.ADMIN not in caller.roles:
        raise Forbidden("Only its author, or a key with the admin role, may revert a commit.")
    for scope in sorted(caller.reads):
        if space_of(caller.tenant, scope) in undone.spaces:
            caller.writable(scope)


def _require_revertible(undone: StoredCommit) -> None:
    kind = undone.action.partition(".")[0]
    if kind == "merge":
        raise Invalid("A reviewer's decision is changed by another: undo the merge, or add it by hand.")
    if kind not in REVERTIBLE:
        raise Invalid(f"A commit of the kind {undone.action} cannot be reverted.")


def _undoing(
    database: Database, caller: Caller, undone: StoredCommit, embed: Embed | None, *, dry_run: bool
) -> Undoing:
    if undone.revert_undone_by:
        raise Stale(f"Its revert is being undone: finish that first, by reverting {undone.reverted_by} again.")
    batched = undone.sources is not None
    details = {"undoes": [undone.id, *undone.undoes], "sources": undone.sources}
    commit = Commit("revert", undone.reverted_by or new_id(), batched, details)
    return Undoing(database, caller, undone, commit, None if batched else embed, dry_run)


def _reverted(undoing: Undoing, progress: Progress) -> RevertReport:
    undone, dry_run = undoing.undone, undoing.dry_run
    report = RevertReport(reverted=undone.id, dry_run=dry_run, already_reverted_by=undone.reverted_by)
    if undone.wholly_reverted:
        return report
    steps = Steps(undone, undoing.revert.id, dry_run)
    gate = Gate(undoing.database.read, undoing.caller)
    for step in steps.all(gate) if undoing.revert.batched else [_at_once(steps)]:
        report.include(_taken(undoing, step))
        progress(report)
    if not dry_run and (report.changes or undone.reverted_by):
        undoing.finish(report.conflict_count)
        report.commit = undoing.revert.id if report.changes else None
    return report


def _at_once(steps: Steps) -> Step:
    def step(writer: UndoWriter) -> Tally:
        tally = Tally()
        for each in steps.all(writer.gate):
            tally.include(each(writer))
        return tally

    return step


def _taken(undoing: Undoing, step: Step) -> Tally:
    """If someone edits a memory meanwhile, the step is worked out again, and finds the conflict."""
    for _ in range(ATTEMPTS - 1):
        try:
            return undoing.write(step)
        except Stale:
            continue
    return undoing.write(step)
