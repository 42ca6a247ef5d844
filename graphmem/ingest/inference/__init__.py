"""Infers a profile for a table that no profile knows, and says what it inferred."""

from graphmem.ingest.inference.naming import record_name
from graphmem.ingest.inference.tables import Inference, infer
from graphmem.ingest.inference.text import as_yaml

__all__ = ["Inference", "as_yaml", "infer", "record_name"]
