"""Spreads each label over the segments of its text, with as little change to the model's own answers as it takes."""

from dataclasses import replace

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.aspects.component import Aspects
from aspectra.components.aspects.overrides import ABSENT, NEGATIVE, NEUTRAL, PRESENT, UNKNOWN, LabelOverrides, States
from aspectra.components.sentiment.calibration import sentiment_signs
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.sentiment.scorer import INTENTS
from aspectra.model.labels.passages import Passages
from aspectra.model.labels.truth import Truth
from aspectra.model.pipeline import Pipeline, Prediction


def overridden(prediction: Prediction, truth: Truth) -> Pipeline:
    """The pipeline, giving the labelled texts as they are labelled. `prediction` is its reading of those."""
    pipeline, passages = prediction.pipeline, truth.passages
    pipeline = pipeline.with_component(
        replace(pipeline[Aspects], overrides=overrides_of(passages, _aspects(prediction, truth)))
    )
    if all(label.leaving is None for label in passages.labels):
        return pipeline
    return pipeline.with_component(
        replace(pipeline[Sentiment], leaving=overrides_of(passages, _leaving(prediction, passages)))
    )


def overrides_of(passages: Passages, states: States) -> LabelOverrides:
    """`states` has a row for each member."""
    first, whole_only = passages.members[passages.openings], np.array([label.whole_only for label in passages.labels])
    lengths = np.diff([*passages.openings, len(passages.members)])
    return LabelOverrides.of(passages.segments, first, lengths, passages.heading[first], states, whole_only)


def _leaving(prediction: Prediction, passages: Passages) -> States:
    """(members, 1). A writer who leaves says so where the model finds it likeliest."""
    main = prediction.mentions.main[passages.members]
    logits = prediction[Sentiment].of_mentions.raw.logits[main, INTENTS][:, -1]
    said = np.array(
        [{None: UNKNOWN, False: ABSENT, True: PRESENT}[label.leaving] for label in passages.labels], np.int8
    )
    is_likeliest = logits == np.maximum.reduceat(logits, passages.openings)[passages.owner]
    return np.where(is_likeliest, said[passages.owner], said[passages.owner].clip(max=ABSENT))[:, None]


def _aspects(prediction: Prediction, truth: Truth) -> States:
    passages, scores = truth.passages, prediction.scores[truth.passages.members]
    members, owner, is_place = passages.members, passages.owner, truth.places(scores)
    ends = np.append(passages.openings[1:], len(members))
    is_quoted = truth.quoted.any(axis=2)
    is_mixed = truth.signs.all(axis=2) & ~np.maximum.reduceat(is_quoted, passages.openings)
    for text, aspect in np.argwhere(is_mixed[:, :-1]):  # praise and blame need a segment each
        first = passages.openings[text]
        is_place[first + np.argsort(-scores[first : ends[text], aspect], kind="stable")[:2], aspect] = True
    states = np.where(np.pad(truth.is_judged, ((0, 0), (0, 1)))[owner], ABSENT, UNKNOWN).astype(np.int8)
    states[is_place] = PRESENT
    aspect, member = np.nonzero((is_place & truth.is_signed[owner]).T)  # so each text's are side by side
    if len(member):
        sentiment = prediction[Sentiment].of_aspects(members[member], aspect).score
        for own in np.split(np.arange(len(member)), np.flatnonzero(np.diff(owner[member]) | np.diff(aspect)) + 1):
            blame, praise = truth.signs[owner[member[own[0]]], aspect[own[0]]]
            states[member[own], aspect[own]] = NEUTRAL + _signs(sentiment[own], bool(blame), bool(praise))
    states[is_quoted] = NEGATIVE + np.select([truth.quoted[..., 0], truth.quoted[..., 2]], [0, 2], 1)[is_quoted]
    return states


def _signs(scores: Floats, blame: bool, praise: bool) -> Indices:
    """Those of an aspect's segments. One segment cannot be mixed, so it keeps the model's sign."""
    signs, order = sentiment_signs(scores), np.argsort(scores, kind="stable")
    if blame and praise and len(scores) == 1:
        return signs
    signs = signs.clip(-int(blame), int(praise))
    if blame:
        signs[order[0]] = -1
    if praise:
        signs[order[-1]] = 1
    return signs
