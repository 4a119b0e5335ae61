"""The Reasons screen's edits, a chat model's reply, and the reasons of an older project."""

import json
import shutil
from pathlib import Path

from aspectra.base.aspects import Seed
from aspectra.base.reasons import Reason, read_reasons
from aspectra.model.labels.files import read_labels
from aspectra.workbench import child
from aspectra.workbench.project import Project
from aspectra.workbench.runs import Order

NOISY, WIFI, RUDE = "The room is noisy", "The wifi keeps dropping", "The staff are rude"
REPLY = f"""Here you are!

```yaml
aspects:
  room: [chamber]
  spa: [spa, sauna]
reasons:
  {NOISY}: [din]
  The sauna was shut: {{aspect: spa, seeds: [sauna]}}
```
"""


def edit(client, action, reason, **more):
    return client.post("reasons", action=action, reason=reason, **more)


def entries(client):
    return {one.statement: one for one in read_reasons(client.folder / "reasons.yaml")}


def segments(client, **query):
    client.settled()
    return {one["segment"] for one in client.find(**query)}


def test_an_edit_shows_what_went_keeps_the_comments_and_is_undone(client):
    typed, before = (client.folder / "reasons.yaml").read_text(), segments(client, reason=WIFI)
    edit(client, "extend", WIFI, field="exclude", value="wifi")
    assert segments(client, reason=WIFI, only="went") == before - segments(client, reason=WIFI) != set()
    edit(client, "extend", NOISY, value='"thin walls", street: 0.5')
    text = (client.folder / "reasons.yaml").read_text()
    assert "loud, street: 0.5, thin walls]  # from the survey" in text and "exclude: [wifi]" in text
    client.post("undo")
    client.post("undo")
    assert (client.folder / "reasons.yaml").read_text() == typed and segments(client, reason=WIFI) == before


def test_a_joined_reason_is_edited_by_its_parts_and_split_again(client):
    before = client.counts()
    edit(client, "rename", WIFI, value=NOISY)
    edit(client, "extend", NOISY, part=WIFI, field="examples", value="No signal, again.")
    edit(client, "split", NOISY)
    assert "No signal, again." in entries(client)[WIFI].examples
    edit(client, "remove", WIFI, field="examples", value="No signal, again.")
    assert client.counts()[RUDE] == before[RUDE] and entries(client).keys() == before.keys()


def test_a_review_is_moved_out_and_in_by_labels_that_follow_the_reason(client):
    before = client.counts()[WIFI]
    surest, (nearest, *_) = client.find(reason=WIFI)[0], client.find(reason=WIFI, only="nearly")
    for one, is_in in ((surest, False), (nearest, True)):
        client.post("reasons/move", segment=one["segment"], id=one["id"], reason=WIFI, is_in=is_in)
    found = segments(client, reason=WIFI)
    assert before and nearest["segment"] in found and surest["segment"] not in found
    edit(client, "rename", WIFI, value="No wifi")
    labels = {one.text: one for one in read_labels(client.folder / "labels.csv", None)}
    assert (labels[surest["text"]].reasons, labels[nearest["text"]].reasons) == ((), ("No wifi",))
    assert not any(label.judges_aspects for label in labels.values())
    assert "dropped 1 of your labels" in edit(client, "delete", "No wifi")["done"]["what"]
    assert client.settled()["problem"] is None


def test_a_correction_and_a_move_of_one_segment_keep_each_other(client):
    one = next(one for one in client.find(aspect="room") if not one["is_held_out"])
    client.post("reasons/move", segment=one["segment"], id=one["id"], reason=RUDE, is_in=True)
    client.label("correct", one, [["staff", "negative"]])
    client.post("reasons/move", segment=one["segment"], id=one["id"], reason=NOISY, is_in=True)
    (label,) = read_labels(client.folder / "labels.csv", None)
    assert (label.said, label.reasons) == ([("staff", "negative")], (NOISY,))


