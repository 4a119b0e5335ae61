"""What the default student, the paper's students, the reader and the fast engine's model have in common."""

from typing import Protocol

from aspectra.base.arrays import Floats
from aspectra.text.segments import Segments


class Scorer(Protocol):
    def score(self, segments: Segments) -> Floats:
        """(segments, k). A review's rows depend on that review alone."""
