"""From any scorer's logits to a score, a sentiment and an intent."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from aspectra.base.arrays import Floats, Indices
from aspectra.components.sentiment.scorer import INTENTS, OPINION, POLARITY
from aspectra.components.store import stored
from aspectra.text.scores import CLEAR, MIDDLING

NEUTRAL_BELOW = 0.25
NO_INTENT = -1


@stored("sentiment calibration")
@dataclass(frozen=True, kw_only=True)
class SentimentCalibration:
    """The defaults were tuned on the dev splits of the eight open domains and on `dining`."""

    polarity_shift: float = 0.4
    opinion_shift: float = 0.4
    clarity_weight: float = 0.0  # of the polarity's size, as a sign that there is an opinion
    mood_weight: float = 0.5  # a doubtful clause most likely feels as the rest of its cell does
    heading_logit: float = 2.75  # only plain words to the contrary outweigh a pros or cons heading
    heading_doubt: float = 1.0  # under a heading, this much of the polarity counts only as far as there is an opinion
    heading_opinion: float = 10.0  # a logit: whatever stands under a heading is an opinion
    neutral_below: float = NEUTRAL_BELOW
    stated_middling: float = MIDDLING  # how a mark in the text, such as "3/5", is read
    stated_clear: float = CLEAR
    intent_above: float = 0.0

    def alone(self, logits: Floats) -> Floats:
        """The scores without regard to the rest of the cell."""
        return expected_sign(logits[:, POLARITY] + self.polarity_shift, self._opinion(logits))

    def scores(self, logits: Floats, mood: Floats, heading: Indices) -> Floats:
        """From -1 to 1: the chance of praise less the chance of blame. `mood` is that of the cell's other segments."""
        weighed = self.in_context(logits, mood, heading)
        return expected_sign(weighed[:, POLARITY], weighed[:, OPINION])

    def in_context(self, logits: Floats, mood: Floats, heading: Indices) -> Floats:
        """The logits, with what the mood and the heading add."""
        weighed = logits.astype(np.float32)
        weighed[:, POLARITY] += self.polarity_shift
        weighed[:, POLARITY] *= 1 - self.heading_doubt * np.abs(heading) * expit(-logits[:, OPINION])
        weighed[:, POLARITY] += self.mood_weight * mood + self.heading_logit * heading
        weighed[:, OPINION] = self._opinion(logits) + self.heading_opinion * np.abs(heading)
        return weighed

    def signs(self, scores: Floats) -> Indices:
        return sentiment_signs(scores, self.neutral_below)

    def intents(self, logits: Floats) -> Indices:
        """An index into the tables' INTENTS, or NO_INTENT."""
        own = logits[:, INTENTS]
        return np.where(own.max(axis=1) > self.intent_above, own.argmax(axis=1), NO_INTENT)

    def _opinion(self, logits: Floats) -> Floats:
        return np.asarray(logits[:, OPINION] + self.clarity_weight * np.abs(logits[:, POLARITY]) + self.opinion_shift)


def sentiment_signs(scores: Floats, neutral_below: float = NEUTRAL_BELOW) -> Indices:
    """-1, 0 or 1"""
    return (np.sign(scores) * (np.abs(scores) >= neutral_below)).astype(np.intp)


def expected_sign(polarity: Floats, opinion: Floats) -> Floats:
    return np.asarray(expit(opinion) * np.tanh(polarity / 2), np.float32)
