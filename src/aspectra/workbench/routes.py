"""The routes that the page calls. They are private: any release may change them."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import Body, FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from aspectra.base.folders import temporary_folder, writing_to
from aspectra.jobs.reasons import as_aspect
from aspectra.workbench import browsing, labelling, reasons, slices
from aspectra.workbench.asking import Asker, Said, reason_figures
from aspectra.workbench.bench import Bench, Shown
from aspectra.workbench.editing import Change, edit, with_aspect
from aspectra.workbench.filters import Filter
from aspectra.workbench.history import Done
from aspectra.workbench.labelling import FILES, Answer, Kind, Wanted
from aspectra.workbench.replies import prompt_for, understood
from aspectra.workbench.runs import Order, Runner, shipment
from aspectra.workbench.settings import Settings, first_look
from aspectra.workbench.state import state_of
from aspectra.workbench.teacher import Teacher
from aspectra.workbench.wording import in_page_words
from aspectra.workbench.work import PRIVATE

_WAIT_SECONDS = 0.4
_Answering = Callable[[Done | None], Response]


def add_routes(app: FastAPI, bench: Bench, runner: Runner) -> None:
    def answer(done: Done | None) -> Response:
        return as_json({"done": done and asdict(done), "state": state_of(bench, runner)})

    @app.get("/api/state")
    def state(after: str = "") -> Response:
        """It answers the moment that the work named by `after` ends, or after a short while."""
        bench.wait(after, _WAIT_SECONDS)
        return answer(None)

    _add_reviews(app, bench, answer)
    _add_edits(app, bench, answer)
    _add_browsing(app, bench)
    _add_reasons(app, bench, answer)
    _add_labels(app, bench, answer)
    _add_runs(app, bench, runner, answer)


def as_json(content: Any, status: int = 200) -> Response:
    """In ASCII, since half an emoji has no UTF-8."""
    return Response(json.dumps(content, allow_nan=False), status, media_type="application/json")


def _add_reviews(app: FastAPI, bench: Bench, answer: _Answering) -> None:
    project = bench.project

    async def receive(request: Request, name: str, take: Callable[[Path, str], Done]) -> Response:
        with writing_to(project.folder), temporary_folder(project.path(PRIVATE)) as staged:
            with (staged / "reviews").open("wb") as file:
                try:
                    async for chunk in request.stream():
                        file.write(chunk)
                except ClientDisconnect:
                    raise HTTPException(400, "The upload was cut off.") from None
            return await asyncio.to_thread(lambda: answer(take(staged / "reviews", name)))

    @app.post("/api/upload")
    async def upload(request: Request, name: str) -> Response:
        return await receive(request, name, project.open_reviews)

    @app.post("/api/upload/later")
    async def add_export(request: Request, name: str, encoding: str | None = None) -> Response:
        return await receive(request, name, partial(project.add_reviews, encoding=encoding))

    @app.get("/api/account")
    def account() -> Response:
        reviews = project.with_reviews().open()
        lines = [*reviews.profile(counting=True).account.lines, *reviews.warnings]
        return as_json([in_page_words(line, project.folder) for line in lines])

    @app.post("/api/leave-out")
    def leave_out(name: Annotated[str, Body(embed=True)]) -> Response:
        return answer(project.leave_out_reviews(name))

    @app.post("/api/look")
    def look(settings: Settings) -> Response:
        return as_json(first_look(project.with_reviews().paths[:1], settings))

    @app.post("/api/settings")
    def confirm(settings: Settings) -> Response:
        return answer(project.confirm(settings))


def _add_edits(app: FastAPI, bench: Bench, answer: _Answering) -> None:
    project = bench.project

    @app.post("/api/aspects")
    def edit_aspects(change: Change) -> Response:
        return answer(project.edit_aspects(lambda aspects: edit(aspects, change)))

    @app.post("/api/aspects-file")
    async def import_aspects(request: Request) -> Response:
        typed = await request.body()
        return await asyncio.to_thread(lambda: answer(project.import_aspects(typed)))

    @app.post("/api/discover")
    def discover() -> Response:
        bench.discover()
        return answer(None)

    @app.post("/api/retry")
    def retry() -> Response:
        bench.retry()
        return answer(None)

    @app.post("/api/undo")
    def undo() -> Response:
        return answer(project.undo())

    @app.post("/api/redo")
    def redo() -> Response:
        return answer(project.redo())


def _add_browsing(app: FastAPI, bench: Bench) -> None:
    asker = Asker(bench.project)

    @app.post("/api/ask")
    def ask(said: Said) -> Response:
        return as_json(asker.ask(said))

    @app.get("/api/reasons/in-run")
    def in_run(request: Request) -> Response:
        return as_json(reason_figures(bench.project, Filter.of(request.query_params)))

    @app.get("/api/filters")
    def filters() -> Response:
        return as_json(browsing.choices(_shown(bench).preview.material))

    @app.get("/api/segments")
    def segments(request: Request) -> Response:
        return as_json(browsing.search(_shown(bench).preview, bench.follow(), Filter.of(request.query_params)))

    @app.get("/api/review")
    def review(segment: int, id: str) -> Response:
        return as_json(browsing.whole_review(_shown(bench).preview, segment, id))

    @app.post("/api/export")
    def export(request: Request, wanted: slices.Export) -> Response:
        table = slices.export(bench.project, _shown(bench).preview, Filter.of(request.query_params), wanted)
        return Response(table, media_type="application/octet-stream")

    @app.post("/api/report")
    def report(request: Request, wanted: slices.Reporting) -> Response:
        made = slices.report_on(bench.project, Filter.of(request.query_params), wanted)
        return Response(made, media_type="application/octet-stream")


def _add_reasons(app: FastAPI, bench: Bench, answer: _Answering) -> None:
    project = bench.project

    @app.get("/api/reasons")
    def listing() -> Response:
        return as_json(reasons.listing(_shown(bench).preview))

    @app.get("/api/reasons/proposed")
    def proposed() -> Response:
        found = reasons.proposed(project, _shown(bench).preview)
        return as_json([asdict(one) | {"reviews": count} for one, count in found])

    @app.post("/api/reasons")
    def edit_reasons(change: reasons.ReasonChange) -> Response:
        if change.action == "to_aspect":
            new = as_aspect(change.reason, bench.follow().reasons)
            return answer(project.edit_aspects(lambda aspects: with_aspect(aspects, new)))
        offered = reasons.proposed(project, _shown(bench).preview) if change.action == "accept" else []
        return answer(project.edit_reasons(lambda own: reasons.edit(own, change, [one for one, _ in offered])))

    @app.post("/api/reasons/move")
    def move(wanted: labelling.Move) -> Response:
        what = f"Moved a review {'into' if wanted.is_in else 'out of'} “{wanted.reason}”"
        return answer(project.put_reasons(what, labelling.moved(_shown(bench).preview, bench.follow(), wanted)))

    @app.get("/api/prompt")
    def prompt() -> Response:
        text = prompt_for(project.with_reviews())
        bench.read_ahead()
        return as_json(text)

    @app.post("/api/reply/read")
    def read_reply(reply: Annotated[str, Body(embed=True)]) -> Response:
        return as_json(asdict(understood(reply, bench.follow())))

    @app.post("/api/reply")
    def take_reply(reply: Annotated[str, Body(embed=True)]) -> Response:
        return answer(project.take_reply(reply))


def _add_labels(app: FastAPI, bench: Bench, answer: _Answering) -> None:
    @app.post("/api/next")
    def next_to_label(wanted: Wanted) -> Response:
        return as_json(labelling.next_to_label(_shown(bench).preview, bench.follow(), wanted))

    @app.get("/api/labels")
    def labels(kind: Kind, only: str = "", page: int = 1) -> Response:
        return as_json(labelling.listing(bench.follow(), _shown(bench).accuracy, kind, only, page))

    @app.post("/api/labels")
    def put_label(given: Answer) -> Response:
        label = labelling.label_of(_shown(bench).preview, bench.follow(), given)
        return answer(bench.project.put_label(FILES[given.kind], label))

    @app.post("/api/labels/remove")
    def remove_label(given: Answer) -> Response:
        label = labelling.label_of(_shown(bench).preview, bench.follow(), given)
        return answer(bench.project.remove_label(FILES[given.kind], label))


def _add_runs(app: FastAPI, bench: Bench, runner: Runner, answer: _Answering) -> None:
    @app.post("/api/teacher")
    def set_teacher(teacher: Teacher | None = None, key: Annotated[str, Body()] = "") -> Response:
        done = bench.project.set_teacher(teacher)
        if teacher and key.strip():
            runner.keys[teacher.url] = key.strip()
            return answer(done if done.is_saved else None)  # a new key alone is a change, though none to save
        return answer(done)

    @app.get("/api/shipment")
    def to_be_sent() -> Response:
        return as_json(shipment(bench.follow()))

    @app.post("/api/run")
    def run(order: Order) -> Response:
        runner.start(order)
        return answer(None)

    @app.post("/api/cancel")
    def cancel() -> Response:
        runner.cancel()
        return answer(None)


def _shown(bench: Bench) -> Shown:
    if not (shown := bench.shown(bench.follow())):
        raise HTTPException(409, "The sample is not ready yet.")
    return shown
