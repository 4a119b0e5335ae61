"""What the fast engine's scorer of aspects learns beyond the words of its lessons."""

from itertools import product

import numpy as np
import pytest

from aspectra.components.aspects.ngram_scorer import distil_scorer
from aspectra.text.segments import segment_texts

FOODS = ("pasta", "pizza", "soup", "salad", "bread", "steak", "cheese", "chicken", "rice", "cake")
OTHERS = ("carpet", "window", "lift", "towel", "garage", "door", "lamp", "stairs", "pillow", "balcony")
FRAMES = ("The {} was fine", "We liked the {}", "Nobody told us about the {} when we came in", "What a {}")


class NamesFood:
    def score(self, segments):
        return np.array([[4 if any(food in text for food in FOODS) else -4] for text in segments.texts], np.float32)


@pytest.fixture(scope="module")
def score(encoder):
    lessons = segment_texts([frame.format(word) for frame, word in product(FRAMES, FOODS + OTHERS)], split="line")
    scorer = distil_scorer(NamesFood(), [lessons], encoder)
    return lambda *texts: scorer.score(segment_texts(texts, split="line"))[:, 0]


def test_a_word_that_no_lesson_has_is_placed_by_its_meaning(score):
    foods, others = (score(*map(FRAMES[0].format, words)) for words in (["noodles", "bacon"], ["ceiling", "mattress"]))
    assert foods.min() > others.max()
    assert others.max() < 0


def test_one_word_is_enough_in_a_long_segment_and_many_unknown_ones_are_not(score):
    unknown = " ".join(f"zq{number}x" for number in range(40))
    with_food, without = score(f"{unknown} pizza", unknown)
    assert with_food > 0 > without
