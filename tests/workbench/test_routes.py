"""The workbench's routes, on the bundled demo with the real encoder."""

import json
import shutil
from pathlib import Path

import pytest

from aspectra.model.labels.files import read_labels
from aspectra.workbench import bench, checking


def numbers(segments):
    return {segment["segment"] for segment in segments}


def named(segment):
    return {aspect for aspect, _ in segment["said"]} - {"general"}


def test_came_and_went_are_the_difference_and_undo_reverses_them(client):
    before = numbers(client.find(aspect="room"))
    client.post("aspects", action="add_seeds", aspect="room", value="window, view")
    client.settled()
    after, came = numbers(client.find(aspect="room")), client.find(aspect="room", only="came")
    assert numbers(came) == after - before
    assert numbers(client.find(aspect="room", only="went")) == before - after
    assert any(segment["pieces"][1::2] == ["views"] for segment in came)
    client.post("undo")
    client.settled()
    assert numbers(client.find(aspect="room")) == before
    assert numbers(client.find(aspect="room", only="went")) == numbers(came)


def test_a_renamed_aspect_keeps_its_segments_and_an_absent_seed_is_shown_as_such(client):
    client.post("aspects", action="rename", aspect="staff", value="team")
    client.settled()
    assert len(client.find(aspect="team", only="came")) < len(client.find(aspect="team")) / 5
    client.post("aspects", action="add_seeds", aspect="team", value="zookeeper")
    seeds = {seed["text"]: seed for seed in client.settled()["preview"]["seeds"]}
    assert (seeds["zookeeper"]["coverage"], seeds["zookeeper"]["quality"]) == (0, None)
    assert seeds["staff"]["coverage"] > 0.05 and seeds["staff"]["quality"] > 0.5


def test_filters_narrow_by_aspect_sentiment_words_group_rating_date_and_term(client, stays):
    found = client.find(aspect="room", sentiment="negative", text="ROOM", **{"by.branch": "Harbour"})
    assert found
    for segment in found:
        assert ["room", "negative"] in segment["said"] and "room" in segment["text"].lower()
        assert segment["text"] in " ".join(stays.filter(branch="Harbour")["review"])
    day = stays["date"].sort()[80]
    expected = sum(rating == "5" and date >= day for rating, date in stays["rating", "date"].rows())
    assert client.get("segments", rating=5, since=day)["reviews"] == expected > 0
    term, count = client.get("segments", aspect="staff")["terms"][0]
    assert [term in one["text"].lower() for one in client.find(aspect="staff", term=term)] == [True] * count
    assert not any(map(named, client.find(aspect="general")))
    assert client.find(text="(.*") == []


def test_a_search_takes_words_in_any_order_a_phrase_in_quotes_and_any_apostrophe(client):
    both = client.find(text="was room")
    assert numbers(client.find(text='"room was"')) < numbers(both) == numbers(client.find(text=" room  WAS"))
    assert numbers(client.find(text="n’t")) == numbers(client.find(text="n't")) != set()


def test_every_group_is_offered_and_the_pages_hold_every_segment_once(client, stays):
    assert set(client.get("filters")["groups"][1]["values"]) == set(stays["guest"])
    total = client.settled()["preview"]["segments"]
    assert total > 500
    pages = [client.find(page=page, count=300) for page in range(1, client.get("segments", count=300)["pages"] + 1)]
    assert sorted(segment["segment"] for page in pages for segment in page) == list(range(total))


