"""Writes and turns that go on through a fault, and the proof that each was stored exactly once, and whole."""

import itertools
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from benchmarks.trials.rig import Rig, eventually, require


class Traffic:
    """A request that fails is sent again as it was, so in the end all are acknowledged."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._client = rig, rig.clients(rig.key(), retries=0)[0]
        self._host = self._client.add_entity("host", "trial-db", scope="org").id
        self._ticket = self._client.remember("Trial ticket", "event", scope="org").id
        self._abandoned = False
        self.facts, self.updates, self.turns = [], [], []

    @property
    def acknowledged(self) -> int:
        return len(self.facts) + len(self.updates) + len(self.turns)

    @contextmanager
    def flowing(self) -> Iterator[None]:
        stop = Event()
        self._ticket = eventually(lambda: self._new_ticket(secrets.token_hex(8)), "a ticket is made")
        kinds = ((self._fact, self.facts), (self._update, self.updates), (self._turn, self.turns))
        with ThreadPoolExecutor(len(kinds)) as pool:
            running = [pool.submit(self._repeat, *each, stop) for each in kinds]
            try:
                wanted = [len(done) + 2 for _, done in kinds]
                eventually(lambda: all(len(x) >= n for (_, x), n in zip(kinds, wanted, strict=True)), "traffic flows")
                yield
            except BaseException:
                self._abandoned = True
                raise
            finally:
                stop.set()
            for each in running:
                each.result()

    def require_each_once(self) -> None:
        count = self._rig.count
        facts = "WHERE m._value IN $marks MATCH (m)-[:ABOUT]->(:Host)"
        require(count(facts, marks=self.facts) == len(self.facts), "a fact is lost, doubled or has no link")
        require(count("WHERE m._attribute STARTS WITH 'setting_'") == len(self.facts), "a stray fact")
        require(count("WHERE m._text = 'Trial ticket' UNWIND m._updates AS each") == len(self.updates), "an update")
        require(count("WHERE m._turn_id IN $marks", marks=self.turns) == len(self.turns), "a turn is lost or doubled")

    def require_learned(self) -> None:
        eventually(lambda: not self._client.request("GET", "/v1/stats")["backlog"], "the backlog is empty", pause=1)
        require(not self._rig.count("WHERE m:Turn AND m._decisions IS NULL"), "a turn was never learned from")
        twice = "MATCH (m)-[:DERIVED_FROM]->(turn:Turn) WITH turn, m._text AS text, count(*) AS times WHERE times > 1"
        require(not self._rig.count(twice), "a turn was learned from twice")

    def _repeat(self, send: Callable[[str], object], done: list[str], stop: Event) -> None:
        for _ in itertools.takewhile(lambda _: not stop.wait(0.15), range(10_000)):
            mark = f"m{secrets.token_hex(4)}"
            eventually(lambda mark=mark: self._abandoned or send(mark), f"{mark} is acknowledged", pause=0.3)
            done.append(mark)

    def _new_ticket(self, key: str) -> str:
        return self._client.remember("Trial ticket", "event", scope="org", idempotency_key=key).id

    def _fact(self, mark: str) -> object:
        slot = {"about": [self._host], "attribute": f"setting_{mark[1:3]}", "value": mark}
        return self._client.remember(f"It is set to {mark}.", scope="org", idempotency_key=mark, **slot)

    def _update(self, mark: str) -> object:
        return self._client.add_update(self._ticket, text=f"Tried {mark}", idempotency_key=mark)

    def _turn(self, mark: str) -> object:
        turn = {"id": mark, "speaker": "Ana", "text": f"Always send the report for site {mark} to me as a PDF."}
        return self._client.add_turns(f"chat-{mark[1]}", [turn], scope="org")
