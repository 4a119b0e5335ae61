"""Has a language model code a sample of the reviews, and saves its answers as a label file."""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.arrays import Indices, Mask
from aspectra.base.aspects import Aspect
from aspectra.base.options import ALL, MOST_TEACHER_BUDGET, FitOptions
from aspectra.base.reasons import Reason
from aspectra.base.tables import GENERAL, MIXED, Columns
from aspectra.components.detection.seeds import seeds_of
from aspectra.components.segmenter.component import Segmenter, headings
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile, open_reviews
from aspectra.model.labels.files import table_of, write_labels
from aspectra.model.labels.label import Label, Labels, Quote, key_of
from aspectra.model.languages import with_language
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.teachers.labelling import Labelling
from aspectra.teachers.questions import LanguageModel, Question, Shipment, pieces
from aspectra.teachers.server import Body
from aspectra.text.answers import says_nothing
from aspectra.text.masking import Masked, mask, shown

_LONGEST_CELL = 16_000  # characters. A longer one is left to the local model; a spreadsheet's cell is sure to hold this
_POOL_TEXTS, _POOL_PER_TEXT = 5_000, 4  # the reviews to choose from: so many at least, and so many for each text chosen
_FOR_CHECKS, _FEWEST_CHECKS, _MOST_CHECKS = 1 / 3, 50, 1_000  # a share of the budget, and reviews
_AT_RANDOM = 0.75  # of the rest, which otherwise goes to the aspects and reasons that chance gave the fewest texts
_EXAMPLES, _LONGEST_EXAMPLE = 8, 300
_QUESTION_WORDS = 3  # a header of so many is taken for a survey's question


@dataclass(frozen=True)
class _Cell:
    label: Label  # as yet without an answer
    key: str
    row: int
    column: str
    says_something: bool


@dataclass(frozen=True)
class Coded:
    """A teacher's answers. The checks teach nothing, so they show how the model errs on the unsettled rows."""

    teaching: Labels = field(default_factory=Labels)
    checks: Sequence[Label] = ()  # the cells of whole reviews, each with its `row`
    settled: Sequence[int] = ()  # the rows whose every cell teaches, and so comes out as it was coded


@dataclass(frozen=True)
class Request:
    """The texts that a teacher is to code. Making it sends nothing."""

    teacher: LanguageModel
    labelling: Labelling
    sent: dict[str, tuple[Label, Masked, list[Question]]]  # by their keys
    teaching: list[str]
    checks: list[_Cell]
    pool: list[_Cell]
    own: Labels
    complete: Labels  # those of the user's that leave the teacher nothing to say
    examples: int  # of the user's labels, which each question shows

    @property
    def questions(self) -> list[Question]:
        return [question for _, _, questions in self.sent.values() for question in questions]

    def shipment(self) -> Shipment:
        return self.teacher.shipment(self.questions)


def prepare_request(
    teacher: LanguageModel,
    profile: InputProfile,
    aspects: Sequence[Aspect],
    reasons: Sequence[Reason],
    options: FitOptions,
    labels: Labels,
) -> Request:
    options, names = with_language(profile, options), profile.columns.all_text
    complete = Labels(one for one in labels if one.judges_aspects and (one.reasons is not None or not reasons))
    own = set(complete.keys)
    budget = MOST_TEACHER_BUDGET if options.teacher_budget == ALL else int(options.teacher_budget)
    entries = [*aspects, *(Aspect(one.statement, part.seeds) for one in reasons for part in one.parts() if part.seeds)]

    def is_wanted(cell: _Cell) -> bool:
        return cell.says_something and cell.key not in own and len(cell.label.text) <= _LONGEST_CELL

    rows = _lasting_order(profile, options.seed)[: max(_POOL_TEXTS, _POOL_PER_TEXT * budget)]
    pool, holds = _cells(profile, rows, entries, options)
    distinct = sorted({one.key: at for at, one in [*enumerate(pool)][::-1] if is_wanted(one)}.values())
    is_enough = len(distinct) <= budget and len(rows) == profile.sample.height < SAMPLE_ROWS
    if options.teacher_budget == ALL and not is_enough:
        raise AspectraError(f"--teacher-budget {ALL} takes up to {budget:,} texts, and there are more. Give a number.")

    drawn = min(int(_FOR_CHECKS * budget / len(names)), _MOST_CHECKS, profile.sample.height)
    checks = [] if is_enough or drawn < _FEWEST_CHECKS else _cells(profile, np.arange(drawn), entries, options)[0]
    chosen = {cell.key: cell for cell in checks if is_wanted(cell)}
    others = [at for at in distinct if pool[at].key not in chosen]
    teaching = [pool[others[at]] for at in _choose(holds[others], budget - len(chosen))]
    chosen |= {cell.key: cell for cell in teaching}

    examples = _examples(labels, options.language)
    labelling, asked = Labelling(aspects, reasons, examples), questions_of(profile.columns)
    texts = shown([cell.label.text for cell in chosen.values()], options.language)
    sent = {
        key: (
            cell.label,
            text,
            [labelling.question(piece, cell.label.heading, asked.get(cell.column)) for piece in pieces(text.text)],
        )
        for (key, cell), text in zip(chosen.items(), texts, strict=True)
    }
    keys = [cell.key for cell in teaching]
    return Request(teacher, labelling, sent, keys, checks, pool, labels, complete, len(examples))


