"""Shares that are corrected by the labels of randomly drawn reviews, with ranges that include misreading.

The model's reading sorts all reviews into those that it counts and those that it does not. The checks say how many
of each kind should be counted. That is survey sampling's regression estimator for a yes-or-no predictor, which is
also what prediction-powered inference gives with its best weight. A useless reading leaves the labels' own share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import betaincinv

from aspectra.base.chance import Figure, Floats, Z
from aspectra.base.tables import Layout
from aspectra.report.statistics.blocks import COMPLAINT, MENTIONED, PRAISE, Block, Verdicts
from aspectra.report.statistics.checked import UNJUDGED, UNSIGNED, Checked
from aspectra.report.statistics.subjects import Subject

MEASURES = {"share": MENTIONED, "complaint_share": COMPLAINT, "praise_share": PRAISE}
FEWEST_CHECKS = 30  # with fewer, a corrected share is further off than most readings are
_MOST_UNSIGNED = 0.25  # of a subject's labels. If more give no sentiment, its complaints and praise stay as read
_TAIL = 0.025
Yes = NDArray[np.bool_]


@dataclass(frozen=True)
class Population:
    """Sums over all reviews, of their weights. Without weights these are counts."""

    total: float
    squares: float  # of the weights
    counted: float  # those that the reading counts
    empty: float = 0.0  # those without text, which nobody needs to check


@dataclass(frozen=True)
class Correction:
    checked: int  # reviews
    # For each subject, those of MEASURES that the checks can correct. A figure's base is its number of checks.
    figures: dict[Subject, dict[str, Figure]]
    # Over all aspects of the checked reviews, for each of MEASURES: how many were labelled, how many the model
    # found, and how many were both. Precision and recall follow.
    agreement: dict[str, tuple[int, int, int]]


@dataclass(frozen=True)
class CheckedReviews:
    read: Verdicts  # (reviews, aspects)
    labelled: Verdicts  # where a label leaves the aspect or its sentiment open, the reading stands
    ratings: Floats
    weights: Floats


def corrected_share(found: Yes, labelled: Yes, weights: Floats, population: Population) -> Figure:
    """The arrays are of the checked reviews.

    Each kind of review has Jeffreys' interval, which holds for rare aspects too, where the usual normal one does not.
    They are joined by recovering a variance from each end (Zou and Donner's MOVER).
    """
    sizes = np.array([population.counted, population.total - population.counted - population.empty]) / population.total
    kinds = [_share(labelled[found == kind], weights[found == kind], float(kind)) for kind in (True, False)]
    shares, lows, highs = np.array(kinds).T
    value = float(sizes @ shares)
    # As in every other range, other people might have written: then the two kinds would have other sizes.
    of_writers = Z**2 * max(float(sizes @ shares**2) - value**2, 0) * population.squares / population.total**2
    # The doubt about a kind that no check has met is no chance error, which another could cancel. So it adds in full.
    is_met, gaps = np.array([found.any(), not found.all()]), sizes * np.abs([lows - shares, highs - shares])
    below, above = np.sqrt(np.square(gaps) @ is_met + of_writers) + gaps @ ~is_met
    return Figure(value, max(value - float(below), 0), min(value + float(above), 1), len(found))


def _share(labelled: Yes, weights: Floats, as_read: float) -> tuple[float, float, float]:
    """A weighted share and its ends. Where no review of the kind was checked, the reading stands, in full doubt."""
    if not (total := weights.sum()):
        return as_read, 0.0, 1.0
    share = float(weights[labelled].sum() / total)
    base = total**2 / np.square(weights).sum()  # Kish's effective size
    if not weights[labelled].any() or not weights[~labelled].any():
        reach = 1 - (2 * _TAIL) ** (1 / base)  # the rule of three
        return (0.0, 0.0, reach) if share < 0.5 else (1.0, 1 - reach, 1.0)
    base = min(base, share * (1 - share) * total**2 / np.square(weights * (labelled - share)).sum())
    low, high = betaincinv(base * share + 0.5, base * (1 - share) + 0.5, [_TAIL, 1 - _TAIL])
    return share, min(float(low), share), max(float(high), share)


class Corrector:
    """Is given the blocks that the report counts. Checks of reviews that are in none of them are not used."""

    def __init__(self, checked: Checked, layout: Layout, subjects: Sequence[Subject]) -> None:
        self._checked, self._subjects = checked, subjects
        self._texts = [layout.names_in_reviews[name] for name in layout.columns.all_text]
        self._total = self._squares = self._empty = 0.0
        self._counted = np.zeros((len(MEASURES), len(subjects)))
        self._found = np.zeros_like(checked.verdicts)
        self._weights = np.zeros(len(checked.rows))  # stays 0 for a check that is not used
        self._ratings = np.zeros(len(checked.rows))

    def add(self, block: Block, weights: Floats | None = None) -> None:
        weights = np.ones(len(block.reviews)) if weights is None else weights
        has_text = block.evaluate(pl.any_horizontal(pl.col(self._texts).str.contains(r"\S").fill_null(False)))
        self._total += weights.sum()
        self._squares += np.square(weights).sum()
        self._empty += weights[~has_text.to_numpy()].sum()
        of_subjects = self._of_subjects(block.verdicts)
        self._counted += [weights @ ((of_subjects & bit) > 0) for bit in MEASURES.values()]
        _, here, there = np.intersect1d(block.reviews["row"].to_numpy(), self._checked.rows, return_indices=True)
        self._found[there], self._weights[there] = block.verdicts[here], (weights * has_text.to_numpy())[here]
        self._ratings[there] = block.ratings[here]

    def reviews(self) -> CheckedReviews:
        is_used = self._weights > 0
        read, labels = self._found[is_used], self._checked.verdicts[is_used]
        labelled = np.where(labels & UNJUDGED, read, np.where(labels & UNSIGNED, labels | read, labels))
        return CheckedReviews(read, labelled, self._ratings[is_used], self._weights[is_used])

    def result(self) -> Correction:
        is_used = self._weights > 0
        found, labelled, weights = self._found[is_used], self._checked.verdicts[is_used], self._weights[is_used]
        figures: dict[Subject, dict[str, Figure]] = {subject: {} for subject in self._subjects}
        columns = zip(self._of_subjects(found).T, self._of_subjects(labelled).T, self._counted.T, strict=True)
        for subject, (as_read, as_labelled, counted) in zip(self._subjects, columns, strict=True):
            is_judged = (as_labelled & UNJUDGED) == 0
            for (name, bit), count in zip(MEASURES.items(), counted, strict=True):
                population = Population(self._total, self._squares, count, self._empty)
                if figure := _figure(as_read[is_judged], as_labelled[is_judged], bit, weights[is_judged], population):
                    figures[subject][name] = figure
        agreement = {name: _agreement(found, labelled, bit) for name, bit in MEASURES.items()}
        return Correction(int(is_used.sum()), figures, agreement)

    def _of_subjects(self, verdicts: Verdicts) -> Verdicts:
        return np.column_stack([np.bitwise_or.reduce(verdicts[:, one.members], axis=1) for one in self._subjects])


def _figure(found: Verdicts, labelled: Verdicts, bit: int, weights: Floats, population: Population) -> Figure | None:
    """Where a label gives no sentiment, the reading's stands in the share, and the range allows for either."""
    as_read, is_so, is_open = (found & bit) > 0, (labelled & bit) > 0, _is_open(labelled, bit)
    if len(found) < FEWEST_CHECKS or is_open.sum() > _MOST_UNSIGNED * np.count_nonzero(labelled & MENTIONED):
        return None
    least, likely, most = (
        corrected_share(as_read, is_so | extra, weights, population) for extra in (False, is_open & as_read, is_open)
    )
    return Figure(likely.value, min(least.low, likely.low), max(most.high, likely.high), likely.base)


def _agreement(found: Verdicts, labelled: Verdicts, bit: int) -> tuple[int, int, int]:
    is_known = ((labelled & UNJUDGED) == 0) & ~_is_open(labelled, bit)
    as_read, is_so = ((found & bit) > 0) & is_known, ((labelled & bit) > 0) & is_known
    return int(is_so.sum()), int(as_read.sum()), int((is_so & as_read).sum())


def _is_open(labelled: Verdicts, bit: int) -> Yes:
    return np.asarray(((labelled & UNSIGNED) > 0) & ((labelled & bit) == 0))
