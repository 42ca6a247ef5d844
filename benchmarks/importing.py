"""Times `graphmem import` of rows with two references each: `python -m benchmarks.importing FOLDER --rows N`.

It writes a Salesforce export into FOLDER, and imports it into the current GRAPHMEM_HOME, which should be new.
"""

import argparse
import csv
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path

import psutil

from benchmarks.generate import Company, Record
from benchmarks.service import PROGRAM, command, serving

SHARES = {"User": 0.002, "Account": 0.148, "Contact": 0.45, "Opportunity": 0.15, "Case": 0.25}


def write_export(folder: Path, rows: int) -> None:
    """Users have a manager, and every other row has an owner and an account."""
    company, counts = Company(seed=1), {name: round(rows * share) for name, share in SHARES.items()}
    users = [_user(company, n) for n in range(counts["User"])]
    accounts = [company.account(n) for n in range(counts["Account"])]

    def owned(make: Callable[[int], Record], name: str) -> Iterable[Record]:
        for n in range(counts[name]):
            record = make(n) | {"OwnerId": company.random.choice(users)["Id"]}
            record.pop("ContactId", None)
            yield record

    def case(n: int) -> Record:
        return company.case(n, {"Id": "", "AccountId": company.skewed(accounts)["Id"]})

    tables = {
        "User": users,
        "Account": owned(lambda n: accounts[n] | {"ParentId": accounts[n // 10]["Id"] if n else ""}, "Account"),
        "Contact": owned(lambda n: company.contact(n, company.skewed(accounts)), "Contact"),
        "Opportunity": owned(lambda n: company.deal(n, company.skewed(accounts)), "Opportunity"),
        "Case": owned(case, "Case"),
    }
    folder.mkdir(parents=True)
    for name, records in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            for n, record in enumerate(records):
                writer.writerows([record.keys(), record.values()][bool(n) :])


def _user(company: Company, n: int) -> Record:
    manager = f"005Xy00{(n - 1) // 8:08}" if n else ""
    return {"Id": f"005Xy00{n:08}", "Username": f"u{n}@example.com", "Name": company.person(), "ManagerId": manager}


def timed(label: str, arguments: list[str], meanwhile: Callable[[], float] | None = None) -> None:
    """The whole command, from starting Python to its exit."""
    started, peak, waits = time.perf_counter(), 0, []
    with subprocess.Popen([*PROGRAM, "import", *arguments, "--json"], stdout=subprocess.PIPE) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            peak = max(peak, process.memory_info().rss)
            waits += [meanwhile()] if meanwhile else []
            try:
                output, _ = child.communicate(timeout=0.5)
            except subprocess.TimeoutExpired:
                continue
    seconds, files = time.perf_counter() - started, json.loads(output)["files"]
    counts = {name: sum(file[name] for file in files) for name in ("rows", "created", "unchanged", "unresolved")}
    print(f"{label}: {seconds:.1f} s, {counts['rows'] / seconds:,.0f} rows a second, {peak / 1e6:,.0f} MB; {counts}")
    if len(waits) > 1:
        cuts = statistics.quantiles(waits, n=20)
        print(
            f"  {len(waits)} recalls meanwhile: p50 {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms, most {max(waits):.0f} ms"
        )


def main(folder: Path, rows: int, recall: bool, tenant: str) -> None:
    if not folder.exists():
        write_export(folder, rows)
    what = [str(folder), "--tenant", tenant]
    command("keys", "list")  # starts Neo4j and makes its indexes
    with (folder / "Account.csv").open(encoding="utf-8") as file:
        names = (row["Name"] for row in csv.DictReader(file))
        with serving(tenant, "--no-worker") if recall else nullcontext() as service:

            def ask() -> float:
                started = time.perf_counter()
                service.http.post("/v1/recall", json={"query": f"Who works at {next(names)}?"}).raise_for_status()
                return 1000 * (time.perf_counter() - started)

            timed("first import", [*what, "--exported-at", "2026-01-01"], ask if recall else None)
    timed("unchanged", [*what, "--exported-at", "2026-01-01"])
    timed("unchanged, a night later", [*what, "--exported-at", "2026-01-02"])


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--rows", type=int, default=100_000)
    options.add_argument("--tenant", default="default", help="a new one, to run it again on a warm server")
    options.add_argument("--recall", action="store_true", help="keep asking questions during the first import")
    main(**vars(options.parse_args()))