def test_corrections_come_least_certain_first_and_are_obeyed(client):
    (first,) = client.post("next", kind="correct")
    assert first["id"] == next(one for one in client.find(order="unsure") if not one["is_held_out"])["id"]
    assert client.post("next", kind="correct", skipped=[first["id"]])[0]["id"] != first["id"]
    praised = [one for one in client.find(aspect="room", sentiment="positive") if not one["is_held_out"]]
    client.label("correct", praised[0], [["room", "negative"], ["staff", "positive"]])
    client.label("correct", praised[-1], [])
    client.settled()
    (corrected,) = [one for one in client.find(aspect="room") if one["segment"] == praised[0]["segment"]]
    assert sorted(corrected["said"]) == corrected["label"] == [["room", "negative"], ["staff", "positive"]]
    assert praised[-1]["segment"] in numbers(client.find(aspect="general"))
    assert [one.text for one in read_labels(client.folder / "labels.csv", None)] == [
        praised[0]["text"],
        praised[-1]["text"],
    ]


def test_checks_are_never_taught_give_the_planted_recall_and_do_not_judge_a_later_aspect(client, stays):
    before, planted, found, missed = client.find(), 0, 0, []
    held = next(one for one in before if one["is_held_out"])
    assert "under Accuracy" in client.label("correct", held, [], 400)["detail"]
    for _ in range(checking.LEAST_CHECKS):
        (item,) = client.post("next", kind="check")
        (guest,) = stays.filter(review=item["pieces"][0])["guest"]
        said = set().union(*map(named, client.find(**{"by.guest": guest})))
        planted, found = planted + len(said | {"staff"}), found + len(said)
        missed += [item["id"]] * ("staff" not in said)
        client.label("check", item, [[aspect, None] for aspect in said | {"staff"}])
    preview = client.settled()["preview"]
    overall = preview["accuracy"]["aspects"][-1]
    assert (overall["precision"], overall["recall"]) == (1, pytest.approx(found / planted))
    assert preview["checking"]["counted"] == checking.LEAST_CHECKS
    assert [one["id"] for one in client.get("labels", kind="check", only="mistakes")["labels"]] == missed[::-1]
    assert client.find() == before
    assert not (client.folder / "labels.csv").exists()

    client.post("aspects", action="add", aspect="time", value="morning, night, evening, hour")
    figures = {row["aspect"]: row for row in client.settled()["preview"]["accuracy"]["aspects"]}
    assert figures["time"]["found"] == 0 < len(client.find(aspect="time"))
    assert client.get("labels", kind="check", only="unjudged")["total"] == checking.LEAST_CHECKS


def test_a_label_for_what_is_no_longer_there_is_refused(client):
    (segment,) = client.post("next", kind="correct")
    assert "no aspect" in client.label("correct", segment, [["gone", None]], 400)["detail"]
    assert "sample has changed" in client.label("correct", segment | {"id": "other"}, [], 400)["detail"]
    assert "sample has changed" in client.label("correct", segment | {"segment": 10**30}, [], 400)["detail"]
    assert "no longer there" in client.label("check", segment, [], 400)["detail"]


def test_a_project_of_the_first_format_shows_all_of_its_work(opened, tmp_path):
    with opened(shutil.copytree(Path(__file__).parent / "workbench-v1", tmp_path / "project")) as client:
        state = client.settled()
        assert (state["failure"], state["labels"], state["checks"], state["preview"]["sampled"]) == (None, 3, 1, 2)
        assert client.find(text="eggs")[0]["said"] == [["food", "negative"]]
        assert client.find(text="bed")[0]["is_held_out"]
        (check,) = client.get("labels", kind="check")["labels"]
        assert client.label("check", check, [["room", "negative"]])["state"]["checks"] == 1


