"""The read gate: every query that returns memory runs here, with the caller's spaces."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from graphmem.model.caller import Caller
from graphmem.model.clock import ALWAYS, now, ticks
from graphmem.model.errors import NotFound
from graphmem.model.memory import Kind, Memory
from graphmem.store.properties import memory_from
from graphmem.store.queries import READ, Row, Run


@dataclass(frozen=True)
class Gate:
    """One caller's view of the graph at one moment."""

    _run: Run
    caller: Caller
    as_of: datetime | None = None
    with_ended: bool = False  # also what had stopped being true by then

    @cached_property
    def moment(self) -> datetime:
        return self.as_of or now()

    def ask(self, name: str, **parameters: object) -> list[Row]:
        at = ticks(self.moment)
        after = ALWAYS if self.with_ended else at
        return self._run(READ[name], spaces=self.caller.spaces, at=at, after=after, **parameters)

    def memory(self, id_: str, kind: Kind | None = None) -> Memory:
        """A hidden memory answers exactly as a missing one."""
        return self.each([id_], kind)[0]

    def each(self, ids: Iterable[str], kind: Kind | None = None) -> list[Memory]:
        """All of these memories, or an error."""
        wanted = dict.fromkeys(ids)
        return self.required(self.memories(wanted).values(), len(wanted), kind)

    def required(self, memories: Iterable[Memory], count: int, kind: Kind | None) -> list[Memory]:
        found = [
            memory
            for memory in memories
            if kind in (None, memory.kind) and not (self.as_of and memory.since > ticks(self.as_of))
        ]
        if len(found) < count:
            raise NotFound(f"No such {kind or 'memory'}.")
        return found

    def memories(self, ids: Iterable[str]) -> dict[str, Memory]:
        nodes = self.ask("memories", ids=wanted)[0]["memories"] if (wanted := list(ids)) else []
        return {memory.id: memory for memory in self.restored(nodes)}

    def versions(self, ids: list[str]) -> list[Memory]:
        """Earlier versions, oldest first."""
        return [memory_from(row["memory"]) for row in self.ask("versions", ids=ids)] if ids else []

    def restored(self, nodes: Iterable[Row]) -> list[Memory]:
        """These nodes as memories, with the content that they had at the moment asked about."""
        memories = [memory_from(node) for node in nodes]
        if not (moment := self.as_of):
            return memories
        versions = self.versions([each.id for each in memories if each.state_from and each.state_from > moment])
        return [each.as_of(moment, [version for version in versions if version.id == each.id]) for each in memories]
