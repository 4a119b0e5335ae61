"""What a teacher adds to the logits of the aspects, after the seeds and the student have had their say."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from aspectra.base.arrays import Floats
from aspectra.components.detection.decision import Decision
from aspectra.components.detection.seeds import Seeds
from aspectra.components.linear import Features, Linear
from aspectra.components.protocols import read_part, write_part
from aspectra.components.reader.reader import Reader
from aspectra.encoders.encoder import Encoder
from aspectra.text.ngrams import Ngrams
from aspectra.text.segments import Segments

KIND = "correction"
# Stored corrections rest on these.
_SETTLED = 1.0  # the logit that a decisive seed stands for: it takes several labels to overturn it
_TINY = 1e-4


@dataclass(frozen=True)
class Clues:
    """What a correction goes by. The fast engine has no networks, and so no vectors."""

    ngrams: Ngrams
    encoder: Encoder | None
    reader: Reader | None

    def of(self, segments: Segments, logits: Floats, seeds: Seeds) -> list[Features]:
        """The words, the seeds, what the model thinks of every aspect so far, and the vectors."""
        hits = (seeds.find(segments).counts > 0).astype(np.float32)
        return [self.ngrams.features(segments), hits, expit(logits), *self.vectors(segments)]

    def vectors(self, segments: Segments) -> list[Floats]:
        if not self.encoder or not self.reader:
            return []
        return [self.encoder.encode(segments).segments, self.reader.read(segments).segments]


@dataclass(frozen=True)
class Correction:
    clues: Clues
    linear: Linear

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {}, {"buckets": self.clues.ngrams.buckets} | self.linear.arrays("linear"))

    @classmethod
    def load(cls, folder: Path, encoder: Encoder | None, reader: Reader | None) -> "Correction":
        _, arrays = read_part(folder)
        return cls(Clues(Ngrams(arrays["buckets"]), encoder, reader), Linear.from_arrays(arrays, "linear"))


def corrected_logits(
    segments: Segments, scores: Floats, decision: Decision, corrections: Sequence[Correction]
) -> Floats:
    """(segments, aspects), from the decision's scores. Each correction builds on those before it."""
    logits, hits = logit(scores.clip(_TINY, 1 - _TINY)), decision.seeds.find(segments)
    is_decisive = decision.is_decisive[hits.seed]
    places = hits.segment[is_decisive], decision.seeds.aspect[hits.seed[is_decisive]]
    logits[places] = np.where(scores[places] > 0, logits[places].clip(_SETTLED), logits[places])
    for correction in corrections:
        logits = logits + correction.linear.logits(*correction.clues.of(segments, logits, decision.seeds))
    return np.asarray(logits, np.float32)
