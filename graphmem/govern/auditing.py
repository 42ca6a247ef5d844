"""What an auditor does with the trail, and the upkeep that seals it and ends its retention."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta

from pydantic import BaseModel

from graphmem.model.caller import Caller, Role
from graphmem.model.clock import now
from graphmem.model.errors import Invalid, Stale
from graphmem.store import audit, expiring, seals, verifying
from graphmem.store.audit import AuditFilter, AuditRecord, record_read
from graphmem.store.database import Database
from graphmem.store.paging import Listing, Paging
from graphmem.store.policies import policy_of
from graphmem.store.verifying import Verification

_log = logging.getLogger(__name__)


class Sealed(BaseModel):
    sealed: int
    expired: int


def search(database: Database, auditor: Caller, only: AuditFilter, paging: Paging) -> Listing[AuditRecord]:
    auditor.require(Role.AUDITOR)
    found = audit.search_audit(database, auditor.tenant, only, paging)
    record_read(database, auditor, "audit.read", {})
    return found


def export(database: Database, auditor: Caller, only: AuditFilter) -> Iterator[str]:
    """JSON Lines, oldest first, of what was written by now."""
    auditor.require(Role.AUDITOR)
    record_read(database, auditor, "audit.export", {})
    seals.seal(database, auditor.tenant)
    records = audit.in_order(database, auditor.tenant, replace(only, until=only.until or now()))
    return (f"{record.model_dump_json(exclude_none=True)}\n" for record in records)


def verify(database: Database, auditor: Caller, head: str | None) -> Verification:
    """Its own record is written first, so that the head which it gives covers everything."""
    auditor.require(Role.AUDITOR)
    known = None if head is None else _parsed(head)
    record_read(database, auditor, "audit.verify", {})
    seals.seal(database, auditor.tenant)
    return verifying.verify(database, auditor.tenant, known)


def seal(database: Database, auditor: Caller, *, accept_late: bool) -> Sealed:
    auditor.require(Role.AUDITOR)
    record_read(database, auditor, "audit.accept_late" if accept_late else "audit.seal", {})
    sealed = seals.seal(database, auditor.tenant, late_too=accept_late)
    return Sealed(sealed=sealed, expired=_expire(database, auditor.tenant))


def seal_all(database: Database) -> None:
    _for_each_tenant(database, seals.seal)


def expire_all(database: Database) -> None:
    _for_each_tenant(database, _expire)


def _for_each_tenant(database: Database, work: Callable[[Database, str], int]) -> None:
    for tenant in seals.tenants(database):
        try:
            work(database, tenant)
        except Stale as error:
            _log.warning("Tenant %s: %s", tenant, error)


def _expire(database: Database, tenant: str) -> int:
    days = policy_of(database, tenant).audit_days
    return expiring.expire(database, tenant, now() - timedelta(days=days)) if days else 0


def _parsed(head: str) -> tuple[int, str]:
    if not (found := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", head.strip())):
        raise Invalid("head: pass it as an earlier check gave it: a number, a colon, and 64 hexadecimal digits.")
    return int(found[1]), found[2]
