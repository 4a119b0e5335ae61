"""Works on the reasons of a finished result: finds new ones, edits them, and makes an aspect of one."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from aspectra.advice.key_words import aspect_of
from aspectra.base import folders, notes
from aspectra.base.aspects import Aspect, read_aspects
from aspectra.base.aspects_writer import revised
from aspectra.base.tables import MENTIONS, Layout, Tables
from aspectra.components.reasons.editing import Edits, edited, resolved
from aspectra.components.reasons.grouping import MOST_VECTORS
from aspectra.errors import AspectraError
from aspectra.jobs.reporting import Parts, Report
from aspectra.model.reasons import groups_of, new_reasons, with_groups
from aspectra.model.storage import MANIFEST, Fitted, fingerprint, load_model, save_model
from aspectra.outputs import open_run, read_output
from aspectra.outputs.checkpoints import TABLES
from aspectra.outputs.formats import file_name
from aspectra.report.statistics.reasons import with_new_reasons
from aspectra.report.statistics.summary import Summary

_PLACE = ("row", "column", "start")
_SEEDING_CLAUSES = 20_000


def with_new(report: Report, fitted: Fitted, parts: Parts) -> Report:
    """The report, with the problems that have arisen since the fit. Past a limit it reads a sample.

    The reviews of the fit may be among these, and would drown a rise. So those dated later are also judged alone.
    """
    if groups_of(fitted.pipeline) is None:
        return report
    is_unexplained = (pl.col("sentiment") == "negative") & pl.col("reason").is_null().all().over(_PLACE)
    last_date = pl.lit(fitted.record["sample"].get("last_date"), pl.String).str.to_date()
    counts: Counter[str] = Counter()

    def unexplained() -> Iterator[pl.DataFrame]:
        for part in parts():
            later = part.reviews.filter(pl.col("parsed_date") > last_date)["row"].implode()
            mentions = part.mentions.with_columns(is_marked=pl.col("row").is_in(later))
            own, every = mentions.filter(is_unexplained), mentions.select(*_PLACE, "is_marked").unique()
            counts.update(all=every.height, later=int(every["is_marked"].sum()), unexplained=own.n_unique(_PLACE))
            yield own

    clauses = _sample(unexplained(), 2 * MOST_VECTORS)
    share, is_later = clauses.height / max(counts["unexplained"], 1), clauses["is_marked"].to_numpy()
    scopes = [(np.ones_like(is_later), share * counts["all"]), (is_later, share * counts["later"])]
    found = new_reasons(fitted.pipeline, clauses["text"].to_list(), clauses["row"].to_numpy(), scopes)
    places = clauses.select(_PLACE)
    new = [{"name": name, "mentions": list(map(list, places[own].sort(_PLACE).rows()))} for name, own in found.items()]
    return replace(report, new_reasons=new)


def edited_model(fitted: Fitted, edits: Edits) -> Fitted:
    if (groups := groups_of(fitted.pipeline)) is None:
        raise AspectraError("This model was fitted before there were reasons. Fit it again to get them.")
    return replace(fitted, pipeline=with_groups(fitted.pipeline, edited(groups, edits)))


def edit_model(folder: Path, edits: Edits) -> Fitted:
    fitted = edited_model(load_model(folder), edits)
    save_model(fitted, folder, overwrite=True)
    return fitted


def edited_result(
    fitted: Fitted | None, report: Report, parts: Parts, layout: Layout, edits: Edits
) -> tuple[Fitted | None, Report, Parts]:
    """All three with the edits. `fitted` is the model that made the tables, where it is at hand."""
    stored = groups.names if fitted and (groups := groups_of(fitted.pipeline)) else ()
    tones = _tones(report.summary(parts, layout))
    exact = resolved(edits, [*tones, *stored])
    praises: dict[str, bool] = {}
    for old, tone in tones.items():
        if (name := exact.get(old, old)) and praises.setdefault(name, tone == "praise") != (tone == "praise"):
            raise AspectraError(f"{name!r} would name both praise and a complaint or request. Give them two names.")
    if fitted and stored:
        fitted = edited_model(fitted, {old: new for old, new in exact.items() if old in stored})
    new = [{**one, "name": name} for one in report.new_reasons if (name := exact.get(one["name"], one["name"]))]

    def renamed() -> Iterator[Tables]:
        return (replace(one, mentions=one.mentions.with_columns(pl.col("reason").replace(exact))) for one in parts())

    return fitted, replace(report, new_reasons=new), renamed


def edit_output(folder: Path, edits: Edits) -> Summary:
    """Rewrite the tables, the report and the folder's own model, all or none."""
    with open_run(folder, format=read_output(folder).record["format"], overwrite=True) as run:
        output, model = read_output(folder), folder / "model"
        record, layout = output.record, output.layout
        for name in (file_name(table, record["format"]) for table in TABLES):
            if (folder / name).stat().st_size != record["file_sizes"].get(name):
                raise AspectraError(
                    f"{folder / name} has been saved by another program, and writing it anew would undo those "
                    "changes. Edit the reasons of the model instead, and apply it into a new folder."
                )
        is_own = (model / MANIFEST).is_file() and fingerprint(model) == record["model"]["fingerprint"]
        fitted, report = load_model(model) if is_own else None, Report.stored_in(record)
        fitted, report, parts = edited_result(fitted, report, output.parts, layout, edits)
        key = os.urandom(8).hex()  # nothing that an earlier run left belongs to this one
        if fitted:
            save_model(fitted, staged := run.model_folder(key), overwrite=False)
            record = record | {"model": record["model"] | {"fingerprint": fingerprint(staged)}}
        run.start(key, layout, record["counts"]["reviews"])
        for part in parts():
            run.add(part)
        summary = report.summary(run.parts, layout)
        run.finish(summary=summary.table, report=report.page(summary), record=record | report.record)
    if not fitted:
        notes.inform("The model that made this output is not in it. For later runs, make the same edits in the model.")
    return summary


