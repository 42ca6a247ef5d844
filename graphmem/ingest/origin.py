"""Whose records an import holds, and where they go."""

from dataclasses import dataclass
from datetime import datetime

from graphmem.model.ids import digest

DEFAULT_SCOPE = "org"


@dataclass(frozen=True)
class Origin:
    tenant: str
    source: str
    scope: str | None  # None: new records go to org, and others stay where they are
    exported_at: datetime
    notes_scope: str | None = None  # of internal notes

    def key(self, record: str, *parts: object) -> str:
        return digest(self.tenant, self.source, record, *parts)
