"""The managed Neo4j: fetched on first use, run on loopback, shared by every command with the same home."""

from graphmem.localdb.server import Server, running, start, stop

__all__ = ["Server", "running", "start", "stop"]
