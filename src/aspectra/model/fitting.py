"""Fits a pipeline on a sample of the reviews: from the seeds, then from teachers, and last into the fast engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.base.parallel import one_blas_thread
from aspectra.base.reasons import ReasonList
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Component, Training
from aspectra.components.detection.seeds import Seeds, seeds_of
from aspectra.components.detection.unrelated import without_unrelated
from aspectra.components.reasons.component import draft_list
from aspectra.components.terms.tagger import TrainedTagger, load_tagger
from aspectra.inputs import InputProfile
from aspectra.model.distilling import agreement, distil_pipeline
from aspectra.model.labels.label import Labels
from aspectra.model.labels.learning import learn_from_labels
from aspectra.model.labels.passages import passages_of, taught_keys
from aspectra.model.labels.reason_learning import learn_reasons
from aspectra.model.languages import with_language
from aspectra.model.networks import Networks, open_networks
from aspectra.model.pipeline import AFTER_TEACHERS, BEFORE_TEACHERS, Pipeline, Prediction
from aspectra.model.sampling import Sample, draw_samples
from aspectra.model.storage import Fitted
from aspectra.model.teaching import teaching
from aspectra.training.students import new_student

_LITTLE_TEXT = 100  # segments
_LISTED_SEEDS = 20
_LEAST_AGREEMENT = {"aspects": 0.75, "sentiment": 0.6}  # F1, below which `auto` does not take the fast engine


@dataclass(frozen=True)
class Trainer:
    """A sample and the networks that read it. They do so once, so a second fit is quick."""

    profile: InputProfile
    options: FitOptions  # with the language settled
    sample: Sample
    held_out: Sample | None  # to check the fast engine on, if that is wanted
    networks: Networks
    tagger: TrainedTagger | None
    _last: dict[tuple[Aspect, ...], Pipeline] = field(default_factory=dict, init=False)  # that the seeds gave

    @classmethod
    def open(cls, profile: InputProfile, options: FitOptions, most_segments: int | None = None) -> Self:
        """`most_segments` is for a preview. It has the reader of the whole sample, but no teacher or fast engine."""
        options = with_language(profile, options)
        tagger = load_tagger(options.tagger) if options.tagger else None
        sample, held_out = draw_samples(profile, options)
        networks = open_networks(options)
        if most_segments:
            sample, held_out = sample.up_to(sample.segments.bounds[: most_segments + 1][-1]), None
            networks = replace(networks, teacher=None)
        return cls(profile, options, sample, held_out, networks, tagger)

    @one_blas_thread()
    def fit(
        self,
        aspects: Sequence[Aspect],
        labels: Labels,
        answers: Labels | None = None,
        reasons: ReasonList | None = None,
    ) -> Fitted:
        """`answers` are the labels that a language model has given. Without `reasons`, they are drafted."""
        seeds = self._seeds(aspects)
        self._warn_of_little_evidence(seeds)
        teach = teaching(self.networks, self.sample, seeds)
        self.networks.unload_teacher()  # before the sample's vectors take their room
        pipeline = teach(self._from_seeds(seeds))
        del teach  # its memory goes to the steps that follow
        pipeline = learn_from_labels(pipeline, self.sample.segments, labels, answers)
        prediction, reasons = self._finished(pipeline, reasons, Labels([*(answers or ()), *labels]))
        fitted = Fitted(prediction.pipeline, self._record(prediction.pipeline, labels), reasons)
        if not self.held_out:
            return fitted
        self.networks.read(self.held_out.segments)
        given = [*(answers or ()), *labels]
        lessons = [prediction, *([fitted.pipeline.predict(passages_of(pipeline, given).segments)] if given else [])]
        self.networks.reader.tokens.unload()  # it has read all that the fast engine learns from
        fast = distil_pipeline(self._training(pipeline.seeds), lessons)
        agreed = agreement(fitted.pipeline, fast, self.held_out)
        is_poor = agreed and any(agreed[name] < least for name, least in _LEAST_AGREEMENT.items())
        if self.options.engine == "auto" and is_poor:
            notes.warn("The fast engine agrees badly with the encoder, so the model keeps the slower encoder.")
            fast = fitted.pipeline
        return Fitted(fast, fitted.record | {"agreement": agreed}, reasons)

    def from_seeds(self, aspects: Sequence[Aspect]) -> Pipeline:
        return self._from_seeds(self._seeds(aspects))

    def _from_seeds(self, seeds: Seeds) -> Pipeline:
        if known := self._last.get(seeds.aspects):
            return known
        options, segments = self.options, self.sample.segments
        self.networks.read(segments)
        training = self._training(seeds)
        if options.student != "default":
            classes, encoder = len(training.seeds.aspects), None if options.encoder is None else str(options.encoder)
            student = new_student(options.student, segments, classes, encoder=encoder, seed=options.seed)
            training = replace(training, paper_student=student)
        pipeline = _extended(Pipeline(()).predict(segments, self.sample.heading), BEFORE_TEACHERS, training).pipeline
        self._last.clear()
        return self._last.setdefault(seeds.aspects, pipeline)

    def _finished(
        self, pipeline: Pipeline, reasons: ReasonList | None, labels: Labels
    ) -> tuple[Prediction, ReasonList]:
        """The sample as the whole pipeline reads it, and the reasons that it counts: those given, or a draft."""
        prediction = pipeline.predict(self.sample.segments, self.sample.heading)
        training = self._training(pipeline.seeds)
        reasons = reasons or draft_list(training, prediction)
        prediction = _extended(prediction, AFTER_TEACHERS, replace(training, reasons=reasons))
        return prediction.with_component(learn_reasons(prediction.pipeline, labels)), reasons

    def _seeds(self, aspects: Sequence[Aspect]) -> Seeds:
        return without_unrelated(seeds_of(aspects, self.options.language), self.networks.encoder)

    def _training(self, seeds: Seeds) -> Training:
        return Training(
            options=self.options,
            texts=pl.DataFrame([self.sample.cells[name] for name in self.profile.columns.all_text]),
            seeds=seeds,
            encoder=self.networks.encoder,
            reader=self.networks.reader,
            tagger=self.tagger,
        )

    def _record(self, pipeline: Pipeline, labels: Labels) -> dict[str, Any]:
        profile, cells, seeds, cotraining = (
            self.profile,
            self.sample.cells,
            pipeline.seeds,
            pipeline[Aspects].cotraining,
        )
        assert cotraining
        dates = profile.dates(cells, profile.sample_places["source"][: cells.height])
        drawn = {"reviews": cells.height, "segments": len(self.sample.segments), "seed": self.options.seed}
        quality: dict[str, dict[str, float]] = {}
        for aspect, text, value in zip(seeds.aspect, seeds.texts, cotraining.quality, strict=True):
            quality.setdefault(seeds.names[aspect], {})[text] = round(float(value), 4)
        return {
            "columns": {role: list(getattr(profile.columns, role)) for role in ("text", "pros", "cons")},
            "sample": drawn | {"last_date": dates.cast(str).max()},
            "student": self.options.student,
            **self.networks.record(),
            "taught": taught_keys(pipeline, labels),
            "seed_quality": quality,
            "disagreement": [round(share, 4) for share in cotraining.disagreement],
        }

    def _warn_of_little_evidence(self, seeds: Seeds) -> None:
        segments, is_whole = self.sample.segments, self.sample.cells.height == self.profile.rows
        if len(segments) < _LITTLE_TEXT:
            notes.warn(f"There was little to learn from ({len(segments)} segments), so the result rests on the seeds.")
        absent = np.flatnonzero(seeds.find(segments).counts.sum(axis=0) == 0)
        if len(absent):
            named = [f"{seeds.texts[seed]!r} ({seeds.names[seeds.aspect[seed]]})" for seed in absent[:_LISTED_SEEDS]]
            more = f" and {len(absent) - len(named)} more" if len(absent) > len(named) else ""
            place = "the text" if is_whole else "the sample of the text that was learned from"
            notes.warn(
                f"These seeds are nowhere in {place}, and count by their meaning only: {', '.join(named)}{more}."
            )


def _extended(prediction: Prediction, kinds: Sequence[type[Component[Any]]], training: Training) -> Prediction:
    for kind in kinds:
        prediction = prediction.with_component(kind.fit(training, prediction))
    return prediction
