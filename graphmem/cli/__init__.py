"""The command line. Results go to stdout and progress to stderr.

Only the module of the command that is asked for is loaded.
"""

import errno
import io
import sys
from importlib import import_module

import typer
from pydantic import ValidationError

from graphmem.cli.logs import redact_logs
from graphmem.model.errors import GraphmemError, Invalid, SetupError
from graphmem.text.screening import redact

# By module, its commands, in the order of the help.
COMMANDS = {
    "demo": ["demo"],
    "importing": ["import"],
    "matching": ["match"],
    "recall": ["recall"],
    "traces": ["trace", "feedback"],
    "evaluation": ["eval"],
    "history": ["log", "show", "diff", "why"],
    "revert": ["revert"],
    "erasure": ["erase"],
    "upkeep": ["forget", "curate", "promote", "reindex"],
    "export": ["export", "restore"],
    "serve": ["serve", "work"],
}
# By command that has commands of its own, its module.
GROUPS = {
    "branch": "branches",
    **{name: name for name in ("review", "agents", "packs", "policy", "merges", "profiles", "keys", "audit", "db")},
}


def application(command: str | None = None) -> typer.Typer:
    """With every command, unless this is one."""
    app = typer.Typer(
        help="A permissioned knowledge-graph memory for enterprise agents.",
        callback=lambda: None,  # so that one command alone is still asked for by its name
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    modules = [(module, None, names) for module, names in COMMANDS.items()]
    every = [*modules, *((module, name, [name]) for name, module in GROUPS.items())]
    for module, group, _ in [each for each in every if command in each[2]] or every:
        app.add_typer(import_module(f"{__name__}.{module}").app, name=group)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's default encoding may have no Chinese
        sys.stdout.reconfigure(encoding="utf-8")
    redact_logs()
    try:
        application(next(iter(sys.argv[1:]), None))(prog_name="graphmem")
    except (GraphmemError, OSError, ValidationError) as error:
        explained = _explained(error)
        print(redact(str(explained)), file=sys.stderr)
        sys.exit(explained.exit_code)


def _explained(error: GraphmemError | OSError | ValidationError) -> GraphmemError:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        return Invalid(f"{f'GRAPHMEM_{name.upper()}' if error.title == 'Settings' else name}: {first['msg']}.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return SetupError("The disk is full: free some space, or move GRAPHMEM_HOME and GRAPHMEM_CACHE to another.")
    return SetupError(f"{error}.") if isinstance(error, OSError) else error
