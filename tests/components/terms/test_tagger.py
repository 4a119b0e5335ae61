"""Needs no torch. The stored taggers are toy encoders with random weights, trained on made-up sentences."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save

from aspectra.components.store import Store
from aspectra.components.terms.tagger import load_tagger
from aspectra.errors import AspectraError

STORED = Path(__file__).parent / "taggers"
PIECES = ["The ", "hinge", "keyboard", "s", " ", "battery life", "\u0301", "\n", "屏", "\ud800", "[SEP]", "bad. " * 90]


def lines(name):
    return [json.loads(line) for line in (STORED / name).read_text("utf-8").splitlines()]


def terms(tagger, texts):
    return np.column_stack(tagger.spans(texts)).tolist()


@pytest.fixture(scope="module", params=["linear", "cnn"])
def tagger(request):
    return load_tagger(STORED / request.param)


def test_a_tagger_of_format_1_gives_the_terms_that_it_gave_under_torch(tagger):
    texts = [line["text"] for line in lines("reviews.jsonl")]
    assert terms(tagger, texts) == [[term["row"], term["start"], term["end"]] for term in lines("terms.jsonl")]


def test_no_term_is_lost_or_cut_between_windows(tagger):
    sentence = "I hate the battery life, and the hinge is bad. "
    places = range(0, 300 * len(sentence), len(sentence))
    expected = [[0, at + start, at + end] for at in places for start, end in [(11, 23), (33, 38)]]
    assert terms(tagger, [sentence * 300]) == expected


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=4))
def test_terms_are_whole_words_whatever_else_is_in_the_batch(tagger, texts):
    found = terms(tagger, texts)
    assert found == [[index, *term[1:]] for index, text in enumerate(texts) for term in terms(tagger, [text])]
    for index, start, end in found:
        for cut in (start, end):
            pair = f" {texts[index]} "[cut : cut + 2]
            assert not (pair.isascii() and pair.isalpha())


def test_a_saved_copy_outlives_the_original(tmp_path):
    Store(tmp_path / "model").write("tagger", load_tagger(shutil.copytree(STORED / "linear", tmp_path / "original")))
    shutil.rmtree(tmp_path / "original")
    assert terms(Store(tmp_path / "model").read("tagger"), ["The hinge is great."]) == [[0, 4, 9]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tagger.json", None, "not a finished tagger: it lacks tagger.json"),
        ("tagger.json", b'{"format_version": 2}', "Upgrade aspectra"),
        ("tagger.json", b'{"format_version": 1, "head": "cnn"}', "damaged"),
        ("tagger.json", b"{", "damaged"),
        ("head.safetensors", b"cut", "damaged"),
        ("head.safetensors", save({"output.weight": np.ones((3, 5)), "output.bias": np.ones(3)}), "damaged"),
        ("encoder/model.safetensors", b"cut", "cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_folder_gets_a_message(name, content, message, tmp_path):
    folder = shutil.copytree(STORED / "linear", tmp_path / "tagger")
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(AspectraError, match=message):
        load_tagger(folder)
