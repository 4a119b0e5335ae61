"""Which reviews a figure counts, in the form that the page's script reads (explorer.js)."""

from dataclasses import dataclass

from markupsafe import Markup

from aspectra.base.periods import Span
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.summary import Summary
from aspectra.report.statistics.term_counts import Term


@dataclass(frozen=True)
class Counted:
    """The reviews that meet all of these conditions."""

    reviews: int  # how many they are
    subject: Subject | Term | str | None = None  # a text is the name of an aspect or parent
    tone: str | None = None  # "complaint" or "praise", about that subject; a topic has its own
    group: tuple[str, str] | None = None  # a column, and a name in it
    span: Span | None = None
    side: int | None = None  # of the comparison
    column: str | None = None  # a text column
    only: str | None = None  # "rated", "low", "high", "unexplained", "seeded", or an intent
    row: int | None = None


class Links:
    def __init__(self, summary: Summary) -> None:
        self._opens = summary.held is not None
        self._subjects: dict[Subject | Term | str | None, str] = {}
        for place, subject in enumerate(summary.subjects):
            self._subjects |= {subject: f"a{place}"} | ({subject.name: f"a{place}"} if subject.name else {})
        self._subjects |= {topic.subject: f"t{place}" for place, topic in enumerate(summary.topics)}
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
        }
        # Users' names are given by their places, so nothing here needs escaping.
        query = "&amp;".join(f"{name}={value}" for name, value in fields.items() if value is not None)
        return Markup(f' data-open="{query}"')
