"""Two linear models, for a segment's polarity and for whether it has one. All its aspects share the answer."""

from pathlib import Path

import numpy as np

from aspectra.compat.opinions import OpinionWords
from aspectra.components.linear import Features, Linear
from aspectra.components.protocols import read_part, write_part
from aspectra.components.sentiment.scorer import NOWHERE, SentimentScores, SentimentTargets
from aspectra.encoders.encoder import Encoder
from aspectra.text.ngrams import Ngrams
from aspectra.text.segments import Segments

KIND = "sentiment"
_VECTOR_SCALE, _NGRAM_SCALE = 3.0, 2.0


class SegmentEar:
    """In the fast engine it has no encoder."""

    def __init__(self, folder: Path, encoder: Encoder | None) -> None:
        self._settings, self._arrays = settings, arrays = read_part(folder)
        self._opinions = OpinionWords(settings["opinion_words"], settings["language"])
        self._ngrams, self._linear = Ngrams(arrays["buckets"]), Linear.from_arrays(arrays, "linear")
        self._encoder = encoder

    def hear(self, segments: Segments, questions: SentimentTargets) -> SentimentScores:
        clues: list[Features] = [self._opinions.features(segments), self._ngrams.features(segments) * _NGRAM_SCALE]
        if self._encoder:
            clues.append(self._encoder.encode(segments).segments * _VECTOR_SCALE)
        no_intents = np.full((len(questions), 2), -np.inf, np.float32)
        logits = np.hstack([self._linear.logits(*clues)[questions.segment], no_intents])
        return SentimentScores(logits, np.full(len(questions), NOWHERE))

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, self._settings, self._arrays)
