"""Groups side by side: their figures, their ranks, and where one differs from the rest beyond chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from aspectra.base.chance import Figure, exceeds_chance
from aspectra.base.tables import distinct_names
from aspectra.report.statistics.contrasts import FEWEST_TELLINGS
from aspectra.report.statistics.counts import Counts, Tally
from aspectra.report.statistics.shares import share_rows, topic_rows
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.topics import ReasonStats
from aspectra.report.statistics.weighting import (
    Scale,
    mean,
    mean_figure,
    mean_gap_z,
    share,
    share_figure,
    share_gap_z,
    varies,
)
from aspectra.text.masking import mask_all

MAX_COUNTED = 10_000  # groups of a column, in the order first seen
MAX_GROUPS = 500  # the largest of those are reported
OTHERS = "(all others)"
FEWEST_MENTIONS = 10  # reviews; with fewer a group is neither ranked nor tested
# Among a million reviews anything exceeds chance, so a difference must also be large enough to matter.
_LEAST_GAP = 0.05  # in a share of mentions, or in net sentiment
_LEAST_FACTOR = 1.5  # in the share of reviews that tell a reason


@dataclass(frozen=True)
class Difference:
    """A group against all others.

    For an aspect it is in complaints among mentions, for all aspects together in net sentiment, and for a topic in
    its share of reviews.
    """

    by: str
    group: str
    subject: Subject
    inside: Figure
    outside: Figure
    reviews: int  # of the group: those that complain, mention any aspect, or tell the topic
    z: float

    @property
    def is_worse(self) -> bool:
        return (self.z < 0) if self.subject.kind == "all" else (self.z > 0)


@dataclass(frozen=True)
class Grouping:
    by: str
    labels: list[str]  # the largest first, without OTHERS
    names: list[str]  # the same, masked: only these may be shown
    rows: pl.DataFrame
    topic_rows: pl.DataFrame
    found: int  # how many groups the column has, counted up to MAX_COUNTED
    is_rating: bool  # the ratings differ between the groups, and within none
    differences: list[Difference]  # the clearest first


def grouping(
    by: str, tally: Tally, subjects: Sequence[Subject], topics: Sequence[ReasonStats], scale: Scale | None, columns: int
) -> Grouping:
    """columns: how many columns the report groups by, since all their tests share one allowance for chance."""
    every, sizes = tally.labels.to_list(), tally.counts.sizes
    largest = sorted(range(len(every)), key=lambda place: (-sizes[place], every[place]))[:MAX_GROUPS]
    labels = [every[place] for place in largest]
    names = distinct_names(mask_all(list(labels), keep_names=True), set())
    pooled = [OTHERS] if len(sizes) > len(names) else []
    targets = np.full(len(sizes), len(names))
    targets[largest] = np.arange(len(names))
    counts = tally.counts.regroup(targets, len(names + pooled))

    keys = pl.DataFrame({"by": by, "group": pl.Series(names + pooled, dtype=pl.String)})
    is_judged = counts.mentions[..., 0] >= FEWEST_MENTIONS
    is_judged[len(names) :] = False
    rows = share_rows(counts, subjects, keys, scale)
    net = pl.when(pl.Series(is_judged.ravel())).then(pl.col("net_sentiment").round(9))
    rows = rows.with_columns(rank=net).with_columns(
        pl.col("rank").rank("min", descending=True).over("kind", "aspect").cast(pl.Int64)
    )
    differences = [*_in_aspects(by, names, counts, subjects, columns), *_in_topics(by, names, counts, topics, columns)]
    differences.sort(key=lambda difference: -round(abs(difference.z), 9))
    told = topic_rows(counts, topics, keys).filter(pl.col("reviews") > 0)
    is_rating = varies(counts.ratings.sum(axis=0)) and not varies(counts.ratings)
    return Grouping(by, labels, names, rows, told, len(every), is_rating, differences)


def _in_aspects(
    by: str, names: list[str], counts: Counts, subjects: Sequence[Subject], columns: int
) -> Iterator[Difference]:
    mentions, complaints, net = counts.mentions, counts.complaints, counts.net
    other_mentions, other_complaints, other_net = (
        values.sum(axis=0) - values for values in (mentions, complaints, net)
    )
    z = share_gap_z(complaints, mentions, other_complaints, other_mentions)
    gap = share(complaints, mentions) - share(other_complaints, other_mentions)
    z[:, -1], gap[:, -1] = mean_gap_z(net, other_net), mean(net) - mean(other_net)
    tested = np.minimum(mentions, other_mentions)[..., 0] >= FEWEST_MENTIONS
    tested[len(names) :] = False
    found = tested & (np.abs(gap) >= _LEAST_GAP)
    for third in (np.s_[:, :-1], np.s_[:, -1]):  # the aspects, the ranking and the topics share the allowance
        found[third] &= exceeds_chance(z[third], 3 * columns * int(tested[third].sum()))

    for group, place in zip(*np.nonzero(found), strict=True):
        if subjects[place].kind == "all":
            inside, outside, reviews = (
                mean_figure(net[group], (-1, 1)),
                mean_figure(other_net[group], (-1, 1)),
                net[group],
            )
        else:
            reviews = complaints[group, place]
            inside = share_figure(reviews, mentions[group, place])
            outside = share_figure(other_complaints[group, place], other_mentions[group, place])
        yield Difference(by, names[group], subjects[place], inside, outside, int(reviews[0]), float(z[group, place]))


def _in_topics(
    by: str, names: list[str], counts: Counts, topics: Sequence[ReasonStats], columns: int
) -> Iterator[Difference]:
    """The problems that a group has more often than the rest."""
    told, reviews = counts.topics, counts.reviews[:, None]
    other_told, other_reviews = told.sum(axis=0) - told, reviews.sum(axis=0) - reviews
    z = share_gap_z(told, reviews, other_told, other_reviews)
    is_problem = np.array([topic.subject.tone == "complaint" and topic.reviews >= FEWEST_TELLINGS for topic in topics])
    tested = (np.minimum(reviews, other_reviews)[..., 0] >= FEWEST_MENTIONS) & is_problem
    tested[len(names) :] = False
    is_large = (share(told, reviews) >= _LEAST_FACTOR * share(other_told, other_reviews)) & (z > 0)
    found = tested & is_large & (told[..., 0] >= FEWEST_TELLINGS) & exceeds_chance(z, 3 * columns * int(tested.sum()))
    for group, place in zip(*np.nonzero(found), strict=True):
        inside = share_figure(told[group, place], reviews[group, 0])
        outside = share_figure(other_told[group, place], other_reviews[group, 0])
        count = int(told[group, place, 0])
        yield Difference(by, names[group], topics[place].subject, inside, outside, count, float(z[group, place]))
