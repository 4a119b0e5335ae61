"""Finds the mentions: a scorer's logits, the seeds' say, the teachers' corrections, and last the user's own labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from aspectra.base.arrays import Floats, Indices
from aspectra.base.memoize import once
from aspectra.components.aspects.ngram_scorer import distil_scorer
from aspectra.components.aspects.overrides import LabelOverrides, Overridden
from aspectra.components.component import Batch, Component, Training
from aspectra.components.correcting import CorrectionTask, Supervision
from aspectra.components.detection.blend import fit_blend
from aspectra.components.detection.cotraining import Cotraining, cotrain
from aspectra.components.detection.decision import Decision, Mentions, mentions_of
from aspectra.components.detection.margins import Margins
from aspectra.components.detection.scorer import Scorer
from aspectra.components.detection.seed_training import fit_decision, fit_student
from aspectra.components.detection.seeds import Seeds
from aspectra.components.linear import Features, Linear
from aspectra.components.reader.reader import Reader
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

# How far each block of a correction's features may move a logit, as standard deviations. Tuned on the dev splits of the
# six open domains and on `dining`, with 10 to 1,000 labels.
_PRIOR_SCALES = (0.8, 0.55, 0.55, 1.5, 1.5)
_DISTILLED_CORRECTION_L2 = 0.02


@stored("aspect correction")
@dataclass(frozen=True)
class Correction:
    """What one teacher adds to the logits."""

    ngrams: Ngrams
    linear: Linear


@dataclass(frozen=True)
class AspectScores:
    component: "Aspects"
    segments: Segments
    decided: Floats  # (segments, aspects): before any correction; 0 where an exclusion or an empty answer rules out
    overridden: Overridden | None

    @property
    def seeds(self) -> Seeds:
        return self.component.decision.seeds

    @once
    def logits(self) -> Floats:
        """(segments, aspects): what a further correction would add to. Each builds on those before it."""
        logits = self.component.decision.logits(self.segments, self.decided)
        for one in self.component.corrections:
            logits = logits + one.linear.logits(*self.component.features(self.segments, logits, one.ngrams))
        return logits

    @once
    def scores(self) -> Floats:
        """(segments, aspects), from 0 to 1; above a half is a mention."""
        scores = expit(self.logits) * (self.decided > 0) if self.component.corrections else self.decided
        return self.overridden.scores(scores) if self.overridden else scores

    @once
    def mentions(self) -> Mentions:
        return mentions_of(self.scores)


@stored("aspects")
@dataclass(frozen=True, kw_only=True)
class Aspects(Component[AspectScores]):
    name = "aspects"

    encoder: Encoder | None  # the fast engine has neither network
    reader: Reader | None
    scorer: Scorer
    decision: Decision
    corrections: tuple[Correction, ...] = ()
    overrides: LabelOverrides | None = None
    cotraining: Cotraining | None = None  # how the seeds fared

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        segments, seeds = sample.segments, training.seeds
        if learner := training.paper_student:
            cotraining = cotrain(seeds.find(segments).counts, seeds.membership, learner.learn)
            scorer: Scorer = Margins(learner.scorer())
            decision = Decision.plain(seeds)
        else:
            student, cotraining = fit_student(segments, seeds, training.encoder)
            scorer = fit_blend(student, training.aspect_conditioned, seeds, segments.language)
            decision = fit_decision(segments, seeds, scorer)
        encoder, reader = training.encoder, training.reader
        return cls(encoder=encoder, reader=reader, scorer=scorer, decision=decision, cotraining=cotraining)

    def predict(self, batch: Batch) -> AspectScores:
        segments = batch.segments
        decided = self.decision.scores(segments, self.scorer.score(segments), batch[Segmenter].is_blank)
        overridden = self.overrides.find(segments, batch.heading) if self.overrides else None
        return AspectScores(self, segments, decided, overridden)

    def distil(self, training: Training, lessons: Sequence[Batch]) -> "Aspects":
        """The decision step stays. What corrections have learned rests on vectors, and is learned again by words."""
        scorer = distil_scorer(self.scorer, [lesson.segments for lesson in lessons], training.encoder)
        fast = replace(self, encoder=None, reader=None, scorer=scorer, corrections=())
        if not self.corrections:
            return fast
        sample = lessons[0].without_headings()
        targets, rows = expit(sample[Aspects].logits), np.arange(len(sample.segments))
        task = fast.correction_task(fast.predict(sample), rows, sample.segments)
        return task.learn(Supervision(targets=targets, weights=np.ones_like(targets), l2=_DISTILLED_CORRECTION_L2))

    def correction_task(self, found: AspectScores, rows: Indices, sample: Segments) -> CorrectionTask["Aspects"]:
        """To learn which aspects these rows of `found` are about. `sample` shows what a usual segment is like."""
        segments, logits = found.segments, found.logits
        buckets = word_buckets(segments)[np.isin(segments.of_word, rows)]
        # Stems are counted twice, and so all kept: one sight of a rare dish is enough to place it.
        ngrams = Ngrams.common([buckets, buckets[:, 0]])
        blocks = [block[rows] for block in self.features(segments, logits, ngrams)]
        # What all segments share is taken off their vectors, or one answer would move them all.
        centres = [vectors.mean(axis=0) for vectors in self._vectors(sample)]
        for block, centre in zip(blocks[::-1], centres[::-1], strict=False):
            block -= centre
        for block, prior_scale in zip(blocks, _PRIOR_SCALES, strict=False):
            block *= np.float32(prior_scale)
        scale = np.repeat(np.array(_PRIOR_SCALES[: len(blocks)], np.float32), [block.shape[1] for block in blocks])

        def corrected(solution: Linear) -> Aspects:
            weights, centre = solution.weights * scale[:, None], np.concatenate([np.zeros(0, np.float32), *centres])
            linear = Linear(weights, solution.bias - centre @ weights[len(weights) - len(centre) :])
            return replace(self, corrections=(*self.corrections, Correction(ngrams, linear)))

        return CorrectionTask(logits[rows], blocks, corrected)

    def features(self, segments: Segments, logits: Floats, ngrams: Ngrams) -> list[Features]:
        """Of a correction: the words, the seeds, every aspect's score so far, and the networks' vectors."""
        hits = (self.decision.seeds.find(segments).counts > 0).astype(np.float32)
        return [ngrams.features(segments), hits, expit(logits), *self._vectors(segments)]

    def _vectors(self, segments: Segments) -> list[Floats]:
        if not self.encoder or not self.reader:
            return []
        return [self.encoder.encode(segments).segments, self.reader.read(segments).segments]
