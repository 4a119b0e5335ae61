"""Larger local models as teachers of sentiment: each gives soft targets and weights for some questions."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from aspectra.components.detection.seeds import Seeds
from aspectra.components.reader.aspect_conditioned import AspectConditionedReader, encode_entries
from aspectra.components.reader.reader import Reader
from aspectra.components.sentiment.scorer import OPINION, POLARITY, SentimentTargets
from aspectra.model.correcting import Answers, on_feelings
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
        part, aspect_conditioned = sample.up_to(READER_WORDS).segments, encode_entries(teacher, seeds.aspects[:-1])
        teacher.read(part, keep=True)
        return lambda pipeline: _learn_from_reader(aspect_conditioned, part, pipeline.predict(segments, sample.heading))
    return lambda pipeline: _learn_from_sentiment_model(teacher, pipeline.predict(segments, sample.heading))


def _learn_from_reader(reader: AspectConditionedReader, part: Segments, prediction: Prediction) -> Pipeline:
    """What a larger reader hears of the mentions and terms in a part, which has the sample's first reviews."""
    questions = all_questions(prediction)
    questions = questions[questions.segment < len(part)]
    targets = expit(reader.hear(part, questions).logits)
    weights = np.ones_like(targets)
    weights[:, POLARITY] = targets[:, OPINION]
    answers = Answers(targets=targets, weights=weights, l2=_READER_L2)
    return _corrected(prediction, questions, answers)


def _learn_from_sentiment_model(teacher: SentimentTeacher, prediction: Prediction) -> Pipeline:
    """It judges whole segments: the distinct ones with an opinion of the most doubtful polarity."""
    segments, general = prediction.segments, len(prediction.pipeline.decision.seeds.aspects) - 1
    distinct = np.array(list({text: index for index, text in enumerate(segments.texts)}.values()), np.intp)
    logits = prediction.pipeline.ear.hear(segments, SentimentTargets.of_segments(distinct, general)).logits
    doubt = expit(logits[:, OPINION]) * expit(logits[:, POLARITY]) * expit(-logits[:, POLARITY])
    ranked = np.argsort(-doubt, kind="stable")
    asked = np.sort(ranked[np.cumsum(np.diff(segments.bounds)[distinct[ranked]]) <= _MODEL_WORDS])
    negative, neutral, positive = teacher.judge([segments.texts[index] for index in distinct[asked]]).T
    logits, weights = logits[asked], np.zeros_like(logits[asked])
    weights[:, POLARITY], weights[:, OPINION] = expit(logits[:, OPINION]), 0 in teacher.signs
    logits[:, POLARITY] += _MODEL_LOGIT * (positive - negative)
    logits[:, OPINION] += _MODEL_LOGIT * (1 - 2 * neutral)
    questions = SentimentTargets.of_segments(distinct[asked], general)
    answers = Answers(targets=expit(logits), weights=weights, l2=_MODEL_L2)
    return _corrected(prediction, questions, answers)


def _corrected(prediction: Prediction, questions: SentimentTargets, answers: Answers) -> Pipeline:
    pipeline = prediction.pipeline
    return on_feelings(pipeline, prediction.segments, questions).learn(answers) if len(questions) else pipeline


def all_questions(prediction: Prediction) -> SentimentTargets:
    return prediction.of_mentions.questions + prediction.of_terms.questions
