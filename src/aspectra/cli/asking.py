"""`aspectra ask` and `aspectra mcp`: questions about a finished output. Heavy imports wait until a command runs."""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from aspectra.base import notes
from aspectra.base.options import FitOptions, ReportOptions
from aspectra.cli import options as o
from aspectra.cli.terminal import show, show_marked
from aspectra.errors import AspectraError

if TYPE_CHECKING:
    from aspectra.jobs.asking import Answer, Question

_TEACHER_CHECKS = 200
_KEYS = "y: yes, n: no, u: undo, q: stop"


def ask(
    out: o.Finished,
    question: Annotated[str, typer.Argument(metavar="TEXT", help="What a review should say, to be counted.")],
    kind: Annotated[str | None, typer.Option(metavar="complaint|praise|request", help="Read from TEXT.")] = None,
    where: o.Where = None,
    since: o.Since = None,
    until: o.Until = None,
    check: Annotated[bool, typer.Option("--check", help="Answer yes or no for drawn reviews, one key each.")] = False,
    teacher: Annotated[str | None, typer.Option(metavar="URL", help="A language model there answers for you.")] = None,
    teacher_model: Annotated[str | None, typer.Option(metavar="NAME", help="The model on that server.")] = None,
    count: Annotated[int | None, typer.Option(metavar="N", help=f"Its answers: {_TEACHER_CHECKS}.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Count the reviews that say something, with a range, and check that count."""
    options = FitOptions(teacher=teacher, teacher_model=teacher_model)
    if count is not None and not teacher:
        raise AspectraError("--count is the number of a teacher's answers. Give its URL with --teacher.")
    if check and as_json:
        raise AspectraError("--check shows you reviews, which is no JSON. Check first, and then ask with --json.")
    from aspectra.jobs.asking import Question, Searchable
    from aspectra.jobs.reporting import redraw
    from aspectra.report.statistics.selection import View
    from aspectra.teachers.questions import LanguageModel

    view = View(where=tuple(where or ()), since=since, until=until)
    asked = Question(Searchable.in_folder(out), question, view, kind)
    if model := LanguageModel.of(options):
        asked.ask_teacher(model, _TEACHER_CHECKS if count is None else count)
    if check:
        _check(asked)
    answer = asked.answer()
    if as_json:
        print(json.dumps(asdict(answer)))
    else:
        _show(answer)
    if (check or model) and answer.checked_by:
        if asked.is_reason:
            path = redraw(out, View(), ReportOptions(), None, weight=None, no_checks=False, overwrite=False)[1]
            notes.inform(f"{path} and the summary now have the checked figure.")
        else:
            notes.inform("To have it in the report, add it to your reasons file and run again. The answers stay.")


def mcp(out: o.Finished) -> None:
    """Let an assistant read a finished output: an MCP server on stdin and stdout. Names are masked."""
    try:
        from aspectra.mcp_server import server_for
    except ModuleNotFoundError as error:
        raise AspectraError("The MCP server needs an extra. Install it with: pip install 'aspectra[mcp]'") from error
    server_for(out).run()


def _check(asked: "Question") -> None:
    """Each answer is saved at once."""
    while review := asked.to_check():
        show(f"\n{_count(asked.answer())}\n", wrap=True)
        show_marked(review.text, review.start, review.end)
        show(f"\nDoes it say “{asked.statement}”? {_KEYS}", wrap=True)
        while (key := _key()) not in ("y", "n", "u", "q", ""):
            pass
        if key == "u":
            asked.undo()
        elif key in ("y", "n"):
            asked.say(review.row, key == "y")
        else:
            break
    show("")


def _key() -> str:
    """Empty at the end of the input, and for Ctrl-C."""
    try:
        return (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
    except (KeyboardInterrupt, EOFError):
        return ""


def _count(answer: "Answer") -> str:
    from aspectra.base.chance import Figure
    from aspectra.base.estimates import FEWEST_ANSWERS
    from aspectra.report.trust import mark
    from aspectra.report.wording import counted, percent

    checked = mark(Figure(0, 0, 0, 0, answer.checks, answer.checked_by)) if answer.checked_by else "unchecked"
    if not answer.checked_by and 0 < answer.checks < FEWEST_ANSWERS:
        checked += f" until {counted(FEWEST_ANSWERS - answer.checks, 'more answer')}"
    ends = f" ({answer.low:,} to {answer.high:,})" if answer.low < answer.high else ""
    return f"{counted(answer.reviews, 'review')}{ends} of {answer.base:,}, or {percent(answer.share)}; {checked}."


def _show(answer: "Answer") -> None:
    what = "a reason of this report" if answer.is_reason else f"as {'a ' * (answer.kind != 'praise')}{answer.kind}"
    show(f"“{answer.question}”, {what}:\n{_count(answer)}", wrap=True)
    if answer.sample is not None:
        show(f"That is estimated from a random sample of {answer.sample:,} reviews.", wrap=True)
    facts = {"Average rating": answer.rating is not None and f"{answer.rating:.1f}", "Trend": answer.trend}
    if said := [f"{name}: {fact}." for name, fact in facts.items() if fact]:
        show(" ".join([*said, answer.caution or ""]).strip(), wrap=True)
    for quote in answer.quotes:
        show(f"  “{quote}”", wrap=True)
    if not answer.checked_by:
        show("To narrow the range, add --check.")
