"""Which reviews a figure counts, in the form that the page's script reads (explorer.js)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from aspectra.base.periods import Span
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.term_counts import Term


@dataclass(frozen=True)
class Counted:
    """The reviews that meet all of these conditions."""

    reviews: int  # how many they are
    subject: Subject | Term | str | None = None  # a text is the name of an aspect or parent
    tone: str | None = None  # "complaint" or "praise", about that subject; a reason has its own
    group: tuple[str, str] | None = None  # a column, and a name in it
    span: Span | None = None
    side: int | None = None  # of the comparison
    column: str | None = None  # a text column
    only: str | None = None  # "rated", "low", "high", "unexplained", "seeded", or an intent
    row: int | None = None
    without: Sequence[Subject] = ()  # reasons that they do not tell


def counted_as(subject: Subject | None, reviews: int, **conditions: Any) -> Counted:
    """Those behind a subject's usual figure: a reason's share, an aspect's complaints, or the rating of all."""
    if subject and subject.kind == "all":
        return Counted(reviews, only="rated", **conditions)
    return Counted(reviews, subject, "complaint" if subject and not subject.is_reason else None, **conditions)


def counted_in(contrast: Contrast) -> Counted:
    """Those inside a change over time, or in a group that differs."""
    if contrast.measure == "net_sentiment":
        return Counted(contrast.counts[0], contrast.subject, group=contrast.pair.group)
    return counted_as(contrast.subject, contrast.counts[0], span=contrast.pair.span, group=contrast.pair.group)


class Links:
    def __init__(self, summary: Summary) -> None:
        self._opens = summary.sample is not None
        self._subjects: dict[Subject | Term | str | None, str] = {}
        for place, subject in enumerate(summary.subjects):
            self._subjects |= {subject: f"a{place}"} | ({subject.name: f"a{place}"} if subject.name else {})
        self._subjects |= {reason.subject: f"r{place}" for place, reason in enumerate(summary.reason_stats)}
        self._subjects |= {term: f"w{place}" for place, term in enumerate(summary.vocabulary.terms)}
        self._groups = {
            (grouping.by, name): f"{column}.{place}"
            for column, grouping in enumerate(summary.groupings)
            for place, name in enumerate(grouping.names)
        }
        self._columns = {column: place for place, column in enumerate(summary.layout.columns.all_text)}

    def attribute(self, counted: Counted | None) -> Markup:
        """What makes an element open these reviews; nothing if there are none to show."""
        if not (self._opens and counted and counted.reviews):
            return Markup()
        fields = {
            "n": counted.reviews,
            "s": None if counted.subject is None else self._subjects[counted.subject],
            "t": counted.tone,
            "g": counted.group and self._groups[counted.group],
            "d": counted.span and f"{counted.span.first}..{counted.span.last}",
            "side": counted.side,
            "c": None if counted.column is None else self._columns[counted.column],
            "only": counted.only,
            "row": counted.row,
            "not": ",".join(self._subjects[reason][1:] for reason in counted.without) or None,
        }
        # Users' names are given by their places, so nothing here needs escaping.
        query = "&amp;".join(f"{name}={value}" for name, value in fields.items() if value is not None)
        return Markup(f' data-open="{query}"')
