"""A linear model over a statement's vector and wording."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphmem.learn.importance.features import features
from graphmem.learn.importance.labels import KEPT, SORTS, WORTH_KEEPING, Sort

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Judgement:
    sort: Sort  # one of the kept sorts exactly when the importance is 3 or more
    importance: int  # from 1 to 5
    worth: float  # the chance that it is worth keeping
    keep_as: Sort  # the likeliest of the kept sorts


@dataclass(frozen=True, eq=False)
class Judge:
    """The weights have a column for the log-odds of keeping, one for importance, and then one for each sort."""

    rows: Mapping[str, int]  # of each feature, in `wording`
    wording: Floats
    meaning: Floats
    bias: Floats

    def judge(self, statement: str, vector: bytes) -> Judgement:
        # Sorted, since a set's order differs between processes, and a sum's last digits with it.
        rows = sorted(self.rows[feature] for feature in features(statement) if feature in self.rows)
        scores = self.wording[rows].sum(axis=0) + direction(vector) @ self.meaning + self.bias
        worth, level, sorts = float(1 + np.tanh(scores[0] / 2)) / 2, round(float(scores[1])), scores[2:]
        keep_as = KEPT[sorts[: len(KEPT)].argmax()]
        if worth >= 0.5:
            return Judgement(keep_as, min(max(level, WORTH_KEEPING), 5), worth, keep_as)
        drop_as = SORTS[len(KEPT) + sorts[len(KEPT) :].argmax()]
        return Judgement(drop_as, min(max(level, 1), WORTH_KEEPING - 1), worth, keep_as)


def direction(vector: bytes) -> Floats:
    values = np.frombuffer(vector, dtype=np.int8).astype(np.float32)
    return values / np.float32(np.linalg.norm(values))
