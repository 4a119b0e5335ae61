"""The yes-or-no answers of an output folder: a file for each statement. No run replaces them."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from aspectra.base import folders, notes
from aspectra.base.answers import Answers
from aspectra.base.estimates import MODEL, PERSON
from aspectra.base.reasons import statement_key
from aspectra.base.tables import Layout, Tables
from aspectra.errors import AspectraError, refuse_newer

ANSWERS = "answers"
_VERSION = 3
_DIGITS = 16


def stamp_of(parts: Iterable[Tables], layout: Layout) -> str:
    """Changes with the reviews' rows and texts, and with nothing else. Answers are a fair sample of those alone."""
    digest, texts = hashlib.sha256(), [layout.names_in_reviews[name] for name in layout.columns.all_text]
    for part in parts:
        cells = (part.reviews[name].fill_null("") for name in texts)
        digest.update(
            "".join(pl.select(pl.concat_str(part.reviews["row"], *cells, separator="\0")).to_series()).encode()
        )
    return digest.hexdigest()[:_DIGITS]


def read_answers(folder: Path, parts: Iterable[Tables], layout: Layout) -> list[Answers]:
    """Those that were given for these very reviews."""
    if not (paths := sorted((folder / ANSWERS).glob("?" * _DIGITS + "-*.json"))):
        return []
    stamp = stamp_of(parts, layout)
    own = [path for path in paths if path.name.startswith(stamp)]
    if stale := {path.name[_DIGITS:] for path in paths} - {path.name[_DIGITS:] for path in own}:
        notes.warn(
            f"The reviews have changed since {len(stale):,} of the questions and reasons in {folder / ANSWERS} were "
            "checked, so their figures are unchecked again. Check them anew, or delete those files."
        )
    return list(map(_read, own))


def write_answers(folder: Path, stamp: str, answers: Answers) -> None:
    name = hashlib.sha256(statement_key(answers.statement).encode()).hexdigest()[:_DIGITS]
    arrays = {name: getattr(answers, name).tolist() for name in ("rows", "sizes", "priorities")}
    record = {"format_version": _VERSION, "statement": answers.statement, "given": answers.given}
    record |= arrays | {"part": answers.part}
    with folders.writing_to(folder):
        (folder / ANSWERS).mkdir(exist_ok=True)
        folders.write_atomically(folder / ANSWERS / f"{stamp}-{name}.json", json.dumps(record).encode())


def _read(path: Path) -> Answers:
    try:
        record = json.loads(path.read_bytes())
        refuse_newer(str(path), record["format_version"], _VERSION)
        rows, sizes, priorities = (np.array(record[name], float) for name in ("rows", "sizes", "priorities"))
        np.column_stack([rows, sizes, priorities[1:]])  # fails unless their lengths fit
        given = {by: {int(row): said for row, said in record["given"][by].items()} for by in (PERSON, MODEL)}
        return Answers(str(record["statement"]), rows.astype(np.intp), sizes, priorities, float(record["part"]), given)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise AspectraError(f"{path} is damaged. Restore it, or delete it and check again.") from error
