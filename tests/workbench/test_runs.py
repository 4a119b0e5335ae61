"""Full runs of a project, and what the page makes of them. Most are made in this process, where they can be cut."""

import io
import json
import shutil
import time
from statistics import mode

import huggingface_hub
import polars as pl
import pytest
from pptx import Presentation

from aspectra.base.reasons import read_reasons
from aspectra.encoders import hub
from aspectra.jobs import streaming
from aspectra.model import sampling
from aspectra.model.labels.files import write_labels
from aspectra.workbench import bench, child, preview
from aspectra.workbench.checking import draw_checks
from aspectra.workbench.project import Project
from aspectra.workbench.runs import Order
from aspectra.workbench.work import CHECKS

FIRST = 120  # reviews in the first export


def start(client, reviews, aspects):
    client.upload("march.csv", reviews.write_csv().encode())
    client.post("settings", text=["review"], id="review_id", rating="rating", date="date", by=["branch"])
    shutil.copy(aspects, client.folder / "aspects.yaml")
    return client.settled()


def run(client, **order):
    child.analyze(Project(client.folder), Order(**order))
    return client.settled()


def table(client, name):
    return pl.read_csv(client.folder / "results" / f"{name}.csv", infer_schema_length=None)


def made(client, route, query, **body):
    return client.http.post(f"/api/{route}", params=query, json=body).raise_for_status().content


def listed(client, source, **query):
    mentions = pl.read_csv(made(client, "export", query, source=source, format="csv"), infer_schema_length=None)
    return sorted(mentions["row", "text", "aspect", "sentiment", "reason"].fill_null("").rows())


@pytest.fixture(scope="module")
def first_run(opened, tmp_path_factory, stays, demo_aspects):
    """The project, and what Mentions listed before the run."""
    with opened(tmp_path_factory.mktemp("runs")) as client:
        start(client, stays.head(FIRST), demo_aspects)
        client.post("aspects", action="add_seeds", aspect="staff", value="zookeeper")
        client.settled()
        before = listed(client, "sample")
        run(client, title="Spring")
        yield client, before


@pytest.fixture
def ran(first_run):
    """Each test starts from the first run's files."""
    client, _ = first_run
    shutil.copytree(client.folder, kept := client.folder.with_name("kept"), ignore=shutil.ignore_patterns("lock"))
    yield client
    for name in ("checks.csv", "teacher.json"):
        (client.folder / name).unlink(missing_ok=True)
    shutil.rmtree(client.folder / "results")
    shutil.copytree(kept, client.folder, dirs_exist_ok=True)
    shutil.rmtree(kept)
    client.settled()


def test_mentions_says_before_a_run_what_the_run_then_says(first_run):
    client, before = first_run
    mentions = table(client, "mentions")
    assert before == sorted(mentions["row", "text", "aspect", "sentiment", "reason"].fill_null("").rows())
    complaints = mentions.filter(aspect="room", sentiment="negative")
    found = client.get("segments", aspect="room", sentiment="negative")
    assert (found["total"], found["reviews"]) == (complaints.height, complaints["row"].n_unique())


def test_a_run_s_warnings_and_title_reach_the_page(ran):
    results = ran.settled()["results"]
    assert (results["title"], results["reviews"], results["is_current"]) == ("Spring", FIRST, True)
    assert any("zookeeper" in warning for warning in results["warnings"])


def test_a_slice_is_the_same_in_the_run_s_tables_and_has_its_own_report_and_slides(ran):
    query = {"aspect": "staff", "text": "the", "by.branch": "Harbour", "since": "2025-02-01"}
    assert listed(ran, "results", **query) == listed(ran, "sample", **query) != []
    page = made(ran, "report", query, format="html", title="Harbour <staff>").decode()
    assert "Harbour &lt;staff&gt;" in page and f"{ran.get('segments', **query)['reviews']} reviews" in page
    slides = Presentation(io.BytesIO(made(ran, "report", query, format="pptx", title="Harbour staff"))).slides
    assert "Harbour staff" in slides[0].shapes.title.text


