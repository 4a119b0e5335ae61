"""Lets a student that picks one class, as the paper's do, feed the decision step."""

from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.components.detection.scorer import Scorer
from aspectra.components.store import stored
from aspectra.text.segments import Segments


@stored("margins")
@dataclass(frozen=True)
class Margins:
    student: Scorer  # (segments, classes): probabilities, `general` last

    def score(self, segments: Segments) -> Floats:
        """(segments, aspects): each aspect's log odds against the best other class, so only the winner is above 0."""
        logs = np.log(np.maximum(self.student.score(segments), 1e-12))
        return np.asarray(logs - best_of_others(logs), np.float32)[:, :-1]


def best_of_others(values: Floats) -> Floats:
    """For each entry, the largest other one in its row; minus infinity if there is none."""
    rows, best = np.arange(len(values)), values.argmax(axis=1)
    others = np.repeat(values[rows, best][:, None], values.shape[1], axis=1)
    rest = values.copy()
    rest[rows, best] = -np.inf
    others[rows, best] = rest.max(axis=1)
    return others
