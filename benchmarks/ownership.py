"""Times export, restore and scrub: `python -m benchmarks.ownership FOLDER --rows N`.

It makes two homes in FOLDER. The import's vectors are left in the backlog.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

from benchmarks.importing import write_export
from benchmarks.service import PROGRAM


def timed(home: Path, *arguments: object) -> None:
    started, words = time.perf_counter(), list(map(str, arguments))
    environment = os.environ | {"GRAPHMEM_HOME": str(home)}
    process = subprocess.Popen([*PROGRAM, *words], env=environment, stdin=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    seconds, processor = time.perf_counter() - started, used.ru_utime + used.ru_stime
    costs = f"{seconds:.0f} s, {processor:.0f} s of processor, {used.ru_maxrss // 1024} MB"
    print(f"== {' '.join(words[:2])}: {costs}", flush=True)


def main(folder: Path, rows: int) -> None:
    first, second = folder / "first", folder / "second"
    write_export(folder / "rows", rows)
    try:
        timed(first, "import", folder / "rows")
        timed(first, "export", folder / "export")
        timed(first, "db", "stop")
        timed(second, "db", "start")
        timed(second, "restore", folder / "export")
        timed(second, "audit", "verify")
        timed(second, "db", "scrub")
    finally:
        for home in (first, second):
            timed(home, "db", "stop")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--rows", type=int, default=100_000)
    main(**vars(options.parse_args()))
