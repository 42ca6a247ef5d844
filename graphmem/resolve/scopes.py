"""Where a tie between two records is stored."""

from graphmem.model.caller import Caller, covers

WIDEST = "org"


def scope_between(caller: Caller, first: str, second: str) -> str:
    """The scope of one of its ends, so that whoever reads both reads it: the narrower, if the caller may write it."""
    scopes = sorted((first, second), key=lambda scope: (not may_write(caller, scope), scope == WIDEST, scope))
    return caller.writable(scopes[0])


def may_write(caller: Caller, scope: str) -> bool:
    return any(covers(grant, scope) for grant in caller.writes)
