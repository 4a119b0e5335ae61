import re

import pytest

from aspectra.advice.checks import check_aspects
from aspectra.base.aspects import read_aspects
from aspectra.base.options import FitOptions, InputOptions
from aspectra.inputs.reviews import Reviews

PLANTED = {
    "room": ["room", "bed", "bathroom", "shower", "mattress"],
    "breakfast": ["breakfast", "buffet", "coffee", "croissant", "caviar"],
    "wifi": ["wifi", "internet", "online", "connection", "eggs"],
    "noise": ["nois*", "loud", "quiet", "earplugs"],
    "planes": ["planes", "aircraft", "runway", "noise"],
    "price": ["price", "expensive", "money", "overpriced"],
    "general": ["recommend"],
}


def checked(texts, aspects):
    profile = Reviews.open(texts, InputOptions()).profile(sample_rows=len(texts))
    return check_aspects(profile, read_aspects(aspects), FitOptions(reader="small"))


@pytest.fixture(scope="module")
def found(demo_texts):
    return checked(demo_texts, PLANTED)


@pytest.fixture(scope="module")
def seed(found):
    return {one.text: one for one in found.seeds}


def test_a_seed_that_never_occurs_is_absent_and_has_no_quality(found, seed):
    assert [one.text for one in found.seeds if one.is_absent] == ["caviar"]
    assert seed["caviar"].quality is None


def test_seeds_that_match_the_same_words_are_shared(found, seed):
    assert {one.text for one in found.seeds if one.is_shared} == {"noise", "nois*"}
    assert seed["noise"].shared_with == ("noise",)


def test_a_seed_in_the_wrong_aspect_is_misleading_and_its_home_is_named(seed):
    eggs = seed["eggs"]
    assert (eggs.is_misleading, eggs.belongs_to, eggs.collisions[0].aspect) == (True, "breakfast", "breakfast")
    assert "egg" in eggs.example.lower()
    assert eggs.quality < seed["wifi"].quality


def test_sound_seeds_are_not_called_misleading(found):
    assert {one.text for one in found.seeds if one.is_misleading} <= {"eggs", "noise"}


def test_coverage_is_the_share_of_reviews_that_hold_the_seed(found, seed, demo_texts):
    texts = [text for text in demo_texts if text.strip()]
    holding = sum(bool(re.search(r"\bbreakfasts?\b", text, re.I)) for text in texts)
    assert found.reviews == len(texts)
    assert seed["breakfast"].coverage == pytest.approx(holding / len(texts))


def test_suggestions_are_new_words_of_the_aspect_with_an_example_of_each(found):
    suggested = {aspect.name: {one.text.lower() for one in aspect.suggestions} for aspect in found.aspects}
    assert suggested["price"] & {"value", "cost", "rate", "cheap", "pay"}
    assert suggested["breakfast"] & {"bread", "toast", "pastries", "food"}
    assert not set.union(*suggested.values()) & {word for words in PLANTED.values() for word in words}
    assert all(one.text[:3].lower() in one.example.lower() for aspect in found.aspects for one in aspect.suggestions)


def test_one_aspect_whose_only_seed_is_absent_can_be_checked():
    found = checked(["It was fine."], {"battery": ["battery"]})
    assert found.seeds[0].is_absent
    assert found.aspects[0].suggestions == ()
