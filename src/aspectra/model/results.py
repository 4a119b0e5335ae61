"""Lays what the pipeline says about a batch out as the three tables of a result."""

import numpy as np
import polars as pl

from aspectra.base.tables import INTENTS, MENTIONS, MIXED, SENTIMENTS, TERMS, Layout, ReasonInfo, Tables, in_columns
from aspectra.components.reasons.component import Reasons
from aspectra.inputs import InputProfile
from aspectra.model.index import index_table, is_indexed
from aspectra.model.pipeline import Pipeline
from aspectra.model.tables import DECIMALS, mention_table, term_table


def layout_of(pipeline: Pipeline, profile: InputProfile, input_columns: tuple[str, ...]) -> Layout:
    aspects = pipeline.seeds.aspects[:-1]
    reasons = pipeline[Reasons]
    return Layout(
        aspects=tuple(aspect.name for aspect in aspects),
        parents={aspect.name: aspect.parent for aspect in aspects if aspect.parent},
        language=pipeline.language,
        columns=profile.columns,
        input_columns=input_columns,
        reasons={one.statement: ReasonInfo(one.kind, one.aspect) for one in reasons.shown() if reasons.source},
        reasons_source=reasons.source,
    )


def facts_of(profile: InputProfile, cells: pl.DataFrame, rows: pl.Series, source: pl.Series) -> pl.DataFrame:
    """What the whole input tells of some of its rows. `rows` and `source` give the number and the file of each."""
    parsed = {"rating": profile.ratings(cells, source), "date": profile.dates(cells, source)}
    return pl.DataFrame({"row": rows, "source": source, **parsed, "is_indexed": is_indexed(rows, profile.characters)})


def tabulate(pipeline: Pipeline, layout: Layout, cells: pl.DataFrame, facts: pl.DataFrame) -> Tables:
    """`facts` are what `facts_of` gives for the `cells`."""
    rows, source, ratings, dates, indexed = facts.get_columns()
    prediction = pipeline.predict_reviews(cells, layout.columns)
    mentions, terms = in_columns(mention_table(prediction), MENTIONS), in_columns(term_table(prediction), TERMS)
    unread = pl.Series(map(prediction.unread.get, range(len(rows))), dtype=pl.String)
    ids = cells[layout.columns.id] if layout.columns.id else pl.repeat(None, len(rows), dtype=pl.String, eager=True)

    def placed(table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(row=rows.gather(table["row"]), id=ids.gather(table["row"]))

    own = [rows, source, *cells.get_columns(), ratings, dates]
    columns = [*own, *_sentiments(mentions, layout.aspects, len(rows)), _intents(mentions, len(rows)), unread]
    reviews = pl.DataFrame(dict(zip(layout.reviews_schema, columns, strict=True)))
    index = index_table(prediction, indexed.to_numpy())
    index = None if index is None else index.with_columns(row=rows.gather(index["row"]))
    return Tables(placed(mentions), placed(terms), reviews, index)


def _intents(mentions: pl.DataFrame, reviews: int) -> pl.Series:
    """Those of each review's mentions, joined by ";"; null where it has none."""
    number = pl.int_range(reviews)
    parts = [
        pl.when(number.is_in(mentions.filter(intent=intent)["row"].cast(pl.Int64).implode())).then(pl.lit(intent))
        for intent in INTENTS
    ]
    return pl.select(pl.concat_str(parts, separator=";", ignore_nulls=True).replace("", None)).to_series()


def _sentiments(mentions: pl.DataFrame, aspects: tuple[str, ...], reviews: int) -> list[pl.Series]:
    """For each aspect, each review's sentiment and its mean score; null where the review does not mention it."""
    negative, neutral, positive = SENTIMENTS
    names = pl.Series([neutral, negative, positive, MIXED, None], dtype=pl.String)
    by_aspect = mentions.select("row", "aspect", "sentiment", "sentiment_score").partition_by("aspect", as_dict=True)
    columns = []
    for aspect in aspects:
        own = by_aspect.get((aspect,), mentions.clear())
        row = own["row"].to_numpy()
        count, blame, praise, total = (
            np.bincount(row, weights, reviews)
            for weights in (None, own["sentiment"] == negative, own["sentiment"] == positive, own["sentiment_score"])
        )
        mean = np.where(count, (total / np.maximum(count, 1)).round(DECIMALS) + 0.0, np.nan)
        columns += [names.gather(np.where(count, (blame > 0) + 2 * (praise > 0), 4)), pl.Series(mean, nan_to_null=True)]
    return columns
