"""Edits the reasons of a model or of a finished result, together with their file, and makes an aspect of one."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from aspectra.base import folders, notes
from aspectra.base.aspects import Aspect, read_aspects
from aspectra.base.aspects_writer import revised
from aspectra.base.reason_edits import Edits, edited, find_statement, resolved
from aspectra.base.reasons import KINDS, Reason, read_reasons
from aspectra.base.reasons_writer import revised_reasons
from aspectra.base.tables import Layout, ReasonInfo, Tables
from aspectra.components.reasons.component import Entry, Reasons, renamed_entries
from aspectra.components.reasons.detector import Detector
from aspectra.errors import AspectraError
from aspectra.jobs.index import INDEX, read_index, write_index
from aspectra.jobs.reason_lists import beside
from aspectra.jobs.reporting import Parts, Report
from aspectra.model.storage import MANIFEST, Fitted, fingerprint, load_model, save_model
from aspectra.outputs import Description, Output, open_run, read_output
from aspectra.outputs.checkpoints import TABLES
from aspectra.outputs.formats import file_name
from aspectra.report.statistics.summary import Summary

Names = Mapping[str, str | None]  # edits, spelt exactly


def edited_model(fitted: Fitted, edits: Edits) -> Fitted:
    reasons, listed = fitted.pipeline[Reasons], fitted.reasons
    if reasons.matcher is None:
        raise AspectraError("This model was fitted before there were reasons. Fit it again to get them.")
    names = resolved(edits, [entry.statement for entry in reasons.shown()])
    listed = listed and replace(listed, reasons=edited(listed.reasons, names), path=None)
    return replace(fitted, pipeline=fitted.pipeline.with_component(reasons.renamed(names)), reasons=listed)


def edit_model(folder: Path, edits: Edits) -> Fitted:
    fitted = edited_model(before := load_model(folder), edits)
    names = resolved(edits, [entry.statement for entry in before.pipeline[Reasons].shown()])
    change = _file_change(file_beside(folder), names)
    save_model(fitted, folder, overwrite=True)
    _write(change)
    return fitted


def edited_result(
    fitted: Fitted | None, report: Report, parts: Parts, layout: Layout, edits: Edits
) -> tuple[Fitted | None, Report, Parts, Layout, Names]:
    """All of them with the edits. `fitted` is the model that made the tables, where it is at hand."""
    summary, stored = report.summary(parts, layout), fitted.pipeline[Reasons].shown() if fitted else []
    told = [Entry(statement=one.name, kind=kind) for kind in KINDS for one in summary.reasons(kind)]
    listed = [Entry(statement=name, kind=one.kind, aspect=one.aspect) for name, one in layout.reasons.items()]
    entries = list({entry.statement: entry for entry in (*told, *stored, *listed)}.values())
    names = resolved(edits, [entry.statement for entry in entries])
    renamed_entries(entries, names)  # refuses praise that is joined to a complaint
    if fitted and stored:
        fitted = edited_model(fitted, {one.statement: names[one.statement] for one in stored if one.statement in names})
    shown = {
        one.statement: ReasonInfo(one.kind, one.aspect) for one in renamed_entries(listed, names) if not one.hidden
    }
    new = [{**one, "name": name} for one in report.new_reasons if (name := names.get(one["name"], one["name"]))]

    def renamed() -> Iterator[Tables]:
        return (replace(one, mentions=one.mentions.with_columns(pl.col("reason").replace(names))) for one in parts())

    return fitted, replace(report, new_reasons=new), renamed, replace(layout, reasons=shown), names


def edit_output(folder: Path, edits: Edits) -> Summary:
    """Rewrite the tables, the report and the folder's own model, all or none, and then the reasons file."""
    with open_run(folder, format=read_output(folder).record["format"], overwrite=True) as run:
        output, model = read_output(folder), folder / "model"
        record = output.record
        for name in (file_name(table, record["format"]) for table in TABLES):
            if (folder / name).stat().st_size != record["file_sizes"].get(name):
                raise AspectraError(
                    f"{folder / name} has been saved by another program, and writing it anew would undo those "
                    "changes. Edit the reasons of the model instead, and apply it into a new folder."
                )
        fitted, report = own_model(output), Report.of(output)
        fitted, report, parts, layout, names = edited_result(fitted, report, output.parts, output.layout, edits)
        change = _file_change(file_of(folder, record), names)
        index = read_index(folder).renamed(names) if (folder / INDEX).exists() else None
        key = os.urandom(8).hex()  # nothing that an earlier run left belongs to this one
        if fitted:
            save_model(fitted, staged := run.model_folder(key), overwrite=False)
            record = record | {"model": record["model"] | {"fingerprint": fingerprint(staged)}}
        run.start(key, layout, record["counts"]["reviews"])
        for part in parts():
            run.add(part)
        summary = report.summary(run.parts, layout)
        page, add_index = report.page(summary), partial(write_index, index)
        run.finish(lambda: Description(summary.table, page, record | report.record, add_index))
        _write(change)
    if not fitted:
        notes.inform(f"The model that made this output is not in {model}. For later runs, make the same edits in it.")
    return summary


