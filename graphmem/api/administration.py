"""/v1/me, /v1/users and /v1/stats"""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from graphmem.access.users import grant, grants_of
from graphmem.api.views import Page, Stats
from graphmem.api.visit import Visiting
from graphmem.model.accounts import Person
from graphmem.model.caller import Role
from graphmem.model.fields import Body, Id, example
from graphmem.store import graph

router = APIRouter(prefix="/v1", tags=["administration"])


class Grants(Body):
    model_config = example({"read": ["org", "customer:*"], "write": ["team:sales"]})

    read: list[str] = Field(default=[], max_length=10_000)
    write: list[str] = Field(default=[], max_length=10_000)
    entity: Id | None = Field(default=None, description="The entity that stands for this person.")


class User(Grants):
    model_config = example({"id": "ana", "read": ["org"], "write": ["team:sales"]})

    id: str = Field(description="`*` is everyone.")

    def person(self) -> Person:
        return Person(user=self.id, read=self.read, write=self.write, entity=self.entity)


class Users(Body):
    model_config = example({"users": [{"id": "*", "read": ["org"]}, {"id": "ana", "write": ["team:sales"]}]})

    users: list[User] = Field(max_length=10_000)


class Me(BaseModel):
    tenant: str
    user: str | None
    agent: str | None
    entity: str | None = Field(description="The entity that stands for this person, if the caller may read it.")
    own_scope: str = Field(description="Where writes go by default.")
    reads: list[str]
    writes: list[str] = Field(description="Scopes and patterns.")
    roles: list[Role]


@router.get("/me")
def get_me(visit: Visiting) -> Me:
    """Who the caller is, and what it may do."""
    caller = visit.caller
    entity = next(iter(visit.gate().memories(filter(None, [caller.entity]))), None)
    who = {name: getattr(caller, name) for name in ("tenant", "user", "agent", "own_scope")}
    return Me(
        **who, entity=entity, reads=sorted(caller.reads), writes=sorted(caller.writes), roles=sorted(caller.roles)
    )


@router.put("/users/{id}")
def put_user(id: str, grants: Grants, visit: Visiting) -> User:
    """Replace a person's grants, which apply when a delegated key acts for them. Needs the admin role."""
    user = User(id=id, **grants.model_dump())
    grant(visit.database, visit.caller, [user.person()])
    return user


@router.put("/users")
def put_users(batch: Users, visit: Visiting) -> Page[User]:
    """The same for many people: all or none."""
    grant(visit.database, visit.caller, [user.person() for user in batch.users])
    return Page(items=batch.users)


@router.get("/users/{id}")
def get_user(id: str, visit: Visiting) -> User:
    person = grants_of(visit.database, visit.caller, id)
    return visit.audited("user.read", User(id=id, read=person.read, write=person.write, entity=person.entity))


@router.get("/stats")
def get_stats(visit: Visiting) -> Stats:
    """Counts within the caller's scopes."""
    gate = visit.gate()
    memories, links = graph.counts(gate)
    return visit.audited("stats", Stats(memories=memories, links=links, backlog=graph.backlog(gate)))
