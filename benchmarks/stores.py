"""Builds a store for timing recall: `python -m benchmarks.stores FOLDER --size 100000`, in a new GRAPHMEM_HOME.

98% of it is one company in `org`, where a quarter of all records are cases of one account. 1% is another company in a
scope of its own, and 1% are facts in 499 further scopes.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.generate import Company, generate
from benchmarks.service import command, serving

SMALL_SCOPE = "team:small"
PROJECTS = [f"project:{number}" for number in range(499)]
MOST_IN_THE_HUB = 25_000


def build(folder: Path, size: int) -> None:
    generate(folder / "org", size - size // 50, 1, min(MOST_IN_THE_HUB, size // 4))
    generate(folder / "small", size // 100, 2)
    started = time.perf_counter()
    command("import", folder / "org")
    print(f"import: {time.perf_counter() - started:.0f} s")
    command("import", folder / "small", "--scope", SMALL_SCOPE, "--source", "small")
    with ThreadPoolExecutor() as workers:
        list(workers.map(lambda _: command("work", "--until-done"), range(2)))
    company, key = Company(3), command("keys", "create", "--user", "planner", "--write", "project:*")
    with serving("default") as service:
        for number in range(max(len(PROJECTS), size // 100)):
            text = f"{company.person()} looks after the {company.fault().lower()} problem."
            fact = {"kind": "fact", "text": text, "scope": PROJECTS[number % len(PROJECTS)]}
            service.http.post("/v1/memories", json=fact, headers={"Authorization": f"Bearer {key}"}).raise_for_status()


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--size", type=int, default=100_000)
    build(**vars(options.parse_args()))
