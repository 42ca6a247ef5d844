"""Multilingual sentence vectors, as int8 bytes."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from graphmem.model.errors import SetupError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class Embedder:
    def __init__(self, folder: Path) -> None:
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


def cosine(first: bytes, second: bytes) -> float:
    a, b = (np.frombuffer(vector, dtype=np.int8).astype(np.float32) for vector in (first, second))
    return float(a @ b) / float(np.sqrt((a @ a) * (b @ b)))


def load_embedder(cache_folder: Path) -> Embedder:
    """Return the process's embedder, downloading and converting the model on first use."""
    cache_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder / "models.lock"):
        return _load(cache_folder / f"{MODEL.rpartition('/')[2]}-int8")


@cache
def _load(folder: Path) -> Embedder:
    if not folder.exists():
        _convert(folder)
    return Embedder(folder)


def _convert(folder: Path) -> None:
    print("Fetching and converting the embedding model, once (about a minute)...", file=sys.stderr)
    draft, log = folder.with_suffix(".partial"), folder.with_suffix(".log")
    draft.mkdir(exist_ok=True)
    with log.open("wb") as output:
        command = [sys.executable, "-m", "graphmem.text.convert", MODEL, str(draft)]
        done = subprocess.run(command, env=os.environ | NO_TELEMETRY, stdout=output, stderr=output, check=False)
    if done.returncode:
        raise SetupError(
            f"Could not prepare the model {MODEL}: check that huggingface.co (or HF_ENDPOINT) can be reached "
            f"and that 1.5 GB of disk is free, then run this again (details are in {log})."
        )
    draft.rename(folder)