def own_model(output: Output) -> Fitted | None:
    """The model that made an output, if that holds it."""
    model = output.folder / "model"
    is_own = (model / MANIFEST).is_file() and fingerprint(model) == output.record["model"]["fingerprint"]
    return load_model(model) if is_own else None


def known_reasons(fitted: Fitted | None, report: Report, layout: Layout, file: Path | None = None) -> list[Reason]:
    """A result's reasons, each as fully as it is known: by its file, its proposal, its model or its statement alone."""
    found = {name: Reason(name, kind=one.kind) for name, one in layout.reasons.items()}
    if fitted:
        found |= {one.statement: one for one in stored_reasons(fitted)}
    for proposal in report.new_reasons:
        found[proposal["name"]] = read_reasons({proposal["name"]: proposal.get("entry")})[0]
    listed = read_reasons(file) if file else fitted.reasons.reasons if fitted and fitted.reasons else ()
    return list((found | {one.statement: one for one in listed}).values())


def stored_reasons(fitted: Fitted) -> tuple[Reason, ...]:
    """A model's reasons with their seeds, where it has any. Of their examples it keeps only vectors."""
    reasons, found = fitted.pipeline[Reasons], dict[str, Reason]()
    seeded = reasons.matcher.seeds.seeds.aspects if isinstance(reasons.matcher, Detector) else ()
    for number, entry in enumerate(reasons.entries):
        plain = Reason(entry.statement, kind=entry.kind, aspect=entry.aspect, hidden=entry.hidden)
        reason, own = found.get(entry.statement, plain), seeded[number] if seeded else Aspect("", ())
        seeds, exclude = sorted({*reason.seeds, *own.seeds}), sorted({*reason.exclude, *own.exclude})
        found[entry.statement] = replace(reason, seeds=tuple(seeds), exclude=tuple(exclude))
    return tuple(reason for statement, reason in sorted(found.items()) if statement)


def model_reasons(folder: Path) -> list[Reason]:
    fitted = load_model(folder)
    listed = read_reasons(file) if (file := file_beside(folder)) else ()
    return list({one.statement: one for one in (*stored_reasons(fitted), *listed)}.values())


def output_reasons(output: Output) -> list[Reason]:
    file = file_of(output.folder, output.record)
    known = known_reasons(own_model(output), Report.stored_in(output.record), output.layout, file)
    summary, listed = (
        Report.stored_in(output.record).summary(output.parts, output.layout),
        {one.statement for one in known},
    )
    told = [Reason(one.name, kind=kind) for kind in KINDS for one in summary.reasons(kind)]
    return [*known, *(one for one in told if one.statement not in listed)]


def as_aspect(statement: str, reasons: Sequence[Reason]) -> Aspect:
    """The whole entry. An aspect has no examples, so those join the statement in its description."""
    statement = find_statement(statement, (one.statement for one in reasons))
    parts = [part for one in reasons if one.statement == statement for part in one.parts()]
    texts = dict.fromkeys([statement, *(text for part in parts for text in (part.statement, *part.examples))])
    return Aspect(
        statement,
        tuple(sorted({seed.text: seed for part in parts for seed in part.seeds}.values())),
        tuple(sorted({word for part in parts for word in part.exclude})),
        " ".join(text if text[-1] in ".!?" or len(texts) == 1 else f"{text}." for text in texts),
    )


def add_aspects(path: Path, added: Sequence[Aspect]) -> None:
    """To the user's aspects file, whose other lines stay as they are."""
    aspects = read_aspects(path)
    if taken := {one.name.casefold() for one in aspects} & {one.name.casefold() for one in added}:
        raise AspectraError(f"{path} already has an aspect {min(taken)!r}.")
    folders.write_atomically(path, revised(path.read_bytes(), [*aspects, *dict.fromkeys(added)], {}))


def file_beside(model: Path) -> Path | None:
    return path if (path := beside(model)).is_file() else None


def file_of(folder: Path, record: Mapping[str, object]) -> Path | None:
    """The reasons file that a run was made from, if it is still there."""
    name = record.get("reasons_file")
    return folder / name if isinstance(name, str) and (folder / name).is_file() else None


def _file_change(path: Path | None, names: Names) -> tuple[Path, bytes] | None:
    """The file with the edits of those reasons that it holds."""
    reasons = read_reasons(path) if path else ()
    own = {one.statement: names[one.statement] for one in reasons if one.statement in names}
    if not (path and own):
        return None
    folders.check_writable(path.parent)
    renamed = {old: new for old, new in own.items() if new and new != old}
    return path, revised_reasons(path.read_bytes(), edited(reasons, own), renamed)


def _write(change: tuple[Path, bytes] | None) -> None:
    if change:
        folders.write_atomically(*change)
        notes.inform(f"Made the same edits in {os.path.normpath(change[0])}.")
