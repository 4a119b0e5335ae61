"""The model that the page shows: fitted on a sample that is read once, and refitted after each edit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from aspectra.advice.checks import SeedCheck, check_seeds
from aspectra.base import notes
from aspectra.base.arrays import Mask
from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.base.tables import MENTIONS, Columns, in_columns
from aspectra.components.terms.component import Terms
from aspectra.model.fitting import Trainer
from aspectra.model.labels.label import Label, Labels, key_of
from aspectra.model.labels.learning import learn_from_labels
from aspectra.model.pipeline import Pipeline, Prediction
from aspectra.model.sampling import SAMPLE_ROWS, Sample
from aspectra.model.tables import mention_table
from aspectra.workbench.checking import draw_checks
from aspectra.workbench.filters import facts_of
from aspectra.workbench.work import Work

SAMPLE_SEGMENTS = 10_000


@dataclass(frozen=True, kw_only=True)
class Material:
    """What no edit of the aspects or the labels changes."""

    sample: Sample
    rows: int  # of the whole input
    numbers: pl.Series  # that the sample's reviews have in it
    columns: Columns
    options: FitOptions
    trainer: Trainer
    table: pl.DataFrame  # a row for each segment: `row`, `column`, `start`, `end`, `text` and the text's `key`
    facts: pl.DataFrame  # a row for each review
    to_check: list[Label]  # the cells of the reviews that measure accuracy
    warnings: list[str]

    @cached_property
    def held_out(self) -> set[str]:
        """The keys of the segments of those reviews. They are never corrected, wherever else they stand too."""
        texts, cells = [label.text for label in self.to_check], self.sample.cells
        is_drawn = np.column_stack([cells[name].is_in(texts).fill_null(False) for name in self.sample.segments.columns])
        return set(self.table["key"].filter(is_drawn[self.sample.segments.row, self.sample.segments.column]))


@dataclass(frozen=True)
class Seeded:
    """What the model knows before the user's labels."""

    pipeline: Pipeline
    check: Callable[[], SeedCheck]  # computed at the first call, so that the mentions need not wait for it
    is_taught: bool  # by the large reader, if the sample has the small one


@dataclass(frozen=True, kw_only=True)
class Preview:
    """What the model says of the sample, and how that differs from before the last edit."""

    material: Material
    seeded: Seeded
    prediction: Prediction
    found: dict[str, Mask]  # each aspect's segments by the sample's own model, to compare the next edit with
    before: dict[str, Mask] = field(default_factory=dict)
    edits_in_run: int | None = None  # if the model is a full run's: how many edits of the reasons it has

    @property
    def pipeline(self) -> Pipeline:
        return self.prediction.pipeline

    @property
    def names(self) -> list[str]:
        return self.pipeline.seeds.names[:-1]

    @cached_property
    def mentions(self) -> pl.DataFrame:
        """As in a run's table, with the number of each one's `segment`."""
        table = in_columns(mention_table(self.prediction), MENTIONS)
        return table.with_columns(segment=self.prediction.mentions.segment)

    @cached_property
    def terms(self) -> pl.DataFrame:
        spans = self.prediction[Terms].spans
        return self.prediction.segments.locate(spans.segment, spans.start, spans.end).rename({"text": "term"})

    @cached_property
    def grouped(self) -> Prediction:
        """The same, with reasons. Finding them takes longer than a seed edit may, so it waits until they are wanted."""
        if self.edits_in_run is not None:
            return self.prediction
        return self.material.trainer.finished(self.pipeline, None, Labels())[0]

    def changes(self, name: str) -> tuple[Mask, Mask]:
        """The segments that came to an aspect, and those that went."""
        now = self.found[name]
        before = self.before.get(name, np.zeros_like(now)) if self.before else now
        return now & ~before, before & ~now

    def of_run(self, pipeline: Pipeline, edits: int) -> "Preview":
        """With the model of a full run, which has learned from more reviews, and perhaps from a teacher."""
        sample = self.material.sample
        prediction = pipeline.predict(sample.segments, sample.heading)
        return replace(self, prediction=prediction, before={}, edits_in_run=edits)


def draw(work: Work) -> Material:
    """The first reviews of the sample that a full run learns from, read by the networks that it would choose."""
    options, reviews = work.record.settings.fit_options(), work.open()
    profile = reviews.profile(sample_rows=SAMPLE_ROWS, counting=True)
    places = profile.sample_places
    with notes.collect_warnings() as warnings:
        trainer = Trainer.open(profile, options, SAMPLE_SEGMENTS)
    sample, networks = trainer.sample, trainer.networks
    networks.read(sample.segments)
    # With a warm cache the networks are not loaded yet, and the first new seed would wait for that.
    _ = networks.encoder.tokens.transformer, networks.reader.tokens.transformer
    table, cells = sample.segments.table(), sample.cells
    rows, source = pl.int_range(cells.height, eager=True), places["source"][: cells.height]
    ratings, dates = profile.ratings(cells, source), profile.dates(cells, source)
    return Material(
        sample=sample,
        rows=profile.account.counted,
        numbers=places["row"],
        columns=profile.columns,
        options=trainer.options,
        trainer=trainer,
        table=table.with_columns(key=pl.Series(list(map(key_of, table["text"])))),
        facts=facts_of(cells.get_column, profile.columns, rows, ratings, dates),
        warnings=[*reviews.warnings, *warnings],
        to_check=draw_checks(work.open(), profile.rows),
    )


def learn_seeds(material: Material, aspects: tuple[Aspect, ...]) -> Seeded:
    pipeline, is_taught = material.trainer.from_seeds(aspects), material.trainer.networks.teacher is None
    return Seeded(pipeline, cache(partial(check_seeds, material.sample, pipeline)), is_taught)


def taught(preview: Preview, labels: Labels) -> Preview:
    """With the sentiment that the large reader teaches. It takes longer than the seeds, and moves no mention."""
    if preview.seeded.is_taught or preview.edits_in_run is not None:
        return preview
    material = preview.material
    pipeline = material.trainer.taught(preview.seeded.pipeline)
    seeded = replace(preview.seeded, pipeline=pipeline, is_taught=True)
    return replace(learn_labels(material, seeded, labels, None), before=preview.before)


def learn_labels(material: Material, seeded: Seeded, labels: Labels, earlier: Preview | None) -> Preview:
    """`earlier` is the last preview of the same material."""
    sample = material.sample
    pipeline = learn_from_labels(seeded.pipeline, sample.segments, labels)
    prediction, names = pipeline.predict(sample.segments, sample.heading), pipeline.seeds.names[:-1]
    return Preview(
        material=material,
        seeded=seeded,
        prediction=prediction,
        found=dict(zip(names, (prediction.scores > 0.5).T, strict=True)),
        before=_under_new_names(earlier.found, names) if earlier else {},
    )


def _under_new_names(found: dict[str, Mask], names: list[str]) -> dict[str, Mask]:
    """Where one name went and one came, the aspect was renamed."""
    gone, new = found.keys() - names, names - found.keys()
    return found | {new.pop(): found[gone.pop()]} if len(gone) == len(new) == 1 else found
