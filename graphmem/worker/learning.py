"""The jobs that learn from turns."""

import logging

from graphmem.learn.learner import Learner
from graphmem.store import jobs
from graphmem.store.database import Database

_log = logging.getLogger(__name__)


def learn_some(database: Database, learner: Learner, spaces: list[str] | None = None) -> int:
    """One step of the conversation that has waited longest. Returns how many turns it took."""
    if not (job := jobs.lease(database, spaces, kind=jobs.LEARN)):
        return 0
    try:
        return max(1, len(learner.step(job.id)))
    except Exception as error:
        _log.warning("Job %s failed with %s, on attempt %d", job.id, type(error).__name__, job.attempts)
        jobs.fail(database, job, error)
        return 1
