"""Explains the store: its commits, what each changed, and why a memory is there."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Self

from pydantic import BaseModel, Field

from graphmem.govern.differences import LinkChange, MemoryChange, link_changes
from graphmem.model.caller import Caller
from graphmem.model.errors import NotFound
from graphmem.model.memory import Authority, Kind, Memory, Status
from graphmem.model.turns import Decision
from graphmem.model.vocabulary import DERIVED_FROM, SUPERSEDES
from graphmem.store import history
from graphmem.store.audit import record_read
from graphmem.store.database import Database
from graphmem.store.gate import Gate
from graphmem.store.history import CommitFilter, CommitView
from graphmem.store.paging import Listing, Paging


class CommitDetail(CommitView):
    memory_count: int
    link_count: int
    memories: list[MemoryChange] = Field(description="The first `limit`, each from the version that the commit found.")
    links: list[LinkChange]


class Step(BaseModel):
    commit: CommitView | None
    change: MemoryChange
    origin: str | None = Field(description="The file and line, or the page, of an imported version.")


class Relative(BaseModel):
    id: str
    kind: Kind
    text: str
    status: Status
    source: str

    @classmethod
    def of(cls, memory: Memory, **more: object) -> Self:
        return cls.model_validate({name: getattr(memory, name) for name in Relative.model_fields} | more)


class Evidence(Relative):
    conversation: str | None
    turn: str | None = Field(description="Its id as posted.")
    at: datetime
    decisions: list[Decision] = Field(description="Why this memory was learned from it.")


class Why(Relative):
    scope: str
    authority: Authority
    origin: str | None
    versions: list[Step] = Field(description="Oldest first.")
    evidence: list[Evidence] = Field(description="The turns that state it, while they are kept.")
    derived_from: list[Relative] = Field(description="What was folded into it, or what it was promoted or copied from.")
    derived: list[Relative]
    supersedes: list[Relative]
    superseded_by: list[Relative]


@dataclass(frozen=True)
class Historian:
    database: Database
    caller: Caller

    @property
    def _gate(self) -> Gate:
        return Gate(self.database.read, self.caller)

    def log(self, only: CommitFilter, memory: str | None, paging: Paging) -> Listing[CommitView]:
        ids = list({each.commit for each in self._versions(memory)}) if memory else None
        found = history.list_commits(self._gate, only, paging, ids)
        record_read(self.database, self.caller, "commit.list", {}, filter(None, [memory]))
        return found

    def show(self, id_: str, limit: int) -> CommitDetail:
        gate = self._gate
        commit, written = history.commit(gate, id_), history.written(gate, id_, limit)
        histories = gate.histories(written.memories)
        changes = [change for each in written.memories if (change := _change_by(id_, histories.get(each, [])))]
        links = link_changes(gate, written.links)
        ends = (end for link in links for end in (link.start, link.end))
        record_read(self.database, self.caller, "commit.read", {each.id: each.version for each in changes}, ends)
        counts = {"memory_count": written.memory_count, "link_count": written.link_count}
        return CommitDetail.model_validate(dict(commit) | counts | {"memories": changes, "links": links})

    def diff(self, id_: str, first: int | None, last: int | None) -> MemoryChange:
        """By default, from the version before the last."""
        versions = {each.version: each for each in self._versions(id_)}
        last = last or max(versions)
        first = max((each for each in versions if each < last), default=0) if first is None else first
        if last not in versions or (first and first not in versions):
            raise NotFound("This memory has no such version.")
        record_read(self.database, self.caller, "memory.diff", {id_: last})
        return MemoryChange.of(versions.get(first), versions[last])

    def why(self, id_: str) -> Why:
        versions, relatives = self._versions(id_), history.relatives(self._gate, id_)
        memory, commits = versions[-1], history.authors(self._gate, versions)

        def related(type_: str, outgoing: bool) -> list[Memory]:
            return [other for *link, other in relatives if link == [type_, outgoing]]

        sources = related(DERIVED_FROM, True)
        shown = {each.id: each.version for each in (memory, *(other for *_, other in relatives))}
        record_read(self.database, self.caller, "memory.why", shown)
        return Why.of(
            memory,
            **{name: getattr(memory, name) for name in ("scope", "authority", "origin")},
            versions=[
                Step(commit=commits.get(after.commit), change=MemoryChange.of(before, after), origin=after.origin)
                for before, after in pairwise([None, *versions])
                if after
            ],
            evidence=[_evidence(each, id_) for each in sources if each.kind is Kind.TURN],
            derived_from=[Relative.of(each) for each in sources if each.kind is not Kind.TURN],
            derived=list(map(Relative.of, related(DERIVED_FROM, False))),
            supersedes=list(map(Relative.of, related(SUPERSEDES, True))),
            superseded_by=list(map(Relative.of, related(SUPERSEDES, False))),
        )

    def _versions(self, id_: str) -> list[Memory]:
        if not (versions := self._gate.histories([id_]).get(id_)):
            raise NotFound("No such memory.")
        return versions


def _change_by(commit: str, versions: list[Memory]) -> MemoryChange | None:
    if not (own := [place for place, each in enumerate(versions) if each.commit == commit]):
        return None
    return MemoryChange.of(versions[own[0] - 1] if own[0] else None, versions[own[-1]])


def _evidence(turn: Memory, memory: str) -> Evidence:
    decisions = [each for each in turn.decisions if each.memory == memory]
    return Evidence.of(turn, conversation=turn.conversation, turn=turn.turn_id, at=turn.dated, decisions=decisions)
