"""`aspectra reasons`: lists and edits the reasons of an output or a model. Heavy imports wait until it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aspectra.cli.terminal import show, show_table
from aspectra.errors import AspectraError

if TYPE_CHECKING:
    from aspectra.model.pipeline import Pipeline
    from aspectra.report.statistics.summary import Summary

_TONES = ("complaint", "request", "praise")
Names = list[str] | None


def reasons(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="An output folder, or a model.")],
    rename: Annotated[Names, typer.Option(metavar="OLD=NEW", help="Give a reason another name; repeatable.")] = None,
    join: Annotated[
        Names, typer.Option(metavar="A;B", help="Count these as one, named as the first; repeatable.")
    ] = None,
    hide: Annotated[Names, typer.Option(metavar="NAME", help="Take a reason away; repeatable.")] = None,
    to_aspect: Annotated[Names, typer.Option(metavar="NAME", help="Add this reason to --aspects; repeatable.")] = None,
    aspects: Annotated[Path | None, typer.Option(metavar="FILE", help="The aspects file to add it to.")] = None,
    accept: Annotated[
        Names, typer.Option(metavar="NAME", help="Put a proposed problem on the list; repeatable.")
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The reasons file or model that gets it, if not the run's own file."),
    ] = None,
    to_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all the reasons as a new reasons file.")
    ] = None,
) -> None:
    """List the reasons. Rename, join or hide some without analysing again, accept a new one, or make one an aspect."""
    edits = _edits(rename or [], join or [], hide or [])
    if bool(to_aspect) != (aspects is not None) or (to_aspect and edits):
        raise AspectraError("--to-aspect NAME goes with --aspects FILE, which it adds to, and with no other option.")
    if into and not accept:
        raise AspectraError("--into PATH goes with --accept NAME.")
    if sum(map(bool, (edits, to_aspect, accept, to_file))) > 1:
        raise AspectraError("Give --accept and --to-file each in a command of its own.")
    from aspectra.jobs import reason_copies
    from aspectra.jobs import reasons as job
    from aspectra.jobs.reporting import Report
    from aspectra.model.storage import MANIFEST, load_model
    from aspectra.outputs import read_output

    is_model = (folder / MANIFEST).exists()
    if to_aspect and aspects:
        known = job.model_reasons(folder) if is_model else job.output_reasons(read_output(folder))
        job.add_aspects(aspects, added := [job.as_aspect(name, known) for name in to_aspect])
        for aspect in added:
            seeds = ", ".join(seed.text for seed in aspect.seeds) or "none, so it rests on its description"
            show(f"Added {aspect.name!r} to {aspects}. Its seeds: {seeds}. Analyse again to count it.", wrap=True)
    elif accept:
        if is_model:
            raise AspectraError(f"A model has no proposals. Name the output that shows them, and add --into {folder}.")
        accepted, target = reason_copies.accept(read_output(folder), accept, into)
        then = "Apply it again" if target.is_dir() else f"Analyse again with --reasons {target}"
        show(
            f"Added {', '.join(repr(one.statement) for one in accepted)} to {target}. {then} to count that.", wrap=True
        )
    elif to_file:
        entries = job.model_reasons(folder) if is_model else reason_copies.output_entries(read_output(folder))
        reason_copies.write_entries(entries, to_file)
        show(f"Wrote {len(entries)} reasons to {to_file}. Name it with --reasons to count them.", wrap=True)
    elif is_model:
        _show_stored((job.edit_model(folder, edits) if edits else load_model(folder)).pipeline)
    elif edits:
        _show_counted(job.edit_output(folder, edits))
        show(f"Rewrote the tables and the report in {folder}.")
    else:
        output = read_output(folder)
        _show_counted(Report.of(output).summary(output.parts, output.layout))


def _edits(renames: list[str], joins: list[str], hidden: list[str]) -> dict[str, str | None]:
    """The first of a join may be renamed or hidden in the same command, and then the others follow it."""
    from aspectra.base.reasons import statement_key

    edits: dict[str, str | None] = dict.fromkeys(hidden)
    for given in renames:
        old, sign, new = given.partition("=")
        if not sign:
            raise AspectraError(f'--rename {given!r} has no "=". Write it as --rename "Old name=New name".')
        edits[old.strip()] = new
    for given in joins:
        first, *others = [name.strip() for name in given.split(";") if name.strip()] or [""]
        if not others:
            raise AspectraError(f'--join {given!r} names one reason. Write it as --join "One name;Another".')
        target = next((new for old, new in edits.items() if statement_key(old) == statement_key(first)), first)
        edits |= dict.fromkeys([first, *others], target)
    return edits


def _show_counted(summary: "Summary") -> None:
    rows = [
        (topic.name + " (proposed)" * topic.is_new, tone, topic.subject.parent or "", f"{topic.reviews:,}")
        for tone in _TONES
        for topic in summary.reasons(tone)
    ]
    _show(rows, "reviews")


def _show_stored(pipeline: "Pipeline") -> None:
    from aspectra.components.reasons.component import Reasons

    entries = pipeline[Reasons].shown()
    _show(
        [(one.statement, one.kind, one.aspect or one.usual_aspect or "", f"{one.sampled:,}") for one in entries],
        "sampled",
    )


def _show(rows: list[tuple[str, str, str, str]], counted: str) -> None:
    if rows:
        show_table(("reason", "kind", "aspect", counted), rows, figures=[counted])
    else:
        show("There are no reasons here. One takes at least four reviews that tell the same thing.")
