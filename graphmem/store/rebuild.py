"""Makes passages and names again from memories, for all their versions and branches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from graphmem.model.caller import Caller
from graphmem.model.memory import Memory
from graphmem.store import jobs
from graphmem.store.database import Database
from graphmem.store.derived import PAST, derive, entries_of_history, name_keys, tenant_name_key
from graphmem.store.properties import memory_from
from graphmem.store.queries import WRITE, Run

AT_ONCE = 500


def all_states(run: Run, ids: Iterable[str]) -> dict[str, Memory]:
    """By address, in order of id and version."""
    return {row["address"]: memory_from(row["memory"]) for row in run(WRITE["all_states"], ids=sorted(ids))}


def rebuild(run: Run, caller: Caller, states: Iterable[Memory], outdated: Iterable[Memory] = ()) -> None:
    """`states` are all that their memories have. The `outdated` had names that those may not."""
    lines: dict[tuple[str, str | None], list[Memory]] = defaultdict(list)
    for each in states:
        lines[each.id, each.branch].append(each)
    names = name_keys(caller.tenant, [*outdated, *(each for line in lines.values() for each in line)])
    known = run(WRITE["delete_entries"], ids=list({id_ for id_, _ in lines}), names=names, vectors=True)
    waiting = derive(run, entries_of_history(caller.tenant, lines.values()), None, known=known)
    for branch in {each.branch for each in waiting}:
        current = [x for x in waiting if x.branch == branch and x is lines[x.id, branch][-1]]
        jobs.enqueue(run, replace(caller, branch=branch), jobs.EMBED, current)


def rebuild_spaces(database: Database, caller: Caller, spaces: list[str], advance: Callable[[int], None]) -> int:
    """Returns how many memories there were. Each batch is a transaction, so search has no gap."""
    count = 0
    for ids in _ids(database, spaces):
        database.transact(lambda run: rebuild(run, caller, all_states(run, ids).values()))  # noqa: B023
        count += len(ids)
        advance(len(ids))
    return count


def delete_strays(database: Database, tenant: str, spaces: list[str]) -> int:
    """Passages and names that no memory accounts for."""
    deleted = database.write(WRITE["delete_stray_passages"], spaces=[*spaces, *(x + PAST for x in spaces)])[0][
        "deleted"
    ]
    cursor, shelf = ["", ""], tenant_name_key(tenant, "")
    while rows := database.read(WRITE["filed_names"], shelf=shelf, cursor=cursor, limit=4 * AT_ONCE):
        filed = [[row["key"], row["memory"]] for row in rows]
        deleted += database.transact(lambda run: _delete_stray_names(run, tenant, filed))  # noqa: B023
        cursor = filed[-1]
    return int(deleted)


def _delete_stray_names(run: Run, tenant: str, filed: Sequence[list[str]]) -> int:
    wanted = set(map(tuple, name_keys(tenant, all_states(run, {memory for _, memory in filed}).values())))
    stray = [each for each in filed if tuple(each) not in wanted]
    run(WRITE["delete_entries"], ids=[], names=stray, vectors=False)
    return len(stray)


def _ids(database: Database, spaces: list[str]) -> Iterator[list[str]]:
    cursor = ""
    while ids := [row["id"] for row in database.read(WRITE["memory_ids"], cursor=cursor, spaces=spaces, limit=AT_ONCE)]:
        yield ids
        cursor = ids[-1]
