"""The Python client of the HTTP API. Importing it loads no model and no database driver."""

from graphmem.client.answers import (
    Entity,
    Import,
    Link,
    Me,
    Memory,
    Named,
    PostedTurns,
    Recalled,
    Recollection,
)
from graphmem.client.clients import AsyncClient, Client
from graphmem.client.plans import Turn
from graphmem.client.tools import openai_tools
from graphmem.model.errors import (
    Forbidden,
    GraphmemError,
    Held,
    Invalid,
    NotFound,
    Stale,
    TooMany,
    Unauthenticated,
    Unavailable,
)

__all__ = [
    "AsyncClient",
    "Client",
    "Entity",
    "Forbidden",
    "GraphmemError",
    "Held",
    "Import",
    "Invalid",
    "Link",
    "Me",
    "Memory",
    "Named",
    "NotFound",
    "PostedTurns",
    "Recalled",
    "Recollection",
    "Stale",
    "TooMany",
    "Turn",
    "Unauthenticated",
    "Unavailable",
    "openai_tools",
]
