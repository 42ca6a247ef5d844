"""graphmem export, graphmem restore"""

import typer

app = typer.Typer()
