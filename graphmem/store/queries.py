"""Loads the named queries in cypher/."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from graphmem.shipped import CYPHER

Row = dict[str, Any]
T = TypeVar("T")


class Run(Protocol):
    """Runs a query, alone or inside a transaction."""

    def __call__(self, query: str, /, **parameters: object) -> list[Row]: ...


Work = Callable[[Run], T]


def parse(path: Path) -> dict[str, str]:
    """A query runs from its `// name:` line to the next. The version is stated, as a server's default may be 5."""
    _, *parts = re.split(r"^// name: (\w+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {name: f"CYPHER 25\n{body.strip()}" for name, body in zip(parts[::2], parts[1::2], strict=True)}


def _load(folder: str) -> dict[str, str]:
    return {name: query for path in sorted((CYPHER / folder).glob("*.cypher")) for name, query in parse(path).items()}


READ = _load("read")
WRITE = _load("write")
SYSTEM = _load("system")
