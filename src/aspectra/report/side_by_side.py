"""The ranking and the grid of one column's groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.groups import Grouping

# Shared among the columns that the report groups by, to keep the page small.
_MOST_ROWS, _MOST_CELLS = 600, 4_000
_MOST_LISTED = 8  # differences
Row = dict[str, Any]


@dataclass(frozen=True)
class SideBySide:
    by: str
    found: int
    is_partial: bool  # there are more groups than the ranking shows
    shows_ratings: bool
    ranked: list[Row]  # the worst first
    unranked: list[Row]
    grid_groups: list[str]
    cells: dict[tuple[str, str], Row]  # by group and aspect
    differences: dict[tuple[str, str | None], Contrast]  # by group and aspect; None is all aspects together
    listed: list[Contrast]


def side_by_side(grouping: Grouping, aspects: Sequence[str], columns: int) -> SideBySide:
    names = grouping.names[: _MOST_ROWS // columns]
    rows = grouping.rows.filter(pl.col("group").is_in(names), kind="all")
    ranked = rows.drop_nulls("rank").sort("rank", descending=True, maintain_order=True)
    largest = set(names[: max(2, _MOST_CELLS // columns // max(len(aspects), 1))])
    grid_groups = [group for group in ranked["group"] if group in largest]
    cells = grouping.rows.filter(pl.col("group").is_in(grid_groups), pl.col("aspect").is_in(aspects))
    return SideBySide(
        by=grouping.by,
        found=grouping.found,
        is_partial=len(names) < grouping.found,
        shows_ratings=not grouping.is_rating,
        ranked=ranked.to_dicts(),
        unranked=rows.filter(pl.col("rank").is_null()).to_dicts(),
        grid_groups=grid_groups,
        cells={(row["group"], row["aspect"]): row for row in cells.iter_rows(named=True)},
        differences={
            (one.pair.group[1], one.subject.name): one
            for one in grouping.differences
            if one.pair.group and not one.subject.is_reason
        },
        listed=listed_differences(grouping),
    )


def listed_differences(grouping: Grouping) -> list[Contrast]:
    """The clearest in one aspect or reason, those for the worse first. Of two groups, each mirrors the other."""
    particular = [difference for difference in grouping.differences if difference.subject.kind != "all"]
    worse = [difference for difference in particular if difference.is_worse]
    explained = {difference.subject for difference in worse}
    return (worse + [difference for difference in particular if difference.subject not in explained])[:_MOST_LISTED]
