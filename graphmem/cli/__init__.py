"""The command line. Results go to stdout and progress to stderr.

Commands import what is slow to load only when they run.
"""

import errno
import io
import sys

import typer
from pydantic import ValidationError

from graphmem.cli import audit, db, demo, export, importing, keys, matching, merges, profiles, recall, revert, serve
from graphmem.cli.logs import redact_logs
from graphmem.model.errors import GraphmemError, Invalid, SetupError
from graphmem.text.screening import redact

app = typer.Typer(
    help="A permissioned knowledge-graph memory for enterprise agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("demo")(demo.demo)
app.command("import")(importing.import_files)
app.add_typer(matching.app)
app.add_typer(revert.app)
app.command("recall")(recall.recall)
app.command("serve")(serve.serve)
app.command("work")(serve.work)
app.add_typer(merges.app, name="merges")
app.add_typer(profiles.app, name="profiles")
app.add_typer(keys.app, name="keys")
app.add_typer(audit.app, name="audit")
app.add_typer(export.app)
app.add_typer(db.app, name="db")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's default encoding may have no Chinese
        sys.stdout.reconfigure(encoding="utf-8")
    redact_logs()
    try:
        app(prog_name="graphmem")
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
