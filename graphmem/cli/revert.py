"""graphmem revert"""

import sys
from typing import Annotated

import typer
from rich.console import Console

from graphmem.cli.common import DEFAULT_TENANT, Json, Tenant, session, show
from graphmem.cli.importing import embed_backlog
from graphmem.govern.report import Conflict, Counted, RevertReport, Tally
from graphmem.model.caller import Caller
from graphmem.store.database import Database
from graphmem.text.names import caption

CONFLICTS_LEFT = 3
MOST_LISTED = 20
SAMPLE = 60  # characters

app = typer.Typer()


@app.command("revert")
def revert_commit(
    commit: Annotated[str, typer.Argument(help="Its id, which an import prints and a write returns.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Undo an import or another commit. Exits with 3 if later changes kept part of it from being undone."""
    with session(tenant) as (database, caller):
        if not (dry_run or yes) and _at_a_terminal():
            _ask(_run(database, caller, commit, dry_run=True))
        report = _run(database, caller, commit, dry_run=dry_run)
        show(as_json, report.model_dump(), "\n".join([*_lines(report), _ending(report)]))
        if report.commit:
            embed_backlog(database, tenant)
    if report.conflict_count:
        raise typer.Exit(CONFLICTS_LEFT)


def _at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _run(database: Database, caller: Caller, commit: str, *, dry_run: bool) -> RevertReport:
    from graphmem.govern.revert import revert

    doing = "Looking" if dry_run else "Reverting"
    with Console(stderr=True).status(f"{doing}, once no import of this source is running") as status:

        def progress(so_far: Tally) -> None:
            status.update(f"{doing}: {_number(so_far.changes, 'change')}")

        return revert(database, caller, commit, dry_run=dry_run, progress=progress)


def _ask(preview: RevertReport) -> None:
    if preview.changes:
        Console(stderr=True).out(*("".join(filter(str.isprintable, line)) for line in _lines(preview)), sep="\n")
        typer.confirm(f"Revert {preview.reverted}?", abort=True, err=True)


def _lines(report: RevertReport) -> list[str]:
    counts = {
        "links removed": report.links_removed,
        "links restored": report.links_restored,
        "references withdrawn": report.references_withdrawn,
        "references restored": report.references_restored,
    }
    lines = [*_memories("archived", report.archived), *_memories("restored", report.restored)]
    lines += [f"{what}: {count:,}" for what, count in counts.items() if count]
    lines += [f"conflict: {_conflict(each)}" for each in report.conflicts[:MOST_LISTED]]
    more = report.conflict_count - MOST_LISTED
    return lines + [f"and {more:,} more"] * (more > 0)


def _memories(what: str, counted: Counted) -> list[str]:
    names = "; ".join(caption(each.name, SAMPLE) for each in counted.samples)
    some = "such as " * (counted.count > len(counted.samples))
    return [f"memories {what}: {counted.count:,} ({some}{names})"] if counted.count else []


def _conflict(conflict: Conflict) -> str:
    named = f"{conflict.name} ({conflict.id})" if conflict.id else conflict.name
    return f"{named} {conflict.cause}" + f", by commit {conflict.commit}" * bool(conflict.commit)


def _ending(report: RevertReport) -> str:
    advice = f" {_number(report.conflict_count, 'conflict')} left as found: revert the later commits, then this again."
    return _outcome(report) + advice * bool(report.conflict_count)


def _outcome(report: RevertReport) -> str:
    if report.commit:
        return f"Commit {report.commit} reverts {report.reverted}."
    if report.changes:
        return "Dry run: this is what would happen, and nothing was written."
    if report.already_reverted_by:
        return f"This was already reverted, by commit {report.already_reverted_by}, so nothing was written."
    return "There is nothing that can be undone, so nothing was written."


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
