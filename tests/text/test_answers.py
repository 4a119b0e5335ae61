import numpy as np
import pytest

from aspectra.text.answers import says_nothing
from aspectra.text.segments import segment_texts

PROS, PLAIN, CONS = 1, 0, -1


@pytest.mark.parametrize(
    ("text", "blank_under"),
    [
        ("N/A", {PROS, PLAIN, CONS}),
        ("Not much", {PROS, PLAIN, CONS}),
        ("Not much at all", {PROS, CONS}),
        ("Nothing that I can think of", {PROS, CONS}),
        ("No issues with the battery", {CONS}),
        ("Not much room for growth", set()),
        ("Nothing really works", set()),
        ("No parking", set()),
    ],
)
def test_only_an_answer_that_says_nothing_under_its_heading_is_blank(text, blank_under):
    headings = np.array([PROS, PLAIN, CONS])
    assert set(headings[says_nothing(segment_texts([text] * 3), headings)]) == blank_under
