"""Fits the judge to labelled examples, by kernel ridge regression."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import linalg
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from threadpoolctl import threadpool_limits

from graphmem.learn.importance.features import features
from graphmem.learn.importance.judge import Floats, Judge, direction, nearness
from graphmem.learn.importance.labels import SORTS, Example

RIDGE = 0.15


def train(examples: Sequence[Example], vectors: Sequence[bytes]) -> Judge:
    rows, wording = _wording(examples)
    directions = np.array([direction(vector) for vector in vectors])
    sorts = np.array([SORTS.index(example.sort) for example in examples])
    importance = np.array([example.importance for example in examples])
    usual = np.bincount(sorts, importance) / np.bincount(sorts)
    targets = np.column_stack([np.eye(len(SORTS))[sorts], importance - usual[sorts]]).astype(np.float32)
    with threadpool_limits(1):  # on a busy machine, BLAS's threads only wait for each other
        weights, left_out = _regress(_kernel(wording, directions), targets)
        # The scores that each example gets from the others show how to turn scores into log-odds.
        odds = LogisticRegression(C=10, max_iter=500).fit(left_out[:, :-1], sorts)
        weights[:, :-1] = weights[:, :-1] @ odds.coef_.T
    bias = np.append(odds.intercept_, 0).astype(np.float32)
    return Judge(rows, wording.T @ weights, directions, weights, bias, usual.astype(np.float32))


def _wording(examples: Sequence[Example]) -> tuple[dict[str, int], Any]:
    """The features that two examples share, and a sparse row of length 1 for each example."""
    found = [features(example.text) for example in examples]
    names = sorted(name for name, count in Counter(name for each in found for name in each).items() if count > 1)
    rows = {name: row for row, name in enumerate(names)}
    marks = MultiLabelBinarizer(classes=names, sparse_output=True).fit_transform(each & rows.keys() for each in found)
    return rows, normalize(marks.astype(np.float32).sorted_indices())


def _kernel(wording: Any, directions: Floats) -> Floats:
    """How alike each two examples are. It is built in bands, which bounds the memory taken."""
    bands = [slice(start, start + 256) for start in range(0, len(directions), 256)]
    return np.vstack(
        [(wording[band] @ wording.T).toarray() + nearness(directions[band] @ directions.T) for band in bands]
    )


def _regress(kernel: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Each example's weights, and the scores that it would get if it were left out, which ridge gives for free."""
    kernel[np.diag_indices_from(kernel)] += RIDGE
    inverse = linalg.inv(kernel, overwrite_a=True)
    weights = inverse @ targets
    return weights, targets - weights / inverse.diagonal()[:, None]
