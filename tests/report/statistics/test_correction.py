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


def corrected(labels, reviews, **more):
    subjects = subjects_of(LAYOUT)
    checks = replace(checks_of(labels, "checks.csv"), **more)
    corrector = Corrector(Evidence(match_checks(checks, [reviews], LAYOUT)), LAYOUT, subjects)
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
    """Each count is the checked reviews that are so, and the unchecked 180 and 660 times their shrunk rates.

    The reading is worth 2 checks of the counted reviews, 55% right, and 15 of the others, which hide the other 45%.
    """
    found = labelled(range(10), food="negative") + labelled(range(10, 20), food="positive")
    others = labelled(range(200, 204), food="negative") + labelled(range(204, 240))
    result, food, staff = corrected(found + others, thousand)
    missed = 660 * (15 * 0.45 * 200 / 700 + 4) / (15 + 40)
    assert food["share"].value == pytest.approx((24 + 180 * (1.1 + 20) / 22 + missed) / 1000)
    assert food["complaint_share"].value == pytest.approx((14 + 180 * (1.1 + 10) / 22 + missed) / 1000)
    assert (result.checked, result.agreement["complaint_share"]) == (60, (14, 20, 10))
    assert not staff  # no check bears on it


def test_labels_without_a_sentiment_correct_only_the_mentions(thousand):
    _, food, _ = corrected(labelled(range(20), food=None) + labelled(range(200, 240)), thousand)
    assert list(food) == ["share"]


def test_a_few_labels_without_a_sentiment_widen_the_range(thousand):
    rest = labelled(range(2, 20), food="negative") + labelled(range(200, 240))
    sure, unsure = (corrected(labelled(range(2), food=one) + rest, thousand)[1] for one in ("negative", None))
    assert unsure["complaint_share"].value == sure["complaint_share"].value
    assert unsure["complaint_share"].low < sure["complaint_share"].low


def test_checks_that_are_older_than_an_aspect_do_not_correct_it(thousand):
    _, food, staff = corrected(
        [replace(one, among=("staff",)) for one in labelled(range(180, 240), staff=None)], thousand
    )
    assert not food
    assert staff["share"].answers == 60


def test_reviews_that_a_teacher_has_settled_count_as_they_stand(thousand):
    """The checks find half of the counted reviews wrong, but they stand only for the 20 that are not settled."""
    labels = labelled(range(180, 190), food="negative") + labelled(range(190, 240))
    result, food, _ = corrected(labels, thousand, by="model", settled=[*range(180), *range(240, 900)])
    assert food["share"].value == pytest.approx(0.19)
    assert (food["share"].low, food["share"].high) == pytest.approx((0.16, 0.225), abs=0.005)  # a model misreads too
    assert (result.by, food["share"].checked_by) == ("model", "model")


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
