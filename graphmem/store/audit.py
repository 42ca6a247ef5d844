"""The audit trail: who read or wrote which memories, and never their content."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from pydantic import BaseModel

from graphmem.model.caller import Caller
from graphmem.model.clock import now
from graphmem.model.ids import new_id
from graphmem.store.database import Database
from graphmem.store.paging import Listing, Paging
from graphmem.store.properties import native
from graphmem.store.queries import SYSTEM, Row

UNKNOWN_VERSION = 0  # the memory was only named, as the other end of a link


class AuditRecord(BaseModel):
    id: str
    at: datetime
    action: str
    user: str | None = None
    agent: str | None = None
    key: str | None = None
    conversation: str | None = None
    branch: str | None = None
    commit: str | None = None
    memories: list[str] = []
    versions: list[int] = []
    links: list[str] = []
    targets: list[str] = []  # the keys or principals that an administrator changed


def author(caller: Caller) -> Row:
    return {name: getattr(caller, name) for name in ("tenant", "principal", "agent", "key", "conversation", "branch")}


def entry(caller: Caller, action: str, versions: Mapping[str, int], **details: object) -> Row:
    memories = {"memories": list(versions), "versions": list(versions.values())}
    return author(caller) | memories | {"id": new_id(), "at": now(), "action": action} | details


def record_read(
    database: Database, caller: Caller, action: str, versions: Mapping[str, int], also: Iterable[str] = ()
) -> str:
    """Written before the answer is given: a read that cannot be audited fails. Returns the record's id."""
    record = entry(caller, action, dict.fromkeys(also, UNKNOWN_VERSION) | dict(versions))
    database.append(SYSTEM["record_audit"], audit=record)
    return str(record["id"])


def search_audit(
    database: Database, tenant: str, paging: Paging, *, memory: str | None, user: str | None, agent: str | None
) -> Listing[AuditRecord]:
    conditions = {"tenant": tenant, "memory": memory, "user": user, "agent": agent}
    rows = database.read(SYSTEM["search_audit"], **conditions, **paging.parameters())
    return paging.listing(rows, lambda row: AuditRecord.model_validate(native(row)))
