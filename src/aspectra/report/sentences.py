"""Changes, differences and comparisons, each as a headline and a sentence with its figures."""

from dataclasses import dataclass

from aspectra.base.chance import Figure
from aspectra.base.tables import Layout
from aspectra.report.links import Counted
from aspectra.report.statistics.comparison import Comparison
from aspectra.report.statistics.groups import Difference
from aspectra.report.statistics.lately import Move
from aspectra.report.statistics.selection import Side
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.trends import Change
from aspectra.report.wording import (
    counted,
    day_name,
    listed,
    name,
    number,
    percent,
    period_name,
    quoted,
    rating_unit,
    signed,
    spaced,
    span_name,
)
from aspectra.text.masking import mask

_INTENTS = {"request": "Requests", "leaving": "Talk of leaving"}
_WINDOWS = {7: "7 days", 30: "30 days", 91: "three months", 365: "twelve months"}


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
    return quoted(str(subject.name)) if subject.is_topic else spaced(subject.name or "")


def side_name(side: Side) -> str:
    if side.span:
        return span_name(side.span)
    label = f"{side.column}={side.name}" if side.column and _is_bare(side.name) else side.name
    return name(mask(label, keep_names=True))


def column_name(column: str, layout: Layout) -> str:
    return spaced(layout.columns.questions.get(column, column))


def tone_of(subject: Subject) -> str | None:
    """What its figures count: complaints about an aspect, and all tellings of a topic."""
    return "complaint" if subject.kind in ("aspect", "parent") else None


def describe_comparison(comparison: Comparison, summary: Summary) -> Finding:
    first, second = (side_name(side) for side in comparison.sides)
    is_time, unit = comparison.sides[0].span is not None, rating_unit(summary.layout.columns.rating_scale)
    moved = next((shift for shift in comparison.shifts if shift.complaints_differ), None)
    complaints = "No aspect's share of complaints differs by more than chance."
    if moved:
        before, after = (percent(share.value) for share in moved.complaint_share)
        complaints = (
            f"The widest clear gap is in complaints about {spaced(moved.aspect)}: {before} of reviews for {first}, "
            f"and {after} for {second}."
        )
    problems = [one for one in comparison.topics if one.beyond_chance and one.subject.tone == "complaint"]
    told = ""
    if problems:
        before, after = percent(problems[0].outside.value), percent(problems[0].inside.value)
        told = f" {subject_name(problems[0].subject)} goes from {before} of reviews to {after}."
    if (rating := comparison.rating) is None:
        headline = f"{second} compared with {first}"
        if moved:
            more = moved.complaint_share[1].value > moved.complaint_share[0].value
            headline = (
                f"{second} has {'more' if more else 'fewer'} complaints about {spaced(moved.aspect)} than {first}"
            )
        return Finding(headline, complaints + told, "comparison")

    before, after = (number(figure.value) for figure in rating.ratings)
    if not rating.beyond_chance:
        headline = f"The difference in rating between {first} and {second} could be chance"
        return Finding(headline, f"It is {before} against {after} {unit}. {complaints}{told}", "comparison")
    if is_time:
        verb = "rose" if rating.change.value > 0 else "fell"
        headline = f"The rating {verb} from {before} in {first} to {after} in {second}"
    else:
        headline = f"{second} is rated {after} {unit}, against {before} for {first}"
    clear = [(one.stars.value, one.aspect) for one in comparison.shifts if one.stars and one.stars_beyond_chance]
    clear.sort(key=lambda part: -abs(part[0]))
    parts = [f"{spaced(aspect)} ({signed(stars)})" for stars, aspect in clear if stars * rating.change.value > 0]
    gap = f"the gap of {signed(rating.change.value)} {unit}"
    if not parts or not rating.rest:
        return Finding(headline, f"No single aspect clearly accounts for {gap}. {complaints}{told}", "comparison")
    detail = (
        f"The clearest part of {gap} goes with what people say about {listed(parts[:2])}. "
        f"All aspects together leave {signed(rating.rest.value)} unexplained."
    )
    return Finding(headline, detail + told, "comparison")


