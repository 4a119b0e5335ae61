from types import SimpleNamespace

import numpy as np

from aspectra.components.opinions.component import Opinions
from aspectra.components.sentiment.scorer import NOWHERE
from aspectra.text.segments import segment_texts

POLARITY = {"cosy": 3, "damp": -3, "dark": -3, "not": -3, "wasn": -3, "warm": -3, "!": -3}


def best(texts, segment, focus, sign):
    segments = segment_texts(texts, split="line")
    forms = np.array(segments.words.vocabulary.forms)[segments.words.form]
    logits = np.array([(3, POLARITY[form]) if form in POLARITY else (-2, 0) for form in forms], np.float32)
    phrases = Opinions(SimpleNamespace(mark=lambda _: logits)).phrases(segments)
    first, last = phrases.best(*(np.array([one]) for one in (segment, focus, sign)))
    return (
        None
        if first == NOWHERE
        else segments.source.text[segments.words.start[first[0]] : segments.words.end[last[0] - 1]]
    )


def test_the_opinion_of_the_right_sign_wins_over_a_nearer_one():
    assert best(["cosy room with damp walls"], 0, 2, 1) == "cosy"


def test_of_two_with_the_same_sign_the_nearer_wins():
    assert [best(["damp walls in a dark hall"], 0, focus, -1) for focus in (1, 5)] == ["damp", "dark"]


def test_an_opinion_is_whole_words_without_punctuation_and_ends_with_its_review():
    assert best(["it wasn't warm!", "dark"], 0, NOWHERE, -1) == "wasn't warm"


def test_a_neutral_mention_and_a_segment_without_opinion_words_have_none():
    assert best(["cosy room"], 0, 1, 0) is None
    assert best(["cosy room", "a room"], 1, 3, 1) is None
    assert best(["a room"], 0, 1, 1) is None
