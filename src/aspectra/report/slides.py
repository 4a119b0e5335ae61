"""A summary as a few slides. The first stands alone."""

from collections.abc import Iterator

from aspectra.base.chance import Figure
from aspectra.report import deck
from aspectra.report.charts import figure_in
from aspectra.report.deck import Cell, Deck
from aspectra.report.findings import headline_changes
from aspectra.report.front import Front, front, trend_words
from aspectra.report.page import in_reading_order
from aspectra.report.sentences import clearest_gaps, column_name, describe, describe_comparison, series_name, side_name
from aspectra.report.statistics.comparison import Comparison
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.groups import Grouping
from aspectra.report.statistics.problems import ProblemGroup
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.timeline import FEWEST_REVIEWS, baseline_name, timeline
from aspectra.report.trust import how_checked, mark, standing
from aspectra.report.wording import (
    AS_READ,
    capital,
    counted,
    listed,
    loss_decimals,
    name,
    number,
    percent,
    percent_range,
    plain,
    rating_unit,
    spaced,
    statement,
)

_MOST_BARS, _MOST_LINES, _MOST_GROUPINGS = 10, 15, 2
_PERCENT = "[>=0.0195]0%;0.0%"  # python-pptx would write a "<" into its XML unescaped


def render_slides(summary: Summary, *, title: str, paragraph: str = "") -> bytes:
    """The whole of a .pptx file. A `paragraph` takes the place of the conclusion's own sentences."""
    first = front(summary, title)
    slides = Deck(first.full_title)
    _first(slides, summary, first, paragraph)
    others = first.findings[1:]
    if any(one.section != "trends" for one in others):  # a change has a slide of its own
        slides.slide("What else stands out")
        slides.points([(finding.headline, finding.detail) for finding in others])
    _comparison(slides, summary)
    for lines in _problem_tables(summary) if summary.top_problems else ():
        slides.slide("The complaints, and the problems behind them", first.cautions)
        slides.table(_heading(summary, "Aspect and problem"), lines)
    _impact(slides, summary)
    _over_time(slides, summary)
    _aspects(slides, summary)
    for grouping in summary.groupings[:_MOST_GROUPINGS]:
        _groups(slides, summary, grouping)
    if requests := [one for one in summary.entries("request") if one.reviews >= FEWEST_REVIEWS][:5]:
        slides.slide("What people ask for", first.cautions)
        slides.table(_heading(summary, "Request"), [_reason_line(summary, one) for one in requests])
    return slides.to_bytes()


def _first(slides: Deck, summary: Summary, first: Front, paragraph: str) -> None:
    headline, detail = (first.findings[0].headline, first.findings[0].detail) if first.findings else (first.title, "")
    tiles = [f"{tile.value} {tile.label}" for tile in first.tiles[:2]]
    cautions = first.cautions + " A language model worded the paragraph, around the tables' figures." * bool(paragraph)
    slides.slide(headline, cautions, " · ".join(filter(None, [first.full_title, first.dates, *tiles])))
    slides.text(paragraph or detail)
    if summary.comparison and _sides(slides, summary, summary.comparison):
        return
    if not (problems := summary.top_problems):
        slides.table(_heading(summary, "Complaints about"), _problem_tables(summary)[0][:5])
        return
    for quote in summary.quotes.typical(1, reason=problems[0].name) if summary.quotes else ():
        slides.quote(f"“{plain(quote.clause)}”", "From a review that tells the first problem")
    slides.table(_heading(summary, "The most common problems"), [_reason_line(summary, one) for one in problems])


def _sides(slides: Deck, summary: Summary, comparison: Comparison) -> bool:
    """A table of what the conclusion rests on, and of the commonest problems; False if there is nothing for it."""
    contrasts = {one.subject: one for one in comparison.reasons}
    common = [contrasts[one.subject] for one in summary.top_problems if one.subject in contrasts]
    rating = [comparison.rating.ratings] if comparison.rating else []
    shown = {one.subject: one for one in (*rating, *clearest_gaps(comparison), *(common or comparison.complaints[:5]))}
    is_checked = summary.is_corrected or any(one.share.checked_by for one in summary.reason_stats)
    sides = zip(comparison.sides, comparison.reviews, strict=True)
    heading = [(f"{side_name(side)} ({counted(reviews, 'review')})", 3.4) for side, reviews in sides]
    if shown:
        first = "On each side" + ", as read" * is_checked
        slides.table([(first, 6), *heading, ("Difference", 3.4)], [_side_line(one) for one in shown.values()])
    return bool(shown)


