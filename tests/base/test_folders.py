import errno
import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

from aspectra.base.folders import check_target, staged_folder, write_atomically
from aspectra.errors import AspectraError


def save(folder, name, *, overwrite=False):
    with staged_folder(folder, marker="model.json", overwrite=overwrite) as staged:
        (staged / "weights").mkdir()
        for file in ("model.json", "shared.safetensors", f"weights/{name}.safetensors"):
            (staged / file).write_text(name)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_new_folder_appears_whole_with_its_parents_and_the_usual_permissions(tmp_path):
    save(tmp_path / "a" / "model", "one")
    assert set(contents(tmp_path / "a")) == {
        f"model/{name}" for name in ("contents.json", "model.json", "shared.safetensors", "weights/one.safetensors")
    }
    assert (tmp_path / "a" / "model").stat().st_mode == (tmp_path / "a").stat().st_mode


def test_the_empty_current_folder_can_be_the_target(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path(), "one")
    assert Path("model.json").read_text() == "one"


def test_a_subfolder_that_only_the_old_files_needed_goes_with_them(tmp_path):
    save(tmp_path, "one")
    with staged_folder(tmp_path, marker="model.json", overwrite=True) as staged:
        (staged / "model.json").write_text("two")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["contents.json", "model.json"]


def test_a_finished_folder_is_replaced_only_with_overwrite(tmp_path):
    save(tmp_path, "one")
    before = contents(tmp_path)
    with pytest.raises(AspectraError, match=r"already holds a model.*--overwrite"):
        save(tmp_path, "two")
    assert contents(tmp_path) == before


def test_overwriting_removes_our_old_files_and_keeps_the_users(tmp_path):
    save(tmp_path / "model", "one")
    own = {"notes.txt": "mine", "weights/mine.safetensors": "mine", ".DS_Store": "mine"}
    for name, text in own.items():
        (tmp_path / "model" / name).write_text(text)
    save(tmp_path / "model", "two", overwrite=True)
    save(tmp_path / "fresh", "two")
    assert contents(tmp_path / "model") == contents(tmp_path / "fresh") | own


@pytest.mark.parametrize("name", ["notes.txt", "model.json", "contents.json"])
def test_a_folder_of_the_users_is_refused_even_with_overwrite(tmp_path, name):
    (tmp_path / name).write_text('{"files": ["contents.json"]}')
    with pytest.raises(AspectraError, match=name):
        check_target(tmp_path, marker="model.json", overwrite=True)


def test_a_users_file_with_the_name_of_a_new_one_stops_the_replacement(tmp_path):
    save(tmp_path, "one")
    (tmp_path / "weights" / "two.safetensors").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(AspectraError, match=r"two\.safetensors would be overwritten"):
        save(tmp_path, "two", overwrite=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("target", ["file", "file/model"])
def test_a_file_in_the_way_is_named(tmp_path, target):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(AspectraError, match="file is a file"):
        check_target(tmp_path / target, marker="model.json", overwrite=True)


def test_a_list_of_contents_cannot_reach_outside_its_folder(tmp_path):
    save(tmp_path / "model", "one")
    (tmp_path / "mine").write_text("mine")
    listed = json.loads((tmp_path / "model" / "contents.json").read_text())
    listed["files"] += ["../mine", str(tmp_path / "mine")]
    (tmp_path / "model" / "contents.json").write_text(json.dumps(listed))
    save(tmp_path / "model", "two", overwrite=True)
    assert (tmp_path / "mine").read_text() == "mine"


def test_a_full_disk_gives_a_message_and_leaves_no_folder(tmp_path):
    with (
        pytest.raises(AspectraError, match="No space left"),
        staged_folder(tmp_path / "a" / "model", marker="model.json", overwrite=False) as staged,
    ):
        (staged / "model.json").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert list(tmp_path.iterdir()) == []


def test_a_model_that_another_process_finished_meanwhile_is_not_replaced(tmp_path):
    with (
        pytest.raises(AspectraError, match="--overwrite"),
        staged_folder(tmp_path / "model", marker="model.json", overwrite=False) as staged,
    ):
        (staged / "model.json").write_text("slow")
        save(tmp_path / "model", "quick")
    assert (tmp_path / "model" / "model.json").read_text() == "quick"


def test_ctrl_c_at_any_move_leaves_the_old_files(tmp_path, monkeypatch):
    save(tmp_path, "one")
    before, replace = contents(tmp_path), Path.replace
    for fatal in range(9):  # four files go, the journal is written, four files come
        calls = itertools.count()

        def interrupted(source, target, calls=calls, fatal=fatal):
            if next(calls) == fatal:
                raise KeyboardInterrupt
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", interrupted)
        with pytest.raises(KeyboardInterrupt):
            save(tmp_path, "two", overwrite=True)
        assert contents(tmp_path) == before


def test_a_kill_at_any_step_leaves_the_old_files_or_the_new_and_never_a_mixture(tmp_path, monkeypatch):
    def visible(folder):
        return {name: text for name, text in contents(folder).items() if not name.startswith(".")}

    folder, snapshots = tmp_path / "model", []
    save(folder, "one")
    old = visible(folder)

    def after_a_snapshot(change):  # a copy made before each change is what a kill at that moment would leave
        def call(*args, **kwargs):
            snapshots.append(shutil.copytree(folder, tmp_path / str(len(snapshots))))
            return change(*args, **kwargs)

        return call

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink", "rmdir"):
            patch.setattr(os, name, after_a_snapshot(getattr(os, name)))
        save(folder, "two", overwrite=True)
    new = visible(folder)
    assert any(not (snapshot / "model.json").exists() for snapshot in snapshots)
    for snapshot in snapshots:
        assert not (snapshot / "model.json").exists() or visible(snapshot) in (old, new)
        check_target(snapshot, marker="model.json", overwrite=True)
        assert visible(snapshot) in (old, new)


def test_what_a_killed_write_left_is_cleared_after_a_day(tmp_path):
    for name in (".aspectra-new-old", ".aspectra-new-recent"):
        (tmp_path / name).mkdir()
    os.utime(tmp_path / ".aspectra-new-old", (0, 0))
    save(tmp_path / "model", "one")
    assert {path.name for path in tmp_path.iterdir()} == {"model", ".aspectra-new-recent"}


def test_write_atomically_replaces_the_file_and_leaves_nothing_else(tmp_path):
    write_atomically(tmp_path / "new" / "aspects.yaml", b"one")
    write_atomically(tmp_path / "new" / "aspects.yaml", b"two")
    assert list((tmp_path / "new").iterdir()) == [tmp_path / "new" / "aspects.yaml"]
    assert contents(tmp_path) == {"new/aspects.yaml": "two"}
