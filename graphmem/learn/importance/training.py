"""Fits the judge to labelled examples."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import MultiLabelBinarizer
from threadpoolctl import threadpool_limits

from graphmem.learn.importance.features import features
from graphmem.learn.importance.judge import Floats, Judge, direction
from graphmem.learn.importance.labels import SORTS, WORTH_KEEPING, Example

MEANING_SCALE = 4.0  # the length of the sentence vector, where each feature of the wording counts 1


def train(examples: Sequence[Example], vectors: Sequence[bytes]) -> Judge:
    found = [features(example.text) for example in examples]
    names = sorted(name for name, count in Counter(name for each in found for name in each).items() if count > 1)
    rows = {name: row for row, name in enumerate(names)}
    wording = MultiLabelBinarizer(classes=names, sparse_output=True).fit_transform(each & rows.keys() for each in found)
    inputs = sparse.hstack([wording, np.array([direction(vector) for vector in vectors]) * MEANING_SCALE], "csr")
    with threadpool_limits(1):  # on products this small, BLAS threads only wait for each other
        columns = [fit(inputs, examples) for fit in (_worth, _importance, _sorts)]
    weights = np.vstack(columns).T.astype(np.float32, "C")
    return Judge(rows, weights[: len(rows)], weights[len(rows) : -1] * np.float32(MEANING_SCALE), weights[-1])


def _worth(inputs: Any, examples: Sequence[Example]) -> Floats:
    """Calibrated by Platt's method, on scores of examples that were held out."""
    kept = [example.importance >= WORTH_KEEPING for example in examples]
    model = LogisticRegression(C=0.5, max_iter=500)
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    held_out = cross_val_predict(model, inputs, kept, cv=folds, method="decision_function")
    platt = LogisticRegression().fit(held_out[:, None], kept)
    weights: Floats = _weights(model.fit(inputs, kept)) * platt.coef_
    weights[:, -1] += platt.intercept_
    return weights


def _importance(inputs: Any, examples: Sequence[Example]) -> Floats:
    return _weights(Ridge(alpha=10).fit(inputs, [example.importance for example in examples]))


def _sorts(inputs: Any, examples: Sequence[Example]) -> Floats:
    sorts = [SORTS.index(example.sort) for example in examples]
    return _weights(LogisticRegression(C=0.5, max_iter=500).fit(inputs, sorts))


def _weights(model: Any) -> Floats:
    """A row for each output, which ends with its bias."""
    return np.column_stack([np.atleast_2d(model.coef_), np.atleast_1d(model.intercept_)])
