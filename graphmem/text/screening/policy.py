"""Which personal data a scope may hold."""

from dataclasses import dataclass
from functools import cache

from graphmem.settings import Settings


@dataclass(frozen=True)
class Policy:
    dropped: frozenset[str]
    restricted: frozenset[str]
    scope: str  # where restricted data may be, besides a person's own scope

    def barred_from(self, scope: str) -> frozenset[str]:
        return self.dropped if scope == self.scope or scope.startswith("user:") else self.dropped | self.restricted


@cache
def policy() -> Policy:
    """It holds for the whole process, so that no way of writing can be set up without it."""
    settings = Settings()
    return Policy(settings.drop_personal, settings.restrict_personal, settings.personal_scope)
