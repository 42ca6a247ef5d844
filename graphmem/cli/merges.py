"""graphmem merges"""

import typer

app = typer.Typer()
