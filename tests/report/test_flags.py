"""The report's own flags and keywords, from the command to the files."""

import json
import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
from pptx import Presentation

from aspectra import AspectraError
from aspectra.base import notes
from aspectra.cli import app
from aspectra.outputs import Description, open_run


def command(line):
    assert not app(shlex.split(line), standalone_mode=False)


def overall(path, **keys):
    table = pl.read_csv(path, infer_schema_length=None)
    return table.filter(pl.col("group").is_null(), pl.col("period").is_null(), **keys).row(0, named=True)


def first_slide(path):
    return " ".join(shape.text for shape in Presentation(path).slides[0].shapes if shape.has_text_frame)


@pytest.fixture
def reviews(generate, tmp_path, monkeypatch):
    """Of the generated result in the folder `out`."""
    monkeypatch.chdir(tmp_path)
    tables, layout = generate(600, 0, aspects=("food", "staff"), ending=" by my word")
    with open_run(Path("out"), format="parquet", overwrite=False) as run:
        run.start("key", layout, 600)
        run.add(tables)
        run.finish(lambda: Description(pl.DataFrame({"kind": [""]}), "", {"title": "Reviews", "warnings": []}))
    return tables.reviews


def test_a_whole_run_of_format_version_1_gets_a_new_report_with_the_same_counts(tmp_path, monkeypatch):
    stored = Path(__file__).parents[1] / "fixtures/output-v1/applied"
    monkeypatch.chdir(shutil.copytree(stored, tmp_path / "out"))
    command("report .")
    for aspect in ("breakfast", "room", "staff"):
        then, now = (overall(folder / "summary.csv", kind="aspect", aspect=aspect) for folder in (stored, Path()))
        ends = [f"{stem}share_{end}" for stem in ("", "complaint_", "praise_") for end in ("low", "high")]
        assert {name for name in then if now[name] != then[name]} <= set(ends)  # they allow for misreading now
    assert Path("report.html").read_bytes() != (stored / "report.html").read_bytes()


def test_slides_are_written_alone_and_never_over_a_file(reviews):
    command("report out --title Spring --where branch=Airport -o board.PPTX")
    assert "Spring: branch=Airport" in first_slide("board.PPTX")
    assert sorted(path.name for path in Path().iterdir()) == ["board.PPTX", "out"]
    for flags, message in (("-o board.PPTX", "--overwrite"), ("-o board.pdf", "print the page")):
        with pytest.raises(AspectraError, match=message):
            command(f"report out {flags}")


def test_any_column_of_a_finished_run_can_be_the_weight(reviews):
    command("report out --weight STARS")
    stars = reviews["parsed_rating"]
    rating = pl.read_parquet("out/summary.parquet").filter(kind="all")["rating"][0]
    assert rating == pytest.approx((stars * stars).sum() / stars.sum())
    with pytest.raises(AspectraError, match="weight column 'branch'"):
        command("report out --weight branch")


@pytest.fixture
def checks(reviews):
    """By these labels, every second complaint about food is misread, and all else is right."""
    drawn, is_blamed = reviews.head(300), pl.col("sentiment_food") == "negative"
    right = pl.when(~(is_blamed & (is_blamed.cum_sum() % 2 == 0))).then("food: " + pl.col("sentiment_food"))
    said = pl.concat_str(right, "staff: " + pl.col("sentiment_staff"), separator="; ", ignore_nulls=True)
    aspects = said.str.replace_all(r": \w+", "").replace("", "general")
    drawn.select("row", text="review", aspects=aspects, sentiment=said).write_csv("checks.csv")


def page(path="out/report.html"):
    return Path(path).read_text("utf-8")


def charted(path, title):
    """The first series of a slide's chart, by name."""
    (slide,) = (slide for slide in Presentation(path).slides if slide.shapes.title.text.startswith(title))
    (plot,) = next(shape for shape in slide.shapes if shape.has_chart).chart.plots
    return dict(zip(plot.categories, plot.series[0].values, strict=True))


def test_checks_correct_the_shares_and_the_first_page_says_how_the_reading_fared(reviews, checks):
    command("report out --checks checks.csv")

    food = pl.read_parquet("out/summary.parquet").filter(kind="aspect", aspect="food").row(0, named=True)
    assert food["complaint_share"] == pytest.approx((reviews["sentiment_food"] == "negative").sum() / 1200, abs=0.005)
    assert food["corrected"] == "share;complaint_share;praise_share"
    first_page = page().split("<nav")[0]
    assert "corrected by the labels of 300" in first_page
    assert re.search(r"it found (\d+) of the \1 that were labelled", first_page)


