"""Audits refused requests, by their route's template and their ids. The store is not asked what an id is."""

import re

from fastapi import Request
from fastapi.security.utils import get_authorization_scheme_param

from graphmem.access.keys import id_in, opens
from graphmem.model.accounts import own_scope
from graphmem.model.caller import Caller
from graphmem.store import accounts, audit
from graphmem.store.database import Database

REFUSALS = frozenset({401, 403, 404, 409})
_ID = re.compile(r"[0-9a-f]{24}(-[0-9a-f]{12})?")
_NAMED_BY_CALLERS = ("/v1/conversations/", "/v1/tasks/", "/v1/users/")


def audit_refusal(request: Request, status: int) -> None:
    if not (route := request.scope.get("route")):
        return
    database, template = request.app.state.database, f"{request.method} {route.path}"
    named = () if route.path.startswith(_NAMED_BY_CALLERS) else map(str, request.path_params.values())
    ids = list(filter(_ID.fullmatch, named))
    if caller := getattr(request.state, "caller", None):
        audit.record_refusal(database, caller, template, status, ids)
    elif holder := _holder(database, request):
        audit.record_refused_key(database, holder, template, status, ids)


def _holder(database: Database, request: Request) -> Caller | None:
    """Whose key it is, if it is genuine: it has ended, or it named the wrong person or none."""
    _, token = get_authorization_scheme_param(request.headers.get("Authorization"))
    found = accounts.credentials(database, id_, None) if (id_ := id_in(token)) else None
    if not found or not opens(token, key := found.key):
        return None
    person = found.person.id if found.person else None
    no_rights: frozenset[str] = frozenset()
    scope = own_scope(key, key.user)
    return Caller(
        tenant=key.tenant,
        own_scope=scope,
        reads=no_rights,
        writes=no_rights,
        agent=key.agent,
        principal=person,
        key=key.id,
    )
