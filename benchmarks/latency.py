"""Latency over HTTP, one request at a time: `python -m benchmarks.latency FOLDER`, after benchmarks.stores."""

import argparse
import csv
import random
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
import psutil

from benchmarks.generate import Company
from benchmarks.questions import one_hop_questions
from benchmarks.service import command, serving
from benchmarks.stores import PROJECTS, SMALL_SCOPE

ABOUT_THE_HUB = (
    "What is going on at {hub}?",
    "What industry is {hub} in?",
    "{hub} says: {fault}. What do we know?",
    "{hub}的电话是多少？",
)
COUNTS = ("How many open cases does {0} have?", "The latest case for {0}", "{0}去年有多少工单？")
WARMING = 1500  # recalls, by which the JVM has compiled what they run
FEWER = 5  # the slow kinds are asked this many times less often


@dataclass(frozen=True)
class Series:
    name: str
    queries: list[str]
    reads: tuple[str, ...] = ("org",)


def every_series(folder: Path, count: int, seed: int) -> list[Series]:
    company, chance = Company(seed), random.Random(seed)
    with (folder / "org" / "Account.csv").open(encoding="utf-8", newline="") as file:
        hub, *accounts = (row["Name"] for row in csv.DictReader(file))
    named = [each.text for each in one_hop_questions(folder / "org", 2 * count, seed)]
    small = [each.text for each in one_hop_questions(folder / "small", count, seed)]
    about_the_hub = [chance.choice(ABOUT_THE_HUB).format(hub=hub, fault=company.fault()) for _ in range(count)]
    return [
        Series("naming a record", named[:count]),
        Series("naming nothing", [f"{company.fault()}. What do we know?" for _ in range(count)]),
        Series("a reader of 1%", small, (SMALL_SCOPE,)),
        Series("500 scopes", named[count:], ("org", *PROJECTS)),
        Series("about the hub", about_the_hub),
        Series("a count", [chance.choice(COUNTS).format(chance.choice(accounts)) for _ in range(count)]),
        Series("a count on the hub", [chance.choice(COUNTS).format(hub) for _ in range(count // FEWER)]),
    ]


def measure(folder: Path, count: int, seed: int, graphiti: bool) -> None:
    everything = every_series(folder, 2 * count, seed)
    with serving("default") as service:
        http = service.http
        print(f"{sum(http.get('/v1/stats').json()['memories'].values()):,} memories in org")
        warming = [each.text for each in one_hop_questions(folder / "org", WARMING, seed + 1)]
        found = [item for query in warming for item in _recall(http, {}, query, rerank=False)["items"][:1]]
        for each in everything:
            key = command("keys", "create", "--user", "reader", *(f"--read={scope}" for scope in each.reads))
            ask = partial(_recall, http, {"Authorization": f"Bearer {key}"})
            report(each.name, partial(ask, rerank=False), each.queries)
            report("  with rerank", partial(ask, rerank=True), each.queries[: max(10, len(each.queries) // FEWER)])
        entities = random.Random(seed).choices([x["id"] for x in found if x["kind"] == "entity"], k=2 * count)
        report("an entity's page", lambda id_: http.get(f"/v1/entities/{id_}").raise_for_status(), entities)
        report("a write", partial(_write, http, Company(seed)), entities)
        print(f"API process: {psutil.Process(service.pid).memory_info().rss / 2**20:,.0f} MB resident")
    if graphiti:
        _time_graphiti(everything[0].queries[: 2 * count // FEWER])


def _time_graphiti(queries: list[str]) -> None:
    from benchmarks import peer

    with peer.graphiti() as graphiti:
        graphiti.load("org", peer.facts_of_the_store())
        report("Graphiti, naming a record", lambda query: graphiti.search("org", query, 20), queries)


def _recall(http: httpx.Client, headers: dict, query: str, *, rerank: bool) -> dict:
    return http.post("/v1/recall", json={"query": query, "rerank": rerank}, headers=headers).raise_for_status().json()


def _write(http: httpx.Client, company: Company, subject: str) -> None:
    """The dearest kind: it is embedded, linked, and settles a slot."""
    person = company.person()
    fact = {"kind": "fact", "text": f"Escalations go to {person}, on {company.phone()}.", "scope": "org"}
    slot = {"about": [subject], "attribute": "escalation", "value": person}
    http.post("/v1/memories", json=fact | slot).raise_for_status()


def report(name: str, call: Callable[[str], object], arguments: Iterable[str]) -> None:
    """The first half of the calls only warms the server."""
    times = []
    for each in arguments:
        started = time.perf_counter()
        call(each)
        times.append(1000 * (time.perf_counter() - started))
    cuts = statistics.quantiles(times := times[len(times) // 2 :], n=100, method="inclusive")
    print(f"{name:26} p50 {cuts[49]:7.1f}  p95 {cuts[94]:7.1f} ms  ({len(times)} requests)", flush=True)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--count", type=int, default=200, help="timed requests of each kind")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--graphiti", action="store_true", help="then time Graphiti on the same memories")
    measure(**vars(options.parse_args()))
