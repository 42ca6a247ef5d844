"""The write path: one transaction writes a change, its history, its search entries and its audit record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel

from graphmem.model.caller import Caller, space_of
from graphmem.model.changes import ChangeSet, Commit
from graphmem.model.clock import now
from graphmem.model.errors import Forbidden, Invalid, Stale
from graphmem.model.ids import digest
from graphmem.model.memory import Memory
from graphmem.model.vocabulary import RESERVED_LINKS
from graphmem.store import audit, jobs
from graphmem.store.batch import Batch
from graphmem.store.database import Database
from graphmem.store.derived import Embed, derive
from graphmem.store.gate import Gate
from graphmem.store.properties import memory_from
from graphmem.store.queries import SYSTEM, WRITE, Run, T

# Neo4j has room for about 65,000 edge types. Past this many, a new type is kept in `_type` alone.
MOST_LINK_TYPES = 2000
OVERFLOW_LINK_TYPE = "RELATED_TO"

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Authored:
    """One version of a memory, and who wrote it."""

    memory: Memory
    principal: str | None
    agent: str | None

    def is_by(self, caller: Caller) -> bool:
        """A person is the same through any agent. An agent alone answers for all that it wrote, for whomever."""
        return self.principal == caller.principal if caller.principal else self.agent == caller.agent


class Writer:
    """One transaction of a commit."""

    def __init__(self, run: Run, caller: Caller, commit: Commit, link_types: set[str], embed: Embed | None) -> None:
        self.caller = caller
        self.commit = commit
        self.entered: set[str] = set()
        self.scopes: set[str] = set()  # those of them in which something changed
        self.saved: dict[str, Memory] = {}
        self._run = run
        self._link_types = link_types
        self._embed = embed

    @property
    def gate(self) -> Gate:
        """Reads inside the transaction."""
        return Gate(self._run, self.caller)

    def enter(self, scope: str | None) -> str:
        """Require the right to write there. A scope that only a pattern covers may be new, so it is opened to read."""
        self.entered.add(scope := self.caller.writable(scope))
        if scope not in self.caller.reads:
            self.caller = replace(self.caller, reads=self.caller.reads | {scope})
        return scope

    def lock(self, *names: str) -> None:
        self._run(WRITE["lock"], ids=sorted(names))

    def lock_memories(self, ids: Iterable[str]) -> None:
        if wanted := sorted(ids):
            self._run(WRITE["lock_memories"], ids=wanted, spaces=self.caller.spaces)

    def authored(self, id_: str) -> list[Authored]:
        """Oldest first."""
        rows = self._run(WRITE["authored_versions"], id=id_)
        return [Authored(memory_from(row["memory"]), row["principal"], row["agent"]) for row in rows]

    def apply(self, changes: ChangeSet) -> None:
        if changes:
            self.send(Batch(changes, self.caller.tenant, self.commit))

    def send(self, batch: Batch) -> None:
        self.scopes |= set(map(self.enter, batch.scopes))
        for labels, rows in batch.created.items():
            self._run(WRITE["create_memories"], labels=list(labels), rows=rows)
        if batch.revised and self._run(WRITE["revise_memories"], rows=batch.revised)[0]["revised"] < len(batch.revised):
            raise Stale("A memory changed while this was being written; try again.")
        self._relink(batch)
        self._derive(batch)
        self.saved |= {each.after.id: each.after for each in batch.revisions}
        self._record(batch)

    def _derive(self, batch: Batch) -> None:
        jobs.enqueue(self._run, self.caller, jobs.EMBED, derive(self._run, batch.entries, self._embed))

    def _relink(self, batch: Batch) -> None:
        stamp = {"commit": self.commit.id, "now": now()}
        if batch.closed:
            self._run(WRITE["close_links"], rows=batch.closed, **stamp)
        for type_, rows in batch.links.items():
            self._run(WRITE["create_links"], type=self._edge_type(type_), rows=rows, **stamp)
        if batch.withdrawn:
            self._run(
                WRITE["withdraw_references"], ids=batch.withdrawn, commit=self.commit.id, spaces=self.caller.spaces
            )
        if batch.references:
            self._run(WRITE["save_references"], rows=batch.references, commit=self.commit.id)

    def _edge_type(self, type_: str) -> str:
        if type_ not in self._link_types:
            self._link_types.update(row["type"] for row in self._run(WRITE["link_types"]))
        has_room = len(self._link_types) < MOST_LINK_TYPES
        return type_ if has_room or type_ in self._link_types or type_ in RESERVED_LINKS else OVERFLOW_LINK_TYPE

    def _record(self, batch: Batch) -> None:
        commit, scopes = self.commit, sorted(self.scopes)
        about = {"id": commit.id, "action": commit.action, "status": "open" if commit.batched else "done", "at": now()}
        self._run(
            WRITE["record_commit"],
            commit=audit.author(self.caller) | about | dict(commit.details),
            audit=audit.entry(self.caller, commit.action, batch.versions, commit=commit.id, links=batch.link_ids),
            scopes=scopes,
            spaces=[space_of(self.caller.tenant, scope) for scope in scopes],
        )


def write(database: Database, caller: Caller, commit: Commit, work: Callable[[Writer], T]) -> T:
    """One batch of a commit. Vectors follow from the backlog."""
    return database.transact(lambda run: work(Writer(run, caller, commit, database.link_types, None)))


def finish_commit(database: Database, commit: Commit, status: str) -> bool:
    """Mark a batched commit done or abandoned, and say whether it wrote anything."""
    return bool(database.write(WRITE["finish_commit"], id=commit.id, status=status))


@dataclass(frozen=True)
class Request:
    """A write over the API: a commit of its own, embedded at once, and done only once for each idempotency key."""

    database: Database
    caller: Caller
    embed: Embed
    idempotency_key: str | None = None
    fingerprint: str = ""  # of what was asked, to tell a retry from another request under the same key

    def write(self, action: str, answer_type: type[Answer], work: Callable[[Writer], Answer]) -> Answer:
        def attempt(run: Run) -> Answer:
            writer = Writer(run, self.caller, Commit(action), self.database.link_types, self.embed)
            answer = self._once(run, writer, answer_type, work) if self.idempotency_key else work(writer)
            if not writer.scopes:  # it was a repeat, or all was already as asked; the answer still shows a memory
                shown = {str(getattr(answer, "id", "")): getattr(answer, "version", audit.UNKNOWN_VERSION)}
                run(SYSTEM["record_audit"], audit=audit.entry(self.caller, f"{action} (no change)", shown))
            return answer

        return self.database.transact(attempt)

    def _once(self, run: Run, writer: Writer, answer_type: type[Answer], work: Callable[[Writer], Answer]) -> Answer:
        caller = self.caller
        id_ = digest(space_of(caller.tenant, caller.own_scope), caller.agent, self.idempotency_key)
        receipt = run(WRITE["take_receipt"], id=id_, now=now())[0]
        if receipt["request"] is None:
            answer = work(writer)
            kept = {"spaces": [space_of(caller.tenant, s) for s in writer.entered], "memories": list(writer.saved)}
            run(WRITE["fill_receipt"], id=id_, request=self.fingerprint, response=answer.model_dump_json(), **kept)
            return answer
        if receipt["request"] != self.fingerprint:
            raise Invalid("Idempotency-Key: this key was already used for a different request.")
        if not set(receipt["spaces"]) <= set(caller.spaces):
            raise Forbidden("This request was already done, in a scope that this key may not read.")
        return answer_type.model_validate_json(receipt["response"])
