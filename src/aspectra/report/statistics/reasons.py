"""Reasons, and the intents that are counted like them: which reviews tell each, and how they are rated."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from aspectra.base.chance import Figure
from aspectra.base.tables import GENERAL, INTENTS, Layout, Tables
from aspectra.errors import AspectraError
from aspectra.report.statistics.blocks import Block, shown_reasons
from aspectra.report.statistics.counts import Counts, add_at
from aspectra.report.statistics.facts import Facts, reasons_in
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.weighting import MOMENTS, mean_figure, moments_of, share_figure

MAX_REASONS = 2_000
NewReasons = Sequence[Mapping[str, Any]]  # as in run.json: each has a `name`, and `mentions` as [row, column, start]
_TONES = {"negative": "complaint", "positive": "praise"}


@dataclass(frozen=True)
class ReasonStats:
    subject: Subject
    is_new: bool  # it is only proposed: it was found in complaints that no entry of the list explains
    reviews: int
    share: Figure
    rating: Figure | None
    with_intent: tuple[int, ...]  # how many of its reviews have each of INTENTS too
    estimate: Figure | None = None  # of how many of these very reviews tell it; `reviews` is as read

    @property
    def count(self) -> int:
        """The number to print: corrected, if it is checked."""
        return round(self.estimate.value) if self.estimate else self.reviews

    @property
    def name(self) -> str:
        return str(self.subject.name)

    @property
    def rank(self) -> tuple[str, float, str]:
        """Sorts the intents first, and then the most told."""
        return self.subject.kind, -round(self.share.value, 9) if self.share.base else 0, self.name


def with_new_reasons(parts: Iterable[Tables], new: NewReasons) -> Iterator[Tables]:
    """The parts, with the names of the new reasons on those of their mentions that have no reason."""
    schema = {"row": pl.Int64, "column": pl.String, "start": pl.Int64, "new": pl.String}
    place = ["row", "column", "start"]
    names = pl.DataFrame([(*at, one["name"]) for one in new for at in one["mentions"]], schema, orient="row")
    names = names.unique(place, keep="first")
    for part in parts:
        if len(names):
            joined = part.mentions.join(names, on=place, how="left", maintain_order="left")
            part = replace(part, mentions=joined.with_columns(reason=pl.coalesce("reason", "new")).drop("new"))
        yield part


class ReasonIndex:
    """Numbers the intents, the listed reasons, and then any others as they turn up."""

    def __init__(self, layout: Layout, new: NewReasons, keep_names: bool) -> None:
        statements, proposed = (
            shown_reasons(pl.Series(names, dtype=pl.String), layout, keep_names)
            for names in (list(layout.reasons), [one["name"] for one in new])
        )
        self.proposed = set(proposed) - set(statements)
        self._listed = dict(zip(statements, layout.reasons.values(), strict=True))
        self._places = {statement: place for place, statement in enumerate(self._listed, len(INTENTS))}
        self._aspects, self._tones = (defaultdict[str, Counter[str]](Counter) for _ in range(2))

    def add(self, block: Block) -> pl.Series:
        """The numbers of each review's reasons and intents."""
        uses = block.mentions.drop_nulls("reason").group_by("reason", "aspect", "sentiment", "intent").len()
        for reason, aspect, sentiment, intent, count in uses.sort("reason").iter_rows():
            self._places.setdefault(reason, len(INTENTS) + len(self._places))
            self._aspects[reason][aspect] += count
            self._tones[reason]["request" if intent == "request" else _TONES.get(sentiment, "neutral")] += count
        if len(self._places) > MAX_REASONS:
            raise AspectraError(f"The mentions have over {MAX_REASONS:,} different reasons, which is the limit.")
        places = {"intent": {intent: place for place, intent in enumerate(INTENTS)}, "reason": self._places}
        pairs = pl.concat(
            block.mentions.select("row", reasons=pl.col(kind).replace_strict(own, default=None, return_dtype=pl.UInt16))
            for kind, own in places.items()
        )
        lists = pairs.drop_nulls().group_by("row").agg(pl.col("reasons").unique())
        return (
            block.reviews.select("row")
            .join(lists, on="row", how="left", maintain_order="left")["reasons"]
            .fill_null([])
        )

    def subjects(self, aspects: Sequence[Subject]) -> list[Subject]:
        """In the order of their numbers."""
        intents = [Subject("intent", name, tone="request" if name == "request" else "complaint") for name in INTENTS]
        return intents + [self._subject(name, {one.name for one in aspects[:-1]}) for name in self._places]

    def _subject(self, name: str, known: set[str | None]) -> Subject:
        """What its entry does not say of its aspect and its tone, its mentions do."""
        aspects, tones, listed = self._aspects[name], self._tones[name], self._listed.get(name)
        aspect = max(sorted(aspects), key=aspects.__getitem__, default=GENERAL)
        tone = "praise" if tones["praise"] > tones["complaint"] else "complaint"
        if 2 * tones["request"] > tones.total():
            tone = "request"
        if listed:
            aspect, tone = listed.aspect if listed.aspect and listed.aspect in known else aspect, listed.kind
        return Subject("reason", name, parent=None if aspect == GENERAL else aspect, tone=tone)


def reason_stats(facts: Facts, overall: Counts, proposed: set[str]) -> list[ReasonStats]:
    """In the order of `facts.reasons`."""
    ratings = np.zeros((len(facts.reasons), MOMENTS))
    for part in facts.slices(pl.col("rating").is_not_null()):
        review, reason = reasons_in(part)
        add_at(ratings, (reason,), moments_of(part["rating"].to_numpy(), part["weight"].to_numpy())[review])
    intents = [facts.count(pl.when(facts.value_of(intent)).then(0)) for intent in facts.reasons[: len(INTENTS)]]
    return [
        ReasonStats(
            subject=subject,
            is_new=subject.kind == "reason" and subject.name in proposed,
            reviews=int(sums[0]),
            share=share_figure(sums, overall.reviews[0]),
            rating=mean_figure(ratings[place], facts.scale) if facts.scale and ratings[place, 0] else None,
            with_intent=tuple(int(counts.reasons[0, place, 0]) for counts in intents),
        )
        for place, (subject, sums) in enumerate(zip(facts.reasons, overall.reasons[0], strict=True))
    ]
