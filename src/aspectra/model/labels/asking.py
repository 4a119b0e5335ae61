"""Has a language model label a sample of the reviews, and saves its answers as a label file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.base import notes
from aspectra.base.arrays import Indices, Mask
from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.base.tables import GENERAL, MIXED
from aspectra.components.detection.seeds import seeds_of
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile, open_reviews
from aspectra.model.labels.files import table_of, write_labels
from aspectra.model.labels.label import HEADINGS, Label, Labels, key_of
from aspectra.model.languages import with_language
from aspectra.model.sampling import headings, split_reviews
from aspectra.teachers.labelling import Labelling
from aspectra.teachers.questions import LanguageModel, Question, Shipment
from aspectra.teachers.server import Body
from aspectra.text.answers import says_nothing
from aspectra.text.masking import masked

_LONGEST_TEXT = 2_000  # characters. A label on a longer text says little about any one of its segments
_LONGEST_CELL = 16_000  # of which so much is read; a spreadsheet's cell is sure to hold it
_POOL_TEXTS, _POOL_PER_TEXT = 5_000, 4  # the texts to choose from: so many at least, and so many for each one chosen
_AT_RANDOM = 0.75  # of the budget; the rest goes to the aspects that chance gave the fewest texts
_EXAMPLES, _LONGEST_EXAMPLE = 12, 400
_HEADING_NAMES = {sign: name for name, sign in HEADINGS.items()}


@dataclass(frozen=True)
class Request:
    """The texts that a teacher is to label. Making it sends nothing."""

    teacher: LanguageModel
    texts: list[Label]  # as they stand in the reviews, without aspects
    questions: list[Question]
    examples: int  # of the user's labels, which each question shows

    def shipment(self) -> Shipment:
        return self.teacher.shipment(self.questions)


def prepare_request(
    teacher: LanguageModel, profile: InputProfile, aspects: Sequence[Aspect], options: FitOptions, labels: Labels
) -> Request:
    """Texts that the teacher has already answered come first, so a rerun with other seeds costs nothing."""
    examples = _examples(labels)
    labelling = Labelling(aspects, examples)
    pool, holds = _pool(profile, aspects, options, labels)
    sent = [(_masked(label), label.heading) for label in pool]
    is_known = np.array([one is not None for one in teacher.known([labelling.identity(*text) for text in sent])], bool)
    chosen = _choose(holds, is_known, options.teacher_budget).tolist()
    questions = [labelling.question(*sent[index]) for index in chosen]
    return Request(teacher, [pool[index] for index in chosen], questions, len(examples))


def ask_teacher(request: Request, aspects: Sequence[Aspect], path: Path | None) -> Labels:
    """The answers are written to `path` also if the run is stopped."""
    among = tuple(aspect.name for aspect in aspects if aspect.name != GENERAL)
    if request.examples and request.shipment().requests:
        notes.announce(f"Each request to the teacher shows {request.examples} of your own labels as examples.")
    try:
        request.teacher.ask(request.questions, "Asking the teacher")
    finally:
        answers = request.teacher.known([question.identity for question in request.questions])
        pairs = zip(request.texts, answers, strict=True)
        labels = Labels(_labelled(text, answer, among) for text, answer in pairs if answer is not None)
        if path and len(labels):
            notes.inform(f"The teacher's {len(labels):,} answers are in {_save(labels, path)}, as a label file.")
    if request.texts and not len(labels):
        raise AspectraError("The teacher gave no usable answer. Check --teacher and --teacher-model.")
    return labels


def _labelled(text: Label, answer: Any, among: tuple[str, ...]) -> Label:
    own = [(aspect, sentiment) for aspect, sentiment in answer if aspect != GENERAL]
    return replace(text, among=among).feeling(own or map(tuple, answer))


def _pool(
    profile: InputProfile, aspects: Sequence[Aspect], options: FitOptions, labels: Labels
) -> tuple[list[Label], Mask]:
    """Distinct cells in random order, and (cells, aspects): whether each holds a seed. A long cell gives its start."""
    names, options = profile.columns.all_text, with_language(profile, options)
    cells = profile.sample[: max(_POOL_TEXTS, _POOL_PER_TEXT * options.teacher_budget)]
    cells = cells.with_columns(cells[name].str.head(_LONGEST_CELL) for name in names)
    segments = split_reviews(cells, profile.columns, options.language, options.split)
    heading, places = headings(segments, profile.columns), segments.table()
    is_first = np.diff(segments.cell, prepend=-1) > 0
    starts, ends = np.flatnonzero(is_first), places["end"].to_numpy()
    if not len(starts):
        return [], np.zeros((0, 0), np.bool_)
    is_sent = is_first | (ends <= _LONGEST_TEXT)
    holds = np.maximum.reduceat(seeds_of(aspects, options.language).find(segments).matched * is_sent[:, None], starts)
    says_something = np.maximum.reduceat(~says_nothing(segments, heading), starts)
    last, is_whole = np.maximum.reduceat(ends * is_sent, starts), np.minimum.reduceat(is_sent, starts)
    seen, pool, kept = set(labels.keys), [], []
    for index in np.flatnonzero(says_something).tolist():
        first = int(starts[index])
        cell = cells[names[segments.column[first]]][int(segments.row[first])]
        text, review = (cell, None) if is_whole[index] else (cell[: last[index]], cell)
        if (key := key_of(text)) not in seen and len(text) <= 2 * _LONGEST_TEXT:
            seen.add(key)
            pool.append(Label(text, (), review=review, heading=_HEADING_NAMES.get(int(heading[first]))))
            kept.append(index)
    return pool, holds[kept, :-1]


def _choose(holds: Mask, is_known: Mask, budget: int) -> Indices:
    order = np.argsort(~is_known, kind="stable")
    is_chosen = np.zeros(len(holds), np.bool_)
    is_chosen[order[: min(max(round(_AT_RANDOM * budget), int(is_known.sum())), budget)]] = True
    counts, waiting = holds[is_chosen].sum(axis=0), [iter(np.flatnonzero(column).tolist()) for column in holds.T]
    left = budget - int(is_chosen.sum())
    while left and len(counts) and counts.min() <= len(holds):
        rarest = int(counts.argmin())
        if (index := next((one for one in waiting[rarest] if not is_chosen[one]), None)) is None:
            counts[rarest] = len(holds) + 1
        else:
            is_chosen[index], counts, left = True, counts + holds[index], left - 1
    is_chosen[np.flatnonzero(~is_chosen)[:left]] = True
    return np.flatnonzero(is_chosen)


def _masked(label: Label) -> str:
    """A text that was cut from a cell may hold half a number, which is no longer known as one."""
    start = label.review.find(label.text) if label.review else -1
    if label.review and start >= 0:
        return masked(label.review).part(start, start + len(label.text))
    return masked(label.text).text


def _examples(labels: Labels) -> list[Body]:
    """Short labels of the user's, taken from each aspect in turn, the latest first."""
    turns: dict[str, int] = {}
    ranked = []
    for label in reversed([label for label in labels if len(label.text) <= _LONGEST_EXAMPLE]):
        aspect = min(label.aspects or (GENERAL,), key=lambda name: turns.get(name, 0))
        turns[aspect] = turns.get(aspect, 0) + 1
        ranked.append((turns[aspect], label))
    shown = [label for _, label in sorted(ranked, key=lambda pair: pair[0])[:_EXAMPLES]]
    return [{"text": _masked(label), "opinions": _opinions(label)} for label in shown]


