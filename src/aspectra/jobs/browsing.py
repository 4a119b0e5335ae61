"""The reviews behind a figure, or with some words, as they may be shown."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import polars as pl

from aspectra.base.reasons import statement_key
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError
from aspectra.jobs.reporting import Parts
from aspectra.report.statistics.blocks import Block, LeftOut, blocks, shown_reasons
from aspectra.report.statistics.selection import View, select, suggest
from aspectra.report.statistics.subjects import subjects_of
from aspectra.text.masking import shown

_MASKED_AT_ONCE = 50
_SCHEMA = {"row": pl.Int64, "rating": pl.Float64, "date": pl.Date, "text": pl.String}


def find_reviews(
    parts: Parts,
    layout: Layout,
    view: View,
    *,
    words: str = "",
    aspect: str | None = None,
    sentiment: str | None = None,
    reason: str | None = None,
    rows: Sequence[int] | None = None,
    limit: int,
) -> pl.DataFrame:
    """The first that meet every condition, in the order of their rows."""
    told, wanted = _told(layout, aspect, sentiment, reason), words.lower().split()
    texts = [pl.col(layout.names_in_reviews[name]).fill_null("") for name in layout.columns.all_text]
    conditions = [pl.concat_str(texts, separator="\n").str.to_lowercase().str.contains(w, literal=True) for w in wanted]
    conditions += [] if rows is None else [pl.col("row").is_in(list(rows))]

    def found(block: Block) -> Iterator[tuple[Any, ...]]:
        with_mention = [pl.col("row").is_in(block.mentions.filter(told)["row"].implode())] if told else []
        for some in block.reviews.filter(True, *conditions, *with_mention).iter_slices(_MASKED_AT_ONCE):
            columns = (shown(cells.to_list(), layout.language) for cells in some.select(texts))
            for facts, *cells in zip(some["row", "parsed_rating", "parsed_date"].iter_rows(), *columns, strict=True):
                text = "\n".join(cell.text for cell in cells if cell.text)
                if all(word in text.lower() for word in wanted):  # or a search would tell what is masked
                    yield *facts, text

    selected = blocks(parts(), layout, select(view, layout).keep, LeftOut())
    return pl.DataFrame([*islice((one for block in selected for one in found(block)), limit)], _SCHEMA, orient="row")


def _told(layout: Layout, aspect: str | None, sentiment: str | None, reason: str | None) -> list[pl.Expr]:
    """What one of a review's mentions must be."""
    conditions = []
    if aspect is not None:
        members = {str(one.name): one.members for one in subjects_of(layout)[:-1]}
        if aspect not in members:
            raise AspectraError(f"{aspect!r} is no aspect. {suggest(aspect, list(members))}")
        conditions.append(pl.col("aspect").is_in([layout.aspects[member] for member in members[aspect]]))
    if sentiment is not None:
        conditions.append(pl.col("sentiment") == sentiment)
    if reason is not None:
        statements = shown_reasons(pl.Series([*layout.reasons], dtype=pl.String), layout)
        names = {statement_key(one): one for one in statements}
        if names and statement_key(reason) not in names:
            raise AspectraError(f"{reason!r} is no reason. {suggest(reason, [*names.values()])}")
        conditions.append(pl.col("reason") == pl.lit(names.get(statement_key(reason), reason)))
    return conditions
