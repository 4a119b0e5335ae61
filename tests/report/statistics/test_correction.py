from dataclasses import replace

import polars as pl
import pytest

from aspectra.base import notes
from aspectra.base.tables import MENTIONS, TERMS, Columns, Layout, Tables, in_columns
from aspectra.errors import AspectraError
from aspectra.model.labels.checks import checks_of
from aspectra.model.labels.label import Label, key_of
from aspectra.report.statistics.blocks import LeftOut, blocks
from aspectra.report.statistics.checked import Evidence, match_checks
from aspectra.report.statistics.correction import Corrector
from aspectra.report.statistics.subjects import subjects_of

LAYOUT = Layout(
    aspects=("food", "staff"),
    parents={},
    language="en",
    columns=Columns(text=("text",), cons=("bad",)),
    input_columns=("text", "bad"),
)


def table(texts, food=(), bad=()):
    columns = {"row": range(len(texts)), "text": texts, "bad": bad or None, "sentiment_food": food or None}
    return in_columns(
        pl.DataFrame(columns).cast({"bad": pl.String, "sentiment_food": pl.String}), LAYOUT.reviews_schema
    )


def rows_of(labels, reviews):
    return match_checks(checks_of(labels, "checks.csv"), [reviews[:2], reviews[2:]], LAYOUT).rows.tolist()


def corrected(labels, reviews):
    subjects = subjects_of(LAYOUT)
    corrector = Corrector(Evidence(match_checks(checks_of(labels, "checks.csv"), [reviews], LAYOUT)), LAYOUT, subjects)
    for block in blocks([Tables(MENTIONS.to_frame(), TERMS.to_frame(), reviews)], LAYOUT, None, LeftOut()):
        corrector.add(block, block.weights)
    result = corrector.result()
    return result, *(result.figures[subject] for subject in subjects[:2])


@pytest.fixture
def thousand():
    """The model finds a complaint about food in 200 reviews, nothing in 700, and 100 have no text."""
    texts = [f"review {number}" for number in range(900)] + [None] * 100
    return table(texts, ["negative"] * 200 + [None] * 800)


def labelled(numbers, **said):
    return [Label(f"review {number}", ()).feeling(said.items()) for number in numbers]


def test_a_worked_example(thousand):
    """Complaints: 200 * 10/20 + 700 * 4/40. Praise, of which the model finds none: 900 * 10/60."""
    found = labelled(range(10), food="negative") + labelled(range(10, 20), food="positive")
    others = labelled(range(200, 204), food="negative") + labelled(range(204, 240))
    result, food, staff = corrected(found + others, thousand)
    assert [food[name].value for name in food] == pytest.approx([0.27, 0.17, 0.15])
    assert (result.checked, result.agreement["complaint_share"]) == (60, (14, 20, 10))
    assert staff["share"].value == 0 < staff["share"].high < 0.06


def test_labels_without_a_sentiment_correct_only_the_mentions(thousand):
    _, food, _ = corrected(labelled(range(20), food=None) + labelled(range(200, 240)), thousand)
    assert list(food) == ["share"]


def test_a_few_labels_without_a_sentiment_widen_the_range(thousand):
    rest = labelled(range(2, 20), food="negative") + labelled(range(200, 240))
    sure, unsure = (corrected(labelled(range(2), food=one) + rest, thousand)[1] for one in ("negative", None))
    assert unsure["complaint_share"].value == sure["complaint_share"].value
    assert unsure["complaint_share"].low < sure["complaint_share"].low


def test_checks_that_are_older_than_an_aspect_do_not_correct_it(thousand):
    _, food, staff = corrected([replace(one, among=("staff",)) for one in labelled(range(180, 240))], thousand)
    assert not food
    assert staff["share"].base == 60


def test_a_check_is_found_in_the_row_that_it_was_drawn_from():
    reviews = table(["Good", "Good", "Good", "Poor"], bad=[None, "Dear", None, None])
    labels = [Label("Good", (), row=2), Label("Dear", (), row=1), Label("Good", (), row=1)]
    assert rows_of(labels, reviews) == [1, 2]


def test_in_a_new_export_a_check_is_found_by_its_text():
    reviews = table(["New", "good!", "Fine  bed", "Good", "Nice"], bad=[None, None, None, None, "Loud"])
    labels = [Label("Good", (), row=0), Label("Good", (), row=7), Label("fine bed.", ()), Label("Nice\nLoud", ())]
    assert rows_of(labels, reviews) == [1, 2, 3, 4]


def test_a_few_missing_checks_bring_a_warning_and_many_a_refusal(thousand):
    with notes.collect_warnings() as warnings:
        assert rows_of(labelled([*range(9), 5000]), thousand) == list(range(9))
    assert "1 of the 10 checks" in warnings[0]
    with pytest.raises(AspectraError, match=r"5 of the 10 checks .* not among these reviews"):
        rows_of(labelled(range(895, 905)), thousand)


def test_segments_and_taught_texts_are_no_checks():
    with pytest.raises(AspectraError, match="parts of reviews"):
        checks_of([Label("Good food", ("food",), review="Good food, rude staff")], "checks.csv")
    with pytest.raises(AspectraError, match="was taught most"):
        checks_of([Label("Good food", ("food",))], "checks.csv", [key_of("good food")])
