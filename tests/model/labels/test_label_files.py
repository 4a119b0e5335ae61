from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base import notes
from aspectra.base.reasons import Reason
from aspectra.errors import AspectraError
from aspectra.model.labels.files import read_drawn, read_labels, write_labels
from aspectra.model.labels.label import Label, Labels, Quote, key_of

NAMES = ["breakfast", "noise", "price", "room", "wifi"]
REVIEW = "The bed was comfortable, but the wifi kept dropping."
FIRST_FORMAT = [
    Label("The bed was comfortable", ("room",), "positive", REVIEW),
    Label("but the wifi kept dropping.", ("wifi",), "negative", REVIEW),
    Label("Too dear for such a small room", ("price", "room"), "negative", heading="cons"),
    Label("We stayed two nights.", (), "neutral"),
    Label("Good coffee, stale bread", ("breakfast",), "mixed"),
    Label("- noisy corridor", ("noise",)),
]


def read(tmp_path, content, names=NAMES):
    (tmp_path / "labels.csv").write_text(content, "utf-8")
    return list(read_labels(tmp_path / "labels.csv", names))


@pytest.mark.parametrize("name", ["labels-v1.csv", "labels-v1.xlsx"])
def test_the_first_format_is_still_read(name):
    assert list(read_labels(Path(__file__).with_name(name), NAMES)) == FIRST_FORMAT


def test_the_keys_that_models_store_do_not_change():
    """The start of the SHA-256 of "abc", from the standard."""
    assert key_of(" A b<br>C! ") == "ba7816bf8f01cfea"


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_labels_come_back_as_they_were_written(tmp_path, ending):
    labels = [*FIRST_FORMAT, Label("=1+1", ("007",)), Label('two\nlines, "quoted"', ("a, b", "room"))]
    write_labels(tmp_path / f"labels{ending}", Labels(labels))
    assert list(read_labels(tmp_path / f"labels{ending}", [*NAMES, "007", "a, b"])) == labels


@settings(max_examples=30)
@given(st.lists(st.text("aé电=+-@'\",;\t\n 1", min_size=1).filter(str.strip), min_size=1, max_size=4))
def test_any_text_keeps_its_key_through_a_file(tmp_path_factory, texts):
    labels, path = Labels(Label(text, ("room",)) for text in texts), tmp_path_factory.mktemp("labels") / "a.csv"
    write_labels(path, labels)
    assert read_labels(path, NAMES).keys == labels.keys


def test_cells_are_read_as_people_type_them(tmp_path):
    labels = read(tmp_path, 'Text,Aspect,Sentiment\none,"Room, ＷＩＦＩ ",Pos\ntwo,none,\nthree,,NEUTRAL.\n')
    assert labels == [Label("one", ("room", "wifi"), "positive"), Label("two", ()), Label("three", (), "neutral")]


def test_rows_of_one_text_are_joined_with_a_warning(tmp_path):
    with notes.collect_warnings() as warnings:
        labels = read(tmp_path, "text,aspects,sentiment\nSame text,room,positive\nsame text.,price,negative\n")
    assert [(label.text, label.sentiment) for label in labels] == [("Same text", "mixed")]
    assert labels[0].said == [("price", "negative"), ("room", "positive")]
    assert "several rows" in warnings[0]


@pytest.mark.parametrize(
    "cells",
    [
        "room: positive; price: negative,",
        '"Room (pos), price (NEG)",',
        "room +; price-,",
        "room; price=negative,positive",
        "room;price,price: negative; room: positive",
    ],
)
def test_each_aspect_may_have_its_own_sentiment(tmp_path, cells):
    (label,) = read(tmp_path, f"text,aspects,sentiment\nfine but dear,{cells}\n")
    assert label.said == [("price", "negative"), ("room", "positive")]


def test_a_name_that_ends_like_a_sentiment_stays_whole(tmp_path):
    (label,) = read(
        tmp_path, "text,aspects\nhard,c++; note: positive; c++: negative\n", ["c+", "c++", "note: positive"]
    )
    assert label.said == [("c++", "negative"), ("note: positive", None)]


def test_a_mixed_text_does_not_say_which_aspect_is_praised(tmp_path):
    several, one = read(tmp_path, "text,aspects,sentiment\na,room;price,positive;negative\nb,room,mixed\n")
    assert (several.sentiment, several.sentiment_of("room"), one.sentiment_of("room")) == ("mixed", None, "mixed")


