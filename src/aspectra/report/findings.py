"""The few findings that open the report."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from math import hypot
from typing import Any

import polars as pl

from aspectra.base.chance import Figure, Z, exceeds_chance
from aspectra.report.charts import figure_in
from aspectra.report.links import Counted
from aspectra.report.sentences import (
    Finding,
    describe_change,
    describe_comparison,
    describe_difference,
    describe_move,
    subject_name,
)
from aspectra.report.side_by_side import listed_differences
from aspectra.report.statistics.groups import Grouping
from aspectra.report.statistics.lately import Move
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.topics import ReasonStats
from aspectra.report.statistics.trends import Change
from aspectra.report.wording import (
    AS_READ,
    band_names,
    counted,
    listed,
    number,
    percent,
    quoted,
    rating_unit,
    slice_name,
    spaced,
)

MOST_FINDINGS = 6
FEWEST_REVIEWS = 10  # behind a finding about an aspect
FEWEST_TELLINGS = 3  # behind a reason that the first page names
_MOST_NAMED = 4  # aspects in a headline


def findings(summary: Summary) -> list[Finding]:
    """What was asked for comes first, then what to fix, what changed, who differs and what is liked."""
    asked = [describe_comparison(summary.comparison, summary)] if summary.comparison else []
    verdicts, in_time = _blame_and_praise(summary), _in_time(summary)
    by_column = zip_longest(*(_group_findings(grouping) for grouping in summary.groupings))
    differences = [finding for turn in by_column for finding in turn if finding]
    found = [*asked, *verdicts[:1], *in_time[:2], *_new(summary), *differences[:1], *verdicts[1:], *_intents(summary)]
    found += [*_low_ratings(summary), *_uncovered(summary), *differences[1:2], *in_time[2:]]
    among = f" (reviews with {name})" if (name := slice_name(summary.view)) else ""
    among = among.replace("with from", "from").replace("with until", "until")
    return [_marked(replace(one, headline=one.headline + among), summary) for one in found[:MOST_FINDINGS]]


def _marked(finding: Finding, summary: Summary) -> Finding:
    """Beside corrected shares of an aspect, any others of it would seem to contradict them."""
    subject = finding.counted and finding.counted.subject
    is_of_aspect = isinstance(subject, str) or (isinstance(subject, Subject) and subject.kind in ("aspect", "parent"))
    if summary.is_corrected and not finding.is_corrected and (is_of_aspect or finding.section == "comparison"):
        return replace(finding, detail=f"{finding.detail} {AS_READ}")
    return finding


def reasons_of(summary: Summary, aspect: str, tone: str) -> list[ReasonStats]:
    """Those of an aspect, or of a parent's children."""
    own = {subject.name for subject in summary.subjects if aspect in (subject.name, subject.parent)}
    return [topic for topic in summary.reasons(tone) if topic.subject.parent in own]


def _in_time(summary: Summary) -> list[Finding]:
    """One for each topic and family of aspects. A specific problem that grew lately is the most urgent news."""
    moves = [move for move in summary.lately or () if move.contrast.beyond_chance]
    urgent = [move for move in moves if move.is_worse and move.contrast.subject.kind == "reason"][:2]
    changes = summary.trends.changes if summary.trends else []
    steps = [change for change in changes if change.is_step]
    clearer = [
        step for move in urgent for step in steps if step.subject == move.contrast.subject and step.z > move.contrast.z
    ]
    news: list[Move | Change] = [*clearer, *urgent, *steps, *moves, *changes]
    found: dict[object, Finding] = {}
    for one in news:
        subject = one.contrast.subject if isinstance(one, Move) else one.subject
        key = subject if subject.is_topic else subject.parent or subject.name
        found.setdefault(key, describe_move(one, summary) if isinstance(one, Move) else describe_change(one, summary))
    return list(found.values())


def _low_ratings(summary: Summary) -> Iterator[Finding]:
    low, scale = summary.low_ratings, summary.layout.columns.rating_scale
    if low and scale and (apart := [one for one in low.apart if one.subject.kind == "reason"][:3]):
        top, (low_name, high_name) = apart[0], band_names(scale)
        detail = (
            f"{percent(top.inside.value)} of the reviews rated {low_name} say {subject_name(top.subject)}, against "
            f"{percent(top.outside.value)} of those rated {high_name}."
        )
        headline = f"Low ratings stand out for {listed([subject_name(one.subject) for one in apart])}"
        yield Finding(headline, detail, "low", Counted(top.counts[0], top.subject, only="low"))


