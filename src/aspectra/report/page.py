"""A summary as one HTML file that loads nothing. Without scripts it lacks only the reviews behind the figures."""

import base64
import hashlib
import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.resources import files
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from aspectra.report import charts, links, sentences, timeline, trust, wording
from aspectra.report.explorer import explorer_data
from aspectra.report.findings import changes_over_time
from aspectra.report.front import front, next_step, trend_words
from aspectra.report.statistics import corrected_impact, groups, impact
from aspectra.report.statistics.quotes import Quote, Quotes
from aspectra.report.statistics.sample import MOST_BYTES
from aspectra.report.statistics.summary import Summary
from aspectra.text.masking import mask
from aspectra.version import __version__

MOST_DETAILED = 60  # aspects with their own charts, terms and quotes: the most mentioned
_ENDING_BYTES = 20_000  # the script, and what else follows the reviews


def render_report(
    summary: Summary, *, title: str, warnings: Sequence[str] = (), account: str = "", to_send: bool = False
) -> str:
    """The whole of report.html. A copy `to_send` has none of the notes that are meant for the analyst."""
    scale = summary.layout.columns.rating_scale
    rows = in_reading_order(summary)
    mentioned = sorted((row for row in rows if row["reviews"]), key=lambda row: -row["reviews"])[:MOST_DETAILED]
    detailed = [row for row in rows if row in mentioned]
    names = [row["aspect"] for row in detailed]
    subjects = [next(one for one in summary.subjects if one.name == name) for name in names]
    drawn = timeline.timeline(summary.trends, scale)
    text_rows = [] if summary.text_columns is None else summary.text_columns.to_dicts()
    opener, quoted = links.Links(summary), set[int]()

    def quotes(choose: Callable[..., list[Quote]], count: int, **having: str) -> list[Quote]:
        found = choose(summary.quotes, count, **having) if summary.quotes else []
        quoted.update(quote.row for quote in found)
        return found

    script = (files("aspectra.report") / "templates" / "explorer.js").read_text("utf-8")
    body = (
        _environment()
        .get_template("report.html")
        .render(
            front=front(summary, title),
            warnings=[mask(warning, keep_names=summary.keep_names) for warning in dict.fromkeys(warnings)],
            account=mask(account, keep_names=True),
            to_send=to_send,
            next_step="" if to_send else f"{trust.standing(summary) * (not summary.is_corrected)} {next_step(summary)}",
            summary=summary,
            columns=summary.layout.columns,
            unit=wording.rating_unit(scale),
            total=summary.overall.row(-1, named=True),
            rows=rows,
            detailed=detailed,
            names=names,
            anchors={name: f"aspect-{place}" for place, name in enumerate(names, 1)},
            sections={f"by {grouping.by}": f"groups-{place}" for place, grouping in enumerate(summary.groupings, 1)},
            timeline=drawn,
            changes=changes_over_time(summary),
            detailed_subjects=subjects,
            by_period=[drawn.rows_of(subject) for subject in subjects] if drawn else [],
            text_cells={(row["column"], row["aspect"]): row for row in text_rows},
            column_name=partial(sentences.column_name, layout=summary.layout),
            link=opener.attribute,
            opens=lambda *conditions, **more: opener.attribute(links.Counted(*conditions, **more)),
            typical=partial(quotes, Quotes.typical),
            at_random=partial(quotes, Quotes.random),
            unexplained=partial(quotes, Quotes.unexplained),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    data, shown = "", 0
    if summary.sample:
        data, shown = explorer_data(summary, summary.sample, quoted, MOST_BYTES - _ENDING_BYTES - len(body.encode()))
    ending = _environment().get_template("ending.html")
    return body + ending.render(data=Markup(data), shown=shown, summary=summary, script=Markup(script))


def in_reading_order(summary: Summary) -> list[dict[str, Any]]:
    """The overall rows, the most mentioned first, with each parent's own children below it."""
    parents = pl.Series("parent", [subject.parent for subject in summary.subjects], dtype=pl.String)
    rows = summary.overall.hstack([parents])[:-1].sort("share", descending=True, maintain_order=True).to_dicts()
    return [own for row in rows if not row["parent"] for own in (row, *_children(rows, row["aspect"]))]


def _children(rows: list[dict[str, Any]], parent: str) -> list[dict[str, Any]]:
    return [row for row in rows if row["parent"] == parent]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("aspectra.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # each template runs once, and optimising takes longer than that
    )
    # Each function of these modules is a filter. The templates name constants by their modules.
    for module in (wording, sentences, trust, charts, links):
        environment.filters |= dict(inspect.getmembers(module, inspect.isfunction))
    environment.filters |= {"thousands": "{:,}".format, "zip": zip, "trend_words": trend_words}
    environment.globals |= {
        "Axis": charts.Axis,
        "version": __version__,
        "impact_limits": impact,
        "group_limits": groups,
    }
    environment.globals |= {"check_limits": corrected_impact, "time_limits": timeline}
    return environment
