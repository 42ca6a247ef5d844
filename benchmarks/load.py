"""Mixed traffic from 200 users: `python -m benchmarks.load FOLDER --rates 20 30 40`, after benchmarks.stores.

Requests are sent on a schedule, whether or not earlier ones have been answered, and are timed from when they were due.
"""

import argparse
import asyncio
import json
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count, cycle
from pathlib import Path

import httpx
import psutil

from benchmarks.generate import Company
from benchmarks.latency import every_series
from benchmarks.service import Service, command, serving
from graphmem import localdb
from graphmem.settings import Settings

USERS = 200
WARMING = 1500
SAID = (
    "{person} looks after the {fault} problem now.",
    "Thanks, that helps.",
    "Please always send me the summary before {hour} pm.",
    "Can you check on that again?",
    "{fault}. It started this morning.",
)
Request = tuple[str, str, dict, dict]  # its kind, path, headers and body


def traffic(folder: Path, key: str, seed: int) -> Iterator[Request]:
    """80% recalls, of which a tenth name nothing and a tenth count; 15% turns; and 5% writes."""
    chance, company = random.Random(seed), Company(seed)
    series = {each.name: each.queries for each in every_series(folder, 4000, seed)}
    for number in count():
        user = f"user-{chance.randrange(USERS)}"
        headers = {"Authorization": f"Bearer {key}", "X-Graphmem-User": user}
        text = chance.choice(SAID).format(person=company.person(), fault=company.fault(), hour=chance.randint(1, 9))
        match chance.choices(["recall", "turn", "write"], [80, 15, 5]):
            case ["recall"]:
                (name,) = chance.choices(["naming a record", "naming nothing", "a count"], [8, 1, 1])
                yield "recall", "/v1/recall", headers, {"query": chance.choice(series[name])}
            case ["turn"]:
                turns = [{"id": f"{seed}-{number}", "speaker": user, "text": text}]
                yield "turn", f"/v1/conversations/chat-{number // 2000}/turns", headers, {"turns": turns}
            case _:
                fact = {"kind": "fact", "text": f"My deputy is {company.person()}.", "attribute": "deputy"}
                yield "write", "/v1/memories", headers, fact


class Run:
    """The server is spoken to with no HTTP library, whose work would take from the two cores that are measured."""

    def __init__(self, services: list[Service], requests: Iterator[Request]) -> None:
        self._ports, self._requests = cycle([each.http.base_url.port for each in services]), requests
        self._idle: dict[int, list] = defaultdict(list)
        self.times: dict[str, list[float]] = defaultdict(list)
        self.refused: Counter[object] = Counter()

    async def at(self, rate: float, seconds: float) -> None:
        chance, due, end = random.Random(0), time.perf_counter(), time.perf_counter() + seconds
        async with asyncio.TaskGroup() as sending:
            while (due := due + chance.expovariate(rate)) < end:
                await asyncio.sleep(due - time.perf_counter())
                sending.create_task(self._send(next(self._requests), due))

    async def flat_out(self, requests: int) -> float:
        """Four at a time. Returns the rate."""

        async def one_by_one() -> None:
            for _ in range(requests // 4):
                await self._send(next(self._requests), time.perf_counter())

        started = time.perf_counter()
        await asyncio.gather(*(one_by_one() for _ in range(4)))
        return requests / (time.perf_counter() - started)

    async def _send(self, request: Request, due: float) -> None:
        (kind, path, headers, body), port = request, next(self._ports)
        idle, content = self._idle[port], json.dumps(body).encode()
        head = {"Host": "127.0.0.1", "Content-Type": "application/json", "Content-Length": len(content)} | headers
        while idle and idle[0][0] < time.perf_counter() - 3:  # the server is about to close it
            idle.pop(0)[2].close()
        reader, writer = idle.pop()[1:] if idle else await asyncio.open_connection("127.0.0.1", port)
        writer.write(
            "\r\n".join([f"POST {path} HTTP/1.1", *(f"{k}: {v}" for k, v in head.items()), "", ""]).encode() + content
        )
        answer = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(answer.partition(b"content-length: ")[2].split()[0]))
        idle.append((time.perf_counter(), reader, writer))
        if (status := int(answer.split()[1])) < 300:
            self.times[kind].append(1000 * (time.perf_counter() - due))
        else:
            self.refused[status] += 1

    def __str__(self) -> str:
        cuts = {kind: statistics.quantiles(x, n=100) for kind, x in sorted(self.times.items()) if len(x) > 1}
        times = "; ".join(f"{kind} p50 {each[49]:.0f} p95 {each[94]:.0f}" for kind, each in cuts.items())
        return f"{sum(map(len, self.times.values())):,} answered, refused {dict(self.refused)}; {times} ms"


def measure(folder: Path, rates: list[float], seconds: int, repeat: int, flood: int, processes: int) -> None:
    key = command("keys", "create", "--agent", "assistant", "--delegate")
    with ExitStack() as stack:
        services = [stack.enter_context(serving("default", *["--no-worker"] * bool(n))) for n in range(processes)]
        admin = {"Authorization": f"Bearer {command('keys', 'create', '--user', 'root', '--role=admin')}"}
        services[0].http.put("/v1/users/*", json={"read": ["org"]}, headers=admin).raise_for_status()
        requests = traffic(folder, key, int(time.time()))
        for requests_in_all in (WARMING, WARMING // 2):
            print(
                f"Flat out: {asyncio.run(Run(services, requests).flat_out(requests_in_all)):.1f} a second", flush=True
            )
        for rate in rates * repeat:
            asyncio.run((run := Run(services, requests)).at(rate, seconds))
            print(f"{rate:g} a second: {run}; {_condition(services)}", flush=True)
        if flood:
            asyncio.run(_beside_a_flood(services, requests, flood, seconds))


async def _beside_a_flood(services: list[Service], requests: Iterator[Request], rate: int, seconds: int) -> None:
    command("demo", "--tenant", "neighbour")
    headers = {"Authorization": f"Bearer {command('keys', 'create', '--user', 'ana', '--tenant', 'neighbour')}"}
    asked = cycle([("recall", "/v1/recall", headers, {"query": "Who is the CFO at Quayside?"})])
    await (alone := Run(services, asked)).at(2, 10)
    flooding, beside = Run(services, requests), Run(services, asked)
    await asyncio.gather(flooding.at(rate, seconds), beside.at(2, seconds))
    print(f"Flood of {rate} a second: {flooding}\nAnother tenant alone: {alone}\nBeside the flood: {beside}")


def _condition(services: list[Service]) -> str:
    metrics = httpx.get(f"{services[0].http.base_url}/metrics", trust_env=False).text.splitlines()
    jobs = sum(float(line.split()[1]) for line in metrics if line.startswith("graphmem_jobs_waiting"))
    *apis, neo4j = (psutil.Process(x.pid).memory_info().rss >> 20 for x in (*services, localdb.start(Settings())))
    return f"{jobs:.0f} jobs wait; MB: API {apis}, Neo4j {neo4j}"


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--rates", type=float, nargs="*", default=[20, 30, 40, 50])
    options.add_argument("--seconds", type=int, default=60, help="at each rate")
    options.add_argument("--repeat", type=int, default=1, help="20 makes a soak")
    options.add_argument("--flood", type=int, default=0, help="then this many a second, beside another tenant")
    options.add_argument("--processes", type=int, default=2)
    measure(**vars(options.parse_args()))
