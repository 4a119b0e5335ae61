"""Faults during a real command. Each ends with a clear message, and what was there before is whole."""

import errno
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest

import aspectra
from aspectra import AspectraError
from aspectra.jobs import streaming
from aspectra.outputs import Run

from .whole import command, files

resource = pytest.importorskip("resource")

PART_ROWS = 10
# The command itself, but with small parts, and waiting for a signal after the second.
STALLING = f"""
import runpy, signal
from aspectra import outputs
from aspectra.jobs import streaming

def add(run, tables, add=outputs.Run.add, added=[]):
    added.append(add(run, tables))
    if len(added) == 2:
        print("stalled", flush=True)
        signal.pause()

signal.signal(signal.SIGINT, signal.default_int_handler)
outputs.Run.add, streaming._MOST_PART_ROWS = add, {PART_ROWS}
runpy.run_module("aspectra", run_name="__main__")
"""
ANALYZE = "analyze reviews.csv --aspects aspects.yaml --sentiment-model none --dedupe-on review -o "
APPLY = "apply model reviews.csv -o "


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch, caplog, demo_file, demo_aspects, fast_model_folder):
    reviews = pl.read_csv(demo_file, n_rows=35)
    pl.concat([reviews, reviews[:5]]).write_csv(tmp_path / "reviews.csv")
    shutil.copy(demo_aspects, tmp_path)
    shutil.copytree(fast_model_folder, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(streaming, "_MOST_PART_ROWS", PART_ROWS)
    caplog.set_level("INFO", "aspectra")


def typed(line, status=0):
    command(*line.split(), status=status)


@contextmanager
def stalled(line):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", STALLING, *line.split()], **pipes) as process:
        try:
            assert process.stdout.readline() == "stalled\n", process.stderr.read()
            yield process
        finally:
            process.kill()


@contextmanager
def after(step, action):
    """Act when a run has taken the step for the first time."""

    def take(*arguments):
        patch.undo()
        result = getattr(Run, step)(*arguments)
        action()
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Run, step, take)
        yield


def press_ctrl_c():
    raise KeyboardInterrupt


def test_a_second_run_is_refused_and_after_kill_9_the_same_command_writes_the_same_bytes(caplog):
    with stalled(ANALYZE + "out"), pytest.raises(AspectraError, match="Another run is writing into out"):
        typed(ANALYZE + "out")
    assert files("out", hidden=False) == {}
    with pytest.raises(AspectraError, match="same command"):
        typed("report out")
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("aspectra.jobs.analysis.Trainer")  # the model is taken up too
        typed(ANALYZE + "out")
    assert "20 reviews are done" in caplog.text
    typed(ANALYZE + "undisturbed")
    assert files("out") == files("undisturbed")


def test_ctrl_c_keeps_the_earlier_output_and_says_how_to_go_on(caplog):
    typed(APPLY + "out")
    earlier = files("out")
    with stalled(APPLY + "out --overwrite --format parquet") as process:
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().splitlines()[-1].startswith("Stopped. The same command goes on")
        assert process.wait() == 130
    assert files("out", hidden=False) == earlier
    typed(APPLY + "out --overwrite --format parquet")
    assert "20 reviews are done" in caplog.text
    typed(APPLY + "undisturbed --format parquet")
    assert files("out") == files("undisturbed")


def edit_the_input():
    Path("reviews.csv").write_text(Path("reviews.csv").read_text("utf-8").replace("fireworks", "bedsheets"), "utf-8")


@pytest.mark.parametrize("change", ["input", "model", "flag", "seeds"])
def test_after_a_change_no_old_part_is_taken_up(change, demo_model, caplog):
    line = ANALYZE if change == "seeds" else APPLY
    with after("add", press_ctrl_c):
        typed(line + "out", status=130)
    if change == "input":
        edit_the_input()
    elif change == "model":
        demo_model.save("model", overwrite=True)
    elif change == "seeds":
        Path("aspects.yaml").write_text(Path("aspects.yaml").read_text().replace("online", "fireworks"))
    flags = " --id review_id" * (change == "flag")
    typed(f"{line}out{flags}")
    assert "starts anew" in caplog.text
    typed(f"{line}undisturbed{flags}")
    assert files("out") == files("undisturbed")


