"""The reviews that the report may show, masked: all that fit, or else a random sample and a few for each figure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from aspectra.base import workers
from aspectra.base.tables import GENERAL
from aspectra.report.statistics.blocks import COMPLAINT, Block
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.groups import Grouping
from aspectra.report.statistics.term_counts import Term
from aspectra.text.masking import Masked, shown

MOST_BYTES = 4_800_000  # of the random sample, and of the whole page
_REVIEW_BYTES = 40  # the least that a review takes in the page besides its text
_LONGEST_BYTES = 200_000  # a longer review would crowd out too many others
_ROOM, _SMALL_ROOM = 12, 2  # reviews for an aspect's complaints or a reason; for a cell of a table
_GROUPS_SERVED = 100  # the largest of each column
_EVERY = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}
_PLACE = ("row", "column", "start", "end")


@dataclass(frozen=True)
class TextSample:
    """Offsets index the masked texts.

    reviews, in the order of `key`, a random number that follows from `row`:
        text_N, group_N: the cell of each text column; the place in `Grouping.names`, or null
        rating, band, date, is_unexplained, side
        is_sampled: it is in the random sample, which is all reviews with a key below some bound
        turn: its best place, by key, among the reviews of any one figure; null if it is not among the first few
    terms: with `term` as a place in the list of terms
    """

    reviews: pl.DataFrame
    mentions: pl.DataFrame
    terms: pl.DataFrame


def text_sample(
    blocks: Iterable[Block],
    facts: Facts,
    groupings: Sequence[Grouping],
    period: str,
    terms: Sequence[Term],
    keep_names: bool,
) -> TextSample:
    """Chooses the reviews by their facts, and takes their text from the blocks."""
    layout, chosen = facts.layout, _chosen(facts, groupings, period)
    texts = {f"text_{place}": layout.names_in_reviews[name] for place, name in enumerate(layout.columns.all_text)}
    says_something = (pl.col("aspect") != GENERAL) | pl.col("reason").is_not_null() | pl.col("intent").is_not_null()
    spellings = pl.DataFrame(
        [(term.aspect, spelling, place) for place, term in enumerate(terms) for spelling in term.spellings],
        {"aspect": pl.String, "term": pl.String, "place": pl.Int64},
        orient="row",
    )
    is_chosen, parts = pl.col("row").is_in(chosen["row"].implode()), []
    for block in blocks:
        tables = (
            pl.DataFrame({"row": block.reviews["row"]} | {own: block.reviews[name] for own, name in texts.items()}),
            block.mentions.filter(says_something).select(
                *(*_PLACE, "aspect", "score", "sentiment", "sentiment_score", "reason", "intent"),
                is_seeded=pl.col("seeds").fill_null("") != "",
            ),
            block.terms.join(spellings, on=["aspect", "term"], maintain_order="left").select(
                *_PLACE, "sentiment", term="place"
            ),
        )
        # A view of a text would keep its whole block in memory; adding nothing to it makes a copy.
        parts.append([table.filter(is_chosen).with_columns(pl.col(pl.String) + "") for table in tables])
    cells, mentions, uses = (pl.concat(own) for own in zip(*parts, strict=True))
    reviews = chosen.join(cells, on="row", maintain_order="left")
    for own, column in zip(texts, layout.columns.all_text, strict=True):
        slices = reviews.select(pl.col(own).fill_null("")).iter_slices(len(reviews) // max(workers.count(), 1) + 1)
        tasks = (partial(shown, some[own].to_list(), layout.language, keep_names=keep_names) for some in slices)
        masked = [cell for some in workers.results(tasks) for cell in some]
        changed = {row: cell for row, cell in zip(reviews["row"], masked, strict=True) if cell.spans}
        mentions, uses = (_moved(table, column, changed) for table in (mentions, uses))
        reviews = reviews.with_columns(pl.Series(own, [cell.text for cell in masked], pl.String))
    return TextSample(reviews, mentions, uses)


def _chosen(facts: Facts, groupings: Sequence[Grouping], period: str) -> pl.DataFrame:
    groups = {f"group_{place}": grouping.place_in(f"group_{place}") for place, grouping in enumerate(groupings)}
    table = facts.table.lazy().with_columns(key=pl.Series(_keys(facts.table["row"])), **groups)
    table = table.filter(pl.col("size") <= _LONGEST_BYTES).sort("key").collect().lazy()
    scopes = [pl.col("date").dt.truncate(_EVERY[period])]
    scopes += [pl.when(pl.col(group) < _GROUPS_SERVED).then(group) for group in groups]
    firsts = [
        reviews.select("row", figure=figure)
        .drop_nulls()
        .select("row", turn=pl.int_range(pl.len()).over("figure"))
        .filter(pl.col("turn") < room)
        .collect()
        for reviews, figure, room in _figures(table, len(facts.layout.aspects), scopes)
    ]
    turns = pl.concat(firsts).lazy().group_by("row").min()
    is_sampled = (pl.col("size").cast(pl.Int64) + _REVIEW_BYTES).cum_sum() <= MOST_BYTES
    table = table.select(
        "row", "key", "rating", "band", "date", "is_unexplained", "side", *groups, is_sampled=is_sampled
    )
    table = table.join(turns, on="row", how="left", maintain_order="left")
    return table.filter(pl.col("is_sampled") | pl.col("turn").is_not_null()).collect()


def _figures(table: pl.LazyFrame, aspects: int, scopes: list[pl.Expr]) -> Iterator[tuple[pl.LazyFrame, pl.Expr, int]]:
    """Some reviews, what tells the figures that count them apart, and how many to take for each."""
    yield table.filter("is_unexplained"), pl.col("is_unexplained"), _ROOM
    yield table.explode("reasons"), pl.col("reasons"), _ROOM
    for verdict in (pl.col("verdicts").arr.get(aspect) for aspect in range(aspects)):
        yield table.filter(verdict > 0), verdict, _ROOM
        yield from ((table.filter(verdict & COMPLAINT > 0), scope, _SMALL_ROOM) for scope in scopes)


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
