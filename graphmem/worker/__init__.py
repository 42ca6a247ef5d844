"""The job loop. Any number of workers can share one store."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from graphmem.model.errors import Unavailable
from graphmem.store import jobs
from graphmem.store.database import Database
from graphmem.store.derived import fill_vectors
from graphmem.text.embedder import Embedder

IDLE_SECONDS = 0.5
_log = logging.getLogger(__name__)


def work(database: Database, embedder: Embedder, stop: Event) -> None:
    """Run jobs until told to stop, and outlast any outage of Neo4j."""
    while not stop.is_set():
        try:
            busy = _run_one(database, embedder, None)
        except Unavailable:
            busy = 0
        except Exception:
            _log.exception("The worker could not take a job")
            busy = 0
        if not busy:
            stop.wait(IDLE_SECONDS)


@contextmanager
def in_background(database: Database, embedder: Embedder) -> Iterator[None]:
    stop = Event()
    thread = Thread(target=work, args=(database, embedder, stop), name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def drain(database: Database, embedder: Embedder, spaces: list[str], advance: Callable[[int], None]) -> None:
    """Run these spaces' jobs until none is due."""
    while done := _run_one(database, embedder, spaces):
        advance(done)


def _run_one(database: Database, embedder: Embedder, spaces: list[str] | None) -> int:
    """Returns how many memories the job held."""
    if not (job := jobs.lease(database, spaces)):
        return 0
    try:
        fill_vectors(database.write, job.memories, embedder.embed)
    except Exception as error:
        _log.warning("Job %s failed with %s, on attempt %d", job.id, type(error).__name__, job.attempts)
        jobs.fail(database, job, error)
    else:
        jobs.finish(database, job)
    return len(job.memories)