def test_a_later_export_is_read_by_the_kept_model_and_its_overlap_counts_once(ran, stays):
    model, before = json.loads((ran.folder / "results" / "run.json").read_text())["model"], table(ran, "mentions")
    assert "no column “review”" in ran.upload("other.csv", b"name,age\nAnn,3\n", "upload/later")["detail"]
    ran.upload("april.csv", stays.slice(FIRST - 10, 30).write_csv().encode(), "upload/later")
    state = ran.settled()
    assert state["preview"]["sampled"] == FIRST + 20
    assert (state["results"]["is_current"], state["results"]["is_model_current"]) == (False, True)
    assert run(ran, keeps_model=True)["results"]["is_current"]
    assert table(ran, "reviews")["review_id"].to_list() == list(range(1, FIRST + 21))
    assert (
        table(ran, "mentions")
        .filter(pl.col("row") < FIRST)["aspect", "sentiment"]
        .equals(before["aspect", "sentiment"])
    )
    assert json.loads((ran.folder / "results" / "run.json").read_text())["model"] == model
    assert "april.csv" in made(ran, "report", {}, format="html", compare="april.csv").decode()

    run(ran)  # it learns anew, and the screens follow
    assert listed(ran, "sample") == listed(ran, "results")


def test_the_screen_the_file_and_a_recount_agree_after_edits_of_the_draft(ran):
    def in_run():
        return dict(table(ran, "mentions").drop_nulls("reason").group_by("reason").agg(pl.n_unique("row")).rows())

    state, before = ran.settled(), ran.counts()
    assert state["is_draft"] and in_run() == before
    assert [one.statement for one in read_reasons(ran.folder / "reasons.yaml")] == sorted(before)
    kind = mode(one["kind"] for one in state["reasons"])
    first, second, *_ = [one["statement"] for one in state["reasons"] if one["kind"] == kind]
    third = min(before.keys() - {first, second})
    both = table(ran, "mentions").filter(pl.col("reason").is_in([first, second]))["row"].n_unique()
    ran.post("reasons", action="rename", reason=first, value="Ours")
    ran.post("reasons", action="rename", reason=second, value="ours")
    results = ran.post("reasons", action="hide", reason=third)["state"]["results"]
    assert (results["is_current"], results["needs_recount"], results["is_model_current"]) == (False, True, True)
    assert "latest edits" in ran.post("report", 400, format="html")["detail"]
    expected = {name: count for name, count in before.items() if name not in (first, second, third)} | {"Ours": both}
    assert ran.counts() == expected and ran.get("segments", reason="Ours")["reviews"] == both
    assert run(ran, keeps_model=True)["results"]["is_current"]
    assert in_run() == ran.counts() == expected
    for _ in range(3):
        ran.post("undo")
    assert ran.counts() == before and ran.settled()["is_draft"]


def test_a_question_is_checked_key_by_key_and_keeps_its_count_and_its_checks_as_a_reason(ran):
    def ask(query=None, **said):
        return ran.http.post("/api/ask", json={"asked": {"question": question, "filters": query or {}}} | said).json()

    question = "The breakfast was cold"
    unchecked = found = ask()
    assert 0 < ask({"by.branch": "Harbour"})["answer"]["base"] < found["answer"]["base"] == FIRST
    ran.post("reasons", action="add", reason=question)
    assert ran.counts()[question] == unchecked["answer"]["reviews"]
    assert "needs a run" in ask()["detail"]
    run(ran, keeps_model=True)
    found = ask()
    while found["next"]:
        review = "".join(found["next"]["pieces"])
        found = ask(say="yes" if "cold" in review else "no", row=found["next"]["row"])
    planted = table(ran, "reviews")["review"].str.contains("cold").sum()
    assert [found["answer"][name] for name in ("low", "reviews", "high")] == [planted] * 3
    assert ran.settled()["results"]["needs_recount"]
    (listed,) = [one for one in ran.get("reasons/in-run") if one["statement"] == question]
    checks = found["answer"]["checks"]
    assert (listed["reviews"], listed["mark"]) == (planted, f"checked on {checks} reviews")
    assert "1 reason is checked" in run(ran, keeps_model=True)["results"]["standing"]
    assert ask(say="undo")["answer"]["checks"] == checks - 1


def test_checks_correct_the_report_only_up_to_the_first_drawn_review_without_a_label(ran):
    project = Project(ran.folder)
    drawn = [label.feeling([("wifi", "negative")]) for label in draw_checks(project.read().open())[:36]]
    write_labels(ran.folder / CHECKS, drawn[:32] + drawn[33:])
    run(ran, keeps_model=True)
    used = json.loads((ran.folder / "results" / "run.json").read_text())["checks"]["rows"]
    assert sorted(used) == sorted(label.row for label in drawn[:32])


