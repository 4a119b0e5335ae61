"""The HTTP API of one model. docs/server.md describes it."""

import asyncio
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from aspectra.components.reasons.component import Reasons
from aspectra.inputs.strings import MAX_CELL_CHARACTERS
from aspectra.model.pipeline import Pipeline
from aspectra.model.storage import fingerprint, load_model
from aspectra.server.batching import Batcher, results_as_json
from aspectra.server.guards import guarded
from aspectra.server.messages import MOST_TEXTS, Description, Health, Refusal, Results, Texts, read_texts
from aspectra.version import __version__

BODY_BYTES = MAX_CELL_CHARACTERS  # so no text is longer than `apply` takes
MOST_REQUESTS = 64  # under way at once; each holds its body
BODY_SECONDS = 30
_REFUSALS = {
    400: "The body is not JSON.",
    408: f"The body took over {BODY_SECONDS} seconds to arrive.",
    413: f"Over {BODY_BYTES:,} bytes or {MOST_TEXTS:,} texts.",
    422: "The JSON has another shape.",
    429: f"{MOST_REQUESTS} requests are under way. Try again after `Retry-After` seconds.",
}


def app_for(model: Path, token: str) -> ASGIApp:
    """Load the model in a folder, and give its API behind the guards."""
    pipeline = load_model(model).pipeline
    results_as_json(pipeline, ["Ready."])  # parts that load on first use must not slow the first request
    return guarded(api(pipeline, fingerprint(model)), token=token, body_limit=BODY_BYTES)


def api(pipeline: Pipeline, model_fingerprint: str) -> FastAPI:
    # FastAPI's documentation pages load their scripts from another site.
    app = FastAPI(title="aspectra", version=__version__, docs_url=None, redoc_url=None)
    batcher, places = Batcher(pipeline), asyncio.Semaphore(MOST_REQUESTS)
    body = {"required": True, "content": {"application/json": {"schema": Texts.model_json_schema()}}}
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"model": Refusal, "description": cause} for status, cause in _REFUSALS.items()
    }

    @app.post(
        "/v1/analyze",
        operation_id="analyze",
        response_model=Results,
        responses=refusals,
        openapi_extra={"requestBody": body},
    )
    async def analyze(request: Request) -> Response:
        """The mentions and terms of each text, as `aspectra apply` gives them."""
        if places.locked():
            raise HTTPException(429, _REFUSALS[429], {"Retry-After": "1"})
        async with places:
            results: list[str] = []
            for piece in batcher.pieces(read_texts(await _body_of(request))):
                if results and await request.is_disconnected():
                    return Response(status_code=400)  # nobody reads this, or would have read the rest
                results += await batcher.analyze(piece)
        return Response(f'{{"results":[{",".join(results)}]}}', media_type="application/json")

    @app.get("/v1/model", operation_id="model")
    async def model() -> Description:
        """What the model looks for, and which one it is."""
        return Description(
            aspects=list(pipeline.seeds.names[:-1]),
            reasons=[entry.statement for entry in pipeline[Reasons].shown()],
            language=pipeline.language,
            split=pipeline.split,
            engine=pipeline.engine,
            fingerprint=model_fingerprint,
            version=__version__,
        )

    @app.get("/health", operation_id="health")
    async def health() -> Health:
        """Answers once the model is loaded, and under overload too."""
        return Health(status="ok")

    return app


async def _body_of(request: Request) -> bytes:
    try:
        async with asyncio.timeout(BODY_SECONDS):  # or a stalled client would keep its place for ever
            return await request.body()
    except TimeoutError:
        raise HTTPException(408, _REFUSALS[408], {"Connection": "close"}) from None
    except ClientDisconnect:
        raise HTTPException(400, "The connection closed before the body's end.") from None
