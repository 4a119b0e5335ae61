"""The terms and the opinion words that a reader marks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.components.protocols import Spans, read_part, write_part
from aspectra.components.reader import heads
from aspectra.components.reader.reader import Reader
from aspectra.components.terms.phrases import Candidates
from aspectra.text.segments import Segments

KIND = "reader's marks"


@dataclass(frozen=True)
class ReaderMarks:
    """The thresholds are logits, tuned on the dev splits of `books` and `goods`."""

    reader: Reader
    term_above: float = 0.0  # for one word of a term
    joins_above: float = -1.0  # for its others
    opinion_above: float = -0.3

    def tag(self, segments: Segments) -> Spans:
        found = Candidates(segments)
        logits = self.reader.read(segments).logits[found.places, heads.TERM]
        inside = found.above_zero(logits - self.joins_above)
        run = np.cumsum(inside & ~found.preceded_by(inside))
        return found.spans(inside & (np.bincount(run, inside & (logits > self.term_above)) > 0)[run])

    def opinion_words(self, segments: Segments) -> Floats:
        logits = self.reader.read(segments).logits
        negative, _, positive = logits[:, heads.SIGNS].T
        return np.column_stack([logits[:, heads.OPINION] - self.opinion_above, positive - negative])

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {"thresholds": [self.term_above, self.joins_above, self.opinion_above]}, {})

    @classmethod
    def load(cls, folder: Path, reader: Reader) -> "ReaderMarks":
        return cls(reader, *read_part(folder)[0]["thresholds"])
