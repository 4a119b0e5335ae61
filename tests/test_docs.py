"""Runs the manual's examples, each page's from top to bottom, and follows its links."""

import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

from aspectra.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE = re.compile(r"^```csv (\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def start(tmp_path_factory, demo_file, demo_aspects, demo_model_folder):
    """What the examples may take for granted."""
    folder = tmp_path_factory.mktemp("manual")
    pl.read_csv(demo_file).head(60).write_csv(folder / "reviews.csv")
    shutil.copy(demo_aspects, folder / "aspects.yaml")
    shutil.copytree(demo_model_folder, folder / "model")
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, start, demo_model, demo_file, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(start, tmp_path / "page"))
    if page.name in ("report.md", "ask.md"):
        demo_model.analyze(demo_file, by="branch").save("out")
    if page.name == "walkthrough.md":
        shutil.copy(ROOT / "docs/walkthrough/model-written-reply.txt", "reply.txt")
        pl.read_csv(demo_file).tail(20).write_csv("new-reviews.csv")
    for name, content in FILE.findall(page.read_text("utf-8")):
        Path(name).write_text(content, "utf-8")
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "aspectra"
            assert not app(arguments, standalone_mode=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
