"""The `aspectra` command."""

import gc
import logging
import sys
from io import TextIOWrapper
from typing import Annotated

import typer
from tqdm import tqdm

from aspectra.base import notes
from aspectra.cli import advice, analysis, asking, labels, reasons, serve, terms
from aspectra.cli.plain_help import PlainCommand, PlainGroup
from aspectra.cli.terminal import printable
from aspectra.errors import AspectraError
from aspectra.version import __version__

app = typer.Typer(cls=PlainGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _command in (
    analysis.demo,
    analysis.analyze,
    analysis.fit,
    analysis.apply,
    analysis.report,
    asking.ask,
    reasons.reasons,
    advice.discover,
    advice.check,
    labels.seeds,
    labels.evaluate,
    serve.serve,
    serve.workbench,
    asking.mcp,
):
    app.command(cls=PlainCommand)(_command)
app.add_typer(terms.app, name="terms")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"aspectra {__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Find topics, terms and sentiment in unlabelled reviews, from a few seed words per topic."""


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        is_plain = record.levelno == logging.INFO or hasattr(record, "is_plain")
        prefix = "" if is_plain else f"{record.levelname.capitalize()}: "
        tqdm.write(prefix + printable(record.getMessage()), file=sys.stderr)  # above any progress bar


def main() -> None:
    gc.set_threshold(20_000)  # at the usual 700, collections take a third of the time of the imports
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack the letters of an aspect's name
    notes.logger.handlers = [_ToStderr()]
    notes.logger.setLevel(logging.INFO)
    try:
        app(prog_name="aspectra")
    except AspectraError as error:
        notes.logger.error(str(error))
        sys.exit(2)
    finally:
        gc.freeze()  # or Python looks through every object several times as it ends
