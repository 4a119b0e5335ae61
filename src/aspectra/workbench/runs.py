"""The run on the whole file, and its results. It is a process of its own, so that it can be stopped at any moment."""

import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from threading import Lock, Thread
from typing import Any

from pydantic import BaseModel, Field

from aspectra.base.folders import listed_contents
from aspectra.components.reasons.component import Reasons
from aspectra.errors import AspectraError
from aspectra.jobs.answer_files import ANSWERS
from aspectra.jobs.teaching import TEACHER_LABELS, shipments
from aspectra.model.labels.files import read_drawn
from aspectra.model.labels.label import Labels
from aspectra.model.labels.reason_learning import learn_reasons
from aspectra.model.languages import with_language
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.model.storage import Fitted, load_model
from aspectra.outputs.formats import check_format
from aspectra.outputs.record import load_record, own_files
from aspectra.teachers.server import KEY_VARIABLE
from aspectra.workbench.asking import Asked
from aspectra.workbench.project import Project
from aspectra.workbench.teacher import Teacher
from aspectra.workbench.work import (
    ASPECTS,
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
)

MODEL_ZIP = "model.zip"
_IDLE: dict[str, Any] = {"is_running": False, "is_cancelled": False, "failure": None, "step": None, "share": None}


class Order(BaseModel):
    """What the user chooses for one run."""

    format: str = "csv"
    title: str = Field("", max_length=200)
    quotes: bool = True
    keep_names: bool = False
    keeps_model: bool = False
    to_check: Asked | None = None  # the teacher first answers for the reviews that are drawn for this
    sends_to: Teacher | None = None  # as the page showed it. A project from someone else must not send by itself.


class Runner:
    def __init__(self, project: Project) -> None:
        self._project, self._lock, self._status = project, Lock(), _IDLE
        self._running: tuple[subprocess.Popen[bytes], Thread] | None = None
        self.keys: dict[str, str] = {}  # that were typed in the page, by the teacher's address

    def status(self) -> dict[str, Any]:
        return self._status

    def start(self, order: Order) -> None:
        check_order(self._project, self._project.read(), order)
        with self._lock:
            if self._status["is_running"]:
                raise AspectraError("A run is under way. Wait for it, or cancel it.")
            # -P: a file in the working folder must not stand in for a module.
            command = [sys.executable, "-P", "-m", "aspectra.workbench.child", str(self._project.folder)]
            key = self.keys.get(order.sends_to.url) if order.sends_to else None
            child = subprocess.Popen(
                [*command, order.model_dump_json()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                env=os.environ | ({KEY_VARIABLE: key} if key else {}),
            )
            self._status = _IDLE | {"is_running": True}
            self._running = child, Thread(target=self._listen, args=[child], daemon=True)
            self._running[1].start()

    def cancel(self) -> None:
        """Earlier results stay, and the next run goes on from the parts that this one finished."""
        with self._lock:
            if self._running and self._status["is_running"]:
                child, listener = self._running
                child.kill()
                listener.join()
                self._status = _IDLE | {"is_cancelled": child.returncode != 0}

    def _listen(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout
        with child:
            for line in child.stdout:
                self._status = self._status | json.loads(line)
            status = child.wait()
        unknown = f"The run stopped with status {status}. The terminal may say why; it can be for want of memory."
        self._status = _IDLE | {"failure": (self._status["failure"] or unknown) if status else None}


def check_order(project: Project, work: Work, order: Order) -> None:
    check_format(order.format)
    if not work.is_ready:
        raise AspectraError(work.problem or "A run needs reviews with confirmed columns, and aspects.")
    if work.reason_edits and work.needs_draft:
        raise AspectraError("Your names for the reasons are still being brought over. Try again in a moment.")
    if order.keeps_model and not has_model(project):
        raise AspectraError("There is no model of an earlier run to keep.")
    if order.to_check and not work.teacher:
        raise AspectraError("Set up a teacher first.")
    if (order.to_check or (work.teaching and not order.keeps_model)) and order.sends_to != work.teacher:
        raise AspectraError("The teacher has changed. Start the run again, and see first what it will send.")


def shipment(work: Work) -> dict[str, Any]:
    """What a run would send to the teacher. Nothing is sent."""
    if not (work.is_ready and work.teaching):
        raise AspectraError("Set up a teacher first.")
    profile = work.open().profile(sample_rows=SAMPLE_ROWS)
    options = with_language(profile, work.fit_options())
    sent = shipments(profile, work.aspects, work.own_reasons, replace(options, **work.teaching.options()), work.labels)
    return {"to": sent.to, "texts": sent.texts, "summary": str(sent), "requests": sent.requests}


def has_model(project: Project) -> bool:
    return bool(listed_contents(project.path(*MODEL)))


def kept_model(project: Project, work: Work) -> Fitted:
    """The last run's model, counting the reasons as they are now. A teacher's answers teach those too."""
    fitted, answers = load_model(project.path(*MODEL)), project.path(RESULTS, TEACHER_LABELS)
    if work.has_stamp(MODEL_VERSION, work.versions[MODEL_VERSION].partition(" ")[0]):
        return fitted
    taught = read_drawn(answers, None, allow_empty=True) if work.teaching and answers.exists() else []
    pipeline = fitted.pipeline.with_component(fitted.pipeline[Reasons].with_list(work.listed, fitted.pipeline.seeds))
    return replace(fitted, pipeline=pipeline.with_component(learn_reasons(pipeline, Labels([*taught, *work.labels]))))


def results_of(project: Project, work: Work) -> dict[str, Any] | None:
    if not (record := load_record(project.path(RESULTS))):
        return None
    standing, has_reasons = project.path(PRIVATE, STANDING), work.has_current_results
    answered = max((path.stat().st_mtime for path in project.path(RESULTS, ANSWERS).glob("*.json")), default=0)
    is_current = has_reasons and answered <= project.path(PRIVATE, RESULTS_VERSION).stat().st_mtime
    return {
        "title": record.get("title"),
        "is_titled": record.get("title") not in (", ".join(inputs := record.get("inputs", ())), f"{len(inputs)} files"),
        "format": record.get("format"),
        "reviews": record.get("counts", {}).get("reviews", 0),
        "quotes": not record.get("no_quotes"),
        "keep_names": record.get("keep_names", False),
        "warnings": record.get("warnings", []),
        "is_current": is_current,
        "has_reasons": has_reasons,  # it is current, but perhaps for the answers under Ask
        "answered": answered,
        "needs_recount": not is_current and work.versions[RESULTS_VERSION].startswith(f"{work.results_version} "),
        "standing": standing.read_text(encoding="utf-8") if standing.exists() else None,
        "has_model": has_model(project),
        "is_model_current": work.is_model_current,
        "files": [{"name": name, "bytes": path.stat().st_size} for name, path in downloads(project).items()],
    }


def downloads(project: Project) -> dict[str, Path]:
    """The only files that a request can get, by the names that it asks for."""
    record = load_record(project.path(RESULTS))
    paths = {name: project.path(RESULTS, name) for name in (own_files(record) if record else ())}
    paths |= {name: project.path(name) for name in (ASPECTS, REASONS, LABELS, CHECKS)}
    return {name: path for name, path in paths.items() if path.is_file()}


def zipped_model(project: Project) -> bytes | None:
    """None if there is no model."""
    data, names = io.BytesIO(), listed_contents(project.path(*MODEL))
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.write(project.path(*MODEL, name), f"model/{name}")
    return data.getvalue() if names else None
