"""Nobody's name or address is in what a user sends on, unless she asks for it."""

import csv
import re
import zipfile
from itertools import cycle, product

import pytest
from pptx import Presentation

from aspectra.cli import app

PRIVATE = re.compile(r"\b(?:Orla|Quenby|Bren|Ulvane|Wilma|Throssel|Larkwhistle)\b", re.IGNORECASE)
SIGNATURE = "Head of Purchasing"


def command(*arguments):
    assert not app(list(map(str, arguments)), standalone_mode=False)


def private_in(path):
    if path.suffix == ".pptx":
        return PRIVATE.findall(" ".join(" ".join(slide.element.itertext()) for slide in Presentation(path).slides))
    if path.suffix == ".zip":
        return PRIVATE.findall(zipfile.Path(path, "index/config.json").read_text("utf-8"))
    return PRIVATE.findall(path.read_text("utf-8"))


@pytest.fixture(scope="module")
def reviews(demo_texts, tmp_path_factory):
    people = cycle(map(" ".join, product(["Orla", "Bren", "Wilma"], ["Quenby", "Ulvane", "Throssel"])))
    endings = cycle([" I am {} of 3 Larkwhistle Lane, Nethercombe.", "\n\nKind regards,\n{}\n" + SIGNATURE])
    texts = [text + next(endings).format(next(people)) for text in demo_texts[:60]]
    texts += ["The receptionist Bren Ulvane was rude.", "Orla Quenby overcharged my credit card."] * 8
    path = tmp_path_factory.mktemp("people") / "reviews.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["review"], *zip(texts)])
    return path


def test_no_name_is_in_the_page_the_slides_the_summary_or_the_model(reviews, tmp_path):
    """The aspects are discovered and the reasons drafted, so both are in the writers' words."""
    out = tmp_path / "out"
    command("analyze", reviews, "--reader", "small", "-o", out)
    command("report", out, "-o", tmp_path / "slides.pptx")
    in_model = [path for path in out.rglob("*") if path.suffix in (".json", ".yaml", ".zip")]
    sent = [out / "report.html", out / "summary.csv", tmp_path / "slides.pptx", *in_model]
    assert {path.name: found for path in sent if (found := private_in(path))} == {}
    page = (out / "report.html").read_text("utf-8")
    assert "The receptionist [name] was rude." in page
    assert SIGNATURE not in page
    assert private_in(out / "mentions.csv")
    assert SIGNATURE in (out / "reviews.csv").read_text("utf-8")


def test_a_warning_that_quotes_a_cell_shows_no_name(fast_model, tmp_path):
    table = {"review": ["Rude staff"] * 4, "rating": ["1", "5", "4", "Ask Orla Quenby"]}
    fast_model.analyze(table, rating="rating").save(tmp_path)
    assert "could not be read" in (tmp_path / "report.html").read_text("utf-8")
    assert not private_in(tmp_path / "report.html")


def test_names_are_kept_on_request_until_that_is_taken_back(reviews, fast_model_folder, tmp_path):
    page = tmp_path / "out" / "report.html"
    command("apply", fast_model_folder, reviews, "--keep-names", "-o", page.parent)
    command("report", page.parent)
    assert "Orla Quenby of 3 Larkwhistle Lane" in page.read_text("utf-8")
    assert SIGNATURE not in page.read_text("utf-8")
    command("report", page.parent, "--mask-names")
    assert not private_in(page)
