"""Tells those who have left from those who threaten to. That they are leaving at all is the sentiment's finding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from aspectra.base.arrays import Floats
from aspectra.base.tables import INTENTS, LEAVING
from aspectra.components.aspects.component import Aspects
from aspectra.components.aspects.ngram_scorer import distil_scorer
from aspectra.components.component import Batch, Component, Training
from aspectra.components.detection.scorer import Scorer
from aspectra.components.reader import heads
from aspectra.components.reader.aspect_conditioned import focused
from aspectra.components.reader.reader import Reader
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.store import stored
from aspectra.text.segments import Segments


@stored("reader of leaving")
@dataclass(frozen=True)
class ReaderLeft:
    reader: Reader

    def score(self, segments: Segments) -> Floats:
        """(segments, 1): the logit that a leaver who writes this has left."""
        return focused(self.reader, segments)[:, [heads.LEFT]]


@stored("leaving")
@dataclass(frozen=True)
class Leaving(Component[pl.Series]):
    name = "leaving"

    scorer: Scorer | None  # models of formats 1 and 2 have none

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        return cls(ReaderLeft(training.reader))

    def predict(self, batch: Batch) -> pl.Series:
        """(mentions,): one of LEAVING where the intent is to leave, else null."""
        is_leaving = batch[Sentiment].intents == INTENTS.index("leaving")
        states = np.zeros(len(is_leaving), np.intp)
        if self.scorer and is_leaving.any():
            states = is_leaving * (1 + (self.scorer.score(batch.segments)[batch[Aspects].mentions.segment, 0] > 0))
        return pl.Series([None, *LEAVING], dtype=pl.String).gather(states)

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        texts = [lesson.segments for lesson in lessons]
        return replace(self, scorer=self.scorer and distil_scorer(self.scorer, texts, training.encoder))
