"""Time and memory at a tenth of each limit, and at the limit: `python -m benchmarks.scaling`."""

import random
import secrets
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import psutil

from benchmarks.generate import Company
from benchmarks.service import command, serving

REPEATS = 3
Request = tuple[str, str, object]  # its method, path and body
_company, _chance = Company(1), random.Random(1)
PIECES: dict[str, Callable[[], str]] = {
    "English": lambda: f"{_company.person()} says: {_company.fault()} since {_chance.randint(1, 28)} May. ",
    "Chinese": lambda: f"{_company.han(4)}公司的合同在{_chance.randint(1, 12)}月到期，请联系{_company.han(2)}。",
    "one word": lambda: secrets.token_hex(8),
    "a log": lambda: f"10.0.{_chance.randrange(255)}.7 [WARN] key={secrets.token_hex(3)} a@b.c /x/y?z=(1)\n",
}


def text(shape: str, length: int) -> str:
    return "".join(PIECES[shape]() for _ in range(length // 10))[:length]


def memory(shape: str, size: int) -> Request:
    return "POST", "/v1/memories", {"kind": "fact", "text": text(shape, size)}


def query(shape: str, size: int) -> Request:
    return "POST", "/v1/recall", {"query": text(shape, size)}


def turn(shape: str, size: int) -> Request:
    said = [{"speaker": "Ana", "text": text(shape, size)}]
    return "POST", f"/v1/conversations/{secrets.token_hex(4)}/turns", {"turns": said, "wait": True}


def turns(size: int) -> Request:
    said = [{"speaker": "Ana", "text": PIECES["English"]()} for _ in range(size)]
    return "POST", f"/v1/conversations/{secrets.token_hex(4)}/turns", {"turns": said}


def users(size: int) -> Request:
    return "PUT", "/v1/users", {"users": [{"id": secrets.token_hex(6), "read": ["org"]} for _ in range(size)]}


def attributes(size: int) -> Request:
    fields = {f"field_{number}": _company.fault() for number in range(size)}
    return "POST", "/v1/entities", {"type": "host", "name": secrets.token_hex(4), "attributes": fields}


def page(size: int) -> Request:
    return "GET", f"/v1/memories?kind=turn&limit={size}", None


JOBS: dict[str, tuple[Callable[[int], Request], int]] = {
    **{f"a memory of {shape}": (partial(memory, shape), 100_000) for shape in PIECES},
    **{f"a query of {shape}": (partial(query, shape), 10_000) for shape in PIECES},
    **{f"a turn of {shape}, learned": (partial(turn, shape), 100_000) for shape in PIECES},
    "a batch of turns": (turns, 2000),
    "a batch of users": (users, 10_000),
    "attributes": (attributes, 500),
    "a page": (page, 1000),
}


def cost(http: httpx.Client, server: psutil.Process, request: Request) -> tuple[float, float]:
    """Milliseconds, and the most MB that the server held meanwhile."""
    (method, path, body), peak, started = request, 0, time.perf_counter()

    def send() -> float:
        http.request(method, path, json=body, timeout=600).raise_for_status()
        return 1000 * (time.perf_counter() - started)

    with ThreadPoolExecutor(1) as pool:
        sent = pool.submit(send)
        while not sent.done():
            peak = max(peak, server.memory_info().rss)
            time.sleep(0.01)
    return sent.result(), peak / 2**20


def measure() -> None:
    tenant = f"scaling-{secrets.token_hex(3)}"
    key = command("keys", "create", "--user", "ana", "--role", "admin", "--tenant", tenant)
    with serving(tenant, "--no-worker") as service:
        service.http.headers["Authorization"] = f"Bearer {key}"
        measured = partial(cost, service.http, psutil.Process(service.pid))
        for name, (make, limit) in JOBS.items():
            measured(make(limit // 10))  # Neo4j plans its queries
            costs = [[measured(make(size)) for _ in range(REPEATS)] for size in (limit // 10, limit)]
            small, large = (statistics.median(ms for ms, _ in each) for each in costs)
            peaks = " → ".join(f"{max(mb for _, mb in each):,.0f}" for each in costs)
            print(f"{name:30} {small:7,.0f} → {large:7,.0f} ms, ×{large / small:4.1f}; {peaks} MB", flush=True)


if __name__ == "__main__":
    measure()
