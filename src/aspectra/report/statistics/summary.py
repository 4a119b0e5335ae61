"""Every figure of the report. One pass over a result gathers each review's facts, and a second the text to show."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from aspectra.base.parallel import one_blas_thread
from aspectra.base.tables import INTENTS, Layout, Tables
from aspectra.report.statistics import summary_rows
from aspectra.report.statistics.blocks import Block, LeftOut, blocks
from aspectra.report.statistics.checked import Evidence
from aspectra.report.statistics.comparison import Comparison, comparison
from aspectra.report.statistics.correction import MEASURES, Correction
from aspectra.report.statistics.counts import Counts
from aspectra.report.statistics.facts import EVERY_REVIEW, Facts, facts_in, trait_columns
from aspectra.report.statistics.groups import Grouping, groupings
from aspectra.report.statistics.impact import Impact
from aspectra.report.statistics.low_ratings import LowRatings, low_ratings
from aspectra.report.statistics.misreading import Estimator
from aspectra.report.statistics.problems import FEWEST_REVIEWS, MOST_PROBLEMS, ProblemGroup, problem_groups
from aspectra.report.statistics.quotes import Quotes
from aspectra.report.statistics.reasons import NewReasons, ReasonIndex, ReasonStats, reason_stats, with_new_reasons
from aspectra.report.statistics.sample import TextSample, text_sample
from aspectra.report.statistics.selection import View, nothing_selected, select
from aspectra.report.statistics.shares import flatten, reason_rows, share_rows
from aspectra.report.statistics.subjects import Subject, subjects_of
from aspectra.report.statistics.term_counts import TermCounter, Vocabulary
from aspectra.report.statistics.trends import Trend, Trends, trends
from aspectra.report.statistics.weighting import share_columns, varies

_EVERYTHING, _UNCHECKED = View(), Evidence()
_NO_KEYS = pl.select(by=pl.lit(None, pl.String))


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The figures of a result, and the reviews behind them."""

    layout: Layout
    view: View
    left_out: LeftOut
    subjects: list[Subject]
    overall: pl.DataFrame  # a row for each subject; the last is all aspects together
    ratings_vary: bool  # else nothing is said about them
    high_ratings: int
    reason_stats: list[ReasonStats]  # the intents, then the reasons with the most told first
    reason_rows: pl.DataFrame
    top_problems: list[ReasonStats]
    problem_groups: list[ProblemGroup]
    text_columns: pl.DataFrame | None  # where there are several
    groupings: list[Grouping]
    trends: Trends | None
    impacts: list[Impact]
    nps_impacts: list[Impact]  # in points of the Net Promoter Score
    low_ratings: LowRatings | None
    comparison: Comparison | None
    correction: Correction | None
    estimator: Estimator  # gives a reason's figures anew after more answers
    vocabulary: Vocabulary
    sample: TextSample | None  # None if no review may be shown
    keep_names: bool

    @property
    def reviews(self) -> int:
        return int(self.overall["base"][-1])

    @property
    def is_corrected(self) -> bool:
        """Whether checks have corrected any figure. Then the others are marked "as read"."""
        return bool(self.correction and any(self.correction.figures.values()))

    def reasons(self, tone: str) -> list[ReasonStats]:
        return [one for one in self.reason_stats if one.subject.kind == "reason" and one.subject.tone == tone]

    def entries(self, tone: str, aspect: str | None = None) -> list[ReasonStats]:
        """The reasons that are not just proposed: all, or those under an aspect or its children."""
        own = {subject.name for subject in self.subjects if aspect in (subject.name, subject.parent)}
        return [one for one in self.reasons(tone) if not one.is_new and (not aspect or one.subject.parent in own)]

    @property
    def proposed(self) -> list[ReasonStats]:
        return [one for one in self.reason_stats if one.is_new and one.reviews >= FEWEST_REVIEWS]

    def intent(self, name: str) -> ReasonStats:
        return next(one for one in self.reason_stats if one.subject.kind == "intent" and one.name == name)

    def told_with(self, intent: str) -> list[tuple[ReasonStats, int]]:
        """The problems that several of the reviews with this intent tell, and how many do; the most told first."""
        told = [(one, one.with_intent[INTENTS.index(intent)]) for one in self.entries("complaint")]
        return sorted((pair for pair in told if pair[1] > 1), key=lambda pair: -pair[1])

    def trend(self, subject: Subject) -> Trend | None:
        """None where there are no dates, or too few reviews to compare any two times."""
        return self.trends.directions.get(subject) if self.trends else None

    def row_of(self, subject: Subject) -> dict[str, Any]:
        return self.overall.row(self.subjects.index(subject), named=True)

    def complaints_about(self, subject: Subject) -> int:
        """The number to print: that of a corrected share, unless the share is weighted."""
        row = self.row_of(subject)
        return int(row["complaints"] if self.layout.columns.weight else round(row["complaint_share"] * row["base"]))

    @cached_property
    def quotes(self) -> Quotes | None:
        return Quotes(self.sample, self.layout, self.groupings) if self.sample else None

    @cached_property
    def table(self) -> pl.DataFrame:
        """`summary.*`: every figure with its base and interval. Each aspect's overall row comes first."""
        shares = [self.overall, *(grouping.rows for grouping in self.groupings)]
        of_reasons = [self.reason_rows, *(grouping.reason_rows for grouping in self.groupings)]
        measures = list(summary_rows.impact_rows(self.impacts, self.nps_impacts))
        if self.trends:
            shares.append(self.trends.rows)
            of_reasons.append(self.trends.reason_rows.filter(pl.col("reviews") > 0))
            measures += summary_rows.time_rows(self.trends)
        if self.text_columns is not None:
            shares.append(self.text_columns)
        measures += [summary_rows.contrast_row(one) for own in self.groupings for one in own.differences]
        if self.comparison:
            measures += summary_rows.comparison_rows(self.comparison)
        if self.low_ratings:
            measures += summary_rows.low_rating_rows(self.low_ratings)
        measures += [*summary_rows.other_rows(self.problem_groups), *summary_rows.term_rows(self.vocabulary)]
        measures += summary_rows.reading_rows(self.left_out, self.correction)
        return summary_rows.summary_table(shares + of_reasons, measures)

    @property
    def overview(self) -> pl.DataFrame:
        """Each aspect's reviews, and the shares of all reviews that mention, blame and praise it; the largest first."""
        rows = self.overall.filter(pl.col("kind") != "all").sort("reviews", descending=True, maintain_order=True)
        return rows.select("aspect", "reviews", pl.col(*MEASURES).fill_null(0))


