"""The figures as one table, `summary.*`. docs/summary.md describes its columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from aspectra.base.chance import Figure
from aspectra.base.estimates import FEWEST_ANSWERS
from aspectra.base.periods import period_code
from aspectra.report.statistics.blocks import LeftOut
from aspectra.report.statistics.comparison import Comparison
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.correction import Correction
from aspectra.report.statistics.groups import Difference
from aspectra.report.statistics.impact import Impact
from aspectra.report.statistics.lately import Move
from aspectra.report.statistics.low_ratings import LowRatings
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.term_counts import Vocabulary
from aspectra.report.statistics.topics import ReasonStats
from aspectra.report.statistics.trends import Trends
from aspectra.text.masking import mask

_DECIMALS = 6
_KEYS = dict.fromkeys(["kind", "aspect", "reason", "intent", "by", "group", "period", "column", "term"], pl.String())
_MARKS = {"rank": pl.Int64(), "part_period": pl.Boolean(), "tone": pl.String(), "is_new": pl.Boolean()}
_MEASURES = (
    {"measure": pl.String()}
    | dict.fromkeys(["value", "value_low", "value_high", "other_value", "other_low", "other_high"], pl.Float64())
    | {"other_base": pl.Int64(), "beyond_chance": pl.Boolean()}
)
_SHARED = dict.fromkeys(["base", "reviews", "praise", "complaints"], pl.Int64())  # with the rows of shares
CHECK_COLUMNS = {"corrected": pl.String(), "checked_by": pl.String(), "checks": pl.Int64()}
Row = dict[str, Any]


def summary_table(shares: Sequence[pl.DataFrame], measures: Sequence[Row]) -> pl.DataFrame:
    """The rows of shares, then the single measures. The columns are the same whatever the result holds."""
    frame = pl.DataFrame(schema=_KEYS | dict(shares[0].schema) | _MARKS)
    table = pl.concat(
        [frame, *shares, pl.DataFrame(measures, _KEYS | _SHARED | CHECK_COLUMNS | _MEASURES)], how="diagonal"
    )
    return table.with_columns(pl.col(pl.Float64).round(_DECIMALS) + 0.0)  # adding 0 turns -0.0 into 0.0


def share_cells(name: str, figure: Figure) -> Row:
    return {name: figure.value, f"{name}_low": figure.low, f"{name}_high": figure.high}


def check_cells(figures: Mapping[str, Figure]) -> Row:
    """Which of a row's shares are corrected, by whom, and on how many reviews."""
    checked = {name: figure for name, figure in figures.items() if figure.checked_by}
    marks = next(((one.checked_by, one.answers) for one in checked.values()), (None, None))
    return dict(zip(CHECK_COLUMNS, (";".join(checked) or None, *marks), strict=True))


def topic_figures(topics: Sequence[ReasonStats]) -> pl.DataFrame:
    """The columns that only the overall row of a reason or an intent has in this form."""
    rows = [
        (share_cells("share", topic.share) if topic.share.base else {})
        | (share_cells("rating", topic.rating) if topic.rating else {})
        | {"rated": topic.rating.base if topic.rating else 0, **check_cells({"share": topic.share})}
        for topic in topics
    ]
    figures = [name + end for name in ("share", "rating") for end in ("", "_low", "_high")]
    return pl.DataFrame(rows, dict.fromkeys(figures, pl.Float64()) | {"rated": pl.Int64()} | CHECK_COLUMNS)


def _row(kind: str, measure: str, figure: Figure, other: Figure | None = None, **more: Any) -> Row:
    row = {"kind": kind, "measure": measure, "base": figure.base}
    row |= {"value": figure.value, "value_low": figure.low, "value_high": figure.high}
    if other:
        row |= {"other_value": other.value, "other_low": other.low, "other_high": other.high, "other_base": other.base}
    return row | more


def _about(subject: Subject) -> Row:
    return {"aspect": subject.parent, subject.kind: subject.name} if subject.is_topic else {"aspect": subject.name}


def _measure(subject: Subject, of_aspect: str = "complaint_share", of_all: str = "rating") -> str:
    return "share" if subject.is_topic else of_all if subject.kind == "all" else of_aspect


def _contrast_row(kind: str, contrast: Contrast, **more: Any) -> Row:
    more |= _about(contrast.subject) | {"reviews": contrast.counts[0], "beyond_chance": contrast.beyond_chance}
    return _row(kind, _measure(contrast.subject), contrast.inside, contrast.outside, **more)


