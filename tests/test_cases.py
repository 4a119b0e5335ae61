"""Inputs that break tools of this kind, through the public API and in both engines. All are model-written.

The ways of saving a file are in tests/inputs, and the text of a user in a terminal is in test_commands.py.
"""

import logging
from datetime import date

import polars as pl
import pytest

import aspectra
from aspectra import AspectraError

ASPECTS = {
    "screen": ["screen", "display"],
    "keyboard": ["keyboard"],
    "battery": ["battery", "charg*"],
    "parking": ["parking"],
    "pay": ["pay", "salary"],
    "shifts": ["shifts", "hours"],
    "managers": ["managers", "boss"],
    "network": ["wi-fi"],
    "wireless": ["WiFi"],
    "support": ["customer service"],
    "delivery": ["deliver*"],
    "code": ["c++"],
    "opening": ["24/7"],
    "drinks": ["bar"],
    "breakfast": ["breakfast", "coffee"],
    "swimming": ["natatorium", "swimming"],
}
SEEDED = [
    ("The Wi-Fi drops", "network", "wi-fi"),
    ("The wifi drops", "network", "wi-fi"),
    ("The wi-fi drops", "wireless", "WiFi"),
    ("The WIFI drops", "wireless", "WiFi"),
    ("Customer service never answered", "support", "customer service"),
    ("It was delivered late", "delivery", "deliver*"),
    ("The delivery was late", "delivery", "deliver*"),
    ("It compiles C++ quickly", "code", "c++"),
    ("It is open 24/7", "opening", "24/7"),
    ("The bar shuts early", "drinks", "bar"),
]
NEAR_MISSES = ["It barely works", "Every customer liked the service", "I write C", "Open 24 of 7"]
LAPTOP = [
    "The screen is sharp but the screen hinge creaks",
    "Lovely keyboard, dreadful battery",
    "The battery has yet to let me down",
    "If only the battery held up past lunch",
    'It has a 13" screen. It weighs 1.2 kg (approx.). Dr. Lee likes it',
    "good pay  flexible shifts  rude managers",
]
TO_LEARN_FROM = [
    "Bright display, though the screen picks up fingerprints.",
    "My screen flickers after an hour.",
    "Typing on this keyboard is a pleasure.",
    "Two keys on the keyboard stopped working.",
    "Battery life is excellent, and it charges in an hour.",
    "After a month the battery would not hold a charge.",
    "The pay is low for the hours that we work.",
    "A fair salary, paid on time.",
    "Night shifts are handed out unfairly.",
    "My boss listens, and the other managers are kind too.",
    "Managers never say thank you.",
    "There is plenty of parking behind the building.",
    "Our parcel was delivered to the wrong house.",
    "I rang customer service and got help at once.",
]
GERMAN = [
    "Das Zimmer war sehr sauber, aber das Personal war unfreundlich.",
    "Wir haben auf dem Bett gut geschlafen und die Lage ist ruhig.",
    "Die Mitarbeiter an der Rezeption sind nicht hilfsbereit.",
]


@pytest.fixture(scope="module", params=["encoder", "fast"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def fit(engine):
    def fit(reviews, aspects, **options):
        return aspectra.fit(reviews, aspects, engine=engine, sentiment_model="none", **options)

    return fit


@pytest.fixture(scope="module")
def model(engine, demo_texts):
    """It has seen none of the sentences that it is tested on."""
    return aspectra.fit([*TO_LEARN_FROM, *demo_texts[:30]], ASPECTS, engine=engine)


def segments(result):
    return result.mentions.unique(["row", "column", "start"], maintain_order=True)


def sentiments(result):
    return dict(result.mentions.drop_nulls("seeds").select("aspect", "sentiment").rows())


def warnings(caplog):
    return [record.message for record in caplog.records if record.levelno == logging.WARNING]


def test_a_complaint_after_3000_words_without_a_full_stop_is_found(model):
    text = "we went there and then we came back again " * 334 + "the battery is terrible"
    found = model.analyze([text]).mentions.filter(aspect="battery")
    assert found.select("end", "sentiment").rows() == [(len(text), "negative")]


def test_a_word_that_stands_twice_gives_two_terms(model):
    terms = model.analyze([LAPTOP[0]]).terms.filter(pl.col("term").str.contains("screen"))
    assert terms.select("start", "aspect").rows() == [(4, "screen"), (28, "screen")]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Lovely keyboard, dreadful battery", {"keyboard": "positive", "battery": "negative"}),
        ("The battery has yet to let me down", {"battery": "positive"}),
        ("If only the battery held up past lunch", {"battery": "negative"}),
        ("good pay  flexible shifts  rude managers", {"pay": "positive", "shifts": "positive", "managers": "negative"}),
    ],
)
def test_sentiment_follows_the_clause_and_its_sense(model, text, wanted):
    assert sentiments(model.analyze([text])) == wanted


