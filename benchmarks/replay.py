"""What a language model gains, from its recorded answers to the real prompts. See docs/benchmarks.md.

The answers quote the data, so they stay outside the project. For each set, their folder has NAME-paste.txt, the answer
to `aspectra discover --prompt`, and NAME-answers.json, from each coded text as it is sent to the teacher's answer.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any
from uuid import uuid4

import numpy as np

from aspectra.base.options import FitOptions, InputOptions
from aspectra.inputs.reviews import Reviews
from aspectra.jobs import analysis
from reasons import Coded, analyze, figures, found_rows, load, partners
from scoring import print_row

ANSWERED = 300  # the first of each set's coded reviews
CHECKING_BUDGET, SEEDS = 180, 3


@contextmanager
def replaying(answers: dict[str, Any]) -> Iterator[dict[str, str]]:
    """A server on loopback, as the options that name it. The masking may have changed since the answers were given."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            text = json.loads(body["messages"][-1]["content"])["text"]
            answer = answers.get(text) or answers[get_close_matches(text, answers, n=1, cutoff=0)[0]]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": json.dumps(answer)}}]}).encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield {"teacher": f"http://127.0.0.1:{server.server_port}/v1", "teacher_model": uuid4().hex}
        server.shutdown()


def ranges_held(coded: Coded, partner: dict[str, str], folder: Path, **options: Any) -> list[bool]:
    """For each of the ten largest problems, whether the range of its reason holds the coded share."""
    to = analysis.Destination(folder=folder, overwrite=True)
    summary = analysis.analyze(Reviews.open(coded.texts, InputOptions()), None, FitOptions(**options), to)
    shares = {topic.subject.name: topic.share for topic in summary.topics if topic.subject.kind == "reason"}
    found = [(shares.get(partner.get(problem)), len(coded.problems[problem])) for problem in coded.largest]
    return [share is not None and share.low <= count / len(coded.rows) <= share.high for share, count in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("replies", type=Path, help="the folder of answers")
    parser.add_argument("steps", nargs="+", choices=("paste", "teacher", "ranges"))
    parser.add_argument("--sets", nargs="+", default=("bank", "employer"))
    parser.add_argument("--reader", default="auto")
    given = parser.parse_args()
    for name in given.sets:
        options = {"reasons": given.replies / f"{name}-paste.txt", "reader": given.reader}
        answers = json.loads((given.replies / f"{name}-answers.json").read_bytes())
        with TemporaryDirectory() as scratch, replaying(answers) as teacher:
            if "paste" in given.steps:
                coded = load(given.data, name)
                found = found_rows(analyze(coded.texts, Path(scratch, "paste"), **options))
                print_row(name, "one paste: F1, count error", *figures(coded, found, by_name=False))
            if given.steps == ["paste"]:
                continue
            whole = load(given.data, name, coded_only=True).only(rows := list(range(ANSWERED)))
            coded = Coded(whole.texts[:ANSWERED], rows, whole.problems, whole.reasons)
            found = found_rows(analyze(coded.texts, Path(scratch, "all"), **options, **teacher, teacher_budget="all"))
            print_row(name, "the teacher reads: F1, count error", *figures(coded, found, by_name=False))
            if "ranges" in given.steps:
                options |= teacher | {"teacher_budget": CHECKING_BUDGET}
                partner = partners(coded, found, by_name=False)
                held = [ranges_held(coded, partner, Path(scratch, f"{n}"), **options, seed=n) for n in range(SEEDS)]
                print_row(name, "corrected ranges that hold, in 10", 10 * float(np.mean(held)))


if __name__ == "__main__":
    main()
