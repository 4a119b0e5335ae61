"""The reviews that the page holds, as the JSON that its script reads (explorer.js)."""

import json
from collections.abc import Collection
from typing import Any

import polars as pl

from aspectra.base.tables import INTENTS, SENTIMENTS
from aspectra.report.sentences import column_name, side_name, subject_name
from aspectra.report.statistics.sample import TextSample
from aspectra.report.statistics.summary import Summary
from aspectra.report.wording import band_names, name, spaced

_SAMPLED_FIRST = 0.7  # of the room goes to the random sample, before reviews are added for the small figures


def explorer_data(summary: Summary, sample: TextSample, quoted: Collection[int], room: int) -> tuple[str, int]:
    """At most `room` bytes, and the number of reviews in them. The reviews in the rows `quoted` come first."""
    head = _json(_names(summary))
    records = pl.Series([_json(record) for record in _records(summary, sample)], dtype=pl.String)
    room -= len(head.encode()) + len('{"names":,"reviews":[]}')
    reviews = sample.reviews.with_columns(record=records, size=records.str.len_bytes().cast(pl.Int64) + 1)
    is_first = pl.col("is_sampled") & (pl.col("size").cum_sum() <= _SAMPLED_FIRST * room)
    turn = pl.when(pl.col("row").is_in(list(quoted))).then(-2).when(is_first).then(-1).otherwise("turn")
    kept = reviews.sort(turn, "key", nulls_last=True).filter(pl.col("size").cum_sum() <= room).sort("key")
    return f'{{"names":{head},"reviews":[{",".join(kept["record"])}]}}', len(kept)


def _json(value: object) -> str:
    """Inside a script element only `<` can end the text, or begin a comment."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")


def _names(summary: Summary) -> dict[str, Any]:
    layout, scale = summary.layout, summary.layout.columns.rating_scale
    return {
        "language": layout.language,
        "subjects": [[one.name and spaced(one.name), one.members] for one in summary.subjects],
        "reasons": [subject_name(reason.subject) for reason in summary.reason_stats],
        "intents": {intent: summary.reason_stats.index(summary.intent(intent)) for intent in INTENTS},
        "terms": [name(term.name) for term in summary.vocabulary.terms],
        "groups": [[column_name(one.by, layout), [name(group) for group in one.names]] for one in summary.groupings],
        "columns": [column_name(column, layout) for column in layout.columns.all_text],
        "sides": [side_name(side) for side in summary.comparison.sides] if summary.comparison else [],
        "top": scale and scale[1],
        "bands": scale and band_names(scale),
    }


def _records(summary: Summary, sample: TextSample) -> list[tuple[Any, ...]]:
    """explorer.js names the fields. Mentions and terms are flat lists, with so many numbers for each."""

    def place(column: str, names: Collection[str | None]) -> pl.Expr:
        known = {name: place for place, name in enumerate(names) if name is not None}
        return pl.col(column).replace_strict(known, default=-1, return_dtype=pl.Int64).fill_null(-1)

    def place_of(kind: str) -> pl.Expr:
        return place(kind, [one.name if one.subject.kind == kind else None for one in summary.reason_stats])

    def by_review(table: pl.DataFrame, alias: str, *more: pl.Expr) -> pl.DataFrame:
        span = place("column", texts), pl.col("start"), pl.col("end"), place("sentiment", SENTIMENTS) - 1
        numbers = pl.concat_list(*span, *more).alias(alias)
        return table.select("row", numbers).explode(alias).group_by("row").agg(alias)

    texts = summary.layout.columns.all_text
    aspect, is_seeded = place("aspect", summary.layout.aspects), pl.col("is_seeded").cast(pl.Int64)
    mentions = by_review(sample.mentions, "mentions", aspect, place_of("reason"), place_of("intent"), is_seeded)
    reviews = sample.reviews.join(mentions, on="row", how="left", maintain_order="left")
    reviews = reviews.join(
        by_review(sample.terms, "terms", pl.col("term")), on="row", how="left", maintain_order="left"
    )
    groups = [f"group_{place}" for place in range(len(summary.groupings))]
    return reviews.select(
        "row",
        "rating",
        "band",
        pl.col("date").cast(pl.String),
        "side",
        pl.col("is_unexplained").cast(pl.Int8),
        pl.concat_list(f"text_{place}" for place in range(len(texts))).alias("texts"),
        pl.col("mentions", "terms").fill_null([]),
        *groups,
    ).rows()
