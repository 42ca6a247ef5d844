"""The command line. Results go to stdout and progress to stderr.

Its modules import the rest of graphmem inside their functions, so that help and completion need none of it.
"""

import errno
import io
import sys
from typing import Annotated

import typer

from graphmem.cli.catalogue import PLAIN, Catalogue, epilog
from graphmem.cli.logs import redact_logs, redacted
from graphmem.model.errors import GraphmemError, Invalid, SetupError


def application() -> typer.Typer:
    return typer.Typer(
        cls=Catalogue,
        help="A permissioned knowledge-graph memory for enterprise agents. Put --tenant and --json after any command.",
        epilog=epilog(["demo --tenant demo", "import --help"]),
        callback=_options,
        no_args_is_help=True,
        **PLAIN,
    )


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's default encoding may have no Chinese
        sys.stdout.reconfigure(encoding="utf-8")
    redact_logs()
    try:
        application()(prog_name="graphmem")
    except (GraphmemError, OSError, ValueError) as error:
        explained = _explained(error)
        print(redacted(str(explained)), file=sys.stderr)
        sys.exit(explained.exit_code)


def _print_version(asked: bool) -> None:
    from importlib.metadata import version

    if asked:
        print(f"graphmem {version('graphmem')}")
        raise typer.Exit


def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print it.")] = False,
) -> None:
    pass


def _explained(error: GraphmemError | OSError | ValueError) -> GraphmemError:
    from pydantic import ValidationError

    if isinstance(error, ValidationError):
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        return Invalid(f"{f'GRAPHMEM_{name.upper()}' if error.title == 'Settings' else name}: {first['msg']}.")
    if isinstance(error, ValueError):
        raise error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return SetupError("The disk is full: free some space, or move GRAPHMEM_HOME and GRAPHMEM_CACHE to another.")
    return SetupError(f"{error}.") if isinstance(error, OSError) else error
