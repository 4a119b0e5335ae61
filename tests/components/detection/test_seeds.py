"""Seeds match as they were typed."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from Stemmer import Stemmer

from aspectra.base.aspects import Aspect, Seed, read_aspects
from aspectra.components.detection.seeds import Seeds, seeds_of
from aspectra.components.detection.unrelated import without_unrelated
from aspectra.encoders.encoder import ENGLISH, open_encoder
from aspectra.text.segments import segment_texts


def matches(seed, text, language="en", exclude=()):
    """The stretches of the text that the seed matches."""
    segments = segment_texts([text], language)
    hits = Seeds([Aspect("aspect", (Seed(seed),), tuple(exclude))], language).find(segments)
    words = segments.words
    return segments.locate(hits.segment, words.start[hits.first], words.end[hits.last - 1])["text"].to_list()


@pytest.mark.parametrize(
    ("seed", "text", "expected"),
    [
        ("wi-fi", "Wi-Fi or WiFi or wi fi or hi-fi", ["Wi-Fi", "WiFi", "wi fi"]),
        ("WiFi", "wi-fi or WIFI", ["wi-fi", "WIFI"]),
        ("customer service", "Customer services beat service for a customer", ["Customer services"]),
        ("customer service", "Happy customer. Service was slow", []),
        ("deliver*", "Delivery undelivered delivered deli", ["Delivery", "delivered"]),
        ("battery li*", "batteries lifetime or battery size", ["batteries lifetime"]),
        ("c++", "C++ is not C or C#", ["C++"]),
        ("no", "No noise is not nothing", ["No"]),
        ("24/7", "open 24/7 or 24 or 7 or 124/7", ["24/7"]),
        ("bar", "The bar's barely a crowbar among bars", ["bar", "bars"]),
        ("friendly", "Friendlier than my friends, and friendly", ["Friendlier", "friendly"]),
        ("family", "familiar families", ["families"]),
        ("won't start", "It won’t start", ["won’t start"]),
        ("café", "cafe\u0301 or CAFÉ or cafe", ["cafe\u0301", "CAFÉ", "cafe"]),
        ("battery", "<b>bat\u200btery</b>&nbsp;ok", ["bat\u200btery"]),
        ("b&b", "a fine B&amp;B", ["B&amp;B"]),
        ("👍", "fine👍", ["👍"]),
        ("$", "only $5", ["$"]),
        ("zip", "we walked along the long road " * 500 + "the zip broke", ["zip"]),
        ("absent", "", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_seed_matches_as_typed(seed, text, expected):
    assert matches(seed, text) == expected


@pytest.mark.parametrize(
    ("language", "seed", "text", "expected"),
    [
        ("zh", "电池", "屏幕很好，但是电池不耐用。电脑", ["电池"]),
        ("zh", "wifi", "连不上WiFi了", ["WiFi"]),
        ("tr", "iyi", "İYİ İyi iyi", ["İYİ", "İyi", "iyi"]),
        ("tr", "ıslak", "İÇİ ISLAK ıslak", ["ISLAK", "ıslak"]),
        ("tr", "İYİ", "çok iyi", ["iyi"]),
        ("tr", "garson", "garson ve garsonlar", ["garson", "garsonlar"]),
        ("tr", "masa", "masa ve masalarda", ["masa", "masalarda"]),
        ("tr", "wifi", "WIFI yok", ["WIFI"]),
        ("fr", "addition", "L'addition", ["addition"]),
        ("ru", "официант", "Официанты грубые", ["Официанты"]),
        ("de", "größe", "GRÖSSE und Größen", ["GRÖSSE", "Größen"]),
    ],
)
def test_a_seed_matches_across_case_and_script(language, seed, text, expected):
    assert matches(seed, text, language) == expected


def test_an_exclusion_hides_only_its_own_words_from_its_own_aspect():
    aspects = read_aspects({"extras": ["protector"], "screen": {"seeds": ["screen"], "exclude": ["screen protector"]}})
    texts = ["the screen protectors", "a screen under a screen protector", "nothing"]
    hits = Seeds(aspects, "en").find(segment_texts(texts))
    assert hits.counts.toarray().tolist() == [[1, 0], [1, 1], [0, 0]]
    assert hits.excluded.tolist() == [[False, True], [False, False], [False, False]]


def test_a_shared_seed_counts_for_both_aspects():
    seeds = Seeds(read_aspects({"drinks": ["menu", "wine"], "food": ["menu"]}), "en")
    assert seeds.find(segment_texts(["menu", "wine"])).matched.tolist() == [[True, True], [True, False]]


def test_two_forms_of_one_seed_count_as_one_word():
    seeds = Seeds(read_aspects({"drinks": ["wine", "wines"], "food": ["pizza"]}), "en")
    assert (seeds.find(segment_texts(["wine with pizza"])).counts @ seeds.membership).tolist() == [[1, 1]]


@pytest.mark.parametrize("count", [1, 60, 256, 300])
def test_any_number_of_aspects_find_their_own_words(count):
    words = [f"word{number:03}" for number in range(count)]
    seeds = Seeds(read_aspects({word: [word] for word in words}), "en")
    assert np.array_equal(seeds.find(segment_texts(words)).matched, np.eye(count))


WORDS = st.sampled_from(["wi", "fi", "wifi", "bar", "bars", "barely", "charge", "charging", "char", "ge", "a"])
PHRASES = st.tuples(WORDS, st.just("") | WORDS, st.sampled_from(["", "", "*"])).map(
    lambda parts: " ".join(parts[:2]).strip() + parts[2]
)
TEXTS = st.lists(st.tuples(WORDS, st.sampled_from([" ", " ", "-", " ! "])).map("".join), max_size=12).map("".join)


def naive_spans(phrase, text):
    """Try each spelling at each word: as typed, written as one word, and as one word parted by a hyphen."""
    stem, typed = Stemmer("en").stemWord, phrase.removesuffix("*").split()
    tokens = list(re.finditer(r"\w+|!|-(?!\w)", text))

    def is_same(found, wanted):
        ends_alike = found[-1].startswith(wanted[-1]) if phrase.endswith("*") else stem(found[-1]) == stem(wanted[-1])
        return ends_alike and list(map(stem, found[:-1])) == list(map(stem, wanted[:-1]))

    for first in range(len(tokens)):
        rest = [token[0] for token in tokens[first:]]
        if len(rest) >= len(typed) and is_same(rest[: len(typed)], typed):
            yield range(first, first + len(typed))
        elif is_same(rest[:1], ["".join(typed)]):
            yield range(first, first + 1)
        elif re.match(r"\w+-\w", text[tokens[first].start() :]) and is_same([rest[0] + rest[1]], ["".join(typed)]):
            yield range(first, first + 2)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(PHRASES, min_size=1, max_size=6), st.lists(PHRASES, max_size=2), st.lists(TEXTS, max_size=6))
def test_counts_are_those_of_a_naive_search(phrases, exclusions, texts):
    segments = segment_texts(texts, split="line")
    counts = Seeds([Aspect("aspect", tuple(map(Seed, phrases)), tuple(exclusions))], "en").find(segments).counts
    for text, found in zip(segments.texts, counts.toarray().tolist(), strict=True):
        banned = {place for exclusion in exclusions for span in naive_spans(exclusion, text) for place in span}
        assert found == [sum(not banned.issuperset(span) for span in naive_spans(one, text)) for one in phrases]


def test_a_seed_finds_its_inflections_and_kin_but_no_other_word_of_its_stem():
    wanted = {"busy": ("busy", "business"), "animal": ("animals", "animation"), "customer": ("customers", "customs")}
    wanted |= {"Comfort": ("comfortable", "-"), "park": ("parking", "-"), "ship": ("shipped", "-")}
    plain = seeds_of([Aspect("any", tuple(map(Seed, wanted)))], "en")
    segments = segment_texts([word for pair in wanted.values() for word in pair if word != "-"])
    assert plain.find(segments).matched[:, 0].all()
    found = without_unrelated(plain, open_encoder(ENGLISH)).find(segments).segment
    assert [segments.texts[place] for place in sorted(found)] == [kin for kin, _ in wanted.values()]
