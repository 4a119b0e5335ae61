"""The students whose features are fixed, bag of words and frozen BERT: one softmax layer, trained in numpy."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax

from aspectra.base.arrays import Floats, Indices
from aspectra.base.parallel import one_blas_thread
from aspectra.components.detection.paper_students import BagOfWords, Bert, probabilities, sum_by_segment, word_ids
from aspectra.components.detection.scorer import Scorer
from aspectra.components.linear import Features, Linear
from aspectra.encoders.encoder import Encoder
from aspectra.encoders.hub import Checkpoint
from aspectra.text.segments import Segments
from aspectra.training.students.inputs import BERT_VECTOR_LENGTH
from aspectra.training.students.schedule import DROPOUT, LEARNING_RATE, converge

# The paper gives no strength for its L2. These were chosen on OPOSUM's dev files.
BOW_L2 = 1e-4
BERT_L2 = 1e-2
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8  # Adam's usual


def bag_of_words(stems: list[str], sample: Segments, classes: int, seed: int) -> "SoftmaxStudent":
    counts = sum_by_segment(word_ids(sample, stems), sample.bounds, len(stems) + 1)
    return SoftmaxStudent(counts, classes, BOW_L2, seed, lambda head: BagOfWords(stems, head))


def bert_encoder(checkpoint: Checkpoint) -> Encoder:
    return Encoder(checkpoint, layer=-2)


def frozen_bert(encoder: Encoder, sample: Segments, classes: int, seed: int) -> "SoftmaxStudent":
    vectors = encoder.encode(sample, keep=True).segments * BERT_VECTOR_LENGTH
    return SoftmaxStudent(
        vectors,
        classes,
        BERT_L2,
        seed,
        lambda head: Bert(encoder, Linear(head.weights * BERT_VECTOR_LENGTH, head.bias)),
    )


class SoftmaxStudent:
    """Minimises the mean cross-entropy plus l2 / 2 times the squared weights, with dropout on the features."""

    def __init__(
        self, features: Features, classes: int, l2: float, seed: int, finish: Callable[[Linear], Scorer]
    ) -> None:
        self._features, self._l2, self._finish = features, l2, finish
        self._random = np.random.default_rng(seed)
        self._weights, self._bias = Adam((features.shape[1], classes)), Adam((classes,))

    def learn(self, targets: Floats, rate_factor: float) -> Floats:
        rate = LEARNING_RATE * rate_factor
        with one_blas_thread():
            converge(lambda rows: self._descend(rows, targets[rows], rate), targets, self._random)
            return probabilities(self._head().logits(self._features))

    def scorer(self) -> Scorer:
        return self._finish(self._head())

    def _head(self) -> Linear:
        return Linear(self._weights.values.astype(np.float32), self._bias.values.astype(np.float32))

    def _descend(self, rows: Indices, targets: Floats, rate: float) -> float:
        features = self._features[rows]  # a copy
        values = features.data if isinstance(features, csr_array) else features
        values *= (self._random.random(values.shape, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
        log_p = log_softmax(features @ self._weights.values + self._bias.values, axis=1)
        errors = (np.exp(log_p) - targets) / len(rows)
        self._weights.descend(features.T @ errors + self._l2 * self._weights.values, rate)
        self._bias.descend(errors.sum(axis=0), rate)
        return float(-(targets * log_p).sum() / len(rows))


class Adam:
    """An array that starts at zero, and Adam's averages of its gradient (Kingma and Ba 2014, algorithm 1)."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.values, self._mean, self._square = np.zeros((3, *shape), np.float32)
        self._steps = 0

    def descend(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        self._mean += (1 - _MEAN_DECAY) * (gradient - self._mean)
        self._square += (1 - _SQUARE_DECAY) * (gradient * gradient - self._square)
        spread = np.sqrt(self._square / (1 - _SQUARE_DECAY**self._steps)) + _EPSILON
        self.values -= rate / (1 - _MEAN_DECAY**self._steps) * self._mean / spread