def test_a_label_says_nothing_of_an_aspect_that_came_later(tmp_path):
    old, new = read(tmp_path, "text,aspects,among\na,room,room;price;deleted\nb,room,\n")
    assert [old.judges(name) for name in ("room", "price", "wifi")] == [True, True, False]
    assert new.judges("wifi")


def test_sentiments_and_choices_follow_a_new_name():
    label = Label("a", (), among=("noise", "price", "room")).feeling([("room", "positive"), ("price", "negative")])
    assert label.renamed({"room": "bed", "price": None}) == Label("a", ("bed",), "positive", among=("bed", "noise"))


@settings(max_examples=40)
@given(
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from([None, "positive", "negative", "neutral", "mixed"])),
    st.none() | st.sets(st.sampled_from(NAMES)),
)
def test_any_sentiments_and_choices_come_back(tmp_path_factory, said, among):
    path = tmp_path_factory.mktemp("labels") / "a.csv"
    write_labels(path, [Label("a", (), among=None if among is None else tuple(among)).feeling(said.items())])
    (label,) = read_labels(path, NAMES)
    assert {aspect: label.sentiment_of(aspect) for aspect in label.aspects} == said
    assert label.among == (None if among is None else tuple(sorted(among)))


def test_a_drawn_row_keeps_its_number_however_a_spreadsheet_formats_it(tmp_path):
    (tmp_path / "a.csv").write_text('text,aspects,row\na,room,1017\na,room,"1,017"\na,room,1.017\na,room,1017.0\n')
    assert [label.row for label in read_drawn(tmp_path / "a.csv", NAMES)] == [1017] * 4


def test_many_empty_cells_at_the_end_bring_a_warning(tmp_path):
    with notes.collect_warnings() as warnings:
        read(tmp_path, "text,aspects\nfirst,room\n" + "".join(f"text {number},\n" for number in range(20)))
    assert "not labelled yet" in warnings[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,aspects\nfine,room\nbad,brekfast\n", r"'bad'.*no aspect 'brekfast'. Did you mean 'breakfast'"),
        ("text,aspects,sentiment\nfine,room,great\n", "no sentiment 'great'"),
        ("text,aspects\nfine,room: great\n", "no sentiment 'great'"),
        ("text,aspects\nfine,rom: positive\n", "no aspect 'rom'. Did you mean 'room'"),
        ("text,topic\nfine,room\n", "no column 'aspects'"),
        ("text,aspects\nfine,?\n", "no labels yet"),
        ("text,aspects\nfine,room\n,room\n", "`text` is empty"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, message):
    with pytest.raises(AspectraError, match=message):
        read(tmp_path, content)


SLOW, COLD = "The wifi is slow, or drops", "Breakfast: served cold"
REASONS = [Reason(SLOW), Reason(COLD, includes=(Reason("Cold eggs"),))]


def test_a_file_of_reasons_alone_says_nothing_of_aspects(tmp_path):
    rows = f'Text,Reasons\na,"{SLOW.lower()}.;cold eggs"\nb,None\nc,\nd,?\nb,{COLD}\ne,none\n'
    (tmp_path / "labels.csv").write_text(rows, "utf-8")
    labels = list(read_labels(tmp_path / "labels.csv", NAMES, REASONS))
    assert {label.text: label.reasons for label in labels} == {"a": (COLD, SLOW), "b": (COLD,), "e": ()}
    assert not any(label.judges(name) for label in labels for name in NAMES)


def test_an_unknown_reason_is_named_with_the_nearest(tmp_path):
    (tmp_path / "labels.csv").write_text("text,reasons\na,The wifi is slow\n", "utf-8")
    with pytest.raises(AspectraError, match=f"row 2 .* Did you mean '{SLOW}'"):
        read_labels(tmp_path / "labels.csv", NAMES, REASONS)


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_reasons_and_their_quotes_come_back_as_they_were_written(tmp_path, ending):
    quotes = (Quote("wifi; kept dropping", "wifi", "negative", SLOW), Quote("bed", "room", "positive"))
    labels = [
        Label(REVIEW, ("room", "wifi"), reasons=(SLOW,), leaving=True, quotes=quotes),
        Label("Fine", (), "positive", reasons=(), leaving=False),
        Label("Cold eggs", (), among=(), reasons=(COLD,)),
        Label("A room", ("room",)),
    ]
    write_labels(tmp_path / f"labels{ending}", labels)
    assert list(read_labels(tmp_path / f"labels{ending}", NAMES, REASONS)) == labels
