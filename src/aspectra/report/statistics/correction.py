"""Gathers what the estimator needs to correct the shares of aspects, reasons and leaving."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from aspectra.base.arrays import Indices, Mask
from aspectra.base.chance import Figure, Floats
from aspectra.base.estimates import Population, Sample, corrected
from aspectra.base.reasons import statement_key
from aspectra.base.tables import Layout
from aspectra.report.statistics.blocks import COMPLAINT, MENTIONED, PRAISE, Block, Verdicts
from aspectra.report.statistics.checked import UNJUDGED, UNSIGNED, Checked, Evidence
from aspectra.report.statistics.subjects import Subject, combined

MEASURES = {"share": MENTIONED, "complaint_share": COMPLAINT, "praise_share": PRAISE}
_MOST_UNSIGNED = 0.25  # of a subject's labels. If more give no sentiment, its complaints and praise stay as read


@dataclass(frozen=True)
class Correction:
    """What the labels of random reviews say. The ranges are for these very reviews, without chance in who wrote."""

    checked: int  # reviews
    by: str
    size: float  # the effective number of all reviews
    figures: dict[Subject, dict[str, Figure]]  # those of MEASURES that the checks have tested
    # Over all aspects of the checked reviews, for each of MEASURES: how many were labelled, how many the model
    # found, and how many were both. Precision and recall follow.
    agreement: dict[str, tuple[int, int, int]]


@dataclass(frozen=True)
class CheckedReviews:
    read: Verdicts  # (reviews, aspects)
    labelled: Verdicts  # where a label leaves the aspect or its sentiment open, the reading stands
    ratings: Floats
    weights: Floats
    part: float  # of all reviews, that these stand for


class Corrector:
    """Is given the blocks that the report counts. Checks of reviews that are in none of them are not used."""

    def __init__(self, evidence: Evidence, layout: Layout, subjects: Sequence[Subject]) -> None:
        self._checked = evidence.checked or Checked.of_record({"rows": [], "verdicts": []})
        self._answers, self._subjects = {statement_key(one.statement): one for one in evidence.answers}, subjects
        self._layout = layout
        self._rows = np.unique(np.concatenate([self._checked.rows, *(one.rows for one in evidence.answers)]))
        self._weights, self._ratings = np.zeros((2, len(self._rows)))  # the weight stays 0 for a row that is not used
        self._read = np.zeros((len(self._rows), len(layout.aspects)), np.uint8)
        self._told = defaultdict[tuple[str, str], list[int]](list)  # those of the rows that have each reason
        # Sums of weights, each for the reviews that are in doubt and for those that a teacher has settled.
        self._total, self._squares, self._reviews, self._with_text = 0.0, 0.0, 0, np.zeros(2)
        self._aspects = np.zeros((len(MEASURES), len(subjects), 2))
        self._reasons = defaultdict[tuple[str, str], Floats](lambda: np.zeros(2))

    def add(self, block: Block, weights: Floats) -> None:
        self._total += weights.sum()
        self._squares += float(weights @ weights)
        self._reviews += int(np.count_nonzero(weights))
        rows, weights = block.reviews["row"].to_numpy(), weights * block.has_text(self._layout).to_numpy()
        is_settled, is_drawn = np.isin(rows, self._checked.settled), np.isin(rows, self._rows)
        sums = weights[:, None] * np.column_stack([~is_settled, is_settled])
        self._with_text += sums.sum(axis=0)
        of_subjects = combined(block.verdicts, self._subjects)
        self._aspects += [(of_subjects & bit > 0).T @ sums for bit in MEASURES.values()]
        for kind in ("reason", "intent"):
            for name, own in block.mentions.drop_nulls(kind).group_by(kind).agg(pl.col("row").unique()).iter_rows():
                places = np.searchsorted(rows, sorted(own))
                self._reasons[kind, name] += sums[places].sum(axis=0)
                self._told[kind, name] += rows[places[is_drawn[places]]].tolist()
        there = np.searchsorted(self._rows, rows[is_drawn])
        self._read[there], self._weights[there] = block.verdicts[is_drawn], weights[is_drawn]
        self._ratings[there] = block.ratings[is_drawn]

    def reviews(self) -> CheckedReviews:
        places, labels = self._labelled()
        read, part = self._read[places], 1 - self._with_text[1] / (self._total or 1)
        labelled = np.where(labels & UNJUDGED, read, np.where(labels & UNSIGNED, labels | read, labels))
        return CheckedReviews(read, labelled, self._ratings[places], self._weights[places], part)

    def result(self) -> Correction:
        places, labels = self._labelled()
        read = self._read[places]
        columns = (combined(verdicts, self._subjects).T for verdicts in (read, labels))
        figures = {
            subject: dict(self._measures(as_read, labelled, self._weights[places], sums))
            for subject, as_read, labelled, sums in zip(
                self._subjects, *columns, self._aspects.swapaxes(0, 1), strict=True
            )
        }
        agreement = {name: _agreement(read, labels, bit) for name, bit in MEASURES.items()}
        return Correction(len(places), self._checked.by, self._total**2 / (self._squares or 1), figures, agreement)

    def reason(self, kind: str, name: str) -> Figure | None:
        """The answers for this very reason come before the labels of random reviews."""
        sums, told = self._reasons[kind, name], self._told[kind, name]
        if kind == "reason" and (answers := self._answers.get(statement_key(name))):
            sample = answers.sample(np.isin(answers.rows, told), self._weights_of(answers.rows))
            population = Population(self._total, sums.sum(), self._with_text.sum() - sums.sum())
            if len(sample.said) and (figure := corrected(population, sample, self._reviews)):
                return figure
        rows, said = self._checked.about(kind, name)
        weights = self._weights_of(rows)
        return self._figure(np.isin(rows, told)[weights > 0], said[weights > 0], weights[weights > 0], sums)

    def _weights_of(self, rows: Indices) -> Floats:
        return self._weights[np.searchsorted(self._rows, rows)]

    def _labelled(self) -> tuple[Indices, Verdicts]:
        is_used = self._weights_of(self._checked.rows) > 0
        labels = self._checked.verdicts.reshape(-1, self._read.shape[1])
        return np.searchsorted(self._rows, self._checked.rows[is_used]), labels[is_used]

    def _measures(
        self, read: Verdicts, labels: Verdicts, weights: Floats, sums: Floats
    ) -> Iterator[tuple[str, Figure]]:
        """Where a label gives no sentiment, the reading's stands in the share, and the range allows for either."""
        read, weights, labels = (values[labels & UNJUDGED == 0] for values in (read, weights, labels))
        for (name, bit), own in zip(MEASURES.items(), sums, strict=True):
            found, said, is_open = read & bit > 0, labels & bit > 0, _is_open(labels, bit)
            least, likely, most = (
                self._figure(found, said | extra, weights, own) for extra in (False, is_open & found, is_open)
            )
            if least and likely and most and is_open.sum() <= _MOST_UNSIGNED * np.count_nonzero(labels & MENTIONED):
                yield name, replace(likely, low=min(least.low, likely.low), high=max(most.high, likely.high))

    def _figure(self, found: Mask, said: Mask, weights: Floats, sums: Floats) -> Figure | None:
        population = Population(self._total, sums[0], self._with_text[0] - sums[0], sums[1])
        sample = Sample(found, said, weights, np.ones(len(said)), self._checked.by)
        return corrected(population, sample, self._reviews) if len(said) or self._with_text[1] else None


def _agreement(found: Verdicts, labelled: Verdicts, bit: int) -> tuple[int, int, int]:
    is_known = ((labelled & UNJUDGED) == 0) & ~_is_open(labelled, bit)
    as_read, is_so = ((found & bit) > 0) & is_known, ((labelled & bit) > 0) & is_known
    return int(is_so.sum()), int(as_read.sum()), int((is_so & as_read).sum())


def _is_open(labelled: Verdicts, bit: int) -> Mask:
    return np.asarray(((labelled & UNSIGNED) > 0) & ((labelled & bit) == 0))
