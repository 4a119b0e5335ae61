"""Checks the report's statistics on generated results whose truth is known, and times them.

python benchmarks/planted_effects.py [--runs 100] [--reviews 3000]
python benchmarks/planted_effects.py --time 54000
"""

import argparse
import resource
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import polars as pl

from aspectra.base.chance import Figure
from aspectra.base.tables import GENERAL, MENTIONS, TERMS, Columns, Layout, Tables, in_columns
from aspectra.report.charts import figure_in
from aspectra.report.page import render_report
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise

ASPECTS = ("delivery", "food", "music", "parking", "price", "staff")
BRANCHES = ("Airport", "Harbour", "Old Town", "Station")
STARS = (-0.6, -1.2, 0.0, 0.0, -0.3, -0.5)  # for a complaint about each of the first six aspects
PRAISE_STARS = 0.15
MENTION_SHARE, NEUTRAL_SHARE, COMPLAINT_SHARE = 0.4, 0.1, 0.25  # the last two among mentions
PLANTED_RISE = (
    0.25  # in complaints among mentions: of the first aspect from BREAK on, and of the last in the first branch
)
REASONS = 6  # of each aspect's complaints, and of its praise
BREAK = date(2025, 7, 1)
_ADJECTIVES = {"negative": "dreadful", "neutral": "as described", "positive": "lovely"}


def generate(
    reviews: int,
    seed: int,
    *,
    aspects: Sequence[str] = ASPECTS,
    branches: Sequence[str] = BRANCHES,
    mention_share: float = MENTION_SHARE,
    general_segments: int = 1,
    ending: str = "",
    first_row: int = 0,
) -> tuple[Tables, Layout]:
    """A year of reviews with a planted cost for each complaint, a break in time and one bad branch."""
    random, count = np.random.default_rng(seed), len(aspects)
    days = np.datetime64("2025-01-01") + random.integers(365, size=reviews)
    branch = random.integers(len(branches), size=reviews)
    # Grumpy writers complain about everything, so an aspect with no effect of its own still goes with low ratings.
    chance = np.repeat(COMPLAINT_SHARE + random.choice([-0.2, 0.2], (reviews, 1)), count, axis=1)
    chance[:, 0] += PLANTED_RISE * (days >= np.datetime64(BREAK))
    chance[:, -1] += PLANTED_RISE * (branch == 0)
    mentioned, draw = random.random((reviews, count)) < mention_share, random.random((reviews, count))
    blamed, praised = mentioned & (draw < chance), mentioned & (draw >= chance + NEUTRAL_SHARE)
    expected = 4 + blamed[:, :6] @ STARS[:count] + PRAISE_STARS * praised[:, :6].sum(axis=1)
    # Half the writers give only 1 or 5, which makes ratings as lopsided as real ones and keeps their mean.
    height = (expected - 1) / 4
    is_extreme = random.random(reviews) < 0.5
    rating = 1.0 + np.where(is_extreme, 4 * random.binomial(1, height), random.binomial(4, height))

    feeling = np.column_stack([1 - blamed + praised, random.integers(3, size=(reviews, general_segments))])
    review, place = np.nonzero(np.column_stack([mentioned, np.ones((reviews, general_segments), bool)]))
    segments = pl.DataFrame(
        {
            "row": review + first_row,
            "aspect": pl.Series([*aspects, *[GENERAL] * general_segments]).gather(place),
            "sentiment": pl.Series(list(_ADJECTIVES)).gather(feeling[review, place]),
            "sentiment_score": 0.9 * (feeling[review, place] - 1),
            "variant": np.minimum(random.zipf(1.5, len(review)), 99),
        }
    )
    mentions, terms, texts = _written(segments, ending)
    layout = Layout(
        aspects=tuple(aspects),
        parents={},
        language="en",
        columns=Columns(text=("review",), rating="stars", rating_scale=(1, 5), date="day", by=("branch",)),
        input_columns=("review", "stars", "day", "branch"),
    )
    table = pl.DataFrame(
        {"row": np.arange(reviews) + first_row, "branch": pl.Series(branches).gather(branch), "parsed_rating": rating}
    ).with_columns(parsed_date=days, day=days, stars=rating, source=pl.lit("generated"))
    for place, aspect in enumerate(aspects):
        sentiment = pl.when(pl.Series(mentioned[:, place])).then(pl.Series(list(_ADJECTIVES)).gather(feeling[:, place]))
        score = np.where(mentioned[:, place], 0.9 * (feeling[:, place] - 1), np.nan)
        table = table.with_columns(
            sentiment.alias(f"sentiment_{aspect}"), pl.Series(f"score_{aspect}", score).fill_nan(None)
        )
    table = table.join(texts, on="row", how="left", maintain_order="left")
    return Tables(mentions, terms, in_columns(table, layout.reviews_schema).cast(layout.reviews_schema)), layout


