"""Multilingual sentence vectors, as int8 bytes."""

import os
import re
import subprocess
import sys
from copy import copy
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from graphmem.model.errors import SetupError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class Embedder:
    slot = "vector"  # the property of a passage that holds its vectors

    def __init__(self, model: str, folder: Path) -> None:
        self.model = model
        os.environ.update(NO_TELEMETRY)
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # requests and jobs bring their own threads
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def embed(self, text: str) -> bytes:
        """One text at a time: in a batch, int8 scaling would let each text shift the others' vectors."""
        tokens = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        vector = self._session.run(None, {"tokens": tokens})[0][0]
        return bytes(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes())

    def stored(self, text: str) -> dict[str, bytes]:
        return {self.slot: self.embed(text)}


def cosine(first: bytes, second: bytes) -> float:
    a, b = (np.frombuffer(vector, dtype=np.int8).astype(np.float32) for vector in (first, second))
    return float(a @ b) / float(np.sqrt((a @ a) * (b @ b)))


def load_embedder(cache_folder: Path, model: str = MODEL, slot: str = Embedder.slot) -> Embedder:
    """Return the process's embedder, downloading and converting the model on first use."""
    cache_folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w-]", "_", model.removeprefix("sentence-transformers/"))
    with FileLock(cache_folder / f"{name}.lock"):
        embedder = copy(_load(model, cache_folder / f"{name}-int8"))
    embedder.slot = slot
    return embedder


@cache
def _load(model: str, folder: Path) -> Embedder:
    if not folder.exists():
        _convert(model, folder)
    return Embedder(model, folder)


def _convert(model: str, folder: Path) -> None:
    print("Fetching and converting the embedding model, once (about a minute)...", file=sys.stderr)
    draft, log = folder.with_suffix(".partial"), folder.with_suffix(".log")
    draft.mkdir(exist_ok=True)
    with log.open("wb") as output:
        command = [sys.executable, "-m", "graphmem.text.convert", model, str(draft)]
        done = subprocess.run(command, env=os.environ | NO_TELEMETRY, stdout=output, stderr=output, check=False)
    if done.returncode:
        raise SetupError(
            f"Could not prepare the model {model}: check that huggingface.co (or HF_ENDPOINT) can be reached "
            f"and that 1.5 GB of disk is free, then run this again (details are in {log})."
        )
    draft.rename(folder)