def test_inches_decimals_and_abbreviations_end_no_sentence(model):
    found = segments(model.analyze([LAPTOP[4]]))
    assert found["text"].to_list() == ['It has a 13" screen.', "It weighs 1.2 kg (approx.).", "Dr. Lee likes it"]


def test_sentiment_of_plain_facts_is_not_negative(model):
    assert "negative" not in model.analyze([LAPTOP[4]]).mentions["sentiment"]


@pytest.mark.parametrize(
    "form", ["{}\n{}\n{}", "- {}\r\n- {}\r\n- {}", "• {} • {} • {}", "1. {}\n2. {}\n3. {}", "{}  {}  {}"]
)
def test_each_point_of_a_list_is_a_segment(model, form):
    result = model.analyze([form.format("good pay", "flexible shifts", "rude managers")])
    seeded = result.mentions.drop_nulls("seeds")
    assert seeded["aspect"].to_list() == ["pay", "shifts", "managers"]
    assert seeded["start"].to_list() == segments(result)["start"].to_list()


def test_under_cons_a_bare_word_is_a_complaint_and_none_is_not(model):
    answers = ["parking", "none", "no complaints", "None.", "No complaints at all!", "nothing so far"]
    found = segments(model.analyze({"cons": answers}, cons="cons"))
    assert found["sentiment"].to_list() == ["negative"] + ["neutral"] * 5
    assert found["aspect"].to_list() == ["parking"] + ["general"] * 5


@pytest.mark.parametrize("title", ["The battery is dreadful", "The battery is drea...", "The battery is dreadful."])
@pytest.mark.parametrize("columns", [["title", "text"], ["text", "title"]])
def test_a_title_that_repeats_its_text_is_counted_once(model, title, columns):
    result = model.analyze({"title": [title], "text": ["The battery is dreadful. I sent it back."]}, text=columns)
    assert result.mentions.filter(aspect="battery")["column"].to_list() == ["text"]
    assert result.terms["term"].to_list().count("battery") == 1


@pytest.mark.parametrize(
    "text",
    [
        "<p>The <b>keyboard</b> is lovely.</p><p>The battery is awful.</p>",
        "The&nbsp;keyboard is lovely.<br/>The battery is &quot;awful&quot;.",
        "😀 The keyboard is lovely 👍🏽. The battery is awful 😡",
        "The ke\u0301yboard is lovely. The batte\u0301ry is awful.",
        "The\u00a0keyboard\u00a0is lovely. The bat\u200btery is awful.",
        "The keyboard is lovely.The battery is awful.",
        "the keyboard is lovely.the battery is awful",
    ],
)
def test_markup_and_odd_characters_are_read_as_a_person_would(model, text):
    result = model.analyze([text])
    assert result.mentions.select("aspect", "sentiment", "seeds").rows() == [
        ("keyboard", "positive", "keyboard"),
        ("battery", "negative", "battery"),
    ]
    assert result.terms["aspect"].to_list() == ["keyboard", "battery"]
    for table, name in ((result.mentions, "text"), (result.terms, "term")):
        assert [text[start:end] for start, end in table.select("start", "end").rows()] == table[name].to_list()


def test_chinese_parts_and_matches_without_spaces(fit):
    texts = ["屏幕很好，但是电池不耐用。"]
    model = fit(texts, {"屏幕": ["屏幕"], "电池": ["电池"]}, language="zh")
    assert model.analyze(texts).mentions.drop_nulls("seeds").select("text", "seeds").rows() == [
        ("屏幕很好，", "屏幕"),
        ("但是电池不耐用。", "电池"),
    ]


