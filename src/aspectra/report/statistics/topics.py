"""Reasons and intents: which reviews tell each, and how they are rated."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from aspectra.base.chance import Figure
from aspectra.base.tables import GENERAL, INTENTS, Tables
from aspectra.errors import AspectraError
from aspectra.report.statistics.blocks import Block
from aspectra.report.statistics.counts import Counts, Places, widened
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.weighting import MOMENTS, Scale, mean_figure, moments_of, share_figure
from aspectra.text.masking import mask

MAX_REASONS = 2_000
NewReasons = Sequence[Mapping[str, Any]]  # as in run.json: each has a `name`, and `mentions` as [row, column, start]
_TONES = {"negative": "complaint", "positive": "praise"}


@dataclass(frozen=True)
class ReasonStats:
    subject: Subject
    is_new: bool  # the model does not know this reason: it was found in these reviews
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
        return self.subject.kind, -round(self.share.value, 9) if self.reviews else 0, self.name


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


class TopicCounter:
    """Numbers the intents, and then the reasons as they turn up."""

    def __init__(self) -> None:
        self._places = {("intent", intent): place for place, intent in enumerate(INTENTS)}
        self._aspects: dict[str, Counter[str]] = {}
        self._tones: dict[str, Counter[str]] = {}
        self._ratings = np.zeros((len(INTENTS), MOMENTS))
        self._with_intent = [Counter[int]() for _ in INTENTS]

    def __len__(self) -> int:
        return len(self._places)

    def add(self, block: Block) -> tuple[Places, Places]:
        """Each review and topic of the block, once."""
        uses = block.mentions.drop_nulls("reason").group_by("reason", "aspect", "sentiment", "intent").len()
        for reason, aspect, sentiment, intent, count in uses.sort("reason").iter_rows():
            self._places.setdefault(("reason", reason), len(self))
            self._aspects.setdefault(reason, Counter())[aspect] += count
            tone = "request" if intent == "request" else _TONES.get(sentiment, "neutral")
            self._tones.setdefault(reason, Counter())[tone] += count
        if len(self._aspects) > MAX_REASONS:
            raise AspectraError(f"The mentions have over {MAX_REASONS:,} different reasons, which is the limit.")
        pairs = pl.concat(self._told(block.mentions, kind) for kind in ("intent", "reason"))
        review, topic = block.positions(pairs["row"]), pairs["topic"].to_numpy()
        self._ratings = widened(self._ratings, 0, len(self))
        np.add.at(self._ratings, topic, moments_of(block.ratings, block.weights)[review])
        for intent, counter in enumerate(self._with_intent):
            counter.update(topic[np.isin(review, review[topic == intent])].tolist())
        return review, topic

    def _told(self, mentions: pl.DataFrame, kind: str) -> pl.DataFrame:
        places = {name: place for (own, name), place in self._places.items() if own == kind}
        topic = pl.col(kind).replace_strict(places, default=None, return_dtype=pl.Int64)
        return mentions.select("row", topic=topic).drop_nulls().unique(maintain_order=True)

    def result(self, overall: Counts, scale: Scale | None, new: NewReasons) -> list[ReasonStats]:
        """In the order of their numbers."""
        new_names = {mask(one["name"]) for one in new}
        return [
            ReasonStats(
                subject=self._subject(kind, name),
                is_new=kind == "reason" and name in new_names,
                reviews=int(sums[0]),
                share=share_figure(sums, overall.reviews[0]),
                rating=mean_figure(ratings, scale) if scale and ratings[0] else None,
                with_intent=tuple(counter[place] for counter in self._with_intent),
            )
            for ((kind, name), place), sums, ratings in zip(
                self._places.items(), overall.topics[0], self._ratings, strict=True
            )
        ]

    def _subject(self, kind: str, name: str) -> Subject:
        if kind == "intent":
            return Subject(kind, name, tone="request" if name == "request" else "complaint")
        aspects, tones = self._aspects[name], self._tones[name]
        aspect = max(sorted(aspects), key=aspects.__getitem__)
        tone = "praise" if tones["praise"] > tones["complaint"] else "complaint"
        if 2 * tones["request"] > tones.total():
            tone = "request"
        return Subject(kind, name, parent=None if aspect == GENERAL else aspect, tone=tone)
