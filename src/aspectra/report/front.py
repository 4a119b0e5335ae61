"""What the first page and the first slide say: enough for a reader who sees nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass

from aspectra.report.charts import figure_in
from aspectra.report.findings import findings
from aspectra.report.links import Counted
from aspectra.report.sentences import Finding, caution
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.trends import FALLING, RISING, TOO_FEW, Trend
from aspectra.report.trust import how_checked
from aspectra.report.wording import (
    counted,
    day_name,
    number,
    percent,
    percent_range,
    quoted,
    signed,
    slice_name,
    start_name,
)

_TO_LIST = (
    "For better counts, run `aspectra discover FILE --prompt prompt.txt`, paste that into a chat model, and give its "
    "reply as `--reasons`."
)
_TO_CHECK = 'To check the count of a problem, run `aspectra ask OUT "its statement" --check`.'
_DRAFT = "The problems are a draft, which a program named in the writers' words."
_STEPS = {
    "list": "The problems come from a written list.",
    "teacher": "The problems come from a written list, and a language model taught the program to count them.",
}


@dataclass(frozen=True)
class Tile:
    value: str
    label: str
    note: str
    counted: Counted


@dataclass(frozen=True)
class Front:
    title: str
    slice: str  # the conditions that select the reviews, if any
    dates: str
    tiles: list[Tile]
    findings: list[Finding]
    cautions: str  # how far the figures can be trusted; the page and the slide both have them all

    @property
    def full_title(self) -> str:
        return f"{self.title}: {self.slice}" if self.slice else self.title


def front(summary: Summary, title: str) -> Front:
    usual, weight = summary.trends and summary.trends.usual, summary.layout.columns.weight
    cautions = [*_writers(summary), step(summary), how_checked(summary), *left_out(summary)]
    cautions += [f"Shares and averages are weighted by {quoted(weight)}; counts of reviews are not."] if weight else []
    return Front(
        title=title,
        slice=slice_name(summary.view),
        dates=" to ".join(dict.fromkeys(map(day_name, (usual.first, usual.last)))) if usual else "",
        tiles=list(_tiles(summary)),
        findings=findings(summary),
        cautions=" ".join(cautions),
    )


def step(summary: Summary) -> str:
    """Where the problems come from. Whether they are checked stands beside each."""
    return _STEPS.get(summary.layout.reasons_source or "", _DRAFT)


def next_step(summary: Summary) -> str:
    """For the analyst."""
    if step(summary) == _DRAFT:
        return _TO_LIST
    return _TO_CHECK if any(not one.share.checked_by for one in summary.top_problems) else ""


def trend_words(trend: Trend | None) -> tuple[str, str]:
    """The direction, with a star if it needs a caution, and the figures of a rise or a fall."""
    if not trend or trend.direction not in (RISING, FALLING) or not trend.contrast.pair.span:
        return trend.direction if trend else TOO_FEW, ""
    one, since = trend.contrast, start_name(trend.contrast.pair.span)
    figures = f"{percent(one.outside.value)} → {percent(one.inside.value)} since {since}"
    return trend.direction + "*" * bool(one.caution), figures


def left_out(summary: Summary) -> Iterator[str]:
    """A sentence for each kind of review that is in no figure."""
    if unread := summary.left_out.unread.total():
        yield f"Left out of every figure: {counted(unread, 'review')} in a language that the model cannot read."
    if summary.left_out.weightless:
        yield f"Left out for a weight of 0: {counted(summary.left_out.weightless, 'review')}."


def _writers(summary: Summary) -> list[str]:
    """What the stars in the first table stand for."""
    subjects = [
        one for own in summary.problem_groups for one in (own.aspect, *(p.subject for p in own.problems)) if one
    ]
    trends = filter(None, map(summary.trend, subjects))
    cautions = dict.fromkeys(caution(one.contrast, summary.layout) for one in trends if one.contrast.caution)
    return [f"*{sentence}" for sentence in cautions][:2]


def _tiles(summary: Summary) -> Iterator[Tile]:
    total, columns = summary.overall.row(-1, named=True), summary.layout.columns
    scale, everything = columns.rating_scale, summary.subjects[-1]
    unread = summary.left_out.unread.total()
    label = "review" if summary.reviews == 1 else "reviews"
    yield Tile(f"{summary.reviews:,}", label, f"{unread:,} more not read" if unread else "", Counted(summary.reviews))
    if scale and summary.ratings_vary:
        rating, rated = figure_in(total, "rating"), Counted(total["rated"], only="rated")
        ends = f"{number(rating.low)} to {number(rating.high)}"
        yield Tile(number(rating.value), f"average rating, of {scale[1]:g}", ends, rated)
        # Where the ratings select the reviews, the shares of high and low ones are what was asked for.
        is_fair = not any(
            item.strip().startswith((str(columns.rating), "parsed_rating")) for item in summary.view.where
        )
        if is_fair and total["nps"] is not None:
            nps = figure_in(total, "nps")
            yield Tile(
                signed(nps.value, 0), "Net Promoter Score", f"{signed(nps.low, 0)} to {signed(nps.high, 0)}", rated
            )
        if is_fair and total["top_two_share"] is not None:
            top = figure_in(total, "top_two_share")
            yield Tile(
                percent(top.value), "give 4 or 5", percent_range(top), Counted(summary.high_ratings, only="high")
            )
    if total["reviews"]:
        share, reviews = figure_in(total, "complaint_share"), Counted(total["complaints"], everything, "complaint")
        yield Tile(percent(share.value), "complain about an aspect", percent_range(share), reviews)
