"""Sentiment with the defaults and no labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import aspectra
from aspectra.base.aspects import aspects_to_mapping
from aspectra.base.tables import SENTIMENTS
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.calibration import sentiment_signs
from aspectra.text.segments import LONGEST
from labelled import SEMEVAL_LANGUAGES, Review, jasen, mams, semeval_2014, semeval_2016, units
from scoring import arguments, binary_accuracy, fit, mentions_by_unit, print_row


def jasen_table(data: Path) -> None:
    task = jasen(data, "restaurant")
    model = aspectra.fit(data / "unlabelled/restaurants.jsonl.gz", aspects_to_mapping(task.aspects))
    print_row("JASen restaurants, binary accuracy", binary_accuracy(model, task.test))


def per_aspect(data: Path) -> None:
    print_row("set", "opinions", "always the commonest", "one for the sentence", "by clause", "binary, by clause")
    for task in (semeval_2014(data), mams(data), *(semeval_2016(data, code) for code in SEMEVAL_LANGUAGES)):
        model = fit(task, engine="encoder")
        gold, whole = opinion_scores(reading_by(model, "line"), task.test)
        _, own = opinion_scores(reading_by(model, "clause"), task.test)
        shares = [np.bincount(gold + 1).max() / len(gold), *(np.mean(sentiment_signs(s) == gold) for s in (whole, own))]
        shares.append(np.mean((np.sign(own) == gold)[gold != 0]))
        print_row(task.name, len(gold), *(100 * float(share) for share in shares))


def reading_by(model: aspectra.Model, split: str) -> aspectra.Model:
    fitted = model._fitted
    segmenter = replace(fitted.pipeline[Segmenter], split=split, longest=LONGEST[split])
    return aspectra.Model(replace(fitted, pipeline=fitted.pipeline.with_component(segmenter)))


def opinion_scores(model: aspectra.Model, reviews: list[Review]) -> tuple[np.ndarray, np.ndarray]:
    """Each labelled opinion's sign, and the mean score of its aspect's mentions; of all, if the aspect was missed."""
    gold, scores = [], []
    for unit, mentions in zip(units(reviews), mentions_by_unit(model, reviews), strict=True):
        for aspect, sentiment in zip(unit.aspects, unit.sentiments, strict=True):
            if sentiment in SENTIMENTS:  # not "conflict"
                own = [mention for mention in mentions if mention["aspect"] == aspect] or mentions
                gold.append(SENTIMENTS.index(sentiment) - 1)
                scores.append(np.mean([mention["sentiment_score"] for mention in own] or 0))
    return np.array(gold), np.array(scores)


def stars(data: Path) -> None:
    """The writers' stars for each aspect are columns of the file, which the model never reads."""
    path = data / "exports/skytrax_lounge.csv"
    model = aspectra.fit(path, data / "aspects/lounges.yaml")
    result = model.analyze(path)
    cells = result.reviews["content"].to_list()
    spans = [
        *result.mentions.select("row", "start", "end", "text").rows(),
        *result.terms.select("row", "start", "end", "term").rows(),
    ]
    exact = sum(cells[row][start:end] == text for row, start, end, text in spans)
    print(f"{len(cells):,} rows; {exact:,} of {len(spans):,} offsets are exact")
    print_row("aspect", "reviews", "r")
    found = []
    for aspect in model.aspects:
        both = result.reviews.select(pl.col(f"{aspect}_rating").cast(pl.Float64, strict=False), f"score_{aspect}")
        found.append(np.corrcoef(both.drop_nulls().to_numpy().T)[0, 1])
        print_row(aspect, both.drop_nulls().height, f"{found[-1]:.2f}")
    print_row("mean", "", f"{np.mean(found):.3f}")


if __name__ == "__main__":
    tables = {"jasen": jasen_table, "aspects": per_aspect, "stars": stars}
    given = arguments(__doc__, *tables).parse_args()
    tables[given.part](given.data)
