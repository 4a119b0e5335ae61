"""The process of one full run. It writes a line of JSON for each change, and ends when the workbench does."""

import json
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import Any

from aspectra.base.folders import temporary_folder, write_atomically
from aspectra.base.options import ReportOptions
from aspectra.base.progress import present_step
from aspectra.errors import AspectraError
from aspectra.jobs import analysis
from aspectra.jobs.asking import Searchable
from aspectra.jobs.reporting import redraw
from aspectra.model.labels.files import write_labels
from aspectra.model.storage import save_model
from aspectra.outputs import read_output
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import Summary
from aspectra.report.trust import standing
from aspectra.teachers.questions import LanguageModel
from aspectra.workbench.asking import TEACHER_CHECKS
from aspectra.workbench.checking import draw_checks, fair_checks
from aspectra.workbench.project import Project
from aspectra.workbench.runs import Order, check_order, kept_model
from aspectra.workbench.work import (
    CHECKS,
    LABELS,
    MODEL,
    MODEL_VERSION,
    PRIVATE,
    REASONS,
    RESULTS,
    RESULTS_VERSION,
    STANDING,
    Work,
    checksum,
)

_INTERVAL_SECONDS = 0.25


def analyze(project: Project, order: Order) -> None:
    work, results = project.read(), project.path(RESULTS)
    check_order(project, work, order)
    if order.to_check and work.teacher:
        question = order.to_check.of(Searchable.in_folder(project.current_results()))
        question.ask_teacher(LanguageModel(work.teacher.url, work.teacher.model or None), TEACHER_CHECKS)
    with temporary_folder(project.path(PRIVATE)) as staged:
        shown = {"title": order.title.strip(), "no_quotes": not order.quotes, "keep_names": order.keep_names}
        report = ReportOptions.among(shown | {"checks": _checks(work, staged)})
        to = analysis.Destination(folder=results, format=order.format, overwrite=True, report=report)
        is_current = work.is_model_current or not order.keeps_model
        if not order.keeps_model:
            summary, work = _learn(project, work, to)
        elif work.has_current_results and read_output(results).record["format"] == to.format:
            report = replace(report, title=report.title or work.open().title)
            summary, _ = redraw(results, View(), report, None, weight=None, no_checks=False, overwrite=False)
        else:
            summary = _keep(project, work, to)
    write_atomically(project.path(PRIVATE, STANDING), standing(summary).encode())
    write_atomically(project.path(PRIVATE, RESULTS_VERSION), work.stamp(work.results_version).encode() * is_current)


def _keep(project: Project, work: Work, to: analysis.Destination) -> Summary:
    learned = work.versions[MODEL_VERSION].partition(" ")[0]
    if not work.has_stamp(MODEL_VERSION, learned):
        save_model(kept_model(project, work), project.path(*MODEL), overwrite=True)
        write_atomically(project.path(PRIVATE, MODEL_VERSION), work.stamp(learned).encode())
    return analysis.apply(project.path(*MODEL), work.open(), to)


def _learn(project: Project, work: Work, to: analysis.Destination) -> tuple[Summary, Work]:
    """A teacher writes a list in the place of a draft. That, or the run's own draft, becomes the project's."""
    written = project.path(RESULTS, REASONS)
    is_open = work.needs_draft or (work.teaching and work.is_draft and not work.own_reasons)
    written.unlink(missing_ok=True)
    labels, reasons = project.path(LABELS) if work.labels else None, None if is_open else project.path(REASONS)
    summary = analysis.analyze(work.open(), work.aspects, work.fit_options(labels=labels, reasons=reasons), to)
    if is_open and written.exists():
        project.offer_reasons(text := written.read_bytes())
        work = replace(work, versions=work.versions | {REASONS: checksum(text)})
    write_atomically(project.path(PRIVATE, MODEL_VERSION), work.stamp(work.model_version).encode())
    return summary, work


def _checks(work: Work, folder: Path) -> Path | None:
    """A file of the labels that may correct the counts. The report says if they are too few."""
    fair = fair_checks(draw_checks(work.open()), work.checks) if work.checks else []
    if not fair:
        return None
    write_labels(folder / CHECKS, fair)
    return folder / CHECKS


def _say(news: dict[str, Any]) -> None:
    os.write(sys.stdout.fileno(), f"{json.dumps(news)}\n".encode())


def _report_progress() -> None:
    """A write fails once the workbench is gone, however it ended."""
    try:
        while True:
            _say(present_step())
            time.sleep(_INTERVAL_SECONDS)
    except OSError:
        os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C in the workbench's terminal ends it without a traceback
    Thread(target=_report_progress, daemon=True).start()
    try:
        analyze(Project(Path(sys.argv[1])), Order.model_validate_json(sys.argv[2]))
    except AspectraError as error:
        _say({"failure": str(error)})
        sys.exit(2)
