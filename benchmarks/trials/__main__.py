"""`python -m benchmarks.trials races | outages | kills [--count 50]`. It makes a home of its own, and deletes it."""

import argparse
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.trials import faults
from benchmarks.trials.races import RACES
from benchmarks.trials.rig import Rig, require, rig
from benchmarks.trials.traffic import Traffic
from graphmem import localdb
from graphmem.localdb.server import free_ports
from graphmem.settings import Settings


def races(running: Rig, count: int) -> None:
    for race in RACES:
        started = time.monotonic()
        for _ in range(count):
            race(running)
        print(f"{race.__name__}: {count} times, {time.monotonic() - started:.1f} s")
    running.require_sound()


def outages(running: Rig, count: int) -> None:
    traffic = Traffic(running)
    for fault in (faults.freeze, faults.outage, faults.full_disk) * count:
        print(f"{fault.__name__}: 503 within {fault(running, traffic):.2f} s, and it recovered")
    print(f"{traffic.acknowledged:,} writes, each stored once")


def kills(running: Rig, count: int, first: int = 0) -> None:
    done = faults.kills(running, traffic := Traffic(running), faults.rounds(count)[first:])
    traffic.require_learned()
    running.require_sound()
    print(f"{dict(done)}; {traffic.acknowledged:,} writes, each stored once")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("trial", choices=["races", "outages", "kills"])
    options.add_argument("--count", type=int, help="of kills (50), or of repeats (1)")
    options.add_argument("--skip", type=int, default=0, help="this many of the first kills")
    asked = options.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    folder = Path(tempfile.mkdtemp(prefix="graphmem-trial-"))
    bolt, browser = free_ports(2)
    own = {
        "HOME": folder / "home",
        "BOLT_PORT": bolt,
        "BROWSER_PORT": browser,
        "NEO4J_URI": "",
        "LLM_URL": "",
        "HEAP": "1g",
    }
    os.environ.update({f"GRAPHMEM_{name}": str(value) for name, value in own.items()})
    print(f"The log is {folder / 'log'}, which stays if the trial fails.")
    try:
        with rig(folder, *[2 if asked.trial == "races" else 1] * 2) as running:
            if asked.trial == "kills":
                kills(running, asked.count or 50, asked.skip)
            else:
                {"races": races, "outages": outages}[asked.trial](running, asked.count or 1)
            require(not running.crashes(), f"answers of 500: {running.crashes()[:2]}")
    finally:
        localdb.stop(Settings())
    shutil.rmtree(folder)