def _opinions(label: Label) -> list[Body]:
    opinions: list[Body] = []
    for aspect, sentiment in label.said:
        if sentiment:
            signs = ("negative", "positive") if sentiment == MIXED else (sentiment,)
            opinions += [{"aspect": aspect, "sentiment": sign} for sign in signs]
        elif aspect != GENERAL:
            opinions.append({"aspect": aspect})
    return opinions


def _save(labels: Labels, path: Path) -> Path:
    """A file that holds anything else, such as corrections, stays, and the next free name is taken."""
    paths = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    rows = {_cells(row) for row in table_of(labels).iter_rows(named=True)}
    free = next(one for one in paths if not one.exists() or _holds_only(one, rows))
    write_labels(free, labels)
    return free


def _holds_only(path: Path, rows: set[frozenset[tuple[str, str]]]) -> bool:
    try:
        batches = open_reviews(path).batches()
        return all(_cells(row) in rows for batch in batches for row in batch.cells.iter_rows(named=True))
    except AspectraError:
        return False


def _cells(row: dict[str, str | None]) -> frozenset[tuple[str, str]]:
    """Without what writing and reading may change: spaces, and the mark that guards a formula."""
    return frozenset((name, "".join(cell.split()).lstrip("'")) for name, cell in row.items() if cell)
