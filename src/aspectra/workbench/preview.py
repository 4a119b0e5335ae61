"""The model that the page shows: fitted on a sample that is read once, and refitted after each edit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np
import polars as pl
from scipy.special import expit

from aspectra.advice.checks import SeedCheck, check_seeds
from aspectra.base import notes
from aspectra.base.arrays import Floats, Mask
from aspectra.base.reasons import Reason
from aspectra.base.tables import MENTIONS, Columns, in_columns
from aspectra.components.reasons.component import Reasons
from aspectra.components.terms.component import Terms
from aspectra.jobs.proposals import proposals_in
from aspectra.model.fitting import Trainer
from aspectra.model.labels.label import HEADINGS, Label, key_of
from aspectra.model.pipeline import Pipeline, Prediction
from aspectra.model.sampling import SAMPLE_ROWS, Sample
from aspectra.model.tables import mention_table
from aspectra.workbench.checking import draw_checks
from aspectra.workbench.filters import facts_of
from aspectra.workbench.work import Work

SAMPLE_SEGMENTS = 10_000
FIRST_SEGMENTS = 1_500  # that the small reader reads for a first model, while the whole sample is read
_Found = dict[tuple[str, str], Mask]  # the segments of (aspect, "") and of ("", reason)
_HEADING_NAMES = {sign: name for name, sign in HEADINGS.items()}


@dataclass(frozen=True, kw_only=True)
class Material:
    """What no edit of the aspects or the labels changes."""

    sample: Sample
    rows: int  # of the whole input
    numbers: pl.Series  # that the sample's reviews have in it
    columns: Columns
    is_first: bool  # a part of the sample, to show until the whole is read
    trainer: Trainer
    table: pl.DataFrame  # a row for each segment: `row`, `column`, `start`, `end`, `text` and the text's `key`
    facts: pl.DataFrame  # a row for each review
    to_check: list[Label]  # the cells of the reviews that measure accuracy
    warnings: list[str]

    def label(self, segment: int) -> Label:
        """Of a segment, without an answer."""
        place, heading = self.table.row(segment, named=True), _HEADING_NAMES.get(int(self.sample.heading[segment]))
        return Label(place["text"], (), review=self.sample.cells[place["column"]][place["row"]], heading=heading)

    @cached_property
    def held_out(self) -> set[str]:
        """The keys of the segments of those reviews. They are never corrected, wherever else they stand too."""
        texts, cells = [label.text for label in self.to_check], self.sample.cells
        is_drawn = np.column_stack([cells[name].is_in(texts).fill_null(False) for name in self.sample.segments.columns])
        return set(self.table["key"].filter(is_drawn[self.sample.segments.row, self.sample.segments.column]))


@dataclass(frozen=True, kw_only=True)
class Preview:
    """What the model says of the sample, and how that differs from before the last edit."""

    material: Material
    check: Callable[[], SeedCheck]  # computed at the first call, so that the mentions need not wait for it
    prediction: Prediction
    found: _Found  # to compare the next edit with; of aspects, always by the sample's own model
    before: _Found = field(default_factory=dict)
    is_of_run: bool = False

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
    def proposals(self) -> list[tuple[Reason, int]]:
        """What recurs and no reason explains, each with its number of reviews."""
        return proposals_in(self.prediction) if self.pipeline[Reasons].source else []

    def likelihood(self, statement: str) -> Floats:
        """(segments,): how well each fits a reason, whatever its rivals say."""
        found = self.prediction[Reasons]
        own = [entry.statement == statement for entry in found.entries]
        if not (found.logits.size and any(own)):  # the groups of format 2 have no logits
            return np.zeros(len(self.prediction.segments), np.float32)
        return np.asarray(expit(found.logits[:, own].max(axis=1)))

    def changes(self, aspect: str, reason: str = "") -> tuple[Mask, Mask]:
        """The segments that came to an aspect or a reason, and those that went."""
        none = np.zeros(len(self.prediction.segments), np.bool_)
        now, is_first = (
            self.found.get((aspect, reason), none),
            not any(bool(own) == bool(reason) for _, own in self.before),
        )
        before = now if is_first else self.before.get((aspect, reason), none)
        return now & ~before, before & ~now

    def of_run(self, pipeline: Pipeline) -> "Preview":
        """With the model of a full run, which has learned from more reviews, and perhaps from a teacher."""
        prediction = pipeline.predict(self.material.sample.segments, self.material.sample.heading)
        found = {key: own for key, own in self.found.items() if key[0]} | _told(prediction)
        before = _under_new_names(self.found, found) if self.is_of_run else {}
        return replace(self, prediction=prediction, found=found, before=before, is_of_run=True)


def draw(work: Work, *, is_first: bool = False) -> Material:
    """The first reviews of the sample that a full run learns from, read by the networks that it would choose."""
    options, reviews = work.record.settings.fit_options(), work.open()
    profile = reviews.profile(sample_rows=SAMPLE_ROWS, counting=True)
    places = profile.sample_places
    with notes.collect_warnings() as warnings:
        if is_first:  # it must not wait for the download of the large reader
            trainer = Trainer.open(profile, replace(options, reader="small", sentiment_model="none"), FIRST_SEGMENTS)
        if not (is_first := is_first and trainer.sample.cells.height < profile.sample.height):
            warnings.clear()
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
        is_first=is_first,
        trainer=trainer,
        table=table.with_columns(key=pl.Series(list(map(key_of, table["text"])))),
        facts=facts_of(cells.get_column, profile.columns, rows, ratings, dates),
        warnings=[*reviews.warnings, *warnings],
        to_check=draw_checks(work.open(), profile.rows),
    )


def learn(material: Material, work: Work, earlier: Preview | None) -> Preview:
    """`earlier` is the last preview of the same material."""
    trainer, sample = material.trainer, material.sample
    pipeline = trainer.fit(work.aspects, work.labels, reasons=work.listed).pipeline
    prediction = pipeline.predict(sample.segments, sample.heading)
    names = [(name, "") for name in pipeline.seeds.names[:-1]]
    found = dict(zip(names, (prediction.scores > 0.5).T, strict=True)) | _told(prediction)
    before = _under_new_names(earlier.found, found) if earlier else {}
    check: Callable[[], SeedCheck] = cache(lambda: check_seeds(sample, trainer.from_seeds(work.aspects)))
    if earlier and earlier.pipeline.seeds.aspects == pipeline.seeds.aspects:
        check = earlier.check
    return Preview(material=material, check=check, prediction=prediction, found=found, before=before)


def _told(prediction: Prediction) -> _Found:
    told, segments = prediction[Reasons], np.arange(len(prediction.segments))
    return {
        ("", name): np.isin(segments, prediction.mentions.segment[told.statements.eq_missing(name).to_numpy()])
        for name in {entry.statement for entry in told.entries if not entry.hidden}
    }


def _under_new_names(before: _Found, now: _Found) -> _Found:
    """Where one name went and one came, it was renamed."""
    gone, new = before.keys() - now.keys(), now.keys() - before.keys()
    return before | {new.pop(): before[gone.pop()]} if len(gone) == len(new) == 1 else before
