"""/v1/recall and /v1/recalls"""

from fastapi import APIRouter

from graphmem.api.visit import Visiting
from graphmem.govern.recalls import Feedback, PastRecall, Recalls
from graphmem.recall import recall
from graphmem.recall.explanation import Explanation
from graphmem.recall.request import RecallRequest, Recollection

router = APIRouter(prefix="/v1", tags=["recall"])


@router.post("/recall")
def recall_context(request: RecallRequest, visit: Visiting) -> Recollection:
    """A context to paste into a prompt, or "" if nothing that the caller may read bears on the query."""
    return recall(visit.database, visit.embedder, visit.caller, request)


@router.get("/recalls/{id}")
def get_recall(id: str, visit: Visiting) -> PastRecall:
    """The very versions that a recall returned. For whoever asked it, and for auditors."""
    return Recalls(visit.database, visit.caller).show(id)


@router.get("/recalls/{id}/trace")
def trace_recall(id: str, visit: Visiting) -> Explanation:
    """Why it ran, what each route nominated, the parts of each score, and what was dropped and why."""
    return Recalls(visit.database, visit.caller).trace(id)


@router.post("/recalls/{id}/feedback")
def give_feedback(id: str, feedback: Feedback, visit: Visiting) -> PastRecall:
    """Say which of its items were used, helpful or wrong. That informs ranking and forgetting."""
    return Recalls(visit.database, visit.caller).give(id, feedback)
