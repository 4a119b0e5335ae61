"""The draft, on model-written reviews of a shoe shop, among which stand moods, stories, a firm and a person."""

from itertools import product

import pytest

import aspectra
from aspectra.base.reasons import read_reasons

OPENINGS = ("Sadly", "Unfortunately", "Honestly", "Annoyingly")
PROBLEMS = {
    "narrow": ["the shoes are too narrow", "they are far too narrow", "my pair was too narrow for my feet"],
    "wide": ["the shoes are too wide", "they are far too wide", "my pair was too wide for my feet"],
    "late": ["the delivery was late", "my parcel arrived a week late", "delivery was very late"],
    "rude": ["the staff were rude to me", "the cashier Maria Schneider was very rude", "the staff were rude"],
}
NO_PROBLEMS = [
    "I will never buy from Zorbix again",
    "I do not recommend Zorbix to anyone",
    "it was a terrible experience",
    "I am very disappointed with Zorbix",
    "I bought them for my wedding",
]


def sentences(tellings):
    return [f"{opening} {telling}." for opening, telling in product(OPENINGS, tellings)]


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    texts = [*(text for own in PROBLEMS.values() for text in sentences(own)), *sentences(NO_PROBLEMS)]
    model = aspectra.fit(texts, {"fit": ["fit", "size"], "delivery": ["delivery"], "staff": ["staff"]})
    model.analyze(texts).save(out := tmp_path_factory.mktemp("draft") / "out")
    return model, out / "reasons.yaml"


def test_each_problem_gets_one_entry_and_nothing_else_does(drafted):
    statements = [one.statement.lower() for one in read_reasons(drafted[1])]
    assert sorted(word for statement in statements for word in PROBLEMS if word in statement) == sorted(PROBLEMS)
    assert len(statements) == len(PROBLEMS)


def test_opposites_are_counted_apart_in_new_reviews(drafted):
    texts = ["These are much too narrow.", "These are much too wide.", "Never again."]
    narrow, wide, goodbye = drafted[0].analyze(texts).mentions.unique("row", maintain_order=True)["reason"]
    assert ("narrow" in narrow, "wide" in wide, goodbye) == (True, True, None)


def test_the_file_names_no_person_and_no_firm(drafted):
    text = drafted[1].read_text("utf-8").lower()
    assert "rude" in text
    assert not [name for name in ("maria", "schneider", "zorbix") if name in text]


def test_a_draft_in_another_language_is_in_that_language():
    tellings = ["die Lieferung dauert zu lange", "die Lieferung hat viel zu lange gedauert", "der Versand dauert ewig"]
    texts = [f"{opening}, {one}." for opening, one in product(("Schade", "Na ja", "Ehrlich", "Ärgerlich"), tellings)]
    model = aspectra.fit(texts, {"Lieferung": ["Lieferung", "Versand"]}, language="de")
    assert "Die Lieferung dauert zu lange" in model.reasons


@pytest.mark.parametrize("texts", [["Great."], ["The parcel came late and the box was crushed."] * 30])
def test_too_few_writers_give_an_empty_draft(texts):
    assert not aspectra.fit(texts, {"delivery": ["parcel"]}).reasons