def _side_line(gap: Contrast) -> list[Cell]:
    is_rating, subject = gap.subject.kind == "all", gap.subject
    cells = [Cell(statement(str(subject.name)) if subject.kind == "reason" else series_name(subject))]
    for figure, reviews in zip((gap.outside, gap.inside), reversed(gap.counts), strict=True):
        cells.append(Cell(number(figure.value) if is_rating else percent(figure.value), counted(reviews, "review")))
    if not gap.beyond_chance:
        return [*cells, Cell("could be chance", colour=deck.SOFT)]
    note, colour = "the writers changed" * bool(gap.caution), deck.NEGATIVE if gap.is_worse else deck.LINK
    return [*cells, Cell("higher" if gap.z > 0 else "lower", note, colour, is_bold=True)]


def _heading(summary: Summary, what: str) -> list[tuple[str, float]]:
    """Each column with its part of the width."""
    is_marked = summary.is_corrected or any(one.share.checked_by for one in summary.reason_stats)
    return [(what, 6), ("Reviews", 1.3), ("Share (range)", 4.2 if is_marked else 2.4)] + [("Trend", 3.5)] * bool(
        summary.trends
    )


def _line(summary: Summary, first: Cell, count: str, share: Figure, subject: Subject | None) -> list[Cell]:
    checked = mark(share) or "as read" * summary.is_corrected
    cells = [first, Cell(count), Cell(f"{percent(share.value)} ({percent_range(share)})", checked)]
    direction, figures = trend_words(summary.trend(subject)) if subject else ("", "")
    figures += ", as read" * bool(figures and share.checked_by)
    colour = {"rising": deck.NEGATIVE, "falling": deck.LINK}.get(direction, deck.SOFT)
    return cells + [Cell(direction, figures, colour, colour != deck.SOFT)] * bool(summary.trends)


def _reason_line(summary: Summary, reason: ReasonStats, *, is_inner: bool = False) -> list[Cell]:
    aspect = "" if is_inner else spaced(reason.subject.parent or "")
    first = Cell(statement(reason.name), aspect * (aspect.lower() not in reason.name.lower()), is_inner=is_inner)
    return _line(summary, first, f"{reason.count:,}", reason.share, reason.subject)


def _problem_tables(summary: Summary) -> list[list[list[Cell]]]:
    """The first page's table, cut between aspects so that each part can be read on a slide."""
    tables: list[list[list[Cell]]] = [[]]
    for lines in (list(_problem_lines(summary, group)) for group in summary.problem_groups):
        if len(tables[-1]) + len(lines) > _MOST_LINES:
            tables.append([])
        tables[-1] += lines
    return tables


def _problem_lines(summary: Summary, group: ProblemGroup) -> Iterator[list[Cell]]:
    if group.aspect:
        row = summary.row_of(group.aspect)
        first, count = Cell(_label(row["aspect"]), is_bold=True), summary.complaints_about(group.aspect)
        yield _line(summary, first, f"{count:,}", figure_in(row, "complaint_share"), group.aspect)
    else:
        yield [Cell("Not within one aspect", is_bold=True)]
    yield from (_reason_line(summary, one, is_inner=True) for one in group.problems)
    if group.problems and group.other:
        share = Cell(percent(group.other_share.value), "as read" * summary.is_corrected)
        yield [Cell("Other", colour=deck.SOFT, is_inner=True), Cell(f"{group.other:,}"), share]


def _aspects(slides: Deck, summary: Summary) -> None:
    if not (rows := [row for row in in_reading_order(summary) if row["reviews"]][:_MOST_BARS]):
        return
    slides.slide("What people complain about, and what they praise", f"Shares of all reviews. {how_checked(summary)}")
    series = {"Complain": [row["complaint_share"] for row in rows], "Praise": [row["praise_share"] for row in rows]}
    slides.bars([_label(row["aspect"]) for row in rows], series, [deck.NEGATIVE, deck.POSITIVE], _PERCENT)


