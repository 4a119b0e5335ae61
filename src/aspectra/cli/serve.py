"""The command of the HTTP API."""

import os
from typing import Annotated

import typer

from aspectra import notes
from aspectra.cli import options as o

Host = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="Any but this machine's own needs --token.")]
Port = Annotated[int, typer.Option("--port", metavar="N", help="0 takes any free port.")]
Token = Annotated[
    str | None, typer.Option("--token", metavar="SECRET", envvar="ASPECTRA_TOKEN", help="Every request must bring it.")
]


def serve(model: o.ModelFolder, port: Port = 8000, host: Host = "127.0.0.1", token: Token = None) -> None:
    """Answer POST /v1/analyze with a model, until Ctrl-C."""
    from aspectra.server.running import listen, run, url_of

    with listen(host, port, token) as listener:
        from aspectra.server.routes import app_for

        os.environ["ASPECTRA_CACHE_MB"] = "0"  # a request must not wait for the lock that a `fit` holds on the cache
        app = app_for(model, token)
        notes.inform(f"Serving {model} at {url_of(listener)}/v1/analyze. Ctrl-C stops it.")
        run(app, listener)
