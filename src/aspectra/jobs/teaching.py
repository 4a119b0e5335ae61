"""What a language model does for a run: it writes the lists that the user did not give, and then codes a sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from aspectra.advice.codebook import plan_codebook, write_codebook
from aspectra.base import notes
from aspectra.base.aspects import Aspect, read_aspects
from aspectra.base.aspects_writer import revised
from aspectra.base.aspects_yaml import read_text
from aspectra.base.estimates import MODEL
from aspectra.base.folders import write_atomically, write_beside
from aspectra.base.options import FitOptions
from aspectra.base.reasons import OF_TEACHER, Reason, ReasonList, read_reasons
from aspectra.base.reasons_writer import reasons_text, revised_reasons
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile
from aspectra.jobs.reason_lists import REASONS_FILE, drop_stale_draft
from aspectra.model.labels.asking import Coded, ask_teacher, prepare_request
from aspectra.model.labels.checks import Checks, checks_of
from aspectra.model.labels.label import Labels
from aspectra.teachers.codebook import MOST_ASPECTS
from aspectra.teachers.questions import LanguageModel, Shipment

TEACHER_LABELS = "teacher-labels.csv"
_NO_ASPECT = "The teacher wrote no usable aspect. Give a file with --aspects, or a larger model."


@dataclass(frozen=True)
class Taught:
    aspects: tuple[Aspect, ...]
    reasons: tuple[Reason, ...]
    coded: Coded = field(default_factory=Coded)
    warnings: Sequence[str] = ()

    @property
    def checks(self) -> Checks | None:
        """They hold only for the reviews that the teacher was asked about."""
        if not (self.coded.checks or self.coded.settled):
            return None
        return replace(checks_of(self.coded.checks, "the teacher's answers"), by=MODEL, settled=self.coded.settled)


def consult(
    profile: InputProfile,
    aspects: tuple[Aspect, ...],
    reasons: tuple[Reason, ...],
    options: FitOptions,
    labels: Labels,
    answers: Path | None,
    folder: Path | None = None,
) -> Taught:
    """A list that was given stays as it is. One that the teacher writes is saved in `folder`."""
    if not (teacher := LanguageModel.of(options)):
        return Taught(aspects, reasons)
    with notes.collect_warnings() as warnings:
        if not (aspects and reasons):
            # Without the reasons: a second run is given those that the first wrote, and must ask the same.
            plan = plan_codebook(teacher, profile, options, aspects, count=0 if aspects else MOST_ASPECTS)
            new_aspects, new_reasons = write_codebook(*plan)
            if not aspects and not new_aspects:
                raise AspectraError(_NO_ASPECT)
            if folder and not aspects:
                _save(folder, "aspects", revised(b"", new_aspects, {}))
            if folder and new_reasons and not reasons:
                drop_stale_draft(ReasonList(new_reasons, OF_TEACHER), folder / REASONS_FILE)
                _save(folder, "reasons", reasons_text(new_reasons).encode())
            aspects = aspects or tuple(sorted(new_aspects, key=lambda aspect: aspect.name))
            reasons = reasons or read_reasons(new_reasons)
        path = Path(options.teacher_labels).expanduser() if options.teacher_labels else answers
        coded = ask_teacher(prepare_request(teacher, profile, aspects, reasons, options, labels), path)
    return Taught(aspects, reasons, coded, warnings)


def shipments(
    profile: InputProfile, aspects: tuple[Aspect, ...], reasons: tuple[Reason, ...], options: FitOptions, labels: Labels
) -> Shipment:
    """What `consult` would send, but for the reasons that the teacher has yet to write."""
    teacher = LanguageModel(options.teacher or "", options.teacher_model)
    coding = prepare_request(teacher, profile, aspects, reasons, options, labels).shipment()
    if reasons:
        return coding
    listing = plan_codebook(teacher, profile, options, aspects, count=0)[0].shipment()
    return Shipment(
        coding.to, coding.texts + listing.texts, coding.tokens + listing.tokens, coding.requests + listing.requests
    )


def extend_lists(
    profile: InputProfile, options: FitOptions, aspects: Path | None, reasons: Path | None, count: int, to: Path
) -> str:
    """Write an aspects file, and a reasons file beside it. Each starts with the text of the user's, if she gave one."""
    teacher = LanguageModel(options.teacher or "", options.teacher_model)
    own_aspects, own_reasons = read_aspects(aspects) if aspects else (), read_reasons(reasons) if reasons else ()
    new_aspects, new_reasons = write_codebook(
        *plan_codebook(teacher, profile, options, own_aspects, own_reasons, count)
    )
    if not (own_aspects or new_aspects):
        raise AspectraError(_NO_ASPECT)
    typed = [read_text(path).encode() if path else b"" for path in (aspects, reasons)]
    write_atomically(to, revised(typed[0], (*own_aspects, *new_aspects), {}))
    path = write_beside(to.with_name("reasons.yaml"), revised_reasons(typed[1], (*own_reasons, *new_reasons), {}))
    return (
        f"Wrote {len(new_aspects)} new aspects to {to}, and {len(new_reasons)} new reasons to {path}. Edit them, and "
        "give them to `aspectra analyze` with --aspects and --reasons."
    )


def _save(folder: Path, which: str, content: bytes) -> None:
    path = write_beside(folder / f"{which}.yaml", content)
    notes.inform(f"The teacher's {which} are in {path}. To change or to keep them, name that file with --{which}.")
