"""The Ask screen: a question about the last run, and the user's yes or no to its reviews."""

from dataclasses import asdict
from threading import Lock
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel

from aspectra.base.estimates import FEWEST_ANSWERS
from aspectra.base.reasons import KINDS
from aspectra.jobs.asking import Question, Searchable
from aspectra.jobs.reporting import Report
from aspectra.outputs import read_output
from aspectra.report.statistics.blocks import shown_reasons
from aspectra.report.trust import mark
from aspectra.workbench.filters import Filter
from aspectra.workbench.project import Project
from aspectra.workbench.slices import view_of

TEACHER_CHECKS = 200


class Asked(BaseModel):
    question: str
    kind: str | None = None  # unless the user has chosen one
    filters: dict[str, str] = {}  # as in the page's address

    def of(self, result: Searchable) -> Question:
        return Question(result, self.question, view_of(Filter.of(self.filters), result.layout), self.kind)


class Said(BaseModel):
    asked: Asked
    say: Literal["yes", "no", "undo"] | None = None
    row: int | None = None  # of the review that the page showed


class Asker:
    """It keeps the last run open, and the last question, so that an answer needs no search."""

    def __init__(self, project: Project) -> None:
        self._project, self._lock = project, Lock()
        self._result: tuple[int, Searchable] | None = None  # with the time at which the run was written
        self._last: tuple[Asked, Question] | None = None

    def ask(self, said: Said) -> dict[str, Any]:
        with self._lock:
            question = self._question(said.asked)
            if said.say == "undo":
                question.undo()
            elif said.say and (shown := question.to_check()) and shown.row == said.row:
                question.say(shown.row, said.say == "yes")
            one = question.to_check()
            pieces = one and [one.text[: one.start], one.text[one.start : one.end], one.text[one.end :]]
            answer = asdict(question.answer()) | {"rows": None}
            return {"answer": answer, "next": one and {"row": one.row, "pieces": pieces}, "least": FEWEST_ANSWERS}

    def _question(self, asked: Asked) -> Question:
        folder = self._project.current_results()
        written = (folder / "run.json").stat().st_mtime_ns
        if not self._result or self._result[0] != written:
            self._result, self._last = (written, Searchable.in_folder(folder)), None
        if not self._last or self._last[0] != asked:
            self._last = asked, asked.of(self._result[1])
        return self._last[1]


def reason_figures(project: Project, query: Filter) -> list[dict[str, Any]]:
    """As a report would count them now, with all checks so far. The commonest of each kind come first."""
    output = read_output(project.current_results())
    layout = output.layout
    summary = Report.of(output).summary(output.parts, layout, view_of(query, layout))
    shown = shown_reasons(pl.Series(list(layout.reasons), dtype=pl.String), layout, summary.keep_names)
    statements = dict(zip(shown, layout.reasons, strict=True))
    return [
        {
            "statement": statements.get(one.name, one.name),
            "kind": kind,
            "reviews": one.count,
            "range": one.estimate and [round(one.estimate.low), round(one.estimate.high)],
            "mark": mark(one.share),
            "is_on_slide": one in summary.top_problems,
        }
        for kind in KINDS
        for one in summary.entries(kind)
    ]
