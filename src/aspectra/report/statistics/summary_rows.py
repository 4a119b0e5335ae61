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
from aspectra.report.statistics.impact import Impact
from aspectra.report.statistics.low_ratings import LowRatings
from aspectra.report.statistics.problems import ProblemGroup
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.term_counts import Vocabulary
from aspectra.report.statistics.trends import FALLING, RISING, Trends
from aspectra.text.masking import mask

_DECIMALS = 6
_KEYS = dict.fromkeys(["kind", "aspect", "reason", "intent", "by", "group", "period", "column", "term"], pl.String())
_MARKS = {"rank": pl.Int64(), "part_period": pl.Boolean(), "tone": pl.String(), "is_new": pl.Boolean()}
_MEASURES = (
    {"measure": pl.String()}
    | dict.fromkeys(["value", "value_low", "value_high", "other_value", "other_low", "other_high"], pl.Float64())
    | {"other_base": pl.Int64(), "beyond_chance": pl.Boolean(), "direction": pl.String(), "caution": pl.String()}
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


def reason_figures(reasons: Sequence[ReasonStats]) -> pl.DataFrame:
    """The columns that only the overall row of a reason or an intent has in this form."""
    rows = [
        (share_cells("share", reason.share) if reason.share.base else {})
        | (share_cells("rating", reason.rating) if reason.rating else {})
        | {"rated": reason.rating.base if reason.rating else 0, **check_cells({"share": reason.share})}
        for reason in reasons
    ]
    figures = [name + end for name in ("share", "rating") for end in ("", "_low", "_high")]
    return pl.DataFrame(rows, dict.fromkeys(figures, pl.Float64()) | {"rated": pl.Int64()} | CHECK_COLUMNS)


def _row(kind: str, measure: str, figure: Figure, other: Figure | None = None, **more: Any) -> Row:
    row = {"kind": kind, "measure": measure, "base": figure.base}
    row |= {"value": figure.value, "value_low": figure.low, "value_high": figure.high}
    if other:
        row |= {"other_value": other.value, "other_low": other.low, "other_high": other.high, "other_base": other.base}
    return row | more


def contrast_row(contrast: Contrast, **more: Any) -> Row:
    subject, (by, group) = contrast.subject, contrast.pair.group or (None, None)
    row = {"aspect": subject.parent, subject.kind: subject.name} if subject.is_reason else {"aspect": subject.name}
    row |= {"by": by, "group": group}
    more = {"reviews": contrast.counts[0], "beyond_chance": contrast.beyond_chance, "caution": contrast.caution} | more
    return _row(contrast.pair.kind, contrast.measure, contrast.inside, contrast.outside, **row | more)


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


def time_rows(trends: Trends) -> Iterator[Row]:
    def row(contrast: Contrast, period: str, **more: Any) -> Row:
        span = contrast.pair.span
        assert span
        codes = dict.fromkeys(period_code(day, period) for day in (span.first, span.last))
        return contrast_row(contrast, period="..".join(codes), **more)

    yield from (row(change, trends.period) for change in trends.changes)
    yield from (row(change, "day") for change in trends.lately)
    for trend in trends.directions.values():
        more = {"kind": "trend", "direction": trend.direction, "beyond_chance": trend.direction in (RISING, FALLING)}
        yield row(trend.contrast, "day") | more


def other_rows(groups: Sequence[ProblemGroup]) -> Iterator[Row]:
    for group in groups:
        if group.aspect and group.problems:
            yield _row("other", "complaint_share", group.other_share, aspect=group.aspect.name, reviews=group.other)


def low_rating_rows(low_ratings: LowRatings) -> Iterator[Row]:
    yield _row("low_ratings", "unexplained_share", low_ratings.unexplained_share, reviews=low_ratings.unexplained)
    yield from map(contrast_row, low_ratings.apart)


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
    name: Row = {"period" if first.span else "group": mask(f"{second.name} against {first.name}", keep_names=True)}

    if rating := comparison.rating:
        yield contrast_row(rating.ratings, **name)
        yield _row("comparison", "rating_change", rating.change, beyond_chance=rating.ratings.beyond_chance, **name)
        if rating.rest:
            yield _row("comparison", "stars_unexplained", rating.rest, **name)
        for one, part in rating.parts.items():
            yield _row(
                "comparison", "stars_explained", part, aspect=one.name, beyond_chance=one in rating.clear, **name
            )
    for contrast in (*comparison.complaints, *comparison.praise.values(), *comparison.reasons):
        yield contrast_row(contrast, **name)
