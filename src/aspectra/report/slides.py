"""A summary as a few slides."""

from aspectra.report import deck
from aspectra.report.deck import Deck
from aspectra.report.front import Front, front
from aspectra.report.page import in_reading_order
from aspectra.report.sentences import column_name, describe_change, describe_comparison, describe_difference, side_name
from aspectra.report.side_by_side import side_by_side
from aspectra.report.statistics.groups import Grouping
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.topics import ReasonStats
from aspectra.report.timeline import FEWEST_REVIEWS, timeline
from aspectra.report.trust import mark
from aspectra.report.wording import (
    AS_READ,
    capital,
    clause_of,
    counted,
    listed,
    loss_decimals,
    name,
    rating_unit,
    spaced,
)

_MOST_BARS, _MOST_LINES, _MOST_GROUPINGS = 10, 3, 2
_PERCENT = "0%"


def render_slides(summary: Summary, *, title: str) -> bytes:
    """The whole of a .pptx file."""
    first = front(summary, title)
    slides = Deck(first.full_title)
    slides.slide(first.full_title)
    slides.tiles([(tile.value, tile.label, tile.note) for tile in first.tiles], first.dates, first.reading)
    if first.findings:
        slides.slide("Main findings")
        slides.points([(finding.headline, finding.detail) for finding in first.findings])
    _comparison(slides, summary)
    _topics(slides, summary, first, summary.reasons("complaint"), "The most common problems", deck.NEGATIVE)
    _quotes(slides, summary, first)
    _aspects(slides, summary)
    _impact(slides, summary)
    _over_time(slides, summary)
    for grouping in summary.groupings[:_MOST_GROUPINGS]:
        _groups(slides, summary, grouping)
    _topics(slides, summary, first, summary.reasons("request"), "What people ask for", deck.PLAIN)
    return slides.to_bytes()


def _topics(slides: Deck, summary: Summary, first: Front, topics: list[ReasonStats], title: str, colour: str) -> None:
    if not (topics := topics[:_MOST_BARS]):
        return
    slides.slide(title, f"Share of {counted(summary.reviews, 'review')} that say it.{_as_read(summary)}")
    tags = [first.tags.get(topic.subject, "?") for topic in topics]
    names = [
        capital(name(topic.name)) + "".join(f" ({note})" for note in (tag, mark(topic.share)) if note[-1:] not in "?")
        for topic, tag in zip(topics, tags, strict=True)
    ]
    slides.bars(names, {"Share of reviews": [topic.share.value for topic in topics]}, [colour], _PERCENT)


def _quotes(slides: Deck, summary: Summary, first: Front) -> None:
    if not (summary.quotes and first.problems):
        return
    slides.slide("The problems, in their words", "Clear examples, picked from the reviews that tell each problem.")
    points = []
    for topic in first.problems:
        clauses = [clause_of(quote) for quote in summary.quotes.typical(2, reason=topic.name)]
        said = "   ".join(f"“{clause}”" for clause in clauses[: 1 + (sum(map(len, clauses)) < 200)])
        points.append((f"{capital(name(topic.name))} ({counted(topic.count, 'review')})", said))
    slides.points(points)


def _aspects(slides: Deck, summary: Summary) -> None:
    if not (rows := [row for row in in_reading_order(summary) if row["reviews"]][:_MOST_BARS]):
        return
    uncorrected = [row["aspect"] for row in rows if "complaint_share" not in (row["corrected"] or "")]
    note = f"Share of {counted(summary.reviews, 'review')}.{_corrected(summary, len(rows), uncorrected)}"
    slides.slide("What people complain about, and what they praise", note)
    series = {"Complain": [row["complaint_share"] for row in rows], "Praise": [row["praise_share"] for row in rows]}
    slides.bars([_label(row["aspect"]) for row in rows], series, [deck.NEGATIVE, deck.POSITIVE], _PERCENT)


def _impact(slides: Deck, summary: Summary) -> None:
    unit = rating_unit(summary.layout.columns.rating_scale)
    measure = "Points off the Net Promoter Score" if summary.nps_impacts else f"{unit.title()} off the average rating"
    impacts = [impact for impact in summary.nps_impacts or summary.impacts if not impact.parent][:_MOST_BARS]
    if not impacts:
        return
    note = f"{measure} that go with complaints about each aspect. Association, not cause; grey bars could be chance."
    note += _corrected(summary, len(impacts), [impact.aspect for impact in impacts if not impact.is_share_corrected])
    if as_read := [spaced(one.aspect) for one in impacts if one.is_share_corrected and not one.are_stars_corrected]:
        which = f" for {listed(as_read)}" if len(as_read) < len(impacts) else ""
        note += f" The ratings behind the bars are as read{which}."
    slides.slide("What to fix first", note)
    slides.bars(
        [_label(impact.aspect) for impact in impacts],
        {measure: [impact.stars_lost.value for impact in impacts]},
        [deck.NEGATIVE],
        "0.0" if summary.nps_impacts else "0." + "0" * loss_decimals(impacts),
        pale=[place for place, impact in enumerate(impacts) if not impact.beyond_chance],
    )


