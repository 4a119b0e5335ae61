"""The few findings that open the report. The first is its conclusion."""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot

from aspectra.base.chance import Figure
from aspectra.report.charts import figure_in
from aspectra.report.links import Counted
from aspectra.report.sentences import Finding, describe, describe_comparison
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.problems import FEWEST_REVIEWS
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.trust import mark
from aspectra.report.wording import (
    AS_READ,
    counted,
    listed,
    name,
    number,
    percent,
    quoted,
    rating_unit,
    slice_name,
    spaced,
)

MOST_FINDINGS = 4
_FEWEST_BEHIND = 10  # reviews, behind a finding
_LEAST_SHARE = 0.01  # of the reviews, for a finding on leaving, a request or a proposal
_MOST_LEVEL = 3  # aspects that a headline names as level
_LONGEST = 110  # characters of the statements in a headline


def findings(summary: Summary) -> list[Finding]:
    """What was asked for comes first, then the top problem, what to fix, what changed, and who differs."""
    asked = [describe_comparison(summary.comparison, summary)] if summary.comparison else []
    changes = [describe(one, summary) for one in headline_changes(summary)]
    # That low ratings come with complaints is no news.
    differences = [one for own in summary.groupings if not own.is_rating for one in own.particulars[:1]]
    groups = [describe(one, summary) for one in differences]
    found = [*asked, *_commonest(summary), *_worst(summary), *changes[:1], *_proposed(summary), *groups[:1]]
    found += [*changes[1:2], *_intents(summary), *groups[1:]]
    among = f" (reviews with {conditions})" if (conditions := slice_name(summary.view)) else ""
    among = among.replace("with from", "from").replace("with until", "until")
    return [_marked(replace(one, headline=one.headline + among), summary) for one in found[:MOST_FINDINGS]]


def changes_over_time(summary: Summary) -> list[Contrast]:
    """One for each subject: a problem that grew, then what lasts, then what has passed, then what is doubtful."""
    if not (trends := summary.trends):
        return []
    lasting = [one.contrast for one in trends.directions.values() if one.contrast.pair.kind != "trend"]
    lasting.sort(key=lambda one: (not (one.is_worse and one.subject.kind == "reason"), -round(abs(one.z), 9)))
    firsts: dict[Subject, Contrast] = {}
    for one in (*lasting, *trends.changes, *trends.lately):
        firsts.setdefault(one.subject, one)
    return list(firsts.values())


def headline_changes(summary: Summary) -> list[Contrast]:
    """The clear ones whose writers did not change, and only one for a parent and its children."""
    firsts: dict[object, Contrast] = {}
    for one in changes_over_time(summary):
        if one.beyond_chance and not one.caution and (one.subject.kind, one.subject.name) != ("intent", "request"):
            firsts.setdefault(one.subject if one.subject.is_reason else one.subject.parent or one.subject.name, one)
    return list(firsts.values())


def _marked(finding: Finding, summary: Summary) -> Finding:
    """Beside corrected shares, any others would seem to contradict them."""
    is_as_read = summary.is_corrected and not finding.is_corrected
    return replace(finding, detail=f"{finding.detail} {AS_READ}") if is_as_read else finding


def _commonest(summary: Summary) -> Iterator[Finding]:
    """The first line of the table of problems, and the second if that is level with it."""
    if not (problems := summary.top_problems):
        return
    top = problems[0]
    level = [one for one in problems if _is_close(top.share, one.share)]
    named = level[: 2 if sum(len(one.name) for one in level[:2]) <= _LONGEST else 1]
    counts = [counted(one.count, "review") + ", checked" * bool(one.share.checked_by) for one in named]
    names = listed([f"{quoted(name(one.name, _LONGEST))} ({count})" for one, count in zip(named, counts, strict=True)])
    headline = f"The most common {'problems are' if named[1:] else 'problem is'} {names}"
    detail = f"That is {listed([percent(one.share.value) for one in named])} of reviews."
    detail += f" The top {len(level)} problems are too close to rank." * bool(level[1:])
    is_corrected = any(one.share.checked_by for one in named)
    yield Finding(headline, detail, "reasons", Counted(top.reviews, top.subject), is_corrected)


