"""The work from reviews to an output folder, which the command, the Python API and the server share."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from aspectra.advice.discovery import as_aspects, as_yaml, propose
from aspectra.base import notes
from aspectra.base.aspects import Aspect, aspects_to_mapping, read_aspects
from aspectra.base.aspects_yaml import read_text
from aspectra.base.folders import check_file_target, write_beside
from aspectra.base.options import AUTO, FitOptions, ReportOptions
from aspectra.base.reasons import DRAFT, OF_TEACHER, ReasonList, reasons_to_mapping
from aspectra.base.replies import has_both_lists
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError, UndecodableError
from aspectra.inputs import InputProfile
from aspectra.inputs.account import REPEATS
from aspectra.inputs.reviews import Reviews
from aspectra.jobs.index import write_index
from aspectra.jobs.proposals import with_new
from aspectra.jobs.reason_lists import REASONS_FILE, drop_stale_draft, file_record, given_list, save_draft
from aspectra.jobs.reporting import Report, checks_in
from aspectra.jobs.streaming import analyse, part_rows
from aspectra.jobs.teaching import TEACHER_LABELS, Taught, consult
from aspectra.model.fitting import Trainer
from aspectra.model.index import Index
from aspectra.model.labels.checks import Checks
from aspectra.model.labels.files import read_labels
from aspectra.model.labels.label import Labels
from aspectra.model.labels.sheets import ENDINGS
from aspectra.model.languages import with_language
from aspectra.model.results import layout_of
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.model.storage import Fitted, fingerprint, load_model, save_model
from aspectra.outputs import Run, check_fits, open_run
from aspectra.report.statistics.summary import Summary
from aspectra.teachers.questions import LanguageModel
from aspectra.text.lexicon import lexicon
from aspectra.training.students import check_kind
from aspectra.version import __version__

_CHARACTERS_PER_MENTION = 100  # on the generous side, so that only a workbook that cannot fit is refused early


@dataclass(frozen=True, kw_only=True)
class Destination:
    folder: Path
    format: str = "csv"
    overwrite: bool = False
    dedupe_on: Sequence[str] = ()
    report: ReportOptions = field(default_factory=ReportOptions)


def fit(reviews: Reviews, aspects: tuple[Aspect, ...], options: FitOptions, answers: Path | None = None) -> Fitted:
    """`answers` is where a teacher's labels go, unless the options name a place."""
    listed = given_list(options.reasons)
    labels = _prepare(aspects, listed, options)
    found = reviews.profile(sample_rows=SAMPLE_ROWS, seed=options.seed)
    options = with_language(found, options)
    return _fit(
        found,
        consult(found, aspects, listed.reasons if listed else (), options, labels, answers),
        listed,
        options,
        labels,
    )