def test_a_teacher_gets_nothing_before_the_user_agrees_and_then_what_was_shown_with_the_typed_key(ran, stand_in):
    server = stand_in(lambda _: (401, {}, {}))
    teacher = {"url": server.url, "model": "big", "budget": 3}
    ran.post("teacher", teacher=teacher, key="typed-key")
    shown = ran.get("shipment")
    assert "see first" in ran.post("run", 400)["detail"]
    assert (shown["texts"], server.requests) == (3 + 3, [])  # to code, and to write the reasons from
    ran.post("run", sends_to=teacher)
    while (state := ran.settled())["run"]["is_running"]:
        time.sleep(0.2)
    assert "“Key”" in state["run"]["failure"]
    first = server.requests[0]
    assert first["headers"]["Authorization"] == "Bearer typed-key" and first["body"] in shown["requests"]
    assert not any(b"typed-key" in path.read_bytes() for path in ran.folder.rglob("*.json"))


def test_a_teacher_checks_a_question_only_at_the_address_that_the_page_showed(ran, stand_in):
    server = stand_in(lambda request: json.dumps({"quote": "", "tells": "wifi" in request["material"]["text"].lower()}))
    asked, teacher = {"question": "There is no internet"}, {"url": server.url, "model": str(ran.folder), "budget": 0}
    ran.post("teacher", teacher=teacher)
    assert ran.post("ask", asked=asked)["answer"]["checked_by"] is None
    assert "has changed" in ran.post("run", 400, keeps_model=True, to_check=asked)["detail"]
    run(ran, keeps_model=True, to_check=asked, sends_to=teacher)
    answer, told = ran.post("ask", asked=asked)["answer"], table(ran, "reviews")["review"].str.contains("(?i)wifi")
    assert (answer["checked_by"], answer["reviews"]) == ("model", told.sum())


def test_a_file_beyond_the_sample_gets_the_fast_engine_and_a_run_that_was_cut_goes_on(
    blank, stays, demo_aspects, monkeypatch
):
    monkeypatch.setattr(preview, "SAMPLE_SEGMENTS", 150)
    monkeypatch.setattr(sampling, "SAMPLE_WORDS", 2_500)
    monkeypatch.setattr(sampling, "_HELD_OUT_WORDS", 500)
    monkeypatch.setattr(streaming, "_MOST_PART_ROWS", 40)
    monkeypatch.setattr(preview, "FIRST_SEGMENTS", 50)
    sizes, learn = [], bench.learn
    monkeypatch.setattr(bench, "learn", lambda drawn, *more: sizes.append(drawn.table.height) or learn(drawn, *more))
    shown = start(blank, stays, demo_aspects)["preview"]
    assert shown["sampled"] < shown["rows"] == stays.height
    assert sizes[0] < 100 < sizes[-1] == shown["segments"]
    assert not Project(blank.folder).read().needs_draft

    tabulate, firsts = streaming.tabulate, []

    def cut_once(*arguments):
        firsts.append(arguments[-1]["row"][0])
        if firsts[-1] == 80 and firsts.count(80) == 1:
            raise KeyboardInterrupt
        return tabulate(*arguments)

    monkeypatch.setattr(streaming, "tabulate", cut_once)
    with pytest.raises(KeyboardInterrupt):
        run(blank)
    assert blank.settled()["results"] is None
    assert run(blank)["preview"]["is_of_run"]
    assert [firsts.count(row) for row in (0, 40, 80)] == [1, 1, 2]
    assert json.loads((blank.folder / "results" / "run.json").read_text())["model"]["engine"] == "fast"
    in_sample, in_run = listed(blank, "sample"), listed(blank, "results")
    assert in_sample == [mention for mention in in_run if mention[0] in {own[0] for own in in_sample}] != in_run


def test_a_first_download_that_fails_is_explained_and_can_be_tried_again(blank, stays, demo_aspects, monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError("no route")

    with monkeypatch.context() as offline:
        offline.setattr(hub, "_cached", lambda *_: None)
        offline.setattr(huggingface_hub, "snapshot_download", unreachable)
        failure = start(blank, stays.head(20), demo_aspects)["failure"]
    assert failure.endswith("Connect to the internet for the first run.")
    blank.post("retry")
    assert blank.settled()["preview"]["sampled"] == 20
