"""One question about a result: how many reviews tell it, and the yes-or-no checks of that count."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from aspectra.base.answers import MOST_DRAWN, Answers
from aspectra.base.chance import Figure
from aspectra.base.estimates import MODEL, PERSON, with_chance
from aspectra.base.reasons import KINDS, Reason, statement_key
from aspectra.base.tables import GENERAL, MENTIONS, Layout, ReasonInfo, Tables, in_columns
from aspectra.errors import AspectraError
from aspectra.jobs.answer_files import read_answers, stamp_of, write_answers
from aspectra.jobs.index import read_index
from aspectra.jobs.reporting import Parts, Report
from aspectra.model.index import Index
from aspectra.outputs import read_output
from aspectra.report.sentences import caution
from aspectra.report.statistics.blocks import LeftOut, blocks, shown_reasons
from aspectra.report.statistics.selection import View, nothing_selected, select
from aspectra.report.statistics.summary import summarise
from aspectra.report.wording import plain
from aspectra.teachers.checking import tells
from aspectra.teachers.questions import LanguageModel
from aspectra.text.masking import mask, shown

LONGEST_QUESTION = 300  # characters
_CLEAR_PRAISE = 0.8
_QUOTES, _QUOTED_AMONG, _LONGEST_QUOTE = 5, 20, 300


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What `aspectra ask --json` prints. docs/ask.md describes each entry."""

    question: str
    kind: str
    reviews: int
    low: int
    high: int
    rows: list[int]
    base: int
    share: float
    share_low: float
    share_high: float
    checked_by: str | None
    checks: int
    is_reason: bool
    sample: int | None
    rating: float | None
    trend: str | None
    caution: str | None
    quotes: list[str]


@dataclass(frozen=True)
class ToCheck:
    """A review, and where its likeliest words are. Every review has such words, so they give nothing away."""

    row: int
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Searchable:
    """A result that can be asked. Answers are kept in `folder`, if it has one."""

    parts: Parts
    layout: Layout
    report: Report
    index: Index
    folder: Path | None = None

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        output = read_output(folder)
        return cls(output.parts, output.layout, Report.stored_in(output.record), read_index(folder), folder)


