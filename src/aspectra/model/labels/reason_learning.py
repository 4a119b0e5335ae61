"""Labels with reasons as a teacher: they move each entry's vector and its threshold, and hold for their own texts."""

from dataclasses import replace

import numpy as np

from aspectra.base import notes
from aspectra.base.arrays import Floats, Mask
from aspectra.base.reasons import statement_key
from aspectra.components.aspects.overrides import ABSENT, PRESENT, UNKNOWN, States
from aspectra.components.correcting import CorrectionTask, Supervision
from aspectra.components.linear import Linear
from aspectra.components.reasons.component import Reasons
from aspectra.components.reasons.detector import mention_sides
from aspectra.model.labels.label import Label, Labels
from aspectra.model.labels.label_overrides import overrides_of
from aspectra.model.labels.passages import Passages, passages_of
from aspectra.model.pipeline import Pipeline, Prediction

# Tuned on the coded exports, each with half of its reviews as labels.
_L2, _BIAS_L2 = 0.1, 1.5
_FEW = 20  # labels. Fewer are mostly picked from the model's mistakes, and so say less of other reviews
_RULED_OUT = -12.0  # a logit
_NEVER_NAMED = 5  # labelled reviews in which the model finds an entry that no label names: it is newer than they are


def learn_reasons(pipeline: Pipeline, labels: Labels) -> Reasons:
    """The pipeline's component, taught by those of the labels that name reasons."""
    reasons = pipeline[Reasons]
    passages = passages_of(pipeline, _made_with(reasons, labels))
    if not passages.labels or not reasons.entries:
        return reasons
    detector, prediction = reasons.detector, pipeline.predict(passages.segments, passages.heading)
    logits = prediction[Reasons].logits[passages.members].clip(_RULED_OUT)
    vectors = detector.likeness.embedder.vectors(passages.segments)[passages.members]
    centre = vectors.mean(axis=0)  # what all segments share is taken off, or one answer would move them all

    def corrected(solution: Linear) -> Reasons:
        moved = detector.likeness.vectors + (solution.weights / detector.blend_weights[0]).T
        weights = detector.blend_weights.copy()
        weights[-1] += solution.bias - centre @ solution.weights
        likeness = replace(detector.likeness, vectors=moved)
        return replace(reasons, matcher=replace(detector, likeness=likeness, blend_weights=weights))

    targets, is_known = _targets(reasons, passages, logits)
    firmness = max(1, _FEW / len(passages.labels))
    supervision = Supervision(
        targets=targets.astype(np.float32),
        weights=is_known.astype(np.float32),
        openings=passages.openings,
        l2=firmness * _L2,
        bias_l2=firmness * _BIAS_L2,
        cut=detector.weights.cut,
    )
    taught = CorrectionTask(logits, [vectors - centre], corrected).learn(supervision)
    states = _states(prediction, passages, targets, logits)
    states[(~is_known)[passages.owner] & ~targets.any(axis=0)] = UNKNOWN
    return replace(taught, overrides=overrides_of(passages, states))


def _made_with(reasons: Reasons, labels: Labels) -> list[Label]:
    """Those that speak of reasons, and of no other than these, in an order that does not depend on the file's."""
    keyed = sorted(zip(labels.keys, labels, strict=True), key=lambda pair: pair[0])
    known = {statement_key(entry.statement) for entry in reasons.entries}
    if others := {one for label in labels for one in label.reasons or () if statement_key(one) not in known}:
        notes.warn(
            f"The labels name reasons that this run does not count, such as {min(others)!r}, so those labels teach no "
            "reason. Give their list with --reasons."
        )
    return [label for _, label in keyed if label.reasons is not None and others.isdisjoint(label.reasons)]


def _states(prediction: Prediction, passages: Passages, targets: Mask, logits: Floats) -> States:
    """(members, entries). A reason stands where it is quoted, or else where it is likeliest.

    A mention holds one reason. So where a segment has none left, the reason goes to the next best of its text.
    """
    reasons, states = prediction.pipeline[Reasons], np.full(logits.shape, ABSENT, np.int8)
    room = np.zeros((len(passages.segments), 2), np.intp)
    np.add.at(room, prediction.mentions.segment, mention_sides(prediction))
    room, ends = room[passages.members], [*passages.openings[1:], len(passages.members)]
    quoted: dict[tuple[int, str], list[int]] = {}
    for member, quote in passages.quoted:
        quoted.setdefault((passages.owner[member], statement_key(quote.reason)), []).append(member)
    for text, entry in np.argwhere(targets):
        first, side = passages.openings[text], int(reasons.detector.is_praise[entry])
        likeliest = (first + np.argsort(-logits[first : ends[text], entry], kind="stable")).tolist()
        places = quoted.get((text, statement_key(reasons.entries[entry].statement)), []) + likeliest
        member = next((one for one in places if room[one, side] > 0), places[0])
        states[member, entry], room[member, side] = PRESENT, room[member, side] - 1
    return states


def _targets(reasons: Reasons, passages: Passages, logits: Floats) -> tuple[Mask, Mask]:
    """(labels, entries): whether each tells each, and whether that is known.

    Of the entries that a told reason joins, only the likeliest is taught. Labels say nothing of a hidden one, and the
    user's labels of whole reviews nothing of one that was added to the list after them.
    """
    keys = np.array([statement_key(entry.statement) for entry in reasons.entries], object)
    highest = np.maximum.reduceat(logits, passages.openings)
    targets = np.zeros(highest.shape, np.bool_)
    is_known = np.tile([not entry.hidden for entry in reasons.entries], (len(highest), 1))
    for number, label in enumerate(passages.labels):
        for own in (np.flatnonzero(keys == statement_key(statement)) for statement in label.reasons or ()):
            is_known[number, own] = False
            best = own[np.argsort(-highest[number, own], kind="stable")[:1]]
            targets[number, best], is_known[number, best] = True, highest[number, best] > _RULED_OUT
    is_review = np.array([not (label.review or label.whole_only) for label in passages.labels])
    is_newer = ~np.isin(keys, keys[targets.any(axis=0)]) & ((highest[is_review] > 0).sum(axis=0) >= _NEVER_NAMED)
    return targets, is_known & ~np.outer(is_review, is_newer)
