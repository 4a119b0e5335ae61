"""A contrast between two sets of reviews, as a headline and a sentence with its figures."""

from dataclasses import dataclass

from aspectra.base.chance import Figure
from aspectra.base.tables import Layout
from aspectra.report.links import Counted, counted_in
from aspectra.report.statistics.comparison import Comparison
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.selection import Side
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.writers import FEW_EARLY
from aspectra.report.wording import (
    counted,
    day_name,
    listed,
    name,
    number,
    percent,
    quoted,
    rating_unit,
    signed,
    spaced,
    span_name,
)
from aspectra.text.masking import mask

_INTENTS = {"request": "Requests", "leaving": "Talk of leaving"}
_LATELY = {7: "7 days", 30: "30 days", 91: "three months", 365: "twelve months"}


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str
    section: str  # where its figures are
    counted: Counted | None = None
    is_corrected: bool = False  # its shares, by checks


def subject_name(subject: Subject) -> str:
    if subject.kind == "intent":
        return _INTENTS[str(subject.name)]
    return quoted(str(subject.name)) if subject.is_reason else spaced(subject.name or "")


def series_name(subject: Subject) -> str:
    """What is compared about it."""
    if subject.kind in ("all", "intent"):
        return subject_name(subject) or "The rating"
    return f"{'Mentions of' if subject.is_reason else 'Complaints about'} {subject_name(subject)}"


def side_name(side: Side) -> str:
    if side.span:
        return span_name(side.span)
    label = f"{side.column}={side.name}" if side.column and _is_bare(side.name) else side.name
    return name(mask(label, keep_names=True))


def column_name(column: str, layout: Layout) -> str:
    return spaced(layout.columns.questions.get(column, column))


def caution(contrast: Contrast, layout: Layout) -> str:
    """Why a change may not be what it seems, or nothing."""
    if contrast.caution == FEW_EARLY:
        return f"This rests on {contrast.outside.base:,} early reviews, whose writers may not be like the later ones."
    if contrast.caution:
        column = quoted(column_name(contrast.caution, layout))
        return f"The writers changed too: they differ in {column}, which may account for this."
    return ""


def describe(contrast: Contrast, summary: Summary) -> Finding:
    """A change over time, or a group against the rest."""
    if contrast.pair.group:
        return _difference(contrast, *contrast.pair.group)
    span, baseline, rises = contrast.pair.span, contrast.pair.baseline, contrast.z > 0
    assert span
    if not baseline:
        news, when = f"{'peaked' if rises else 'dipped'} ({span_name(span)})", ("then", "at other times")
    else:
        news = ("fell", "rose")[rises] if contrast.beyond_chance else f"may have {('fallen', 'risen')[rises]}"
        lately = contrast.pair.kind == "lately"
        news += f" in the last {_LATELY[span.days]}" if lately else f" from {day_name(span.first)} on"
        when = f"since {day_name(span.first)}", f"from {day_name(baseline.first)} until then" if lately else "before"
    inside, outside = (_figure(contrast, side, summary.layout) for side in (0, 1))
    detail = f"{inside} {when[0]}, against {outside} {when[1]}. {caution(contrast, summary.layout)}"
    return Finding(f"{series_name(contrast.subject)} {news}", detail.strip(), "trends", counted_in(contrast))


def clearest_gaps(comparison: Comparison) -> list[Contrast]:
    """The widest gap beyond chance among the aspects, and that among the problems."""
    problems = [one for one in comparison.reasons if one.subject.tone == "complaint"]
    return [one for own in (comparison.complaints, problems) for one in [one for one in own if one.beyond_chance][:1]]


def describe_comparison(comparison: Comparison, summary: Summary) -> Finding:
    (first, second), layout, rating = map(side_name, comparison.sides), summary.layout, comparison.rating
    gaps = clearest_gaps(comparison)
    details = [
        f"{series_name(one.subject)} go from {percent(one.outside.value)} of reviews to {percent(one.inside.value)}."
        for one in gaps
    ] or ["No share of complaints differs by more than chance."]
    headline, leading = f"No clear difference between {first} and {second}", gaps[0] if gaps else None
    if rating and rating.ratings.beyond_chance:
        leading, unit = rating.ratings, rating_unit(layout.columns.rating_scale)
        before, after = number(leading.outside.value), number(leading.inside.value)
        headline = f"{second} is rated {after} {unit}, against {before} for {first}"
        if comparison.sides[0].span:
            headline = (
                f"The rating {'rose' if leading.z > 0 else 'fell'} from {before} in {first} to {after} in {second}"
            )
        parts = [(one, rating.parts[one].value) for one in rating.clear]
        if named := [f"{subject_name(one)} ({signed(part)})" for one, part in parts if part * leading.gap > 0][:2]:
            details.insert(0, f"The clearest part of the gap of {signed(leading.gap)} goes with {listed(named)}.")
    elif leading:
        what = "mentions of" if leading.subject.is_reason else "complaints about"
        headline = f"{second} has {'more' if leading.z > 0 else 'fewer'} {what} {subject_name(leading.subject)}"
        headline += f" than {first}"
    cautions = [caution(one, layout) for one in (leading, *gaps) if one and one.caution][:1]
    headline += ", but the writers changed" * bool(leading and leading.caution)
    return Finding(headline, " ".join(details + cautions), "comparison")


def _difference(contrast: Contrast, by: str, group: str) -> Finding:
    subject, inside, outside, group = contrast.subject, contrast.inside, contrast.outside, name(group)
    group = f"The group “{spaced(by)}: {group}”" if _is_bare(group) else quoted(group) if group.islower() else group
    reviews, rest = counted(inside.base, "review"), f"against {percent(outside.value)} for the rest."
    if subject.kind == "all":
        headline = f"{group} gets {'worse' if contrast.is_worse else 'better'} comments overall than the rest"
        detail = (
            f"On a scale from −100 (only complaints) to +100 (only praise) it scores {signed(100 * inside.value, 0)}, "
            f"against {signed(100 * outside.value, 0)} for the rest."
        )
    elif subject.is_reason:
        what = subject_name(subject)
        headline = f"{group} stands out for {what.lower() if subject.kind == 'intent' else what}"
        detail = f"It is in {percent(inside.value)} of its {reviews}, {rest}"
    else:
        more = "more" if contrast.is_worse else "fewer"
        headline = f"{group} draws {more} complaints about {subject_name(subject)} than the rest"
        detail = f"Of its {reviews} that mention it, {percent(inside.value)} complain, {rest}"
    return Finding(headline, detail, f"by {by}", counted_in(contrast))


def _figure(contrast: Contrast, side: int, layout: Layout) -> str:
    figure: Figure = (contrast.inside, contrast.outside)[side]
    value = percent(figure.value)
    if contrast.subject.kind == "all":
        value = f"{number(figure.value)} {rating_unit(layout.columns.rating_scale)}"
    return f"{value} {'in' if contrast.subject.kind == 'all' else 'of'} {counted(figure.base, 'review')}"


def _is_bare(group: str) -> bool:
    """A value such as "1", "yes" or "(blank)" says nothing without its column."""
    return len(group) <= 3 or not group[0].isalpha() or group.lower() in ("true", "false", "other", "none")
