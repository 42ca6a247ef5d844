"""Kills, a frozen Neo4j and a full disk."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil

from benchmarks.service import command
from benchmarks.trials import activities as doing
from benchmarks.trials.activities import Activity
from benchmarks.trials.rig import Failed, Rig, eventually, require
from benchmarks.trials.traffic import Traffic
from graphmem import localdb
from graphmem.settings import Settings

Round = tuple[str, Callable[[Rig], Activity]]
_COMMANDS = (doing.importing, doing.reverting, doing.merging, doing.erasing, doing.migrating)
EVERY_PAIR: list[Round] = [
    *(("api", each) for each in (doing.writes, doing.learning, doing.uploading)),
    *(("worker", each) for each in (doing.writes, doing.learning, doing.uploading)),
    *(("command", each) for each in (*_COMMANDS, doing.scrubbing)),
    *(("neo4j", each) for each in (doing.writes, doing.learning, doing.uploading, *_COMMANDS, doing.scrubbing)),
]
QUICK: list[Round] = [("api", doing.writes), ("worker", doing.learning), ("command", doing.erasing)]


def rounds(count: int) -> list[Round]:
    """Every pair of victim and activity, and then the quick ones over and over."""
    return [*EVERY_PAIR, *QUICK * count][:count]


def kills(rig: Rig, traffic: Traffic, plan: Iterable[Round], seed: int = 0) -> Counter[str]:
    chance, done = random.Random(seed), Counter[str]()
    for victim, begin in plan:
        started = time.monotonic()
        with traffic.flowing():
            activity = begin(rig)
            caught = _aimed(rig, activity, chance)
            _kill(rig, victim, activity)
            rig.start()
            activity.finish()
            rig.start()
        traffic.require_each_once()
        rig.require_sound()
        done.update({victim: 1, "seen under way": caught})
        print(
            f"kill -9 {victim} while {begin.__name__}: sound, {time.monotonic() - started:.0f} s",
            "(not seen at work)" * (not caught),
        )
    return done


def freeze(rig: Rig, traffic: Traffic) -> float:
    """Returns the longest wait for a 503."""
    neo4j, key = rig.neo4j, rig.key()
    with traffic.flowing():
        time.sleep(1)
        neo4j.suspend()
        try:
            waits = [*_refusals(rig, key), *_refusals(rig, key)]
            time.sleep(8)  # past the driver's own time-outs
            waits += _refusals(rig, key)
        finally:
            neo4j.resume()
        rig.start()
    traffic.require_each_once()
    return max(waits)


def outage(rig: Rig, traffic: Traffic) -> float:
    key = rig.key()
    with traffic.flowing():
        _kill(rig, "neo4j", doing.writes(rig))
        waits = [*_refusals(rig, key), *_refusals(rig, key)]
        rig.start()
    traffic.require_each_once()
    return max(waits)


def full_disk(rig: Rig, traffic: Traffic) -> float:
    """Under a limit on the size of Neo4j's files. It must be restarted afterwards; graphmem's processes are not."""
    neo4j, key = rig.neo4j, rig.key()
    log = max(
        (Settings().home / "neo4j/data/transactions/neo4j").glob("neostore.transaction.db.*"),
        key=lambda x: x.stat().st_mtime,
    )
    with traffic.flowing():
        neo4j.rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 20_000, psutil.RLIM_INFINITY))
        eventually(
            lambda: httpx.get(f"{rig.urls[0]}/readyz", trust_env=False).status_code == 503, "/readyz says so", 60
        )
        waits = _refusals(rig, key)
        neo4j.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        command("db", "stop")
        rig.start()
    traffic.require_each_once()
    rig.require_sound()
    return max(waits)


def _refusals(rig: Rig, key: str) -> list[float]:
    def refused(request: tuple[str, str, object]) -> float:
        (method, path, body), started = request, time.monotonic()
        reply = http.request(method, path, json=body)
        require(
            reply.status_code == 503 and "Retry-After" in reply.headers, f"{path}: {reply.status_code} {reply.text}"
        )
        return time.monotonic() - started

    requests = [("POST", "/v1/recall", {"query": "trial-db"}), ("GET", "/v1/entities", None), ("GET", "/readyz", None)]
    options = {
        "base_url": rig.urls[0],
        "headers": {"Authorization": f"Bearer {key}"},
        "timeout": 30,
        "trust_env": False,
    }
    with httpx.Client(**options) as http, ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(refused, requests))


def _aimed(rig: Rig, activity: Activity, chance: random.Random) -> bool:
    """Waits until it is seen at work, and says whether it was."""
    if not activity.under_way:
        time.sleep(chance.uniform(8, 25))
        return bool(activity.process and activity.process.poll() is None)
    query = (
        f"SHOW TRANSACTIONS YIELD * WHERE NOT currentQuery STARTS WITH 'SHOW' AND {activity.under_way} RETURN 1 AS x"
    )

    def seen() -> str | None:
        if rig.database.append(query):
            return "seen"
        return "ended" if activity.process and activity.process.poll() is not None else None

    with suppress(Failed):
        return eventually(seen, "it is under way", 40, 0.01) == "seen"
    return False


def _kill(rig: Rig, victim: str, activity: Activity) -> None:
    if victim == "neo4j":
        home = f"--home-dir={Settings().home}"
        servers = [
            x for x in psutil.process_iter(["cmdline"]) if any(y.startswith(home) for y in x.info["cmdline"] or ())
        ]
        for server in servers:
            server.kill()
        eventually(lambda: not localdb.running(Settings()), "Neo4j is dead")
    elif process := activity.process if victim == "command" else rig.processes[f"{victim} 0"]:
        process.kill()
        process.wait()
