"""The label file: a table of `text` with `aspects` or `reasons`, and what else docs/accuracy.md lists."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import polars as pl

from aspectra.base import notes
from aspectra.base.columns import listed
from aspectra.base.reasons import Reason
from aspectra.base.tables import GENERAL, MIXED, SENTIMENTS
from aspectra.errors import AspectraError
from aspectra.inputs import Source, open_reviews
from aspectra.model.labels.cells import (
    NO_REASON,
    CellError,
    Names,
    Statements,
    aspects_cell,
    leaving_of,
    plain,
    quotes_cell,
)
from aspectra.model.labels.label import HEADINGS, MAX_LABELS, Label, Labels, key_of
from aspectra.model.labels.sheets import NOT_YET, write_sheet
from aspectra.outputs.csv_files import without_guards

_COLUMNS = ("text", "aspects", "sentiment", "reasons", "leaving", "quotes", "review", "heading", "among", "row")
_ROW_NUMBER = re.compile(
    r"\s*(\d{1,3}(?:[,.'\s]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?\s*"
)  # as a spreadsheet may format it
_UNFINISHED_ROWS = 20  # so many empty cells at the end of a file look like work left undone


def read_labels(
    path: str | os.PathLike[str],
    aspects: Sequence[str] | None,
    reasons: Sequence[Reason] | None = None,
    *,
    encoding: str = "utf-8",
    sheet: str | None = None,
    allow_empty: bool = False,
) -> Labels:
    """`aspects` and `reasons` are those that may occur; with None, any may. `?` in a cell is no label yet."""
    found, repeats = dict[str, Label](), []
    for drawn in read_drawn(path, aspects, reasons, encoding=encoding, sheet=sheet, allow_empty=allow_empty):
        label = replace(drawn, row=None)
        earlier = found.setdefault(key := key_of(label.text), label)
        if _says(earlier) != _says(label):
            found[key] = _joined(earlier, label)
            repeats += [label.text] * (earlier.said != label.said and earlier.judges_aspects and label.judges_aspects)
    if repeats:
        notes.warn(
            f"{path}: a text that stands in several rows gets the aspects of all of them. Rows that differ from an "
            f"earlier one of the same text: {len(repeats):,}, such as {repeats[0][:50]!r}."
        )
    return Labels(found.values())


def read_drawn(
    path: str | os.PathLike[str],
    aspects: Sequence[str] | None,
    reasons: Sequence[Reason] | None = None,
    *,
    encoding: str = "utf-8",
    sheet: str | None = None,
    allow_empty: bool = False,
) -> list[Label]:
    """A label for each row that has one, with its `row`. A text that was drawn twice counts twice."""
    source = open_reviews(path, encoding=encoding, sheet=sheet)
    names, statements, labels, cells = Names(aspects), Statements(reasons), [], []
    for number, row in enumerate(_rows(source), start=2):
        try:
            label = _label(row, names, statements)
        except CellError as error:
            raise AspectraError(f"{source.name}, row {number} ({row['text'][:50]!r}): {error}") from None
        labels += [label] if label else []
        cells += [] if label and not label.judges_aspects else [row["aspects"].strip()]
    if not labels and not allow_empty:
        raise AspectraError(
            f"{source.name} has no labels yet. In its column `aspects`, write each text's aspects, joined by `;`, "
            f"or `{GENERAL}` if it has none. In `reasons`, write their statements, or `{NO_REASON}`."
        )
    _explain(source.name, cells)
    return labels


def write_labels(path: str | os.PathLike[str], labels: Iterable[Label]) -> None:
    """Write or replace a .csv or .xlsx file, so that it is never seen half written."""
    write_sheet(Path(path), table_of(labels))


def write_unlabelled(path: Path, texts: Iterable[Label], aspects: Sequence[str]) -> None:
    """A file for the user to fill in. A workbook offers the aspects and the sentiments as lists."""
    choices = {"aspects": [*aspects, GENERAL], "sentiment": SENTIMENTS[::-1]}
    write_sheet(path, table_of(texts).with_columns(aspects=pl.lit(NOT_YET)), choices)


def table_of(labels: Iterable[Label]) -> pl.DataFrame:
    """The cells of a label file, without the optional columns that no label uses."""
    rows = [
        (
            label.text,
            aspects_cell(label),
            label.sentiment,
            None if label.reasons is None else "; ".join(label.reasons) or NO_REASON,
            None if label.leaving is None else ("no", "yes")[label.leaving],
            quotes_cell(label),
            label.review,
            label.heading,
            None if label.among is None or not label.judges_aspects else ";".join(label.among) or GENERAL,
            None if label.row is None else str(label.row),
        )
        for label in labels
    ]
    table = pl.DataFrame(rows, schema=dict.fromkeys(_COLUMNS, pl.String), orient="row")
    return table.select(name for name in _COLUMNS if name in _COLUMNS[:3] or table[name].count())


def _rows(source: Source) -> Iterator[dict[str, str]]:
    present = {plain(column): column for column in reversed(source.columns)}
    if "aspect" in present:  # as in a corrected copy of the mentions table
        present.setdefault("aspects", present["aspect"])
    if missing := [name for name in ("text", "reasons" if "reasons" in present else "aspects") if name not in present]:
        raise AspectraError(
            f"{source.name} has no column {missing[0]!r}. A label file needs the columns `text` and `aspects` or "
            f"`reasons`, and this one has {listed(source.columns)}. Rename them."
        )
    absent = dict.fromkeys(_COLUMNS, "") | {"aspects": NOT_YET}
    for batch in source.batches():
        if batch.first_row + batch.cells.height > MAX_LABELS:
            raise AspectraError(f"{source.name} has over {MAX_LABELS:,} rows, the limit for labels. Keep a sample.")
        for row in batch.cells.iter_rows(named=True):
            yield absent | {name: without_guards(row[present[name]] or "") for name in _COLUMNS if name in present}


def _label(row: dict[str, str], names: Names, statements: Statements) -> Label | None:
    """None for a row that is not labelled yet. Beside a reason, an empty `aspects` cell was left open."""
    reasons, leaving = statements.reasons(row["reasons"]), leaving_of(row["leaving"])
    is_open = row["aspects"].strip() == NOT_YET or (bool(reasons) and not row["aspects"].strip())
    if is_open and reasons is None and leaving is None:
        return None
    if not row["text"].strip():
        raise CellError("the cell `text` is empty. Fill it in, or delete the row.")
    heading, number = plain(row["heading"]), _ROW_NUMBER.fullmatch(row["row"])
    label = Label(
        row["text"],
        (),
        review=row["review"] or None,
        heading=heading if heading in HEADINGS else None,
        among=names.still_known(row["among"]) if row["among"].strip() else None,
        row=int(re.sub(r"\D", "", number[1])) if number else None,
        reasons=reasons,
        leaving=leaving,
        quotes=statements.quotes(row["quotes"]),
    )
    if is_open:
        return replace(label, among=())
    sentiments = names.sentiments(row["sentiment"])
    if len({sentiment for aspect, sentiment in sentiments if aspect == GENERAL}) > 1:
        sentiments.append((GENERAL, MIXED))  # a list of them does not say which is whose
    return label.feeling([*names.aspects(row["aspects"]), *sentiments])


def _says(label: Label) -> object:
    return label.said, label.among, label.reasons, label.leaving


def _joined(one: Label, other: Label) -> Label:
    """Each row's sentiment stays with that row's aspects."""
    among = None if one.among is None or other.among is None else tuple(sorted({*one.among, *other.among}))
    said = [(aspect, sentiment) for aspect, sentiment in one.said + other.said if aspect != GENERAL]
    whole = {one.sentiment, other.sentiment} - {None}
    told = [label.reasons for label in (one, other) if label.reasons is not None]
    reasons = tuple(sorted({reason for own in told for reason in own})) if told else None
    leaving = one.leaving if other.leaving is None else one.leaving or other.leaving
    joined = replace(one, among=among, reasons=reasons, leaving=leaving, quotes=one.quotes + other.quotes)
    return joined.feeling([*said, (GENERAL, MIXED if len(whole) > 1 else next(iter(whole), None))])


def _explain(name: str, cells: list[str]) -> None:
    if waiting := cells.count(NOT_YET):
        notes.inform(f"{name}: left out the rows that are not labelled yet (`{NOT_YET}`): {waiting:,}.")
    if empty := cells.count(""):
        at_the_end = sum(1 for _ in takewhile(lambda cell: not cell, reversed(cells)))
        is_doubtful = at_the_end >= _UNFINISHED_ROWS or GENERAL in map(plain, cells)
        (notes.warn if is_doubtful else notes.inform)(
            f"{name}: rows with an empty `aspects` cell count as having no aspect: {empty:,}. "
            f"Write `{NOT_YET}` in any that are not labelled yet."
        )
