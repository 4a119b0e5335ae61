"""Labels as a teacher. Cross-validation checks that what they teach helps on texts that were held out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from aspectra.base import notes, progress
from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.components.aspects.component import Aspects
from aspectra.components.correcting import CorrectionTask, Supervision
from aspectra.components.linear import Linear
from aspectra.components.sentiment.calibration import expected_sign, sentiment_signs
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.sentiment.scorer import OPINION, POLARITY
from aspectra.model.labels.accuracy import f1_difference
from aspectra.model.labels.label import Labels
from aspectra.model.labels.label_overrides import overridden
from aspectra.model.labels.passages import Passages, passages_of
from aspectra.model.labels.truth import Truth
from aspectra.model.pipeline import Pipeline, Prediction
from aspectra.text.segments import Segments

# Tuned on the dev splits of the six open domains and on `dining`, with 10 to 1,000 labels.
_OF_ASPECTS = partial(Supervision, bias_l2=2.5, together=0.1, slope=0.65)
_OF_SENTIMENT = partial(Supervision, l2=0.5, bias_l2=3.0, slope=0.7)
_USUAL_F1, _USUAL_COUNT = 0.65, 40  # stands in for the F1 of few labels, and counts as so many mentions
_FOLDS = 4
_MANY = 2_000  # labels, from which cross-validation also chooses how firmly the model holds to what it knew
_FIRMNESS = (1.0, 0.3, 0.1)
_PLENTY = 4_000  # labels, of which one held-out part says enough
_ENOUGH = 30  # labels, to report their gain or to judge a teacher by
_BY_CHANCE = 1 / 8  # of its interval, or half a standard error: a loss so small is not held against a correction


@dataclass(frozen=True)
class _Trial:
    """A model's F1 before and after, on held-out texts."""

    before: float
    after: float
    helps: bool

    @classmethod
    def of(cls, truth: Mask, before: Mask, after: Mask) -> "_Trial":
        gain = f1_difference(truth, after, before)
        helps = gain is None or gain.value >= -_BY_CHANCE * (gain.high - gain.low)
        return cls(_f1(truth, before), _f1(truth, after), helps)

    def describe(self, what: str) -> str:
        figures = f"the F1 of {what} from {100 * self.before:.0f} to {100 * self.after:.0f}"
        return f"take {figures}" if self.helps else f"would take {figures}, so that part is not learned"


def learn_from_labels(pipeline: Pipeline, sample: Segments, labels: Labels, answers: Labels | None = None) -> Pipeline:
    """Call it on the pipeline that the seeds taught, with all labels so far, and before any distillation.

    `answers` are a language model's labels. The user's own come last. Both then hold word for word, hers first.
    """
    own, of_teacher = _truth(pipeline, labels), _truth(pipeline, answers or Labels())
    if of_teacher:
        taught = _learn(pipeline, sample, of_teacher, "the teacher's answers")
        pipeline = _vetted(pipeline, taught, own) if own and len(own.mentions) >= _ENOUGH else taught
    if own:
        pipeline = _learn(pipeline, sample, own, "your labels")
    said = _truth(pipeline, Labels([*(answers or ()), *labels])) if own and of_teacher else own or of_teacher
    return overridden(_predict(pipeline, said.passages), said) if said else pipeline


def _truth(pipeline: Pipeline, labels: Labels) -> Truth | None:
    """In the order of their keys, which is random and does not depend on the file's."""
    passages = passages_of(pipeline, [label for _, label in sorted(zip(labels.keys, labels, strict=True))])
    if not passages.labels:
        return None
    if (encoder := pipeline[Aspects].encoder) and (reader := pipeline[Aspects].reader):
        encoder.encode(passages.segments, keep=True)
        reader.read(passages.segments, keep=True)
    return Truth.of(passages, pipeline.seeds.names)


def _learn(pipeline: Pipeline, sample: Segments, truth: Truth, source: str) -> Pipeline:
    count = len(truth.mentions)
    folds = [np.arange(count) % _FOLDS == fold for fold in range(1 if count >= _PLENTY else min(_FOLDS, count))]
    with progress.step(f"Learning from {source}", 2) as advance:
        pipeline, is_found, of_aspects = _learn_aspects(_predict(pipeline, truth.passages), sample, truth, folds)
        said = [of_aspects.describe("aspects")]
        advance(1)
        if truth.is_signed.any():
            pipeline, of_verdicts = _learn_sentiment(_predict(pipeline, truth.passages), truth, folds, is_found)
            said.append(of_verdicts.describe("verdicts"))
        advance(1)
    if count >= _ENOUGH:
        notes.inform(f"On texts that were held out, {source} ({count:,}) {'; they '.join(said)}.")
    return pipeline


