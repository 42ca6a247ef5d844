"""Finishes or undoes the replacement of a store, wherever it stopped.

It is decided by one rename: once `data.new` exists, that is the store. Until then, `data` is.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import psutil

WORK = "scrub"
DECIDED = "data.new"
DYING_SECONDS = 30


def settle(folder: Path) -> None:
    """Each step can be done twice."""
    if (work := folder / WORK).exists():
        end_servers(folder, work / "new")
    if (decided := folder / DECIDED).exists():
        for old in (folder / "data", folder / "logs"):
            _remove(old)
        for report in (folder / "console.log", *folder.glob("hs_err_pid*.log")):  # Java's crash reports quote memory
            report.unlink(missing_ok=True)
        decided.rename(folder / "data")
        flush(folder)
    _remove(work)


def end_servers(*homes: Path) -> None:
    """Those that a command started in these folders, and did not live to note or to stop."""
    flags = {f"--home-dir={home}" for home in homes}
    for process in psutil.process_iter(["cmdline"]):
        if not flags.isdisjoint(process.info["cmdline"] or ()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
                await_end(process.pid)


def await_end(pid: int) -> None:
    """A killed one loses its command line at once, and its ports and files only when its last thread ends."""
    deadline = time.monotonic() + DYING_SECONDS
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        while (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1) and time.monotonic() < deadline:
            time.sleep(0.05)


def is_dying(pid: int) -> bool:
    try:
        return not (process := psutil.Process(pid)).cmdline() and process.name() == "java"
    except psutil.ZombieProcess:
        return True
    except psutil.Error:
        return False


def flush(path: Path) -> None:
    with suppress(PermissionError):  # Windows opens no folders
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
