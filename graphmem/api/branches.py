"""/v1/branches"""

from fastapi import APIRouter
from pydantic import Field

from graphmem.api.review import MAY_BE_HELD
from graphmem.api.views import Page
from graphmem.api.visit import DryRun, Paged, Visiting, page_of
from graphmem.govern import branches
from graphmem.govern.branches import BranchView, MergeReport
from graphmem.govern.survey import BranchDiff
from graphmem.model.branches import Side
from graphmem.model.fields import Body, Line, Scope, example
from graphmem.store import branches as stored

router = APIRouter(prefix="/v1", tags=["branches"])


class NewBranch(Body):
    model_config = example({"name": "new-crm"})

    name: Line
    scope: Scope | None = Field(default=None, description="Who can use it. Default: the caller's own scope.")


class Merging(Body):
    prefer: Side | None = Field(default=None, description="Whose change stands where both have changed one thing.")
    dry_run: bool = False


@router.post("/branches", status_code=201)
def add_branch(new: NewBranch, visit: Visiting) -> BranchView:
    """Any request that names it in `X-Graphmem-Branch` then reads and writes on it."""
    return BranchView.of(branches.create(visit.database, visit.caller, new.name, new.scope))


@router.get("/branches")
def list_branches(visit: Visiting, page: Paged) -> Page[BranchView]:
    found = stored.list_branches(visit.gate(), page)
    return visit.audited("branch.list", page_of(found, list(map(BranchView.of, found.items))))


@router.get("/branches/{id}/diff")
def diff_branch(id: str, visit: Visiting) -> BranchDiff:
    """What merging it would change, and what conflicts. A branch is known by its name or its id."""
    return branches.diff(visit.database, visit.caller, id)


@router.post("/branches/{id}/merge", responses=MAY_BE_HELD)
def merge_branch(id: str, visit: Visiting, asked: Merging | None = None, dry_run: DryRun = False) -> MergeReport:
    """As one commit on main. While a conflict stands, nothing is written, and `merged` is false."""
    asked = asked or Merging()
    preview = dry_run or asked.dry_run
    return branches.merge(visit.database, visit.caller, id, asked.prefer, dry_run=preview, embed=visit.embedder.stored)


@router.delete("/branches/{id}")
def drop_branch(id: str, visit: Visiting) -> BranchView:
    """With all that was not merged. This cannot be undone."""
    return BranchView.of(branches.drop(visit.database, visit.caller, id))
