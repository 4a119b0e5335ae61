"""Requests a second and latency of `aspectra serve` on loopback, for both engines, with every answer checked.

    python benchmarks/load.py [--requests 1000] [--clients 8]

The models are fitted on the bundled demo, and each client sends its reviews over one kept connection. The server has
no vector cache, so a text costs as much each time. The exit status is 1 if any answer is wrong or lost.
"""

import argparse
import csv
import json
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

import aspectra

_DEMO = Path(str(files("aspectra") / "demo"))
_REVIEWS = _DEMO / "model-written-hotel-reviews.csv"
_SIZES = (1, 32)  # reviews in a request
_TOLERANCE = 0.001
_TOKEN = secrets.token_hex()


@contextmanager
def serving(model: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "aspectra", "serve", str(model), "--port", "0", "--token", _TOKEN]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            if not (address := re.search(r"127\.0\.0\.1:(\d+)", line)):
                raise SystemExit(line)
            yield int(address[1])
        finally:
            server.terminate()


def client(port: int, bodies: list[bytes]) -> list[tuple[float, bytes | None]]:
    """The seconds and the answer of each request; None for one that was refused or lost."""
    answers = []
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        for body in bodies:
            start = time.perf_counter()
            try:
                connection.request("POST", "/v1/analyze", body, {"Authorization": f"Bearer {_TOKEN}"})
                answer = connection.getresponse()
                content, is_answered = answer.read(), answer.status == 200
            except (OSError, HTTPException):
                connection.close()
                is_answered = False
            answers.append((time.perf_counter() - start, content if is_answered else None))
    return answers


def local_results(model: aspectra.Model, texts: list[str]) -> list[dict[str, list[Any]]]:
    result, results = model.analyze(texts), [{"mentions": [], "terms": []} for _ in texts]
    for name in ("mentions", "terms"):
        for found in getattr(result, name).drop("id", "column").iter_rows(named=True):
            results[found.pop("row")][name].append(found)
    return results


def agrees(given: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return given.keys() == wanted.keys() and all(agrees(given[name], wanted[name]) for name in wanted)
    if isinstance(wanted, list):
        return len(given) == len(wanted) and all(map(agrees, given, wanted))
    return abs(given - wanted) <= _TOLERANCE if isinstance(wanted, float) else given == wanted


def load(port: int, texts: list[str], wanted: list[Any], size: int, each: int, clients: int) -> tuple[str, int]:
    """A row of figures for `each` requests of `size` reviews from every client, and the number of faults."""
    plan = np.arange(clients * each * size).reshape(clients, each, size) % len(texts)
    bodies = [[json.dumps({"texts": [texts[row] for row in rows]}).encode() for rows in own] for own in plan]
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        answers = [answer for own in pool.map(partial(client, port), bodies) for answer in own]
    rate = len(answers) / (time.perf_counter() - start)
    lost = sum(content is None for _, content in answers)
    wrong = sum(
        content is not None and not agrees(json.loads(content), {"results": [wanted[row] for row in rows]})
        for (_, content), rows in zip(answers, plan.reshape(-1, size), strict=True)
    )
    median, worst = np.percentile([1000 * seconds for seconds, _ in answers], [50, 99])
    figures = f"{size} | {len(answers):,} | {rate:,.1f} | {rate * size:,.0f} | {median:,.0f} | {worst:,.0f}"
    return f"{figures} | {wrong} | {lost}", wrong + lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=1000, help="of one review; a tenth as many of 32")
    parser.add_argument("--clients", type=int, default=8)
    given, faults = parser.parse_args(), 0
    with _REVIEWS.open(encoding="utf-8", newline="") as file:
        texts = [row["review"] for row in csv.DictReader(file) if row["review"]]
    print("| engine | reviews a request | requests | requests/s | reviews/s | p50 ms | p99 ms | wrong | lost |")
    print("|---" * 9 + "|")
    for engine in ("encoder", "fast"):
        model = aspectra.fit(_REVIEWS, _DEMO / "aspects.yaml", text="review", engine=engine, sentiment_model="none")
        wanted = local_results(model, texts)
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder) / "model")
            with serving(Path(folder) / "model") as port:
                client(port, [b'{"texts": []}'])  # waits until the server is up
                for size, requests in zip(_SIZES, (given.requests, given.requests // 10), strict=True):
                    row, failed = load(port, texts, wanted, size, max(requests // given.clients, 1), given.clients)
                    print(f"| {engine} | {row} |", flush=True)
                    faults += failed
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
