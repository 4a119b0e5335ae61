"""A prediction as the tables of mentions and terms, without `id`, and with `row` counted within the batch."""

from dataclasses import replace

import numpy as np
import polars as pl

from aspectra.base.arrays import Floats
from aspectra.base.tables import INTENTS, SENTIMENTS, Columns
from aspectra.components.sentiment.scorer import NOWHERE
from aspectra.model.languages import without_unread
from aspectra.model.pipeline import Judged, Pipeline, Prediction
from aspectra.model.sampling import headings, split_reviews

DECIMALS = 4


def predict_reviews(pipeline: Pipeline, cells: pl.DataFrame, columns: Columns) -> Prediction:
    segments, unread = without_unread(split_reviews(cells, columns, pipeline.language, pipeline.split), pipeline.reads)
    return replace(pipeline.predict(segments, headings(segments, columns)), unread=unread)


def mention_table(prediction: Prediction) -> pl.DataFrame:
    mentions, judged = prediction.mentions, prediction.of_mentions
    return prediction.segments.table()[mentions.segment].with_columns(
        aspect=_aspects(prediction, judged),
        score=_rounded(mentions.score),
        sentiment=pl.Series(SENTIMENTS).gather(judged.sign + 1),
        sentiment_score=_rounded(judged.score),
        seeds=_seeds(prediction),
        **_opinions(prediction, judged),
        reason=_reasons(prediction),
        intent=pl.Series([None, *INTENTS], dtype=pl.String).gather(prediction.intents + 1),
    )


def term_table(prediction: Prediction) -> pl.DataFrame:
    terms, judged = prediction.terms, prediction.of_terms
    return (
        prediction.segments.locate(terms.segment, terms.start, terms.end)
        .rename({"text": "term"})
        .with_columns(
            aspect=_aspects(prediction, judged),
            sentiment=pl.Series(SENTIMENTS).gather(judged.sign + 1),
            opinion=_opinions(prediction, judged)["opinion"],
        )
    )


def _aspects(prediction: Prediction, judged: Judged) -> pl.Series:
    return pl.Series(prediction.pipeline.decision.seeds.names).gather(judged.questions.aspect)


def _reasons(prediction: Prediction) -> pl.Series:
    names = prediction.pipeline.reasons.names if prediction.pipeline.reasons else ()
    return pl.Series([None, *(name or None for name in names)], dtype=pl.String).gather(prediction.reasons + 1)


def _seeds(prediction: Prediction) -> pl.Series:
    seeds, mentions = prediction.pipeline.decision.seeds, prediction.mentions
    hits = seeds.find(prediction.segments)
    matched = (
        pl.DataFrame({"mention": mentions.find(hits.segment, seeds.aspect[hits.seed]), "seed": hits.seed})
        .filter(pl.col("mention") >= 0)
        .unique()
        .sort("mention", "seed")
        .group_by("mention", maintain_order=True)
        .agg(pl.lit(pl.Series(seeds.texts, dtype=pl.String)).gather("seed").str.join(";").alias("seeds"))
    )
    no_seeds = pl.repeat(None, len(mentions.segment), dtype=pl.String, eager=True)
    return no_seeds.scatter(matched["mention"], matched["seeds"])


def _opinions(prediction: Prediction, judged: Judged) -> dict[str, pl.Series]:
    (first, last), words = prediction.opinions(judged), prediction.segments.words
    has = first != NOWHERE
    found = prediction.segments.locate(judged.questions.segment[has], words.start[first[has]], words.end[last[has] - 1])
    place = pl.Series(np.cumsum(has) - 1).scatter(np.flatnonzero(~has), None)
    columns = {"opinion": "text", "opinion_start": "start", "opinion_end": "end"}
    return {name: found[own].gather(place) for name, own in columns.items()}


def _rounded(scores: Floats) -> pl.Series:
    return pl.Series(scores.astype(np.float64).round(DECIMALS) + 0.0)  # adding zero turns -0.0 into 0.0
