"""graphmem forget, curate, promote and reindex"""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.backlog import embed_backlog
from graphmem.cli.common import (
    DEFAULT_TENANT,
    DryRun,
    Json,
    Key,
    Later,
    Reason,
    Tenant,
    counted,
    progress,
    session,
    show,
)

if TYPE_CHECKING:
    from graphmem.govern.curation import CurationReport

MOST_SHOWN = 50

app = typer.Typer()


@app.command()
def forget(dry_run: DryRun = False, at: Later = None, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Archive what is due to be forgotten, as a worker does daily. A dry run can look ahead with --at."""
    from graphmem.govern import forgetting

    with session(tenant) as (database, caller):
        report = forgetting.forget(database, caller, dry_run=dry_run, at=at)
    lines = [
        f"{x.id}  {x.cause:10}  {f'same as {x.into}' if x.into else _idle(x.unused_since)}  {x.scope}  {x.name}"
        for x in report.items[:MOST_SHOWN]
    ]
    totals = ", ".join(f"{count:,} {cause}" for cause, count in report.counts.items())
    lines += [f"{'Would archive' if dry_run else 'Archived'}: {totals}." if totals else "Nothing is due."]
    show(as_json, report, "\n".join([*lines, *(f"To undo: graphmem revert {each}" for each in report.commits)]))


@app.command()
def curate(at: Later = None, key: Key = None, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Report what is over budget, stale, contradicted, or worth sharing."""
    from graphmem.govern import curation

    with session(tenant, key=key) as (database, caller):
        report = curation.report(database, caller, at)
    show(as_json, report, "\n".join(_curation_lines(report)))


@app.command()
def promote(
    memory: str,
    scope: Annotated[str, typer.Option(help="Who should read the rule.")] = "org",
    text: Annotated[str | None, typer.Option(help="Default: the lesson's own.")] = None,
    reason: Reason = None,
    key: Key = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Put a lesson forward as a shared rule, which waits for review."""
    from graphmem.govern import curation
    from graphmem.govern.curation import Promotion
    from graphmem.govern.history import Relative
    from graphmem.model.changes import Commit
    from graphmem.store.writer import write

    asked = Promotion(scope=scope, text=text)
    with session(tenant, key=key, reason=reason) as (database, caller):
        rule = write(database, caller, Commit("memory.promote"), lambda writer: curation.promote(writer, memory, asked))
    show(as_json, Relative.of(rule), f"Someone else can approve it: graphmem review approve {rule.id} --key KEY")


@app.command()
def reindex(
    model: Annotated[str | None, typer.Option(help="Change all tenants to this sentence-transformers model.")] = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Make a tenant's search entries again from the graph, or change the embedding model. Servers go on answering."""
    from graphmem.govern import reindex as reindexing
    from graphmem.settings import Settings
    from graphmem.store import graph
    from graphmem.store.gate import Gate

    with session(tenant) as (database, caller):
        if model:
            done = reindexing.change_model(database, caller, Settings().cache, model, progress)
            return show(as_json, done, f"The model is {done.model}; {counted(done.embedded, 'passage')} embedded.")
        with progress("Reindexing", sum(graph.counts(Gate(database.read, caller))[0].values())) as advance:
            done = reindexing.reindex(database, caller, advance)
        strays = counted(done.strays, "stray entry", "stray entries")
        show(as_json, done, f"Reindexed {counted(done.memories, 'memory', 'memories')}, and deleted {strays}.")
        return embed_backlog(database, caller)


def _idle(since: datetime) -> str:
    return f"unused since {since:%Y-%m-%d}"


def _curation_lines(report: CurationReport) -> list[str]:
    sections = {
        "over_budget": [f"{x.agent}: {x.characters:,} of {x.budget:,} characters" for x in report.over_budget],
        "stale": [f"{x.id}  {_idle(x.unused_since)}  {x.scope}  {x.name}" for x in report.stale],
        "contradictions": [
            f"{x.memory.id}  {x.memory.text} ({x.memory.source})\n"
            f"    loses to: {x.winner.text} ({x.origin or x.winner.source})"
            for x in report.contradictions
        ],
        "promotions": [f"{x.id}  cited {x.citations:,} times  {x.scope}  {x.name}" for x in report.promotions],
    }
    headings = ("At or over budget", "Stale and unused", "Contradicting a record or page", "Worth promoting")
    return [
        "\n  ".join([f"{heading}: {report.totals[name]:,}", *lines[:MOST_SHOWN]])
        for heading, (name, lines) in zip(headings, sections.items(), strict=True)
    ]
