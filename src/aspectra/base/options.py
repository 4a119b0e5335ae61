"""The settings of a job, under the names of their flags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from aspectra.errors import AspectraError

AUTO, ALL = "auto", "all"
SPLITS = ("clause", "sentence", "line")
ENGINES = ("auto", "encoder", "fast")
TEACHER_BUDGET, MOST_TEACHER_BUDGET = 1_000, 50_000  # texts
READERS = ("auto", "large", "small")
STUDENTS = ("default", "bow", "w2v", "attention", "bert", "bert-tuned")


@dataclass(frozen=True)
class _Options:
    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From those of a call's arguments that are its own."""
        return cls(**{field.name: arguments[field.name] for field in fields(cls) if field.name in arguments})


@dataclass(frozen=True, kw_only=True)
class InputOptions(_Options):
    """How to read the reviews, and what their columns are for."""

    text: str | Sequence[str] = ()
    pros: str | Sequence[str] = ()
    cons: str | Sequence[str] = ()
    id: str | None = None
    rating: str | None = None
    rating_scale: str | tuple[float, float] | None = None
    date: str | None = None
    date_order: str | None = None
    weight: str | None = None
    by: str | Sequence[str] = ()
    where: str | Sequence[str] = ()
    encoding: str | Mapping[str, str] = "utf-8"  # a mapping is by the names of the files
    sheet: str | None = None
    replace_bad_bytes: bool = False

    def names(self, flag: str) -> list[str]:
        """What was given to a flag, be it none, one or several. pandas may name a column by a number."""
        given = getattr(self, flag)
        several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return [str(name) for name in several if name not in (None, "")]


@dataclass(frozen=True, kw_only=True)
class FitOptions(_Options):
    language: str = AUTO
    split: str = "clause"
    engine: str = "auto"
    reader: str = "auto"
    student: str = "default"
    encoder: str | Path | None = None
    sentiment_model: str | Path | None = None
    tagger: str | Path | None = None
    labels: str | Path | None = None
    teacher: str | None = None
    teacher_model: str | None = None
    teacher_budget: int | str = TEACHER_BUDGET
    teacher_labels: str | Path | None = None
    reasons: Any = None  # what `read_reasons` takes; without it they are drafted
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", self.language.lower())
        for name, choices in (("split", SPLITS), ("engine", ENGINES), ("reader", READERS), ("student", STUDENTS)):
            if (value := getattr(self, name)) not in choices:
                raise AspectraError(f"--{name} cannot be {value!r}. Choose from {', '.join(choices)}.")
        budget = str(self.teacher_budget).lower()
        if budget != ALL and not (budget.isdecimal() and len(budget) < 9 and 1 <= int(budget) <= MOST_TEACHER_BUDGET):
            raise AspectraError(
                f"--teacher-budget cannot be {budget}. Give a number from 1 to {MOST_TEACHER_BUDGET:,}, or `{ALL}`."
            )
        object.__setattr__(self, "teacher_budget", budget if budget == ALL else int(budget))
        is_set_up = self.teacher_model or self.teacher_labels or self.teacher_budget != TEACHER_BUDGET
        if is_set_up and self.teacher is None:
            raise AspectraError("A teacher's model, budget and labels need its server. Give the URL with --teacher.")
        if self.seed < 0:
            raise AspectraError(f"--seed cannot be {self.seed}. Give a whole number from 0 up.")


@dataclass(frozen=True, kw_only=True)
class ReportOptions(_Options):
    """None keeps what a finished run had, or else the default."""

    title: str | None = None
    no_quotes: bool | None = None
    keep_names: bool | None = None
    checks: str | Path | None = None
