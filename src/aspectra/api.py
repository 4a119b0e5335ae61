"""The public names. docs/python.md describes them; each argument means what the flag of the same name does."""

import html
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from aspectra.base.aspects import aspects_to_mapping, read_aspects
from aspectra.base.options import TEACHER_BUDGET, FitOptions, InputOptions, ReportOptions
from aspectra.base.reasons import ReasonsSource
from aspectra.base.tables import MENTIONS, TERMS
from aspectra.components.reasons.component import Reasons
from aspectra.inputs.reviews import Reviews
from aspectra.jobs import analysis
from aspectra.jobs.applying import Applied, apply_model, profile_for
from aspectra.jobs.asking import Answer, Question, Searchable
from aspectra.jobs.reasons import as_aspect, edited_model, known_reasons
from aspectra.model.storage import Fitted, load_model, save_model
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import Summary

Folder = str | os.PathLike[str]
Names = str | Sequence[str]


class Result:
    """What a model says about some reviews, as polars tables. `Model.analyze` makes one."""

    def __init__(self, applied: Applied) -> None:
        self._applied, parts = applied, list(applied.parts())
        self.mentions = pl.concat([MENTIONS.to_frame(), *(part.mentions for part in parts)])
        self.terms = pl.concat([TERMS.to_frame(), *(part.terms for part in parts)])
        self.reviews = pl.concat([applied.layout.reviews_schema.to_frame(), *(part.reviews for part in parts)])

    @property
    def summary(self) -> pl.DataFrame:
        """Every figure of the report, with its base and interval."""
        return self._summary.table

    def ask(
        self,
        question: str,
        *,
        kind: str | None = None,
        where: Names = (),
        since: str | None = None,
        until: str | None = None,
    ) -> Answer:
        """How many of the reviews say this: `reviews`, `low`, `high`, `rows`, and the rest of `aspectra ask --json`."""
        view = View(where=(where,) if isinstance(where, str) else tuple(where), since=since, until=until)
        return Question(self._searchable, question, view, kind).answer()

    def save(self, folder: Folder, *, format: str = "csv", overwrite: bool = False) -> None:
        """Write the output folder that `aspectra analyze` would: tables, report and model."""
        self._applied.save(Path(folder).expanduser(), format=format, overwrite=overwrite)

    def edit_reasons(self, edits: Mapping[str, str | None]) -> "Result":
        """A copy with other reasons, in its model too. See `Model.edit_reasons`."""
        return Result(self._applied.edited(edits))

    def aspect_from(self, reason: str) -> dict[str, Any]:
        """An entry for a mapping of aspects, with all that is known of this reason."""
        known = known_reasons(self._applied.fitted, self._applied.report(), self._applied.layout)
        return aspects_to_mapping([as_aspect(reason, known)])

    @cached_property
    def _searchable(self) -> Searchable:
        return self._applied.searchable()

    @cached_property
    def _summary(self) -> Summary:
        return self._applied.report().summary(self._applied.parts, self._applied.layout)

    def __repr__(self) -> str:
        return f"<Result: {len(self.reviews):,} reviews, {len(self.mentions):,} mentions, {len(self.terms):,} terms>"

    def _repr_html_(self) -> str:
        page, style = html.escape(self._applied.report().page(self._summary)), "width:100%;height:40em;border:0"
        return f'<iframe sandbox="allow-scripts" title="Report" srcdoc="{page}" style="{style}"></iframe>'


class Model:
    """What was learned from seeds and unlabelled text. `fit` and `load` make one."""

    def __init__(self, fitted: Fitted) -> None:
        self._fitted = fitted

    @property
    def aspects(self) -> tuple[str, ...]:
        """Their names, sorted, without `general`."""
        return tuple(self._fitted.pipeline.seeds.names[:-1])

    @property
    def reasons(self) -> tuple[str, ...]:
        """Their names: complaints, praise and then requests, the commonest of each first."""
        return tuple(entry.statement for entry in self._fitted.pipeline[Reasons].shown())

    def edit_reasons(self, edits: Mapping[str, str | None]) -> "Model":
        """A copy in which each reason named has its new name, or is hidden by None. Those of one name are joined."""
        return Model(edited_model(self._fitted, edits))

    def analyze(
        self,
        reviews: Any,
        *,
        text: Names = (),
        pros: Names = (),
        cons: Names = (),
        id: str | None = None,
        rating: str | None = None,
        rating_scale: str | tuple[float, float] | None = None,
        date: str | None = None,
        date_order: str | None = None,
        weight: str | None = None,
        by: Names = (),
        where: Names = (),
        encoding: str = "utf-8",
        sheet: str | None = None,
        replace_bad_bytes: bool = False,
        title: str | None = None,
        no_quotes: bool = False,
        keep_names: bool = False,
        checks: str | Path | None = None,
    ) -> Result:
        """`reviews` is a path, a list of texts, or a pandas, polars or Arrow table. The result is held in memory."""
        reading, reporting = InputOptions.among(locals()), ReportOptions.among(locals())
        opened, profile = profile_for(self._fitted, Reviews.open(reviews, reading))
        return Result(apply_model(self._fitted, opened, profile, reporting))

    def save(self, folder: Folder, *, overwrite: bool = False) -> None:
        """Write a folder that `load` and `aspectra apply` read."""
        save_model(self._fitted, Path(folder).expanduser(), overwrite=overwrite)

    def __repr__(self) -> str:
        pipeline = self._fitted.pipeline
        return f"<Model: {', '.join(self.aspects)}; language {pipeline.language}, {pipeline.engine} engine>"


def fit(
    reviews: Any,
    aspects: Folder | Mapping[str, Any],
    *,
    reasons: ReasonsSource | None = None,
    text: Names = (),
    pros: Names = (),
    cons: Names = (),
    rating: str | None = None,
    rating_scale: str | tuple[float, float] | None = None,
    where: Names = (),
    encoding: str = "utf-8",
    sheet: str | None = None,
    replace_bad_bytes: bool = False,
    language: str = "auto",
    split: str = "clause",
    engine: str = "auto",
    reader: str = "auto",
    student: str = "default",
    encoder: str | Path | None = None,
    sentiment_model: str | Path | None = None,
    tagger: str | Path | None = None,
    labels: str | Path | None = None,
    teacher: str | None = None,
    teacher_model: str | None = None,
    teacher_budget: int | str = TEACHER_BUDGET,
    teacher_labels: str | Path | None = None,
    seed: int = 0,
) -> Model:
    """Learn aspects, sentiment and terms from seeds and unlabelled reviews.

    `reviews` is a path, a list of texts, or a pandas, polars or Arrow table. `aspects` is the path of an aspects
    file, or a mapping of the same shape, such as {"battery": ["battery", "charg*"]}. `reasons` is the same of a
    reasons file, or a list of statements; without it they are drafted.
    """
    reading, options = InputOptions.among(locals()), FitOptions.among(locals())
    wanted = read_aspects(aspects)
    return Model(analysis.fit(Reviews.open(reviews, reading), wanted, options))


def load(folder: Folder) -> Model:
    """Open a saved model. It runs no code from the folder."""
    return Model(load_model(Path(folder).expanduser()))
