"""The terms that the reader marks."""

from dataclasses import dataclass

import numpy as np

from aspectra.components.reader import heads
from aspectra.components.reader.reader import Reader
from aspectra.components.store import stored
from aspectra.components.terms.phrases import Candidates, Spans
from aspectra.text.segments import Segments


@stored("reader tagger")
@dataclass(frozen=True)
class ReaderTagger:
    """The thresholds are logits, tuned on the dev splits of `books` and `goods`."""

    reader: Reader
    term_above: float = -0.4  # for one word of a term
    joins_above: float = -1.4  # for its others

    def tag(self, segments: Segments) -> Spans:
        found = Candidates(segments)
        logits = self.reader.read(segments).logits[found.places, heads.TERM]
        inside = found.above_zero(logits - self.joins_above)
        run = np.cumsum(inside & ~found.preceded_by(inside))
        return found.spans(inside & (np.bincount(run, inside & (logits > self.term_above)) > 0)[run])
