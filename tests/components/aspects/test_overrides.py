import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aspectra.components.aspects.overrides import ABSENT, PRESENT, LabelOverrides
from aspectra.text.segments import segment_texts


def overridden(known, cells):
    """`known` maps a text, with a segment on each line, to its state. Gives each segment's state, or 0."""
    taught, segments = segment_texts(list(known), split="line"), segment_texts(cells, split="line")
    lengths = np.bincount(taught.row)
    states = np.repeat(list(known.values()), lengths)[:, None].astype(np.int8)
    overrides = LabelOverrides.of(
        taught, lengths.cumsum() - lengths, lengths, np.zeros(len(known)), states, np.zeros(len(known), bool)
    )
    found, result = overrides.find(segments, np.zeros(len(segments), np.intp)), np.zeros(len(segments), int)
    result[found.segment] = found.states[:, 0]
    return result.tolist()


LINES = st.lists(st.sampled_from(["a", "b", "a b", "b a", "é :)", "é :("]), min_size=1, max_size=4)


@given(LINES, st.lists(LINES, min_size=1, max_size=4))
def test_a_text_is_overridden_just_where_a_cell_has_its_segments(text, cells):
    expected = []
    for cell in cells:
        runs = [range(first, first + len(text)) for first in range(len(cell) - len(text) + 1)]
        same = [run for run in runs if cell[run[0]] == text[0] and " ".join(cell[run[0] : run.stop]) == " ".join(text)]
        expected += [PRESENT * any(place in run for run in same) for place in range(len(cell))]
    assert overridden({"\n".join(text): PRESENT}, ["!\n".join(cell).upper() for cell in cells]) == expected


def test_the_shorter_of_two_labelled_texts_wins():
    assert overridden({"cold tea": ABSENT, "nice bed\ncold tea": PRESENT}, ["nice bed\ncold tea"]) == [PRESENT, ABSENT]


def test_a_text_of_stops_alone_is_not_taken_for_any_other():
    assert overridden({"...": PRESENT}, ["?!", "fine"]) == [0, 0]
