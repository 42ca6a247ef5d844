"""An import's progress bar, which steps aside for a question."""

import sys

import typer
from rich.console import Console
from rich.progress import Progress


class ImportProgress(Progress):
    def __init__(self, *, agreed: bool, may_ask: bool) -> None:
        console = Console(stderr=True)
        super().__init__(console=console, transient=True, disable=not console.is_terminal)
        self._agreed, self._may_ask = agreed, may_ask
        self._task = self.add_task("", total=None)

    def show(self, doing: str, done: int, total: int) -> None:
        self.update(self._task, description=doing, completed=done or None, total=total or None)

    def confirm(self, loss: str) -> bool:
        if self._agreed or not (self._may_ask and sys.stdin.isatty() and self.console.is_terminal):
            return self._agreed
        self.stop()
        answer = typer.confirm(f"{loss}. Archive them?", err=True)
        self.start()
        return answer
