"""Two linear models, for a segment's polarity and for whether it has one. All its aspects share the answer."""

from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.compat.opinions import OpinionWords
from aspectra.components.linear import Features, Linear
from aspectra.components.sentiment.scorer import NOWHERE, SentimentScores, SentimentTargets
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder
from aspectra.text.ngrams import Ngrams
from aspectra.text.segments import Segments

_VECTOR_SCALE, _NGRAM_SCALE = 3.0, 2.0


@stored("format 1 sentiment")
@dataclass(frozen=True)
class SegmentSentiment:
    opinion_words: OpinionWords
    ngrams: Ngrams
    linear: Linear
    encoder: Encoder | None  # the fast engine has none

    def score(self, segments: Segments, targets: SentimentTargets) -> SentimentScores:
        blocks: list[Features] = [self.opinion_words.features(segments), self.ngrams.features(segments) * _NGRAM_SCALE]
        if self.encoder:
            blocks.append(self.encoder.encode(segments).segments * _VECTOR_SCALE)
        no_intents = np.full((len(targets), 2), -np.inf, np.float32)
        logits = np.hstack([self.linear.logits(*blocks)[targets.segment], no_intents])
        return SentimentScores(logits, np.full(len(targets), NOWHERE))


@stored("format 1 marker")
@dataclass(frozen=True)
class NoOpinionWords:
    def mark(self, segments: Segments) -> Floats:
        return np.zeros((len(segments.words), 2), np.float32)
