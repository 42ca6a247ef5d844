"""Requests that race each other, spread over all the API processes."""

import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from benchmarks.trials.rig import Rig, eventually, require
from graphmem.client import Client, Forbidden, GraphmemError, NotFound, Stale, Unauthenticated

WRITERS = 32


def together(rig: Rig, *racers: Callable[[Client], object]) -> list:
    """What each returned or raised. None is retried, so a 503 shows."""
    clients, start = rig.clients(rig.key(), retries=0), Barrier(len(racers))

    def race(number: int) -> object:
        start.wait()
        try:
            return racers[number](clients[number % len(clients)])
        except GraphmemError as error:
            return error

    with ThreadPoolExecutor(len(racers)) as pool:
        return list(pool.map(race, range(len(racers))))


def one_slot(rig: Rig) -> None:
    client, host = _host(rig)
    write = [
        lambda x, n=n: x.remember(f"Port {n}", about=[host], attribute="port", value=n, scope="org")
        for n in range(WRITERS)
    ]
    _require_only(together(rig, *write))
    counts = [len(list(client.memories(about=host, status=status))) for status in (None, "superseded")]
    require(counts == [1, WRITERS - 1], f"current and superseded: {counts}")


def one_hub(rig: Rig) -> None:
    client, host = _host(rig)
    others = [client.add_entity("service", f"service-{n}", scope="org").id for n in range(WRITERS // 4)]
    racers = [
        lambda x, n=n: x.remember(f"Alert {n}", "event", about=[host, others[n]], scope="org")
        for n in range(len(others))
    ]
    racers += [lambda x, other=other: x.link(other, "RUNS_ON", host, scope="org") for other in others]
    racers += [lambda x, other=other: x.link(host, "SERVES", other, scope="org") for other in others]
    racers += [lambda x, n=n: x.correct(host, attributes={f"field_{n}": n}) for n in range(len(others))]
    _require_only(together(rig, *racers))
    found = len(list(client.neighbours(host))), len(client.entity(host).attributes)
    require(found == (3 * len(others), len(others)), f"links and attributes: {found}")


def one_version(rig: Rig) -> None:
    client, host = _host(rig)
    outcomes = together(rig, *(lambda x, n=n: x.correct(host, attributes={"port": n}, version=1) for n in range(8)))
    _require_only(outcomes, Stale)
    require(sum(not isinstance(each, Stale) for each in outcomes) == 1 == client.memory(host).version - 1, "one wins")


def one_idempotency_key(rig: Rig) -> None:
    key = secrets.token_hex(8)
    outcomes = together(rig, *[lambda x: x.remember(f"Once {key}", scope="org", idempotency_key=key)] * 16)
    _require_only(outcomes)
    require(len({each.id for each in outcomes}) == rig.count("WHERE m._text = $text", text=f"Once {key}") == 1, "once")


def one_file(rig: Rig) -> None:
    folder = rig.contacts(name := f"t{secrets.token_hex(4)}", 200)
    _require_only(jobs := together(rig, *[lambda x: x.import_files(folder)] * 2))
    created = sum(file.created for job in jobs for file in job.report.files)
    require((created, rig.count("WHERE m.title = $name MATCH (m)-->()", name=name)) == (201, 200), f"created {created}")


def revert_against_write(rig: Rig) -> None:
    """The write is never lost: the revert comes before it, or leaves it."""
    client, host = _host(rig)
    for number in range(6):
        commit = client.correct(host, attributes={"os": f"reverted {number}"}).commit
        outcomes = together(
            rig,
            lambda x, commit=commit: x.request("POST", f"/v1/commits/{commit}/revert"),
            lambda x, number=number: x.correct(host, attributes={"os": f"kept {number}"}),
        )
        _require_only(outcomes[:1], Stale)
        _require_only(outcomes[1:])
        require(client.entity(host).attributes == {"os": f"kept {number}"}, "the revert undid the later write")


def erase_against_learning(rig: Rig) -> None:
    client = rig.clients(rig.key())[0]
    for delay in (0, 0.3, 0.6, 1.2):
        mark = f"zq{secrets.token_hex(3)}"
        turns = [{"speaker": "Ana", "text": f"Always send the {mark} report {n} to me as a PDF."} for n in range(20)]
        client.add_turns(mark, turns, scope="org")
        time.sleep(delay)
        _require_only(
            together(rig, lambda x, mark=mark: x.request("POST", "/v1/erase", {"conversation": mark, "scope": "org"}))
        )
        queued = "MATCH (j:QueuedJob {tenant: $tenant, kind: 'learn'}) RETURN j.id"
        eventually(lambda queued=queued: not rig.database.read(queued, tenant=rig.tenant), "learning ends")
        time.sleep(0.5)
        require(not rig.count("WHERE m._text CONTAINS $mark", mark=mark), "what was erased was learned")


def withdrawal(rig: Rig) -> None:
    """The very next request is refused, in every process."""
    admin, host = _host(rig)
    key, delegated = rig.key(user="bob", roles=[]), rig.key(user=None, agent="desk", delegate=True, roles=[])
    admin.request("PUT", "/v1/users/cy", {"write": ["org"]})
    holders = [*rig.clients(key), *rig.clients(delegated, user="cy")]
    require(all(each.entity(host) for each in holders), "they read it at first")
    admin.request("PUT", "/v1/users/cy", {})
    require(rig.spawn("keys", "revoke", key).wait() == 0, "the key is revoked")
    for each in holders:
        for attempt in (lambda x=each: x.entity(host), lambda x=each: x.remember("Late", scope="org")):
            (outcome,) = together(rig, lambda _, attempt=attempt: attempt())
            require(isinstance(outcome, Unauthenticated | NotFound | Forbidden), f"still allowed: {outcome}")


RACES = (
    one_slot,
    one_hub,
    one_version,
    one_idempotency_key,
    one_file,
    revert_against_write,
    erase_against_learning,
    withdrawal,
)


def _host(rig: Rig) -> tuple[Client, str]:
    client = rig.clients(rig.key())[0]
    return client, client.add_entity("host", f"db-{secrets.token_hex(3)}", scope="org").id


def _require_only(outcomes: list, *allowed: type) -> None:
    errors = [repr(each) for each in outcomes if isinstance(each, Exception) and not isinstance(each, allowed)]
    require(not errors, f"{len(errors)} of {len(outcomes)} failed: {errors[:1]}")