def _group_findings(grouping: Grouping) -> list[Finding]:
    if grouping.is_rating:  # that low ratings come with complaints is no news
        return []
    overall = [difference for difference in grouping.differences if difference.subject.kind == "all"]
    overall.sort(key=lambda difference: not difference.is_worse)
    return [describe_difference(difference) for difference in listed_differences(grouping)[:1] + overall[:1]]


def _blame_and_praise(summary: Summary) -> list[Finding]:
    fix, blame, praise = _what_to_fix(summary), _most(summary, "complaint"), _most(summary, "praise")
    if fix or not (blame and praise and blame.counted and praise.counted):
        return [finding for finding in (fix or blame, praise) if finding]
    if blame.counted.subject != praise.counted.subject or blame.is_corrected:  # shares among mentions are as read
        return [blame, praise]
    # What is mentioned most often leads both counts. That is one finding, and shares among mentions say more.
    row = _row(summary, str(blame.counted.subject))
    detail = (
        f"{percent(row['share'])} of {_base(summary)} mention it, {percent(row['complaint_share'])} complain about it "
        f"and {percent(row['praise_share'])} praise it.{_most_often(summary, row['aspect'], 'complaint')}"
    )
    headline = f"People have the most to say about {spaced(row['aspect'])}, good and bad"
    return [Finding(headline, detail, "aspects", Counted(row["reviews"], row["aspect"])), *_least_and_best(summary)]