def ask_teacher(request: Request, path: Path | None) -> Coded:
    """The answers are written to `path` also if the run is stopped."""
    if request.examples and request.shipment().requests:
        notes.announce(f"Each request to the teacher shows {request.examples} of your own labels as examples.")
    try:
        request.teacher.ask(request.questions, "Asking the teacher")
    finally:
        answers, found = iter(request.teacher.known(request.questions)), {}
        for key, (label, text, questions) in request.sent.items():
            if None not in (own := [next(answers) for _ in questions]):
                found[key] = _labelled(label, text, own, request.labelling)
        if path and found:
            notes.inform(f"The teacher's {len(found):,} answers are in {_save(Labels(found.values()), path)}.")
    if request.sent and not found:
        raise AspectraError("The teacher gave no usable answer. Check --teacher and --teacher-model.")
    teaching = [found[key] for key in request.teaching if key in found]
    known = Labels([*found.values(), *request.own])
    settled = _rows_of(request.pool + request.checks, Labels([*teaching, *request.complete]))
    checked = _rows_of(request.checks, known) - settled
    checks = [
        replace(known.by_key.get(cell.key, cell.label), text=cell.label.text, review=None, row=cell.row)
        for cell in request.checks
        if cell.row in checked
    ]
    return Coded(Labels(teaching), checks, sorted(settled))


def _rows_of(cells: Sequence[_Cell], labels: Labels) -> set[int]:
    """Those in which each cell says nothing, or has a label that was not given under the opposite heading."""
    known = labels.by_key
    unlabelled = [
        one for one in cells if one.key not in known or known[one.key].heading not in (None, one.label.heading)
    ]
    return {cell.row for cell in cells} - {cell.row for cell in unlabelled if cell.says_something}


def questions_of(columns: Columns) -> dict[str, str]:
    """What the writers were asked, for each text column whose header says so."""
    asked = {name: columns.questions.get(name, name) for name in columns.all_text}
    return {
        name: mask(" ".join(question.split())[:_LONGEST_EXAMPLE], keep_names=True)
        for name, question in asked.items()
        if name in columns.questions or len(question.replace("_", " ").split()) >= _QUESTION_WORDS
    }


def _labelled(label: Label, text: Masked, answers: Sequence[Body], labelling: Labelling) -> Label:
    """`answers` are those of the pieces of the masked text."""
    places, quotes, before = range(len(label.text) + 1), set(), 0
    for piece, answer in zip(pieces(text.text), answers, strict=True):
        for start, end, aspect, sentiment, reason in answer["opinions"]:
            first, last = (
                bisect_left(places, before + at, key=lambda one: text.place(0, one)[1]) for at in (start, end)
            )
            words = " ".join(label.text[first:last].split())
            quotes.add(Quote(words, aspect, sentiment, "" if reason is None else labelling.statements[reason]))
        before += len(piece)
    said = [(quote.aspect, quote.sentiment) for quote in quotes]
    leaving = [answer["leaving"] for answer in answers]
    return replace(
        label,
        among=labelling.aspects,
        whole_only=True,
        reasons=tuple(sorted({quote.reason for quote in quotes} - {""})) if labelling.statements else None,
        leaving=None if None in leaving else any(leaving),
        quotes=tuple(sorted(quote for quote in quotes if quote.words)),
    ).feeling([pair for pair in said if pair[0] != GENERAL] or said)


