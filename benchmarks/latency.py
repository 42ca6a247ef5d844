"""Latency over HTTP, one request at a time: `python -m benchmarks.latency FOLDER`, once that folder is imported."""

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import httpx
import psutil

from benchmarks.generate import Company
from benchmarks.questions import one_hop_questions
from benchmarks.service import serving

Call = tuple[str, str, object]


def measure(folder: Path, tenant: str, count: int, seed: int) -> None:
    company, chance = Company(seed), random.Random(seed)
    named = [question.text for question in one_hop_questions(folder, 2 * count, seed)]
    unnamed = [f"{company.fault()}. Has this happened before?" for _ in range(2 * count)]
    with serving(tenant) as service:
        http = service.http
        print(f"{sum(http.get('/v1/stats').json()['memories'].values()):,} memories")
        found = [item for query in named for item in http.post("/v1/recall", json={"query": query}).json()["items"][:1]]
        entities = chance.choices([item["id"] for item in found if item["kind"] == "entity"], k=2 * count)
        fresh = [question.text for question in one_hop_questions(folder, 2 * count, seed + 1)]
        _report(http, "recall, naming a record", [("POST", "/v1/recall", {"query": each}) for each in fresh])
        _report(http, "recall, naming nothing", [("POST", "/v1/recall", {"query": each}) for each in unnamed])
        _report(http, "entity", [("GET", f"/v1/entities/{id_}", None) for id_ in entities])
        _report(http, "write", [("POST", "/v1/memories", _fact(company, id_)) for id_ in entities])
        print(f"API process: {psutil.Process(service.pid).memory_info().rss / 2**20:,.0f} MB resident")


def _fact(company: Company, subject: str) -> dict[str, object]:
    """The dearest kind of write: it is embedded, linked, and settles a slot."""
    person = company.person()
    text = f"Escalations go to {person}, on {company.phone()}."
    return {
        "kind": "fact",
        "text": text,
        "about": [subject],
        "attribute": "escalation",
        "value": person,
        "scope": "org",
    }


def _report(http: httpx.Client, name: str, calls: Sequence[Call]) -> None:
    """The first half of the calls only warms the server."""
    times = [_timed(http, call) for call in calls][len(calls) // 2 :]
    cuts = statistics.quantiles(times, n=100)
    print(f"{name:24} p50 {cuts[49]:5.1f}  p95 {cuts[94]:5.1f}  p99 {cuts[98]:5.1f} ms  ({len(times)} requests)")


def _timed(http: httpx.Client, call: Call) -> float:
    method, path, body = call
    started = time.perf_counter()
    http.request(method, path, json=body).raise_for_status()
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--tenant", default="default")
    options.add_argument("--count", type=int, default=500, help="timed requests of each kind")
    options.add_argument("--seed", type=int, default=1)
    measure(**vars(options.parse_args()))
