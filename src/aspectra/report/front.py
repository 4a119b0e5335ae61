"""What the first page and the first slides say: enough for a reader who sees nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass

from aspectra.report.charts import figure_in
from aspectra.report.findings import FEWEST_TELLINGS, findings
from aspectra.report.links import Counted
from aspectra.report.sentences import Finding
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.topics import ReasonStats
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
)

MOST_PROBLEMS = 5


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
    problems: list[ReasonStats]
    tags: dict[Subject, str]  # "new", "rising", "falling", "rising?" or "falling?"
    findings: list[Finding]
    reading: str  # how far the figures can be trusted

    @property
    def full_title(self) -> str:
        return f"{self.title}: {self.slice}" if self.slice else self.title


def front(summary: Summary, title: str) -> Front:
    usual = summary.trends and summary.trends.usual
    tags = {
        move.contrast.subject: ("rising" if move.contrast.z > 0 else "falling")
        + "?" * (not move.contrast.beyond_chance)
        for move in summary.lately or ()
    }
    return Front(
        title=title,
        slice=slice_name(summary.view),
        dates=" to ".join(dict.fromkeys(map(day_name, (usual.first, usual.last)))) if usual else "",
        tiles=list(_tiles(summary)),
        problems=top_problems(summary),
        tags=tags | {topic.subject: "new" for topic in summary.topics if topic.is_new},
        findings=findings(summary),
        reading=" ".join([how_checked(summary), *left_out(summary), *_weights(summary)]),
    )


def top_problems(summary: Summary) -> list[ReasonStats]:
    return [topic for topic in summary.reasons("complaint") if topic.reviews >= FEWEST_TELLINGS][:MOST_PROBLEMS]


def left_out(summary: Summary) -> Iterator[str]:
    """A sentence for each kind of review that is in no figure."""
    if unread := summary.left_out.unread.total():
        yield f"Left out of every figure: {counted(unread, 'review')} in a language that the model cannot read."
    if summary.left_out.weightless:
        yield f"Left out for a weight of 0: {counted(summary.left_out.weightless, 'review')}."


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
    # Beside a rating, the praise of aspects would mislead: most happy reviews are short, and name none.
    for tone, column, verb in (("complaint", "complaints", "blame"), ("praise", "praise", "praise")):
        if total["reviews"] and (tone == "complaint" or not total["rated"]):
            share, reviews = figure_in(total, f"{tone}_share"), Counted(total[column], everything, tone)
            yield Tile(percent(share.value), f"{verb} an aspect", percent_range(share), reviews)
    if (leaving := summary.intent("leaving")).reviews >= FEWEST_TELLINGS:
        reviews = Counted(leaving.reviews, leaving.subject)
        yield Tile(percent(leaving.share.value), "talk of leaving", counted(leaving.reviews, "review"), reviews)


def _weights(summary: Summary) -> Iterator[str]:
    if column := summary.layout.columns.weight:
        yield f"Shares, averages and ranges are weighted by {quoted(column)}; counts of reviews are not."
