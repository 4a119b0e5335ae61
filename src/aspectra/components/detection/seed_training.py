"""Fits the default student and its decision step, by co-training with the seeds' votes."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from aspectra.base.arrays import Floats, Indices, Mask, spanned
from aspectra.components.detection.cotraining import Cotraining, cotrain
from aspectra.components.detection.decision import Decision
from aspectra.components.detection.scorer import Scorer
from aspectra.components.detection.seeds import Seeds
from aspectra.components.detection.student import Student
from aspectra.components.detection.teacher import vote
from aspectra.components.linear import Linear, fit_logistic
from aspectra.encoders.encoder import Encoder, unit
from aspectra.text.examples import examples
from aspectra.text.segments import Segments, segment_texts

_L2 = 0.001  # for each segment: so strong that the classifier learns topics, not the seeds by heart
_WORD_WEIGHT = 3.0
_SEGMENT_WEIGHT = 2.0
_NEIGHBOUR_WEIGHT = 0.7
_STEPS = 15
_FLOOR = -4.5
_LEAST_SEGMENTS = 500  # a smaller sample is filled up with bundled examples, as text about other things
_NAME_LIKENESS = (0.15, 0.35)  # a name counts from this cosine with its seeds, and fully from that: "q7" means nothing
_DECISIVE_WEIGHT = 0.5  # of its aspect's heaviest seed
_DECISIVE_AGREEMENT = 0.88
_LITERAL_AGREEMENT = 0.25
_BENEFIT_OF_DOUBT = 6  # segments of agreement that every seed starts with


def fit_student(sample: Segments, seeds: Seeds, encoder: Encoder) -> tuple[Student, Cotraining]:
    """The seeds themselves are learned from as segments, so one that is nowhere in the text still has a meaning."""
    parts = [sample, _lines([text.removesuffix("*") for text in seeds.texts] + _filling(sample), sample, encoder)]
    membership = seeds.membership * seeds.relative_weights[:, None]
    counts = vstack([seeds.find(part).counts for part in parts], format="csr")

    student = _untaught(parts, seeds, encoder, membership)
    vectors = np.vstack([student.segment_vectors(part) for part in parts])
    evidence = np.vstack([student.other_evidence(part) for part in parts])

    def learn(targets: Floats, _rate: float) -> Floats:
        """L-BFGS needs no learning rate."""
        nonlocal student
        l2 = _L2 * len(vectors)
        classifier = fit_logistic([vectors], targets, l2=l2, softmax=True, start=student.classifier, steps=_STEPS)
        student = replace(student, classifier=classifier)
        return np.column_stack([student.logits(vectors, evidence), np.zeros(len(vectors), np.float32)])

    def teacher(counts: csr_array, weights: Floats) -> Floats:
        """Quality moves weight among an aspect's seeds, not between aspects: a rare one would starve."""
        occurrences = counts.sum(axis=0)
        return vote(counts, weights * (occurrences @ membership) / np.maximum(occurrences @ weights, 1e-9))

    cotraining = cotrain(counts, membership, learn, teacher=teacher)
    return student, cotraining


def fit_decision(sample: Segments, seeds: Seeds, scorer: Scorer) -> Decision:
    weight, is_general = seeds.relative_weights, seeds.aspect == len(seeds.aspects) - 1
    is_trusted = _is_trusted(seeds.find(sample).counts, seeds.aspect, scorer.score(sample) > 0)
    return replace(
        Decision.plain(seeds),
        is_decisive=is_trusted & (weight >= _DECISIVE_WEIGHT) & ~is_general,
        general_penalty=weight * is_general,
        neighbour_weight=_NEIGHBOUR_WEIGHT,
    )


