"""The workbench as its user meets it: the command, in a real Chromium."""

import csv
import io
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect
from pptx import Presentation

import aspectra
from aspectra.base.aspects import read_aspects
from aspectra.model.labels.files import read_labels
from aspectra.model.storage import load_model

REPLY = Path(__file__).parents[3] / "docs/walkthrough/model-written-reply.txt"
MARKUP = "<img src=x id=injected onerror=alert(1)>"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts the command on the test's project, and gives its process and its port."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # leaves a core to the browser
    with ExitStack() as stack:

        def start(port=0):
            command = [sys.executable, "-m", "aspectra", "workbench", "--port", str(port), "--no-browser"]
            server = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
            stack.callback(server.kill)
            line = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:(\d+)\S+", line)
            assert address, line + server.stderr.read()
            return server, address[1], address[0]

        yield start


def upload(demo_file):
    with demo_file.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[:31]
    rows.append(["0", "2025-01-01", MARKUP, "1", f"🙂 The {MARKUP} bed was broken."])
    csv.writer(text := io.StringIO()).writerows(rows)
    return {"name": "stays.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode()}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, tab):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=tab).click()
    assert page.locator("#injected").count() == 0


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()


def test_from_an_upload_through_edits_and_a_kill_to_the_downloaded_results(
    page, start, tmp_path, demo_file, demo_aspects
):
    (server, port, address), project, status = start(), tmp_path / "aspectra-project", page.locator("#status")
    page.goto(address)
    page.locator("input[type=file]").set_input_files(upload(demo_file))
    expect(page.get_by_label("Role of review", exact=True)).to_have_value("text")
    page.get_by_label("Role of branch").select_option("by")
    press(page, "Confirm and continue")
    with page.expect_file_chooser() as chooser:
        press(page, "Open an aspects file")
    chooser.value.set_files(demo_aspects)

    # A seed edit shows the segments that came.
    page.get_by_role("navigation", name="Aspects").get_by_role("link", name=re.compile("^room")).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("room")
    page.get_by_label("New seeds").fill("view")
    page.keyboard.press("Enter")
    expect(page.locator(".quotes.came mark", has_text="view").first).to_be_visible()
    press(page, "Rename")
    page.keyboard.type(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)

    # Markup stays text, and a seed after an emoji is marked in its place.
    go(page, "Mentions")
    page.get_by_label("branch").select_option(label=MARKUP)
    expect(page.locator(".mentions .quote", has_text=MARKUP).locator("mark")).to_have_text("bed")

    # The aspect, its sentiment and Enter correct a segment.
    go(page, "Correct")
    text, key = page.locator(".review strong").inner_text(), page.locator("#choose-staff kbd").inner_text()
    for one in (key, "ArrowDown", "Enter"):
        page.keyboard.press(one)
    expect(page.get_by_text("1 label so far")).to_be_visible()
    expect(page.locator(".review strong")).not_to_have_text(text)

    # A run that cannot write fails with the cause, and a cancelled one leaves nothing.
    go(page, "Results")
    with FileLock(project / "results" / ".aspectra-lock"):
        press(page, "Run on all reviews")
        expect(page.locator(".run .failed")).to_contain_text("Another run is writing")
    press(page, "Run on all reviews")
    press(page, "Cancel")
    expect(page.get_by_text("The run was cancelled")).to_be_visible()
    assert not (project / "results" / "run.json").exists()

    press(page, "Run on all reviews")
    expect(page.locator(".files, .run .failed")).to_contain_text("mentions.csv")
    with download(page, "mentions.csv").open(encoding="utf-8-sig", newline="") as file:
        assert (MARKUP, "view") in {(row["aspect"], row["seeds"]) for row in csv.DictReader(file)}
    labels = read_labels(shutil.copy(download(page, "labels.csv"), tmp_path / "labels.csv"), None)
    assert [(label.text, label.said) for label in labels] == [(text, [("staff", "negative")])]
    zipfile.ZipFile(download(page, "model.zip")).extractall(tmp_path)
    assert labels.keys[0] in load_model(tmp_path / "model").record["taught"]
    assert list(aspectra.load(tmp_path / "model").aspects) == [
        one.name for one in read_aspects(download(page, "aspects.yaml"))
    ]
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the report").click()
    expect(opened.value.get_by_role("heading", level=1)).to_contain_text("stays.csv")
    assert opened.value.locator("#injected").count() == 0

    out_of_date = page.get_by_text("from before your latest edits")
    expect(out_of_date).to_have_count(0)
    press(page, "Undo")
    expect(out_of_date).to_be_visible()

    # A kill ends the run too. It loses no edit, result or step to undo, and the open page goes on.
    press(page, "Run on all reviews")
    expect(status).to_contain_text("Running")
    server.kill()
    assert "Traceback" not in server.stderr.read()  # it ends when the run's process does
    expect(page.get_by_text("does not answer")).to_be_visible()
    server, _, address = start(port)
    page.context.new_page().goto(address)
    expect(out_of_date).to_be_visible()
    page.reload()
    page.get_by_text("The files of that run").click()
    expect(page.get_by_role("link", name="mentions.csv")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(status).to_contain_text("Undone: Renamed")
    assert "view" in [seed.text for one in read_aspects(project / "aspects.yaml") for seed in one.seeds]

    server.send_signal(signal.SIGINT)  # while it learns from the sample
    assert "Traceback" not in server.stderr.read()
    assert server.wait() == 0


def test_from_one_paste_through_a_check_by_keys_to_a_slide_that_has_the_checked_count(page, blank, stays):
    wifi, answers = "The wifi is slow or drops out", page.locator(".labeller .note")
    blank.upload("stays.csv", stays.head(80).write_csv().encode())
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(blank.address)
    press(page, "Confirm and continue")
    expect(page.locator(".account")).to_contain_text("80 read")
    press(page, "Copy a prompt")
    press(page, "Copy")
    page.get_by_label("The chat model's answer").fill(REPLY.read_text().replace("Beds are uncomfortable", MARKUP))
    assert "<excerpts>" in page.evaluate("navigator.clipboard.readText()")
    expect(page.locator("dialog")).to_contain_text("15 new reasons")
    press(page, "Take these")

    page.locator(".reasons li", has_text=wifi).get_by_role("link", name="Check the count").click()
    press(page, "Run on all reviews")
    for count in range(25):
        expect(answers).to_contain_text(f"{count} answer")
        page.keyboard.press("y")
    expect(answers).to_contain_text("25 answers")
    page.keyboard.press("Backspace")
    expect(page.locator(".answer")).to_contain_text("checked on 24 reviews")
    reviews = page.locator(".answer .figures b").first.inner_text()
    go(page, "Reasons")
    expect(page.locator(".reasons li", has_text=wifi)).to_contain_text(f"{reviews} in the report, checked on 24")

    go(page, "Results")
    expect(page.get_by_text("4 problems whose count is not checked")).to_be_visible()
    page.get_by_label("Title").fill("Spring")
    with page.expect_download() as started:
        press(page, "Download slides")
    shapes = Presentation(started.value.path()).slides[0].shapes
    rows = [[cell.text for cell in row.cells] for one in shapes if one.has_table for row in one.table.rows]
    assert [row[1] for row in rows if wifi in row[0] and "checked on 24" in " ".join(row)] == [reviews]
    assert any("Spring" in one.text for one in shapes if one.has_text_frame)
