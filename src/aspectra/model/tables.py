"""A prediction as the tables of mentions and terms, without `id`, and with `row` counted within the batch."""

import numpy as np
import polars as pl

from aspectra.base.arrays import Floats
from aspectra.base.tables import INTENTS, SENTIMENTS
from aspectra.components.leaving.component import Leaving
from aspectra.components.opinions.component import Opinions
from aspectra.components.reasons.component import Reasons
from aspectra.components.sentiment.component import Sentiment, Sentiments, term_targets
from aspectra.components.sentiment.scorer import NOWHERE
from aspectra.components.terms.component import Terms
from aspectra.model.pipeline import Prediction

DECIMALS = 4


def mention_table(prediction: Prediction) -> pl.DataFrame:
    mentions, found = prediction.mentions, prediction[Sentiment].of_mentions
    return prediction.segments.table()[mentions.segment].with_columns(
        aspect=_aspects(prediction, found),
        score=_rounded(mentions.score),
        sentiment=pl.Series(SENTIMENTS).gather(found.sign + 1),
        sentiment_score=_rounded(found.score),
        seeds=_seeds(prediction),
        **_opinions(prediction, found),
        reason=prediction[Reasons].statements,
        intent=pl.Series([None, *INTENTS], dtype=pl.String).gather(prediction[Sentiment].intents + 1),
        leaving=prediction[Leaving],
    )


def term_table(prediction: Prediction) -> pl.DataFrame:
    terms, found = prediction[Terms].spans, prediction[Sentiment].of(term_targets(prediction))
    return (
        prediction.segments.locate(terms.segment, terms.start, terms.end)
        .rename({"text": "term"})
        .with_columns(
            aspect=_aspects(prediction, found),
            sentiment=pl.Series(SENTIMENTS).gather(found.sign + 1),
            opinion=_opinions(prediction, found)["opinion"],
        )
    )


def _aspects(prediction: Prediction, found: Sentiments) -> pl.Series:
    return pl.Series(prediction.pipeline.seeds.names).gather(found.targets.aspect)


def _seeds(prediction: Prediction) -> pl.Series:
    seeds, mentions = prediction.pipeline.seeds, prediction.mentions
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


def _opinions(prediction: Prediction, found: Sentiments) -> dict[str, pl.Series]:
    first, last = prediction[Opinions].best(found.targets.segment, found.raw.focus, found.sign)
    words, has = prediction.segments.words, first != NOWHERE
    phrases = prediction.segments.locate(found.targets.segment[has], words.start[first[has]], words.end[last[has] - 1])
    place = pl.Series(np.cumsum(has) - 1).scatter(np.flatnonzero(~has), None)
    columns = {"opinion": "text", "opinion_start": "start", "opinion_end": "end"}
    return {name: phrases[own].gather(place) for name, own in columns.items()}


def _rounded(scores: Floats) -> pl.Series:
    return pl.Series(scores.astype(np.float64).round(DECIMALS) + 0.0)  # adding zero turns -0.0 into 0.0
