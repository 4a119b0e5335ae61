"""The sentiment student: two linear models on a segment's vector and n-grams, for its polarity and whether it has one.

The bundled examples teach both. The user's own text then teaches polarity, from whatever is known of it: the answers
of a large model, the review's stars, a pros or cons heading, and the mood of the rest of the review.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from aspectra.encoders.encoder import Encoder
from aspectra.linear import Features, Linear, fit_logistic
from aspectra.parts import Floats, Indices, read_part, write_part
from aspectra.sentiment.teacher import SentimentTeacher
from aspectra.sentiment.verdict import expected_sign
from aspectra.text.context import mean_of_others
from aspectra.text.examples import examples
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

KIND = "sentiment"
TEACHER_WORDS = 30_000  # what the large model reads at most

_VECTOR_SCALE, _NGRAM_SCALE = 3.0, 2.0  # in place of an L2 penalty for each
_STAR_LOGIT, _HEADING_LOGIT, _MOOD_LOGIT, _TEACHER_LOGIT = 2.0, 3.0, 2.0, 3.0
_OWN_SHARE = 0.7  # of the first student's logit in the second's target
_UNJUDGED_WEIGHT = 0.3  # of a segment that the large model did not read


@dataclass(frozen=True)
class SentimentStudent:
    encoder: Encoder
    ngrams: Ngrams
    linear: Linear

    def score(self, segments: Segments) -> Floats:
        """(segments, 2): the logits of positive against negative, and of opinion against none."""
        return self.linear.logits(*_features(segments, self.encoder, self.ngrams))

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {}, {"buckets": self.ngrams.buckets} | self.linear.arrays("linear"))

    @classmethod
    def load(cls, folder: Path, encoder: Encoder) -> "SentimentStudent":
        _, arrays = read_part(folder)
        return cls(encoder, Ngrams(arrays["buckets"]), Linear.from_arrays(arrays, "linear"))


def fit_sentiment(
    sample: Segments, encoder: Encoder, teacher: SentimentTeacher | None, stars: Floats, heading: Indices
) -> SentimentStudent:
    """stars, heading: (segments,), from -1 (worst, cons) to 1 (best, pros); 0 where unknown."""
    taught = examples(sample.language)
    encoder.encode(taught.segments, keep=True)
    ngrams = Ngrams.common([word_buckets(taught.segments), word_buckets(sample)])
    known, own = _features(taught.segments, encoder, ngrams), _features(sample, encoder, ngrams)
    is_opinion = taught.sentiment != 0
    targets = np.column_stack([taught.sentiment > 0, is_opinion])
    weights = np.column_stack([is_opinion, np.ones_like(is_opinion)])
    first = fit_logistic(known, targets, l2=1, weights=weights)

    polarity, opinion = first.logits(*own).T
    mood = mean_of_others(expected_sign(polarity, opinion), sample.cell)
    evidence = _OWN_SHARE * polarity + _STAR_LOGIT * stars + _HEADING_LOGIT * heading + _MOOD_LOGIT * mood
    own_targets = np.column_stack([evidence, opinion])
    own_weights = np.column_stack([_UNJUDGED_WEIGHT * expit(opinion), np.zeros(len(sample))])
    if teacher:
        asked = _most_instructive(sample, evidence, opinion)
        negative, neutral, positive = teacher.judge([sample.texts[index] for index in asked]).T
        own_targets[asked, 0] += _TEACHER_LOGIT * (positive - negative)
        own_weights[asked, 0] = expit(opinion[asked])
        if 0 in teacher.signs:
            own_targets[asked, 1] += _TEACHER_LOGIT * (1 - 2 * neutral)
            own_weights[asked, 1] = 1
    blocks = [np.vstack([known[0], own[0]]), vstack([known[1], own[1]], format="csr")]
    targets, weights = np.vstack([targets, expit(own_targets)]), np.vstack([weights, own_weights])
    return SentimentStudent(encoder, ngrams, fit_logistic(blocks, targets, l2=1, weights=weights, start=first))


def _most_instructive(sample: Segments, polarity: Floats, opinion: Floats) -> Indices:
    """Distinct segments that hold an opinion of doubtful polarity, up to TEACHER_WORDS."""
    distinct = np.array(list({text: index for index, text in enumerate(sample.texts)}.values()), np.intp)
    doubt = expit(opinion[distinct]) * expit(polarity[distinct]) * expit(-polarity[distinct])
    ranked = distinct[np.argsort(-doubt, kind="stable")]
    return np.sort(ranked[np.cumsum(np.diff(sample.bounds)[ranked]) <= TEACHER_WORDS])


def _features(segments: Segments, encoder: Encoder, ngrams: Ngrams) -> list[Features]:
    return [encoder.encode(segments).segments * _VECTOR_SCALE, ngrams.features(segments) * _NGRAM_SCALE]
