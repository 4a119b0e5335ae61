"""Fits a pipeline on a sample of the reviews: from the seeds, then from teachers, and last into the fast engine."""

from dataclasses import dataclass, replace

import numpy as np

from aspectra.base import notes
from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.components.detection.blend import fit_blend
from aspectra.components.detection.cotraining import Cotraining, cotrain
from aspectra.components.detection.decision import Decision
from aspectra.components.detection.margins import Margins
from aspectra.components.detection.seed_training import fit_decision, fit_student
from aspectra.components.detection.seeds import Seeds, seeds_of
from aspectra.components.detection.student import Student
from aspectra.components.protocols import Scorer
from aspectra.components.reader.aspect_conditioned import encode_entries
from aspectra.components.reader.marks import ReaderMarks
from aspectra.components.reader.reader import Reader
from aspectra.components.sentiment.calibration import SentimentCalibration
from aspectra.components.terms.tagger import load_tagger
from aspectra.inputs import InputProfile
from aspectra.model.distilling import agreement, distil_pipeline
from aspectra.model.labels.label import Labels
from aspectra.model.labels.learning import learn_from_labels
from aspectra.model.labels.passages import passages_of, taught_keys
from aspectra.model.languages import read_by_encoder, read_by_fast_engine, with_language
from aspectra.model.networks import Networks, open_networks
from aspectra.model.pipeline import Pipeline
from aspectra.model.reasons import Namer, learn_reasons
from aspectra.model.sampling import draw_samples
from aspectra.model.storage import Fitted
from aspectra.model.teaching import teaching
from aspectra.text.segments import Segments
from aspectra.training.students import new_student

_LITTLE_TEXT = 100  # segments
_LISTED_SEEDS = 20
_LEAST_AGREEMENT = {"aspects": 0.75, "sentiment": 0.6}  # F1, below which `auto` does not take the fast engine


@dataclass(frozen=True)
class Seeded:
    """What the seeds alone teach."""

    pipeline: Pipeline
    student: Student | None  # the default student, which is part of the pipeline's; None with one of the paper's
    lesson: Cotraining


def fit_pipeline(
    profile: InputProfile,
    aspects: tuple[Aspect, ...],
    options: FitOptions,
    labels: Labels,
    answers: Labels | None = None,
    namer: Namer | None = None,
) -> Fitted:
    """`answers` are the labels that a language model has given."""
    with notes.collect_warnings() as warnings:
        options = with_language(profile, options)
        seeds = seeds_of(aspects, options.language)
        trained = load_tagger(options.tagger) if options.tagger else None
        sample, held_out = draw_samples(profile, options)
        segments, networks = sample.segments, open_networks(options, len(sample.segments.words))
        _warn_of_little_evidence(segments, seeds, is_whole=sample.cells.height == profile.rows)

        teach = teaching(networks, sample, seeds)
        if isinstance(networks.teacher, Reader):
            networks.teacher.tokens.unload()  # before the sample's vectors take their room
        seeded = learn_from_seeds(segments, seeds, networks, options)
        pipeline = replace(seeded.pipeline, tagger=trained) if trained else seeded.pipeline
        pipeline, used, networks = teach(pipeline), networks.record(), replace(networks, teacher=None)
        del teach  # its memory goes to the steps that follow
        pipeline = learn_from_labels(pipeline, segments, labels, answers)
        prediction = pipeline.predict(segments, sample.heading)
        pipeline = learn_reasons(prediction, options.reason_edits or {}, namer)
        dates = profile.dates(sample.cells, profile.sample_places["source"][: sample.cells.height])
        drawn = {"reviews": sample.cells.height, "segments": len(segments), "seed": options.seed}
        record = {
            "columns": {role: list(getattr(profile.columns, role)) for role in ("text", "pros", "cons")},
            "sample": drawn | {"last_date": dates.cast(str).max()},
            "student": options.student,
            **used,
            "taught": taught_keys(pipeline, labels),
            "seed_quality": _seed_quality(seeds, seeded.lesson),
            "disagreement": [round(share, 4) for share in seeded.lesson.disagreement],
        }
        if held_out:
            networks.read(held_out.segments)
            labelled = [passages_of(pipeline, given).segments] if (given := [*(answers or ()), *labels]) else []
            fast = distil_pipeline(pipeline, [segments, *labelled], prediction.told, options.seed)
            fast = replace(fast, reads=read_by_fast_engine(options, sample.cells, profile.columns.all_text))
            record["agreement"] = agreed = agreement(pipeline, fast, held_out)
            is_poor = agreed and any(agreed[part] < least for part, least in _LEAST_AGREEMENT.items())
            if options.engine == "auto" and is_poor:
                notes.warn("The fast engine agrees badly with the encoder, so the model keeps the slower encoder.")
            else:
                pipeline = fast
    return Fitted(pipeline, record | {"warnings": warnings})


def learn_from_seeds(sample: Segments, seeds: Seeds, networks: Networks, options: FitOptions) -> Seeded:
    """The networks read a sample once, so a second call with other seeds is quick."""
    networks.read(sample)
    aspect_conditioned, marks, student = (
        encode_entries(networks.reader, seeds.aspects[:-1]),
        ReaderMarks(networks.reader),
        None,
    )
    if options.student == "default":
        student, lesson = fit_student(sample, seeds, networks.encoder)
        scorer: Scorer = fit_blend(student, networks.reader, seeds, sample.language)
        decision = fit_decision(sample, seeds, scorer)
    else:
        name = None if options.encoder is None else str(options.encoder)
        learner = new_student(options.student, sample, len(seeds.aspects), encoder=name, seed=options.seed)
        lesson = cotrain(seeds.find(sample).counts, seeds.membership, learner.learn)
        scorer, decision = Margins(learner.scorer()), Decision.plain(seeds)
    pipeline = Pipeline(
        language=options.language,
        reads=read_by_encoder(options),
        split=options.split,
        engine="encoder",
        encoder=networks.encoder,
        reader=networks.reader,
        student=scorer,
        decision=decision,
        ear=aspect_conditioned,
        verdict=SentimentCalibration(),
        tagger=marks,
        marker=marks,
    )
    return Seeded(pipeline, student, lesson)


def _seed_quality(seeds: Seeds, lesson: Cotraining) -> dict[str, dict[str, float]]:
    quality: dict[str, dict[str, float]] = {}
    for aspect, text, value in zip(seeds.aspect, seeds.texts, lesson.quality, strict=True):
        quality.setdefault(seeds.names[aspect], {})[text] = round(float(value), 4)
    return quality


def _warn_of_little_evidence(segments: Segments, seeds: Seeds, *, is_whole: bool) -> None:
    if len(segments) < _LITTLE_TEXT:
        notes.warn(f"There was little to learn from ({len(segments)} segments), so the result rests on the seeds.")
    absent = np.flatnonzero(seeds.find(segments).counts.sum(axis=0) == 0)
    if len(absent):
        named = [f"{seeds.texts[seed]!r} ({seeds.names[seeds.aspect[seed]]})" for seed in absent[:_LISTED_SEEDS]]
        more = f" and {len(absent) - len(named)} more" if len(absent) > len(named) else ""
        notes.warn(
            f"These seeds are nowhere in {'the text' if is_whole else 'the sample of the text that was learned from'}, "
            f"and count by their meaning only: {', '.join(named)}{more}."
        )
