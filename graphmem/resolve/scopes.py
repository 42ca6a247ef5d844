"""Where a tie between two records is stored."""

from graphmem.model.caller import Caller

WIDEST = "org"


def scope_between(caller: Caller, first: str, second: str) -> str:
    """The scope of one of its ends, so that whoever reads both reads it: the narrower, if the caller may write it."""
    scopes = sorted((first, second), key=lambda scope: (not caller.may_write(scope), scope == WIDEST, scope))
    return caller.writable(scopes[0])
