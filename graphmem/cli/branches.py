"""graphmem branch"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.backlog import embed_backlog
from graphmem.cli.changes import all_lines, when
from graphmem.cli.common import (
    DEFAULT_TENANT,
    LEFT_UNDONE,
    Cursor,
    DryRun,
    Json,
    Limit,
    Reason,
    Tenant,
    Yes,
    at_a_terminal,
    confirm,
    counted,
    session,
    show,
    show_page,
    told_if_held,
)
from graphmem.model.branches import Side

if TYPE_CHECKING:
    from graphmem.govern.branches import BranchView
    from graphmem.govern.survey import BranchDiff

app = typer.Typer()

Name = Annotated[str, typer.Argument(help="Its name or id.")]


@app.command()
def create(
    name: str,
    scope: Annotated[str, typer.Option(help="Whoever reads this scope can use it.")] = "org",
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Make a branch. Commands then take --branch, and requests X-Graphmem-Branch."""
    from graphmem.govern import branches
    from graphmem.govern.branches import BranchView
    from graphmem.model.scopes import checked_scope

    with session(tenant) as (database, caller):
        view = BranchView.of(branches.create(database, caller, name, checked_scope(scope)))
    show(as_json, view, _line(view))


@app.command("list")
def list_all(limit: Limit = 50, cursor: Cursor = None, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """List the tenant's branches."""
    from graphmem.govern.branches import BranchView
    from graphmem.store.audit import record_read
    from graphmem.store.branches import list_branches
    from graphmem.store.gate import Gate
    from graphmem.store.paging import Listing, Paging

    with session(tenant) as (database, caller):
        found = list_branches(Gate(database.read, caller), Paging(limit, cursor))
        record_read(database, caller, "branch.list", {})
    show_page(
        as_json, Listing(list(map(BranchView.of, found.items)), found.next, None), _line, "There is only main.", _cells
    )


@app.command()
def diff(name: Name, limit: Limit = 50, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Show what merging it would change, and what conflicts."""
    from graphmem.govern import branches

    with session(tenant) as (database, caller):
        found = branches.diff(database, caller, name)
    lines = all_lines([*found.conflicts[:limit], *found.memories[:limit]], found.links[:limit])
    show(as_json, found, "\n".join([*lines, f"In all: {_totals(found)}."]))


@app.command()
def merge(
    name: Name,
    prefer: Annotated[Side | None, typer.Option(help="Whose change stands where both changed one thing.")] = None,
    reason: Reason = None,
    dry_run: DryRun = False,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Merge it into main, as one commit. With a conflict and no --prefer, it writes nothing and exits with 3."""
    from graphmem.govern import branches

    with session(tenant, reason=reason) as (database, caller), told_if_held(as_json):
        report = branches.merge(database, caller, name, prefer, dry_run=dry_run)
        stopped = report.conflict_count and not prefer
        ending = f"Commit {report.commit}." if report.commit else "Nothing was written."
        ending += " Change them on the branch, or add --prefer main or --prefer branch." * bool(stopped)
        show(as_json, report, "\n".join([*all_lines(report.conflicts[:50], []), f"{_totals(report)}. {ending}"]))
        if report.commit:
            embed_backlog(database, caller)
        if stopped:
            raise typer.Exit(LEFT_UNDONE)


@app.command()
def drop(name: Name, yes: Yes = False, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Delete it, with all that was not merged."""
    from graphmem.govern import branches
    from graphmem.govern.branches import BranchView

    with session(tenant) as (database, caller):
        if not yes and at_a_terminal():
            confirm(f"It holds {_totals(branches.diff(database, caller, name))}.", "Drop it for good?")
        view = BranchView.of(branches.drop(database, caller, name))
    show(as_json, view, _line(view))


def _line(branch: BranchView) -> str:
    return f"{branch.id}  {branch.status:7}  {when(branch.created_at)}  {branch.scope}  {branch.name}"


def _cells(branch: BranchView) -> dict[str, str]:
    made = when(branch.created_at)
    return {"Name": branch.name or "", "Status": branch.status, "Scope": branch.scope, "Made": made, "Id": branch.id}


def _totals(found: BranchDiff) -> str:
    parts = [counted(found.memory_count, "memory", "memories"), counted(found.link_count, "link")]
    parts += [counted(found.reference_count, "reference")] * bool(found.reference_count)
    return ", ".join([*parts, counted(found.conflict_count, "conflict")])
