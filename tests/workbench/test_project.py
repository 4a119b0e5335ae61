"""The workbench's files, with no model and no server."""

import json
import shutil
from pathlib import Path

import pytest

from aspectra import AspectraError
from aspectra.base.aspects import read_aspects
from aspectra.model.labels.files import read_labels
from aspectra.model.labels.label import Label
from aspectra.workbench import history, label_files
from aspectra.workbench.app import workbench
from aspectra.workbench.editing import Change, edit
from aspectra.workbench.project import Project
from aspectra.workbench.work import LABELS

STORED = Path(__file__).parent / "workbench-v1"


@pytest.fixture
def project(tmp_path):
    return Project(shutil.copytree(STORED, tmp_path / "project"))


def change(project, action, aspect, value):
    return project.edit_aspects(lambda aspects: edit(aspects, Change(action=action, aspect=aspect, value=value)))


def contents(project):
    return {path.name: path.read_bytes() for path in project.folder.iterdir() if path.is_file()}


def seeds(project):
    return {one.name: [seed.text for seed in one.seeds] for one in read_aspects(project.folder / "aspects.yaml")}


def labels(project, name=LABELS):
    return {label.text: label.aspects for label in read_labels(project.folder / name, list(seeds(project)))}


def test_a_project_of_the_first_format_opens_and_its_last_edit_can_be_undone(project):
    work = project.read()
    assert work.is_ready
    assert (work.paths[0].name, work.record.settings.text, work.record.settings.by) == (
        "stays.csv",
        ("review",),
        ("branch",),
    )
    assert (len(work.labels), len(work.checks), seeds(project)["staff"]) == (3, 1, ["rude", "staff"])
    assert project.undo().what == "Undone: Added “rude” to staff"
    assert seeds(project)["staff"] == ["staff"]


def test_a_project_of_the_second_format_opens_and_its_last_edit_can_be_redone(tmp_path):
    project = Project(shutil.copytree(STORED.with_name("workbench-v2"), tmp_path / "project"))
    work = project.read()
    assert ([path.name for path in work.paths], work.teacher.budget) == (["stays.csv", "april.csv"], 50)
    assert work.old_names() == {"Cold eggs": "Cold food", "Never again": None}
    assert [(label.row, label.said) for label in work.checks] == [(0, [("food", "negative"), ("staff", "mixed")])]
    assert project.redo().what == "Redone: Renamed “food” to “meals”"
    assert "meals" in seeds(project)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"format_version": 4, "new": 1}, "newer aspectra"),
        ([], "damaged"),
        ({"format_version": 1, "settings": 3}, "damaged"),
    ],
)
def test_a_record_that_cannot_be_read_is_refused_at_the_start(project, record, cause):
    (project.folder / "workbench.json").write_text(json.dumps(record))
    with pytest.raises(AspectraError, match=cause), workbench(project.folder, None, "secret"):
        pass


def test_a_project_has_one_workbench_at_a_time(project):
    with (
        workbench(project.folder, None, "secret"),
        pytest.raises(AspectraError, match="Another workbench"),
        workbench(project.folder, None, "secret"),
    ):
        pass


def test_an_edit_that_dies_between_two_files_is_rolled_back_at_the_next_start(project, monkeypatch, tmp_path):
    def die(*_):
        shutil.copytree(project.folder, tmp_path / "killed")  # the disk at the moment of a kill
        raise SystemExit

    before, killed = contents(project), Project(tmp_path / "killed")
    monkeypatch.setattr(label_files, "write_sheet", die)
    with pytest.raises(SystemExit):
        change(project, "rename", "food", "breakfast")
    assert contents(project) == before != contents(killed)
    with workbench(killed.folder, None, "secret"):
        assert contents(killed) == before


def test_another_program_s_edit_is_read_and_is_never_undone_or_written_over(project):
    path = project.folder / "aspects.yaml"
    path.write_text(path.read_text() + "wifi: [wifi]\n")
    assert "wifi" in [aspect.name for aspect in project.read().aspects]
    with pytest.raises(AspectraError, match="nothing to undo"):
        project.undo()
    path.write_text("wifi: [wifi")
    with pytest.raises(AspectraError, match=r"aspects\.yaml, line 1"):
        change(project, "add", "price", "")
    assert path.read_text() == "wifi: [wifi"


def test_only_the_latest_steps_are_kept(project, monkeypatch):
    monkeypatch.setattr(history, "MOST_STEPS", 4)
    for number in range(4 + 2):
        project.put_label(LABELS, Label(f"Text {number}", ()))
    undone = list(iter(lambda: project.ahead()["undo"] and project.undo(), None))
    assert (len(undone), len(labels(project))) == (4, 3 + 2)


def test_the_same_reviews_change_nothing_and_others_of_the_same_name_replace_nothing(project, tmp_path):
    project.copy_reviews(STORED / "reviews" / "stays.csv")
    assert project.read().is_ready
    (tmp_path / "stays.csv").write_text("review,branch\nOther text,Harbour\n")
    project.copy_reviews(tmp_path / "stays.csv")
    assert (project.read().paths[0].name, project.read().is_ready) == ("2-stays.csv", False)
    project.undo()
    assert project.read().paths[0].read_bytes() == (STORED / "reviews" / "stays.csv").read_bytes()


@pytest.mark.parametrize("content", ["", "\n\n", "review,branch\n"])
def test_an_empty_file_replaces_no_reviews(project, tmp_path, content):
    (tmp_path / "new.csv").write_text(content)
    with pytest.raises(AspectraError, match="Export"):
        project.copy_reviews(tmp_path / "new.csv")
    assert (project.read().paths[0].name, project.read().is_ready) == ("stays.csv", True)


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ('"hello, world", wire: 0,4', {"hello, world": 1, "wire": 0.4}),
        ("“hello, world”", {"hello, world": 1}),
        ("don't, #1 fan, 'tis, 10:30", {"don't": 1, "#1 fan": 1, "'tis": 1, "10:30": 1}),
    ],
)
def test_the_seed_field_takes_what_the_file_takes(project, typed, added):
    change(project, "add_seeds", "staff", typed)
    (staff,) = [one for one in project.read().aspects if one.name == "staff"]
    assert {seed.text: seed.weight for seed in staff.seeds if seed.text not in ("rude", "staff")} == added


def test_nothing_stored_in_a_project_leads_out_of_its_folder(project, tmp_path):
    (outside := tmp_path / "outside.csv").write_text("kept")
    pending = project.folder / ".workbench" / "history" / "pending.json"
    pending.write_text(json.dumps({"what": "", "before": {"../outside.csv": None}}))
    with pytest.raises(AspectraError, match="leads out"):
        project.undo()
    (project.folder / "workbench.json").write_text('{"format_version": 1, "reviews": "../../outside.csv"}')
    with pytest.raises(AspectraError, match="leads out"):
        project.read()
    (project.folder / "workbench.json").unlink()
    (project.folder / LABELS).unlink()
    (project.folder / LABELS).symlink_to(outside)
    with pytest.raises(AspectraError, match="leads out"):
        project.read()
    assert outside.read_text() == "kept"
