"""Every figure of the report, from two passes over the tables of a result.

The first pass counts. The second gathers what depends on the counts: the regressions' errors, and the reviews behind
the figures.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import polars as pl
from threadpoolctl import threadpool_limits

from aspectra.base.tables import INTENTS, Layout, Tables
from aspectra.report.statistics import summary_rows
from aspectra.report.statistics.blocks import Block, LeftOut, blocks
from aspectra.report.statistics.checked import Evidence
from aspectra.report.statistics.comparison import Comparison
from aspectra.report.statistics.correction import MEASURES, Correction
from aspectra.report.statistics.first_pass import FirstPass
from aspectra.report.statistics.groups import Grouping, grouping
from aspectra.report.statistics.held import Held, Holder
from aspectra.report.statistics.impact import Impact
from aspectra.report.statistics.lately import Move, moves
from aspectra.report.statistics.low_ratings import LowRatings
from aspectra.report.statistics.quotes import Quotes
from aspectra.report.statistics.selection import View, nothing_selected, select
from aspectra.report.statistics.shares import flatten, share_rows, topic_rows
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.term_counts import Vocabulary
from aspectra.report.statistics.topics import NewReasons, ReasonStats, with_new_reasons
from aspectra.report.statistics.trends import Trends, trends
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
    topics: list[ReasonStats]  # the intents, then the reasons with the most told first
    topic_rows: pl.DataFrame
    text_columns: pl.DataFrame | None  # where there are several
    groupings: list[Grouping]
    trends: Trends | None
    lately: list[Move] | None
    impacts: list[Impact]
    nps_impacts: list[Impact]  # in points of the Net Promoter Score
    low_ratings: LowRatings | None
    comparison: Comparison | None
    correction: Correction | None
    vocabulary: Vocabulary
    held: Held | None  # None if no review may be shown

    @property
    def reviews(self) -> int:
        return int(self.overall["base"][-1])

    @property
    def is_corrected(self) -> bool:
        """Whether checks have corrected any figure. Then the others are marked "as read"."""
        return bool(self.correction and any(self.correction.figures.values()))

    def reasons(self, tone: str) -> list[ReasonStats]:
        return [topic for topic in self.topics if topic.subject.kind == "reason" and topic.subject.tone == tone]

    def intent(self, name: str) -> ReasonStats:
        return next(topic for topic in self.topics if topic.subject.kind == "intent" and topic.name == name)

    def told_with(self, intent: str) -> list[tuple[ReasonStats, int]]:
        """The problems that several of the reviews with this intent tell, and how many do; the most told first."""
        told = [(topic, topic.with_intent[INTENTS.index(intent)]) for topic in self.reasons("complaint")]
        return sorted((pair for pair in told if pair[1] > 1), key=lambda pair: -pair[1])

    @cached_property
    def quotes(self) -> Quotes | None:
        return Quotes(self.held, self.layout, self.groupings) if self.held else None

    @cached_property
    def table(self) -> pl.DataFrame:
        """`summary.*`: every figure with its base and interval. Each aspect's overall row comes first."""
        shares = [self.overall, *(grouping.rows for grouping in self.groupings)]
        of_topics = [self.topic_rows, *(grouping.topic_rows for grouping in self.groupings)]
        measures = list(summary_rows.impact_rows(self.impacts, self.nps_impacts))
        if self.trends:
            shares.append(self.trends.rows)
            of_topics.append(self.trends.topic_rows.filter(pl.col("reviews") > 0))
            measures += [*summary_rows.change_rows(self.trends), *summary_rows.lately_rows(self.lately or ())]
        if self.text_columns is not None:
            shares.append(self.text_columns)
        for groups in self.groupings:
            measures += summary_rows.difference_rows(groups.differences)
        if self.comparison:
            measures += summary_rows.comparison_rows(self.comparison)
        if self.low_ratings:
            measures += summary_rows.low_rating_rows(self.low_ratings)
        measures += summary_rows.term_rows(self.vocabulary)
        measures += summary_rows.reading_rows(self.left_out, self.correction)
        return summary_rows.summary_table(shares + of_topics, measures)

    @property
    def overview(self) -> pl.DataFrame:
        """Each aspect's reviews, and the shares of all reviews that mention, blame and praise it; the largest first."""
        rows = self.overall.filter(pl.col("kind") != "all").sort("reviews", descending=True, maintain_order=True)
        return rows.select("aspect", "reviews", pl.col(*MEASURES).fill_null(0))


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
    selection, left_out = select(view, layout), LeftOut()

    def selected(left_out: LeftOut) -> Iterator[Block]:
        return blocks(with_new_reasons(parts(), new_reasons), layout, selection.keep, left_out)

    # The products are small: more threads only wait for each other, and change the last digits.
    with threadpool_limits(1, "blas"):
        counted = FirstPass(layout, selection, evidence, keep_names)
        for block in selected(left_out):
            counted.add(block)
        total, subjects = counted.overall.counts, counted.subjects
        if selection.keep is not None and not total.sizes[0] + left_out.reviews:
            raise nothing_selected(view, layout, (part.reviews for part in parts()))
        counted.check_sides()

        scale, columns = layout.columns.rating_scale, len(counted.groups)
        topics = [counted.estimated(topic) for topic in counted.topics.result(total, scale, new_reasons)]
        groupings = [grouping(by, tally, subjects, topics, scale, columns) for by, tally in counted.groups.items()]
        over_time = trends(counted.days, subjects, topics, view.period, scale)
        vocabulary = counted.terms.result(total.reviews[0])
        holder = None if no_quotes else Holder(layout, selection, groupings, over_time, vocabulary.terms)
        for block in selected(LeftOut()) if holder or scale else ():
            counted.add_errors(block)
            if holder:
                holder.add(block)

        of_topics = [topic.subject for topic in topics]
        told, days = subjects[:-1] + of_topics, [date.fromisoformat(label) for label in counted.days.labels]
        correction = counted.corrector.result() if counted.corrector else None
        ranked = sorted(topics, key=lambda topic: topic.rank)
        texts = counted.text_columns
        return Summary(
            layout=layout,
            view=view,
            left_out=left_out,
            subjects=subjects,
            overall=_overall_rows(counted, scale, correction),
            ratings_vary=varies(total.ratings),
            high_ratings=int(total.high[0, 0]),
            topics=ranked,
            topic_rows=topic_rows(total, topics, _NO_KEYS).with_columns(summary_rows.topic_figures(ranked)),
            text_columns=share_rows(texts.counts, subjects, texts.labels.to_frame("column"), scale) if texts else None,
            groupings=groupings,
            trends=over_time,
            lately=moves(days, counted.days.counts, over_time.drawn, told, subjects[-1], scale) if over_time else None,
            impacts=counted.impacts(counted.impact),
            nps_impacts=counted.impacts(counted.nps_impact),
            low_ratings=counted.low_ratings.result(told),
            comparison=counted.comparer.result(of_topics) if counted.comparer else None,
            correction=correction,
            vocabulary=vocabulary,
            held=holder.result(keep_names) if holder else None,
        )


def _overall_rows(counted: FirstPass, scale: tuple[float, float] | None, correction: Correction | None) -> pl.DataFrame:
    total, seeded = counted.overall.counts, counted.seeded
    of_seeds = flatten({"seeded": seeded[:, 0]} | share_columns("seed_share", seeded, total.mentions[0]))
    table = share_rows(total, counted.subjects, _NO_KEYS, scale).hstack(of_seeds)
    rows = table.to_dicts()
    for row, subject in zip(rows, counted.subjects, strict=True):
        figures = correction.figures[subject] if correction else {}
        for name in MEASURES if row["base"] else ():
            row |= summary_rows.share_cells(name, counted.ranged(row[name], "aspect", figures.get(name)))
        row |= summary_rows.check_cells(figures)
    return pl.DataFrame(rows, table.schema | summary_rows.CHECK_COLUMNS)
