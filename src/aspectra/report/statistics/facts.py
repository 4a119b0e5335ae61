"""What is counted about each review, without its text. Any set of reviews is an expression over this table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from aspectra.base.chance import Floats, ratio
from aspectra.base.conditions import folded, label_of
from aspectra.base.tables import Layout
from aspectra.report.statistics.blocks import (
    BLOCK_REVIEWS,
    COMPLAINT,
    MENTIONED,
    PRAISE,
    Block,
    Verdicts,
    verdict_bits,
)
from aspectra.report.statistics.counts import Counts, add_at
from aspectra.report.statistics.scales import bands
from aspectra.report.statistics.selection import Selection
from aspectra.report.statistics.subjects import Subject, combined
from aspectra.report.statistics.weighting import Scale, moments_of, sums_of

EVERY_REVIEW = pl.lit(0)
_MOST_TRAITS = 20


@dataclass(frozen=True)
class Facts:
    """`table` has a row for each review:

    row, weight, date, size (of its text, in bytes), is_unexplained
    rating, band: null where there is no rating; the band is -1 for a low one and 1 for a high one
    verdicts: on each aspect. seeded, verdicts_N: the same, from the mentions with a seed and from each text column
    reasons: places in `reasons`
    group_N: its group in each `--by` column. side: 0 or 1, in a comparison
    trait_N: a hash of its value in each of `traits`
    """

    table: pl.DataFrame
    layout: Layout
    subjects: Sequence[Subject]
    reasons: Sequence[Subject]  # the intents, which are counted like reasons, and then the reasons
    traits: Sequence[str]  # the input's columns that may say who wrote

    @property
    def scale(self) -> Scale | None:
        return self.layout.columns.rating_scale

    def slices(self, keep: pl.Expr) -> Iterator[pl.DataFrame]:
        """The reviews for which it holds, a few at a time."""
        return (part for whole in self.table.iter_slices(BLOCK_REVIEWS) if len(part := whole.filter(keep)))

    def count(self, cell: pl.Expr, cells: int = 1, verdicts: str = "verdicts") -> Counts:
        """`cell` gives each review's place among the cells, or null to leave it out."""
        counts = Counts.zeros(cells, len(self.subjects), len(self.reasons))
        for part in self.slices(cell.is_not_null()):
            places = part.with_columns(cell=cell)["cell"].to_numpy().astype(np.intp)
            own, ratings, weights = part[verdicts].to_numpy(), part["rating"].to_numpy(), part["weight"].to_numpy()
            sums, band, of_subjects = sums_of(weights), bands(ratings, self.scale), combined(own, self.subjects)
            review, subject = np.nonzero(of_subjects)
            add_at(counts.verdicts, (places[review], subject, of_subjects[review, subject] >> 1), sums[review])
            review, reason = reasons_in(part)
            add_at(counts.reasons, (places[review], reason), sums[review])
            mentioned, praised, blamed = (np.count_nonzero(own & bit, axis=1) for bit in (MENTIONED, PRAISE, COMPLAINT))
            add_at(counts.reviews, (places,), sums)
            add_at(counts.high, (places,), sums * (band == 1)[:, None])
            add_at(counts.ratings, (places,), moments_of(ratings, weights))
            add_at(counts.bands, (places,), moments_of(band if self.layout.columns.has_nps else band * np.nan, weights))
            add_at(counts.net, (places,), moments_of(ratio(praised - blamed, mentioned), weights))
            days = part["date"].to_physical().cast(pl.Float64).to_numpy()
            np.fmin.at(counts.first_day, places, days)
            np.fmax.at(counts.last_day, places, days)
        return counts

    def sums(self, keep: pl.Expr) -> Floats:
        return np.asarray(sums_of(self.table.select(pl.col("weight").filter(keep))["weight"].to_numpy()).sum(axis=0))

    def value_of(self, subject: Subject) -> pl.Expr:
        """Whether each review tells a reason, or complains about an aspect. For all aspects together, its rating."""
        if subject.kind == "all":
            return pl.col("rating")
        if subject.is_reason:
            return pl.col("reasons").list.contains(self.reasons.index(subject))
        return pl.any_horizontal(pl.col("verdicts").arr.get(member) & COMPLAINT > 0 for member in subject.members)


