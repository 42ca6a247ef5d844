"""graphmem match"""

import typer

app = typer.Typer()
