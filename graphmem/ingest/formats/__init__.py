"""Turns files, folders and archives into sheets and pages."""

from graphmem.ingest.formats.folders import open_files

__all__ = ["open_files"]
