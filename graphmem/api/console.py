"""/console: static files, which call the API with the key that their user gives."""

from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.responses import Response
from starlette.types import Scope

from graphmem.shipped import CONSOLE

# Nothing from outside, no inline script, and no way to turn a string into markup.
POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'; "
    "require-trusted-types-for 'script'"
)


class _Guarded(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(
            {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
        )
        return response


def serve_console(app: FastAPI) -> None:
    app.mount("/console", _Guarded(directory=CONSOLE, html=True))
    app.add_api_route("/", lambda: RedirectResponse("console/"), include_in_schema=False)
