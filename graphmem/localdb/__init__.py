"""The managed Neo4j: fetched on first use, run on loopback, shared by every command with the same home."""

from graphmem.localdb.replacing import replacing, store_bytes
from graphmem.localdb.server import LEAST_FREE_BYTES, Server, recover, running, start, stop

__all__ = ["LEAST_FREE_BYTES", "Server", "recover", "replacing", "running", "start", "stop", "store_bytes"]
