"""graphmem revert"""

import typer

app = typer.Typer()
