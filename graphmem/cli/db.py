"""graphmem db"""

import typer

from graphmem import localdb
from graphmem.cli.common import DEFAULT_TENANT, Json, Tenant, show
from graphmem.model.errors import Unavailable
from graphmem.settings import Settings
from graphmem.store.database import connect

app = typer.Typer(help="Start, stop or find the managed Neo4j, which all tenants share.", no_args_is_help=True)


@app.command()
def start(tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Start it, fetching it on first use."""
    with connect(Settings()):
        status(tenant, as_json)


@app.command()
def stop(tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Stop it. Its data stays."""
    stopped = localdb.stop(Settings())
    text = "Neo4j has stopped." if stopped else "The managed Neo4j was not running."
    show(as_json, {"running": False, "pid": None, "uri": None}, text)


@app.command()
def status(tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Say whether it runs, and where."""
    settings = Settings()
    if uri := settings.neo4j_uri:
        problem = _problem(settings)
        show(as_json, {"running": not problem, "pid": None, "uri": uri}, problem or f"Your Neo4j answers at {uri}.")
    elif server := localdb.running(settings):
        state = {"running": True, "pid": server.pid, "uri": server.uri}
        state |= {"browser": server.browser, "password_file": str(server.password_file)}
        show(as_json, state, f"Neo4j runs at {server.uri}, as process {server.pid}.\n{browser_advice(settings)}")
    else:
        show(as_json, {"running": False, "pid": None, "uri": None}, "Neo4j is not running.")


def browser_advice(settings: Settings) -> str:
    if settings.neo4j_uri or not (server := localdb.running(settings)):
        return f"Neo4j Browser: use that of your own server, {settings.neo4j_uri}."
    return f"Neo4j Browser: {server.browser} (user neo4j; the password is in {server.password_file})"


def _problem(settings: Settings) -> str | None:
    try:
        with connect(settings):
            return None
    except Unavailable as error:
        return str(error)