def reasons_in(part: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each review's place in the part, with each of its reasons."""
    pairs = part.select("reasons").with_row_index().explode("reasons").drop_nulls()
    return pairs["index"].to_numpy(), pairs["reasons"].to_numpy()


def trait_columns(block: Block, layout: Layout, selection: Selection) -> list[str]:
    """The groups, and other columns of a few recurring words. Figures are mostly scores, dates or versions."""
    columns, traits = layout.columns, list(selection.groups)
    for column, own in layout.names_in_reviews.items():
        cells = block.reviews[own].cast(pl.String).drop_nulls()
        if 2 * cells.n_unique() < len(cells) and 2 * cells.str.contains(r"\d").sum() < len(cells):
            traits.append(column)
    taken = {*columns.all_text, columns.rating, columns.date, columns.weight}
    return [name for name in dict.fromkeys(traits) if name in layout.input_columns and name not in taken][:_MOST_TRAITS]


def facts_in(block: Block, layout: Layout, selection: Selection, traits: Sequence[str]) -> pl.DataFrame:
    """The block's rows of `Facts.table`, without `reasons`."""
    texts = [pl.col(layout.names_in_reviews[column]).fill_null("") for column in layout.columns.all_text]
    band = bands(block.ratings, layout.columns.rating_scale)
    with_reason = block.mentions.filter(pl.col("reason").is_not_null(), pl.col("sentiment") != "positive")["row"]
    is_explained = (block.verdicts & COMPLAINT).any(axis=1) | np.isin(block.reviews["row"].to_numpy(), with_reason)
    columns: dict[str, pl.Expr | pl.Series] = {
        "weight": pl.Series(block.weights),
        "date": pl.col("parsed_date"),
        "size": pl.sum_horizontal(text.str.len_bytes() for text in texts),
        "is_unexplained": pl.Series((band == -1) & ~is_explained),
        "rating": pl.Series(block.ratings, nan_to_null=True),
        "band": pl.Series(band, nan_to_null=True).cast(pl.Int8),
        "verdicts": pl.Series(block.verdicts),
        "seeded": pl.Series(_verdicts_of(block, layout, pl.col("seeds") != "")),
        "side": selection.side_in(block.reviews),
    }
    for place, column in enumerate(layout.columns.all_text if len(texts) > 1 else ()):
        own = pl.Series(_verdicts_of(block, layout, pl.col("column") == pl.lit(column)))
        columns[f"verdicts_{place}"] = pl.when(texts[place].str.contains(r"\S")).then(own)
    for place, group in enumerate(selection.groups.values()):
        columns[f"group_{place}"] = block.evaluate(group).cast(pl.Categorical)
    for place, column in enumerate(traits):
        columns[f"trait_{place}"] = folded(label_of("--by", column, layout)).hash().cast(pl.UInt16, wrap_numerical=True)
    return block.reviews.select("row", **columns)


def _verdicts_of(block: Block, layout: Layout, mentions: pl.Expr) -> Verdicts:
    """The verdicts that the reviews would have with only these mentions."""
    aspect = pl.col("aspect").cast(pl.Enum(layout.aspects), strict=False).to_physical()
    found = block.mentions.lazy().filter(mentions).select("row", aspect, verdict_bits(pl.col("sentiment")))
    rows, aspects, bits = found.drop_nulls().collect()
    verdicts = np.zeros_like(block.verdicts)
    np.bitwise_or.at(verdicts, (block.positions(rows), aspects.to_numpy()), bits.to_numpy())
    return verdicts