def describe_change(change: Change, summary: Summary) -> Finding:
    assert summary.trends is not None
    period, subject = summary.trends.period, change.subject
    if change.is_step:
        headline = (
            f"{_series(subject)} {'rose' if change.z > 0 else 'fell'} from {period_name(change.span.first, period)} on"
        )
        inside, outside = "since then", "before"
    else:
        first, last = (period_name(day, period) for day in (change.span.first, change.span.last))
        when = f"{'on' if period == 'day' else 'in'} {first}" if first == last else f"from {span_name(change.span)}"
        headline = f"{_series(subject)} {'peaked' if change.z > 0 else 'dipped'} {when}"
        inside, outside = "then", "at other times"
    detail = _against(subject, change.inside, change.outside, change.reviews, (inside, outside), summary)
    return Finding(headline, detail, "trends", _counted(subject, change.reviews, change))


def describe_move(move: Move, summary: Summary) -> Finding:
    contrast, subject = move.contrast, move.contrast.subject
    verb = "rose" if contrast.z > 0 else "fell"
    if not contrast.beyond_chance:
        verb = f"may have {'risen' if contrast.z > 0 else 'fallen'}"
    words = f"since {day_name(move.span.first)}", f"in the {_length(move.before.days)} before"
    detail = _against(subject, contrast.inside, contrast.outside, contrast.counts[0], words, summary)
    headline = f"{_series(subject)} {verb} in the last {_WINDOWS[move.span.days]}"
    return Finding(headline, detail, "lately", _counted(subject, contrast.counts[0], move))


def describe_difference(difference: Difference) -> Finding:
    subject, inside, outside = difference.subject, difference.inside, difference.outside
    group = name(difference.group)
    if _is_bare(group):
        group = f"The group “{spaced(difference.by)}: {group}”"
    elif group.islower():
        group = quoted(group)
    if subject.kind == "all":
        headline = f"{group} gets {'worse' if difference.is_worse else 'better'} comments overall than the rest"
        detail = (
            f"On a scale from −100 (only complaints) to +100 (only praise) it scores {signed(100 * inside.value, 0)}, "
            f"against {signed(100 * outside.value, 0)} for the rest."
        )
    elif subject.is_topic:
        topic = subject_name(subject)
        headline = f"{group} stands out for {topic.lower() if subject.kind == 'intent' else topic}"
        detail = (
            f"It is in {percent(inside.value)} of its {counted(inside.base, 'review')}, "
            f"against {percent(outside.value)} for the rest."
        )
    else:
        more = "more" if difference.is_worse else "fewer"
        headline = f"{group} draws {more} complaints about {subject_name(subject)} than the rest"
        detail = (
            f"Of its {counted(inside.base, 'review')} that mention it, {percent(inside.value)} complain, "
            f"against {percent(outside.value)} for the rest."
        )
    reviews = Counted(difference.reviews, subject, tone_of(subject), group=(difference.by, difference.group))
    return Finding(headline, detail, f"by {difference.by}", reviews)


def _series(subject: Subject) -> str:
    if subject.kind == "all":
        return "The rating"
    if subject.kind == "intent":
        return subject_name(subject)
    return f"{'Mentions of' if subject.is_topic else 'Complaints about'} {subject_name(subject)}"


def _against(
    subject: Subject, inside: Figure, outside: Figure, reviews: int, when: tuple[str, str], summary: Summary
) -> str:
    if subject.kind == "all":
        unit = rating_unit(summary.layout.columns.rating_scale)
        return f"It averages {number(inside.value)} {unit} {when[0]}, against {number(outside.value)} {when[1]}."
    count = "" if summary.layout.columns.weight else f" ({reviews:,} of {inside.base:,})"
    return f"{percent(inside.value)} of reviews {when[0]}{count}, against {percent(outside.value)} {when[1]}."


def _counted(subject: Subject, reviews: int, during: Change | Move) -> Counted:
    if subject.kind == "all":
        return Counted(reviews, span=during.span, only="rated")
    return Counted(reviews, subject, tone_of(subject), span=during.span)


def _length(days: int) -> str:
    if days < 84:
        return counted(days, "day")
    return "year" if days == 365 else "three years" if days == 1096 else counted(round(days / 30.44), "month")


def _is_bare(group: str) -> bool:
    """A value such as "1", "yes" or "(blank)" says nothing without its column."""
    return len(group) <= 3 or not group[0].isalpha() or group.lower() in ("true", "false", "other", "none")
