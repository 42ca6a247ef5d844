"""Requests, retries and paging, with no I/O: a plan yields its steps, and a client carries them out."""

import random
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from graphmem.model.errors import (
    Forbidden,
    GraphmemError,
    Held,
    Invalid,
    NotFound,
    Stale,
    TooMany,
    Unauthenticated,
    Unavailable,
)
from graphmem.model.ids import PASSING_KEY, new_id

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0  # seconds
PAGE = 100
_ERRORS: dict[int, type[GraphmemError]] = {
    **{each.status: each for each in (Unauthenticated, Forbidden, NotFound, Stale, TooMany)},
    **dict.fromkeys((400, 405, 413, 414, 422), Invalid),
    **dict.fromkeys((502, 503, 504), Unavailable),
}
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


@dataclass(frozen=True)
class Send:
    """It is answered with the response or the transport's error, and with how many retries are allowed."""

    method: str
    path: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Found:
    item: Any


T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
Plan = Generator[Send | Pause | Found, Any, T]


def ask(method: str, path: str, body: object = None, /, **query: object) -> Plan[Any]:
    """Only a GET is sent again if it may have arrived."""
    return exchange(method, path, method == "GET", json=body, params=query)


def write(method: str, path: str, body: object, key: str | None, /, **query: object) -> Plan[Any]:
    """Every retry has the same idempotency key, so it is done once."""
    return exchange(method, path, True, json=body, params=query, headers=once(key))


def once(key: str | None) -> dict[str, bytes]:
    return {"Idempotency-Key": (key or PASSING_KEY + new_id()).encode()}


def exchange(method: str, path: str, repeatable: bool, **options: Any) -> Plan[Any]:
    params = {name: _spelled(value) for name, value in given(options.get("params", {})).items()}
    body = to_jsonable_python(options.get("json"))
    request, attempt = Send(method, path, options | {"params": params or None, "json": body}), 0
    while True:
        outcome, retries = yield request
        if attempt >= retries or not _may_pass(outcome, repeatable):
            return _answer(outcome)
        yield Pause(_pause(outcome, attempt))
        attempt += 1


def paged(model: type[Model], path: str, /, **query: object) -> Plan[list[Model]]:
    """Each item is handed over as it comes, so the list is only there to give its type."""
    cursor = None
    while True:
        page = yield from ask("GET", path, limit=PAGE, cursor=cursor, **query)
        for item in page["items"]:
            yield Found(model.model_validate(item))
        if not (cursor := page["next"]):
            return []


def given(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def segment(id_: str) -> str:
    if "/" in id_ or id_ in ("", ".", ".."):
        raise Invalid(f"{id_[:60]!r} cannot be an id: it is part of an address, so it needs a name with no slash.")
    return quote(id_, safe="")


def _spelled(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else value


def _may_pass(outcome: httpx.Response | httpx.TransportError, repeatable: bool) -> bool:
    if isinstance(outcome, httpx.TransportError):
        return repeatable or isinstance(outcome, _NEVER_SENT)
    return outcome.status_code == TooMany.status or (repeatable and _ERRORS.get(outcome.status_code) is Unavailable)


def _pause(outcome: httpx.Response | httpx.TransportError, attempt: int) -> float:
    asked = outcome.headers.get("Retry-After", "") if isinstance(outcome, httpx.Response) else ""
    seconds = max(float(asked) if asked.isdecimal() else 0, FIRST_PAUSE * 2.0**attempt)
    return min(LONGEST_PAUSE, seconds * random.uniform(1, 1.25))


def _answer(outcome: httpx.Response | httpx.TransportError) -> Any:
    if isinstance(outcome, httpx.TransportError):
        place = outcome.request.url.netloc.decode()
        raise Unavailable(f"graphmem does not answer at {place}: {str(outcome) or type(outcome).__name__}") from outcome
    body = outcome.json() if outcome.headers.get("Content-Type", "").endswith(("/json", "+json")) else None
    if not outcome.is_success:
        detail = body.get("detail") if isinstance(body, dict) else None
        if outcome.status_code in (404, 405) and detail in (None, f"{outcome.reason_phrase}."):
            asked = f"{outcome.request.method} {outcome.request.url.path}"
            detail = f"There is no route {asked}. The client's url is the server's address, with no /v1 or /mcp."
        raise _ERRORS.get(outcome.status_code, GraphmemError)(
            detail or f"{outcome.status_code} {outcome.reason_phrase}"
        )
    if outcome.status_code == httpx.codes.ACCEPTED and body and "review" in body:
        raise Held(body["review"], body["detail"])
    return outcome.content if body is None else body
