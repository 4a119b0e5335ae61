"""Segments: the clauses, sentences or lines of a batch of reviews, in columns. Every model reads these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.arrays import Indices, end_to_end
from aspectra.base.memoize import Value, memoize, once
from aspectra.text import boundaries
from aspectra.text.boilerplate import own_words
from aspectra.text.cleaning import CleanText, clean
from aspectra.text.lexicon import Lexicon, lexicon
from aspectra.text.tokens import slices
from aspectra.text.words import Words, find_words

# Words and symbols in a segment at most. A longer run is split, since one vector blurs it.
LONGEST = {"clause": 48, "sentence": 128, "line": 128}


@dataclass(frozen=True, eq=False)
class Segments:
    """In order of row, column and place. Every visible character of the customer's own is in exactly one segment."""

    row: NDArray[np.intp]  # within the batch
    column: NDArray[np.intp]  # index into `columns`
    sentence: NDArray[np.intp]  # the same number for the clauses of one sentence
    bounds: NDArray[np.intp]  # (segments + 1,): segment i has the words bounds[i]:bounds[i + 1]
    columns: tuple[str, ...]
    words: Words
    source: CleanText

    def __len__(self) -> int:
        return len(self.row)

    @property
    def lexicon(self) -> Lexicon:
        return self.words.lexicon

    @property
    def language(self) -> str:
        return self.words.vocabulary.language

    @once
    def cell(self) -> NDArray[np.intp]:
        return self.row * len(self.columns) + self.column

    @once
    def of_word(self) -> NDArray[np.intp]:
        """Each word's segment."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @once
    def clean_start(self) -> NDArray[np.intp]:
        """Where each segment starts in the cleaned text of the batch."""
        return self.words.start[self.bounds[:-1]]

    @once
    def clean_end(self) -> NDArray[np.intp]:
        return self.words.end[self.bounds[1:] - 1]

    @once
    def heading(self) -> NDArray[np.intp]:
        """1 under a heading within the cell that asks for praise, -1 under one that asks for faults, else 0."""
        places, signs = np.array([(0, 0), *self.source.headings], np.intp).T
        return np.asarray(signs[np.searchsorted(places, self.clean_start, "right") - 1])

    @once
    def texts(self) -> list[str]:
        """Cleaned, for models to read."""
        return slices(self.source.text, self.clean_start, self.clean_end)

    @memoize
    def derived(self, make: Callable[["Segments"], Value]) -> Value:
        """What `make` gives for these segments, made once. It must not hold them."""
        return make(self)

    def words_of(self, which: Indices) -> tuple[Indices, Indices]:
        """The words of some segments end to end, and where each one's start and end among those."""
        return end_to_end(self.bounds[which], self.bounds[which + 1])

    def locate(self, segment: NDArray[np.intp], start: NDArray[np.intp], end: NDArray[np.intp]) -> pl.DataFrame:
        """Spans of the cleaned text, each within a segment, as `row`, `column`, `start`, `end`, `text` of the cell."""
        start, end = self.source.original_starts(start), self.source.original_ends(end)
        offset = self.source.cell_starts[self.cell[segment]]
        return pl.DataFrame(
            {
                "row": self.row[segment],
                "column": pl.Series(self.columns, dtype=pl.String).gather(self.column[segment]),
                "start": start - offset,
                "end": end - offset,
                "text": self.source.original_parts(start, end),
            }
        )

    def where(self, kept: NDArray[np.bool_]) -> "Segments":
        """The segments of some whole cells. Their rows keep their numbers."""
        lengths = np.diff(self.bounds)
        return replace(
            self,
            row=self.row[kept],
            column=self.column[kept],
            sentence=np.cumsum(np.diff(self.sentence[kept], prepend=-1) > 0) - 1,
            bounds=np.append(0, np.cumsum(lengths[kept])),
            words=self.words.where(np.repeat(kept, lengths)),
        )

    def table(self) -> pl.DataFrame:
        return self.locate(np.arange(len(self)), self.clean_start, self.clean_end)


def segment(
    cells: pl.DataFrame, language: str | Lexicon = "en", split: str = "clause", longest: int | None = None
) -> Segments:
    """The segments of a table whose columns are all text. A language's code stands for this release's lexicon."""
    source = clean([cell or "" for row in zip(*(column.to_list() for column in cells), strict=True) for cell in row])
    classes = lexicon(language) if isinstance(language, str) else language
    source = own_words(source, classes)
    words = find_words(source.text, classes)
    sentences = starts = boundaries.line_starts(words)
    if len(words) and split != "line":
        sentences = starts = boundaries.sentence_starts(words)
    if len(words) and split == "clause":
        starts = boundaries.clause_starts(words, sentences)
    firsts = np.flatnonzero(boundaries.limit_length(words, starts, longest or LONGEST[split]))
    cell = np.searchsorted(source.cleaned_places(source.cell_starts), words.start[firsts], side="right") - 1
    row, column = np.divmod(cell, max(cells.width, 1))
    sentence = np.cumsum(sentences[firsts]) - 1
    return Segments(row, column, sentence, np.append(firsts, len(words)), tuple(cells.columns), words, source)


def segment_texts(
    texts: Sequence[str], language: str | Lexicon = "en", split: str = "clause", longest: int | None = None
) -> Segments:
    return segment(pl.DataFrame({"text": texts}, schema={"text": pl.String}), language, split, longest)


def without_repeats(cells: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Empty each cell of `columns` that only repeats the start of another, as many a title does."""
    for short, long in permutations(columns, 2):
        title, text = pl.col(short).str.strip_chars(), pl.col(long).str.strip_chars()
        opening = title.str.strip_chars_end(".… ")
        is_cut = title.str.contains(r"(…|\.\.\.)$")
        ends_a_word = text.str.strip_prefix(opening).str.contains(r"^(\W|$)")
        repeats = text.str.starts_with(opening) & (opening != "") & (is_cut | ends_a_word)
        cells = cells.with_columns(pl.when(repeats).then(None).otherwise(short).alias(short))
    return cells
