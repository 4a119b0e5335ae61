"""The reviews that the report may show, masked: all that fit, or else a random sample and a few for each figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from aspectra.base.tables import GENERAL, Layout
from aspectra.report.statistics.blocks import Block
from aspectra.report.statistics.groups import Grouping
from aspectra.report.statistics.low_ratings import is_unexplained
from aspectra.report.statistics.scales import bands
from aspectra.report.statistics.selection import Selection
from aspectra.report.statistics.term_counts import Term
from aspectra.report.statistics.trends import Trends
from aspectra.text.masking import Masked, shown

MOST_BYTES = 4_800_000  # of the random sample, and of the whole page
_REVIEW_BYTES = 40  # the least that a review takes in the page besides its text
_LONGEST_BYTES = 200_000  # a longer review would crowd out too many others
_ROOM, _SMALL_ROOM = 12, 2  # reviews held for an aspect's complaints or a reason; for a term or a cell of a table
_GROUPS_SERVED = 100  # the largest of each column
_EVERY = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}
_PLACE = ("row", "column", "start", "end")


@dataclass(frozen=True)
class Held:
    """Offsets index the masked texts.

    reviews, in the order of `key`, a random number that follows from `row`:
        text_N, group_N: the cell of each text column; the place in `Grouping.names`, or null
        rating, band, date, is_unexplained, side
        is_sampled: it is in the random sample, which is all reviews with a key below some bound
        turn: its best place, by key, among the reviews of any one figure; null if it is not among the first few
    terms: with `term` as a place in the list that the holder was given
    """

    reviews: pl.DataFrame
    mentions: pl.DataFrame
    terms: pl.DataFrame


class Holder:
    """Holds a bounded number of reviews, however many pass."""

    def __init__(
        self,
        layout: Layout,
        selection: Selection,
        groupings: Sequence[Grouping],
        trends: Trends | None,
        terms: Sequence[Term],
    ) -> None:
        self._layout, self._selection, self._groupings, self._trends = layout, selection, groupings, trends
        self._spellings = pl.DataFrame(
            [(term.aspect, spelling, place) for place, term in enumerate(terms) for spelling in term.spellings],
            {"aspect": pl.String, "term": pl.String, "place": pl.Int64},
            orient="row",
        )
        self._bound = np.inf  # of the keys in the random sample
        self._firsts = pl.DataFrame(schema={"figure": pl.UInt64, "room": pl.Int32, "row": pl.Int64, "key": pl.Float64})
        self._held: Held | None = None

    def add(self, block: Block) -> None:
        reviews = self._reviews(block).filter(pl.col("size") <= _LONGEST_BYTES)
        says_something = (pl.col("aspect") != GENERAL) | pl.col("reason").is_not_null() | pl.col("intent").is_not_null()
        mentions = block.mentions.filter(says_something).select(
            *_PLACE,
            *("aspect", "score", "sentiment", "sentiment_score", "reason", "intent"),
            is_seeded=pl.col("seeds").fill_null("") != "",
        )
        terms = block.terms.join(self._spellings, on=["aspect", "term"], maintain_order="left")
        terms = terms.select(*_PLACE, "sentiment", term="place")

        firsts = pl.concat([self._firsts, self._figures(reviews, mentions, terms)]).sort("key")
        self._firsts = firsts.filter(pl.int_range(pl.len()).over("figure") < pl.col("room"))
        earlier = [self._held.reviews] if self._held else []
        sizes = pl.concat(part.select("key", "size") for part in [*earlier, reviews]).sort("key")
        self._bound = min([self._bound, *sizes.filter(pl.col("size").cum_sum() > MOST_BYTES)["key"].head(1)])
        is_wanted = (pl.col("key") < self._bound) | pl.col("row").is_in(self._firsts["row"].implode())
        # A view of a text would keep its whole block in memory; adding nothing to it makes a copy.
        reviews = pl.concat([*earlier, reviews.filter(is_wanted).with_columns(pl.col(pl.String) + "")]).filter(
            is_wanted
        )
        is_held = pl.col("row").is_in(reviews["row"].implode())
        mentions, terms = (table.filter(is_held).with_columns(pl.col(pl.String) + "") for table in (mentions, terms))
        if self._held:
            mentions = pl.concat([self._held.mentions.filter(is_held), mentions])
            terms = pl.concat([self._held.terms.filter(is_held), terms])
        self._held = Held(reviews, mentions, terms)

    def _reviews(self, block: Block) -> pl.DataFrame:
        layout, scale = self._layout, self._layout.columns.rating_scale
        texts = {
            f"text_{place}": block.reviews[layout.names_in_reviews[column]].fill_null("")
            for place, column in enumerate(layout.columns.all_text)
        }
        groups = {
            f"group_{place}": block.evaluate(self._selection.groups[grouping.by]).replace_strict(
                grouping.labels, range(len(grouping.labels)), default=None, return_dtype=pl.Int64
            )
            for place, grouping in enumerate(self._groupings)
        }
        sides = [pl.when(side.holds).then(place) for place, side in enumerate(self._selection.sides)]
        return pl.DataFrame(texts | groups).with_columns(
            row=block.reviews["row"],
            key=pl.Series(_keys(block.reviews["row"])),
            size=pl.sum_horizontal(pl.col(*texts).str.len_bytes().cast(pl.Int64)) + _REVIEW_BYTES,
            rating=pl.Series(block.ratings, nan_to_null=True),
            band=pl.Series(bands(block.ratings, scale), nan_to_null=True).cast(pl.Int8),
            date=block.reviews["parsed_date"],
            is_unexplained=pl.Series(is_unexplained(block, scale)),
            side=block.evaluate(pl.coalesce(sides)) if sides else pl.lit(None, pl.Int32),
        )

    def _figures(self, reviews: pl.DataFrame, mentions: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
        """Each review, with a number for each figure that counts it."""
        period = pl.col("date").dt.truncate(_EVERY[self._trends.period if self._trends else "year"])
        groups = [f"group_{place}" for place in range(len(self._groupings))]
        facts = reviews.lazy().select(
            "row",
            "key",
            *(pl.when(pl.col(group) < _GROUPS_SERVED).then(group) for group in groups),
            period=period,
            unexplained=pl.when("is_unexplained").then(1),
        )
        told = mentions.lazy().join(facts, on="row")
        complaints = told.filter(sentiment="negative")
        kinds = [
            (told, _ROOM, ["aspect", "sentiment"]),
            (told, _ROOM, ["reason"]),
            (told, _ROOM, ["intent"]),
            (facts, _ROOM, ["unexplained"]),
            (terms.lazy().join(facts, on="row"), _SMALL_ROOM, ["term", "sentiment"]),
            *((complaints, _SMALL_ROOM, ["aspect", scope]) for scope in ("period", *groups)),
        ]
        return pl.concat(
            table.drop_nulls(names)
            .select(pl.struct(names).hash(seed).alias("figure"), pl.lit(room, pl.Int32).alias("room"), "row", "key")
            .unique(["figure", "row"])
            for seed, (table, room, names) in enumerate(kinds)
        ).collect()

    def result(self, keep_names: bool) -> Held | None:
        if self._held is None:
            return None
        turns = self._firsts.select("row", turn=pl.int_range(pl.len()).over("figure")).group_by("row").min()
        reviews = self._held.reviews.join(turns, on="row", how="left").sort("key")
        reviews = reviews.with_columns(is_sampled=pl.col("key") < self._bound)
        mentions, terms = self._held.mentions, self._held.terms
        for place, column in enumerate(self._layout.columns.all_text):
            cells = shown(reviews[f"text_{place}"].to_list(), self._layout.language, keep_names=keep_names)
            changed = {row: cell for row, cell in zip(reviews["row"], cells, strict=True) if cell.spans}
            mentions, terms = (_moved(table, column, changed) for table in (mentions, terms))
            reviews = reviews.with_columns(pl.Series(f"text_{place}", [cell.text for cell in cells], pl.String))
        return Held(reviews, mentions, terms)


def _moved(table: pl.DataFrame, column: str, cells: dict[int, Masked]) -> pl.DataFrame:
    """The table with the offsets that its spans have in these masked cells, by row."""
    offsets = table.select("start", "end").to_numpy(writable=True)
    is_moved = pl.col("row").is_in(pl.Series(list(cells), dtype=pl.Int64).implode()) & (pl.col("column") == column)
    for index, row, start, end in table.with_row_index().filter(is_moved).select("index", "row", "start", "end").rows():
        offsets[index] = cells[row].place(start, end)
    return table.with_columns(start=offsets[:, 0], end=offsets[:, 1])


def _keys(rows: pl.Series) -> np.ndarray:
    """Numbers from 0 to 1 that look random but follow from the rows (SplitMix64). Polars' own hash may change."""
    mixed = (rows.to_numpy().astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed / 2.0**64