class Question:
    """A statement that is one of the result's reasons gets the report's own figures.

    Without a `kind`, one that clearly praises is looked for in praise, and any other in complaints and requests.
    """

    def __init__(self, result: Searchable, text: str, view: View, kind: str | None = None) -> None:
        typed, layout = _statement(text, kind), result.layout
        key, keep = statement_key(typed), select(view, layout).keep
        saved = next((statement for statement in layout.reasons if statement_key(statement) == key), None)
        self.statement, self.is_reason, self._result = saved or typed, saved is not None, result
        self.kind = layout.reasons[saved].kind if saved else kind or _kind_of(typed, result.index)
        self._told = told = result.index.tell(Reason(self.statement, kind=self.kind)).sort("row")
        kept = read_answers(result.folder, result.parts(), layout) if result.folder else []
        self.answers = next((one for one in kept if statement_key(one.statement) == key), None) or Answers.drawn(
            self.statement, told["row"].to_numpy(), told["probability"].to_numpy().astype(float), result.index.part
        )

        evidence = replace(result.report.evidence(layout), answers=[self.answers])
        if not saved:
            evidence = replace(evidence, checked=None, reasons="question")
            layout = replace(layout, reasons={typed: ReasonInfo(self.kind, None)}, reasons_source="list")
        counted, self._rows, self._base, self._with_text = self._selected(keep)
        if not self._base:
            raise nothing_selected(view, layout, (part.reviews for part in result.parts()))
        self._reviews = pl.concat(part.reviews for part in counted)
        self._is_sample = not saved and len(self._reviews) < self._base
        parts = (lambda: map(_without_terms, result.parts())) if saved else (lambda: counted)
        view, new = (view, result.report.new_reasons) if saved else (View(), ())
        summary = summarise(parts, layout, view, no_quotes=True, evidence=evidence, new_reasons=new)
        name = shown_reasons(pl.Series([self.statement]), layout)[0]
        self._stats = next(one for one in summary.reason_stats if one.subject.kind == "reason" and one.name == name)
        self._trend, self._estimator = summary.trend(self._stats.subject), summary.estimator

    def answer(self) -> Answer:
        """With all the checks so far."""
        stats = self._estimator.estimated(self._stats)
        share, count = stats.share, stats.estimate or Figure(0, 0, 0, 0)
        if self._is_sample:
            size = len(self._reviews)
            count = with_chance(count.times(1 / size), size).times(self._with_text)
            share = share.times(self._with_text / self._base)
        return Answer(
            question=self.statement,
            kind=self.kind,
            reviews=round(count.value),
            low=round(count.low),
            high=round(count.high),
            rows=self._rows,
            base=self._base,
            share=round(share.value, 6),
            share_low=round(share.low, 6),
            share_high=round(share.high, 6),
            checked_by=count.checked_by,
            checks=count.answers or self.answered(),
            is_reason=self.is_reason,
            sample=len(self._reviews) if self._is_sample else None,
            rating=round(stats.rating.value, 2) if stats.rating else None,
            trend=self._trend.direction if self._trend else None,
            caution=(caution(self._trend.contrast, self._result.layout) or None) if self._trend else None,
            quotes=self._quotes,
        )

    def answered(self) -> int:
        """How many of the answers count for these reviews."""
        is_selected = np.isin(self.answers.rows, self._reviews["row"])
        return len(self.answers.sample(is_selected, is_selected.astype(float)).said)

    def to_check(self) -> ToCheck | None:
        """The next review that no person has answered for. None if there is no more."""
        return next((self._review(row) for row in self._drawn if row not in self.answers.given[PERSON]), None)

    def say(self, row: int, is_told: bool) -> None:
        if row not in self._drawn:
            raise AspectraError(f"Row {row} was not drawn for this question. Ask it again.")
        self.answers.given[PERSON][row] = is_told
        self._save()

    def undo(self) -> None:
        """Take back a person's last answer among these reviews."""
        given = self.answers.given[PERSON]
        if own := [row for row in self._drawn if row in given]:
            del given[own[-1]]
            self._save()

    def ask_teacher(self, teacher: LanguageModel, count: int) -> None:
        """It answers for the first `count` reviews of the draw, less those that have an answer."""
        if not 1 <= count <= MOST_DRAWN:
            raise AspectraError(f"--count cannot be {count}. Give a number from 1 to {MOST_DRAWN:,}.")
        given, layout = self.answers.given, self._result.layout
        rows = [row for row in self._drawn[:count] if row not in given[PERSON] and given[MODEL].get(row) is None]
        # Cell by cell, since a signature or a quoted mail takes the rest of its text with it.
        texts = ["\n".join(one.text for one in shown([*self._cells(row).values()], layout.language)) for row in rows]
        given[MODEL].update(zip(rows, tells(teacher, self.statement, texts, layout.language), strict=True))
        self._save()

    def _selected(self, keep: pl.Expr | None) -> tuple[list[Tables], list[int], int, int]:
        """The selected reviews that the index holds, with the question as their only reason; the rows that tell it;
        and how many are selected in all, and have text.
        """
        result, parts, rows, base, with_text = self._result, list[Tables](), list[int](), 0, 0
        found = self._told.filter("found").with_columns(aspect=pl.lit(GENERAL), reason=pl.lit(self.statement))
        name, is_sample = shown_reasons(pl.Series([self.statement]), result.layout)[0], result.index.part < 1
        for block in blocks(result.parts(), result.layout, keep, LeftOut()):
            reviews = block.reviews.filter(pl.col("row").is_in(self._told["row"].implode()) | (not is_sample))
            mentions = in_columns(found.join(reviews, on="row", how="semi", maintain_order="left"), MENTIONS)
            parts.append(Tables(mentions, block.terms.clear(), reviews))
            rows += sorted(set((block.mentions.filter(reason=name) if self.is_reason else mentions)["row"]))
            base, with_text = base + len(block.reviews), with_text + int(block.has_text(result.layout).sum())
        return parts, rows, base, with_text

    @cached_property
    def _drawn(self) -> list[int]:
        rows = self.answers.rows
        return list(rows[np.isin(rows, self._reviews["row"]) & np.isin(rows, self._told["row"])].tolist())

    @cached_property
    def _quotes(self) -> list[str]:
        """The likeliest clauses that differ."""
        report = self._result.report
        best = self._told.filter(pl.col("row").is_in(self._rows)).top_k(_QUOTED_AMONG, by=["probability", "row"])
        best = best.sort("probability", "row", descending=True).head(0 if report.no_quotes else _QUOTED_AMONG)
        cells = [self._cells(row)[column] for row, column in best["row", "column"].iter_rows()]
        masked = shown(cells, self._result.layout.language, keep_names=report.keep_names)
        clauses = (plain(cell.part(*span)) for cell, span in zip(masked, best["start", "end"].iter_rows(), strict=True))
        return list({statement_key(one): one for one in clauses if len(one) <= _LONGEST_QUOTE}.values())[:_QUOTES]

    def _cells(self, row: int) -> dict[str, str]:
        review, layout = self._reviews.row(by_predicate=pl.col("row") == row, named=True), self._result.layout
        return {name: cell for name in layout.columns.all_text if (cell := review[layout.names_in_reviews[name]])}

    def _review(self, row: int) -> ToCheck:
        best, cells = self._told.row(by_predicate=pl.col("row") == row, named=True), self._cells(row)
        text, offset = "", 0
        for name, cell in cells.items():
            text += f"\n{name}: " if len(self._result.layout.columns.all_text) > 1 else ""
            offset = len(text) if name == best["column"] else offset
            text += cell
        return ToCheck(row, text, offset + (best["start"] or 0), offset + (best["end"] or 0))

    def _save(self) -> None:
        if self._result.folder:
            write_answers(self._result.folder, self._stamp, self.answers)

    @cached_property
    def _stamp(self) -> str:
        return stamp_of(self._result.parts(), self._result.layout)


def _kind_of(statement: str, index: Index) -> str:
    return "praise" if index.embedder.positivity(statement) > _CLEAR_PRAISE else "complaint"


def _statement(text: str, kind: str | None) -> str:
    if kind not in (*KINDS, None):
        raise AspectraError(f"--kind cannot be {kind!r}. Choose from {', '.join(KINDS)}.")
    typed = " ".join(text.encode(errors="replace").decode().split())
    if not any(map(str.isalnum, typed)) or len(typed) > LONGEST_QUESTION:
        raise AspectraError(
            f"Say what to count in at most {LONGEST_QUESTION} characters, as a writer might: 'The parcel came late'."
        )
    return mask(typed, keep_names=True)


def _without_terms(part: Tables) -> Tables:
    return replace(part, terms=part.terms.clear())