def _untaught(parts: list[Segments], seeds: Seeds, encoder: Encoder, membership: Floats) -> Student:
    """A student that knows what the aspects mean, and whose classifier has yet to learn."""
    encoded = [encoder.encode(part) for part in parts]
    segment_centre = np.vstack([part.segments for part in encoded]).mean(axis=0)
    word_sums = [
        vectors.words.sum(axis=0, dtype=np.float32, where=part.words.is_word[:, None])
        for part, vectors in zip(parts, encoded, strict=True)
    ]
    word_centre = (np.sum(word_sums, axis=0) / max(sum(part.words.is_word.sum() for part in parts), 1)).astype(
        np.float32
    )

    in_use = np.zeros((len(seeds), encoder.width), np.float32)
    for part, vectors in zip(parts, encoded, strict=True):
        hits = seeds.find(part)
        places, seed = spanned(hits.first, hits.last), np.repeat(hits.seed, hits.last - hits.first)
        occurs = csr_array(
            (np.ones(len(seed), np.float32), (seed, np.arange(len(seed)))), shape=(len(seeds), len(seed))
        )
        in_use += occurs @ unit(vectors.words[places] - word_centre)

    meaning, domain = _meanings(seeds, parts[0], encoder, membership), unit(segment_centre)
    return Student(
        encoder=encoder,
        segment_centre=segment_centre,
        word_centre=word_centre,
        classifier=Linear(
            np.zeros((encoder.width, len(seeds.aspects)), np.float32), np.zeros(len(seeds.aspects), np.float32)
        ),
        floors=_floors(parts[0], seeds),
        segment_targets=_SEGMENT_WEIGHT * unit(meaning - np.outer(meaning @ domain, domain)).T,
        word_targets=_WORD_WEIGHT * (unit(membership.T @ unit(in_use))[:-1] + meaning).T,
    )


def _floors(sample: Segments, seeds: Seeds) -> Floats:
    """(aspects,). The classifier takes an aspect whose seeds it never saw for absent, so there it counts for little.

    In a small sample even good seeds may be missing, and their meaning alone would then find too much.
    """
    unseen = np.interp(len(sample), (100, 1000), (-3, -2))
    seen = seeds.find(sample).matched[:, :-1].sum(axis=0)
    return np.asarray(np.interp(seen, (0, 20), (unseen, _FLOOR)), np.float32)


def _meanings(seeds: Seeds, sample: Segments, encoder: Encoder, membership: Floats) -> Floats:
    """(aspects, width): from each one's seeds, name and description, read out of context."""

    def vectors(texts: list[str]) -> Floats:
        lines, sums = _lines(texts, sample, encoder), np.zeros((len(texts), encoder.width), np.float32)
        np.add.at(sums, lines.row, encoder.encode(lines).segments)
        return unit(sums)

    aspects = seeds.aspects[:-1]
    of_seeds = unit(membership.T @ vectors([text.removesuffix("*") for text in seeds.texts]))[:-1]
    of_names = vectors([aspect.name.replace("_", " ") for aspect in aspects])
    name_weight = np.interp((of_seeds * of_names).sum(axis=1, keepdims=True), _NAME_LIKENESS, (0, 1))
    name_weight[~of_seeds.any(axis=1)] = 1
    return unit(of_seeds + name_weight * of_names + vectors([aspect.description for aspect in aspects]))


def _is_trusted(counts: csr_array, aspect: Indices, is_found: Mask) -> Mask:
    """(seeds,): whether the student mostly finds the seed's aspect where the seed occurs, among others or alone."""
    occurs = (counts > 0).T.astype(np.float32)
    agreed = (occurs @ is_found.astype(np.float32))[np.arange(len(aspect)), aspect.clip(max=is_found.shape[1] - 1)]
    agreement = (agreed + _BENEFIT_OF_DOUBT) / (occurs.sum(axis=1) + _BENEFIT_OF_DOUBT)
    # An aspect such as "should, please, wish" is no topic that a student could find. Its seeds are all that it means.
    is_literal = np.bincount(aspect, agreed) < _LITERAL_AGREEMENT * np.bincount(aspect, occurs.sum(axis=1))
    return np.asarray((is_literal | (np.bincount(aspect) == 1))[aspect] | (agreement >= _DECISIVE_AGREEMENT))


def _filling(sample: Segments) -> list[str]:
    if len(sample) >= _LEAST_SEGMENTS:
        return []
    bundled = examples(sample.language)
    chosen = np.unique(np.linspace(0, len(bundled) - 1, _LEAST_SEGMENTS - len(sample)).astype(np.intp))
    return [bundled[index] for index in chosen]


def _lines(texts: list[str], sample: Segments, encoder: Encoder) -> Segments:
    lines = segment_texts(texts, sample.language, "line")
    encoder.encode(lines, keep=True)
    return lines
