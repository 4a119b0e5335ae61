"""Quotes from the sample reviews: typical ones, and ones drawn at random."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from aspectra.base.tables import Layout
from aspectra.report.statistics.groups import Grouping
from aspectra.report.statistics.sample import TextSample
from aspectra.text.lexicon import function_words

CONTEXT_CHARACTERS = 110  # on each side of the clause
CLAUSE_CHARACTERS = 300
_POOL = 100  # candidates among which the typical quotes are chosen
# Mentions at least this clear and of a readable length tie in merit, so a pool is a fair sample of them and not the
# most extreme of a million.
_CLEAR_SCORE, _CLEAR_SENTIMENT, _READABLE_CHARACTERS = 0.8, 0.7, (35, 160)
_CHANCE_MERIT = 0.1
_STEM = 4  # letters, in which words must agree to count as one


@dataclass(frozen=True)
class Quote:
    """A clause with the text around it. `before` and `after` may be cut at CONTEXT_CHARACTERS."""

    row: int
    before: str
    clause: str
    after: str
    is_cut_before: bool
    is_cut_after: bool
    sentiment: str
    rating: float | None
    date: date | None
    group: str | None


class Quotes:
    """The keywords of each method are columns of the mentions, with the value that they must have."""

    def __init__(self, sample: TextSample, layout: Layout, groupings: Sequence[Grouping]) -> None:
        self._ignored, self._groups = function_words(layout.language), groupings[0].names if groupings else []
        self._texts = {column: f"text_{place}" for place, column in enumerate(layout.columns.all_text)}
        self._reviews = sample.reviews
        cell = pl.coalesce(pl.when(pl.col("column") == pl.lit(column)).then(own) for column, own in self._texts.items())
        self._mentions = (
            sample.mentions.with_columns(is_shared=pl.struct("row", "column", "start").is_duplicated())
            .join(sample.reviews, on="row")
            .with_columns(cell=cell)
            .with_columns(clause=pl.col("cell").str.slice(pl.col("start"), pl.col("end") - pl.col("start")))
            .with_columns(merit=_merit())
            .sort("key", "column", "start", "aspect")
            .with_row_index()
            .rechunk()
        )

    def typical(self, count: int, **having: str) -> list[Quote]:
        """Clear ones of a readable length, in the words that the others often use, and in those of their reason."""
        own = self._mentions["clause", "merit", "index", *having].filter(**having)  # the other columns only cost time
        pool = own.unique("clause", keep="first", maintain_order=True).sort(
            "merit", descending=True, maintain_order=True
        )
        clauses, merits, places = pool["clause", "merit", "index"].head(_POOL)
        words, stated = [self._stems(clause) for clause in clauses], self._stems(having.get("reason", ""))
        uses = Counter(word for own in words for word in own)
        commonness = np.array([sum(uses[word] - 1 for word in own) / len(own) ** 0.5 for own in words])
        appeal = merits.to_numpy() + 0.3 * commonness / commonness.max(initial=1e-9)
        appeal += np.array([len(own & stated) / len(stated) for own in words])
        return list(map(self._quote, self._mentions[places[np.argsort(-appeal, kind="stable")[:count]]].to_dicts()))

    def random(self, count: int, **having: str) -> list[Quote]:
        """A fair sample of the reviews, each with its first such clause."""
        rows = self._mentions.filter(**having).unique("row", keep="first", maintain_order=True).head(count)
        return [self._quote(row) for row in rows.iter_rows(named=True)]

    def unexplained(self, count: int) -> list[Quote]:
        """A fair sample of the low ratings that nothing explains, among those that have any text."""
        text = pl.concat_str(*self._texts.values(), separator=" ").str.strip_chars()
        rows = self._reviews.filter("is_unexplained").with_columns(cell=text).filter(pl.col("cell") != "").head(count)
        return [self._quote(row | {"start": 0, "end": 0, "sentiment": "neutral"}) for row in rows.to_dicts()]

    def _stems(self, text: str) -> set[str]:
        return {word[:_STEM] for word in re.findall(r"\w+", text.lower()) if word not in self._ignored} or {text}

    def _quote(self, row: dict[str, Any]) -> Quote:
        cell, start, group = row["cell"], row["start"], row.get("group_0")
        end = min(row["end"], start + CLAUSE_CHARACTERS)
        opening = max(start - CONTEXT_CHARACTERS, 0)
        closing = end + CONTEXT_CHARACTERS * (2 if end == start else end == row["end"])
        return Quote(
            row=row["row"],
            before=cell[opening:start],
            clause=cell[start:end],
            after=cell[end:closing],
            is_cut_before=opening > 0,
            is_cut_after=closing < len(cell),
            sentiment=row["sentiment"],
            rating=row["rating"],
            date=row["date"],
            group=None if group is None else self._groups[group],
        )


def _merit() -> pl.Expr:
    sentiment, strength, length = pl.col("sentiment"), pl.col("sentiment_score").abs(), pl.col("end") - pl.col("start")
    shortest, longest = _READABLE_CHARACTERS
    # A complaint in a review with top marks is more often a misreading.
    at_odds = ((sentiment == "negative") & (pl.col("band") > 0)) | ((sentiment == "positive") & (pl.col("band") < 0))
    merit = (
        pl.col("score").clip(0, _CLEAR_SCORE)
        + pl.when(sentiment == "neutral").then(1 - strength).otherwise(strength).clip(0, _CLEAR_SENTIMENT)
        + 0.5 * pl.min_horizontal(length / shortest, longest / length, 1)
        - _CHANCE_MERIT * pl.col("key")
        - 0.2 * pl.col("is_shared")  # a clause about two aspects is a poorer example of either
        - 0.2 * pl.col("clause").str.contains(r"^\p{Ll}")  # it begins in the middle of a sentence
        - 0.5 * pl.col("clause").str.contains(r"[^\w\s]{4}")
        - 0.3 * at_odds.fill_null(False)
    )
    return merit.fill_null(0)
