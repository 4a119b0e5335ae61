"""One run of the ISWD paper's own methods: the product's teacher, students and co-training."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats, Mask, spanned
from aspectra.components.detection.cotraining import MAX_ROUNDS, Learner, cotrain
from aspectra.components.detection.teacher import seed_quality, teach
from aspectra.text.segments import Segments, segment_texts
from aspectra.training.students.inputs import common_stems
from aspectra.training.students.softmax import bag_of_words, frozen_bert
from aspectra.training.students.word_vectors import USUAL, Training, word_vectors
from iswd_sets import Setting
from labelled import units

Run = dict[str, Any]
Teacher = Callable[[csr_array, Floats], Floats]
Hiding = Callable[[Segments, Mask], Segments]  # what the student reads, given which words are seeds
_UNKNOWN_LETTER = "\ua66e"  # in no BERT's vocabulary, so that it becomes [UNK]; "[UNK]" itself would be read as text


def teacher_alone(setting: Setting, seed: int, *, guesses: bool = False, best: int | None = None) -> Run:
    """guesses: any class, where there is no seed. best: it knows only so many seeds of each aspect."""
    seeds = setting.seeds
    counts, kept = seeds.find(setting.scored).counts, np.arange(len(seeds))
    if best:
        by_weight = np.argsort(-seeds.weight, kind="stable")
        kept = np.concatenate([by_weight[seeds.aspect[by_weight] == own][:best] for own in range(len(seeds.names))])
    answers = teach(counts[:, kept], seeds.membership[kept])
    if guesses:
        seedless = counts.sum(axis=1) == 0
        answers[seedless] = np.random.default_rng(seed).random(answers[seedless].shape)
    return setting.score(answers)


def co_trained(
    setting: Setting,
    seed: int,
    *,
    kind: str,
    rounds: int = MAX_ROUNDS,
    hiding: Hiding | None = None,
    training: Training = USUAL,
    teacher: Teacher = teach,
    whole_quality: bool = False,
) -> Run:
    """The first student's and the last's figures, and both sides' accuracy in every round.

    whole_quality: as in the authors' code, a seed votes for every class that the student gives its segments to.
    """
    seeds = setting.seeds
    counts, scored_counts = seeds.find(setting.train).counts, seeds.find(setting.scored).counts
    student = _student(setting, setting.train, kind, seed, hiding, training)
    whole, of_teacher, of_student = seeds.membership.copy(), [], []

    def watched_teacher(counts: csr_array, weights: Floats) -> Floats:
        weights = whole if whole_quality else weights
        of_teacher.append(setting.score(teacher(scored_counts, weights)))
        return teacher(counts, weights)

    def watched_learning(targets: Floats, rate_factor: float) -> Floats:
        predicted = student.learn(targets, rate_factor)
        of_student.append(setting.score(student.scorer().score(setting.scored)))
        estimate = seed_quality(counts, predicted.argmax(axis=1), len(seeds.names))
        occurs = estimate.any(axis=1)
        whole[occurs] = (whole + estimate * seeds.membership.sum(axis=1, keepdims=True))[occurs] / 2
        return predicted

    lesson = cotrain(counts, seeds.membership, watched_learning, rounds, watched_teacher)
    if rounds == 1:
        return of_student[0]
    return of_student[0] | {
        "last_macro_f1": of_student[-1]["macro_f1"],
        "last_teacher_macro_f1": of_teacher[-1]["macro_f1"],
        "student": [figures["accuracy"] for figures in of_student],
        "teacher": [figures["accuracy"] for figures in of_teacher],
        "disagreement": [round(100 * share, 2) for share in lesson.disagreement],
    }


def taught_by_gold(setting: Setting, seed: int, *, kind: str) -> Run:
    """The same student, trained on the labels of the train text. A sentence with no opinion is left out."""
    names = setting.seeds.names
    labelled = [unit for unit in units(setting.task.train) if set(unit.aspects) & set(names)]
    sample = setting.segments([labelled])
    counts = np.array([[setting.gold(labelled[row]).count(name) for name in names] for row in sample.row], np.float32)
    student = _student(setting, sample, kind, seed, None, USUAL)
    student.learn(counts / counts.sum(axis=1, keepdims=True), 1.0)
    return setting.score(student.scorer().score(setting.scored))


def hard_targets(counts: csr_array, weights: Floats) -> Floats:
    return np.eye(weights.shape[1], dtype=np.float32)[teach(counts, weights).argmax(axis=1)]


def normalised_counts(counts: csr_array, weights: Floats) -> Floats:
    """The teacher of the authors' code, which takes no softmax."""
    votes = counts @ weights
    votes[votes.sum(axis=1) == 0, -1] = 1
    return votes / votes.sum(axis=1, keepdims=True)


def _student(
    setting: Setting, sample: Segments, kind: str, seed: int, hiding: Hiding | None, training: Training
) -> Learner:
    read = hiding(sample, _seed_words(setting)) if hiding else sample
    shared = read, len(setting.seeds.names), seed
    if kind == "bow":
        return bag_of_words(common_stems(sample), *shared)
    if kind == "bert":
        return frozen_bert(setting.bert, *shared)
    return word_vectors(setting.table, *shared, attends=kind == "attention", training=training)


def _seed_words(setting: Setting) -> Mask:
    hits, hidden = setting.seeds.find(setting.train), np.zeros(len(setting.train.words), np.bool_)
    hidden[spanned(hits.first, hits.last)] = True
    return hidden


def hide_words(sample: Segments, hidden: Mask) -> Segments:
    """The paper's RSW: each hidden word becomes one unknown letter, padded with spaces so that no offset moves."""
    characters, words = list(sample.source.text), sample.words
    for start, end in zip(words.start[hidden], words.end[hidden], strict=True):
        characters[start:end] = _UNKNOWN_LETTER.ljust(end - start)
    vocabulary = replace(words.vocabulary, series=pl.Series([*words.vocabulary.forms, _UNKNOWN_LETTER]))
    words = replace(words, vocabulary=vocabulary, form=np.where(hidden, len(words.vocabulary.forms), words.form))
    return replace(sample, source=replace(sample.source, text="".join(characters)), words=words)


def hide_with_decoys(sample: Segments, hidden: Mask) -> Segments:
    """Each segment without a seed loses a random word too, so that the unknown token says nothing."""
    firsts, lengths = sample.bounds[:-1], np.diff(sample.bounds)
    decoys = (firsts + np.random.default_rng(0).integers(lengths))[~np.logical_or.reduceat(hidden, firsts)]
    return hide_words(sample, hidden | np.isin(np.arange(len(hidden)), decoys))


def drop_words(sample: Segments, hidden: Mask) -> Segments:
    """A segment that would be left without a word keeps the unknown token."""
    texts = [text.replace(_UNKNOWN_LETTER, "") for text in hide_words(sample, hidden).texts]
    texts = [text if any(map(str.isalnum, text)) else _UNKNOWN_LETTER for text in texts]
    return segment_texts(texts, sample.language, "line")
