"""What a fitted model reads in sentences that are in none of the lessons. All are model-written."""

from pathlib import Path

import polars as pl
import pytest

import aspectra

ASPECTS = {
    "food": ["food", "dish", "delicious", "taste", "menu"],
    "service": ["service", "waiter", "staff", "friendly", "rude"],
    "price": ["price", "expensive", "cheap", "bill", "value"],
    "parking": {"description": "where to leave the car"},
    "suggestions": ["should", "need to", "please", "wish"],
}
VERDICTS = {
    "Superb food at outrageous prices": {"food": "positive", "price": "negative"},
    "The risotto was like chewing a sandal": {"food": "negative"},
    "Nobody came to take our order for forty minutes": {"service": "negative"},
    "We circled the block for ages and found no space for the car": {"parking": "negative"},
}
OPINIONS = {
    "Superb food at outrageous prices": {"food": "Superb", "price": "outrageous"},
    "<b>Honestly</b> the waiter wasn't polite.": {"service": "wasn't polite"},
}
INTENTS = {
    "It would help if the terrace had a few heaters": "request",
    "We won't be eating here again": "leaving",
    "We left at ten to catch the ferry": None,
    "The gravy was lumpy": None,
}
TERMS = {
    "Snooty sommelier and a grubby tablecloth.": ["sommelier", "tablecloth"],
    "We adored the pumpkin ravioli.": ["pumpkin ravioli"],
    "Our check-out was slow": ["check-out"],
    "My wife and I came last Tuesday.": [],
}
WISHES = ["Please fix the door", "They should repaint the stairs", "I wish the lift ran", "You need to air the hall"]


@pytest.fixture(scope="module")
def model(demo_texts):
    return aspectra.fit([*VERDICTS, *OPINIONS, *INTENTS, *WISHES, *demo_texts[:60]], ASPECTS)


def by_aspect(table, column):
    return dict(table.select("aspect", column).rows())


def test_none_of_these_sentences_was_taught(request):
    folders = request.config.rootpath / "lessons", Path(aspectra.__file__).parent / "text/examples"
    lessons = pl.Series([path.read_text("utf-8") for folder in folders for path in folder.rglob("*.t[sx][vt]")])
    taught = lessons.str.replace_all(r"\|\d+|[\[\]{}]", "").str.to_lowercase()
    assert len(taught) > 80
    assert not taught.str.contains_any([text.lower().strip(".") for text in VERDICTS | INTENTS | TERMS]).any()


@pytest.mark.parametrize(("text", "wanted"), VERDICTS.items())
def test_each_aspect_has_its_own_sentiment_also_where_it_is_only_implied(model, text, wanted):
    assert by_aspect(model.analyze([text]).mentions, "sentiment") == wanted


def test_each_term_has_its_own_sentiment_and_opinion(model):
    terms = model.analyze(["Superb food at outrageous prices"]).terms
    assert terms.select("term", "aspect", "sentiment", "opinion").rows() == [
        ("food", "food", "positive", "Superb"),
        ("prices", "price", "negative", "outrageous"),
    ]


@pytest.mark.parametrize(("text", "wanted"), OPINIONS.items())
def test_the_opinion_is_the_words_that_judge_with_their_place_in_the_cell(model, text, wanted):
    mentions = model.analyze([text]).mentions
    assert by_aspect(mentions, "opinion") == wanted
    assert [text[a:b] for a, b in mentions["opinion_start", "opinion_end"].rows()] == mentions["opinion"].to_list()


def test_a_plain_fact_is_neutral_and_has_no_opinion_unless_it_stands_under_a_heading(model):
    text = "The menu lists six starters"
    found = model.analyze({"t": [text], "p": [text], "c": [text]}, text="t", pros="p", cons="c").mentions
    assert dict(found["column", "sentiment"].rows()) == {"t": "neutral", "p": "positive", "c": "negative"}
    assert found.filter(column="t")["opinion"].is_null().all()


def test_requests_and_leavers_are_marked(model):
    assert model.analyze(list(INTENTS)).reviews["intents"].to_list() == list(INTENTS.values())


@pytest.mark.parametrize(("text", "wanted"), TERMS.items())
def test_terms_are_whole_phrases_without_opinion_words(model, text, wanted):
    assert model.analyze([text]).terms["term"].to_list() == wanted


def test_an_aspect_that_is_a_wording_and_no_topic_is_found_wherever_its_seeds_stand(model):
    assert model.analyze(WISHES).reviews["sentiment_suggestions"].null_count() == 0


def test_an_aspect_with_only_a_description_is_kept_in_a_stored_model(model, tmp_path):
    model.save(tmp_path / "model")
    assert (
        aspectra.load(tmp_path / "model")
        .analyze(list(VERDICTS))
        .mentions.equals(model.analyze(list(VERDICTS)).mentions)
    )


def test_a_sentence_far_longer_than_the_window_is_read_to_its_end(model):
    text = "we sat down, and we had a look round, " * 60 + "but the waiter was obnoxious"
    assert model.analyze([text]).mentions["aspect", "sentiment", "opinion"].row(-1) == (
        "service",
        "negative",
        "obnoxious",
    )


def test_plain_words_outweigh_a_heading_and_a_polite_request_is_a_complaint(model):
    found = model.analyze({"c": ["I loved everything about the food"]}, cons="c").mentions
    assert by_aspect(found, "sentiment") == {"food": "positive"}
    found = model.analyze(["Kindly improve your service."]).mentions.filter(aspect="service")
    assert found["sentiment", "intent"].rows() == [("negative", "request")]
