"""Times the past, a branch, an erasure and a revert: `python -m benchmarks.governance FOLDER`, in a new GRAPHMEM_HOME.

It writes a company's exports into FOLDER, imports them, and in the end reverts that import.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import httpx

from benchmarks.generate import Company
from benchmarks.questions import one_hop_questions
from benchmarks.service import command, serving

T = TypeVar("T")
CHANGED = 300  # of the records that are asked about: on main after the moment asked about, and on the branch
USERS_MEMORIES = 1000


def measure(folder: Path, size: int, count: int, vectors: bool) -> None:
    generate(folder, size)
    report, importing = _timed(lambda: json.loads(command("import", folder, "--json")))
    print(f"import of {sum(each['rows'] for each in report['files']):,} rows: {importing:.1f} s")
    if vectors:
        with ThreadPoolExecutor() as workers:
            list(workers.map(lambda _: command("work", "--until-done"), range(2)))
    with serving("default", "--no-worker", until_idle=False) as service:
        edits = _recalls(service.http, [each.text for each in one_hop_questions(folder, 2 * count, 1)])
        _erasure(service.http)
        for commit in reversed(edits):
            service.http.post(f"/v1/commits/{commit}/revert").raise_for_status()
    undone, reverting = _timed(lambda: json.loads(command("revert", report["commit"], "--json")))
    print(f"revert, archiving {undone['archived']['count']:,} memories: {reverting:.1f} s")


def generate(folder: Path, size: int) -> None:
    subprocess.run([sys.executable, "-m", "benchmarks.generate", str(folder), "--size", str(size)], check=True)


def _recalls(http: httpx.Client, queries: list[str]) -> list[str]:
    """Each question is asked in every way, in random order. The first half only warms the server."""
    found = [x for query in queries[::-1] for x in http.post("/v1/recall", json={"query": query}).json()["items"][:1]]
    changed = list(dict.fromkeys(each["id"] for each in found))[:CHANGED]
    moment, trial = datetime.now(UTC).isoformat(), {"X-Graphmem-Branch": "trial"}
    http.post("/v1/branches", json={"name": "trial"}).raise_for_status()
    edits = []
    for id_ in changed:
        http.patch(f"/v1/memories/{id_}", json={"importance": 5}, headers=trial).raise_for_status()
        edits.append(http.patch(f"/v1/memories/{id_}", json={"importance": 4}).json()["commit"])
    ways = {
        "plain": ({}, {}),
        "as_of": ({"as_of": moment}, {}),
        "known_at": ({"known_at": moment}, {}),
        "branch": ({}, trial),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    chance = random.Random(1)
    for query in queries:
        for name, (more, headers) in chance.sample(list(ways.items()), len(ways)):
            started = time.perf_counter()
            http.post("/v1/recall", json={"query": query} | more, headers=headers).raise_for_status()
            times[name].append(1000 * (time.perf_counter() - started))
    for name, all_times in times.items():
        cuts = statistics.quantiles(all_times[len(queries) // 2 :], n=100)
        print(f"recall, {name:9} p50 {cuts[49]:5.1f}  p95 {cuts[94]:5.1f} ms; slowest {max(all_times):,.0f} ms")
    return edits


def _erasure(http: httpx.Client) -> None:
    company, admin = Company(2), command("keys", "create", "--user", "root", "--role", "admin")
    subjects = [each["id"] for each in http.get("/v1/entities", params={"limit": 200}).json()["items"]]
    for user in ("first", "second"):
        own = {"Authorization": f"Bearer {command('keys', 'create', '--user', user)}"}
        for number in range(USERS_MEMORIES):
            text = f"Escalations go to {company.person()}, on {company.phone()}."
            fact = {
                "kind": "fact",
                "text": text,
                "about": [subjects[number % len(subjects)]],
                "attribute": "escalation",
            }
            http.post("/v1/memories", json=fact, headers=own).raise_for_status()
        started = time.perf_counter()
        receipt = http.post("/v1/erase", json={"user": user}, headers={"Authorization": f"Bearer {admin}"}).json()
        print(f"erasure of the {user} user, {receipt['erased']}: {time.perf_counter() - started:.1f} s")


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--size", type=int, default=100_000)
    options.add_argument("--count", type=int, default=200, help="timed recalls of each kind")
    options.add_argument("--vectors", action="store_true", help="make all vectors before the rest is timed")
    measure(**vars(options.parse_args()))
