"""Words, their offsets and their stems."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.text.lexicon import lexicon, never_things
from aspectra.text.tokens import spellings_of, token_spans
from aspectra.text.words import (
    APOSTROPHE,
    HYPHEN,
    LINE_BREAK,
    NOTHING,
    SPACE,
    WIDE_SPACE,
    find_words,
    stem,
    stem_phrases,
)


def test_each_word_has_its_form_its_place_and_what_stands_before_it():
    text = "Wi-Fi  isn't OK,\n屏幕"
    words = find_words(text, lexicon("en"))
    assert "|".join(text[a:b] for a, b in zip(words.start, words.end, strict=True)) == "Wi|Fi|isn|t|OK|,|屏|幕"
    assert "|".join(words.vocabulary.forms[form] for form in words.form) == "wi|fi|isn|t|ok|,|屏|幕"
    assert words.gap.tolist() == [LINE_BREAK, HYPHEN, WIDE_SPACE, APOSTROPHE, SPACE, NOTHING, LINE_BREAK, NOTHING]


def test_turkish_capitals_fold_without_moving_an_offset():
    words = find_words("İYİ ISLAK masa", lexicon("tr"))
    assert [words.vocabulary.forms[form] for form in words.form] == ["iyi", "ıslak", "masa"]
    assert words.start.tolist() == [0, 4, 10]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "battery", "batteries"),
        ("es", "camarero", "camareros"),
        ("fr", "bière", "bières"),
        ("de", "straße", "strassen"),
        ("nl", "tafel", "tafels"),
        ("ru", "официант", "официанты"),
        ("tr", "fiyat", "fiyatlar"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, one, other):
    first, second, unrelated = stem([one, other, "pizza"], language)
    assert first == second != unrelated


def test_spellings_of_a_phrase_share_a_key():
    keys = stem_phrases(["Wi-Fi", "wifi", "power outlets", "Power outlet"], "en")
    assert keys[0] == keys[1] != keys[2] == keys[3]


@given(st.lists(st.sampled_from([*"aéЯ屏ก่ \n_-1½!😀🏽\u0301\u200d", "abcdefgh", "ijklmnop"])).map("".join))
def test_the_arrays_find_the_tokens_that_a_pattern_does(text):
    pattern = r"[\w--[_\p{Han}\p{Thai}]]+|\S[\p{M}\u200d\p{Emoji_Modifier}]*"
    listed, spelling = spellings_of(text, *token_spans(text))
    assert [listed[index] for index in spelling] == pl.Series([text]).str.extract_all(pattern)[0].to_list()


def test_words_that_differ_only_in_the_middle_or_share_a_slot_stay_apart():
    tokens = [f"{head}{number}{head}" for head in ("", "abcd", "abcdefgh") for number in range(3000)] * 2
    text = " ".join(tokens)
    listed, spelling = spellings_of(text, *token_spans(text))
    assert [listed[index] for index in spelling] == tokens


def test_the_nouns_of_a_public_stop_list_may_name_things():
    assert never_things("pt") & {"quarto", "local", "valor", "o", "de", "não"} == {"o", "de", "não"}
