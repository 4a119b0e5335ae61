"""Applies a model to reviews, in memory or into an output folder. The command and the Python API share it."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from aspectra.base.options import ReportOptions
from aspectra.base.reason_edits import Edits
from aspectra.base.reasons import DRAFT
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile
from aspectra.inputs.account import REPEATS
from aspectra.inputs.reviews import Reviews
from aspectra.jobs.asking import Searchable
from aspectra.jobs.index import write_index
from aspectra.jobs.proposals import with_new
from aspectra.jobs.reason_lists import REASONS_FILE, file_record, with_its_file
from aspectra.jobs.reasons import edited_result
from aspectra.jobs.reporting import Parts, Report, checks_in
from aspectra.jobs.streaming import StoredModel, analyze_parts, part_rows
from aspectra.model.index import Index
from aspectra.model.labels.checks import Checks
from aspectra.model.results import layout_of
from aspectra.model.storage import Fitted, fingerprint, save_model
from aspectra.outputs import Description, Run, open_run
from aspectra.report.statistics.summary import Summary
from aspectra.version import __version__


@dataclass(frozen=True, kw_only=True)
class Applied:
    """What a model says about some reviews."""

    fitted: Fitted
    reviews: Reviews
    profile: InputProfile
    layout: Layout
    parts: Parts
    report: Callable[[], Report]  # made at the first call, since a caller who reads only the tables need not wait

    def edited(self, edits: Edits) -> "Applied":
        fitted, report, parts, layout, _ = edited_result(self.fitted, self.report(), self.parts, self.layout, edits)
        return replace(self, fitted=fitted or self.fitted, layout=layout, parts=parts, report=lambda: report)

    def searchable(self) -> Searchable:
        if (index := Index.of(self.fitted.pipeline, self.parts(), self.layout.columns.all_text)) is None:
            raise AspectraError("A question needs some reviews, and a model of this version. Fit the model again.")
        return Searchable(self.parts, self.layout, self.report(), index)

    def save(self, folder: Path, *, format: str, overwrite: bool) -> None:
        """With its model, and with the reasons if they are a draft."""
        with open_run(folder, format=format, overwrite=overwrite, inputs=self.reviews.source.paths) as run:
            key = os.urandom(8).hex()  # nothing that an earlier run left belongs to this result
            save_model(self.fitted, model := run.model_folder(key), overwrite=False)
            run.start(key, self.layout, self.profile.account.counted)
            for part in self.parts():
                run.add(part)
            self.publish(run, fingerprint(model))

    def publish(self, run: Run, model_id: str) -> Summary:
        """Finish a run that holds these parts. `model_id` is the fingerprint of `fitted`."""
        pipeline, record, libraries = self.fitted.pipeline, self.fitted.record, ("numpy", "onnxruntime", "polars")
        about = {
            "versions": {"aspectra": __version__} | {name: version(name) for name in libraries},
            "model": {"fingerprint": model_id, "engine": pipeline.engine, "split": pipeline.split}
            | {name: record.get(name) for name in ("sample", "student", "encoder", "sentiment_model", "agreement")},
            "inputs": [path.name for path in self.reviews.source.paths],
            "settings": asdict(self.reviews.options) | {"dedupe_on": list(self.profile.keys)},
            "counts": {"duplicates_left_out": self.profile.account.left_out.get(REPEATS, 0)},
        }
        summary: Summary

        def describe() -> Description:
            nonlocal summary
            report = self.report().answered_in(run.folder, run.parts, self.layout)
            summary = report.summary(run.parts, self.layout)
            add_index = partial(write_index, Index.of(pipeline, run.parts(), self.layout.columns.all_text))
            return Description(summary.table, report.page(summary), report.record | about, add_index)

        with with_its_file(self.fitted.reasons, run.folder / REASONS_FILE) as reasons_file:
            about |= file_record(reasons_file, run.folder)
            run.finish(describe)
        return summary


def profile_for(fitted: Fitted, reviews: Reviews, dedupe_on: Sequence[str] = ()) -> tuple[Reviews, InputProfile]:
    """Read through new reviews as the model expects them, in its columns."""
    reviews = reviews.defaulting_to(fitted.record["columns"])
    return reviews, reviews.profile(counting=True, dedupe_on=dedupe_on)


def apply_model(
    fitted: Fitted,
    reviews: Reviews,
    profile: InputProfile,
    options: ReportOptions,
    run: Run | None = None,
    stored: StoredModel | None = None,
    *,
    of_teacher: Checks | None = None,
    is_own_input: bool = False,
) -> Applied:
    """The parts go into `run`, which takes up those of a stopped one with this `stored` model, or else stay in memory.

    `is_own_input` if the model was fitted on these reviews, so that a draft already has their reasons.
    """
    pipeline, layout = fitted.pipeline, layout_of(fitted.pipeline, profile, reviews.source.columns)
    checks = checks_in(options, layout.aspects, fitted.record["taught"]) or of_teacher
    if run and stored:
        size = part_rows(pipeline, profile)
        key = run_key(reviews.identity, stored.fingerprint, profile.keys, len(profile.left_out), size)
        done, parts = run.start(key, layout, profile.rows), run.parts
        for packed in analyze_parts(pipeline, reviews.source, profile, run.pack, stored=stored, skip=done):
            run.add(packed)
    else:
        parts = list(analyze_parts(pipeline, reviews.source, profile, lambda tables: tables)).__iter__
    earlier = [f"When the model was fitted: {one}" for one in fitted.record["warnings"] if one not in reviews.warnings]
    warnings = list(dict.fromkeys([*reviews.warnings, *earlier]))
    report = Report(title=reviews.title, warnings=warnings, account=profile.account)
    report = report.changed_by(options, checks, parts, layout)
    has_them_all = is_own_input and layout.reasons_source == DRAFT
    finished = cache(lambda: report if has_them_all else with_new(report, fitted, parts))
    return Applied(fitted=fitted, reviews=reviews, profile=profile, layout=layout, parts=parts, report=finished)


def run_key(*facts: object) -> str:
    """A run takes up the work of an earlier one only under the same key."""
    return hashlib.sha256(json.dumps([__version__, *facts], sort_keys=True, default=str).encode()).hexdigest()
