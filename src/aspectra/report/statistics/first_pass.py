"""Everything that is counted, in one pass over the blocks of a result."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.chance import Figure, Floats
from aspectra.base.estimates import ALLOWANCE, as_read, with_chance
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError
from aspectra.report.statistics.blocks import MENTIONED, Block, Verdicts, verdict_bits
from aspectra.report.statistics.checked import Evidence
from aspectra.report.statistics.comparison import Comparer
from aspectra.report.statistics.corrected_impact import corrected_impacts
from aspectra.report.statistics.correction import Corrector
from aspectra.report.statistics.counts import Tally, observe
from aspectra.report.statistics.groups import MAX_COUNTED
from aspectra.report.statistics.impact import Impact, ImpactFinder
from aspectra.report.statistics.low_ratings import LowRatingCounter
from aspectra.report.statistics.scales import NPS_RANGE, bands
from aspectra.report.statistics.selection import Selection, suggest
from aspectra.report.statistics.subjects import combined, subjects_of
from aspectra.report.statistics.term_counts import TermCounter
from aspectra.report.statistics.topics import ReasonStats, TopicCounter
from aspectra.report.statistics.trends import MAX_DAYS
from aspectra.report.statistics.weighting import SUMS, sums_of

_NO_TOPICS = np.zeros(0, np.intp), np.zeros(0, np.intp)


class FirstPass:
    def __init__(self, layout: Layout, selection: Selection, evidence: Evidence, keep_names: bool) -> None:
        self._layout, self._selection, self._scale = layout, selection, layout.columns.rating_scale
        self.subjects, self.topics, self.terms = subjects_of(layout), TopicCounter(), TermCounter(layout, keep_names)
        widths, texts = (len(self.subjects), len(self.topics)), layout.columns.all_text
        self.overall = Tally(*widths, 1, [""])
        self.days = Tally(*widths, MAX_DAYS)
        self.groups = {by: Tally(*widths, MAX_COUNTED) for by in selection.groups}
        self.text_columns = Tally(len(self.subjects), 0, len(texts), texts) if len(texts) > 1 else None
        self.seeded = np.zeros((len(self.subjects), SUMS))  # the reviews in which a seed of each subject stands
        self.low_ratings = LowRatingCounter(*widths, self._scale)
        self.impact = ImpactFinder(self.subjects, self._scale) if self._scale else None
        self.nps_impact = ImpactFinder(self.subjects, NPS_RANGE) if layout.columns.has_nps else None
        sides = selection.sides
        self.comparer = Comparer(sides, self.subjects, len(self.topics), self._scale) if sides else None
        self._evidence, has_checks = evidence, bool(evidence.checked or evidence.answers)
        self.corrector = Corrector(evidence, layout, self.subjects) if has_checks else None
        self._unweighted = Corrector(evidence, layout, self.subjects) if has_checks and layout.columns.weight else None
        self._rated_corrector = Corrector(evidence, layout, self.subjects) if evidence.checked and self._scale else None

    def add(self, block: Block) -> None:
        told = self.topics.add(block)
        seen = observe(block, block.verdicts, self.subjects, self._scale, told, len(self.topics))
        self.overall.add(pl.repeat("", len(block.reviews), eager=True), seen)
        self.days.add(block.evaluate(pl.col("parsed_date").cast(pl.String)), seen)
        for by, tally in self.groups.items():
            tally.add(block.evaluate(self._selection.groups[by]), seen)
        if self.text_columns:
            for column in self._layout.columns.all_text:
                has_text = block.reviews[self._layout.names_in_reviews[column]].str.contains(r"\S")
                labels = pl.select(pl.when(has_text).then(pl.lit(column))).to_series()
                verdicts = self._verdicts_of(block, pl.col("column") == pl.lit(column))
                self.text_columns.add(labels, observe(block, verdicts, self.subjects, self._scale, _NO_TOPICS, 0))
        with_seeds = combined(self._verdicts_of(block, pl.col("seeds") != ""), self.subjects) & MENTIONED
        self.seeded += with_seeds.T @ sums_of(block.weights)
        self.low_ratings.add(block, seen)
        for finder, ratings in self._finders(block.ratings):
            finder.add(block.verdicts, ratings, block.weights)
        if self.comparer:
            self.comparer.add(block, seen)
        if self.corrector:
            self.corrector.add(block, block.weights)
        if self._unweighted:
            self._unweighted.add(block, np.ones(len(block.reviews)))
        if self._rated_corrector:
            self._rated_corrector.add(block, block.weights * ~np.isnan(block.ratings))
        self.terms.add(block)

    def add_errors(self, block: Block) -> None:
        """The regressions' part of the second pass."""
        for finder, ratings in self._finders(block.ratings):
            finder.add_errors(block.verdicts, ratings, block.weights)
        if self.comparer:
            self.comparer.add_errors(block)

    def impacts(self, finder: ImpactFinder | None) -> list[Impact]:
        """After both passes; corrected if there are checks."""
        if not (finder and self._rated_corrector):
            return finder.result() if finder else []
        checks = self._rated_corrector.reviews()
        checks = replace(checks, ratings=dict(self._finders(checks.ratings))[finder])
        return corrected_impacts(finder, self._rated_corrector.result(), checks)

    def ranged(self, share: float, allowance: str, corrected: Figure | None) -> Figure:
        """An overall share, with a range that allows for misreading and for chance."""
        reviews, weights, squares = self.overall.counts.reviews[0]
        return with_chance(corrected or as_read(share, int(reviews), ALLOWANCE[allowance]), weights**2 / squares)

    def estimated(self, topic: ReasonStats) -> ReasonStats:
        """With the share and the count that the checks give, or else with the ranges of unchecked ones."""
        if not (base := topic.share.base):
            return topic
        kind, counter = topic.subject.kind, self._unweighted or self.corrector
        allowance = self._evidence.reasons if kind == "reason" else "reason"
        share = self.ranged(topic.share.value, allowance, self.corrector and self.corrector.topic(kind, topic.name))
        part = (counter and counter.topic(kind, topic.name)) or as_read(
            topic.reviews / base, base, ALLOWANCE[allowance]
        )
        return replace(topic, share=share, estimate=part.times(base))

    def _finders(self, ratings: Floats) -> list[tuple[ImpactFinder, Floats]]:
        pairs = (self.impact, ratings), (self.nps_impact, 100 * bands(ratings, self._scale))
        return [(finder, own) for finder, own in pairs if finder]

    def _verdicts_of(self, block: Block, mentions: pl.Expr) -> Verdicts:
        """The verdicts that the reviews would have with only these mentions."""
        aspect = pl.col("aspect").cast(pl.Enum(self._layout.aspects), strict=False).to_physical()
        found = block.mentions.lazy().filter(mentions).select("row", aspect, verdict_bits(pl.col("sentiment")))
        rows, aspects, bits = found.drop_nulls().collect()
        verdicts: NDArray[np.uint8] = np.zeros_like(block.verdicts)
        np.bitwise_or.at(verdicts, (block.positions(rows), aspects.to_numpy()), bits.to_numpy())
        return verdicts

    def check_sides(self) -> None:
        if not self.comparer:
            return
        for side, reviews in zip(self._selection.sides, self.comparer.tally.counts.sizes, strict=True):
            if reviews:
                continue
            if side.span is None:
                known = [label for tally in self.groups.values() for label in tally.labels]
                raise AspectraError(f"--compare: {side.name!r} is no group and no period. {suggest(side.name, known)}")
            days = self.days.labels.sort()
            dates = f"The dates run from {days[0]} to {days[-1]}." if len(days) else "No review has a date."
            raise AspectraError(f"--compare: no review is from {side.name}. {dates}")