def _impact(slides: Deck, summary: Summary) -> None:
    unit = rating_unit(summary.layout.columns.rating_scale)
    measure = "Points off the Net Promoter Score" if summary.nps_impacts else f"{unit.title()} off the average rating"
    impacts = [impact for impact in summary.nps_impacts or summary.impacts if not impact.parent][:_MOST_BARS]
    if not impacts:
        return
    note = f"{measure} that go with complaints about each aspect. Association, not cause; grey bars could be chance."
    note += f" {standing(summary)}" * summary.is_corrected
    if as_read := [spaced(one.aspect) for one in impacts if one.is_share_corrected and not one.are_stars_corrected]:
        which = f" for {listed(as_read)}" if len(as_read) < len(impacts) else ""
        note += f" The ratings behind the bars are as read{which}."
    slides.slide("What to fix first", note)
    named = {one.aspect: [own for own in summary.entries("complaint", one.aspect)[:3] if own.count] for one in impacts}
    problems = [
        (_label(aspect), "\n".join(f"{statement(one.name)} ({_count(one)})" for one in own))
        for aspect, own in named.items()
        if own
    ]
    slides.points(problems[:4], beside=True)
    slides.bars(
        [_label(impact.aspect) for impact in impacts],
        {measure: [impact.stars_lost.value for impact in impacts]},
        [deck.NEGATIVE],
        "0.0" if summary.nps_impacts else "0." + "0" * loss_decimals(impacts),
        pale=[place for place, impact in enumerate(impacts) if not impact.beyond_chance],
    )


def _over_time(slides: Deck, summary: Summary) -> None:
    """The clearest changes, each against its baseline."""
    if not (drawn := timeline(summary.trends, summary.layout.columns.rating_scale)):
        return
    for change in headline_changes(summary)[:2]:
        values = {one.name: one.figure.value for one in drawn.readings(change.subject)}
        if len(values) > 1:
            finding, is_rating, periods = describe(change, summary), change.subject.kind == "all", drawn.periods
            note = f"A {drawn.trends.period} with fewer than {FEWEST_REVIEWS} reviews is left blank."
            slides.slide(finding.headline, note + _as_read(summary))
            slides.text(finding.detail)
            series = {name(series_name(change.subject)): [values.get(row["name"]) for row in periods]}
            series[baseline_name(change)] = [change.outside.value] * len(periods)
            names = [row["name"] + " (part)" * row["part_period"] for row in periods]
            form = "0.0" if is_rating else "0%" if max(values.values()) > 0.05 else "0.0%"
            slides.lines(names, series, form, drawn.scale if is_rating else None)


def _groups(slides: Deck, summary: Summary, grouping: Grouping) -> None:
    """Only where some group differs."""
    if not (differences := [one for one in grouping.differences if one.subject.kind == "all"]):
        return
    ranked, half = [row for row in grouping.ranking() if row["rank"]], _MOST_BARS // 2
    shown = ranked if len(ranked) <= _MOST_BARS else ranked[:half] + ranked[-half:]
    note = "Praise less complaints, from −100 (only complaints) to +100 (only praise). Grey bars could be chance."
    note += f" The {half} worst and {half} best of {len(ranked):,}." * (len(shown) < len(ranked))
    by = column_name(grouping.by, summary.layout)
    slides.slide(f"By {by}: {describe(differences[0], summary).headline}", note + _as_read(summary))
    slides.bars(
        [name(row["group"]) for row in shown],
        {"Praise less complaints": [100 * row["net_sentiment"] for row in shown]},
        [deck.SOFT],
        "+0;−0;0",
        pale=[place for place, row in enumerate(shown) if not grouping.difference(row["group"], None)],
    )


def _comparison(slides: Deck, summary: Summary) -> None:
    if not (comparison := summary.comparison):
        return
    gaps, finding = comparison.complaints[:_MOST_BARS], describe_comparison(comparison, summary)
    slides.slide(finding.headline, f"Share of each side's reviews that complain.{_as_read(summary)}")
    slides.text(finding.detail)
    series = {
        f"{side_name(side)} ({counted(reviews, 'review')})": [(one.outside, one.inside)[place].value for one in gaps]
        for place, (side, reviews) in enumerate(zip(comparison.sides, comparison.reviews, strict=True))
    }
    colours = [deck.PLAIN, deck.NEGATIVE][: len(series)]
    slides.bars([_label(str(one.subject.name)) for one in gaps], series, colours, _PERCENT)


def _count(reason: ReasonStats) -> str:
    return f"{reason.count:,}{', checked' * bool(reason.share.checked_by)}"


def _as_read(summary: Summary) -> str:
    return f" {AS_READ}" if summary.is_corrected else ""


def _label(aspect: str) -> str:
    return capital(spaced(aspect))
