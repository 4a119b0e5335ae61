"""The baselines of benchmarks/iswd_table.py, on planted topics."""

import random

import numpy as np
import pytest

from aspectra.base.aspects import Aspect, Seed
from aspectra.components.detection.seeds import seeds_of
from aspectra.text.segments import segment_texts
from aspectra.training.students.word_vectors import learn_table
from baselines import autoencoders
from baselines.anchors import lda_anchors

TOPICS = {
    "food": ["pizza", "pasta", "salad", "soup", "bread", "cheese"],
    "staff": ["waiter", "manager", "host", "chef", "owner", "bartender"],
    "general": ["evening", "birthday", "friend", "street", "weekend", "holiday"],
}


@pytest.fixture(scope="module")
def planted():
    """The first two words of a topic are its seeds, and the scored lines hold only the others."""
    chance = random.Random(0)
    train = segment_texts([" ".join(chance.sample(words, 4)) for words in [*TOPICS.values()] * 30], "en", "line")
    scored = segment_texts([" ".join(words[2:]) for words in TOPICS.values()], "en", "line")
    seeds = seeds_of([Aspect(name=name, seeds=tuple(map(Seed, words[:2]))) for name, words in TOPICS.items()], "en")
    return learn_table(train, seed=0), seeds, train, scored


def test_lda_anchors_finds_the_topic_of_words_that_are_no_seeds(planted):
    table, seeds, train, scored = planted
    assert lda_anchors(train, table.stems, seeds, scored).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("method", ["abae", "mate", "mate-mt"])
def test_an_autoencoder_finds_the_topic_of_words_that_are_no_seeds(method, planted, monkeypatch):
    monkeypatch.setattr(autoencoders, "LEAST_STEPS", 300)
    monkeypatch.setattr(autoencoders, "ABAE_TOPICS", 3)
    others = {"other_domains": [planted[3]]} if method == "mate-mt" else {}
    scores = (autoencoders.abae if method == "abae" else autoencoders.mate)(*planted, 0, **others)
    np.testing.assert_array_equal(scores.argmax(axis=1), [0, 1, 2])
