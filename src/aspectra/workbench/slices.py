"""What the filters of Mentions leave, to take away: as a table, or as a report of a full run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

import polars as pl
from pydantic import BaseModel, Field

from aspectra.base.folders import temporary_folder
from aspectra.base.tables import GENERAL, Columns, Layout, Tables, distinct_names, in_columns
from aspectra.errors import AspectraError
from aspectra.jobs.reporting import Report
from aspectra.outputs import read_output
from aspectra.outputs.csv_files import write_csv
from aspectra.outputs.finished import Output
from aspectra.outputs.workbook import check_cells, check_rows, write_workbook
from aspectra.report.statistics.selection import View
from aspectra.workbench.browsing import matches
from aspectra.workbench.filters import GROUP, Filter, facts_of
from aspectra.workbench.preview import Preview
from aspectra.workbench.project import Project
from aspectra.workbench.work import PRIVATE

_EXPORTED = ("text", "aspect", "sentiment", "opinion", "reason", "intent", "column")


class Export(BaseModel):
    source: Literal["sample", "results"]
    format: Literal["csv", "xlsx"]


class Reporting(BaseModel):
    format: Literal["html", "pptx"]
    title: str = Field("", max_length=200)
    quotes: bool = True
    keep_names: bool = False
    compare: str | None = None  # an export, to set against the others


def export(project: Project, preview: Preview, query: Filter, wanted: Export) -> bytes:
    """A row for each mention, with its review's facts and whole text."""
    if wanted.source == "sample":
        material = preview.material
        cells = material.sample.cells.get_column
        mentions = matches(preview, query)
        listed = _listed(mentions, material.facts, cells, material.columns)
        frames = [listed.with_columns(row=material.numbers.gather(listed["row"]))]
    else:
        frames = list(_listed_in_run(_output(project, query), query))
    with temporary_folder(project.path(PRIVATE)) as staged:
        if wanted.format == "csv":
            write_csv(staged / "list", frames[0].schema, frames)
        else:
            check_rows(sum(map(len, frames)))
            for frame in frames:
                check_cells("mentions", frame)
            write_workbook(staged / "list", {"mentions": (frames[0].schema, frames)})
        return (staged / "list").read_bytes()


def report_on(project: Project, query: Filter, wanted: Reporting) -> bytes:
    """Of the reviews of the last run that fit, with all that they say. The report names the slice in each finding."""
    output = _output(project, query)
    layout, parts, report = output.layout, output.parts, Report.of(output)
    report = replace(
        report, title=wanted.title.strip() or report.title, no_quotes=not wanted.quotes, keep_names=wanted.keep_names
    )
    view = view_of(query, layout)
    if wanted.compare:
        view = replace(view, compare=(f"source!={wanted.compare}", f"source={wanted.compare}"))
    if about := _about(query):
        (column,) = distinct_names(["mention"], set(layout.reviews_schema))
        layout = replace(layout, input_columns=(*layout.input_columns, column))
        parts, view = (
            partial(_marked, output, query, layout, about),
            replace(view, where=(*view.where, f"{column}={about}")),
        )
        report = replace(
            report.without_checks(), answers=()
        )  # checks cannot correct a slice that the model's own answers chose
    summary = report.summary(parts, layout, view)
    return report.slides(summary) if wanted.format == "pptx" else report.page(summary, to_send=True).encode()


def view_of(query: Filter, layout: Layout) -> View:
    """The filters that are about whole reviews."""
    where = [f"{column}={value}" for column, value in query.groups.items()]
    if query.rating is not None:
        where.append(f"{layout.columns.rating or 'rating'}={query.rating:.15g}")
    since, until = (day.isoformat() if day else None for day in (query.since, query.until))
    return View(where=tuple(where), since=since, until=until)


def _about(query: Filter) -> str:
    """The filters that are about mentions, in words."""
    quoted = [f"“{text.strip()}”" for text in (query.reason, query.term, query.text) if text.strip()]
    aspect = "no aspect" if query.aspect == GENERAL else query.aspect
    return " ".join(filter(None, [query.sentiment, aspect, query.intent, *quoted, query.only and "without a seed"]))


def _marked(output: Output, query: Filter, layout: Layout, about: str) -> Iterator[Tables]:
    """With one more column of the input, which holds `about` for the reviews that have such a mention."""
    for part in output.parts():
        has_one = part.reviews["row"].is_in(query.of_mentions(part.mentions, part.terms.clone)["row"].implode())
        marks = pl.select(pl.when(has_one).then(pl.lit(about)).alias(layout.input_columns[-1])).to_series()
        yield replace(part, reviews=in_columns(part.reviews.with_columns(marks), layout.reviews_schema))


def _output(project: Project, query: Filter) -> Output:
    if query.only in ("came", "went", "nearly"):
        raise AspectraError("A run knows nothing of single edits. Set Show to All first.")
    return read_output(project.current_results())


def _columns_of(part: Tables, layout: Layout) -> Callable[[str], pl.Series]:
    names = layout.names_in_reviews
    return lambda name: part.reviews.get_column(names[name])


def _listed_in_run(output: Output, query: Filter) -> Iterator[pl.DataFrame]:
    columns = output.layout.columns
    for part in output.parts():
        cells = _columns_of(part, output.layout)
        facts = facts_of(cells, columns, *part.reviews["row", "parsed_rating", "parsed_date"])
        mentions = part.mentions.filter(pl.col("row").is_in(query.of_reviews(facts)["row"].implode()))
        yield _listed(query.of_mentions(mentions, part.terms.clone), facts, cells, columns)


def _listed(
    mentions: pl.DataFrame, facts: pl.DataFrame, cells: Callable[[str], pl.Series], columns: Columns
) -> pl.DataFrame:
    places = facts["row"].search_sorted(mentions["row"])
    review = pl.repeat(None, mentions.height, dtype=pl.String, eager=True)
    for name in columns.all_text:
        review = cells(name).gather(places).zip_with(mentions["column"] == name, review)
    own = {"id": cells(columns.id).gather(places)} if columns.id else {}
    own |= {name: facts[name].gather(places) for name in ("rating", "date") if getattr(columns, name)}
    own |= {name: mentions[name] for name in ("row", *_EXPORTED)} | {"review": review}
    names = zip(distinct_names(columns.by, set(own)), columns.by, strict=True)
    return pl.DataFrame({new: facts[GROUP + name].gather(places) for new, name in names} | own)
