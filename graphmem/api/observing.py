"""Times, logs and traces each request under its route's template, so that no name or search word is recorded."""

import logging
import re
import time
from contextvars import ContextVar
from http import HTTPMethod

from opentelemetry.trace import StatusCode
from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem import tracing
from graphmem.model.ids import new_id

REQUEST_ID: ContextVar[str | None] = ContextVar("request_id", default=None)
PROBES = ("/healthz", "/readyz", "/metrics")
_USABLE_ID = re.compile(r"[0-9A-Za-z=._-]{8,64}")
_LATENCY = Histogram(
    "graphmem_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.005, 0.015, 0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 1, 3),
)
_log = logging.getLogger("graphmem.requests")


class Observed:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status, headers = time.perf_counter(), 500, Headers(scope=scope)
        given = headers.get("X-Request-Id", "")
        REQUEST_ID.set(id_ := given if _USABLE_ID.fullmatch(given) else REQUEST_ID.get() or new_id())

        async def noting_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, MutableHeaders(scope=message)["X-Request-Id"] = message["status"], id_
            await send(message)

        with tracing.span("request", headers) as span:
            try:
                return await self._app(scope, receive, noting_status)
            finally:
                method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
                route = getattr(scope.get("route"), "path", "other")
                span.update_name(f"{method} {route}")
                span.set_attributes({"http.route": route, "http.response.status_code": status, "request.id": id_})
                span.set_status(StatusCode.ERROR if status >= 500 else StatusCode.UNSET)
                _record(scope, method, route, status, time.perf_counter() - started)


def _record(scope: Scope, method: str, route: str, status: int, seconds: float) -> None:
    _LATENCY.labels(method, route, status).observe(seconds)
    if route not in PROBES or status >= 400:
        caller = scope.get("state", {}).get("caller")
        fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
        _log.info("request", extra={"fields": fields | {"key": caller and caller.key}})
