"""The names of a project's files, and what they say at one moment."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.base.tables import GENERAL
from aspectra.inputs.reviews import Reviews
from aspectra.model.labels.label import Label, Labels, key_of
from aspectra.workbench.settings import Settings
from aspectra.workbench.teacher import Teacher

FORMAT_VERSION = 3  # each has only added fields and files
RECORD, ASPECTS, LABELS, CHECKS = "workbench.json", "aspects.yaml", "labels.csv", "checks.csv"
TEACHER, REASON_EDITS = "teacher.json", "reason-edits.json"
REVIEWS, RESULTS, PRIVATE = "reviews", "results", ".workbench"
MODEL = RESULTS, "model"
RESULTS_VERSION, MODEL_VERSION = "results-version", "model-version"  # in PRIVATE: what the last run rested on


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

    @cached_property
    def checked_keys(self) -> set[str]:
        return {key_of(label.text) for label in self.checks}

    @property
    def results_version(self) -> str:
        """Checks that have no `row` change no report."""
        has_drawn = any(label.row is not None for label in self.checks)
        later = self.versions[TEACHER] + self.versions[REASON_EDITS] + self.versions[CHECKS] * has_drawn
        return self.version(ASPECTS, LABELS) + later

    def model_version(self, edits: int | None = None) -> str:
        """Of what a run learns from, with the first `edits` of the reasons. A later export leaves it as it is."""
        made = [edit.model_dump_json() for edit in self.reason_edits[:edits]]
        first = self.record.model_dump_json(include={"reviews", "settings"}).replace(
            '"where":[],', ""
        )  # as in format 2
        return checksum(
            " ".join([first, *(self.versions[name] for name in (ASPECTS, LABELS, TEACHER)), *made]).encode()
        )

    @cached_property
    def edits_in_model(self) -> int | None:
        """How many edits of the reasons the last run's model has. None if it rests on other work, or there is none."""
        counts = range(len(self.reason_edits), -1, -1)
        return next((count for count in counts if self.model_version(count) == self.versions[MODEL_VERSION]), None)

    def renaming(self, done: int | None = None) -> dict[str, str | None]:
        """The edits of the reasons after the first `done`, as one step."""
        names: dict[str, str | None] = {}
        for edit in self.reason_edits[done:]:
            names = {old: edit.to if new == edit.reason else new for old, new in names.items()}
            names.setdefault(edit.reason, edit.to)
        return names

    def fit_options(self, labels: Path | None = None) -> FitOptions:
        """Those of a full run."""
        teaching = self.teacher.options() if self.teacher else {}
        return self.record.settings.fit_options(labels=labels, reason_edits=self.renaming(), **teaching)

    def open(self) -> Reviews:
        return self.record.settings.open(self.paths, self.record.encodings)

    def version(self, *names: str) -> str:
        """Of the reviews as they are read, together with the files `names`."""
        return checksum(" ".join(self.versions[name] for name in (RECORD, REVIEWS, *names)).encode())


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