def _written(segments: pl.DataFrame, ending: str) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The mentions, terms and review texts that say what the segments stand for."""
    term = pl.format("{} {}", "aspect", "variant")
    text = pl.format("The {} was {}", term, pl.col("sentiment").replace(_ADJECTIVES)) + ending + "."
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    placed = segments.with_columns(
        term=term, text=text, id=None, column=pl.lit("review"), score=0.9, **_reasons_and_intents()
    ).with_columns(end=(length + 1).cum_sum().over("row") - 1)
    placed = placed.with_columns(start=pl.col("end") - length)
    terms = placed.with_columns(start=pl.col("start") + 4, end=pl.col("start") + 4 + pl.col("term").str.len_chars())
    texts = placed.group_by("row").agg(review=pl.col("text").str.join(" "))
    return in_columns(placed, MENTIONS).cast(MENTIONS), in_columns(terms, TERMS).cast(TERMS), texts


def _reasons_and_intents() -> dict[str, pl.Expr]:
    """The commoner variants are reasons, and some of the rarer ones ask for something or leave."""
    variant, sentiment = pl.col("variant"), pl.col("sentiment")
    is_request = (variant == 2) & (sentiment == "neutral")
    name = pl.format("{} {} is {}", "aspect", variant, sentiment.replace(_ADJECTIVES))
    return {
        "reason": pl.when(is_request | (sentiment != "neutral") & (variant <= REASONS)).then(name),
        "intent": pl.when(is_request).then(pl.lit("request")).when(variant == 9).then(pl.lit("leaving")),
        "seeds": pl.when(variant % 2 == 1).then("aspect"),
    }


def shuffled(tables: Tables, seed: int) -> Tables:
    """The same texts with ratings, dates and branches dealt out at random, so that there is nothing to find."""
    columns = enumerate(["parsed_rating", "parsed_date", "branch"])
    reviews = tables.reviews.with_columns(pl.col(name).shuffle(3 * seed + place) for place, name in columns)
    return Tables(tables.mentions, tables.terms, reviews)


def trial(reviews: int, seed: int) -> Iterator[tuple[str, bool]]:
    """What one generated result, and its shuffled twin, got right."""
    tables, layout = generate(reviews, seed)
    view = View(period="month", compare=("2025-01..2025-06", "2025-07..2025-12"))
    summary = summarise(lambda: [tables], layout, view, no_quotes=True)
    assert summary.trends and summary.comparison and summary.comparison.rating

    yield "found: the costliest aspect ranks first", [impact.aspect for impact in summary.impacts[:1]] == ["food"]
    breaks = [change for change in summary.trends.changes if change.subject.name == ASPECTS[0] and change.z > 0]
    yield "found: the break", bool(breaks)
    yield "found: the break, in its month", any(one.pair.baseline and one.pair.span.first == BREAK for one in breaks)
    yield "cautions: the break is put down to its writers", any(one.caution for one in breaks)
    differences = [(one.pair.group[1], one.subject.name) for one in summary.groupings[0].differences if one.is_worse]
    yield "found: the bad branch and its aspect", (BRANCHES[0], ASPECTS[-1]) in differences

    rises = dict.fromkeys(ASPECTS, 0.0) | {ASPECTS[0]: PLANTED_RISE * 184 / 365, ASPECTS[-1]: PLANTED_RISE / 4}
    stars = dict(zip(ASPECTS, STARS, strict=True))
    for row in summary.overall.filter(kind="aspect").iter_rows(named=True):
        blamed = COMPLAINT_SHARE + rises[row["aspect"]]
        yield "covers: share of complaints", _covers(figure_in(row, "negative_share"), blamed)
        yield "covers: net sentiment", _covers(figure_in(row, "net_sentiment"), 1 - NEUTRAL_SHARE - 2 * blamed)
    for impact in summary.impacts:
        lost = -stars[impact.aspect] * MENTION_SHARE * (COMPLAINT_SHARE + rises[impact.aspect])
        yield "covers: stars per complaint", _covers(impact.stars_per_complaint, stars[impact.aspect])
        yield "covers: stars lost", _covers(impact.stars_lost, lost)
    moved = MENTION_SHARE * PLANTED_RISE * (STARS[0] - PRAISE_STARS)
    yield "covers: change in rating", _covers(summary.comparison.rating.change, moved)
    yield "covers: unexplained rest", _covers(summary.comparison.rating.rest, 0)
    part = summary.comparison.rating.parts[summary.subjects[0]]
    yield "covers: the planted aspect's part", _covers(part, moved)

    twin = shuffled(tables, seed)
    noise = summarise(lambda: [twin], layout, no_quotes=True)
    assert noise.trends
    alarms = {
        "rating impact": any(impact.beyond_chance for impact in noise.impacts),
        "change in time": bool(noise.trends.changes),
        "group difference": bool(noise.groupings[0].differences),
    }
    for name, alarm in (alarms | {"any of the three": any(alarms.values())}).items():
        yield f"shuffled: {name}", alarm
    yield "shuffled: a clear move lately", any(one.beyond_chance for one in noise.trends.lately)
    yield "shuffled: a doubtful move lately", any(not one.beyond_chance for one in noise.trends.lately)
    directions = [noise.trend(problem.subject).direction for problem in noise.top_problems]
    yield "shuffled: a top problem rises or falls", bool({"rising", "falling"} & set(directions))


def _covers(figure: Figure | None, truth: float) -> bool:
    return figure is not None and figure.low <= truth <= figure.high


def time_report(reviews: int, aspects: int, branches: int) -> None:
    """Long reviews, about 15 mentions each, arriving in parts. Making the parts is not counted."""
    names = [f"aspect{number:02}" for number in range(aspects)]
    groups = [f"Branch {number}" for number in range(branches)]
    options = {"aspects": names, "branches": groups, "mention_share": min(6 / aspects, 0.75), "general_segments": 9}
    layout, generating = generate(1, 0, **options)[1], 0.0

    def parts() -> Iterator[Tables]:
        nonlocal generating
        for first in range(0, reviews, 2_000):
            started = time.perf_counter()
            tables = generate(min(2_000, reviews - first), first, first_row=first, **options)[0]
            generating += time.perf_counter() - started
            yield tables

    started = time.perf_counter()
    summary = summarise(parts, layout)
    page, rows = render_report(summary, title="Generated", warnings=[]), len(summary.table)
    seconds, peak = time.perf_counter() - started - generating, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{seconds:.2f} s, peak {peak / 1024:.0f} MB, {rows:,} summary rows, page {len(page.encode()) / 1e6:.2f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--reviews", type=int, default=3_000, help="in each run")
    parser.add_argument("--time", type=int, metavar="REVIEWS", help="time one report instead")
    parser.add_argument("--aspects", type=int, default=8, help="with --time")
    parser.add_argument("--branches", type=int, default=20, help="with --time")
    arguments = parser.parse_args()
    if arguments.time:
        time_report(arguments.time, arguments.aspects, arguments.branches)
        return
    outcomes = defaultdict(list)
    for seed in range(arguments.runs):
        for name, outcome in trial(arguments.reviews, seed):
            outcomes[name].append(outcome)
    for name, values in outcomes.items():
        print(f"{name:45} {np.mean(values):6.1%} of {len(values)}")


if __name__ == "__main__":
    main()
