"""Seeds from labelled text."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from aspectra.base import notes
from aspectra.base.aspects import read_aspects
from aspectra.components.detection.clarity import seeds_by_clarity
from aspectra.components.detection.seeds import Seeds
from aspectra.text.segments import segment_texts


def clarity(labelled, language="en", **options):
    texts, labels = zip(*labelled, strict=True)
    return seeds_by_clarity(segment_texts(texts, language), [label.split() for label in labels], **options)


def test_a_worked_example():
    """Every word is in two rows, so idf cancels. Of all words, 3/7 are pizza, 2/7 crust and 2/7 waiter.

    food has pizza 3/5 and crust 2/5: 0.6 log2(1.4) = 0.291 and 0.4 log2(1.4) = 0.194.
    """
    labelled = [("pizza pizza crust", "food"), ("The pizza. Its crust", "food"), *[("a waiter", "service")] * 2]
    assert clarity(labelled) == {"food": {"pizza": 1.0, "crust": 0.67}, "service": {"waiter": 1.0}}


def test_weights_follow_scikit_learns_tf_idf():
    random, words = np.random.default_rng(0), [f"word{number}" for number in range(30)]
    texts = [" ".join(random.choice(words[row % 2 * 10 :][:20], 5)) for row in range(60)]
    vectorizer = TfidfVectorizer(norm="l1").fit(texts)
    own, overall = vectorizer.transform([" ".join(texts[::2]), " ".join(texts)]).toarray()
    scores = dict(zip(vectorizer.get_feature_names_out(), own * np.log2(np.maximum(own, 1e-9) / overall), strict=True))
    best = sorted(scores, key=scores.get, reverse=True)[:5]
    found = clarity([(text, ("even", "")[row % 2]) for row, text in enumerate(texts)], per_aspect=5)
    assert list(found) == ["even"]
    assert found["even"] == pytest.approx({word: scores[word] / scores[best[0]] for word in best}, abs=0.005)
    assert list(found["even"].values()) == sorted(found["even"].values(), reverse=True)


def test_seeds_are_readable_words_in_their_commonest_spelling():
    labelled = [
        ("The Batteries weren't very... batteries! 2 of 100 😡", "power"),
        ("battery", "power"),
        ("Wi-Fi, wi-fi and wifi", "network"),
        ("", "network"),
    ]
    assert clarity(labelled) == {"network": {"wi-fi": 1.0}, "power": {"batteries": 1.0}}


def test_a_row_with_two_labels_teaches_both():
    found = clarity([("cheap pizza", "food price"), ("pizza", "food"), ("cheap", "price"), ("lovely evening", "")])
    assert list(found["food"]) == ["pizza", "cheap"]
    assert list(found["price"]) == ["cheap", "pizza"]


def test_chinese_seeds_are_words_that_then_match():
    labelled = [
        ("电池续航很好", "battery"),
        ("电池不耐用，续航太短", "battery"),
        ("屏幕显示很好", "screen"),
        ("屏幕很亮，显示不错", "screen"),
        ("太贵了", "price"),
    ]
    found = clarity(labelled, "zh", per_aspect=2)
    assert {name: set(seeds) for name, seeds in found.items()} == {
        "battery": {"电池", "续航"},
        "price": {"贵"},
        "screen": {"屏幕", "显示"},
    }
    hits = Seeds(read_aspects(found), "zh").find(segment_texts(["这个屏幕太贵"], "zh"))
    assert hits.matched.tolist() == [[False, True, True]]


@pytest.mark.parametrize("labelled", [[("pizza", "food"), ("pasta", "food")], [("", "food")], [("it is", "food")]])
def test_an_aspect_that_no_word_sets_apart_is_named_in_a_warning(labelled):
    with notes.collect_warnings() as warnings:
        assert clarity(labelled) == {}
    assert len(warnings) == 1
    assert "'food'" in warnings[0]
