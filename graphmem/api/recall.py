"""/v1/recall"""

from fastapi import APIRouter

from graphmem.api.visit import Visiting
from graphmem.recall import recall
from graphmem.recall.request import RecallRequest, Recollection

router = APIRouter(prefix="/v1", tags=["recall"])


@router.post("/recall")
def recall_context(request: RecallRequest, visit: Visiting) -> Recollection:
    """A context to paste into a prompt, or "" if nothing that the caller may read bears on the query."""
    return recall(visit.database, visit.embedder, visit.caller, request)
