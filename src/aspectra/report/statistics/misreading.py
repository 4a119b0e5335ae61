"""The overall shares and the costs, corrected where there are checks, with ranges that allow for misreading."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from aspectra.base.chance import Figure, Floats
from aspectra.base.estimates import ALLOWANCE, as_read, with_chance
from aspectra.base.tables import Layout
from aspectra.report.statistics.blocks import Block
from aspectra.report.statistics.checked import Evidence
from aspectra.report.statistics.corrected_impact import corrected_impacts
from aspectra.report.statistics.correction import Corrector
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.impact import Impact, ImpactFinder
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.scales import NPS_RANGE, bands
from aspectra.report.statistics.subjects import Subject


class Estimator:
    """Is given the blocks that the report counts."""

    def __init__(self, evidence: Evidence, layout: Layout, subjects: Sequence[Subject]) -> None:
        self._evidence, has_checks = evidence, bool(evidence.checked or evidence.answers)
        self.corrector = Corrector(evidence, layout, subjects) if has_checks else None
        self._unweighted = Corrector(evidence, layout, subjects) if has_checks and layout.columns.weight else None
        self._rated = (
            Corrector(evidence, layout, subjects) if evidence.checked and layout.columns.rating_scale else None
        )
        self._reviews, self._weights, self._squares = 0, 0.0, 0.0

    def add(self, block: Block) -> None:
        self._reviews += len(block.weights)
        self._weights += block.weights.sum()
        self._squares += float(block.weights @ block.weights)
        if self.corrector:
            self.corrector.add(block, block.weights)
        if self._unweighted:
            self._unweighted.add(block, np.ones(len(block.reviews)))
        if self._rated:
            self._rated.add(block, block.weights * ~np.isnan(block.ratings))

    def impacts(self, facts: Facts, *, in_nps: bool = False) -> list[Impact]:
        """On the rating, or on the Net Promoter Score."""

        def scored(ratings: Floats) -> Floats:
            return 100 * bands(ratings, facts.scale) if in_nps else ratings

        if not facts.scale:
            return []
        finder = ImpactFinder(facts.subjects, NPS_RANGE if in_nps else facts.scale)
        for add in (finder.add, finder.add_errors):
            for part in facts.slices(pl.col("rating").is_not_null()):
                add(part["verdicts"].to_numpy(), scored(part["rating"].to_numpy()), part["weight"].to_numpy())
        if not self._rated:
            return finder.result()
        checks = self._rated.reviews()
        return corrected_impacts(finder, self._rated.result(), replace(checks, ratings=scored(checks.ratings)))

    def ranged(self, share: float, allowance: str, corrected: Figure | None) -> Figure:
        """An overall share, with a range that allows for misreading and for chance."""
        figure = corrected or as_read(share, self._reviews, ALLOWANCE[allowance])
        return with_chance(figure, self._weights**2 / self._squares)

    def estimated(self, reason: ReasonStats) -> ReasonStats:
        """With the share and the count that the checks give, or else with the ranges of unchecked ones."""
        if not (base := reason.share.base):
            return reason
        kind, name, counter = reason.subject.kind, reason.name, self._unweighted or self.corrector
        allowance = self._evidence.reasons if kind == "reason" else "reason"
        checked = self.corrector.reason(kind, name) if self.corrector else None
        share = self.ranged(reason.share.value, allowance, checked)
        part = (counter and counter.reason(kind, name)) or as_read(reason.reviews / base, base, ALLOWANCE[allowance])
        return replace(reason, share=share, estimate=part.times(base))
