"""Runs a trained tagger over reviews, and writes their terms as JSON Lines."""

from pathlib import Path

import polars as pl

from aspectra.base import progress
from aspectra.base.folders import staged_file
from aspectra.base.tables import Columns
from aspectra.components.terms.tagger import TrainedTagger
from aspectra.inputs import Source
from aspectra.text.segments import segment, without_repeats

_BATCH_ROWS = 200  # an encoder is slow, and the progress bar moves once a batch


def write_terms(
    tagger: TrainedTagger, source: Source, path: Path, *, columns: Columns, rows: int, language: str
) -> int:
    """Write a line for each term, and return their number. The file appears only when it is whole."""
    count = 0
    with staged_file(path) as staged, staged.open("wb") as file, progress.step("Finding terms", rows) as advance:
        for batch in source.batches(_BATCH_ROWS):
            cells = without_repeats(batch.cells[list(columns.all_text)], columns.text)
            sentences = segment(cells, language, "sentence")
            spans = tagger.tag(sentences)
            terms = sentences.locate(spans.segment, spans.start, spans.end).rename({"text": "term"})
            file.write(terms.with_columns(pl.col("row") + batch.first_row).write_ndjson().encode())
            count += terms.height
            advance(batch.cells.height)
    return count
