"""Groups side by side: their figures, their ranks, and where one differs from the rest beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from aspectra.base.chance import FALSE_ALARM, Floats
from aspectra.base.tables import distinct_names
from aspectra.report.statistics.contrasts import (
    FEWEST_TELLINGS,
    Contrast,
    Pair,
    Series,
    clearest_first,
    compare,
    reason_series,
    share_series,
)
from aspectra.report.statistics.counts import Counts
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.shares import reason_rows, share_rows
from aspectra.report.statistics.weighting import varies
from aspectra.text.masking import mask_all

MAX_GROUPS = 500  # of a column: the largest
OTHERS = "(all others)"
FEWEST_MENTIONS = 10  # reviews; with fewer a group is neither ranked nor tested


@dataclass(frozen=True)
class Grouping:
    by: str
    labels: list[str]  # the largest first, without OTHERS
    names: list[str]  # the same, masked: only these may be shown
    rows: pl.DataFrame
    reason_rows: pl.DataFrame
    found: int  # how many groups the column has
    is_rating: bool  # the ratings differ between the groups, and within none
    # A group against all others, the clearest first: in an aspect's complaints among its mentions, in net sentiment,
    # or in a problem that it has more often.
    differences: list[Contrast]

    def place_in(self, column: str) -> pl.Expr:
        return _place(column, self.labels)

    def ranking(self, most: int = MAX_GROUPS) -> list[dict[str, Any]]:
        """The rows of all aspects together, for the largest groups: the worst first, and those without a rank last."""
        rows = self.rows.filter(pl.col("group").is_in(self.names[:most]), kind="all")
        return rows.sort("rank", descending=True, nulls_last=True, maintain_order=True).to_dicts()

    def cells(self, most: int, aspects: Sequence[str]) -> dict[tuple[str, str], dict[str, Any]]:
        rows = self.rows.filter(pl.col("group").is_in(self.names[:most]), pl.col("aspect").is_in(aspects))
        return {(row["group"], row["aspect"]): row for row in rows.iter_rows(named=True)}

    def difference(self, group: str, aspect: str | None) -> Contrast | None:
        """An aspect of None is all aspects together."""
        return self._differences.get(((self.by, group), aspect))

    @cached_property
    def _differences(self) -> dict[object, Contrast]:
        return {(one.pair.group, one.subject.name): one for one in self.differences if not one.subject.is_reason}

    @property
    def particulars(self) -> list[Contrast]:
        """The differences in one aspect or reason, those for the worse first. Of two groups, each mirrors the other."""
        own = [one for one in self.differences if one.subject.kind != "all"]
        worse = {one.subject for one in own if one.is_worse}
        return [one for one in own if one.is_worse] + [one for one in own if one.subject not in worse]


def groupings(facts: Facts, columns: Sequence[str], reasons: Sequence[ReasonStats]) -> list[Grouping]:
    """All their tests share one allowance for chance."""
    return [_grouping(facts, by, f"group_{at}", reasons, FALSE_ALARM / len(columns)) for at, by in enumerate(columns)]


def _grouping(facts: Facts, by: str, column: str, reasons: Sequence[ReasonStats], false_alarm: float) -> Grouping:
    sizes = facts.table.group_by(column).len().cast({column: pl.String}).sort("len", column, descending=[True, False])
    labels = sizes[column][:MAX_GROUPS].to_list()
    names = distinct_names(mask_all(list(labels), keep_names=True), set())
    groups = names + [OTHERS] * (len(sizes) > len(names))
    counts = facts.count(_place(column, labels).fill_null(len(names)), len(groups))

    keys = pl.DataFrame({"by": by, "group": pl.Series(groups, dtype=pl.String)})
    is_judged = counts.mentions[..., 0] >= FEWEST_MENTIONS
    is_judged[len(names) :] = False
    net = pl.when(pl.Series(is_judged.ravel())).then(pl.col("net_sentiment").round(9))
    rows = share_rows(counts, facts.subjects, keys, facts.scale).with_columns(rank=net)
    rows = rows.with_columns(pl.col("rank").rank("min", descending=True).over("kind", "aspect").cast(pl.Int64))
    of_reasons = reason_rows(counts, reasons, keys).filter(pl.col("reviews") > 0)
    is_rating = varies(counts.ratings.sum(axis=0)) and not varies(counts.ratings)
    differences = _differences(facts, counts, [Pair("difference", group=(by, name)) for name in names], false_alarm)
    return Grouping(by, labels, names, rows, of_reasons, len(sizes), is_rating, differences)


def _place(column: str, labels: Sequence[str]) -> pl.Expr:
    return pl.col(column).cast(pl.String).cast(pl.Enum(labels), strict=False).to_physical().cast(pl.Int64)


def _differences(facts: Facts, counts: Counts, pairs: Sequence[Pair], false_alarm: float) -> list[Contrast]:
    def split(sums: Floats) -> tuple[Floats, Floats]:
        return sums[: len(pairs)], np.asarray(sums.sum(axis=0) - sums[: len(pairs)])

    families = (
        share_series(facts.subjects, "complaint_share_of_mentions", counts.complaints, counts.mentions),
        [Series(facts.subjects[-1], "net_sentiment", counts.net, (-1, 1))],
        reason_series(facts, counts, "complaint"),
    )
    found = [
        one
        for series in families
        for one in compare(series, pairs, split, fewest=FEWEST_MENTIONS, false_alarm=false_alarm / len(families))
        if one.is_large and (not one.subject.is_reason or (one.z > 0 and one.counts[0] >= FEWEST_TELLINGS))
    ]
    return clearest_first(found)
