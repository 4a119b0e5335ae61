"""The default student. It judges a segment as a whole, and by the one word in it that points most to each aspect."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from aspectra.base.arrays import Floats, Indices
from aspectra.components.detection.margins import best_of_others
from aspectra.components.linear import Linear
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder, unit
from aspectra.text.segments import Segments

_CHUNK = 20_000  # words


@stored("student")
@dataclass(frozen=True, kw_only=True)
class Student:
    encoder: Encoder
    segment_centre: Floats  # (width,): what all segments of the domain have in common
    word_centre: Floats
    classifier: Linear  # a softmax over the aspects and `general`
    floors: Floats  # (aspects,): its log probabilities count as no lower than these
    segment_targets: Floats  # (width, aspects): the meaning of each aspect's name, description and seeds
    word_targets: Floats  # (width, aspects): the same, plus the seeds as they are used in the text
    # These, and the weights in seed_training.py, were tuned on the dev text of all sets at once.
    class_weight: float = 0.8  # of the classifier's log probability, which also brings in how common the aspect is
    rival_share: float = 0.5  # of a word's pull to its best other aspect, taken off
    length_weight: float = 0.3  # of the log of the number of words: a longer segment's vector is a vaguer mixture
    bias: float = -0.45

    def score(self, segments: Segments) -> Floats:
        """(segments, aspects): logits."""
        return self.logits(self.segment_vectors(segments), self.other_evidence(segments))

    def logits(self, vectors: Floats, other_evidence: Floats) -> Floats:
        log_probabilities = log_softmax(self.classifier.logits(vectors), axis=1)[:, :-1]
        whole = self.class_weight * log_probabilities.clip(self.floors) + vectors @ self.segment_targets
        return np.asarray(whole + other_evidence, np.float32)

    def segment_vectors(self, segments: Segments) -> Floats:
        return unit(self.encoder.encode(segments).segments - self.segment_centre)

    def other_evidence(self, segments: Segments) -> Floats:
        """(segments, aspects): the part of the logits that the classifier has no share in."""
        words, places = self.encoder.encode(segments).words, content_words(segments)
        best = np.zeros((len(segments), self.word_targets.shape[1]), np.float32)
        for first in range(0, len(places), _CHUNK):
            chunk = places[first : first + _CHUNK]
            pull = self._pull(words[chunk].astype(np.float32))
            pull -= self.rival_share * best_of_others(pull).clip(0)
            segment, opening = np.unique(segments.of_word[chunk], return_index=True)
            best[segment] = np.maximum(best[segment], np.maximum.reduceat(pull, opening))
        return np.asarray(best + self.length_weight * np.log(np.diff(segments.bounds))[:, None] + self.bias, np.float32)

    def _pull(self, words: Floats) -> Floats:
        """unit(words - word_centre) @ word_targets for words of length one, without copying them."""
        centre = self.word_centre
        distance = np.sqrt(np.maximum(1 - 2 * (words @ centre) + centre @ centre, 1e-6))
        return np.asarray((words @ self.word_targets - centre @ self.word_targets) / distance[:, None], np.float32)


def content_words(segments: Segments) -> Indices:
    return np.flatnonzero(segments.words.is_word & ~segments.words.among(segments.lexicon.function_words))
