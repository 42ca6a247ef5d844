"""A small invented company, loaded through the same importer and write path as real data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import yaml
from pydantic import BaseModel

from graphmem.access.callers import authenticate
from graphmem.access.keys import NewKey, create_key, revoke_key
from graphmem.access.users import grant
from graphmem.ingest.options import ImportOptions
from graphmem.ingest.report import ImportReport
from graphmem.ingest.run import Door, import_files
from graphmem.memory.create import create_memory
from graphmem.memory.inputs import NewMemory
from graphmem.model.accounts import Person
from graphmem.model.caller import Caller
from graphmem.model.clock import now
from graphmem.model.ids import digest
from graphmem.recall import recall
from graphmem.recall.request import RecallRequest
from graphmem.store import graph
from graphmem.store.database import Database
from graphmem.store.paging import Paging
from graphmem.store.writer import Request, Writer
from graphmem.text.embedder import Embedder

_HERE = Path(__file__).parent


class _Colleague(BaseModel):
    role: str
    scopes: list[str]


class _Told(BaseModel):
    by: str
    about: str | None = None
    says: NewMemory


class _Question(BaseModel):
    query: str
    by: list[str]


class _Company(BaseModel):
    exports: dict[str, str]
    people: dict[str, _Colleague]
    memories: list[_Told]
    questions: list[_Question]


class _Written(BaseModel):
    id: str


class Answer(BaseModel):
    user: str
    role: str
    scopes: list[str]
    query: str
    context: str


@dataclass(frozen=True)
class Demo:
    database: Database
    embedder: Embedder
    admin: Caller

    def import_exports(self) -> Iterator[ImportReport]:
        admin = replace(self.admin, reads=self.admin.reads | set(_COMPANY.exports.values()))
        for folder, scope in _COMPANY.exports.items():
            paths = [_HERE / "exports" / folder]
            report = import_files(self.database, admin, paths, ImportOptions(scope=scope), [], Door())
            for file in report.files:
                file.path = Path(file.path).name
            yield report

    def tell_and_ask(self) -> list[Answer]:
        """One agent serves both people through a delegated key, which ends with the demo."""
        people = [Person(user=name, write=each.scopes) for name, each in _COMPANY.people.items()]
        grant(self.database, self.admin, people)
        wanted = NewKey(
            agent="assistant", write=["org", "team:*"], delegate=True, expires_at=now() + timedelta(hours=1)
        )
        key, token = create_key(self.database, self.admin, wanted)
        try:
            for told in _COMPANY.memories:
                caller = authenticate(self.database, token, told.by)
                request = Request(self.database, caller, self.embedder.stored, idempotency_key=digest(told.says.text))
                request.write("memory.create", _Written, partial(self._write, told))
            return [self._ask(token, user, each.query) for each in _COMPANY.questions for user in each.by]
        finally:
            revoke_key(self.database, self.admin, key.id)

    def _write(self, told: _Told, writer: Writer) -> _Written:
        gate = writer.gate
        subjects = graph.list_entities(gate, told.about, None, Paging(1)).items if told.about else []
        return _Written(id=create_memory(writer, told.says.model_copy(update={"about": [s.id for s in subjects]})).id)

    def _ask(self, token: str, user: str, query: str) -> Answer:
        answer = recall(
            self.database, self.embedder, authenticate(self.database, token, user), RecallRequest(query=query)
        )
        return Answer(user=user, query=query, context=answer.context, **_COMPANY.people[user].model_dump())


_COMPANY = _Company.model_validate(yaml.safe_load((_HERE / "company.yaml").read_text(encoding="utf-8")))