def _worst(summary: Summary) -> Iterator[Finding]:
    """The aspect whose complaints go with the largest loss in rating, or else the one with the most complaints."""
    rows = {row["aspect"]: row for row in summary.overall.to_dicts()}
    costly = [one for one in summary.impacts if one.beyond_chance and one.stars_lost.value > 0 and not one.parent]
    blamed = [row for row in rows.values() if row["kind"] == "aspect" and row["complaints"] >= _FEWEST_BEHIND]
    blamed.sort(key=lambda row: -row["complaint_share"])
    ranked = {one.aspect: one.stars_lost for one in costly}
    if not (ranked := ranked or {row["aspect"]: figure_in(row, "complaint_share") for row in blamed}):
        return
    top = next(iter(ranked))
    level = [aspect for aspect, figure in ranked.items() if _is_close(ranked[top], figure)]
    named = level[:_MOST_LEVEL]
    names, shares = listed(list(map(spaced, named))), listed([percent(rows[one]["complaint_share"]) for one in named])
    is_corrected, details = "complaint_share" in (rows[top]["corrected"] or ""), []
    headline = f"The most complaints are about {names}, in {shares} of reviews"
    if costly:
        unit, stars = rating_unit(summary.layout.columns.rating_scale), -costly[0].stars_per_complaint.value
        headline = f"What to fix first: complaints about {names}, in {shares} of reviews"
        those = "As read, those" if is_corrected and not costly[0].are_stars_corrected else "Those"
        details.append(
            f"{those} who complain about {spaced(top)} give {number(stars, 1)} {unit} less than similar reviewers "
            "(association, not cause)."
        )
    if problems := _names(summary.entries("complaint", top)[:2]):
        details.append(f"The commonest problems with {spaced(top)}: {problems}.")
    if level[1:]:
        details.append(f"The top {len(level)} aspects are too close to rank.")
    reviews = Counted(rows[top]["complaints"], top, "complaint")
    yield Finding(headline, " ".join(details), "impact" if costly else "aspects", reviews, is_corrected)


def _proposed(summary: Summary) -> Iterator[Finding]:
    new = summary.proposed[:3]
    if new and (new[0].reviews >= _FEWEST_BEHIND or new[0].share.value >= _LEAST_SHARE):
        detail = f"{counted(new[0].reviews, 'review')} tell it, and no problem on the list explains them."
        detail += f" Also proposed: {_names(new[1:])}." if _names(new[1:]) else ""
        reviews = Counted(new[0].reviews, new[0].subject)
        yield Finding(f"A problem that is not on the list yet: {quoted(new[0].name)}", detail, "proposed", reviews)


def _intents(summary: Summary) -> Iterator[Finding]:
    leaving, requests = summary.intent("leaving"), summary.entries("request")
    problems = [problem for problem, _ in summary.told_with("leaving")]
    news = [(leaving, "say that the writer will leave, or has left", "Their commonest problems", problems, "leaving")]
    news += [(top, f"make the request {quoted(top.name)}", "Next", requests[1:], "requests") for top in requests[:1]]
    for one, words, label, others, section in news:
        if one.count >= _FEWEST_BEHIND and one.share.value >= _LEAST_SHARE:
            detail = ", ".join(filter(None, [f"That is {percent(one.share.value)} of reviews", mark(one.share)])) + "."
            detail += f" {label}: {_names(others[:2])}." if _names(others[:2]) else ""
            reviews, is_corrected = Counted(one.reviews, one.subject), bool(one.share.checked_by)
            yield Finding(f"{counted(one.count, 'review')} {words}", detail, section, reviews, is_corrected)


def _names(reasons: list[ReasonStats]) -> str:
    return listed([quoted(one.name) for one in reasons if one.reviews >= FEWEST_REVIEWS])


def _is_close(first: Figure, second: Figure) -> bool:
    """Whether their ranges, taken as independent, cannot tell them apart."""
    return 2 * abs(first.value - second.value) <= hypot(first.high - first.low, second.high - second.low)
