"""The fast engine's scorer: a model of hashed words and word pairs that has learned to answer as a slower one does."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from aspectra.base.arrays import Floats
from aspectra.components.detection.scorer import Scorer
from aspectra.components.linear import Linear, minimise
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder, unit
from aspectra.text.folding import fold_series
from aspectra.text.ngrams import Ngrams, mix, word_buckets
from aspectra.text.segments import Segments
from aspectra.text.words import Vocabulary

# Tuned on the dev splits of `dining` and the eight open domains. Stopping early does much of the regularising.
_L2, _STEPS = 0.03, 30
_SHARPNESS = 3.0  # of the targets: a doubtful mention would else be averaged with its like, and lost
_SOFT = 0.3  # of each target is left as it is, so that of two sure aspects the surer stays the main one
_MEANING_SCALE = 4.0  # how far a word's meaning may move its logit, beside its own weight
_FIRST_BIAS, _WORD_CURVATURE, _MOST = -4.0, 0.02, 20.0


@stored("n-gram scorer")
@dataclass(frozen=True)
class NgramScorer:
    ngrams: Ngrams
    linear: Linear

    def score(self, segments: Segments) -> Floats:
        return self.ngrams.product(segments, self.linear.weights) + self.linear.bias


@stored("word scorer")
@dataclass(frozen=True)
class WordScorer:
    """One word is enough to name an aspect, so to the sum over all words it adds their soft maximum."""

    whole: NgramScorer
    stems: Ngrams
    logits: Floats  # (stems, aspects)
    sharpness: float

    def score(self, segments: Segments) -> Floats:
        odds = np.exp(self.stems.sums(self.logits, mix(segments.words.vocabulary.stem_hashes)))
        return np.asarray((self.whole.score(segments) + np.log(_forms(segments) @ odds)) / np.float32(self.sharpness))


def distil_scorer(slow: Scorer, lessons: list[Segments], encoder: Encoder) -> WordScorer:
    """Words of like meaning get like logits, by the encoder's table. So it places words that no lesson has."""
    buckets = np.vstack([word_buckets(lesson) for lesson in lessons])
    # Stems are counted twice, and so all kept: one sight of a rare dish is enough to place it.
    ngrams = Ngrams.common([buckets, buckets[:, 0]])
    features = vstack([ngrams.features(lesson) for lesson in lessons], format="csr")
    stems, meanings = _meanings(lessons, encoder)
    occurs = vstack([stems.counts(word_buckets(one)[:, :1], one.bounds) for one in lessons], format="csr")
    seen = np.flatnonzero(occurs.sum(axis=0))
    occurs, known = occurs[:, seen], meanings[seen]
    logits = np.vstack([slow.score(lesson) for lesson in lessons])
    targets = (1 - _SOFT) * expit(_SHARPNESS * logits) + _SOFT * expit(logits)
    cuts, per_word = np.cumsum([len(ngrams), len(seen), encoder.width]), occurs.sum(axis=0) * _WORD_CURVATURE

    def loss_and_gradient(values: Floats) -> tuple[float, Floats]:
        weights, own, of_meaning, bias = np.split(values, cuts)
        odds = np.exp((own + known @ of_meaning).clip(-_MOST, _MOST))
        sums = occurs @ odds
        found = features @ weights + np.log(sums) + bias
        errors = expit(found) - targets
        of_words = odds * (occurs.T @ (errors / sums))
        gradient = np.vstack([features.T @ errors, of_words, known.T @ of_words]) + _L2 * values[:-1]
        loss = (np.logaddexp(0, found) - targets * found).sum(dtype=float) + _L2 / 2 * np.square(values[:-1]).sum(
            dtype=float
        )
        return float(loss), np.vstack([gradient, errors.sum(axis=0)])

    curvature = np.concatenate(
        [(features * features).sum(axis=0) / 8, per_word, per_word @ known**2, [len(targets) / 8]]
    )
    start = np.zeros((len(curvature), targets.shape[1]), np.float32)
    start[-1] = _FIRST_BIAS
    weights, own, of_meaning, bias = np.split(
        minimise(loss_and_gradient, start, curvature[:, None] + _L2, _STEPS), cuts
    )
    table = meanings @ of_meaning
    table[seen] += own
    usual = np.median(table, axis=0)  # an unknown word has the logit 0, and is to count as a usual one
    whole = NgramScorer(ngrams, Linear(weights, bias[0] + usual))
    return WordScorer(whole, stems, (table - usual).clip(-_MOST, _MOST), _SHARPNESS)


def _meanings(lessons: list[Segments], encoder: Encoder) -> tuple[Ngrams, Floats]:
    """The stems of the lessons and of the encoder's common words, and (stems, width): the mean of each one's words."""
    transformer, lexicon = encoder.tokens.transformer, lessons[0].lexicon
    common = fold_series(pl.Series(transformer.common_words(), dtype=pl.String), lexicon.language)
    words = Vocabulary(pl.concat([common, *(one.words.vocabulary.series for one in lessons)]).unique().sort(), lexicon)
    buckets, stem = np.unique(mix(words.stem_hashes), return_inverse=True)
    members = csr_array((np.ones(len(stem), np.float32), (stem, np.arange(len(stem)))))
    return Ngrams(buckets), _MEANING_SCALE * unit(members @ unit(transformer.word_vectors(words.forms)))


def _forms(segments: Segments) -> csr_array:
    """(segments, the forms of their vocabulary): how often each occurs."""
    words = segments.words
    shape = len(segments), len(words.vocabulary.series)
    return csr_array((np.ones(len(words), np.float32), words.form, segments.bounds), shape)
