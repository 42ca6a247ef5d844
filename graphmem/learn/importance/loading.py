"""Trains the judge on first use, and keeps it in the cache folder."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import numpy as np
from filelock import FileLock

from graphmem.learn.importance.judge import Judge
from graphmem.learn.importance.labels import example_files, read_examples
from graphmem.text.embedder import MODEL


def load_judge(cache_folder: Path, embed: Callable[[str], bytes]) -> Judge:
    """Return the process's judge. `embed` is called only if it has to be trained, and then from several threads."""
    if not is_zipfile(path := judge_file(cache_folder)):  # it is missing, or a power cut left it short
        cache_folder.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder / "importance.lock"):
            if not is_zipfile(path):
                _write(_train(embed), path)
    return _read(path)


def judge_file(cache_folder: Path) -> Path:
    return cache_folder / f"importance-{_digest()}.npz"


@cache
def _digest() -> str:
    """Of all that shapes the weights: the embedding model, and this package's examples and code."""
    folder = Path(__file__).parent
    paths = sorted([*folder.glob("*.py"), *folder.glob("*.tsv"), *example_files()])
    return hashlib.sha256(MODEL.encode() + b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def _train(embed: Callable[[str], bytes]) -> Judge:
    from graphmem.learn.importance.training import train  # scikit-learn takes a second to import

    return train(read_examples(), embed)


def _write(judge: Judge, path: Path) -> None:
    arrays: dict[str, Any] = vars(judge) | {"rows": list(judge.rows)}
    draft = path.with_suffix(".partial")
    with draft.open("wb") as file:
        np.savez_compressed(file, **arrays)
    draft.replace(path)


@cache
def _read(path: Path) -> Judge:
    with np.load(path, allow_pickle=False) as saved:
        arrays = dict(saved)
    return Judge({feature: row for row, feature in enumerate(arrays.pop("rows").tolist())}, **arrays)
