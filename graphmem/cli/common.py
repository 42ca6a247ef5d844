"""What the commands share: options, the session, and output."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from graphmem.access.callers import local_caller
from graphmem.model.caller import Caller
from graphmem.model.scopes import checked_name
from graphmem.model.clock import instant, now
from graphmem.settings import Settings
from graphmem.store.database import Database, connect

Tenant = Annotated[str, typer.Option(help="Whose memory. A tenant is made on first use.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DEFAULT_TENANT = "default"
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def moment(text: str) -> datetime:
    try:
        if later := re.fullmatch(r"(\d+)([smhd])", text):
            return now() + timedelta(**{_UNITS[later[2]]: int(later[1])})
        return instant(datetime.fromisoformat(text))
    except (ValueError, OverflowError) as error:
        raise typer.BadParameter("use 2026-03-31, 2026-03-31T14:05+08:00, or a time from now such as 30d") from error


@contextmanager
def session(tenant: str) -> Iterator[tuple[Database, Caller]]:
    checked_name(tenant)
    with connect(Settings()) as database:
        yield database, local_caller(database, tenant)


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda steps: bar.advance(task, steps)


def show(as_json: bool, data: object, text: str) -> None:
    if as_json:
        print(json.dumps(data, ensure_ascii=False, indent=2))
    elif text:
        print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text))  # stored text never steers a terminal
