"""One set of reviews against another. Every change and difference in the report is found by `compare`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from aspectra.base.chance import Figure, Floats
from aspectra.base.periods import Span
from aspectra.report.statistics.counts import Counts
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.weighting import SUMS, Scale, mean_columns, mean_gap_z, share_columns, share_gap_z

FEWEST_TELLINGS = 5  # in both sets together; fewer could never exceed chance, and would only use up the allowance
# Among a million reviews anything exceeds chance, so a gap must also be large enough to matter: in a share by so many
# points and by a factor, and in a mean by a part of its scale.
_LEAST_GAPS = {"complaint_share": (0.01, 1.2), "complaint_share_of_mentions": (0.05, 1.0), "share": (0.0, 1.5)}
_LEAST_OF_SCALE = 0.025
# From the sums of some cells, such as groups or runs of days, to those inside and outside each pair of sets.
Split = Callable[[Floats], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Series:
    """One figure in each of some cells."""

    subject: Subject
    measure: str  # its column in the summary table
    sums: Floats  # for a share, (cells, 6): the sums of its part and of its whole. For a mean, (cells, 7) moments
    scale: Scale | None = None  # of a mean


@dataclass(frozen=True)
class Pair:
    """Says which two sets are compared."""

    kind: str  # of its rows in the summary table
    span: Span | None = None  # the days inside
    baseline: Span | None = None  # the days outside, unless those are all the others
    group: tuple[str, str] | None = None  # the column and the group inside


@dataclass(frozen=True)
class Contrast:
    pair: Pair
    subject: Subject
    measure: str
    inside: Figure
    outside: Figure
    counts: tuple[int, int]  # the reviews that the two figures count
    z: float
    beyond_chance: bool
    is_large: bool
    caution: str | None = None  # why the writers of the two sets may not be alike

    @property
    def gap(self) -> float:
        return self.inside.value - self.outside.value

    @property
    def is_worse(self) -> bool:
        return (self.z < 0) == (self.subject.kind == "all")


def compare(
    series: Sequence[Series], pairs: Sequence[Pair], split: Split, *, fewest: int, false_alarm: float, up_to: float = 0
) -> list[Contrast]:
    """The gaps that are beyond chance, the clearest first.

    `false_alarm` is the chance that pure noise gives any, by Bonferroni's correction for all the gaps with `fewest`
    reviews in each set. Gaps that a laxer chance of `up_to` allows are given too, and with infinity all are.
    """
    chances = [_chances(one, *split(one.sums), fewest) for one in series]
    tests = max(sum(int(np.isfinite(chance).sum()) for _, chance in chances), 1)
    found = []
    for one, (z, chance) in zip(series, chances, strict=True):
        if not len(kept := np.flatnonzero(chance * tests <= max(false_alarm, up_to))):
            continue
        inside, outside = (side[kept] for side in split(one.sums))
        sides = zip(_figures(one, inside), _figures(one, outside), inside[:, 0], outside[:, 0], strict=True)
        for place, (first, second, count, other) in zip(kept.tolist(), sides, strict=True):
            verdict = float(z[place]), bool(chance[place] * tests < false_alarm), _is_large(one, first, second)
            counts = int(count), int(other)
            found.append(Contrast(pairs[place], one.subject, one.measure, first, second, counts, *verdict))
    return clearest_first(found)


def clearest_first(contrasts: Sequence[Contrast]) -> list[Contrast]:
    return sorted(contrasts, key=lambda one: (-round(abs(one.z), 9), str(one.subject.name)))


def widest_first(contrasts: Sequence[Contrast]) -> list[Contrast]:
    return sorted(contrasts, key=lambda one: (-round(abs(one.gap), 9), str(one.subject.name)))


def first_and_second(sums: Floats) -> tuple[Floats, Floats]:
    """The split of two cells."""
    return sums[:1], sums[1:]


def share_series(subjects: Sequence[Subject], measure: str, parts: Floats, wholes: Floats) -> list[Series]:
    """parts: (cells, subjects, 3). wholes: the same, or one for all subjects. All aspects together are left out."""
    sums = np.concatenate(np.broadcast_arrays(parts, wholes), axis=-1)
    return [Series(one, measure, sums[:, place]) for place, one in enumerate(subjects) if one.kind != "all"]


def complaint_series(facts: Facts, counts: Counts) -> list[Series]:
    return share_series(facts.subjects, "complaint_share", counts.complaints, counts.reviews[:, None])


def reason_series(facts: Facts, counts: Counts, *tones: str) -> list[Series]:
    series = share_series(facts.reasons, "share", counts.reasons, counts.reviews[:, None])
    return [one for one in series if one.subject.tone in tones]


def rating_series(facts: Facts, counts: Counts) -> list[Series]:
    return [Series(facts.subjects[-1], "rating", counts.ratings, facts.scale)] if facts.scale else []


def _chances(series: Series, inside: Floats, outside: Floats, fewest: int) -> tuple[Floats, Floats]:
    """Each gap in standard errors, and its two-sided p-value, which is infinite where the reviews are too few."""
    if series.scale:
        z, is_tested = mean_gap_z(inside, outside), np.minimum(inside, outside)[:, 0] >= fewest
    else:
        z = share_gap_z(inside[:, :SUMS], inside[:, SUMS:], outside[:, :SUMS], outside[:, SUMS:])
        is_tested = (np.minimum(inside, outside)[:, SUMS] >= fewest) & (inside[:, 0] + outside[:, 0] >= FEWEST_TELLINGS)
    return z, np.where(is_tested, 2 * ndtr(-np.abs(z)), np.inf)


def _figures(series: Series, sums: Floats) -> list[Figure]:
    if series.scale:
        columns, bases = mean_columns("mean", sums, series.scale), sums[:, 0]
    else:
        columns, bases = share_columns("share", sums[:, :SUMS], sums[:, SUMS:]), sums[:, SUMS]
    rows = np.column_stack([*columns.values(), bases]).tolist()
    return [Figure(value, low, high, int(base)) for value, low, high, base in rows]


def _is_large(series: Series, first: Figure, second: Figure) -> bool:
    lower, higher = sorted((first.value, second.value))
    if series.scale:
        return higher - lower >= _LEAST_OF_SCALE * (series.scale[1] - series.scale[0])
    points, factor = _LEAST_GAPS.get(series.measure, (0.0, 1.0))
    return higher - lower >= points and higher >= factor * lower
