"""graphmem merges"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.common import DEFAULT_TENANT, Json, Tenant, session, show
from graphmem.model.memory import Standing

if TYPE_CHECKING:
    from graphmem.api.views import DecisionView, MergeView, RecordView
    from graphmem.resolve.review import Decision
    from graphmem.store.writer import Writer

app = typer.Typer()

Which = Annotated[str, typer.Argument(metavar="ID", help="The pair's id, from `graphmem merges list`.")]
Entity = Annotated[str, typer.Argument(help="An entity's id.")]


@app.command("list")
def list_all(
    status: Annotated[list[Standing] | None, typer.Option(help="Default: pending and merged.")] = None,
    about: Annotated[str | None, typer.Option(metavar="ID", help="Only the pairs of this entity.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="Pairs on a page.")] = 50,
    cursor: Annotated[str | None, typer.Option(help="Where the page before ended.")] = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """List pairs with their reasons, the pending first."""
    from graphmem.api.views import MergeView, Page
    from graphmem.resolve import review
    from graphmem.store.audit import record_read
    from graphmem.store.gate import Gate
    from graphmem.store.paging import Paging

    with session(tenant) as (database, caller):
        found = review.list_ties(Gate(database.read, caller), status or [], about, Paging(limit, cursor, count=True))
        shown = {end.id: end.version for tie in found.items for end in (tie.left, tie.right)}
        record_read(database, caller, "merge.list", shown)
    page = Page[MergeView](items=list(map(MergeView.of, found.items)), next=found.next, total=found.total)
    more = [f"{len(page.items):,} of {page.total:,} shown. For the next, add --cursor {page.next}"] * bool(page.next)
    text = "\n".join([*map(_described, page.items), *more]) or f"The tenant {tenant} has no such pairs."
    show(as_json, page.model_dump(mode="json"), text)


@app.command()
def approve(pair: Which, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Merge a pending pair."""
    from graphmem.resolve import review

    _decide("merge.approve", lambda writer: review.approve(writer, pair), tenant, as_json)


@app.command()
def reject(pair: Which, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Keep a pending pair apart. No import proposes it again."""
    from graphmem.resolve import review

    _decide("merge.reject", lambda writer: review.separate(writer, pair), tenant, as_json)


@app.command()
def undo(pair: Which, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Separate a merged pair. No import merges it again."""
    from graphmem.resolve import review

    _decide("merge.undo", lambda writer: review.separate(writer, pair), tenant, as_json)


@app.command()
def add(
    left: Entity,
    right: Entity,
    reason: Annotated[str | None, typer.Option(help="Why they are the same.")] = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Merge two entities, whatever was decided about them before."""
    from graphmem.resolve import review

    _decide("merge.add", lambda writer: review.add(writer, left, right, reason, None), tenant, as_json)


def _decide(action: str, decide: Callable[[Writer], Decision], tenant: str, as_json: bool) -> None:
    from graphmem.api.views import DecisionView
    from graphmem.model.changes import Commit
    from graphmem.store.audit import record_read
    from graphmem.store.writer import write

    def work(writer: Writer) -> DecisionView:
        return DecisionView.of_decision(decide(writer), commit.id if writer.scopes else None)

    commit = Commit(action)
    with session(tenant) as (database, caller):
        view = write(database, caller, commit, work)
        if not view.commit:
            record_read(database, caller, f"{action} (no change)", {}, [view.left.id, view.right.id])
    others = [each for each in view.closed if {each.left.id, each.right.id} != {view.left.id, view.right.id}]
    lines = [f"Also closed ({x.status}): {_named(x.left)} and {_named(x.right)}" for x in others]
    ending = f"Commit {view.commit}" if view.commit else "It was already so."
    show(as_json, view.model_dump(mode="json"), "\n".join([_described(view), *lines, ending]))


def _described(merge: MergeView) -> str:
    records = (
        f"  {each.id}  {_named(each)}{': ' * bool(each.traits)}{'; '.join(each.traits.values())}"
        for each in (merge.left, merge.right)
    )
    return "\n".join([f"{merge.id}  {merge.status} {merge.confidence:.0%}: {merge.reason}", *records])


def _named(record: RecordView) -> str:
    return f"{record.name} ({', '.join(filter(None, (record.type, record.source, record.origin)))})"