def impact_rows(impacts: Sequence[Impact], nps_impacts: Sequence[Impact]) -> Iterator[Row]:
    def row(impact: Impact, measure: str, figure: Figure, is_corrected: bool, **more: Any) -> Row:
        return _row(
            "impact", measure, figure, aspect=impact.aspect, corrected=measure if is_corrected else None, **more
        )

    for impact in impacts:
        yield row(impact, "complaint_share", impact.complaint_share, impact.is_share_corrected)
        yield row(impact, "rating_of_complaints", impact.rating, impact.are_stars_corrected)
    for unit, found in (("stars", impacts), ("nps", nps_impacts)):
        for impact in found:
            keys: Row = {"beyond_chance": impact.beyond_chance}
            yield row(impact, f"{unit}_per_complaint", impact.stars_per_complaint, impact.are_stars_corrected, **keys)
            yield row(impact, f"{unit}_lost", impact.stars_lost, impact.is_share_corrected, **keys)


def change_rows(trends: Trends) -> Iterator[Row]:
    for change in trends.changes:
        codes = dict.fromkeys(period_code(day, trends.period) for day in (change.span.first, change.span.last))
        keys = _about(change.subject) | {"period": "..".join(codes), "beyond_chance": True}
        yield _row("change", _measure(change.subject), change.inside, change.outside, **keys)


def lately_rows(moves: Sequence[Move]) -> Iterator[Row]:
    for move in moves:
        yield _contrast_row("lately", move.contrast, period=f"{move.span.first}..{move.span.last}")


def difference_rows(differences: Sequence[Difference]) -> Iterator[Row]:
    for difference in differences:
        measure = _measure(difference.subject, "complaint_share_of_mentions", "net_sentiment")
        keys = _about(difference.subject) | {"by": difference.by, "group": difference.group, "beyond_chance": True}
        yield _row("difference", measure, difference.inside, difference.outside, **keys)


def low_rating_rows(low_ratings: LowRatings) -> Iterator[Row]:
    yield _row("low_ratings", "unexplained_share", low_ratings.unexplained_share, reviews=low_ratings.unexplained)
    for contrast in low_ratings.apart:
        yield _contrast_row("low_ratings", contrast)


def term_rows(vocabulary: Vocabulary) -> Iterator[Row]:
    for kind, terms in (("term", dict.fromkeys(vocabulary.praised + vocabulary.blamed)), ("theme", vocabulary.themes)):
        for term in sorted(terms, key=lambda term: (term.aspect, -term.reviews)):
            counts: Row = {"reviews": term.reviews, "praise": term.praise, "complaints": term.complaints}
            yield _row(kind, "share", term.share, aspect=term.aspect, term=term.name, **counts)


def reading_rows(left_out: LeftOut, correction: Correction | None) -> Iterator[Row]:
    for language, count in sorted(left_out.unread.items()):
        yield {"kind": "left_out", "measure": "unread", "group": language, "reviews": count}
    if left_out.weightless:
        yield {"kind": "left_out", "measure": "weightless", "reviews": left_out.weightless}
    checked = correction.checked if correction else 0
    yield {"kind": "checks", "measure": "missing", "reviews": max(FEWEST_ANSWERS - checked, 0)}
    for name, (labelled, found, both) in correction.agreement.items() if correction else ():
        stem = name.removesuffix("share") or "mention_"
        for measure, base in (("precision", found), ("recall", labelled)):
            if base:
                yield _row("checks", stem + measure, Figure.share(both, base), reviews=checked)


def comparison_rows(comparison: Comparison) -> Iterator[Row]:
    """`value` is the second side's and `other_value` the first's."""
    first, second = comparison.sides
    name = {"period" if first.span else "group": mask(f"{second.name} against {first.name}", keep_names=True)}

    def row(measure: str, figure: Figure, other: Figure | None = None, **more: Any) -> Row:
        return _row("comparison", measure, figure, other, **name, **more)

    if rating := comparison.rating:
        yield row("rating", rating.ratings[1], rating.ratings[0])
        yield row("rating_change", rating.change, beyond_chance=rating.beyond_chance)
        if rating.rest:
            yield row("stars_unexplained", rating.rest)
    for shift in comparison.shifts:
        if shift.stars:
            yield row("stars_explained", shift.stars, aspect=shift.aspect, beyond_chance=shift.stars_beyond_chance)
        before, after = shift.complaint_share
        yield row("complaint_share", after, before, aspect=shift.aspect, beyond_chance=shift.complaints_differ)
        yield row("praise_share", shift.praise_share[1], shift.praise_share[0], aspect=shift.aspect)
    for contrast in comparison.topics:
        yield _contrast_row("comparison", contrast, **name)
