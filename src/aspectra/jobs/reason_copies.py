"""Copies a result's reasons or proposals into a reasons file, or into a model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from aspectra.base import folders
from aspectra.base.reason_edits import find_statement
from aspectra.base.reasons import MAX_REASONS, Reason, read_reasons, statement_key
from aspectra.base.reasons_writer import reasons_text, revised_reasons
from aspectra.components.reasons.accepting import with_added
from aspectra.components.reasons.component import Reasons
from aspectra.errors import AspectraError
from aspectra.jobs.reasons import file_beside, file_of, output_reasons
from aspectra.jobs.reporting import Report
from aspectra.model.storage import MANIFEST, load_model, save_model
from aspectra.outputs import Output
from aspectra.text.masking import mask_all

_EXAMPLES, _LONGEST_EXAMPLE = 8, 200


def accept(output: Output, names: Sequence[str], into: Path | None) -> tuple[list[Reason], Path]:
    """Add some of an output's proposals to a reasons file, or to a model and its file. Also gives which it was."""
    proposed = {one["name"]: one.get("entry") for one in Report.stored_in(output.record).new_reasons}
    if not proposed:
        raise AspectraError(f"{output.folder} has no proposed problem to accept.")
    added = read_reasons({name: proposed[name] for name in (find_statement(typed, proposed) for typed in names)})
    if not (target := into or file_of(output.folder, output.record)):
        raise AspectraError("This output has no reasons file of its own. Name one, or the model, with --into.")
    if not (target / MANIFEST).is_file():
        if not target.is_file():
            raise AspectraError(f"--into {target}: that is neither a reasons file nor a model.")
        folders.write_atomically(target, _with_entries(target, added))
        return list(added), target
    fitted, file = load_model(target), file_beside(target)
    reasons, text = fitted.pipeline[Reasons], file and _with_entries(file, added)
    _check_new(added, [entry.statement for entry in reasons.entries], target)
    pipeline = fitted.pipeline.with_component(with_added(reasons, added, fitted.pipeline.seeds))
    save_model(replace(fitted, pipeline=pipeline), target, overwrite=True)
    if file and text:
        folders.write_atomically(file, text)
    return list(added), target


def output_entries(output: Output) -> list[Reason]:
    """Its reasons, without the proposals. The groups of format 2 get some of their clauses as examples."""
    proposed = {one["name"] for one in Report.stored_in(output.record).new_reasons}
    reasons = [one for one in output_reasons(output) if one.statement not in proposed]
    if output.layout.reasons_source:
        return reasons
    is_short = pl.col("reason").is_not_null() & (pl.col("text").str.len_chars() <= _LONGEST_EXAMPLE)
    parts = [part.mentions.filter(is_short).group_by("reason").head(_EXAMPLES) for part in output.parts()]
    told = pl.concat(parts).unique(["reason", "text"], maintain_order=True)
    return [
        replace(one, examples=tuple(mask_all(told.filter(reason=one.statement)["text"][:_EXAMPLES].to_list())))
        for one in reasons
    ]


def write_entries(reasons: Sequence[Reason], path: Path) -> None:
    if path.exists():
        raise AspectraError(f"{path} is already there. Name a new file.")
    folders.write_atomically(path, reasons_text(read_reasons(reasons)).encode())


def _with_entries(path: Path, added: Sequence[Reason]) -> bytes:
    reasons = read_reasons(path)
    _check_new(added, [one.statement for one in reasons], path)
    return revised_reasons(path.read_bytes(), [*reasons, *added], {})


def _check_new(added: Sequence[Reason], statements: Sequence[str], place: Path) -> None:
    taken = set(map(statement_key, statements))
    if twins := [one.statement for one in added if statement_key(one.statement) in taken]:
        raise AspectraError(f"{place} already has the reason {twins[0]!r}.")
    if len(statements) + len(added) > MAX_REASONS:
        raise AspectraError(f"{place} would have over {MAX_REASONS} reasons, which is the limit.")
