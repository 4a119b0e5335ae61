"""Teaches the fast engine to answer as a pipeline with networks does, and measures how well it has learned."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from aspectra.base import notes, progress
from aspectra.base.tables import GENERAL
from aspectra.components.fast import distil
from aspectra.components.reasons.finding import without_encoder
from aspectra.components.reasons.stored import Told
from aspectra.components.sentiment.distilled import distil_ear, distil_marker
from aspectra.components.terms.distilled import distil_tagger
from aspectra.components.terms.tagger import TrainedTagger
from aspectra.model.correcting import Answers, on_aspects
from aspectra.model.pipeline import Pipeline
from aspectra.model.sampling import Sample
from aspectra.model.tables import mention_table, term_table
from aspectra.model.teaching import all_questions
from aspectra.text.segments import Segments

_CORRECTION_L2 = 0.02
_HEADING_LOGIT = 5.0  # more than with a reader: words alone take a bare "Pay" for a complaint


def distil_pipeline(slow: Pipeline, lessons: list[Segments], told: Told, seed: int) -> Pipeline:
    """The first of the lessons is the sample, and `told` its mentions. The decision step and the seeds stay."""
    sample, tagger, marker = lessons[0], slow.tagger, slow.marker
    with progress.step("Teaching the fast engine", 5) as advance:
        student = distil(slow.student, *lessons)
        advance(1)
        asked = [(part, all_questions(slow.predict(part, np.zeros(len(part), np.intp)))) for part in lessons]
        ear = distil_ear(slow.ear, asked, len(slow.decision.seeds.aspects))
        advance(1)
        tagger = tagger if isinstance(tagger, TrainedTagger) else distil_tagger(tagger, sample, seed)
        advance(1)
        marker = marker and distil_marker(marker, sample)
        advance(1)
        reasons = slow.reasons and without_encoder(slow.reasons, sample, told)
        advance(1)
    fast = replace(slow, engine="fast", encoder=None, reader=None, corrections=())
    fast = replace(fast, verdict=replace(slow.verdict, heading_logit=_HEADING_LOGIT))
    fast = replace(fast, student=student, ear=ear, tagger=tagger, marker=marker, reasons=reasons)
    return _corrected_as(slow, fast, sample) if slow.corrections else fast


def _corrected_as(slow: Pipeline, fast: Pipeline, segments: Segments) -> Pipeline:
    """What labels have taught the slow pipeline rests on its vectors. The fast one learns the same by words."""
    heading = np.zeros(len(segments), np.intp)
    prediction, targets = fast.predict(segments, heading), expit(slow.predict(segments, heading).logits)
    answers = Answers(targets=targets, weights=np.ones_like(targets), l2=_CORRECTION_L2)
    return on_aspects(prediction, np.arange(len(segments)), segments).learn(answers)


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