def test_turkish_seeds_match_across_case_and_offsets_do_not_shift(fit):
    texts = ["İYİ BİR OTEL. ISLAK HAVLU.", "iyi bir otel. ıslak havlu."]
    model = fit(texts, {"kalite": ["İYİ"], "nem": ["ıslak"]}, language="tr")
    found = model.analyze(texts).mentions.drop_nulls("seeds")
    assert found.select("start", "end", "seeds").rows() == [(0, 13, "İYİ"), (14, 26, "ıslak")] * 2


@pytest.mark.parametrize(
    ("language", "text", "praised", "blamed"),
    [
        ("de", GERMAN[0], "Zimmer", "Personal"),
        ("tr", "Oda çok temizdi ama personel çok kabaydı.", "oda", "personel"),
        ("zh", "屏幕很好，但是电池不耐用。", "屏幕", "电池"),
    ],
)
def test_sentiment_and_aspects_in_another_language(language, text, praised, blamed):
    model = aspectra.fit([text], {praised: [praised], blamed: [blamed]}, language=language)
    assert model.analyze([text]).mentions.select("aspect", "sentiment").rows() == [
        (praised, "positive"),
        (blamed, "negative"),
    ]


def test_a_cell_that_says_nothing_keeps_its_row_and_gets_no_aspect(model):
    texts = ["", None, "   ", "N/A", "null", "5", "-", "4.5", "n/a.", "NaN", "#N/A"]
    result = model.analyze(texts)
    assert result.reviews["text"].to_list() == [text or None for text in texts]
    assert set(result.mentions.select("aspect", "sentiment").rows()) == {("general", "neutral")}
    assert result.terms.is_empty()


def test_the_same_review_twice_gives_two_rows_with_the_same_result(model):
    result = model.analyze([LAPTOP[1], LAPTOP[2], LAPTOP[1]])
    for table in (result.reviews, result.mentions, result.terms):
        assert table.filter(row=0).drop("row").rows() == table.filter(row=2).drop("row").rows() != []


@pytest.mark.parametrize("unit", [".", "(", "a", ". ", "()", "ab"])
def test_100_000_of_one_thing_are_read_to_the_end(model, unit):
    """Quadratic work would not end in any time that a test run has."""
    text = unit * (100_000 // len(unit)) + "\nThe battery is awful"
    assert model.analyze([text]).mentions.select("end", "aspect").row(-1) == (len(text), "battery")


def test_german_gets_a_warning_from_an_english_model_that_names_the_flag(model, caplog):
    caplog.clear()
    model.analyze(GERMAN)
    assert sum("--language de" in warning for warning in warnings(caplog)) == 1


def test_an_absent_seed_is_named_and_its_aspect_is_found_by_meaning(fit, demo_texts, caplog):
    texts = ["The food was excellent", "Delicious pasta and desserts", *demo_texts]
    model = fit(texts, {"food": ["cuisine"], "staff": ["staff"]})
    assert sum("'cuisine'" in warning and "'staff'" not in warning for warning in warnings(caplog)) == 1
    assert model.analyze(texts[:2]).reviews["sentiment_food"].null_count() == 0


def test_each_seed_matches_as_typed_and_nothing_else(model):
    found = model.analyze([text for text, _, _ in SEEDED]).mentions.select("text", "aspect", "seeds").rows()
    assert set(SEEDED) <= set(found)
    assert model.analyze(NEAR_MISSES).mentions["seeds"].drop_nulls().to_list() == []


def test_either_aspect_of_a_shared_seed_can_win(fit, demo_texts):
    texts = ["The pasta came cold", "The radiator stayed cold", "Cold pizza", "Cold air from the window"]
    texts += ["Tasty pizza", "The pasta was tasty", "Good soup and pasta", "We had soup and then pizza"]
    texts += ["The bedroom radiator leaks", "No heating, and the window let the air in", *demo_texts[:30]]
    model = fit(texts, {"food": ["cold", "soup", "tasty"], "heating": ["cold", "bedroom", "heating"]})
    assert segments(model.analyze(texts[:2]))["aspect"].to_list() == ["food", "heating"]


def test_one_aspect_with_one_seed_is_enough(fit, demo_texts):
    model = fit(demo_texts[:30], {"breakfast": ["breakfast"]})
    found = model.analyze(["Breakfast was lovely", "The lift was out of order"]).mentions
    assert found["aspect"].to_list() == ["breakfast", "general"]


THINGS = """apple bicycle candle dentist elevator ferry garden hammer invoice jacket kettle ladder mirror napkin oven
piano quilt radio sofa taxi umbrella violin wallet yoghurt zipper airport balcony carpet doctor engine fountain guitar
helmet island jungle kitchen lawyer museum necklace orchestra passport rabbit sauna tent uniform vaccine window bakery
camera drum envelope fence glove harbour insurance keyboard library mattress newspaper printer"""


def test_60_aspects_are_told_apart(fit):
    things = THINGS.split()
    texts = [f"We did not like the {thing}" for thing in things]
    result = fit(texts, {thing: [thing] for thing in things}).analyze(texts)
    assert len(things) == 60
    assert result.mentions["aspect"].to_list() == things
    assert all(thing in result._repr_html_() for thing in things[::20])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("food: [pizza]\nroom: [bed]\nfood: [pasta]", "line 3: 'food' is also on line 1"),
        ("a: [b]\nfood:", "line 2: .*no seeds"),
    ],
)
def test_a_slip_in_the_aspects_file_is_named_with_its_line(tmp_path, content, message):
    (tmp_path / "aspects.yaml").write_text(content)
    with pytest.raises(AspectraError, match=message):
        aspectra.fit(LAPTOP, tmp_path / "aspects.yaml")


