"""The commands of the HTTP API and the workbench."""

import logging
import os
from pathlib import Path
from typing import Annotated

import typer

from aspectra.base import notes
from aspectra.cli import options as o

Host = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="Where it listens.")]
Port = Annotated[int, typer.Option("--port", metavar="N", help="0 takes any free port.")]
Token = Annotated[
    str | None, typer.Option("--token", metavar="SECRET", envvar="ASPECTRA_TOKEN", help="Else each start makes one.")
]


def serve(model: o.ModelFolder, port: Port = 8000, host: Host = "127.0.0.1", token: Token = None) -> None:
    """Answer POST /v1/analyze with a model, until Ctrl-C."""
    from aspectra.server.running import listen, run, token_or_new, url_of

    secret = token_or_new(token)
    with listen(host, port) as listener:
        from aspectra.server.routes import app_for

        os.environ["ASPECTRA_CACHE_MB"] = "0"  # a request must not wait for the lock that a `fit` holds on the cache
        app = app_for(model, secret)
        header = (
            f"Authorization: Bearer {'TOKEN' if token else secret}"  # the user's own lasts, so it stays out of logs
        )
        notes.inform(f"Serving {model} at {url_of(listener)}/v1/analyze. Send the header `{header}`. Ctrl-C stops it.")
        run(app, listener)


def workbench(
    reviews: Annotated[Path | None, typer.Argument(metavar="REVIEWS", help="A file, or choose it in the page.")] = None,
    project: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the work is saved.")] = Path(
        "aspectra-project"
    ),
    port: Port = 8100,
    host: Host = "127.0.0.1",
    token: Token = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Edit seeds, correct labels and run the job in a browser, until Ctrl-C."""
    import webbrowser
    from threading import Thread

    from aspectra.server.running import listen, run, token_or_new, url_of

    secret = token_or_new(token)
    with listen(host, port) as listener:
        from aspectra.workbench import access
        from aspectra.workbench.app import workbench as open_workbench

        with open_workbench(project, reviews, secret) as app:
            address = f"{url_of(listener)}/?token="
            shown = "TOKEN" if token else secret  # the user's own lasts, so it stays out of logs
            notes.inform(f"The workbench is at {address}{shown} and saves in {project}. Ctrl-C stops it.")
            notes.logger.setLevel(logging.ERROR)  # the page shows the account and the warnings
            if not no_browser:  # in a thread, since some browsers do not return until they are closed
                app, ticket = access.with_ticket(app, secret)
                Thread(target=webbrowser.open, args=[address + ticket], daemon=True).start()
            run(app, listener)
    # All work is saved, but a thread may still be learning. Python's own ending would cut it off inside a C++ library,
    # which aborts the process.
    os._exit(0)
