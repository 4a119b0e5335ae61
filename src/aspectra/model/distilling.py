"""Teaches the fast engine to answer as a pipeline with networks does, and measures how well it has learned."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from aspectra.base import notes, progress
from aspectra.base.tables import GENERAL
from aspectra.components.component import Batch, Training
from aspectra.model.pipeline import Pipeline
from aspectra.model.sampling import Sample
from aspectra.model.tables import mention_table, term_table


def distil_pipeline(training: Training, lessons: Sequence[Batch]) -> Pipeline:
    """`lessons` are texts as the slow pipeline reads them. The first is the sample."""
    fast = Pipeline(())
    with progress.step("Teaching the fast engine", len(lessons[0].components)) as advance:
        for component in lessons[0].components:
            fast = fast.with_component(component.distil(training, lessons))
            advance(1)
    return fast


def agreement(slow: Pipeline, fast: Pipeline, held_out: Sample) -> dict[str, Any] | None:
    """F1 of the fast engine's mentions, sentiments, terms and reasons, taking the encoder's as right."""
    segments = held_out.segments
    if not len(segments):
        return None
    predictions = [pipeline.predict(segments, held_out.heading) for pipeline in (slow, fast)]
    mentions, terms = list(map(mention_table, predictions)), list(map(term_table, predictions))

    def overlap(tables: list[pl.DataFrame], *keys: str) -> float:
        first, second = (set(table.select("row", "column", "start", "end", *keys).rows()) for table in tables)
        return round(2 * len(first & second) / (len(first) + len(second)), 4) if first or second else 1.0

    found = {
        "aspects": overlap([table.filter(pl.col("aspect") != GENERAL) for table in mentions], "aspect"),
        "sentiment": overlap(mentions, "sentiment"),
        "terms": overlap(terms),
        "reasons": overlap([table.drop_nulls("reason") for table in mentions], "reason"),
    }
    shares = ", ".join(f"{share:.0%} in {name}" for name, share in found.items())
    notes.inform(
        f"On {len(segments):,} segments that it was not taught, the fast engine agrees with the encoder {shares}."
    )
    return found | {"segments": len(segments)}
