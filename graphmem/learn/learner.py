"""Works through a conversation's waiting turns, in order."""

from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from itertools import takewhile

from graphmem.access.callers import key_holder
from graphmem.model.caller import Caller
from graphmem.model.errors import Forbidden, Unauthenticated
from graphmem.model.memory import Memory, Status
from graphmem.model.turns import Decision, Verdict
from graphmem.settings import Settings
from graphmem.store import turns
from graphmem.store.database import Database
from graphmem.store.derived import vector_rows
from graphmem.store.turns import LearningWriter, Waiting
from graphmem.text.embedder import Embedder

TURNS_AT_ONCE = 40


class Learner:
    def __init__(self, settings: Settings, database: Database, embedder: Embedder) -> None:
        self.retention = timedelta(days=settings.turn_retention_days)
        self._database = database
        self._embed = lru_cache(maxsize=512)(embedder.embed)  # a sentence is often its turn, and then its memory

    def step(self, job: str) -> list[str]:
        """Learn from the next few turns that one caller posted. Returns their ids, or none if none waits."""
        if not (waiting := turns.waiting(self._database, job, TURNS_AT_ONCE)):
            return []
        first = waiting[0]
        batch = list(takewhile(lambda each: (each.key, each.user) == (first.key, first.user), waiting))
        try:
            self._learn(job, self._poster(first), batch)
        except (Unauthenticated, Forbidden):
            self._pass_over(job, batch, "Its poster may no longer write to its scope.")
        return [each.id for each in batch]

    def catch_up(self, job: str, last: str) -> None:
        """Learn until this turn has been learned from."""
        while (done := self.step(job)) and last not in done:
            pass

    def _poster(self, waiting: Waiting) -> Caller:
        if not waiting.turn or not waiting.key:
            raise Unauthenticated
        caller = key_holder(self._database, waiting.key, waiting.user)
        scope = caller.writable(waiting.turn.scope)
        return replace(caller, conversation=waiting.turn.conversation, reads=caller.reads | {scope})

    def _pass_over(self, job: str, batch: list[Waiting], reason: str) -> None:
        decisions = {each.id: [_dropped(reason)] for each in batch}
        vectors = vector_rows([each.turn for each in batch if each.turn], self._embed)
        turns.finish(self._database.write, job, decisions, vectors)

    def _learn(self, job: str, caller: Caller, batch: list[Waiting]) -> None:
        said: list[Memory] = [each.turn for each in batch if each.turn and each.turn.status is Status.ACTIVE]
        vectors = vector_rows(said, self._embed)

        def work(writer: LearningWriter) -> None:
            if writer.claim(said[0].scope, said):
                writer.finish(job, {each.id: [_dropped("It says nothing.")] for each in batch}, vectors)

        turns.learn(self._database, caller, self._embed, work)


def _dropped(reason: str) -> Decision:
    return Decision(text="", verdict=Verdict.DROPPED, reason=reason)
