"""A result as a stream of equal blocks, each with what its reviews say about every aspect.

Sums, pruned counters and samples all depend a little on where a stream is cut. Cutting it anew at fixed places
makes the summary the same however the parts arrive.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.tables import MENTIONS, TERMS, Layout, Tables
from aspectra.inputs.weights import parse_weights
from aspectra.text.masking import mask_column

BLOCK_REVIEWS = 10_000
# A review's verdict on an aspect is a set of bits, so that verdicts add up with `|` and each review counts once.
MENTIONED, PRAISE, COMPLAINT = 1, 2, 4
VERDICTS = {
    "neutral": MENTIONED,
    "positive": MENTIONED | PRAISE,
    "negative": MENTIONED | COMPLAINT,
    "mixed": MENTIONED | PRAISE | COMPLAINT,
}
Verdicts = NDArray[np.uint8]


@dataclass(frozen=True)
class Block:
    """Some selected reviews with their mentions and terms."""

    reviews: pl.DataFrame
    mentions: pl.DataFrame
    terms: pl.DataFrame
    verdicts: Verdicts  # (reviews, aspects)
    ratings: NDArray[np.float64]  # NaN where there is none that can be used
    weights: NDArray[np.float64]  # above 0

    def positions(self, rows: pl.Series) -> NDArray[np.intp]:
        """Where each of these `row` numbers is in `reviews`."""
        return np.searchsorted(self.reviews["row"].to_numpy(), rows.to_numpy())

    def evaluate(self, expression: pl.Expr) -> pl.Series:
        return self.reviews.select(expression).to_series()

    def has_text(self, layout: Layout) -> pl.Series:
        texts = pl.col([layout.names_in_reviews[name] for name in layout.columns.all_text])
        return self.evaluate(pl.any_horizontal(texts.str.contains(r"\S").fill_null(False)))


@dataclass
class LeftOut:
    """The selected reviews that are in no base."""

    unread: Counter[str] = field(default_factory=Counter)  # by language
    weightless: int = 0

    @property
    def reviews(self) -> int:
        return self.unread.total() + self.weightless


def blocks(
    parts: Iterable[Tables], layout: Layout, keep: pl.Expr | None, left_out: LeftOut, keep_names: bool = False
) -> Iterator[Block]:
    """The reviews for which `keep` holds, less those that it counts in `left_out`. There is at least one block."""
    for tables in _recut(parts, layout):
        reviews = tables.reviews[layout.reviews_schema.names()]
        if keep is not None:
            reviews = reviews.filter(keep)
        is_read = reviews["unread"].fill_null("") == ""
        left_out.unread.update(reviews["unread"].filter(~is_read))
        reviews = reviews.filter(is_read)
        weights = np.ones(len(reviews))
        if column := layout.columns.weight:
            weights = parse_weights(reviews[layout.names_in_reviews[column]].alias(column)).to_numpy()
            left_out.weightless += int(np.sum(weights == 0))
            reviews, weights = reviews.filter(pl.Series(weights > 0)), weights[weights > 0]
        mentions, terms = tables.mentions, tables.terms
        if len(reviews) < len(tables.reviews):
            is_kept = pl.col("row").is_in(reviews["row"].implode())
            mentions, terms = mentions.filter(is_kept), terms.filter(is_kept)
        mentions = mentions.with_columns(reason=shown_reasons(mentions["reason"], layout, keep_names).replace("", None))
        verdicts = reviews.select(verdict_bits(pl.col(f"sentiment_{aspect}")) for aspect in layout.aspects).to_numpy()
        ratings = reviews["parsed_rating"].to_numpy() if layout.columns.rating_scale else np.full(len(reviews), np.nan)
        verdicts = verdicts.reshape(len(reviews), len(layout.aspects))
        yield Block(reviews, mentions, terms, verdicts, ratings, weights)


def shown_reasons(statements: pl.Series, layout: Layout, keep_names: bool = False) -> pl.Series:
    """Masked. A name in a written list was chosen by its owner, and stays."""
    return mask_column(statements, keep_names=keep_names or layout.reasons_source in ("list", "teacher"))


def verdict_bits(sentiment: pl.Expr) -> pl.Expr:
    return sentiment.replace_strict(VERDICTS, default=0, return_dtype=pl.UInt8).fill_null(0)


def _recut(parts: Iterable[Tables], layout: Layout) -> Iterator[Tables]:
    waiting: list[Tables] = []
    count = 0
    for part in parts:
        waiting.append(part)
        count += len(part.reviews)
        while count >= BLOCK_REVIEWS:
            whole = _concat(waiting)
            last_row = whole.reviews["row"][BLOCK_REVIEWS - 1]
            mentions, terms = (int((table["row"] <= last_row).sum()) for table in (whole.mentions, whole.terms))
            yield Tables(whole.mentions[:mentions], whole.terms[:terms], whole.reviews[:BLOCK_REVIEWS])
            waiting = [Tables(whole.mentions[mentions:], whole.terms[terms:], whole.reviews[BLOCK_REVIEWS:])]
            count -= BLOCK_REVIEWS
    yield _concat(waiting) if waiting else Tables(*(own.to_frame() for own in (MENTIONS, TERMS, layout.reviews_schema)))


def _concat(parts: list[Tables]) -> Tables:
    return Tables(
        mentions=pl.concat(part.mentions for part in parts),
        terms=pl.concat(part.terms for part in parts),
        reviews=pl.concat(part.reviews for part in parts),
    )