def test_a_reason_follows_its_aspect_and_becomes_one_whole(client):
    client.post("aspects", action="rename", aspect="wifi", value="internet")
    assert entries(client)[WIFI].aspect == "internet"
    (new,) = [one for one in edit(client, "to_aspect", RUDE)["state"]["aspects"] if one["name"] == RUDE]
    assert [seed["text"] for seed in new["seeds"]] == ["rude", "unhelpful"]
    assert "The receptionist was rude." in new["description"]


def test_a_proposal_is_accepted_with_its_seeds_and_examples(client):
    first, *_ = client.get("reasons/proposed")
    edit(client, "accept", first["statement"])
    assert list(entries(client)[first["statement"]].examples) == sorted(first["examples"])
    assert client.counts()[first["statement"]] > 0


def test_a_reply_is_shown_before_it_is_taken_and_adds_only_what_is_new(client):
    assert NOISY in client.get("prompt")
    before, read = entries(client), client.post("reply/read", reply=REPLY)
    assert [one["name"] for one in read["aspects"]] == ["spa"]
    assert [one["statement"] for one in read["reasons"]] == ["The sauna was shut"] and entries(client) == before
    state = client.post("reply", reply=REPLY)["state"]
    assert entries(client) == before | {
        "The sauna was shut": Reason("The sauna was shut", (Seed("sauna"),), aspect="spa")
    }
    assert "spa" in [one["name"] for one in state["aspects"]]
    assert "nothing" in client.post("reply/read", 400, reply=REPLY)["detail"]
    assert "spa" not in [one["name"] for one in client.post("undo")["state"]["aspects"]] and entries(client) == before


def test_a_project_of_the_second_format_without_a_run_keeps_its_names_and_hidden_reasons(opened, tmp_path):
    with opened(shutil.copytree(Path(__file__).parent / "workbench-v2", tmp_path / "project")) as client:
        assert client.settled()["failure"] is None
        found = entries(client)
        assert [part.statement for part in found["Cold food"].parts()] == ["Cold eggs"]
        assert found["Never again"].hidden
        assert client.post("redo")["done"]["what"] == "Redone: Renamed “food” to “meals”"


def test_a_project_of_the_second_format_keeps_the_reasons_of_its_run_and_can_be_edited(opened, tmp_path):
    """Release 0.2 made it from the demo. Four edits are in its model, and one came after the run."""
    with opened(shutil.copytree(Path(__file__).parent / "workbench-v2-run", tmp_path / "project")) as client:
        counts, found = client.counts(), entries(client)
        assert found["Room was very clean"].hidden and len(found["Joined"].includes) == 3
        for name, then in {"Joined": 13, "Renamed after the run": 12, "Renamed": 8, "Dirty sheets": 5}.items():
            assert counts[name] >= then / 2
        assert "Room was very clean" not in counts and found["Renamed after the run"].kind == "praise"
        client.post("reply", reply=REPLY)
        assert entries(client).keys() >= {"Joined", "Renamed", "Room was very clean", "The sauna was shut"}
        assert client.counts()["Joined"] > 5


def test_a_run_of_the_second_format_that_has_all_edits_is_shown_and_kept_as_it_counted(opened, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "workbench-v2-run", tmp_path / "project")
    edits = folder / "reason-edits.json"
    edits.write_text(json.dumps(json.loads(edits.read_text())[:-1]))
    with opened(folder) as client:
        then = {"Joined": 13, "Bed was comfortable": 12, "Renamed": 8, "Dirty sheets": 5}
        assert client.counts().items() >= then.items() and client.get("segments", reason="Joined")["reviews"] == 13
        assert client.get("reasons/proposed") == []
        child.analyze(Project(folder), Order(keeps_model=True))
        assert {one["statement"]: one["reviews"] for one in client.get("reasons/in-run")}.items() >= then.items()
