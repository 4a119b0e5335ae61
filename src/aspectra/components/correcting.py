"""One routine learns from any teacher: it finds the least correction that brings a component near the teacher."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.linear import Features, Linear, fit_logistic

Corrected = TypeVar("Corrected", covariant=True)
_STEPS = 40


@dataclass(frozen=True, kw_only=True)
class Supervision:
    """What a teacher says, and how much that counts against what the model knew."""

    targets: Floats  # probabilities, for each row of the task or each run of rows
    weights: Floats  # the same shape; zero where the teacher does not say
    openings: Indices | None = None  # the first row of each run. A run's answer is yes if that of any of its rows is
    l2: float = 1.0  # how firmly the model holds to what it knew
    bias_l2: float | None = None  # the same for its thresholds, if it differs
    together: float = 0.0  # the correlation of the thresholds' moves
    slope: float = 1.0  # the probability of a yes is expit(slope * logit + cut)
    cut: float = 0.0


@dataclass(frozen=True)
class CorrectionTask(Generic[Corrected]):
    """A component's logits for some rows, and the features by which it can learn to give others."""

    logits: Floats  # (rows, k)
    features: Sequence[Features]
    corrected: Callable[[Linear], Corrected]  # the component with a solution built in

    def solve(self, supervision: Supervision) -> Linear:
        """What to add to the logits."""
        found = fit_logistic(
            self.features,
            supervision.targets,
            l2=supervision.l2,
            weights=supervision.weights,
            offsets=np.asarray(supervision.slope * self.logits + supervision.cut, np.float32),
            openings=supervision.openings,
            bias_l2=supervision.bias_l2,
            together=supervision.together,
            steps=_STEPS,
        )
        return Linear(found.weights / np.float32(supervision.slope), found.bias / np.float32(supervision.slope))

    def solved(self, solution: Linear) -> Floats:
        return self.logits + solution.logits(*self.features)

    def learn(self, supervision: Supervision) -> Corrected:
        return self.corrected(self.solve(supervision))
