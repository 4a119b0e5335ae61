import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from itertools import combinations

import polars as pl
import pytest
from pptx import Presentation

from aspectra.base.estimates import PERSON
from aspectra.report.front import front
from aspectra.report.slides import render_slides
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise
from aspectra.report.wording import statement

FORMULA, LINK = "=1+1", "https://example.org/x"


@pytest.fixture(scope="module")
def result(generate):
    return generate(2000, 0, aspects=("delivery", "food", FORMULA, LINK, "Bell\x07"))


@pytest.fixture(scope="module")
def charts(result):
    tables, layout = result
    deck = Presentation(io.BytesIO(render_slides(summarise(lambda: [tables], layout), title="A <b> & \x00 title")))
    return {slide.shapes.title.text: shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart}


def test_a_chart_holds_the_figures_of_the_tables(result, charts):
    (plot,) = charts["What people complain about, and what they praise"].plots
    complain = dict(zip(plot.categories, plot.series[0].values, strict=True))
    assert complain["Food"] == pytest.approx((result[0].reviews["sentiment_food"] == "negative").sum() / 2000)


def test_each_chart_has_a_workbook_to_edit_in_which_names_stay_text(charts):
    books = [zipfile.ZipFile(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)) for chart in charts.values()]
    assert len(books) >= 4
    assert any(FORMULA.encode() in book.read("xl/sharedStrings.xml") for book in books)
    for sheet in (book.read("xl/worksheets/sheet1.xml") for book in books):
        assert b"<f>" not in sheet
        assert b"hyperlink" not in sheet


def first_slide(summary):
    shapes = Presentation(io.BytesIO(render_slides(summary, title="Guests"))).slides[0].shapes
    (table,) = (shape.table for shape in shapes if shape.has_table)
    words = " ".join(shape.text for shape in shapes if shape.has_text_frame)
    return shapes.title.text, [[cell.text for cell in row.cells] for row in table.rows][1:], words


def test_the_first_slide_has_a_conclusion_five_problems_a_quote_and_the_pages_cautions(result):
    tables, layout = result
    summary = summarise(lambda: [tables], layout)
    title, rows, words = first_slide(summary)
    assert f"“{rows[0][0]}” ({rows[0][1]} reviews)".lower() in title.lower()
    assert title == front(summary, "Guests").findings[0].headline
    told = tables.mentions.filter(sentiment="negative").drop_nulls("reason").group_by("reason").agg(pl.n_unique("row"))
    assert [int(row[1]) for row in rows] == told["row"].top_k(5).sort(descending=True).to_list()
    assert {row[0]: row[3].split()[0] for row in rows}["Delivery 1 is dreadful"] == "rising"
    assert "“The general 1 was dreadful.”" in words
    assert "Guests · " in words
    assert front(summary, "Guests").cautions in words
    assert "was dreadful" not in first_slide(summarise(lambda: [tables], layout, no_quotes=True))[2]


def test_the_title_gives_a_checked_count_as_the_table_does(result):
    summary = summarise(lambda: [result[0]], result[1])
    top, *others = summary.top_problems
    share = replace(top.share, value=0.45, low=0.4, high=0.5, checked_by=PERSON, answers=40)
    checked = replace(top, share=share, estimate=replace(share, value=900))
    title, rows, _ = first_slide(replace(summary, top_problems=[checked, *others]))
    assert (title, rows[0][1]) == (f"The most common problem is “{top.name}” (900 reviews, checked)", "900")


def test_the_first_slide_of_a_comparison_shows_each_problem_on_both_sides(result):
    tables, layout = result
    summary = summarise(lambda: [tables], layout, View(compare=("2025-Q1", "2025-Q4")))
    rows = {row[0]: row[1:3] for row in first_slide(summary)[1]}
    assert len(summary.top_problems) == 5
    for problem in summary.top_problems:
        told = tables.reviews.join(tables.mentions.filter(reason=problem.name), on="row", how="semi")
        counts = [(told["parsed_date"].dt.quarter() == quarter).sum() for quarter in (1, 4)]
        assert [int(cell.split()[1]) for cell in rows[statement(problem.name)]] == counts


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice and Poppler")
def test_with_the_longest_statements_no_words_overlap_or_leave_a_slide(generate, tmp_path):
    tables, layout = generate(2000, 0, ending=", and then it happened all over again" * 6)
    reason = pl.format("{} whenever we come in the evening" + ", which is when most of us have the time" * 5, "reason")
    tables = replace(tables, mentions=tables.mentions.with_columns(reason=reason.str.head(200)))
    slides = render_slides(summarise(lambda: [tables], layout), title="Reviews by the guests of four branches")
    (tmp_path / "deck.pptx").write_bytes(slides)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "deck.pptx"], cwd=tmp_path, check=True)
    pages = subprocess.check_output(["pdftotext", "-bbox", "deck.pdf", "-"], cwd=tmp_path, text=True).split("<page ")[
        1:
    ]

    assert len(pages) == len(Presentation(io.BytesIO(slides)).slides)
    assert pages[0].count(">whenever<") >= 5
    for page in pages:
        width, height = map(float, re.findall(r'"([\d.]+)"', page)[:2])
        words = re.findall(r'<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*?)<', page)
        boxes = [(*map(float, word[:4]), word[4]) for word in words]
        assert [box for box in boxes if min(box[:2]) < 0 or box[2] > width or box[3] > height] == []
        assert [(a[4], b[4]) for a, b in combinations(boxes, 2) if min(overlap(a, b, 0), overlap(a, b, 1)) > 0.3] == []


def overlap(first, second, axis):
    """In heights of a word. Those of neighbouring lines overlap a little."""
    return (min(first[axis + 2], second[axis + 2]) - max(first[axis], second[axis])) / (first[3] - first[1])
