"""Draws the segments or reviews that the user is to label. Only a sample drawn by chance gives a fair measure."""

from collections.abc import Collection

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.components.segmenter.component import Segmenter, headings
from aspectra.errors import AspectraError
from aspectra.inputs.reviews import Reviews
from aspectra.model.labels.label import HEADINGS, Label, Labels, key_of
from aspectra.model.pipeline import Pipeline
from aspectra.text.answers import says_nothing

MOST_DRAWN = 10_000
_SAMPLE_ROWS = 20_000
_SAMPLE_CHARACTERS = 10_000_000
_LONGEST_REVIEW = 16_000  # characters that a spreadsheet's cell is sure to hold; a longer review is left out
_HEADING_NAMES = {sign: name for name, sign in HEADINGS.items()}


def draw_texts(reviews: Reviews, pipeline: Pipeline, taught: Collection[str], *, count: int, seed: int) -> Labels:
    """Distinct segments in random order, each with its review and no aspects. None was taught, or says nothing."""
    _check_count(count)
    profile = reviews.profile(sample_rows=_SAMPLE_ROWS, seed=seed)
    cells = profile.sample[: max(_SAMPLE_CHARACTERS * profile.rows // max(profile.characters, 1), 1)]
    segments = pipeline[Segmenter].segment_cells(cells, profile.columns)
    heading, table = headings(segments, profile.columns), segments.table()
    seen, drawn = set(taught), list[Label]()
    for index in np.random.default_rng(seed).permutation(np.flatnonzero(~says_nothing(segments, heading))):
        row, column, _, _, text = table.row(int(index))
        if (key := key_of(text)) in seen:
            continue
        seen.add(key)
        review = cells[column][row]
        shown = review if len(review) <= _LONGEST_REVIEW else None
        drawn.append(Label(text, (), review=shown, heading=_HEADING_NAMES.get(int(heading[index]))))
        if len(drawn) == count:
            break
    if not drawn:
        raise AspectraError(
            f"{reviews.title} has no segment that is left to label. Check --text, or give more reviews."
        )
    if len(drawn) < count:
        notes.warn(f"There are only {len(drawn):,} distinct segments to label, fewer than the {count:,} asked for.")
    return Labels(drawn)


def draw_reviews(reviews: Reviews, *, count: int, seed: int) -> list[Label]:
    """Whole reviews in random order: a label without aspects for each cell of text, with the review's `row`.

    Every review with text that the report counts is as likely as any other, also one that says the same as another
    or was taught.
    """
    _check_count(count)
    # Not the numbers that order the sample of a fit, whose first reviews a teacher labels: those would flatter it.
    profile, random = reviews.profile(), np.random.default_rng([seed, 1])
    columns = profile.columns
    names = [str(position) for position in range(len(columns.all_text))]
    drawn = pl.DataFrame(schema=dict.fromkeys(names, pl.String) | {"row": pl.Int64, "lot": pl.Float64})
    for batch in reviews.source.batches():
        cells = pl.DataFrame(
            [batch.cells[column].alias(name) for name, column in zip(names, columns.all_text, strict=True)]
        )
        rows = np.arange(cells.height, dtype=np.int64) + batch.first_row
        cells = cells.with_columns(row=rows, lot=random.random(cells.height))
        has_text = pl.any_horizontal(pl.col(names).str.contains(r"\S"))
        drawn = pl.concat([drawn, cells.filter(has_text, profile.counted(cells["row"]))]).bottom_k(count, by="lot")
        drawn = drawn.with_columns(pl.col(names) + "")  # or the rows would keep all text of their batches alive
    if drawn.is_empty():
        raise AspectraError(f"{reviews.title} has no text to label. Check --text, or give more reviews.")
    if drawn.height < count:
        notes.warn(f"There are only {drawn.height:,} reviews to label, fewer than the {count:,} asked for.")
    signs = [(column in columns.pros) - (column in columns.cons) for column in columns.all_text]
    return [
        Label(text, (), heading=_HEADING_NAMES.get(sign), row=row)
        for *texts, row, _ in drawn.sort("lot").iter_rows()
        for text, sign in zip(texts, signs, strict=True)
        if text and text.strip()
    ]


def _check_count(count: int) -> None:
    if not 1 <= count <= MOST_DRAWN:
        raise AspectraError(f"--count cannot be {count}. Give a number from 1 to {MOST_DRAWN:,}.")
