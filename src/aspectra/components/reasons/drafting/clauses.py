"""The segments that entries are drafted from, with what is known of them and of their words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.memoize import once
from aspectra.components.reasons.drafting.judge import Space
from aspectra.components.reasons.drafting.opposites import ends
from aspectra.components.reasons.drafting.subject import Subject, is_content
from aspectra.text.masking import mask_all
from aspectra.text.ngrams import stem_hashes
from aspectra.text.segments import Segments

Span = tuple[int, int]  # of words, within one segment
_SHORTEST_COPY = 40  # characters. Different writers may well give the same short answer
_WHOLE = pl.col("text").str.join(" ").over("row").str.to_lowercase()
# Of a table of clauses with their `row` and `text`.
WRITER = pl.when(_WHOLE.str.len_chars() < _SHORTEST_COPY).then(pl.col("row").hash()).otherwise(_WHOLE.hash())


@dataclass(frozen=True)
class Clauses:
    segments: Segments
    space: Space
    vectors: Floats  # (segments, width), in that space
    writer: Indices  # (segments,): the same for those of one review and of its copies

    @classmethod
    def of(cls, segments: Segments, space: Space) -> "Clauses":
        table = pl.DataFrame({"row": segments.row, "text": segments.texts}, {"row": pl.Int64, "text": pl.String})
        return cls(segments, space, space.vectors(segments), table.select(WRITER).to_series().to_numpy())

    @once
    def specificity(self) -> Floats:
        return self.space.specificity(self.segments, self.vectors)

    @once
    def wording(self) -> Indices:
        """(segments,): the first with the same text."""
        firsts = dict[str, int]()
        return np.array(
            [firsts.setdefault(text.casefold(), one) for one, text in enumerate(self.segments.texts)], np.intp
        )

    @once
    def ends(self) -> Indices:
        return ends(self.segments)

    @once
    def subject(self) -> Subject:
        return Subject.of(self.segments)

    @once
    def stem(self) -> NDArray[np.uint32]:
        """(words,): the hash of each, or 0 if it tells no clause from another: "the", "hotel", or the firm's name."""
        tells = is_content(self.segments) & ~self.subject.is_thing & ~self.subject.is_firm
        return np.where(tells, stem_hashes(self.segments), 0).astype(np.uint32)

    @once
    def rarity(self) -> dict[int, float]:
        """The inverse document frequency of each of those."""
        pairs = np.unique(self.segments.of_word.astype(np.int64) << 32 | self.stem)
        stems, counts = np.unique(pairs.astype(np.uint32), return_counts=True)
        return dict(zip(stems.tolist(), np.log(len(self.segments) / counts).tolist(), strict=True))

    @once
    def is_negation(self) -> Mask:
        return self.segments.words.among(self.segments.lexicon.negations)

    @once
    def is_usable(self) -> Mask:
        """(words,): it may stand in a name or a seed."""
        words = self.segments.words
        return words.is_word & ~words.vocabulary.is_number[words.form] & ~self.subject.is_firm

    def text(self, span: Span) -> str:
        words = self.segments.words
        return self.segments.source.text[words.start[span[0]] : words.end[span[1] - 1]]

    def are_public(self, spans: Sequence[Span]) -> list[bool]:
        """Whether masking leaves each as it is. A name is known by its surroundings, so its whole segment is masked."""
        masked = mask_all([self.segments.texts[self.segments.of_word[first]] for first, _ in spans])
        return [self.text(span) in text for span, text in zip(spans, masked, strict=True)]