def as_aspect(reason: str, report: Report, parts: Parts, language: str) -> Aspect:
    def mentions() -> Iterator[pl.DataFrame]:
        return (part.mentions for part in with_new_reasons(parts(), report.new_reasons))

    names = {name for frame in mentions() for name in frame["reason"].drop_nulls().unique()}
    (name,) = resolved({reason: None}, sorted(names))
    is_told = (pl.col("reason") == name).any().over(_PLACE)
    clauses = _sample((frame.with_columns(is_marked=is_told) for frame in mentions()), _SEEDING_CLAUSES)
    told, others = clauses.filter(is_marked=True), clauses.filter(is_marked=False)
    return aspect_of(name, told["text"].to_list(), others["text"].to_list(), language)


def add_aspect(path: Path, aspect: Aspect) -> None:
    """To the user's aspects file, whose other lines stay as they are."""
    aspects = read_aspects(path)
    if aspect.name.casefold() in {one.name.casefold() for one in aspects}:
        raise AspectraError(f"{path} already has an aspect {aspect.name!r}.")
    folders.write_atomically(path, revised(path.read_bytes(), [*aspects, aspect], {}))


def _tones(summary: Summary) -> Mapping[str, str]:
    return {topic.name: tone for tone in ("complaint", "request", "praise") for topic in summary.reasons(tone)}


def _sample(mentions: Iterable[pl.DataFrame], count: int) -> pl.DataFrame:
    """At most so many distinct clauses, in an order that is as good as random and depends on their places alone.

    Each keeps its `text`, and the caller's column `is_marked`.
    """
    kept = MENTIONS.to_frame().select(*_PLACE, "text", is_marked=False, lot=pl.lit(0, pl.UInt64)).clear()
    for frame in mentions:
        clauses = frame.select(*_PLACE, "text", "is_marked").unique(_PLACE, keep="first", maintain_order=True)
        places = (clauses["row"].to_numpy() * 100_003 + clauses["start"].to_numpy()).astype(np.uint64)
        clauses = clauses.with_columns(lot=places * np.uint64(0x9E3779B97F4A7C15))  # Fibonacci hashing
        kept = pl.concat([kept, clauses]).sort("lot", maintain_order=True).head(count)
    return kept
