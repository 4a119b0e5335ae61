"""Cuts reviews into segments, and says which of those are empty answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Self

import numpy as np
import polars as pl

from aspectra.base.arrays import Indices, Mask
from aspectra.base.options import FitOptions
from aspectra.base.tables import Columns
from aspectra.components.component import Batch, Component, Training
from aspectra.components.store import stored
from aspectra.encoders.encoder import MULTILINGUAL, MULTILINGUAL_READS
from aspectra.text.answers import says_nothing
from aspectra.text.language import LanguageCheck, find_languages, language_check, other_languages
from aspectra.text.lexicon import Lexicon, lexicon
from aspectra.text.segments import LONGEST, Segments, segment, segment_texts, without_repeats

_LIBRARIES = ("PyStemmer", "sentencex", "stopwordsiso", "py3langid")
_TAUGHT_SHARE = 0.03  # the fast engine knows only words that it has seen, so it needs so much of a language


def installed_libraries() -> dict[str, str]:
    """The versions, without the patch number, of those that cut and stem text and tell its language."""
    return {name: ".".join(version(name).split(".")[:2]) for name in _LIBRARIES}


@dataclass(frozen=True)
class Segmented:
    is_blank: Mask  # (segments,): it says nothing, as "N/A" does


@stored("segmenter")
@dataclass(frozen=True, kw_only=True)
class Segmenter(Component[Segmented]):
    name = "segmenter"

    lexicon: Lexicon
    reads: tuple[str, ...]  # all the languages that the model can read
    language_check: LanguageCheck
    split: str
    longest: int  # words and symbols in a segment
    libraries: dict[str, str] = field(default_factory=installed_libraries)

    @classmethod
    def of(cls, options: FitOptions) -> Self:
        """It learns nothing, so it can cut the sample before anything is fitted."""
        is_english = options.language == "en" and options.encoder != MULTILINGUAL
        reads = ("en",) if is_english else tuple(sorted({options.language, *MULTILINGUAL_READS}))
        return cls(
            lexicon=lexicon(options.language),
            reads=reads,
            language_check=language_check(options.language),
            split=options.split,
            longest=LONGEST[options.split],
        )

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        return cls.of(training.options)

    def predict(self, batch: Batch) -> Segmented:
        return Segmented(says_nothing(batch.segments, batch.heading))

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        if len(self.reads) == 1:
            return self
        taught = {code for code, share in find_languages(training.texts).items() if share >= _TAUGHT_SHARE}
        return replace(self, reads=tuple(sorted({self.lexicon.language, *taught.intersection(self.reads)})))

    def segment_reviews(self, cells: pl.DataFrame, columns: Columns) -> tuple[Segments, dict[int, str]]:
        """The segments of the reviews that can be read, and by row the language of each of the others."""
        segments = self.segment_cells(cells, columns)
        unread = other_languages(segments, self.reads, self.language_check)
        return (segments.where(~np.isin(segments.row, list(unread))) if unread else segments), unread

    def segment_cells(self, cells: pl.DataFrame, columns: Columns) -> Segments:
        """Whatever their language."""
        texts = without_repeats(cells.select(cells[name] for name in columns.all_text), columns.text)
        return segment(texts, self.lexicon, self.split, self.longest)

    def segment_texts(self, texts: Sequence[str]) -> Segments:
        return segment_texts(texts, self.lexicon, self.split, self.longest)


def headings(segments: Segments, columns: Columns) -> Indices:
    """(segments,): 1 under a pros heading, -1 under a cons heading, else 0."""
    signs = [(name in columns.pros) - (name in columns.cons) for name in segments.columns]
    return np.where(segments.heading, segments.heading, np.array(signs, np.intp)[segments.column])
