"""Runs graphmem as its users do: the command line, and a server on a free loopback port."""

import contextlib
import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx

from graphmem.settings import Settings

PROGRAM = (sys.executable, "-m", "graphmem")


@dataclass(frozen=True)
class Service:
    http: httpx.Client
    pid: int


def command(*arguments: object) -> str:
    return subprocess.run(
        [*PROGRAM, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


@contextlib.contextmanager
def serving(tenant: str, *options: str, until_idle: bool = True) -> Iterator[Service]:
    key = command("keys", "create", "--user", "bench", "--write", "org", "--tenant", tenant)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (Settings().home / "benchmark.log").open("ab") as log:
        server = subprocess.Popen([*PROGRAM, "serve", "--port", str(port), *options], stdout=log, stderr=log)
    headers = {"Authorization": f"Bearer {key}"}
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False) as http:
            while not _ready(http, until_idle):
                if server.poll() is not None:
                    raise RuntimeError(f"The server stopped: see {log.name}.")
                time.sleep(0.5)
            yield Service(http, server.pid)
    finally:
        server.terminate()
        server.wait()


@contextlib.contextmanager
def ranking(tenant: str, **weights: object) -> Iterator[None]:
    """The tenant has these weights meanwhile, and the default policy afterwards."""

    def put(policy: dict) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / "policy.yaml").write_text(json.dumps(policy), encoding="utf-8")
            command("policy", "set", file, "--tenant", tenant)

    put({"ranking": weights})
    try:
        yield
    finally:
        put({})


def _ready(http: httpx.Client, until_idle: bool) -> bool:
    try:
        return http.get("/v1/stats").json()["backlog"] == 0 or not until_idle
    except httpx.TransportError:
        return False