def _learn_aspects(
    prediction: Prediction, sample: Segments, truth: Truth, folds: list[Mask]
) -> tuple[Pipeline, Mask, _Trial]:
    """Also gives (members, aspects): what the model finds in texts that it was not taught."""
    passages, held_out = truth.passages, np.any(folds, axis=0)
    pipeline, scores = prediction.pipeline, prediction.scores[passages.members]
    task = pipeline[Aspects].correction_task(prediction[Aspects], passages.members, sample)
    before, is_possible = truth.aspects_of(scores > 0.5), scores > 0  # an exclusion or an empty answer rules it out
    # F1 is highest where an aspect counts as found from a chance of half that F1 (Lipton et al., 2014).
    right, tried = 2 * (before & truth.aspects).sum(), before.sum() + truth.aspects.sum()
    expected = max((right + _USUAL_F1 * _USUAL_COUNT) / (tried + _USUAL_COUNT), 0.5)
    supervision = _OF_ASPECTS(
        targets=truth.aspects.astype(np.float32),
        weights=truth.aspects_of(is_possible).astype(np.float32),
        openings=passages.openings,
        cut=float(logit(expected / 2)),
    )
    best: tuple[float, Supervision, Mask] | None = None
    for firmness in _FIRMNESS[: None if len(before) >= _MANY else 1]:
        candidate = replace(supervision, l2=firmness)
        logits = _held_out(task, candidate, folds, np.arange(len(before)), passages.owner)
        is_found = (logits > 0) & is_possible
        f1 = _f1(truth.aspects[held_out], truth.aspects_of(is_found)[held_out])
        if best and f1 <= best[0]:
            break
        best = f1, candidate, is_found
    assert best
    _, supervision, is_found = best
    trial = _Trial.of(truth.aspects[held_out], before[held_out], truth.aspects_of(is_found)[held_out])
    if not trial.helps:
        return pipeline, scores > 0.5, trial
    return pipeline.with_component(task.learn(supervision)), is_found, trial


def _learn_sentiment(
    prediction: Prediction, truth: Truth, folds: list[Mask], is_found: Mask
) -> tuple[Pipeline, _Trial]:
    """Labels seldom say `neutral`, so what they teach of having an opinion at all is tried apart from the sign."""
    passages, held_out = truth.passages, np.any(folds, axis=0)
    is_place, is_found = truth.places(prediction.scores[passages.members]), truth.with_general(is_found)
    member, aspect = np.nonzero(is_place | is_found)
    sentiments, text = prediction[Sentiment].of_aspects(passages.members[member], aspect), passages.owner[member]
    pipeline, logits = prediction.pipeline, prediction[Sentiment].in_context(sentiments)
    task = pipeline[Sentiment].correction_task(prediction, sentiments.targets, logits)
    supervision = _sentiment_supervision(truth, text, aspect, is_place[member, aspect], task.logits)
    found, now, learned = is_found[member, aspect], task.logits, _held_out(task, supervision, folds, text, text)

    def verdicts(polarity: Floats, opinion: Floats) -> Mask:
        sign = sentiment_signs(expected_sign(polarity[:, POLARITY], opinion[:, OPINION]))
        return truth.verdicts_of(member[found], aspect[found], sign[found])[held_out]

    before = verdicts(now, now)
    whole, signs_only = (_Trial.of(truth.verdicts[held_out], before, verdicts(learned, one)) for one in (learned, now))
    trial = whole if whole.after >= signs_only.after else signs_only
    if not trial.helps:
        return pipeline, trial
    solution, is_kept = task.solve(supervision), np.arange(now.shape[1]) != (OPINION if trial is signs_only else -1)
    return pipeline.with_component(task.corrected(Linear(solution.weights * is_kept, solution.bias * is_kept))), trial


def _sentiment_supervision(truth: Truth, text: Indices, aspect: Indices, is_place: Mask, logits: Floats) -> Supervision:
    """Praise in a text says that one of the aspect's segments has an opinion, and that none blames."""
    (blame, praise), is_labelled = truth.signs[text, aspect].T, is_place & truth.is_signed[text, aspect]
    _, group = np.unique(text * truth.mentions.shape[1] + aspect, return_inverse=True)
    opinion = np.where(is_labelled, logits[:, OPINION], -np.inf)
    clearest = np.full(group.max() + 1, -np.inf)
    np.maximum.at(clearest, group, opinion)
    share = expit(opinion) / np.bincount(group, expit(opinion)).clip(1e-9)[group]
    targets, weights = np.zeros((2, *logits.shape), np.float32)
    targets[:, POLARITY], weights[:, POLARITY] = praise, share * (praise != blame)
    targets[:, OPINION] = praise | blame
    weights[:, OPINION] = np.where(praise | blame, is_labelled & (opinion == clearest[group]), share)
    return _OF_SENTIMENT(targets=targets, weights=weights)


def _held_out(
    task: CorrectionTask[object], supervision: Supervision, folds: list[Mask], of_answer: Indices, of_row: Indices
) -> Floats:
    """Each row's logits as learned without its text. `of_answer` and `of_row` give the text of each."""
    logits = task.logits.copy()
    for fold in folds:
        solution = task.solve(replace(supervision, weights=supervision.weights * ~fold[of_answer, None]))
        logits[fold[of_row]] = task.solved(solution)[fold[of_row]]
    return logits


def _vetted(untaught: Pipeline, taught: Pipeline, own: Truth) -> Pipeline:
    """A teacher agrees with itself however wrong it is. Only the user's labels can show that it misleads."""
    before, after = (own.read(_predict(pipeline, own.passages)) for pipeline in (untaught, taught))
    if not (trial := _Trial.of(own.aspects, before[0], after[0])).helps:
        notes.warn(f"By your own labels, the teacher's answers {trial.describe('aspects')}.")
        taught = taught.with_component(untaught[Aspects])
    aspects_only = taught.with_component(untaught[Sentiment])
    before, after = (own.read(_predict(pipeline, own.passages)) for pipeline in (aspects_only, taught))
    if not (trial := _Trial.of(own.verdicts, before[1], after[1])).helps:
        notes.warn(f"By your own labels, the teacher's sentiments {trial.describe('verdicts')}.")
    return taught if trial.helps else aspects_only


def _predict(pipeline: Pipeline, passages: Passages) -> Prediction:
    return pipeline.predict(passages.segments, passages.heading)


def _f1(truth: Mask, found: Mask) -> float:
    return float(2 * (truth & found).sum() / max(truth.sum() + found.sum(), 1))