def _least_and_best(summary: Summary) -> Iterator[Finding]:
    judged = summary.overall.filter(pl.col("reviews") >= FEWEST_REVIEWS, kind="aspect")
    rows = judged.sort("net_sentiment", maintain_order=True).to_dicts()
    nets = [figure_in(row, "net_sentiment") for row in rows]
    if not exceeds_chance(_gap_z(nets[-1], nets[0]), len(rows) * (len(rows) - 1) // 2):
        return
    for end, step, word, tone in ((0, 1, "least", "complaint"), (-1, -1, "best", "praise")):
        pairs = list(zip(rows, nets, strict=True))[::step]
        close = [spaced(row["aspect"]) for row, net in pairs if _is_close(net, nets[end])]
        row = rows[end]
        detail = (
            f"{percent(row['complaint_share'])} of {_base(summary)} complain about {close[0]}, and "
            f"{percent(row['praise_share'])} praise it.{_most_often(summary, row['aspect'], tone)}{_tie(close)}"
        )
        yield Finding(f"The {word} liked: {_leaders(close)}", detail, "aspects", Counted(row["reviews"], row["aspect"]))


def _what_to_fix(summary: Summary) -> Finding | None:
    clear = [impact for impact in summary.impacts if impact.beyond_chance and impact.stars_lost.value > 0]
    if not (costly := [impact for impact in clear if impact.parent is None]):
        return None
    top, unit = costly[0], rating_unit(summary.layout.columns.rating_scale)
    row = _row(summary, top.aspect)
    is_corrected = "complaint_share" in (row["corrected"] or "")
    who = "As read, they" if is_corrected and not top.are_stars_corrected else "They"
    detail = (
        f"{percent(row['complaint_share'])} of {_base(summary)} complain about {spaced(top.aspect)}. {who} give "
        f"{number(top.rating.value, 1)} {unit} on average, {number(-top.stars_per_complaint.value, 1)} less than "
        "reviews that are otherwise alike."
    )
    detail += _most_often(summary, top.aspect, "complaint")
    if children := [impact for impact in clear if impact.parent == top.aspect]:
        largest = [spaced(one.aspect) for one in children if _is_close(children[0].stars_lost, one.stars_lost)]
        detail += f" The largest part of the loss goes with {_leaders(largest)}."
    close = [spaced(impact.aspect) for impact in costly if _is_close(top.stars_lost, impact.stars_lost)]
    return Finding(
        f"Complaints about {_leaders(close)} go with the largest loss of {unit}",
        detail + _tie(close),
        "impact",
        Counted(row["complaints"], top.aspect, "complaint"),
        is_corrected,
    )


def _most(summary: Summary, tone: str) -> Finding | None:
    """The aspect with the largest share of "praise" or of "complaint"."""
    rows = summary.overall.filter(kind="aspect").sort(f"{tone}_share", descending=True, maintain_order=True)
    column = "praise" if tone == "praise" else "complaints"
    leaders = [row for row in rows.iter_rows(named=True) if row[column] >= FEWEST_REVIEWS]
    if not leaders:
        return None
    top, shares = leaders[0], [figure_in(row, f"{tone}_share") for row in leaders]
    aspect, verb = top["aspect"], "praise" if tone == "praise" else "complain about"
    detail = (
        f"{percent(shares[0].value)} of {_base(summary)} {verb} {spaced(aspect)}.{_most_often(summary, aspect, tone)}"
    )
    close = [spaced(row["aspect"]) for row, share in zip(leaders, shares, strict=True) if _is_close(shares[0], share)]
    headline = "The most praise goes to" if tone == "praise" else "The most complaints are about"
    reviews, is_corrected = Counted(top[column], aspect, tone), f"{tone}_share" in (top["corrected"] or "")
    return Finding(f"{headline} {_leaders(close)}", detail + _tie(close), "aspects", reviews, is_corrected)


def _most_often(summary: Summary, aspect: str, tone: str) -> str:
    """An aspect's commonest reasons or, where it has none, its terms."""
    if reasons := _names(reasons_of(summary, aspect, tone)[:2]):
        return f" The most repeated: {reasons}."
    terms = summary.vocabulary.praised if tone == "praise" else summary.vocabulary.blamed
    own = [term.name for term in terms if term.aspect == aspect and term.name.casefold() != spaced(aspect).casefold()]
    return f" They often name {listed([quoted(term) for term in own[:3]])}." if own else ""


def _new(summary: Summary) -> Iterator[Finding]:
    if new := [topic for topic in summary.reasons("complaint") if topic.is_new and topic.reviews >= FEWEST_TELLINGS]:
        detail = f"{counted(new[0].reviews, 'review')} tell it, and it fits none of the reasons that the model knows."
        others = f" Also new: {_names(new[1:3])}." if _names(new[1:3]) else ""
        headline = f"A new problem: {quoted(new[0].name)}"
        yield Finding(headline, detail + others, "reasons", Counted(new[0].reviews, new[0].subject))


def _intents(summary: Summary) -> Iterator[Finding]:
    leaving, requests = summary.intent("leaving"), summary.reasons("request")
    if leaving.reviews >= FEWEST_REVIEWS:
        headline = f"{counted(leaving.reviews, 'writer')} say that they will leave, or have left"
        detail = f"That is {percent(leaving.share.value)} of {_base(summary)}."
        told = [topic for topic, _ in summary.told_with("leaving")[:2]]
        detail += f" Their most repeated problems: {_names(told)}." if _names(told) else ""
        yield Finding(headline, detail, "leaving", Counted(leaving.reviews, leaving.subject))
    if requests and (top := requests[0]).reviews >= FEWEST_REVIEWS:
        detail = f"That is {percent(top.share.value)} of {_base(summary)}."
        detail += f" Next: {_names(requests[1:3])}." if _names(requests[1:3]) else ""
        yield Finding(
            f"{counted(top.reviews, 'review')} make the request {quoted(top.name)}",
            detail,
            "requests",
            Counted(top.reviews, top.subject),
        )


def _uncovered(summary: Summary) -> Iterator[Finding]:
    """Only a theme that is mostly complained of, and in one review in a hundred, is news."""
    least = max(FEWEST_REVIEWS, summary.reviews / 100)
    sore = [theme for theme in summary.vocabulary.themes if theme.complaints >= max(least, theme.reviews * 0.6)]
    if sore and not summary.reasons("complaint"):
        theme = max(sore, key=lambda theme: theme.complaints)
        detail = f"{counted(theme.reviews, 'review')} name it outside any aspect, and {theme.complaints:,} complain."
        headline = f"People also complain about {quoted(theme.name)}, which no aspect covers"
        yield Finding(headline, detail, "themes", Counted(theme.reviews, theme))


def _row(summary: Summary, aspect: str) -> dict[str, Any]:
    return summary.overall.filter(aspect=aspect).row(0, named=True)


def _base(summary: Summary) -> str:
    return "these reviews" if slice_name(summary.view) else "reviews"


def _names(topics: list[ReasonStats]) -> str:
    return listed([quoted(topic.name) for topic in topics if topic.reviews >= FEWEST_TELLINGS])


def _leaders(names: list[str]) -> str:
    """The first and those that chance cannot tell from it: no winner is named that the data does not support."""
    return listed(names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], "others"])


def _tie(names: list[str]) -> str:
    count = {2: "two", 3: "three", 4: "four"}.get(len(names), len(names))
    return f" The top {count} are too close to rank." if len(names) > 1 else ""


def _is_close(first: Figure, second: Figure) -> bool:
    return abs(_gap_z(first, second)) <= Z


def _gap_z(first: Figure, second: Figure) -> float:
    """The gap in standard errors, taking the two as independent."""
    return 2 * Z * (first.value - second.value) / (hypot(first.high - first.low, second.high - second.low) or 1e-9)