def test_a_fault_in_a_refit_is_shown_and_a_retry_recovers(client, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(bench, "learn", lambda *_: 1 / 0)
        client.post("aspects", action="add", aspect="parking")
        assert "ZeroDivisionError" in client.settled()["failure"]
    client.post("retry")
    state = client.settled()
    assert state["failure"] is None
    assert "parking" in [aspect["name"] for aspect in state["preview"]["aspects"]]


def test_discovery_writes_an_aspects_file(client):
    (client.folder / "aspects.yaml").unlink()
    client.post("discover")
    state = client.settled()
    assert state["undo"].startswith("Discovered")
    assert "breakfast" in [seed["text"] for seed in state["preview"]["seeds"]]


def test_later_discovery_proposes_what_the_aspects_miss_and_changes_nothing(client):
    client.post("aspects", action="delete", aspect="breakfast")
    typed = (client.folder / "aspects.yaml").read_bytes()
    client.post("discover")
    state = client.settled()
    proposed = {seed for one in state["proposals"] for seed in one["seeds"]}
    assert "breakfast" in proposed and "staff" not in proposed
    assert "breakfast" not in [one["name"] for one in state["preview"]["aspects"]]
    assert (client.folder / "aspects.yaml").read_bytes() == typed


@pytest.mark.parametrize(
    "name", ["../../out.csv", "/tmp/../out.csv", "..\\..\\out.csv", "...csv", ".workbench.csv", "a\0.csv"]
)
def test_an_upload_lands_in_the_project_whatever_its_name(blank, tmp_path, name):
    state = blank.http.post("/api/upload", params={"name": name}, content=b"review\nGood\n").json()["state"]
    assert [path.name for path in (blank.folder / "reviews").iterdir()] == [state["reviews"]["reviews"]]
    assert [path.name for path in tmp_path.iterdir()] == ["project"]


def test_no_download_leaves_the_project_or_its_list_of_files(blank, tmp_path):
    (tmp_path / "outside.txt").write_text("outside")
    (results := blank.folder / "results").mkdir()
    (results / "unlisted.txt").write_text("outside")
    listed = dict.fromkeys(["../../outside.txt", str(tmp_path / "outside.txt")], 7)
    (results / "run.json").write_text(json.dumps({"written_by": "aspectra", "file_sizes": listed}))
    assert blank.http.get("/download/run.json").status_code == 200
    names = ["unlisted.txt", "%2E%2E%2F%2E%2E%2Foutside.txt", str(tmp_path / "outside.txt"), "model.zip", "%2E%2E"]
    for path in (*(f"/download/{name}" for name in names), "/static/..%2Froutes.py", "/?name=../routes.py", "/report"):
        assert blank.http.get(path).status_code == 404, path
    (results / "link.txt").symlink_to(tmp_path / "outside.txt")
    (results / "run.json").write_text(json.dumps({"written_by": "aspectra", "file_sizes": {"link.txt": 7}}))
    assert "leads out" in blank.http.get("/download/link.txt").json()["detail"]


@pytest.mark.parametrize("headers", [{"Origin": "http://other.test"}, {"Authorization": ""}])
def test_another_origin_or_a_caller_without_the_token_can_neither_read_nor_change(blank, headers):
    status = 403 if "Origin" in headers else 401
    assert blank.http.get("/api/state", headers=headers).status_code == status
    assert blank.http.post("/api/aspects-file", content=b"room: [bed]", headers=headers).status_code == status
    assert not (blank.folder / "aspects.yaml").exists()


def test_mistakes_are_refused_in_the_page_s_words(blank):
    assert "Open a file" in blank.post("discover", 400)["detail"]
    assert "needs reviews" in blank.post("run", 400)["detail"]
    assert "not ready" in blank.post("next", 409, kind="check")["detail"]
    assert "body.action" in blank.post("aspects", 422, action="burn", aspect="room")["detail"]
    assert (
        blank.http.post("/api/aspects-file", content=b"room: [bed")
        .json()["detail"]
        .startswith("The aspects file, line 1")
    )
    assert blank.http.post("/api/aspects-file", content=b"#" * 1_000_001).status_code == 413
    blank.http.post("/api/upload", params={"name": "old.csv"}, content="review\nCafé\n".encode("cp1252"))
    cause = blank.post("look", 400)["detail"]
    assert "the encoding cp1252" in cause and "--" not in cause and str(blank.folder) not in cause
    assert blank.post("look", encoding="cp1252")["columns"][0]["cells"] == ["Café"]
    assert "No column is marked" in blank.post("settings", 400, encoding="cp1252")["detail"]
