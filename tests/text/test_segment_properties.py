"""What holds for the segments of any text. A call is slow and a cell is cheap, so each example is a large batch."""

import random
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.text.lexicon import LANGUAGES, lexicon
from aspectra.text.segments import LONGEST, segment, segment_texts

MARKUP = ["<br>", "</p>", "<b>", "</i>", "&nbsp;", "&shy;", "\u200b", "\ufeff", "\x00"]  # none of it is visible
SYMBOLS = [*".,.,;!?-—'’\"()[]«»¿。，•|*$+_/:…😀", "...", "|||||", "(((((", "&amp;", "👍🏽", "\u0301", "\ufe0f"]
WORDS = [
    "room",
    "Bed",
    "clean",
    "Dr",
    "approx",
    "e",
    "www",
    "com",
    "1",
    "25",
    "İYİ",
    "еда",
    "好好好好好",
    "屏",
    "可",
    "是",
]
GAPS = ["", "", "", " ", " ", " ", " ", " ", " ", "  ", "\xa0"]


def tricky_cells(language, count):
    """Short cells of whatever the rules look for, so that each rule meets a cell's border often."""
    classes, chance = lexicon(language), random.Random(language)
    kinds = [classes.contrasts, classes.conjunctions, classes.subjects, classes.auxiliaries, classes.determiners]
    kinds = [*map(sorted, kinds), WORDS, WORDS, WORDS, SYMBOLS, SYMBOLS, [".", ","], [*MARKUP, "\n"]]
    lengths = chance.choices([0, 1, 2, 3, 5, 8, 14, 200], [2, 10, 10, 10, 20, 20, 20, 1], k=count)
    return [
        "".join(chance.choice(GAPS) + chance.choice(chance.choice(kinds)) for _ in range(length)) for length in lengths
    ]


def spans_by_cell(cells, language, split):
    segments = segment_texts(cells, language, split)
    spans, opens_sentence = [[] for _ in cells], np.diff(segments.sentence, prepend=-1)
    for (row, _, start, end, text), *rest in zip(segments.table().rows(), segments.texts, opens_sentence, strict=True):
        assert cells[row][start:end] == text
        spans[row].append((start, end, *rest))
    assert np.diff(segments.bounds).max(initial=0) <= LONGEST[split]
    return spans


def between(cell, spans):
    """What is in no segment."""
    edges = [0, *(edge for span in spans for edge in span[:2]), len(cell)]
    assert edges == sorted(edges)
    return "".join(cell[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


@pytest.mark.parametrize(("language", "split"), [*((one, "clause") for one in LANGUAGES), ("en", "sentence")])
def test_a_cells_segments_do_not_depend_on_the_other_cells(language, split):
    cells = tricky_cells(language, 3000)
    together = spans_by_cell(cells, language, split)
    assert spans_by_cell(cells[::-1], language, split)[::-1] == together
    for cell, spans in zip(cells[:25], together, strict=False):
        assert spans_by_cell([cell], language, split) == [spans]


@pytest.mark.parametrize("split", list(LONGEST))
@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_visible_character_is_in_one_segment(language, split):
    cells = tricky_cells(language, 3000)
    for cell, spans in zip(cells, spans_by_cell(cells, language, split), strict=True):
        assert not re.sub("|".join(MARKUP), "", between(cell, spans)).strip(), cell


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(), max_size=8), st.sampled_from(LANGUAGES), st.sampled_from(list(LONGEST)))
def test_any_unicode_keeps_its_letters_and_its_offsets(cells, language, split):
    together = spans_by_cell(cells, language, split)
    assert spans_by_cell(cells[::-1], language, split)[::-1] == together
    for cell, spans in zip(cells, together, strict=True):
        assert not any(map(str.isalnum, between(cell, spans)))


def test_columns_are_segmented_like_rows():
    cells = tricky_cells("en", 200)
    wide = segment(pl.DataFrame({"title": cells[::2], "text": cells[1::2]})).table()
    tall = segment_texts(cells).table()
    assert (2 * wide["row"] + (wide["column"] == "text")).to_list() == tall["row"].to_list()
    assert wide.select("start", "end", "text").equals(tall.select("start", "end", "text"))
