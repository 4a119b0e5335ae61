"""The workbench's time to a first model and from an edit to its result, through the requests that the page makes.

    python benchmarks/refit.py REVIEWS [--aspects FILE] [--reasons FILE] [--labels 200] [--first-only]

It starts with an empty vector cache, and discovers the aspects if none are given. Each edit takes the first suggested
seed of an aspect. Its result is the new figures and the segments that changed.
"""

import argparse
import os
import secrets
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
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


def wait_for(client: httpx.Client, part: str) -> None:
    doing = ""
    while not (state := call(client, f"state?after={doing}")["state"])[part]:
        if not state["busy"]:
            raise SystemExit(state["problem"] or state["failure"] or f"The workbench shows no {part}.")
        doing = state["busy"]["doing"]


def first_model(client: httpx.Client, aspects: Path | None) -> None:
    call(client, "aspects-file" if aspects else "discover", content=aspects.read_bytes() if aspects else b"")
    wait_for(client, "preview")


def open_reasons(client: httpx.Client) -> None:
    wait_for(client, "reasons")
    while not call(client, "reasons")["reasons"]:  # the preview has yet to count a new draft
        time.sleep(0.05)


def edit_reason(client: httpx.Client, seeds: Iterator[str]) -> None:
    reason = max(call(client, "reasons")["reasons"], key=lambda one: one["reviews"])["name"]
    call(client, "reasons", json={"action": "extend", "reason": reason, "value": next(seeds)})
    settled(client, "checking")
    call(client, f"segments?{httpx.QueryParams(reason=reason, only='came', count=6)}")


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


def benchmark(client: httpx.Client, aspects: Path | None, labels: int, *, first_only: bool) -> None:
    call(client, "settings", json=call(client, "look", json={})["settings"])
    print("| | median s | longest s | mean CPU s |\n|---|---|---|---|")
    measure("a first model", partial(first_model, client, aspects), 1)
    measure("then the Reasons screen, with a first draft if there is no list", partial(open_reasons, client), 1)
    if first_only:
        return
    measure("then the model of the whole sample", partial(settled, client), 1)
    measure("the Reasons screen", partial(open_reasons, client), _EDITS)
    measure("its proposals", partial(call, client, "reasons/proposed"), 1)
    seeds = (seed["text"] for aspect in call(client, "state")["state"]["aspects"] for seed in aspect["seeds"])
    measure("a reason's seed, to the segments that came", partial(edit_reason, client, seeds), _EDITS)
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
    print(f"\n{preview['segments']:,} segments, {len(preview['aspects'])} aspects", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--aspects", type=Path)
    parser.add_argument("--labels", type=int, default=200)
    parser.add_argument("--reasons", type=Path)
    parser.add_argument("--first-only", action="store_true")
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        listen("127.0.0.1", 0) as listener,
        workbench(Path(folder), given.reviews, token := secrets.token_urlsafe()) as app,
        httpx.Client(base_url=url_of(listener), trust_env=False, timeout=120) as client,
    ):
        os.environ["ASPECTRA_CACHE"] = str(Path(folder, "cache"))
        if given.reasons:
            shutil.copy(given.reasons, Path(folder, "reasons.yaml"))
        client.headers["Authorization"] = f"Bearer {token}"
        server = server_of(app)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            benchmark(client, given.aspects, given.labels, first_only=given.first_only)
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    main()
    os._exit(0)  # the workbench may still be reading, inside a C++ library
