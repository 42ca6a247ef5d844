"""The write path: one transaction writes a change, its history, its search entries and its audit record."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel

from graphmem.model.caller import Caller, space_of
from graphmem.model.changes import ChangeSet, Commit, Revision
from graphmem.model.clock import now, ticks
from graphmem.model.errors import Forbidden, Invalid, Stale
from graphmem.model.ids import digest
from graphmem.model.memory import Link, Memory
from graphmem.model.vocabulary import RESERVED_LINKS
from graphmem.store import audit, jobs
from graphmem.store.database import Database
from graphmem.store.derived import Embed, derive
from graphmem.store.gate import Gate
from graphmem.store.properties import labels_of, link_properties, memory_properties, reference_properties
from graphmem.store.queries import SYSTEM, WRITE, Run, T

# Neo4j has room for about 65,000 edge types. Past this many, a new type is kept in `_type` alone.
MOST_LINK_TYPES = 2000
OVERFLOW_LINK_TYPE = "RELATED_TO"

Answer = TypeVar("Answer", bound=BaseModel)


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

    def apply(self, changes: ChangeSet) -> None:
        if not changes:
            return
        self.scopes |= set(map(self.enter, changes.scopes()))
        revisions = [self._stamped(each) for each in changes.revisions]
        self._create([each.after for each in revisions if not each.before])
        self._revise(revisions)
        self._relink(changes)
        jobs.enqueue(self._run, self.caller, jobs.EMBED, derive(self._run, self.caller.tenant, revisions, self._embed))
        self.saved |= {each.after.id: each.after for each in revisions}
        self._record(changes, {each.after.id: each.after.version for each in revisions})

    def _stamped(self, revision: Revision) -> Revision:
        before, after = revision.before, replace(revision.after, commit=self.commit.id)
        return Revision(before, replace(after, version=before.version + 1, revised_at=now()) if before else after)

    def _create(self, memories: list[Memory]) -> None:
        by_labels = defaultdict(list)
        for memory in memories:
            by_labels[labels_of(memory)].append(memory_properties(memory, self.caller.tenant))
        for labels, rows in by_labels.items():
            self._run(WRITE["create_memories"], labels=list(labels), rows=rows)

    def _revise(self, revisions: list[Revision]) -> None:
        rows = [
            {
                "properties": memory_properties(each.after, self.caller.tenant),
                "labels": list(labels_of(each.after)),
                "dropped_labels": list(set(labels_of(each.before)) - set(labels_of(each.after))),
            }
            for each in sorted(revisions, key=lambda each: each.after.id)
            if each.before
        ]
        if rows and self._run(WRITE["revise_memories"], rows=rows)[0]["revised"] != len(rows):
            raise Stale("A memory changed while this was being written; try again.")

    def _relink(self, changes: ChangeSet) -> None:
        stamp = {"commit": self.commit.id, "now": now()}
        closed = [
            {"id": link.id, "start": link.start, "valid_to": at, "until": ticks(at)} for link, at in changes.closed
        ]
        if closed:
            self._run(WRITE["close_links"], rows=closed, **stamp)
        by_type: dict[str, list[Link]] = defaultdict(list)
        for link in changes.links:
            by_type[link.type].append(link)
        for type_, links in by_type.items():
            rows = [link_properties(link, self.caller.tenant) for link in links]
            self._run(WRITE["create_links"], type=self._edge_type(type_), rows=rows, **stamp)
        if changes.withdrawn:
            self._run(WRITE["withdraw_references"], ids=[each.id for each in changes.withdrawn])
        if changes.references:
            rows = [reference_properties(each, self.caller.tenant) for each in changes.references]
            self._run(WRITE["save_references"], rows=rows)

    def _edge_type(self, type_: str) -> str:
        if type_ not in self._link_types:
            self._link_types.update(row["type"] for row in self._run(WRITE["link_types"]))
        has_room = len(self._link_types) < MOST_LINK_TYPES
        return type_ if has_room or type_ in self._link_types or type_ in RESERVED_LINKS else OVERFLOW_LINK_TYPE

    def _record(self, changes: ChangeSet, versions: dict[str, int]) -> None:
        links = [*changes.links, *(link for link, _ in changes.closed)]
        ends = dict.fromkeys((end for link in links for end in (link.start, link.end)), audit.UNKNOWN_VERSION)
        action, status = self.commit.action, "open" if self.commit.batched else "done"
        scopes = sorted(self.scopes)
        self._run(
            WRITE["record_commit"],
            commit=audit.author(self.caller) | {"id": self.commit.id, "action": action, "status": status, "at": now()},
            audit=audit.entry(self.caller, action, ends | versions, commit=self.commit.id, links=[x.id for x in links]),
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
