"""The bounded sample of the reviews that a model is fitted on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.arrays import Indices
from aspectra.base.options import FitOptions
from aspectra.components.segmenter.component import Segmenter, headings
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile
from aspectra.model.languages import describe_unread, with_language
from aspectra.model.networks import reader_name
from aspectra.text.segments import Segments

SAMPLE_ROWS = 60_000
SAMPLE_WORDS = 500_000  # words and symbols: about 30,000 English sentences
_LARGE_READERS_SHARE = 0.5  # of those, to teach the fast engine. Its answers are worth more than twice as many others
_HELD_OUT_WORDS = 20_000  # on which the fast engine is compared with the encoder
_CHARACTERS_PER_WORD = 8  # at most, for all but the oddest text


@dataclass(frozen=True)
class Sample:
    """Reviews in random order. `segments.row` indexes `cells`, which may hold earlier reviews too."""

    cells: pl.DataFrame
    segments: Segments
    heading: Indices  # (segments,)

    def up_to(self, words: float, after: "Sample | None" = None) -> "Sample":
        """The reviews up to the one that holds this word. Without `after`, segments and words keep their numbers."""
        segments, first = self.segments, len(after.segments) if after else 0
        row = segments.row[min(int(np.searchsorted(segments.bounds[1:], words)), len(segments) - 1)]
        last = max(first, int(np.searchsorted(segments.row, row, "right")))
        if (first, last) == (0, len(segments)):
            return self
        kept = np.repeat([False, True, False], [first, last - first, len(segments) - last])
        return Sample(self.cells[: int(row) + 1], segments.where(kept), self.heading[kept])


def draw_samples(profile: InputProfile, options: FitOptions, *, quiet: bool = False) -> tuple[Sample, Sample | None]:
    """The reviews to learn from and, if the engine is to be the fast one, others to check it on."""
    options = with_language(profile, options)
    columns, most = profile.columns, SAMPLE_WORDS + _HELD_OUT_WORDS
    # A few huge cells must not crowd out the rest, nor make `fit` unbounded.
    cells = profile.sample.with_columns(profile.sample[name].str.head(_HELD_OUT_WORDS) for name in columns.all_text)
    characters = sum(cells[name].str.len_chars().fill_null(0).to_numpy().astype(np.intp) for name in columns.all_text)
    cells = cells[: int(np.searchsorted(np.cumsum(characters), most * _CHARACTERS_PER_WORD)) + 1]
    segments, unread = Segmenter.of(options).segment_reviews(cells, columns)
    if not len(segments) and not unread:
        raise AspectraError(
            f"There is no text in {', '.join(map(repr, columns.all_text))}. Name the column with --text."
        )
    if unread:
        description = describe_unread(Counter(unread.values()), cells.height)
        if not len(segments):
            raise AspectraError(f"There is nothing to learn from: {description}")
        if not quiet:
            notes.inform(f"Left out of the sample: {description}")
    drawn, words = Sample(cells, segments, headings(segments, columns)), len(segments.words)
    is_plenty = words >= most or profile.characters >= most * _CHARACTERS_PER_WORD
    if options.engine == "fast" or (options.engine == "auto" and options.student == "default" and is_plenty):
        wanted = SAMPLE_WORDS * (_LARGE_READERS_SHARE if reader_name(options) == "large" else 1)
        if words < wanted / 2:
            notes.warn("There is little text to teach the fast engine, so --engine encoder will be more accurate.")
        taught = drawn.up_to(wanted * min(words / (wanted + _HELD_OUT_WORDS), 1))
        return taught, drawn.up_to(wanted + _HELD_OUT_WORDS, after=taught)
    return drawn.up_to(SAMPLE_WORDS), None