@one_blas_thread()
def summarise(
    parts: Callable[[], Iterable[Tables]],
    layout: Layout,
    view: View = _EVERYTHING,
    *,
    no_quotes: bool = False,
    keep_names: bool = False,
    evidence: Evidence = _UNCHECKED,
    new_reasons: NewReasons = (),
) -> Summary:
    """Summarise the result that each call of `parts` yields, in row order and in whole reviews."""
    selection, left_out, subjects = select(view, layout), LeftOut(), subjects_of(layout)

    def selected(left_out: LeftOut) -> Iterator[Block]:
        return blocks(with_new_reasons(parts(), new_reasons), layout, selection.keep, left_out, keep_names)

    index, terms = ReasonIndex(layout, new_reasons, keep_names), TermCounter(layout, keep_names)
    estimator = Estimator(evidence, layout, subjects)
    tables: list[pl.DataFrame] = []
    for block in selected(left_out):
        if not tables:
            traits = trait_columns(block, layout, selection)
        tables.append(facts_in(block, layout, selection, traits).with_columns(index.add(block)))
        terms.add(block)
        estimator.add(block)
    facts = Facts(pl.concat(tables), layout, subjects, index.subjects(subjects), traits)
    if selection.keep is not None and not len(facts.table) + left_out.reviews:
        raise nothing_selected(view, layout, (part.reviews for part in parts()))

    total, correction = facts.count(EVERY_REVIEW), estimator.corrector.result() if estimator.corrector else None
    overall, vocabulary = _overall_rows(facts, total, estimator, correction), terms.result(total.reviews[0])
    reasons = [estimator.estimated(one) for one in reason_stats(facts, total, index.proposed)]
    ranked = sorted(reasons, key=lambda one: one.rank)
    problems = [one for one in ranked[len(INTENTS) :] if one.subject.tone == "complaint" and not one.is_new]
    problems = [one for one in problems if one.count >= FEWEST_REVIEWS]
    compared = comparison(facts, selection.sides) if selection.sides else None
    by_group, over_time = groupings(facts, list(selection.groups), reasons), trends(facts, reasons, view.period)
    impacts, shares = estimator.impacts(facts), dict(overall.select("aspect", "complaint_share").rows())
    sample, period = None, over_time.period if over_time else "year"
    if len(facts.table) and not no_quotes:
        sample = text_sample(selected(LeftOut()), facts, by_group, period, vocabulary.terms, keep_names)
    return Summary(
        layout=layout,
        view=view,
        left_out=left_out,
        subjects=subjects,
        overall=overall,
        ratings_vary=varies(total.ratings),
        high_ratings=int(total.high[0, 0]),
        reason_stats=ranked,
        reason_rows=reason_rows(total, reasons, _NO_KEYS).with_columns(summary_rows.reason_figures(ranked)),
        top_problems=problems[:MOST_PROBLEMS],
        problem_groups=problem_groups(facts, problems, shares, impacts[0].aspect if impacts else None),
        text_columns=_text_column_rows(facts),
        groupings=by_group,
        trends=over_time,
        impacts=impacts,
        nps_impacts=estimator.impacts(facts, in_nps=True) if layout.columns.has_nps else [],
        low_ratings=low_ratings(facts),
        comparison=compared,
        correction=correction,
        estimator=estimator,
        vocabulary=vocabulary,
        sample=sample,
        keep_names=keep_names,
    )


def _overall_rows(facts: Facts, total: Counts, estimator: Estimator, correction: Correction | None) -> pl.DataFrame:
    seeded = facts.count(EVERY_REVIEW, verdicts="seeded").mentions[0]
    of_seeds = flatten({"seeded": seeded[:, 0]} | share_columns("seed_share", seeded, total.mentions[0]))
    table = share_rows(total, facts.subjects, _NO_KEYS, facts.scale).hstack(of_seeds)
    rows = table.to_dicts()
    for row, subject in zip(rows, facts.subjects, strict=True):
        figures = correction.figures[subject] if correction else {}
        for name in MEASURES if row["base"] else ():
            row |= summary_rows.share_cells(name, estimator.ranged(row[name], "aspect", figures.get(name)))
        row |= summary_rows.check_cells(figures)
    return pl.DataFrame(rows, table.schema | summary_rows.CHECK_COLUMNS)


def _text_column_rows(facts: Facts) -> pl.DataFrame | None:
    """Each text column alone, among the reviews that have text in it."""
    if len(texts := facts.layout.columns.all_text) < 2:
        return None
    rows = []
    for place, column in enumerate(texts):
        counts = facts.count(pl.when(pl.col(own := f"verdicts_{place}").is_not_null()).then(0), verdicts=own)
        rows.append(share_rows(counts, facts.subjects, pl.DataFrame({"column": [column]}), facts.scale))
    return pl.concat(rows)