def analyze(reviews: Reviews, aspects: tuple[Aspect, ...] | None, options: FitOptions, to: Destination) -> Summary:
    """`fit`, then `apply`. After a kill, the same call goes on with the model that was already fitted.

    Without `aspects`, they are those of a chat model's reply that holds the reasons, or else discovered.
    """
    listed = given_list(options.reasons, draft_file := to.folder / REASONS_FILE)
    if aspects is None and listed and listed.path and has_both_lists(read_text(listed.path)):
        aspects = read_aspects(listed.path)
        notes.inform(f"Read these aspects from {listed.path}: {', '.join(aspect.name for aspect in aspects)}.")
    labels, reasons = _prepare(aspects, listed, options), listed.reasons if listed else ()
    if to.report.checks and aspects is None:
        raise AspectraError("--checks needs the aspects that they name. Give their file with --aspects.")
    checks_in(to.report, [aspect.name for aspect in aspects or ()], labels.keys)  # so that a fault shows before the fit
    with open_run(to.folder, format=to.format, overwrite=to.overwrite, inputs=reviews.source.paths) as run:
        given = (
            aspects_to_mapping(aspects or ()),
            asdict(options),
            reasons_to_mapping(reasons),
            [*labels],
            _stamps(options),
        )
        model = run.model_folder(_key(reviews.identity, to.dedupe_on, *given))
        found = reviews.profile(sample_rows=SAMPLE_ROWS, seed=options.seed, counting=True, dedupe_on=to.dedupe_on)
        check_fits(to.format, max(found.rows, found.characters // _CHARACTERS_PER_MENTION))
        options = with_language(found, options)
        taught = consult(found, aspects or (), reasons, options, labels, to.folder / TEACHER_LABELS, to.folder)
        if model.exists():
            fitted = load_model(model)
        else:
            taught = replace(taught, aspects=taught.aspects or _discover(found, options, to.folder))
            fitted = _fit(found, taught, listed, options, labels)
            if not listed and fitted.reasons and fitted.reasons.source == DRAFT:
                save_draft(fitted.reasons, draft_file)
            save_model(fitted, model, overwrite=False)
        if listed:
            drop_stale_draft(listed, draft_file)
        fitted = replace(fitted, record=fitted.record | file_record(listed.path if listed else draft_file, to.folder))
        return _stream(run, fitted, fingerprint(model), reviews, found, to.report, taught.checks)


def apply(model: Path, reviews: Reviews, to: Destination) -> Summary:
    with open_run(to.folder, format=to.format, overwrite=to.overwrite, inputs=reviews.source.paths) as run:
        fitted, model_id = load_model(model), fingerprint(model)
        fitted = replace(fitted, record=fitted.record | file_record(None, to.folder))  # that file is the model's
        return _stream(run, fitted, model_id, *profile_for(fitted, reviews, to.dedupe_on), to.report, is_later=True)


def profile_for(fitted: Fitted, reviews: Reviews, dedupe_on: Sequence[str] = ()) -> tuple[Reviews, InputProfile]:
    """Read through new reviews as the model expects them, in its columns."""
    reviews = reviews.defaulting_to(fitted.record["columns"])
    return reviews, reviews.profile(counting=True, dedupe_on=dedupe_on)


def finish(
    run: Run,
    layout: Layout,
    reviews: Reviews,
    fitted: Fitted,
    model_id: str,
    report: Report,
    dedupe_on: Sequence[str] = (),
) -> Summary:
    """Summarise the parts of a run, and publish it. `model_id` is the fingerprint of `fitted`."""
    summary, pipeline = report.summary(run.parts, layout), fitted.pipeline
    record = report.record | {
        "versions": {"aspectra": __version__} | {name: version(name) for name in ("numpy", "onnxruntime", "polars")},
        "model": {"fingerprint": model_id, "engine": pipeline.engine, "split": pipeline.split}
        | {name: fitted.record.get(name) for name in ("sample", "student", "encoder", "sentiment_model", "agreement")},
        "reasons_file": fitted.record.get("reasons_file"),
        "inputs": [path.name for path in reviews.source.paths],
        "settings": asdict(reviews.options) | {"dedupe_on": list(dedupe_on)},
        "counts": {"duplicates_left_out": report.account.left_out.get(REPEATS, 0) if report.account else 0},
    }
    index = Index.of(pipeline, run.parts(), layout.columns.all_text)
    run.finish(summary=summary.table, report=report.page(summary), record=record, add_files=partial(write_index, index))
    return summary


def report_on(reviews: Reviews, found: InputProfile, fitted: Fitted) -> Report:
    """The model may have been fitted on other reviews, so its own warnings are marked."""
    earlier = [f"When the model was fitted: {one}" for one in fitted.record["warnings"] if one not in reviews.warnings]
    return Report(
        title=reviews.title, warnings=list(dict.fromkeys([*reviews.warnings, *earlier])), account=found.account
    )


def _prepare(aspects: tuple[Aspect, ...] | None, listed: ReasonList | None, options: FitOptions) -> Labels:
    """Refuse what can be refused before the reviews are read, and read the labels."""
    if options.language != AUTO:
        lexicon(options.language)
    check_kind(options.student)
    if LanguageModel.of(options) and options.teacher_labels:
        check_file_target(Path(options.teacher_labels).expanduser(), *ENDINGS, overwrite=True)
    if options.labels is None:
        return Labels()
    if aspects is None and listed is None:
        raise AspectraError("--labels needs the aspects that they name. Give their file with --aspects.")
    try:
        return read_labels(
            options.labels, [aspect.name for aspect in aspects or ()], listed.reasons if listed else None
        )
    except UndecodableError as error:  # its advice, --encoding, is for the reviews
        raise AspectraError(f"{options.labels} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from error


def _fit(found: InputProfile, taught: Taught, listed: ReasonList | None, options: FitOptions, labels: Labels) -> Fitted:
    if taught.reasons and not (listed and listed.reasons):
        listed = ReasonList(taught.reasons, OF_TEACHER)
    with notes.collect_warnings() as warnings:
        fitted = Trainer.open(found, options).fit(taught.aspects, labels, taught.coded.teaching, listed)
    teacher = options.teacher and {"model": options.teacher_model, "answers": len(taught.coded.teaching)}
    return replace(fitted, record=fitted.record | {"teacher": teacher, "warnings": [*taught.warnings, *warnings]})


def _discover(found: InputProfile, options: FitOptions, folder: Path) -> tuple[Aspect, ...]:
    """The file is the user's from then on: no later run replaces it."""
    proposals = propose(found, options, quiet=True)  # the fit says what its sample leaves out
    aspects, path = as_aspects(proposals), write_beside(folder / "aspects.yaml", as_yaml(proposals).encode())
    notes.inform(
        f"Discovered these aspects: {', '.join(aspect.name for aspect in aspects)}. "
        f"To change them, edit {path} and name it with --aspects."
    )
    return aspects


def _stream(
    run: Run,
    fitted: Fitted,
    model_id: str,
    reviews: Reviews,
    found: InputProfile,
    options: ReportOptions,
    of_teacher: Checks | None = None,
    *,
    is_later: bool = False,
) -> Summary:
    """`is_later` if the model was fitted on other reviews, so that these may tell new reasons."""
    layout = layout_of(fitted.pipeline, found, reviews.source.columns)
    checks = checks_in(options, layout.aspects, fitted.record["taught"]) or of_teacher
    key = _key(reviews.identity, model_id, found.keys, len(found.left_out), part_rows(fitted.pipeline, found))
    done = run.start(key, layout, found.rows)
    for tables in analyse(fitted.pipeline, reviews.source, found, skip=done):
        run.add(tables)
    report = report_on(reviews, found, fitted).changed_by(options, checks, run.parts, layout)
    report = with_new(report, fitted, run.parts) if is_later or layout.reasons_source != DRAFT else report
    return finish(run, layout, reviews, fitted, model_id, report, found.keys)


def _stamps(options: FitOptions) -> list[int]:
    """When the files of the models that are given as folders were last changed."""
    folders = [Path(name) for name in (options.tagger, options.encoder, options.sentiment_model) if name]
    return [path.stat().st_mtime_ns for folder in folders for path in sorted(folder.glob("*.safetensors"))]


def _key(*facts: object) -> str:
    return hashlib.sha256(json.dumps([__version__, *facts], sort_keys=True, default=str).encode()).hexdigest()
