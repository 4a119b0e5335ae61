"""`fit`, `apply`, and `analyze`, which is both: from reviews to a model and an output folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from aspectra.advice.discovery import as_aspects, as_yaml, propose
from aspectra.base import notes
from aspectra.base.aspects import Aspect, aspects_to_mapping, read_aspects
from aspectra.base.aspects_yaml import read_text
from aspectra.base.folders import check_file_target, check_target, write_atomically, write_beside
from aspectra.base.memory import release_memory
from aspectra.base.options import AUTO, FitOptions, ReportOptions
from aspectra.base.reasons import DRAFT, OF_TEACHER, ReasonList, read_reasons, reasons_to_mapping
from aspectra.base.reasons_writer import reasons_text
from aspectra.base.replies import has_both_lists
from aspectra.errors import AspectraError, UndecodableError
from aspectra.inputs import InputProfile
from aspectra.inputs.reviews import Reviews
from aspectra.jobs.applying import apply_model, profile_for, run_key
from aspectra.jobs.reason_lists import REASONS_FILE, beside, given_list, with_its_file
from aspectra.jobs.reporting import checks_in
from aspectra.jobs.streaming import StoredModel, with_workers
from aspectra.jobs.teaching import TEACHER_LABELS, Taught, consult
from aspectra.model.fitting import Trainer
from aspectra.model.labels.files import read_labels
from aspectra.model.labels.label import Labels
from aspectra.model.labels.sheets import ENDINGS
from aspectra.model.languages import with_language
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.model.storage import MANIFEST, Fitted, fingerprint, load_model, save_model
from aspectra.outputs import check_fits, open_run
from aspectra.report.statistics.summary import Summary
from aspectra.teachers.questions import LanguageModel
from aspectra.text.lexicon import lexicon
from aspectra.training.students import check_kind

_CHARACTERS_PER_MENTION = 100  # on the generous side, so that only a workbook that cannot fit is refused early
_AFTER_A_FIT = 5  # workers need so many times the text to pay: they start late, and add to the memory of the fit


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
    taught = consult(found, aspects, listed.reasons if listed else (), options, labels, answers)
    return _fit(found, taught, _with_teachers(listed, taught), options, labels)


def fit_into(folder: Path, reviews: Reviews, aspects: tuple[Aspect, ...], options: FitOptions, overwrite: bool) -> None:
    check_target(folder, marker=MANIFEST, overwrite=overwrite)
    fitted = fit(reviews, aspects, options, beside(folder, TEACHER_LABELS))
    with with_its_file(fitted.reasons, beside(folder)) as path:
        save_model(fitted, folder, overwrite=overwrite)
    if path and not options.reasons:
        notes.inform(f"The reasons that it counts are in {path}. To change them, edit it and name it with --reasons.")
    notes.inform(f"Saved a model with the {fitted.pipeline.engine} engine in {folder}. Use it with `aspectra apply`.")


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
        model = run.model_folder(run_key(reviews.identity, to.dedupe_on, *given))
        found = reviews.profile(sample_rows=SAMPLE_ROWS, seed=options.seed, counting=True, dedupe_on=to.dedupe_on)
        check_fits(to.format, max(found.rows, found.characters // _CHARACTERS_PER_MENTION))
        options = with_language(found, options)
        taught = consult(found, aspects or (), reasons, options, labels, to.folder / TEACHER_LABELS, to.folder)
        listed, kept_draft = _with_teachers(listed, taught, draft_file), model.with_name(REASONS_FILE)
        if model.exists():
            fitted = replace(load_model(model), reasons=listed or ReasonList(read_reasons(kept_draft), DRAFT))
        else:
            taught = replace(taught, aspects=taught.aspects or _discover(found, options, to.folder))
            fitted = _fit(found, taught, listed, options, labels)
            if fitted.reasons and not listed:  # a model holds no review, and so no draft
                write_atomically(kept_draft, reasons_text(fitted.reasons.reasons).encode())
            save_model(fitted, model, overwrite=False)
        stored = StoredModel(model, fingerprint(model))
        release_memory()
        with with_workers(fitted.pipeline, found.characters // _AFTER_A_FIT):
            applied = apply_model(
                fitted, reviews, found, to.report, run, stored, of_teacher=taught.checks, is_own_input=True
            )
            return applied.publish(run, stored.fingerprint)


def apply(model: Path, reviews: Reviews, to: Destination) -> Summary:
    with open_run(to.folder, format=to.format, overwrite=to.overwrite, inputs=reviews.source.paths) as run:
        fitted, stored = load_model(model), StoredModel(model, fingerprint(model))
        reviews, profile = profile_for(fitted, reviews, to.dedupe_on)
        with with_workers(fitted.pipeline, profile.characters):
            return apply_model(fitted, reviews, profile, to.report, run, stored).publish(run, stored.fingerprint)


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
        raise AspectraError("--labels needs the aspects or reasons that they name. Give --aspects or --reasons.")
    try:
        return read_labels(
            options.labels, [aspect.name for aspect in aspects or ()], listed.reasons if listed else None
        )
    except UndecodableError as error:  # its advice, --encoding, is for the reviews
        raise AspectraError(f"{options.labels} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from error


def _with_teachers(listed: ReasonList | None, taught: Taught, file: Path | None = None) -> ReasonList | None:
    """The teacher's list, which is in `file`, if the user gave none."""
    is_teachers = taught.reasons and not (listed and listed.reasons)
    return ReasonList(taught.reasons, OF_TEACHER, file) if is_teachers else listed


def _fit(found: InputProfile, taught: Taught, listed: ReasonList | None, options: FitOptions, labels: Labels) -> Fitted:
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


def _stamps(options: FitOptions) -> list[int]:
    """When the files of the models that are given as folders were last changed."""
    folders = [Path(name) for name in (options.tagger, options.encoder, options.sentiment_model) if name]
    return [path.stat().st_mtime_ns for folder in folders for path in sorted(folder.glob("*.safetensors"))]
