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
from aspectra.components.reasons.component import Reasons
from aspectra.errors import AspectraError
from aspectra.jobs import analysis
from aspectra.model.labels.files import write_labels
from aspectra.model.storage import load_model, save_model
from aspectra.workbench.checking import draw_checks, fair_checks
from aspectra.workbench.project import Project
from aspectra.workbench.runs import Order, check_order
from aspectra.workbench.work import CHECKS, LABELS, MODEL, MODEL_VERSION, PRIVATE, RESULTS, RESULTS_VERSION, Work

_INTERVAL_SECONDS = 0.25


def analyze(project: Project, order: Order) -> None:
    work = project.read()
    check_order(project, work, order)
    with temporary_folder(project.path(PRIVATE)) as staged:
        report = ReportOptions(title=order.title.strip(), no_quotes=not order.quotes, checks=_checks(work, staged))
        to = analysis.Destination(folder=project.path(RESULTS), format=order.format, overwrite=True, report=report)
        if order.keeps_model:
            _rename_reasons(project, work)
            analysis.apply(project.path(*MODEL), work.open(), to)
        else:
            options = work.fit_options(project.path(LABELS) if work.labels else None)
            analysis.analyze(work.open(), work.aspects, options, to)
            write_atomically(project.path(PRIVATE, MODEL_VERSION), work.model_version().encode())
    is_current = work.edits_in_model is not None or not order.keeps_model
    write_atomically(project.path(PRIVATE, RESULTS_VERSION), work.results_version.encode() * is_current)


def _checks(work: Work, folder: Path) -> Path | None:
    """A file of the labels that may correct the counts. The report says if they are too few."""
    fair = fair_checks(draw_checks(work.open()), work.checks) if work.checks else []
    if not fair:
        return None
    write_labels(folder / CHECKS, fair)
    return folder / CHECKS


def _rename_reasons(project: Project, work: Work) -> None:
    """In the model that is kept. That needs no learning."""
    if work.edits_in_model is None or not (renaming := work.renaming(work.edits_in_model)):
        return
    fitted = load_model(project.path(*MODEL))
    pipeline = fitted.pipeline.with_component(fitted.pipeline[Reasons].renamed(renaming))
    save_model(replace(fitted, pipeline=pipeline), project.path(*MODEL), overwrite=True)
    write_atomically(project.path(PRIVATE, MODEL_VERSION), work.model_version().encode())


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
