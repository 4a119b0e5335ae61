"""What a language model gains, from its recorded answers to the real prompts. See docs/teacher.md.

The answers quote the data, so they stay outside the project. For each set, their folder has NAME-paste.txt, the answer
to `aspectra discover --prompt`, and NAME-answers.json, from each coded text as it is sent to the teacher's answer.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl

from aspectra.base.options import FitOptions, InputOptions
from aspectra.inputs.reviews import Reviews
from aspectra.jobs import analysis
from aspectra.outputs import read_output
from aspectra.report.statistics.reasons import ReasonStats
from reasons import Coded, Rows, analyze, figures, found_rows, load, partners
from scoring import print_row

ANSWERED = 600  # the first of each set's coded reviews
BUDGET = 300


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


def taught(texts: list[str], folder: Path, **options: Any) -> tuple[dict[str, ReasonStats], Rows, set[int]]:
    """The figures and the reviews of each reason, and the reviews that keep the teacher's answers."""
    to = analysis.Destination(folder=folder, format="parquet", overwrite=True)
    summary = analysis.analyze(Reviews.open(texts, InputOptions()), None, FitOptions(**options), to)
    stats, output = {one.name: one for one in summary.reason_stats}, read_output(folder)
    found = found_rows(pl.concat(part.mentions for part in output.parts()))
    return stats, found, set(output.record["checks"]["settled"])


def holds(reason: ReasonStats | None, count: int, reviews: int) -> tuple[bool, bool]:
    """The share's range also allows for chance in who wrote. That of the count is for these very reviews."""
    if not reason or not (estimate := reason.estimate):
        return False, False
    return reason.share.low <= count / reviews <= reason.share.high, round(estimate.low) <= count <= round(
        estimate.high
    )


def measure_teacher(name: str, coded: Coded, folder: Path, seeds: int, **options: Any) -> None:
    _, read, _ = taught(coded.texts, folder / "all", **options, teacher_budget="all")
    print_row(name, "the teacher reads all: F1, count error", *figures(coded, read, by_name=False))
    partner, held, on_the_rest = partners(coded, read, by_name=False), [], []
    for seed in range(seeds):
        stats, found, settled = taught(coded.texts, folder / f"{seed}", **options, teacher_budget=BUDGET, seed=seed)
        on_the_rest.append(figures(coded.only(sorted({*coded.rows} - settled)), found, by_name=False))
        for problem in coded.largest:
            counts = len(coded.problems[problem]), len(read.get(reason := partner.get(problem, ""), ()))
            held.append([holds(stats.get(reason), count, len(coded.rows)) for count in counts])
    if seeds:
        print_row(name, "on the reviews that taught nothing: F1, count error", *np.mean(on_the_rest, axis=0))
        for whose, own in zip(("coder", "teacher"), 10 * np.mean(held, axis=0), strict=True):
            print_row(name, f"ranges in 10 that hold the {whose}'s share, count", *own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("replies", type=Path, help="the folder of answers")
    parser.add_argument("steps", nargs="+", choices=("paste", "teacher"))
    parser.add_argument("--sets", nargs="+", default=("bank", "employer"))
    parser.add_argument("--seeds", type=int, default=3, help="runs in which the teacher codes a sample")
    parser.add_argument("--engine", default="auto")
    given = parser.parse_args()
    for name in given.sets:
        options = {"reasons": given.replies / f"{name}-paste.txt", "engine": given.engine}
        with TemporaryDirectory() as scratch:
            if "paste" in given.steps:
                coded = load(given.data, name)
                found = found_rows(analyze(coded.texts, Path(scratch, "paste"), **options))
                print_row(name, "one paste: F1, count error", *figures(coded, found, by_name=False))
            if "teacher" in given.steps:
                coded = load(given.data, name, coded_only=True).only(list(range(ANSWERED)))
                coded = replace(coded, texts=coded.texts[:ANSWERED])
                with replaying(json.loads((given.replies / f"{name}-answers.json").read_bytes())) as teacher:
                    measure_teacher(name, coded, Path(scratch), given.seeds, **options, **teacher)


if __name__ == "__main__":
    main()
