from collections import Counter

import polars as pl
import pytest
from typer.testing import CliRunner

from aspectra.base import notes
from aspectra.base.options import InputOptions
from aspectra.cli import app
from aspectra.errors import AspectraError
from aspectra.inputs.reviews import Reviews
from aspectra.model.labels.drawing import draw_reviews, draw_texts
from aspectra.model.labels.files import read_labels, write_labels
from aspectra.model.labels.label import Label, Labels
from aspectra.model.labels.passages import passages_of, taught_keys
from aspectra.model.labels.scoring import Confusion, evaluate

# The last is wrong on purpose, in both aspect and sentiment.
LABELS = [
    Label("The breakfast was delicious.", ("breakfast",), "positive"),
    Label("The wifi was terrible. The staff were lovely.", ("staff", "wifi"), "mixed"),
    Label("It cost far too much.", ("price",), "negative"),
    Label("The wifi was excellent.", ("noise",), "negative"),
]


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"COLUMNS": "80"}, catch_exceptions=False).stdout


def test_the_figures_of_a_worked_example(pipeline):
    result = evaluate(pipeline, Labels(LABELS), ())
    overall = result.aspects.row(-1, named=True)
    assert (overall["labelled"], overall["found"], overall["right"]) == (5, 5, 4)
    assert (overall["keyword_found"], overall["keyword_right"]) == (4, 3)  # no seed of price is in its text
    assert result.gain.value == pytest.approx(8 / 10 - 6 / 9)
    assert (result.sentiment.value, result.sentiment_texts) == (pytest.approx(2 / 3), 3)
    assert result.confusions == [Confusion("noise", "wifi", 1, "The wifi was excellent.")]
    assert result.sentiment_confusions == [Confusion("negative", "positive", 1, "The wifi was excellent.")]


def test_taught_texts_and_their_parts_are_left_out_aloud(pipeline):
    taught = taught_keys(pipeline, Labels([Label("the wifi was TERRIBLE", ("wifi",)), LABELS[0]]))
    with notes.collect_warnings() as warnings:
        result = evaluate(pipeline, Labels(LABELS), taught)
    assert (result.texts, result.taught) == (2, 2)
    assert "Left out 2 of the 4" in warnings[0]


def test_a_model_is_not_scored_on_what_it_was_taught_alone(pipeline):
    with pytest.raises(AspectraError, match="taught every one"):
        evaluate(pipeline, Labels(LABELS), taught_keys(pipeline, Labels(LABELS)))


def test_a_text_is_read_within_its_review_or_else_alone(pipeline):
    review = "We came late. The bed was soft, but the shower was cold."
    labels = [Label("the bed was soft", ("room",), review=review), Label("Not in there", (), review=review)]
    passages = passages_of(pipeline, labels)
    assert [passages.segments.texts[index] for index in passages.members] == ["The bed was soft,", "Not in there"]
    assert len(passages.segments) == 4


def test_drawn_segments_are_scored_as_apply_reads_them(pipeline, demo_model, demo_file):
    drawn = draw_texts(Reviews.open(demo_file, InputOptions(text="review")), pipeline, (), count=40, seed=1)
    mentions = demo_model.analyze([label.review for label in drawn]).mentions
    labels = []
    for row, label in enumerate(drawn):
        own = mentions.filter(row=row, text=label.text)
        aspects = tuple(sorted(set(own["aspect"]) - {"general"}))
        labels.append(Label(label.text, aspects, own["sentiment"][0], label.review))
    result = evaluate(pipeline, Labels(labels), ())
    assert (result.texts, result.aspects["f1"][-1], result.sentiment.value) == (40, 1, 1)


def test_a_draw_skips_repeats_empty_answers_and_taught_texts(pipeline):
    table = {"good": ["Nice pool", "nice pool!", "Fine bed"], "bad": ["N/A", "Thin walls", "none"]}
    reviews = Reviews.open(table, InputOptions(pros="good", cons="bad"))
    with notes.collect_warnings() as warnings:
        drawn = draw_texts(reviews, pipeline, Labels([Label("fine bed", ())]).keys, count=5, seed=0)
    assert {(label.text.lower()[:9], label.heading) for label in drawn} == {
        ("nice pool", "pros"),
        ("thin wall", "cons"),
    }
    assert "only 2 distinct" in warnings[-1]


def test_every_review_with_text_is_as_likely_to_be_drawn_whole():
    table = {"good": ["Nice", "Nice", None, "Fine bed. Fine view.", " "], "bad": [None, "Dear", "Loud", None, None]}
    reviews = Reviews.open(table, InputOptions(pros="good", cons="bad"))
    draws = [draw_reviews(reviews, count=2, seed=seed) for seed in range(100)]
    counts = Counter((label.row, label.text, label.heading) for drawn in draws for label in drawn)
    assert set(counts) == {
        (0, "Nice", "pros"),
        (1, "Nice", "pros"),
        (1, "Dear", "cons"),
        (2, "Loud", "cons"),
        (3, "Fine bed. Fine view.", "pros"),
    }
    assert all(35 <= count <= 65 for count in counts.values())


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_a_drawn_file_is_unlabelled_and_is_not_replaced_unasked(demo_model_folder, demo_file, tmp_path, ending):
    arguments = ["evaluate", demo_model_folder, tmp_path / f"sample{ending}", "--draw", demo_file, "--count", 12]
    command(*arguments)
    table = pl.read_csv(arguments[2]) if ending == ".csv" else pl.read_excel(arguments[2], drop_empty_cols=False)
    assert table.columns == ["text", "aspects", "sentiment", "review"]
    assert table["aspects"].to_list() == ["?"] * 12
    with pytest.raises(AspectraError, match="no labels yet"):
        read_labels(arguments[2], None)
    with pytest.raises(AspectraError, match="already exists"):
        command(*arguments)


def test_the_command_fits_eighty_columns_and_writes_its_figures(demo_model_folder, tmp_path):
    write_labels(labels := tmp_path / "labels.csv", Labels(LABELS))
    shown = command("evaluate", demo_model_folder, labels, "-o", tmp_path / "figures.csv")
    assert max(map(len, shown.splitlines())) <= 80
    for expected in (
        "4 labelled texts",
        "too close to call",
        "right in 2 of 3 texts",
        "4 of 5",
        "The wifi was excellent.",
    ):
        assert expected in shown
    assert pl.read_csv(tmp_path / "figures.csv").select("f1", "sentiment_accuracy").row(-1) == (0.8, 0.6667)
    with pytest.raises(AspectraError, match="is the file that is being read"):
        command("evaluate", demo_model_folder, labels, "-o", labels, "--overwrite")
