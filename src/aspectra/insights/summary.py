"""Every figure of the report, computed from the tables of a result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import polars as pl

from aspectra.insights.blocks import blocks
from aspectra.insights.counts import Tally, observe, subjects_of
from aspectra.insights.selection import View, select
from aspectra.insights.shares import share_rows
from aspectra.tables import Layout, Tables


@dataclass(frozen=True)
class Summary:
    """The figures of a result."""

    table: pl.DataFrame

    @property
    def overview(self) -> pl.DataFrame:
        """Each aspect's reviews, its share of all reviews, and the shares of its reviews by sentiment."""
        shares = {name: f"{name}_share" for name in ("positive", "neutral", "negative", "mixed")}
        rows = self.table.filter(pl.col("kind") != "all").sort("reviews", descending=True, maintain_order=True)
        return rows.select("aspect", "reviews", "share", **shares).fill_null(0.0)


def summarise(parts: Callable[[], Iterable[Tables]], layout: Layout, view: View = View()) -> Summary:  # noqa: B008
    """Summarise the result that `parts()` yields in row order."""
    selection, subjects = select(view, layout), subjects_of(layout)
    tally = Tally(len(subjects), 1, [""])
    for block in blocks(parts(), layout, selection.keep):
        tally.add(pl.repeat("", len(block.reviews), eager=True), observe(block, block.verdicts, subjects))
    keys = pl.DataFrame({"by": [None]}, {"by": pl.String})
    return Summary(share_rows(tally.counts, subjects, keys, layout.columns.rating_scale))
