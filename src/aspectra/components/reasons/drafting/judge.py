"""Tells a text that names something specific from a mood, a story, a goodbye or a plea."""

from collections.abc import Callable
from importlib.resources import files
from typing import Protocol, runtime_checkable

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.components.linear import Linear, fit_logistic
from aspectra.text.segments import Segments, segment_texts

_STATEMENT_STEP = 40  # one statement in so many is a specific example too
_L2 = 0.3


@runtime_checkable
class Space(Protocol):
    """What drafting needs of an embedder, or of the groups of a model of format 2."""

    def vectors(self, segments: Segments) -> Floats: ...

    def specificity(self, segments: Segments, vectors: Floats) -> Floats:
        """(segments,): the probability that each names something specific."""


def taught_judge(vectors: Callable[[Segments], Floats]) -> Linear:
    """It is fitted anew, so that it suits whichever networks there are. A multilingual one reads English too."""
    specific = [*shipped("specific"), *shipped("en")[::_STATEMENT_STEP]]
    lines = segment_texts([*specific, *shipped("vague")], "en", "line")
    return fit_judge(vectors(lines), (lines.row < len(specific)).astype(np.float32))


def fit_judge(vectors: Floats, probabilities: Floats) -> Linear:
    return fit_logistic([vectors], probabilities[:, None], l2=_L2)


def shipped(name: str) -> list[str]:
    """The lines of a file in `lists`."""
    lines = (files(__package__) / "lists" / f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