def _lasting_order(profile: InputProfile, seed: int) -> Indices:
    """A random order of the sample that rests on the texts alone, so that a grown export finds most answers kept."""
    texts = pl.select(pl.concat_str([profile.sample[name] for name in profile.columns.all_text], ignore_nulls=True))
    return np.argsort([hashlib.sha256(f"{seed} {text}".encode()).hexdigest() for text in texts.to_series()])


def _cells(
    profile: InputProfile, rows: Indices, entries: Sequence[Aspect], options: FitOptions
) -> tuple[list[_Cell], Mask]:
    """The filled cells of some rows of the sample, and (cells, entries): whether each holds a seed."""
    columns, table = profile.columns, profile.sample[rows]
    names, numbers = columns.all_text, profile.sample_places["row"][rows].to_list()
    bounded = table.with_columns(table[name].str.head(_LONGEST_CELL) for name in names)
    segments = Segmenter.of(options).segment_cells(bounded, columns)
    matched = seeds_of(entries, options.language).find(segments).matched[:, :-1]
    holds = np.zeros((len(rows) * len(names), matched.shape[1]), np.bool_)
    np.logical_or.at(holds, segments.cell, matched)
    telling = set(segments.cell[~says_nothing(segments, headings(segments, columns))].tolist())
    cells, kept = [], []
    for place, text in enumerate(text for row in zip(*(table[name] for name in names), strict=True) for text in row):
        if text and text.strip():
            name = names[place % len(names)]
            heading = "pros" if name in columns.pros else "cons" if name in columns.cons else None
            label = Label(text, (), heading=heading, reasons=(), leaving=False)
            cells.append(_Cell(label, key_of(text), numbers[place // len(names)], name, place in telling))
            kept.append(place)
    return cells, holds[kept]


def _choose(holds: Mask, budget: int) -> Indices:
    is_chosen = np.arange(len(holds)) < round(_AT_RANDOM * budget)
    counts, waiting = holds[is_chosen].sum(axis=0), [iter(np.flatnonzero(column).tolist()) for column in holds.T]
    left = budget - int(is_chosen.sum())
    while left and len(counts) and counts.min() <= len(holds):
        rarest = int(counts.argmin())
        if (index := next((one for one in waiting[rarest] if not is_chosen[one]), None)) is None:
            counts[rarest] = len(holds) + 1
        else:
            is_chosen[index], counts, left = True, counts + holds[index], left - 1
    return np.flatnonzero(is_chosen | (np.cumsum(~is_chosen) <= left))


def _examples(labels: Labels, language: str) -> list[Body]:
    """Short labels of the user's, taken from each aspect or reason in turn, the latest first."""
    turns: dict[str, int] = {}
    ranked = []
    for label in reversed([label for label in labels if len(label.text) <= _LONGEST_EXAMPLE]):
        entry = min(label.reasons or label.aspects or (GENERAL,), key=lambda name: turns.get(name, 0))
        turns[entry] = turns.get(entry, 0) + 1
        ranked.append((turns[entry], label))
    return [
        {"text": _masked(label, language)}
        | ({"opinions": _opinions(label)} if label.judges_aspects else {})
        | ({} if label.reasons is None else {"tells the reasons": list(label.reasons)})
        for _, label in sorted(ranked, key=lambda pair: pair[0])[:_EXAMPLES]
    ]


def _masked(label: Label, language: str) -> str:
    """A text that was cut from a cell may hold half a number, which is no longer known as one."""
    cell = label.review if label.review and label.text in label.review else label.text
    return shown([cell], language)[0].part(start := cell.find(label.text), start + len(label.text))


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
    rows = {_filled(row) for row in table_of(labels).iter_rows(named=True)}
    free = next(one for one in paths if not one.exists() or _holds_only(one, rows))
    write_labels(free, labels)
    return free


def _holds_only(path: Path, rows: set[frozenset[tuple[str, str]]]) -> bool:
    try:
        batches = open_reviews(path).batches()
        return all(_filled(row) in rows for batch in batches for row in batch.cells.iter_rows(named=True))
    except AspectraError:
        return False


def _filled(row: dict[str, str | None]) -> frozenset[tuple[str, str]]:
    """Without what writing and reading may change: spaces, and the mark that guards a formula."""
    return frozenset((name, "".join(cell.split()).replace("'", "")) for name, cell in row.items() if cell)
