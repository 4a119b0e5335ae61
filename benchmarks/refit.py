"""The workbench's time from an edit to its result, through the requests that the page makes.

    python benchmarks/refit.py REVIEWS --aspects FILE [--labels 200]

Each edit takes the first suggested seed of an aspect. Its result is the new figures and the segments that changed.
"""

import argparse
import secrets
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import httpx

from aspectra.server.running import listen, server_of, url_of
from aspectra.workbench.app import workbench

_EDITS = 10


def call(client: httpx.Client, path: str, **body: Any) -> Any:
    return client.request("POST" if body else "GET", f"/api/{path}", **body).raise_for_status().json()


def settled(client: httpx.Client, *also: str) -> dict[str, Any]:
    """The preview, once the workbench is idle or does one of `also`."""
    doing = ""
    while (state := call(client, f"state?after={doing}")["state"])["busy"]:
        if (doing := state["busy"]["doing"]) in also:
            break
    if cause := state["problem"] or state["failure"]:
        raise SystemExit(cause)
    return state["preview"]


def edit_seeds(client: httpx.Client, name: str) -> None:
    changes, checks, cpu = [], [], time.process_time()
    for number in range(_EDITS):
        aspects = [aspect for aspect in settled(client)["aspects"] if aspect["suggestions"]]
        aspect, start = aspects[number % len(aspects)], time.perf_counter()
        edit = {"action": "add_seeds", "aspect": aspect["name"], "value": aspect["suggestions"][0]["text"]}
        call(client, "aspects", json=edit)
        settled(client, "checking")
        for only in ("came", "went", "", "by_meaning"):
            call(client, f"segments?{httpx.QueryParams(aspect=aspect['name'], only=only, count=6)}")
        changes.append(time.perf_counter() - start)
        settled(client)
        checks.append(time.perf_counter() - start)
    print_row(f"{name}, to the segments that came and went", changes)
    print_row(f"{name}, to the seeds' figures and all else too", checks, time.process_time() - cpu)


def add_label(client: httpx.Client) -> None:
    """It accepts the model's answer."""
    (segment,) = call(client, "next", json={"kind": "correct"})
    call(client, "labels", json={"kind": "correct"} | {name: segment[name] for name in ("segment", "id", "said")})


def measure(name: str, action: Callable[[], object], times: int) -> None:
    seconds, cpu = [], time.process_time()
    for _ in range(times):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    print_row(name, seconds, time.process_time() - cpu)


def print_row(name: str, seconds: list[float], cpu: float | None = None) -> None:
    mean_cpu = "" if cpu is None else f"{cpu / len(seconds):.2f}"
    print(f"| {name} | {statistics.median(seconds):.2f} | {max(seconds):.2f} | {mean_cpu} |", flush=True)


def benchmark(client: httpx.Client, aspects: Path, labels: int) -> None:
    call(client, "settings", json=call(client, "look", json={})["settings"])
    print("| | median s | longest s | mean CPU s |\n|---|---|---|---|")
    measure("first fit", lambda: (call(client, "aspects-file", content=aspects.read_bytes()), settled(client)), 1)
    edit_seeds(client, "a seed edit")
    measure("a label, to the next segment", partial(add_label, client), labels)
    settled(client)
    measure(
        f"a label, to the model that has learned it, with {labels} labels",
        lambda: (add_label(client), settled(client)),
        _EDITS,
    )
    edit_seeds(client, f"a seed edit with {labels} labels")
    preview = settled(client)
    print(f"\n{preview['segments']:,} segments, {len(preview['aspects'])} aspects")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--aspects", type=Path, required=True)
    parser.add_argument("--labels", type=int, default=200)
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        listen("127.0.0.1", 0) as listener,
        workbench(Path(folder), given.reviews, token := secrets.token_urlsafe()) as app,
        httpx.Client(base_url=url_of(listener), trust_env=False, timeout=120) as client,
    ):
        client.headers["Authorization"] = f"Bearer {token}"
        server = server_of(app)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            benchmark(client, given.aspects, given.labels)
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    main()
