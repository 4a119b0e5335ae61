"""Tells a text that names something specific from a mood, a story, a goodbye or a plea."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np
from scipy.special import expit

from aspectra.base.arrays import Floats
from aspectra.components.linear import Linear, fit_logistic
from aspectra.components.reasons.embedders import NetworkEmbedder
from aspectra.components.store import stored
from aspectra.text.segments import segment_texts

_STATEMENT_STEP = 40  # one statement in so many is a specific example too
_L2 = 0.3


@stored("judge")
@dataclass(frozen=True)
class Judge:
    linear: Linear

    @classmethod
    def of(cls, embedder: NetworkEmbedder) -> Self:
        """It is fitted anew, so that it suits whichever networks there are. A multilingual one reads English too."""
        specific = [*shipped("specific"), *shipped("statements")[::_STATEMENT_STEP]]
        lines = segment_texts([*specific, *shipped("vague")], "en", "line")
        embedder.reader.read(lines, keep=True)
        embedder.encoder.encode(lines, keep=True)
        return cls.taught(embedder.vectors(lines), (lines.row < len(specific)).astype(np.float32))

    @classmethod
    def taught(cls, vectors: Floats, probabilities: Floats) -> Self:
        return cls(fit_logistic([vectors], probabilities[:, None], l2=_L2))

    def __call__(self, vectors: Floats) -> Floats:
        """The probability that each is specific."""
        return np.asarray(expit(self.linear.logits(vectors)[:, 0]))


def shipped(name: str) -> list[str]:
    """The phrases of a file in this folder."""
    lines = (files(__package__) / f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
