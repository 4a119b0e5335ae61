"""What the command prints. Users' text is never markup or a control sequence here."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from aspectra.report.statistics.summary import Summary

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FIGURES = ("reviews", "share", "complain", "praise")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def show(text: str, *, wrap: bool = False) -> None:
    """Print a result on stdout. Unless `wrap`, a line stays whole, so that a path in it can be copied."""
    _console().print(printable(text), soft_wrap=not wrap)


def show_marked(text: str, start: int, end: int) -> None:
    """With a span of it underlined."""
    marked = Text(printable(re.sub("[\t\r]", " ", text)))
    marked.stylize("bold underline", start, end)
    _console().print(marked)


def show_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], *, figures: Collection[str] = (), has_total: bool = False
) -> None:
    """The columns named in `figures` stand to the right and stay whole. The others are folded to fit the terminal."""
    table = Table(box=box.SIMPLE, padding=(0, 1, 0, 0), show_edge=False)
    for name in header:
        table.add_column(name, justify="right" if name in figures else "left", no_wrap=name in figures, overflow="fold")
    for number, row in enumerate(rows, start=1):
        table.add_row(*map(printable, row), end_section=has_total and number == len(rows) - 1)
    _console().print(table, "")


def show_summary(summary: "Summary", report: Path) -> None:
    from aspectra.report.front import left_out, next_step, step, trend_words
    from aspectra.report.trust import mark, standing
    from aspectra.report.wording import counted, percent, percent_range, statement

    show(counted(summary.reviews, "review"))
    for sentence in left_out(summary):
        show(sentence, wrap=True)
    rows = [(aspect, f"{reviews:,}", *map(percent, shares)) for aspect, reviews, *shares in summary.overview.rows()]
    show_table(("aspect", *_FIGURES), rows, figures=_FIGURES)
    problems = []
    for one in summary.top_problems:
        trend = trend_words(summary.trend(one.subject))[0].replace("*", ", but the writers changed")
        notes = "; ".join(filter(None, [trend if summary.trends else "", mark(one.share)]))
        problems.append(
            (statement(one.name), f"{one.count:,}", percent(one.share.value), percent_range(one.share), notes)
        )
    if problems:
        show_table(("problem", "reviews", "share", "range", ""), problems, figures=(*_FIGURES, "range"))
    show(f"{step(summary)} {next_step(summary)}", wrap=True)
    show(standing(summary) + " Their numbers of reviews are as read." * summary.is_corrected, wrap=True)
    show(f"Report: {report}")


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)
