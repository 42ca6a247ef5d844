"""Keyed hashes of what was erased, by which it is known and refused if it comes again."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from graphmem.model.ids import digest
from graphmem.model.memory import Memory
from graphmem.store.queries import WRITE, Run


@dataclass(frozen=True)
class Tombstones:
    _secret: str = ""
    _hashes: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def __contains__(self, mark: object) -> bool:
        return bool(self._hashes) and isinstance(mark, str) and _hashed(self._secret, mark) in self._hashes


def mark_of_turn(turn: Memory) -> str:
    """Its id alone would also bar other words in a later conversation that is numbered alike."""
    return digest(turn.scope, turn.conversation, turn.turn_id, turn.text)


def mark_of_name(key: str) -> str:
    return f"name {key}"


def tombstones(run: Run, tenant: str) -> Tombstones:
    rows = run(WRITE["barred_keys"], tenant=tenant, all=True)
    return Tombstones(rows[0]["secret"], frozenset(rows[0]["hashes"])) if rows else Tombstones()


def barred(run: Run, tenant: str, marks: Iterable[str]) -> set[str]:
    if not (rows := run(WRITE["barred_keys"], tenant=tenant, all=False)):
        return set()
    hashed = {_hashed(rows[0]["secret"], mark): mark for mark in marks}
    return {hashed[row["hash"]] for row in run(WRITE["barred_among"], tenant=tenant, hashes=list(hashed))}


def bar(run: Run, tenant: str, marks: Iterable[str]) -> None:
    secret = run(WRITE["erasure_key"], tenant=tenant, secret=secrets.token_hex(32))[0]["secret"]
    run(WRITE["bar_keys"], tenant=tenant, hashes=sorted({_hashed(secret, mark) for mark in marks}))


def _hashed(secret: str, mark: str) -> str:
    return hashlib.blake2b(mark.encode(), key=bytes.fromhex(secret), digest_size=16).hexdigest()