def _over_time(slides: Deck, summary: Summary) -> None:
    """The aspects that changed come first, then those with the most complaints."""
    if not summary.trends:
        return
    changed = [str(one.subject.name) for one in summary.trends.changes if one.subject.kind in ("aspect", "parent")]
    blamed = summary.overall.filter(kind="aspect").sort("complaints", descending=True, maintain_order=True)["aspect"]
    aspects = list(dict.fromkeys([*changed, *blamed]))[:_MOST_LINES]
    drawn = timeline(summary.trends, aspects, summary.layout.columns.rating_scale if summary.ratings_vary else None)
    if not (drawn and drawn.complaints):
        return
    period, periods = summary.trends.period, drawn.periods
    told = [one for one in summary.trends.changes if one.subject.kind == "all" or one.subject.name in aspects]
    slides.slide(
        describe_change(told[0], summary).headline if told else "Over time",
        f"A {period} with fewer than {FEWEST_REVIEWS} reviews is left blank.{_as_read(summary)}",
    )
    shares = {
        _label(aspect): [
            drawn.cells[row["period"], aspect]["complaint_share"] if row["base"] >= FEWEST_REVIEWS else None
            for row in periods
        ]
        for aspect in aspects
    }
    ratings = {"Average rating": [row["rating"] if row["rated"] >= FEWEST_REVIEWS else None for row in periods]}
    about = f" about {spaced(aspects[0])}" if len(aspects) == 1 else ""
    colours = [deck.NEGATIVE, deck.INK, deck.PLAIN][: len(shares)]
    charts = (
        [("Average rating", ratings, [deck.INK], "0.0", summary.layout.columns.rating_scale)] if drawn.rating else []
    )
    charts.append((f"Share of each {period}'s reviews that complain{about}", shares, colours, "0%", None))
    slides.lines([row["name"] + " (part)" * row["part_period"] for row in periods], charts)


def _groups(slides: Deck, summary: Summary, grouping: Grouping) -> None:
    ranked = side_by_side(grouping, [], 1).ranked
    if len(ranked) < 2:
        return
    half, differences = _MOST_BARS // 2, [one for one in grouping.differences if one.subject.kind == "all"]
    shown = ranked if len(ranked) <= _MOST_BARS else ranked[:half] + ranked[-half:]
    clear = {difference.group for difference in differences}
    note = "Praise less complaints, from −100 (only complaints) to +100 (only praise). Grey bars could be chance."
    if len(shown) < len(ranked):
        note += f" The {half} worst and {half} best of {len(ranked):,}."
    by = f"By {column_name(grouping.by, summary.layout)}"
    slides.slide(
        f"{by}: {describe_difference(differences[0]).headline}" if differences else by, note + _as_read(summary)
    )
    slides.bars(
        [name(row["group"]) for row in shown],
        {"Praise less complaints": [100 * row["net_sentiment"] for row in shown]},
        [deck.SOFT],
        "+0;−0;0",
        pale=[place for place, row in enumerate(shown) if row["group"] not in clear],
    )


def _comparison(slides: Deck, summary: Summary) -> None:
    if not (comparison := summary.comparison):
        return
    shifts = comparison.shifts[:_MOST_BARS]
    slides.slide(
        describe_comparison(comparison, summary).headline,
        f"Share of each side's reviews that complain.{_as_read(summary)}",
    )
    series = {
        f"{side_name(side)} ({counted(reviews, 'review')})": [shift.complaint_share[place].value for shift in shifts]
        for place, (side, reviews) in enumerate(zip(comparison.sides, comparison.reviews, strict=True))
    }
    slides.bars(
        [_label(shift.aspect) for shift in shifts], series, [deck.PLAIN, deck.NEGATIVE][: len(series)], _PERCENT
    )


def _as_read(summary: Summary) -> str:
    return f" {AS_READ}" if summary.is_corrected else ""


def _corrected(summary: Summary, shown: int, uncorrected: list[str]) -> str:
    if len(uncorrected) == shown:
        return _as_read(summary)
    return f" Corrected by the checks{f', except for {listed(list(map(spaced, uncorrected)))}' if uncorrected else ''}."


def _label(aspect: str) -> str:
    return capital(spaced(aspect))
