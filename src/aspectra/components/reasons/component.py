"""Finds the reasons that recur in the sample, and gives each mention at most one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from aspectra.base import progress
from aspectra.base.arrays import Floats
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch, Component, Training
from aspectra.components.reasons import stored as groups
from aspectra.components.reasons.finding import at_home, find_groups, recurring, without_encoder
from aspectra.components.reasons.meaning import Meaning
from aspectra.components.reasons.naming import Judge, name_groups
from aspectra.components.reasons.novelty import with_loose_counts
from aspectra.components.reasons.stored import COMPLAINT, KINDS, PRAISE, Told
from aspectra.components.reasons.vague import VagueWords
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.store import stored
from aspectra.text.segments import Segments


@stored("reasons")
@dataclass(frozen=True)
class Reasons(Component[pl.Series]):
    name = "reasons"

    groups: groups.Reasons | None  # models of format 1 have none

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        segments, seeds, told = sample.segments, training.seeds, told_in(sample)
        plain = replace(told, aspect=np.zeros_like(told.aspect))
        with progress.step("Finding reasons", 3) as advance:
            vague = VagueWords.of(segments, training.encoder, seeds.names[:-1], seeds.texts)
            advance(1)
            found = find_groups(segments, plain, Meaning.of(segments, training.encoder, vague))
            advance(1)
            is_leaving = sample[Sentiment].intents == INTENTS.index("leaving")
            found = recurring(name_groups(found, segments, plain, judge_by(sample), is_leaving), segments, plain)
            advance(1)
        return cls(with_loose_counts(at_home(found, segments, told, len(seeds.names)), segments, told))

    def predict(self, batch: Batch) -> pl.Series:
        """(mentions,): the name of each one's reason, or null."""
        if not self.groups:
            return pl.repeat(None, len(batch[Aspects].mentions.segment), dtype=pl.String, eager=True)
        names = pl.Series([None, *(name or None for name in self.groups.names)], dtype=pl.String)
        return names.gather(self.groups.assign(batch.segments, told_in(batch)) + 1)

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        return replace(
            self, groups=self.groups and without_encoder(self.groups, lessons[0].segments, told_in(lessons[0]))
        )


def told_in(batch: Batch) -> Told:
    """Which mentions are requests, complaints and praise."""
    mentions, sentiment = batch[Aspects].mentions, batch[Sentiment]
    sign = sentiment.of_mentions.sign
    kinds = sentiment.intents == INTENTS.index("request"), sign < 0, sign > 0
    return Told(mentions.segment, mentions.aspect, np.column_stack(kinds))


def judge_by(batch: Batch) -> Judge:
    def judge(phrases: Segments) -> Floats:
        read = batch.without_headings(phrases)
        main = read[Aspects].mentions.main
        clarity, score = np.ones((len(phrases), len(KINDS)), np.float32), read[Sentiment].of_mentions.score[main]
        clarity[:, COMPLAINT], clarity[:, PRAISE] = -score, score
        # "Dark mode" will do for a request, though "add a dark mode" is better.
        return np.where(np.isin(range(len(KINDS)), (COMPLAINT, PRAISE)) | told_in(read).kinds[main], clarity, 0.5)

    return judge