def test_three_reviews_and_loosely_typed_seeds_give_a_result_and_a_note(fit, tmp_path, caplog):
    (tmp_path / "aspects.yaml").write_text("food: pizza, pasta\nstaff:\n\t- waiter")
    texts = ["Great pizza", "The waiter was rude", "The pasta was awful"]
    result = fit(texts, tmp_path / "aspects.yaml").analyze(texts)
    assert result.mentions.select("aspect", "seeds").rows() == [
        ("food", "pizza"),
        ("staff", "waiter"),
        ("food", "pasta"),
    ]
    assert sum("little to learn from" in warning for warning in warnings(caplog)) == 1
    assert "little to learn from" in result._repr_html_()


def test_ids_and_columns_whose_names_are_taken_are_kept_unchanged(model, tmp_path):
    rows = [
        "id,note,note,row,battery,score_battery,text",
        "007,a,b,x,y,z,Awful battery",
        "12345678901234567890,,,,,,Fine",
    ]
    (tmp_path / "in.csv").write_text("\n".join(rows))
    model.analyze(tmp_path / "in.csv", id="id", by="row").save(tmp_path / "out")
    reviews = pl.read_csv(tmp_path / "out/reviews.csv", infer_schema=False)
    own = reviews.select("id", "note", "note_2", "row_2", "battery", "score_battery_2", "text")
    assert own.write_csv(include_header=False).splitlines() == rows[1:]
    assert reviews["row"].to_list() == ["0", "1"]
    assert pl.read_csv(tmp_path / "out/mentions.csv", infer_schema=False)["id"].unique().sort().equals(own["id"])


def test_ratings_and_dates_are_read_as_people_write_them(model, caplog):
    table = {
        "text": ["Awful battery"] * 5,
        "stars": ["4,5", "4/5", "4.0 out of 5 stars", "Like", "Like"],
        "when": ["9 September 2020", "7. Januar 2026", "5/25/2019 15:54", "1600000000", "43831"],
    }
    reviews = model.analyze(table, rating="stars", date="when").reviews
    assert reviews["parsed_rating"].to_list() == [4.5, 4, 4, None, None]
    days = [date(2020, 9, 9), date(2026, 1, 7), date(2019, 5, 25), date(2020, 9, 13), date(2020, 1, 1)]
    assert reviews["parsed_date"].to_list() == days
    (warning,) = warnings(caplog)
    assert "2 could not be read, such as 'Like'" in warning


@pytest.mark.parametrize(
    ("stars", "is_a_scale"),
    [([1, 5, 2, 4] * 100, True), ([1, 5, 2, 4] * 50 + [2, 10, 3, 8] * 50, False), ([0, 1, 0, 2] * 100, False)],
    ids=["one scale", "5 and then 10 points", "codes"],
)
def test_no_finding_is_built_on_ratings_that_are_no_one_scale(model, stars, is_a_scale, caplog):
    texts = ["Awful battery", "Lovely battery", "Awful battery", "That was on a Monday"] * 100
    summary = model.analyze({"text": texts, "stars": stars}, rating="stars").summary
    assert len(warnings(caplog)) == (not is_a_scale)
    assert summary["measure"].str.contains("rating|star").any() == is_a_scale
