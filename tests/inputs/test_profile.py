import random
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base.notes import collect_warnings
from aspectra.base.tables import Columns
from aspectra.errors import AspectraError
from aspectra.inputs import open_reviews, profile_input, reservoir

TEXTS = [f"The room number {n} was clean" for n in range(30)]


def look(table, **flags):
    """The profile, its warnings, and the parsed ratings and dates."""
    rows = len(next(iter(table.values())))
    source = open_reviews(table if "text" in table else table | {"text": ["Good food"] * rows})
    with collect_warnings() as warnings:
        found = profile_input(source, **flags)
    ratings = [value for batch in source.batches() for value in found.ratings(batch.cells, batch.source)]
    dates = [value for batch in source.batches() for value in found.dates(batch.cells, batch.source)]
    return found, warnings, ratings, dates


def draw(values, count):
    return random.Random(count).choices(values, k=count)


def test_named_columns_match_whatever_their_case():
    table = {"ID": ["1"], "Good": ["pay"], "Bad": ["hours"], "Shop": ["x"], "shop": ["y"]}
    found = profile_input(open_reviews(table), pros=["good "], cons="BAD", id="id", by=["shop"])
    assert found.columns == Columns(pros=("Good",), cons=("Bad",), id="ID", by=("shop",))
    assert (found.rows, found.characters) == (1, 8)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"text": ["reveiw"]}, "--text. Did you mean 'review'. The columns are 'review', 'A', 'a', 'Ab', 'aB'"),
        ({"by": ["ab"]}, "exact case"),
        ({"text": ["review"], "cons": ["review"]}, "two of"),
        ({"date_order": "ymd"}, "--date-order"),
        ({"rating": "a", "rating_scale": "5-5"}, "like 1-5"),
        ({"rating_scale": "1-5"}, "--rating"),
    ],
)
def test_a_wrong_flag_is_named(flags, message):
    with pytest.raises(AspectraError, match=message):
        profile_input(open_reviews(dict.fromkeys(["review", "A", "a", "Ab", "aB"], ("Good food",))), **flags)


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ({"about": ["A long description of the one product " * 9] * 30, "Q7": TEXTS}, ("Q7",)),
        ({"owner_response": [text * 3 for text in TEXTS], "reviewText": TEXTS}, ("reviewText",)),
        ({"a": [f"https://example.com/{'x' * 90}{n}" for n in range(30)], "b": TEXTS}, ("b",)),
        ({"a": [f"user{n}" for n in range(30)], "b": [f"屏幕很好{n}" for n in range(30)]}, ("b",)),
        ({"shop": ["High Street"] * 6030, "b": [None] * 6000 + TEXTS}, ("b",)),
        ({"Q2": TEXTS, "Q2 - Topics": [f"Rooms and beds,Front desk staff,{n}" * 2 for n in range(30)]}, ("Q2",)),
        ({"Title": TEXTS, "Pros": TEXTS, "Cons": TEXTS, "pros_count": ["1"] * 30}, ("Pros", "Cons")),
    ],
)
def test_the_text_is_guessed_and_named(table, text):
    found = profile_input(open_reviews(table))
    assert (found.columns.all_text, found.columns.guessed, tuple(found.account.columns)) == (text, ("text",), text)


@pytest.mark.parametrize(
    ("name", "other", "cells"),
    [
        ("review", "review_id", [f"R{n}x" for n in range(30)]),
        ("review", "Review ref", [f"R{n}x" for n in range(30)]),
        ("Q7", "key", [f"R{n}x" for n in range(30)]),
        ("Any other comments?", "branch", ["Harbour", "Old Town Square"] * 15),
        ("review", "hotel", [f"The Grand Hotel {n}" for n in range(30)]),
    ],
)
def test_no_other_column_stands_in_for_an_empty_text_column(name, other, cells):
    with pytest.raises(AspectraError, match=f"no text in '{name[:9]}"):
        profile_input(open_reviews({other: cells, name: [None, " ", "N/A"] * 10}))


@pytest.mark.parametrize("table", [{"Q7": TEXTS}, {"Feedback": ["Slow", "Pricey"] * 15}])
def test_an_empty_column_of_comments_beside_the_text_does_no_harm(table):
    assert profile_input(open_reviews(table | {"Comments": [None] * 30})).columns.text == tuple(table)


def test_a_table_of_numbers_has_no_text_to_guess():
    with pytest.raises(AspectraError, match="--text"):
        profile_input(open_reviews({"a": [1], "b": [2]}))


