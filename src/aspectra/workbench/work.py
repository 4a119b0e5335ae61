"""The names of a project's files, and what they say at one moment."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.base.reasons import DRAFT, GIVEN, Reason, ReasonList
from aspectra.base.tables import GENERAL
from aspectra.inputs.reviews import Reviews
from aspectra.model.labels.label import Label, Labels, key_of
from aspectra.workbench.settings import Settings
from aspectra.workbench.teacher import Teacher

FORMAT_VERSION = 3  # each has only added fields and files
RECORD, ASPECTS, LABELS, CHECKS = "workbench.json", "aspects.yaml", "labels.csv", "checks.csv"
REASONS, TEACHER = "reasons.yaml", "teacher.json"
REASON_EDITS = "reason-edits.json"  # of the second format. It is only read, for the first draft of REASONS.
REVIEWS, RESULTS, PRIVATE = "reviews", "results", ".workbench"
MODEL = RESULTS, "model"
RESULTS_VERSION, MODEL_VERSION = "results-version", "model-version"  # in PRIVATE: what the last run rested on
FIRST_DRAFT = "first-draft"  # in PRIVATE: the version of REASONS, while that is drafted from a part of the sample
STANDING = "standing"  # in PRIVATE: whether the last run is corrected, in words


class Record(BaseModel):
    """workbench.json. Its version is that of the whole folder."""

    format_version: int = FORMAT_VERSION
    reviews: str | None = None  # the name of a file in the folder `reviews`
    added: tuple[str, ...] = ()  # later exports, which are read after it
    encodings: dict[str, str] = {}  # of those; in the second format, all had that of the settings
    confirmed: bool = False
    settings: Settings = Settings()

    @property
    def files(self) -> tuple[str, ...]:
        return (self.reviews, *self.added) if self.reviews else ()


class ReasonEdit(BaseModel):
    """Another reason's name joins the two, and None hides it."""

    reason: str  # as it was called after the edits before this one
    to: str | None = None


REASON_EDIT_FILE = TypeAdapter(tuple[ReasonEdit, ...])


@dataclass(frozen=True)
class Work:
    """Where a file cannot be read, `problem` says why."""

    record: Record
    paths: tuple[Path, ...]  # of the reviews
    versions: dict[str, str]  # of each file: they change with its content
    aspects: tuple[Aspect, ...] = ()
    reasons: tuple[Reason, ...] = ()
    is_draft: bool = True  # the user has not changed the reasons
    labels: Labels = Labels()  # noqa: RUF009 (never changed)
    checks: tuple[Label, ...] = ()
    reason_edits: tuple[ReasonEdit, ...] = ()
    teacher: Teacher | None = None
    problem: str | None = None

    @property
    def is_ready(self) -> bool:
        return self.record.confirmed and bool(self.aspects) and not self.problem

    @property
    def names(self) -> tuple[str, ...]:
        """The aspects that a label can name."""
        return tuple(aspect.name for aspect in self.aspects if aspect.name != GENERAL)

    @property
    def nameable(self) -> tuple[tuple[str, ...] | None, tuple[Reason, ...] | None]:
        """The aspects and the reasons that a label file may name. Until there are some, it may name any."""
        return self.names or None, self.reasons or None

    @property
    def own_reasons(self) -> tuple[Reason, ...]:
        """Of a draft, only those that she named or hid in the second format."""
        edited = {new or old for old, new in self.old_names().items()}
        return tuple(one for one in self.reasons if not self.is_draft or one.statement in edited)

    @property
    def needs_draft(self) -> bool:
        return self.versions[REASONS] in ("", self.versions[FIRST_DRAFT])

    @property
    def listed(self) -> ReasonList:
        return ReasonList(self.reasons, DRAFT if self.is_draft else GIVEN)

    @property
    def teaching(self) -> Teacher | None:
        """The teacher, if runs learn from it."""
        return self.teacher if self.teacher and self.teacher.budget else None

    @cached_property
    def corrections(self) -> Labels:
        """Without the labels that tell only of reasons."""
        return Labels(label for label in self.labels if label.judges_aspects)

    @cached_property
    def checked_keys(self) -> set[str]:
        return {key_of(label.text) for label in self.checks}

    @property
    def results_version(self) -> str:
        """Checks that have no `row` change no report."""
        has_drawn = any(label.row is not None for label in self.checks)
        later = self._teacher_version + self.versions[REASON_EDITS] + self.versions[CHECKS] * has_drawn
        return self.version(ASPECTS, LABELS) + later

    @property
    def model_version(self) -> str:
        """Of what a run learns from. A later export leaves it as it is, and so do the reasons, which need no fit."""
        first = self.record.model_dump_json(include={"reviews", "settings"}).replace('"where":[],', "")  # as format 2
        learned = self.versions[ASPECTS], self.versions[LABELS], self._teacher_version
        return checksum(" ".join([first, *learned, *(one.model_dump_json() for one in self.reason_edits)]).encode())

    @property
    def _teacher_version(self) -> str:
        return self.versions[TEACHER] if self.teaching else ""

    def stamp(self, version: str) -> str:
        """What a run stores of its model or its results: that version, and the reasons that they count."""
        return f"{version} {self.versions[REASONS]}"

    def has_stamp(self, name: str, version: str) -> bool:
        """A run of the second format stored no reasons. Its own are those of the draft."""
        return self.versions[name] in (self.stamp(version), self.is_draft and version)

    @property
    def has_current_results(self) -> bool:
        """Apart from the answers under Ask, which need no new tables."""
        return self.has_stamp(RESULTS_VERSION, self.results_version)

    @cached_property
    def is_model_current(self) -> bool:
        """Apart from the reasons."""
        version = self.model_version
        return self.has_stamp(MODEL_VERSION, version) or self.versions[MODEL_VERSION].startswith(f"{version} ")

    def old_names(self) -> dict[str, str | None]:
        """The edits in REASON_EDITS, as one step."""
        names: dict[str, str | None] = {}
        for edit in self.reason_edits:
            names = {old: edit.to if new == edit.reason else new for old, new in names.items()}
            names.setdefault(edit.reason, edit.to)
        return names

    def fit_options(self, **others: Any) -> FitOptions:
        """Those of a full run."""
        return self.record.settings.fit_options(**others, **(self.teaching.options() if self.teaching else {}))

    def open(self) -> Reviews:
        return self.record.settings.open(self.paths, self.record.encodings)

    def version(self, *names: str) -> str:
        """Of the reviews as they are read, together with the files `names`."""
        return checksum(" ".join(self.versions[name] for name in (RECORD, REVIEWS, *names)).encode())


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
