"""Who is asking, and which scopes that opens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Self

from graphmem.model.errors import Forbidden, Invalid
from graphmem.model.ids import digest
from graphmem.model.memory import Authority

EVERYONE = "*"
_LABEL = re.compile(r"(?! )[^*\x00-\x1f\x7f\ud800-\udfff]{1,300}(?<! )")


class Role(StrEnum):
    ADMIN = "admin"
    IMPORTER = "importer"
    REVIEWER = "reviewer"
    AUDITOR = "auditor"
    OPERATOR = "operator"


@lru_cache(maxsize=65536)
def space_of(tenant: str, scope: str, branch: str | None = None) -> str:
    """The opaque token that queries filter on."""
    return digest(tenant, branch or "main", scope)


def checked_scope(scope: str) -> str:
    if not _LABEL.fullmatch(scope):
        raise Invalid(f"{scope[:60]!r} is not a scope: use a label such as org or team:sales, with no *.")
    return scope


def checked_grant(grant: str) -> str:
    """A scope, or a pattern: the start of a scope followed by *."""
    if grant != EVERYONE and not _LABEL.fullmatch(grant.removesuffix("*")):
        raise Invalid(f"{grant[:60]!r} is not a scope or a pattern: use org, team:sales or customer:*.")
    return grant


def checked_name(name: str) -> str:
    """A tenant, user or agent. It becomes part of a scope, where / and * have a meaning."""
    if not _LABEL.fullmatch(name) or "/" in name or len(name) > 128:
        raise Invalid(f"{name[:60]!r} cannot name a user, agent or tenant: use 1 to 128 characters, without / or *.")
    return name


def covers(grant: str, other: str) -> bool:
    return other.startswith(grant[:-1]) if grant.endswith("*") else other == grant


def common_grants(first: Iterable[str], second: Iterable[str]) -> frozenset[str]:
    """What both hold: `customer:*` and `customer:acme` have `customer:acme` in common."""
    a, b = frozenset(first), frozenset(second)
    return _within(a, b) | _within(b, a)


def _within(grants: frozenset[str], limits: frozenset[str]) -> frozenset[str]:
    patterns = [limit for limit in limits if limit.endswith("*")]
    return frozenset(each for each in grants if each in limits or any(covers(p, each) for p in patterns))


@dataclass(frozen=True, kw_only=True)
class Caller:
    tenant: str
    own_scope: str  # where writes go by default
    reads: frozenset[str]  # scopes, with patterns already expanded
    writes: frozenset[str]  # scopes and patterns
    roles: frozenset[Role] = frozenset()
    user: str | None = None
    agent: str | None = None
    principal: str | None = None  # the random id by which commits and audit name the user
    entity: str | None = None
    key: str | None = None
    conversation: str | None = None
    branch: str | None = None  # its id
    reason: str | None = None  # why it writes

    @cached_property
    def spaces(self) -> list[str]:
        """On a branch, main's too."""
        return sorted(space_of(self.tenant, scope, branch) for scope in self.reads for branch in {None, self.branch})

    def space(self, scope: str) -> str:
        """Where it writes that scope's memories."""
        return space_of(self.tenant, scope, self.branch)

    @property
    def name(self) -> str:
        return self.user or self.agent or ""

    def narrowed(self, scopes: Iterable[str]) -> Self:
        return replace(self, reads=self.reads & frozenset(scopes))

    def writable(self, scope: str | None) -> str:
        scope = scope or self.own_scope
        if scope not in self.writes and not any(covers(grant, scope) for grant in self.writes):
            raise Forbidden(f"This key may not write to the scope {scope}.")
        return scope

    def require(self, role: Role) -> None:
        if role not in self.roles:
            raise Forbidden(f"This needs a key with the {role} role.")

    def authority(self, claimed: Authority | None = None) -> Authority:
        """The authority of what this caller writes. A role raises only the most that it may claim."""
        usual = Authority.STATED if self.user else Authority.INFERRED
        most = Authority.SYSTEM_OF_RECORD if Role.IMPORTER in self.roles else usual
        most = Authority.REVIEWED if Role.REVIEWER in self.roles else most
        if claimed and claimed.rank > most.rank:
            raise Forbidden(f"This key may not claim more authority than {most}.")
        return claimed or usual
