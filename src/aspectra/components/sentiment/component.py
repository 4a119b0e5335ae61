"""Gives each mention its sentiment and intent: a scorer's logits, the teachers' corrections, and then the context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.memoize import once
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects, AspectScores
from aspectra.components.aspects.overrides import ABSENT, PRESENT, UNKNOWN, LabelOverrides
from aspectra.components.component import Batch, Component, Training
from aspectra.components.correcting import CorrectionTask
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.calibration import NO_INTENT, SentimentCalibration
from aspectra.components.sentiment.ngram_scorer import NgramFeatures, NgramSentiment, distil_scorer
from aspectra.components.sentiment.reader_scorer import ReaderSentiment
from aspectra.components.sentiment.scorer import NOWHERE, SentimentScorer, SentimentScores, SentimentTargets
from aspectra.components.store import stored
from aspectra.components.terms.component import Terms
from aspectra.text.answers import headings_in_force
from aspectra.text.context import mean_of_others
from aspectra.text.scores import stated_scores
from aspectra.text.segments import Segments

_FAST_HEADING_LOGIT = 5.0  # more than with a reader: words alone take a bare "Pay" for a complaint


@dataclass(frozen=True)
class Sentiments:
    """How the writer feels about each of some targets."""

    targets: SentimentTargets
    raw: SentimentScores  # before the context
    score: Floats  # from -1 to 1
    sign: Indices  # -1, 0 or 1


@dataclass(frozen=True)
class BatchSentiment:
    """The sentiment of a batch's mentions, and of any other target in its segments."""

    component: "Sentiment"
    aspects: AspectScores
    heading: Indices  # (segments,): the one in force
    is_blank: Mask

    @once
    def of_mentions(self) -> Sentiments:
        return self._calibrated(*self._mention_scores)

    @once
    def intents(self) -> Indices:
        """(mentions,): an index into the tables' INTENTS, or NO_INTENT."""
        intents = self.component.calibration.intents(self.of_mentions.raw.logits)
        if self.component.leaving:
            labelled = self.component.leaving.find(self.aspects.segments, self.heading)
            states = np.full(len(self.heading), UNKNOWN)
            states[labelled.segment] = labelled.states[:, 0]
            states, leaving = states[self.aspects.mentions.segment], INTENTS.index("leaving")
            intents = np.select(
                [states == PRESENT, (states == ABSENT) & (intents == leaving)], [leaving, NO_INTENT], intents
            )
        return np.where(self.is_blank[self.aspects.mentions.segment], NO_INTENT, intents)

    def of(self, targets: SentimentTargets) -> Sentiments:
        return self._calibrated(targets, self.component.score(self.aspects.segments, targets))

    def of_aspects(self, segment: Indices, aspect: Indices) -> Sentiments:
        """Whether or not the model finds those aspects there."""
        return self.of(_aspect_targets(self.aspects, segment, aspect))

    def in_context(self, found: Sentiments) -> Floats:
        """The raw logits, with what the heading and the rest of the cell add."""
        segment = found.targets.segment
        return self.component.calibration.in_context(found.raw.logits, self._mood[segment], self.heading[segment])

    @once
    def _mention_scores(self) -> tuple[SentimentTargets, SentimentScores]:
        targets = _aspect_targets(self.aspects, self.aspects.mentions.segment, self.aspects.mentions.aspect)
        return targets, self.component.score(self.aspects.segments, targets)

    @once
    def _mood(self) -> Floats:
        """(segments,): how the other segments of the cell feel about their main aspects."""
        alone = self.component.calibration.alone(self._mention_scores[1].logits[self.aspects.mentions.main])
        return mean_of_others(alone * ~self.is_blank, self.aspects.segments.cell)

    @once
    def _stated(self) -> Floats:
        segments, calibration = self.aspects.segments, self.component.calibration
        return stated_scores(segments.words, segments.bounds, calibration.stated_middling, calibration.stated_clear)

    def _calibrated(self, targets: SentimentTargets, raw: SentimentScores) -> Sentiments:
        segment, calibration = targets.segment, self.component.calibration
        scores = calibration.scores(raw.logits, self._mood[segment], self.heading[segment])
        scores = np.where(np.isnan(self._stated[segment]), scores, self._stated[segment]) * ~self.is_blank[segment]
        if overridden := self.aspects.overridden:
            scores = overridden.sentiment_scores(segment, targets.aspect, scores, calibration.signs(scores))
        return Sentiments(targets, raw, scores, calibration.signs(scores))


@stored("sentiment")
@dataclass(frozen=True, kw_only=True)
class Sentiment(Component[BatchSentiment]):
    name = "sentiment"

    scorer: SentimentScorer
    calibration: SentimentCalibration
    corrections: tuple[NgramSentiment, ...] = ()
    leaving: LabelOverrides | None = None  # where labels say whether a writer leaves

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        return cls(scorer=ReaderSentiment(training.aspect_conditioned), calibration=SentimentCalibration())

    def predict(self, batch: Batch) -> BatchSentiment:
        is_blank = batch[Segmenter].is_blank
        return BatchSentiment(
            self, batch[Aspects], headings_in_force(batch.segments, batch.heading, is_blank), is_blank
        )

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        examples = [(lesson.segments, all_targets(lesson.without_headings())) for lesson in lessons]
        scorer = distil_scorer(self, examples, len(training.seeds.aspects))
        calibration = replace(self.calibration, heading_logit=_FAST_HEADING_LOGIT)
        return replace(self, scorer=scorer, calibration=calibration, corrections=())

    def score(self, segments: Segments, targets: SentimentTargets) -> SentimentScores:
        scores = self.scorer.score(segments, targets)
        for correction in self.corrections:
            scores = replace(scores, logits=scores.logits + correction.score(segments, targets).logits)
        return scores

    def correction_task(
        self, batch: Batch, targets: SentimentTargets, logits: Floats | None = None
    ) -> CorrectionTask[Self]:
        """`logits` are the raw ones, unless the teacher has judged in a wider context."""
        ngrams = NgramFeatures([(batch.segments, targets)], len(batch[Aspects].seeds.aspects), at_least=1)
        return CorrectionTask(
            self.score(batch.segments, targets).logits if logits is None else logits,
            ngrams.features(),
            lambda solution: replace(self, corrections=(*self.corrections, ngrams.scorer(solution))),
        )


def all_targets(batch: Batch) -> SentimentTargets:
    """The mentions and then the terms."""
    return batch[Sentiment].of_mentions.targets + term_targets(batch)


def term_targets(batch: Batch) -> SentimentTargets:
    terms = batch[Terms]
    return SentimentTargets(
        terms.spans.segment, terms.aspect, terms.first, terms.last, np.ones(len(terms.aspect), bool)
    )


def _aspect_targets(found: AspectScores, segment: Indices, aspect: Indices) -> SentimentTargets:
    """Each stands at the last seed of its aspect in its segment, if there is one."""
    hits, classes = found.seeds.find(found.segments), len(found.seeds.aspects)
    keys, wanted = hits.segment * classes + found.seeds.aspect[hits.seed], segment * classes + aspect
    order = np.append(np.lexsort((hits.first, hits.last, keys)), -1)
    hit = order[np.searchsorted(keys[order[:-1]], wanted, "right") - 1]
    hit = np.where(np.append(keys, -1)[hit] == wanted, hit, -1)
    first, last = (np.append(places, NOWHERE)[hit] for places in (hits.first, hits.last))
    return SentimentTargets(segment, aspect, first, last, np.zeros(len(segment), np.bool_))
