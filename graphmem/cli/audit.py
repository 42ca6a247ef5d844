"""graphmem audit"""

import typer

app = typer.Typer(help="Search, verify and export the audit trail.", no_args_is_help=True)
