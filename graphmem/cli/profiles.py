"""graphmem profiles"""

import typer

app = typer.Typer()
