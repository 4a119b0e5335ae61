import json
import logging
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from aspectra.base.folders import staged_folder
from aspectra.errors import AspectraError
from aspectra.outputs import FORMATS, open_run, read_output


def interrupt(sample, folder, after, **options):
    def parts():
        yield from sample.numbered_parts(after)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sample.write(folder, parts(), **options)


def visible(files):
    return {name: data for name, data in files.items() if not name.startswith(".")}


@contextmanager
def no_room_past(size):
    """Makes the operating system refuse to let any file grow past the size, as a full disk does."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_finished_output_has_the_files_of_the_contract_and_no_others(sample, tmp_path):
    sample.write(tmp_path, sample.numbered_parts(2), model="first")
    tables = {"mentions.csv", "terms.csv", "reviews.csv", "summary.csv"}
    assert {path.name for path in tmp_path.iterdir()} == tables | {"report.html", "run.json", "model"}
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["format_version"], record["format"], record["warnings"]) == (3, "csv", ["made up"])
    assert record["counts"] == {"mentions": 6, "terms": 3, "reviews": 6, "summary": 1}
    assert (tmp_path / "model" / "model.json").read_text() == "first"


@pytest.mark.parametrize("format", FORMATS)
def test_after_kill_9_the_run_goes_on_and_writes_the_same_bytes(sample, tmp_path, format):
    folder, parts = tmp_path / "killed", sample.numbered_parts(5)
    command = [sys.executable, Path(__file__).with_name("sample_run.py"), folder, format, "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "stalled\n"
            with pytest.raises(AspectraError, match="Another run is writing"):
                sample.write(folder, parts, format, key="other", overwrite=True)
        finally:
            process.kill()
    assert visible(sample.contents(folder)) == {}
    assert sample.write(folder, parts, format, model="first") == 2
    sample.write(tmp_path / "whole", parts, format, model="first")
    assert sample.contents(folder) == sample.contents(tmp_path / "whole")


def test_a_kill_at_any_move_loses_neither_the_earlier_output_nor_the_work(sample, tmp_path, monkeypatch):
    folder, parts, snapshots = tmp_path / "out", sample.numbered_parts(2), []
    sample.write(folder, sample.numbered_parts(1), "jsonl", model="first")
    old = sample.contents(folder)

    def after_a_snapshot(change):  # a copy made before each change is what a kill at that moment would leave
        def call(*args, **kwargs):
            snapshots.append(shutil.copytree(folder, tmp_path / str(len(snapshots))))
            return change(*args, **kwargs)

        return call

    with monkeypatch.context() as patch:
        for name in ("replace", "rename"):
            patch.setattr(os, name, after_a_snapshot(getattr(os, name)))
        sample.write(folder, parts, model="second", overwrite=True)
    new = sample.contents(folder)
    assert any(not (snapshot / "run.json").exists() for snapshot in snapshots)
    for snapshot in snapshots:
        was_publishing = not (snapshot / "run.json").exists()
        assert was_publishing or visible(sample.contents(snapshot)) in (old, new)
        with pytest.raises(AspectraError, match="--overwrite"):
            sample.write(snapshot, parts)
        assert visible(sample.contents(snapshot)) in (old, new)
        done = sample.write(snapshot, parts, model="second", overwrite=True)
        assert done == 2 or not was_publishing
        assert sample.contents(snapshot) == new


def test_parts_of_another_key_are_dropped_with_a_note(sample, tmp_path, caplog):
    interrupt(sample, tmp_path, after=2)
    with caplog.at_level(logging.INFO, "aspectra"):
        assert sample.write(tmp_path, [sample.part(["new"])], key="other") == 0
    assert "starts anew" in caplog.text
    assert sample.joined(read_output(tmp_path).parts())[2]["text"].to_list() == ["new"]


def test_a_damaged_part_and_those_after_it_are_done_again(sample, tmp_path):
    interrupt(sample, tmp_path / "out", after=3)
    [path] = tmp_path.glob("out/.*/*/000001/terms.*")
    path.write_bytes(path.read_bytes()[:100])
    assert sample.write(tmp_path / "out", sample.numbered_parts(4)) == 1
    sample.write(tmp_path / "whole", sample.numbered_parts(4))
    assert sample.contents(tmp_path / "out") == sample.contents(tmp_path / "whole")


def test_a_run_reads_back_earlier_and_new_parts_in_order(sample, tmp_path):
    interrupt(sample, tmp_path, after=2)
    parts = sample.numbered_parts(3)
    with open_run(tmp_path, format="csv", overwrite=False) as run:
        run.add(parts[run.start("key", sample.LAYOUT, rows=9)])
        for actual, expected in zip(sample.joined(run.parts()), sample.joined(parts), strict=True):
            assert_frame_equal(actual, expected)


def test_the_fitted_model_waits_for_a_run_with_the_same_key_only(sample, tmp_path):
    interrupt(sample, tmp_path, after=1, model="first")
    with open_run(tmp_path, format="csv", overwrite=False) as run:
        first = run.model_folder("first")
        assert (first / "model.json").read_text() == "first"
        assert not run.model_folder("second").exists()
        assert not first.exists()


def test_a_failure_before_the_first_part_leaves_no_folder(sample, tmp_path):
    interrupt(sample, tmp_path / "a" / "out", after=0)
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_before_the_first_part_keeps_a_fitted_model(sample, tmp_path):
    interrupt(sample, tmp_path, after=0, model="first")
    with open_run(tmp_path, format="csv", overwrite=False) as run:
        assert (run.model_folder("first") / "model.json").read_text() == "first"


def test_a_finished_output_is_replaced_only_with_overwrite(sample, tmp_path):
    sample.write(tmp_path, sample.numbered_parts(1))
    before = sample.contents(tmp_path)
    with pytest.raises(AspectraError, match="--overwrite"), open_run(tmp_path, format="xlsx", overwrite=False):
        pytest.fail("the work began")
    assert sample.contents(tmp_path) == before


def test_overwriting_leaves_no_earlier_file_but_all_of_the_users(sample, tmp_path):
    folder, own = tmp_path / "out", {"notes.txt": b"mine", "reviews.parquet": b"mine", "model/notes.txt": b"mine"}
    sample.write(folder, sample.numbered_parts(2), "csv", model="first")
    for name, data in own.items():
        (folder / name).write_bytes(data)
    for target in (folder, tmp_path / "fresh"):
        sample.write(target, sample.numbered_parts(1), "xlsx", model="second", overwrite=True)
    assert sample.contents(folder) == sample.contents(tmp_path / "fresh") | own


def test_applying_the_outputs_own_model_keeps_that_model(sample, tmp_path):
    sample.write(tmp_path, sample.numbered_parts(1), model="first")
    model = sample.contents(tmp_path / "model")
    sample.write(tmp_path, sample.numbered_parts(2), overwrite=True)
    assert sample.contents(tmp_path / "model") == model


def test_a_model_fitted_into_the_folder_allows_apply_and_stops_analyze(sample, tmp_path):
    with staged_folder(tmp_path / "model", marker="model.json", overwrite=False) as staged:
        (staged / "model.json").write_text("fitted")
    with pytest.raises(AspectraError, match="already holds a model"):
        sample.write(tmp_path, [], model="first")
    sample.write(tmp_path, [])
    assert (tmp_path / "model" / "model.json").read_text() == "fitted"


@pytest.mark.parametrize("name", ["reviews.csv", "summary.csv", "report.html", "run.json"])
def test_a_users_file_in_the_way_is_refused_at_once_even_with_overwrite(sample, tmp_path, name):
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(AspectraError, match=name), open_run(tmp_path, format="csv", overwrite=True):
        pytest.fail("the work began")
    assert list(tmp_path.iterdir()) == [tmp_path / name]


def test_a_users_file_that_appears_during_the_run_is_kept_and_so_is_the_work(sample, tmp_path):
    def parts():
        yield from sample.numbered_parts(2)
        (tmp_path / "terms.csv").write_text("mine")

    with pytest.raises(AspectraError, match=r"terms\.csv would be overwritten"):
        sample.write(tmp_path, parts())
    assert (tmp_path / "terms.csv").rename(tmp_path / "mine.csv").read_text() == "mine"
    assert sample.write(tmp_path, sample.numbered_parts(2)) == 2


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_an_earlier_table_that_is_now_the_input_is_neither_replaced_nor_removed(sample, tmp_path, format):
    sample.write(tmp_path, sample.numbered_parts(1), "csv")
    inputs = [tmp_path / ".." / tmp_path.name / "reviews.csv"]
    with (
        pytest.raises(AspectraError, match="is the input"),
        open_run(tmp_path, format=format, overwrite=True, inputs=inputs),
    ):
        pytest.fail("the work began")


def test_a_file_as_the_folder_and_an_unknown_format_are_refused(sample, tmp_path):
    (tmp_path / "reviews.csv").write_text("mine")
    with pytest.raises(AspectraError, match="is a file, not a folder"):
        sample.write(tmp_path / "reviews.csv", [], overwrite=True)
    with pytest.raises(AspectraError, match="--format takes one of csv, parquet, xlsx, jsonl"):
        sample.write(tmp_path / "out", [], "xls")
    assert list(tmp_path.iterdir()) == [tmp_path / "reviews.csv"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("parts_done", [1, 3], ids=["in a part", "in the tables"])
def test_a_full_disk_gives_a_message_and_keeps_the_earlier_output_and_the_parts(sample, tmp_path, format, parts_done):
    sample.write(tmp_path, sample.numbered_parts(1), format)
    before = sample.contents(tmp_path)
    interrupt(sample, tmp_path, after=parts_done, format=format, overwrite=True)
    with pytest.raises(AspectraError, match="disk has room"), no_room_past(400):
        sample.write(tmp_path, sample.numbered_parts(3), format, overwrite=True)
    assert visible(sample.contents(tmp_path)) == before
    assert sample.write(tmp_path, sample.numbered_parts(3), format, overwrite=True) == parts_done
