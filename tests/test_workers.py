"""`apply` with worker processes, as on a large file."""

import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import polars as pl
import pytest

from aspectra import AspectraError
from aspectra.base import workers
from aspectra.jobs import analysis, streaming
from aspectra.outputs import Run

from .whole import command, files

APPLY = ("apply", "model", "reviews.csv", "-o")
# Has two workers, says so, and waits. They share its stderr, which so stays open for as long as one of them lives.
WAITING = """
import os, sys
from aspectra.base import workers
workers.cores = lambda: 2
with workers.running(10**9, "os:getpid"):
    print(len(set(workers.results([os.getpid] * 2))), flush=True)
    sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch, demo_file, fast_model_folder):
    pl.read_csv(demo_file, n_rows=60).write_csv(tmp_path / "reviews.csv")
    shutil.copytree(fast_model_folder, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(streaming, "_MOST_PART_ROWS", 7)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "_CHARACTERS_EACH", 1)


def test_workers_write_the_same_bytes_and_run_no_module_from_beside_the_reviews(tmp_path, monkeypatch):
    (tmp_path / "polars.py").write_text("raise SystemExit")
    with monkeypatch.context() as patch:
        patch.delattr(streaming, "tabulate")  # so that it cannot be this process that works
        command(*APPLY, "by-workers")
    monkeypatch.setattr(workers, "cores", lambda: 1)
    command(*APPLY, "alone")
    assert files("by-workers") == files("alone")


def test_a_killed_worker_gives_a_message_and_the_same_command_goes_on(monkeypatch, caplog):
    def add_and_kill(run, part, add=Run.add):
        add(run, part)
        workers._running.get()[0].kill()

    with monkeypatch.context() as patch:
        patch.setattr(Run, "add", add_and_kill)
        with pytest.raises(AspectraError, match="A worker process has ended"):
            command(*APPLY, "out")
    caplog.set_level("INFO", "aspectra")
    command(*APPLY, "out")
    assert "Going on with the unfinished run" in caplog.text
    assert pl.read_csv("out/reviews.csv")["row"].to_list() == list(range(60))


def test_workers_refuse_a_model_that_has_been_replaced_since_the_start(monkeypatch):
    def profile_and_replace(*given, profile_for=analysis.profile_for):
        with open("model/model.json", "a") as manifest:  # noqa: PTH123
            manifest.write("\n")
        return profile_for(*given)

    monkeypatch.setattr(analysis, "profile_for", profile_and_replace)
    with pytest.raises(AspectraError, match="changed while it was being read"):
        command(*APPLY, "out")


def test_results_come_in_order_from_other_processes_which_end_with_the_block():
    with workers.running(2, "os:getpid"):
        processes = list(workers._running.get())
        assert list(workers.results(partial(pow, 2, power) for power in range(9))) == [2**one for one in range(9)]
        assert os.getpid() not in workers.results([os.getpid])
    assert [process.poll() is None for process in processes] == [False, False]
    assert list(workers.results([os.getpid])) == [os.getpid()]


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_workers_end_in_silence_when_the_command_is_killed():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WAITING], **pipes, text=True) as process:
        assert process.stdout.readline() == "2\n"
        process.send_signal(signal.SIGKILL)
        assert process.communicate(timeout=60) == ("", "")