def test_an_input_that_changes_during_the_run_is_noticed():
    with after("start", edit_the_input), pytest.raises(AspectraError, match=r"reviews\.csv changed while"):
        typed(APPLY + "out")
    assert not Path("out").exists()


def test_a_model_that_is_replaced_during_the_run_is_not_named_as_its_maker(demo_model):
    typed(APPLY + "undisturbed")
    with after("add", lambda: demo_model.save("model", overwrite=True)):
        typed(APPLY + "out")
    assert files("out") == files("undisturbed")


@contextmanager
def no_room_past(size):
    """No file may grow past the size, which the operating system refuses as it does on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    ("line", "room"),
    [
        (APPLY + "out", 1000),  # for no part
        (APPLY + "out", 20_000),  # for the parts, but not the report
        (ANALYZE + "out", 20_000),
        ("fit reviews.csv --aspects aspects.yaml --sentiment-model none -o model", 20_000),
        ("report out -o other", 1000),
    ],
)
def test_a_full_disk_leaves_what_was_there(line, room, monkeypatch):
    monkeypatch.setenv("ASPECTRA_CACHE", "cache")  # on the same full disk
    typed(APPLY + "out")
    before = files("out"), files("model")
    with no_room_past(room), pytest.raises(AspectraError, match="disk has room"):
        typed(f"{line} --overwrite")
    assert (files("out", hidden=False), files("model")) == before
    assert not Path("other").exists()


def test_a_full_disk_during_the_download_is_not_blamed_on_the_network(monkeypatch):
    def download(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(AspectraError, match=r"No space left.*HF_HOME"):
        typed(ANALYZE + "out --encoder not/cached")


def edit_the_manifest(change):
    manifest = json.loads(Path("model/model.json").read_bytes())
    change(manifest)
    Path("model/model.json").write_text(json.dumps(manifest))


DAMAGE = {
    "a lost file": lambda: Path("model/aspects/config.json").unlink(),
    "a cut file": lambda: os.truncate("model/sentiment/weights.safetensors", 1000),
    "swapped files": lambda: shutil.copy("model/sentiment/weights.safetensors", "model/aspects"),
    "a cut manifest": lambda: os.truncate("model/model.json", 100),
    "another program's manifest": lambda: Path("model/model.json").write_text("[]"),
    "a bottomless manifest": lambda: Path("model/model.json").write_text("[" * 100_000),
    "an added aspect": lambda: edit_the_manifest(lambda manifest: manifest["aspects"].append("suite")),
    "no record of the fit": lambda: edit_the_manifest(lambda manifest: manifest.update(fit={})),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_model_is_called_damaged(damage):
    DAMAGE[damage]()
    with pytest.raises(AspectraError, match=r"The model model is damaged .*fit it anew"):
        typed(APPLY + "out")
    assert not Path("out").exists()


def test_a_newer_model_asks_for_an_upgrade():
    edit_the_manifest(lambda manifest: manifest.update(format_version=99))
    with pytest.raises(AspectraError, match=r"format 99.*Upgrade aspectra"):
        aspectra.load("model")


def test_a_damaged_cache_costs_one_warning_and_changes_no_table(demo_model_folder, monkeypatch, caplog):
    shutil.copytree(demo_model_folder, "slow")
    typed("apply slow reviews.csv -o cached")
    Path("cache/vectors-2").mkdir(parents=True)
    Path("cache/vectors-2/cache.db").write_bytes(b"rubbish" * 1000)
    monkeypatch.setenv("ASPECTRA_CACHE", "cache")
    typed("apply slow reviews.csv -o out")
    assert caplog.text.count("Going on without the cache") == 1
    assert files("out") == files("cached")


@pytest.fixture
def no_hub():
    """The hub's address is a loopback port that this test holds and on which nothing listens."""
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        yield {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "no_proxy": "*", "NO_PROXY": "*"}


def test_without_a_network_the_first_run_says_what_to_do(run, no_hub, tmp_path):
    done = run(*ANALYZE.split(), "out", status=2, **no_hub, HF_HUB_CACHE=str(tmp_path / "hub"))
    assert "the hub cannot be reached" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert not Path("out").exists()


def test_without_a_network_a_cached_encoder_is_used_at_once(run, no_hub, demo_model_folder):
    assert "Downloading" not in run("apply", demo_model_folder, "reviews.csv", "-o", "out", **no_hub).stderr
    assert pl.read_csv("out/reviews.csv").height == 35
