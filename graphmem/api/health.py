"""/healthz, /readyz and /metrics. They need no key, and say nothing about any memory."""

import time
from http import HTTPMethod

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

router = APIRouter(tags=["health"])
_LATENCY = Histogram(
    "graphmem_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.005, 0.015, 0.03, 0.06, 0.1, 0.3, 1, 3),
)


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/readyz")
def readyz(request: Request) -> dict[str, str]:
    """Neo4j answers too; otherwise 503."""
    request.app.state.database.ping()
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics() -> Response:
    """In Prometheus's format."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


class Timed:
    """Labels each request by its route's template, so that no id or name reaches the metrics."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        finally:
            if (route := scope.get("route")) and scope["method"] in HTTPMethod.__members__:
                _LATENCY.labels(scope["method"], route.path, status).observe(time.perf_counter() - started)
