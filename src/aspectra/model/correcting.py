"""One routine learns from any teacher: it finds the least correction that brings a model near the teacher's answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.detection.corrected import Clues, Correction
from aspectra.components.linear import Features, Linear, fit_logistic
from aspectra.components.sentiment.ngram_scorer import CorrectedSentiment, NgramFeatures
from aspectra.components.sentiment.scorer import SentimentTargets
from aspectra.model.pipeline import Pipeline, Prediction
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

# How far each kind of clue may move a logit, as standard deviations: words, seeds, the other aspects, and each of the
# two vectors. Tuned on the dev splits of the six open domains and on `dining`, with 10 to 1,000 labels.
_REACH = (0.8, 0.55, 0.55, 1.5, 1.5)
_STEPS = 40


@dataclass(frozen=True, kw_only=True)
class Answers:
    """What a teacher says, and how much that counts against what the model knew."""

    targets: Floats  # chances, for each row of the exercise or each run of rows
    weights: Floats  # the same shape; zero where the teacher does not say
    openings: Indices | None = None  # the first row of each run. A run's answer is yes if that of any of its rows is
    l2: float = 1.0  # how firmly the model holds to what it knew
    bias_l2: float | None = None  # the same for its thresholds, if it differs
    together: float = 0.0  # the correlation of the thresholds' moves
    slope: float = 1.0  # the chance of a yes is expit(slope * logit + cut)
    cut: float = 0.0


@dataclass(frozen=True)
class Exercise:
    """Some questions to a model: what it answers now, and the clues by which it can learn to answer otherwise."""

    logits: Floats  # (rows, k)
    features: Sequence[Features]
    taught: Callable[[Linear], Pipeline]  # the pipeline with a solution built in

    def solve(self, answers: Answers) -> Linear:
        """What to add to the logits."""
        found = fit_logistic(
            self.features,
            answers.targets,
            l2=answers.l2,
            weights=answers.weights,
            offsets=np.asarray(answers.slope * self.logits + answers.cut, np.float32),
            openings=answers.openings,
            bias_l2=answers.bias_l2,
            together=answers.together,
            steps=_STEPS,
        )
        return Linear(found.weights / np.float32(answers.slope), found.bias / np.float32(answers.slope))

    def solved(self, solution: Linear) -> Floats:
        return self.logits + solution.logits(*self.features)

    def learn(self, answers: Answers) -> Pipeline:
        return self.taught(self.solve(answers))


def on_aspects(prediction: Prediction, rows: Indices, sample: Segments) -> Exercise:
    """Which aspects is each of these segments about? `sample` shows what a usual segment is like."""
    pipeline, segments, logits = prediction.pipeline, prediction.segments, prediction.logits
    buckets = word_buckets(segments)[np.isin(segments.of_word, rows)]
    # Stems are counted twice, and so all kept: one sight of a rare dish is enough to place it.
    clues = Clues(Ngrams.common([buckets, buckets[:, 0]]), pipeline.encoder, pipeline.reader)
    blocks = [block[rows] for block in clues.of(segments, logits, pipeline.decision.seeds)]
    # What all segments share is taken off their vectors, or one answer would move them all.
    centres = [vectors.mean(axis=0) for vectors in clues.vectors(sample)]
    for block, centre in zip(blocks[::-1], centres[::-1], strict=False):
        block -= centre
    for block, reach in zip(blocks, _REACH, strict=False):
        block *= np.float32(reach)
    scale = np.repeat(np.array(_REACH[: len(blocks)], np.float32), [block.shape[1] for block in blocks])

    def taught(solution: Linear) -> Pipeline:
        weights, centre = solution.weights * scale[:, None], np.concatenate([np.zeros(0, np.float32), *centres])
        linear = Linear(weights, solution.bias - centre @ weights[len(weights) - len(centre) :])
        return replace(pipeline, corrections=(*pipeline.corrections, Correction(clues, linear)))

    return Exercise(logits[rows], blocks, taught)


def on_feelings(
    pipeline: Pipeline, segments: Segments, questions: SentimentTargets, logits: Floats | None = None
) -> Exercise:
    """How does the writer feel about each? `logits` are the ear's, unless the teacher has judged in a wider context."""
    wording = NgramFeatures([(segments, questions)], len(pipeline.decision.seeds.aspects), at_least=1)
    return Exercise(
        pipeline.ear.hear(segments, questions).logits if logits is None else logits,
        wording.features(),
        lambda solution: replace(pipeline, ear=CorrectedSentiment(pipeline.ear, wording.ear(solution))),
    )
