"""/v1/commits"""

from typing import Annotated

from fastapi import APIRouter, Query

from graphmem.api.visit import Visiting
from graphmem.govern.report import RevertReport
from graphmem.govern.revert import revert
from graphmem.model.fields import Body
from graphmem.store.audit import record_read

router = APIRouter(prefix="/v1", tags=["commits"])


class Reverting(Body):
    dry_run: bool = False


@router.post("/commits/{id}/revert")
def revert_commit(
    id: str,
    visit: Visiting,
    asked: Reverting | None = None,
    dry_run: Annotated[bool, Query(description="Report, and change nothing. It may be in the body instead.")] = False,
) -> RevertReport:
    """Undo a commit with a new one. What others have changed since stays, and is listed in `conflicts`."""
    preview = dry_run or bool(asked and asked.dry_run)
    report = revert(visit.database, visit.caller, id, dry_run=preview, embed=visit.embedder.embed)
    record_read(visit.database, visit.caller, "revert.report", {}, report.named())
    return report