def test_a_file_without_rows_is_refused_but_an_empty_list_is_not(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n")
    with pytest.raises(AspectraError, match="no rows"):
        profile_input(open_reviews(tmp_path / "a.csv"))
    assert profile_input(open_reviews([]), sample_rows=5).sample.shape == (0, 1)


def test_a_file_that_lacks_the_text_column_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("text\nGood food")
    (tmp_path / "b.csv").write_text("comment\nBad food")
    with collect_warnings() as warnings:
        profile_input(open_reviews(tmp_path), text=["text"])
    assert [warning.split(":")[0] for warning in warnings] == ["'b.csv'"]


def test_rating_and_date_are_guessed_only_where_clear():
    table = {"food_rating": ["1"], "Overall Rating": ["4"], "reply_date": ["2021-01-01"], "at": ["2020-01-02"]}
    found, _, ratings, dates = look(table)
    assert (found.columns.guessed, ratings, dates) == (("text", "date", "rating"), [4.0], [date(2020, 1, 2)])
    found, _, ratings, dates = look({"stars": ["4"], "rating": ["2"], "time": ["soon"]})
    assert (found.columns.guessed, ratings, dates) == (("text",), [None], [None])


def test_the_sample_is_uniform_shuffled_and_repeatable():
    source = open_reviews([str(n) for n in range(40_000)])
    first, again, other = (
        list(map(int, profile_input(source, sample_rows=2000, seed=seed).sample["text"])) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len(set(first)) == 2000
    for quarter in range(4):  # 500 are expected, and 125 in the sample's head; the bounds are four standard deviations
        assert 424 < sum(n // 10_000 == quarter for n in first) < 576
        assert 86 < sum(n // 10_000 == quarter for n in first[:500]) < 164


def test_the_sample_is_bounded_in_characters(monkeypatch):
    monkeypatch.setattr(reservoir, "MAX_CHARACTERS", 1000)
    sample = profile_input(open_reviews([f"{n:05}" for n in range(20_000)]), sample_rows=5000).sample["text"]
    assert len(sample) == 200
    assert 70 < (sample >= "10000").sum() < 130


def test_ratings_are_read_as_people_write_them():
    written = {"4,5": 4.5, " 4/5": 4, "4.0 out of 5 stars": 4, "Rated 3 out of 5": 3, "3,0 von 5 Sternen": 3}
    written |= {
        "★★☆☆☆": 2,
        "5 - Very good": 5,
        "Two stars": 2,
        "１": 1,
        "Like": None,
        "05-Apr": None,
        "#DIV/0!": None,
        "2.5E+00": 2.5,
        "": None,
    }
    found, warnings, ratings, _ = look({"r": list(written)}, rating="r")
    assert (ratings, found.columns.rating_scale) == (list(written.values()), (1, 5))
    assert len(warnings) == 1
    assert "3 could not be read, such as 'Like'" in warnings[0]


@pytest.mark.parametrize(
    ("values", "given_scale", "scale"),
    [
        (draw(range(11), 300), None, (0, 10)),
        (draw(range(1, 11), 300), None, (1, 10)),
        (sorted(draw(range(1, 11), 300)), None, (1, 10)),
        (draw(range(1, 8), 300), None, (1, 7)),
        (draw(range(20, 101), 300), None, (0, 100)),
        ([1, 2, 2], None, (1, 5)),
        (["2/10", "3/10"], None, (1, 10)),
        ([0, 3], "10", (0, 10)),
        ([0, 1], "0-1", (0, 1)),
        ([-2, 1], (-2, 2), (-2, 2)),
    ],
)
def test_the_scale_is_found_or_given(values, given_scale, scale):
    found, warnings, _, _ = look({"r": values}, rating="r", rating_scale=given_scale)
    assert (found.columns.rating_scale, warnings) == (scale, [])


@pytest.mark.parametrize("values", [[*draw(range(1, 6), 300), 9], [5, 2, 4, 1, 12]])
def test_a_stray_value_or_a_total_does_not_stretch_the_scale(values):
    found, warnings, ratings, _ = look({"r": values}, rating="r")
    assert (found.columns.rating_scale, ratings[-1]) == ((1, 5), None)
    assert "1 lie off the scale" in warnings[0]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (draw(range(3), 300), "no usual scale"),
        (draw([101, 205, 310], 300), "no usual scale"),
        (draw(range(1, 6), 200) + draw(range(1, 11), 100), "changes its scale"),
        (draw(range(1, 11), 100) + draw(range(1, 6), 200), "changes its scale"),
    ],
)
def test_ratings_on_no_one_scale_are_parsed_with_a_warning(values, message):
    found, warnings, ratings, _ = look({"r": values}, rating="r")
    assert found.columns.rating_scale is None
    assert None not in ratings
    assert [message in warning for warning in warnings] == [True]


def test_after_a_change_of_scale_by_date_only_the_larger_stretch_is_rated():
    ratings = [*draw(range(1, 6), 900), 9, *draw(range(1, 11), 59)]
    rows = [(rating, date(2020, 1, 1) + timedelta(days=day)) for day, rating in enumerate(ratings)]
    random.Random(0).shuffle(rows)
    found, warnings, parsed, _ = look(dict(zip(("rating", "date"), zip(*rows, strict=True), strict=True)))
    assert found.columns.rating_scale == (1, 5)
    assert parsed == [rating if day < date(2022, 6, 19) else None for rating, day in rows]
    assert "before 2022-06-19" in warnings[0]


def test_dates_are_read_as_exports_write_them():
    written = [
        *(
            "2020-08-19",
            "2020/8/19 23:59",
            "2020-08-19T23:30:00.123-07:00",
            "20200819",
            "19.08.20",
            "19/8/2020 3:54 PM",
        ),
        *("19 August 2020", "Aug 19th, 2020", "19-Aug-20", "Wed Aug 19 10:00:00 +0000 2020", "19. August 2020"),
        *("Reviewed in Spain on August 19, 2020", "19 de agosto de 2020", "19 ago 2020", "19 août 2020 à 10:30"),
        *("19 augustus 2020", "19 августа 2020 г.", "19 AĞUSTOS 2020", "2020年8月19日", "19AUG2020"),
        *("1597831200", "1597831200000", "1597831200.5", "44062", "44062.75"),
    ]
    _, warnings, _, dates = look({"d": written}, date="d")
    assert dict(zip(written, dates, strict=True)) == dict.fromkeys(written, date(2020, 8, 19))
    assert warnings == []


@pytest.mark.parametrize(
    "names",
    [
        "Jan Feb Mar Apr May Jun Jul Aug Sept Oct Nov Dec",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "januari februari mrt april mei juni juli augustus september oktober november december",
        "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
        "Ocak Şubat Mart NİSAN Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım ARALIK",
    ],
)
def test_every_month_is_known_by_name(names):
    assert look({"date": [f"7 {name} 2026" for name in names.split()]})[3] == [date(2026, m, 7) for m in range(1, 13)]


def test_what_is_no_date_is_counted_in_one_warning():
    written = ["2 years 11 months ago", "2020", "Q1 2020", "2021-02-30", "0000-00-00", "15:54", "May 2020"]
    _, warnings, _, dates = look({"d": written}, date="d")
    assert dates == [None] * 6 + [date(2020, 5, 1)]
    assert ["6 could not be read" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(("last", "first"), [("5/25/2019", date(2019, 1, 2)), ("25/5/2019", date(2019, 2, 1))])
def test_one_late_date_decides_the_order_for_the_whole_column(last, first):
    assert look({"date": ["1/2/2019"] * 6000 + [last]})[3][0] == first


@pytest.mark.parametrize("written", [["1/2/2019"], ["1/2/2019", "5/25/2019", "25/5/2019"]])
def test_an_open_order_asks_for_the_flag(written):
    with pytest.raises(AspectraError, match=r"--date-order dmy\|mdy"):
        look({"date": written}, date="date")
    found, warnings, _, _ = look({"date": written})
    assert found.columns.date is None
    assert "--date-order dmy|mdy" in warnings[0]
    assert look({"date": written}, date_order="mdy")[3][0] == date(2019, 1, 2)


pieces = st.sampled_from([*"0159/-.,: T²٣★年\n", "2020", "may", "ago", "out of", "99999999999"])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.lists(pieces, max_size=7).map("".join), min_size=20, max_size=40))
def test_any_cell_gives_a_plausible_value_or_none(written):
    _, _, ratings, dates = look({"x": written}, rating="x", rating_scale="0-10", date="x", date_order="dmy")
    assert len(ratings) == len(dates) == len(written)
    assert all(1900 <= day.year <= 2100 for day in dates if day)
    assert all(abs(rating) <= 1000 for rating in ratings if rating)
