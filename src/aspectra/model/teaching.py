"""Larger local models as teachers of sentiment: each gives soft targets and weights for some mentions and terms."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from aspectra.components.correcting import Supervision
from aspectra.components.detection.seeds import Seeds
from aspectra.components.reader.aspect_conditioned import encode_entries
from aspectra.components.reader.reader import Reader
from aspectra.components.sentiment.component import Sentiment, all_targets
from aspectra.components.sentiment.reader_scorer import ReaderSentiment
from aspectra.components.sentiment.scorer import OPINION, POLARITY, SentimentTargets
from aspectra.model.networks import Networks
from aspectra.model.pipeline import Pipeline, Prediction
from aspectra.model.sampling import Sample
from aspectra.teachers.sentiment_model import SentimentTeacher
from aspectra.text.segments import Segments

READER_WORDS = 60_000  # what the large reader reads at most, to teach the small one
_MODEL_WORDS = 30_000  # what a --sentiment-model reads at most
_MODEL_LOGIT = 3.0  # how far its answer moves the reader's
_READER_L2, _MODEL_L2 = 0.5, 1.0


def teaching(networks: Networks, sample: Sample, seeds: Seeds) -> Callable[[Pipeline], Pipeline]:
    """What the networks' teacher makes of a pipeline. A reader reads at once, and needs its network no further."""
    teacher, segments = networks.teacher, sample.segments
    if teacher is None:
        return lambda pipeline: pipeline
    if isinstance(teacher, Reader):
        first, scorer = (
            sample.up_to(READER_WORDS).segments,
            ReaderSentiment(encode_entries(teacher, seeds.aspects[:-1])),
        )
        teacher.read(first, keep=True)
        return lambda pipeline: _learn_from_reader(scorer, first, pipeline.predict(segments, sample.heading))
    return lambda pipeline: _learn_from_sentiment_model(teacher, pipeline.predict(segments, sample.heading))


def _learn_from_reader(scorer: ReaderSentiment, first: Segments, prediction: Prediction) -> Pipeline:
    """What a larger reader says of the mentions and terms in `first`, the sample's first reviews."""
    targets = all_targets(prediction)
    targets = targets[targets.segment < len(first)]
    probabilities = expit(scorer.score(first, targets).logits)
    weights = np.ones_like(probabilities)
    weights[:, POLARITY] = probabilities[:, OPINION]
    return _corrected(prediction, targets, Supervision(targets=probabilities, weights=weights, l2=_READER_L2))


def _learn_from_sentiment_model(teacher: SentimentTeacher, prediction: Prediction) -> Pipeline:
    """It judges whole segments: the distinct ones with an opinion of the most doubtful polarity."""
    segments, general = prediction.segments, len(prediction.pipeline.seeds.aspects) - 1
    distinct = np.array(list({text: index for index, text in enumerate(segments.texts)}.values()), np.intp)
    logits = prediction.pipeline[Sentiment].score(segments, SentimentTargets.of_segments(distinct, general)).logits
    doubt = expit(logits[:, OPINION]) * expit(logits[:, POLARITY]) * expit(-logits[:, POLARITY])
    ranked = np.argsort(-doubt, kind="stable")
    asked = np.sort(ranked[np.cumsum(np.diff(segments.bounds)[distinct[ranked]]) <= _MODEL_WORDS])
    negative, neutral, positive = teacher.judge([segments.texts[index] for index in distinct[asked]]).T
    logits, weights = logits[asked], np.zeros_like(logits[asked])
    weights[:, POLARITY], weights[:, OPINION] = expit(logits[:, OPINION]), 0 in teacher.signs
    logits[:, POLARITY] += _MODEL_LOGIT * (positive - negative)
    logits[:, OPINION] += _MODEL_LOGIT * (1 - 2 * neutral)
    targets = SentimentTargets.of_segments(distinct[asked], general)
    return _corrected(prediction, targets, Supervision(targets=expit(logits), weights=weights, l2=_MODEL_L2))


def _corrected(prediction: Prediction, targets: SentimentTargets, supervision: Supervision) -> Pipeline:
    pipeline = prediction.pipeline
    if not len(targets):
        return pipeline
    return pipeline.with_component(pipeline[Sentiment].correction_task(prediction, targets).learn(supervision))