def test_what_a_redraw_in_place_sets_holds_for_later_pages_and_slides(reviews, checks):
    command("report out --checks checks.csv --title Spring --no-quotes")
    first = page()
    Path("checks.csv").unlink()
    command("report out -o board.pptx")
    command("report out -o board.html")
    assert re.findall(r"<b>.*?</b>", page("board.html")) == re.findall(r"<b>.*?</b>", first)
    assert "<title>Spring</title>" in page("board.html")
    assert "Spring · " in first_slide("board.pptx")
    half = (reviews["sentiment_food"] == "negative").sum() / 1200
    assert charted("board.pptx", "What people complain about")["Food"] == pytest.approx(half, abs=0.005)


def test_weights_that_are_set_in_place_hold_until_they_are_dropped(reviews):
    stars = reviews["parsed_rating"]
    for flags, rating in (("--weight stars", stars.dot(stars) / stars.sum()), ("--weight ''", stars.mean())):
        command(f"report out {flags}")
        command("report out")
        assert pl.read_parquet("out/summary.parquet").filter(kind="all")["rating"][0] == pytest.approx(rating)


@pytest.mark.parametrize("view", ["--where branch=Airport", "--since 2025-07", "--compare Airport Harbour"])
def test_a_slice_and_its_title_are_for_one_report_but_its_checks_stay(checks, view):
    command(f"report out {view} --title Narrow --checks checks.csv")
    assert "<title>Narrow" in page()
    command("report out")
    assert "<title>Reviews</title>" in page()
    assert "corrected by the labels of 300" in page()


def test_a_report_elsewhere_changes_nothing_in_the_folder_and_says_that_its_figures_differ(checks, caplog):
    before = Path("out/run.json").read_bytes()
    with caplog.at_level("INFO", notes.logger.name):
        command("report out --title Board --no-quotes -o same.html")
        assert "without -o" not in caplog.text
        command("report out --checks checks.csv -o board.html")
    assert "board.html has other checks than out keeps" in caplog.text
    assert Path("out/run.json").read_bytes() == before


def test_dropped_checks_take_their_warnings_with_them(checks):
    command("report out")
    unchecked = page()
    with Path("checks.csv").open("a") as file:
        file.write("900,Nobody wrote this,general,\n")
    command("report out --checks checks.csv")
    command("report out")
    assert "are not among these reviews" in page()
    with pytest.raises(AspectraError, match="only one"):
        command("report out --no-checks --checks checks.csv")
    command("report out --no-checks")
    command("report out")
    assert page() == unchecked


def test_a_redraw_that_fails_keeps_none_of_its_settings(checks):
    before = Path("out/run.json").read_bytes()
    with pytest.raises(AspectraError, match="Nowhere"):
        command("report out --checks checks.csv --title Spring --where branch=Nowhere")
    assert Path("out/run.json").read_bytes() == before


def test_a_renamed_reason_leaves_the_checks_and_the_title_of_the_last_redraw(checks):
    command("report out --checks checks.csv --title Spring")
    reason = pl.read_parquet("out/mentions.parquet")["reason"].drop_nulls()[0]
    command(f"reasons out --rename '{reason}=Something else'")
    assert "Something else" in page()
    assert "<title>Spring</title>" in page()
    assert "corrected by the labels of 300" in page()


def test_a_redrawn_report_keeps_what_the_run_was_given(fast_model, demo_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pl.read_csv(demo_file, n_rows=40).with_columns(weight=pl.int_range(1, 41))
    table.select(text="review", aspects=pl.lit("room")).write_csv("checks.csv")
    fast_model.analyze(
        table, rating="rating", weight="weight", title="Spring", no_quotes=True, checks="checks.csv"
    ).save("out")
    first = page()
    assert "<title>Spring</title>" in first
    assert "<blockquote" not in first
    assert overall("out/summary.csv", aspect="room")["share"] == 1
    assert overall("out/summary.csv", kind="all")["rating"] == pytest.approx(table["rating"].dot(table["weight"]) / 820)
    assert table["review"][0] not in json.dumps(json.loads(Path("out/run.json").read_bytes()))

    Path("checks.csv").unlink()
    command("report out")
    assert page() == first
    command("report out --quotes --weight ''")
    assert "<blockquote" in page()
    assert overall("out/summary.csv", kind="all")["rating"] == pytest.approx(table["rating"].mean())
