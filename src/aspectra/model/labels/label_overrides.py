"""Spreads each label over the segments of its text, with as little change to the model's own answers as it takes."""

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.aspects.overrides import ABSENT, NEUTRAL, PRESENT, UNKNOWN, LabelOverrides
from aspectra.components.sentiment.calibration import sentiment_signs
from aspectra.components.sentiment.component import Sentiment
from aspectra.model.labels.truth import Truth
from aspectra.model.pipeline import Prediction


def overrides_of(prediction: Prediction, truth: Truth) -> LabelOverrides:
    passages, scores = truth.passages, prediction.scores[truth.passages.members]
    members, owner, is_place = passages.members, passages.owner, truth.places(scores)
    ends = np.append(passages.openings[1:], len(members))
    for text, aspect in np.argwhere(truth.signs[:, :-1].all(axis=2)):  # praise and blame need a segment each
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
    first = members[passages.openings]
    return LabelOverrides.of(passages.segments, first, ends - passages.openings, passages.heading[first], states)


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
