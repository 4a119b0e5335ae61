"""Counts as rows of figures: how many reviews mention each aspect or tell each reason, and how they feel."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from aspectra.base.chance import Floats
from aspectra.report.statistics.counts import MIXED, NEGATIVE, NEUTRAL, POSITIVE, Counts
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.scales import TOP_TWO_SCALE
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.weighting import SUMS, Scale, mean_columns, share_columns

_SENTIMENTS = {"positive": POSITIVE, "neutral": NEUTRAL, "negative": NEGATIVE, "mixed": MIXED}
_WHOLE_NUMBERS = {"reviews", "base", "base_naming_any", "complaints", "praise", "rated", "seeded"}


def flatten(columns: Mapping[str, ArrayLike]) -> pl.DataFrame:
    """Arrays, broadcast to one shape and flattened, as a table. NaN becomes null, and counts become integers."""
    arrays = np.broadcast_arrays(*(np.asarray(values) for values in columns.values()))
    table = pl.DataFrame(
        [pl.Series(name, array.flatten(), nan_to_null=True) for name, array in zip(columns, arrays, strict=True)]
    )
    return table.cast({name: pl.Int64 for name in columns if name in _WHOLE_NUMBERS or name in _SENTIMENTS})


def share_rows(counts: Counts, subjects: Sequence[Subject], keys: pl.DataFrame, scale: Scale | None) -> pl.DataFrame:
    """A row for each group and subject, group by group. keys: a row of labels for each group."""
    mentions, base = counts.mentions, counts.reviews[:, None]
    naming_any = mentions[:, -1:]
    positive, negative = (counts.verdicts[:, :, verdict, 1:] for verdict in (POSITIVE, NEGATIVE))
    signed, judged = positive - negative, positive + negative
    net = np.concatenate([mentions, signed[..., :1], judged[..., :1], signed[..., 1:], judged[..., 1:]], axis=-1)
    net[:, -1] = counts.net  # over all aspects nearly every long review is mixed, so each gives its own average
    only_all = np.where([subject.kind == "all" for subject in subjects], 1.0, np.nan)

    columns: dict[str, ArrayLike] = {"reviews": mentions[..., 0], "base": base[..., 0]}
    columns |= share_columns("share", mentions, base)
    columns |= {"base_naming_any": naming_any[..., 0], **share_columns("share_of_naming_any", mentions, naming_any)}
    for name, verdict in _SENTIMENTS.items():
        count = counts.verdicts[:, :, verdict]
        columns |= {name: count[..., 0], **share_columns(f"{name}_share", count, mentions)}
    columns |= mean_columns("net_sentiment", net, (-1, 1))
    for name, stem, count in (("complaints", "complaint", counts.complaints), ("praise", "praise", counts.praise)):
        columns |= {name: count[..., 0], **share_columns(f"{stem}_share", count, base)}
    columns |= share_columns("complaint_share_of_mentions", counts.complaints, mentions)
    columns |= {name: values[:, None] * only_all for name, values in _rating_columns(counts, scale).items()}
    columns |= {"first_date": counts.first_day[:, None], "last_date": counts.last_day[:, None]}

    names = pl.DataFrame(
        [(subject.kind, subject.name) for subject in subjects], {"kind": pl.String, "aspect": pl.String}, orient="row"
    )
    numbers = flatten(columns).with_columns(pl.col("first_date", "last_date").cast(pl.Int32).cast(pl.Date))
    return keys.join(names, how="cross", maintain_order="left_right").hstack(numbers)


def _rating_columns(counts: Counts, scale: Scale | None) -> dict[str, Floats]:
    top_two = share_columns("top_two_share", counts.high, counts.ratings[:, :SUMS])
    nps = mean_columns("nps", counts.bands, (-1, 1))
    return (
        {"rated": counts.ratings[:, 0], **mean_columns("rating", counts.ratings, scale or (0, 0))}
        | {name: values * (1 if scale == TOP_TWO_SCALE else np.nan) for name, values in top_two.items()}
        | {name: 100 * values for name, values in nps.items()}
    )


def reason_rows(counts: Counts, reasons: Sequence[ReasonStats], keys: pl.DataFrame) -> pl.DataFrame:
    """A row for each group and reason, group by group, with the reasons by rank."""
    order = sorted(range(len(reasons)), key=lambda place: reasons[place].rank)
    told, base = counts.reasons[:, order], counts.reviews[:, None]
    numbers = {"reviews": told[..., 0], "base": base[..., 0]} | share_columns("share", told, base)
    names = pl.DataFrame(
        [
            {"kind": one.subject.kind, "aspect": one.subject.parent, one.subject.kind: one.name}
            | ({"tone": one.subject.tone, "is_new": one.is_new} if one.subject.kind == "reason" else {})
            for one in (reasons[place] for place in order)
        ],
        dict.fromkeys(["kind", "aspect", "reason", "intent", "tone"], pl.String()) | {"is_new": pl.Boolean()},
    )
    return keys.join(names, how="cross", maintain_order="left_right").hstack(flatten(numbers))
