"""Counting a given list. The reviews are model-written, and none is among the entries' examples."""

import csv
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import random_array

import aspectra
from aspectra.base.reasons import GIVEN, Reason, ReasonList, read_reasons
from aspectra.components.linear import fit_ridge
from aspectra.components.reasons.component import Reasons
from aspectra.model.index import Index
from aspectra.model.labels.files import read_labels
from aspectra.model.labels.reason_learning import learn_reasons

LIST = {
    "The wifi is slow": {"seeds": ["slow wifi", "internet"], "examples": ["Pages took ages to load."]},
    "The wifi is fast": {"kind": "praise"},
    "The bathroom is dirty": {"seeds": ["mould", "hair"], "examples": ["A secret zebra left the tub filthy."]},
    "Breakfast is served cold": {"exclude": ["cold cuts"], "aspect": "Breakfast"},
    "Parking is too expensive": None,
}
TOLD = {
    "The wifi was painfully slow.": "The wifi is slow",
    "Very fast wifi.": "The wifi is fast",
    "The bathroom was filthy.": "The bathroom is dirty",
    "The eggs at breakfast were cold.": "Breakfast is served cold",
    "Parking is overpriced.": "Parking is too expensive",
    "Terrible.": None,
    "The bathroom was spotless.": None,
    "Breakfast was only cold cuts.": None,
}


def counting(model, entries):
    pipeline = model._fitted.pipeline
    reasons = pipeline[Reasons].with_list(ReasonList(read_reasons(entries), GIVEN), pipeline.seeds)
    return aspectra.Model(replace(model._fitted, pipeline=pipeline.with_component(reasons), reasons=None))


def told(model, texts):
    found = dict(model.analyze(list(texts)).mentions.drop_nulls("reason").select("row", "reason").rows())
    return [found.get(row) for row in range(len(texts))]


@pytest.fixture(scope="module")
def listed(demo_model):
    return counting(demo_model, LIST)


@pytest.mark.parametrize("model", ["demo_model", "fast_model"])
def test_each_clause_gets_its_entry_and_a_mood_praise_or_an_exclusion_none(model, request):
    assert told(counting(request.getfixturevalue(model), LIST), TOLD) == list(TOLD.values())


def test_near_twins_are_told_apart_without_a_word_in_common(demo_model):
    model = counting(demo_model, ["The room is too hot", "The room is too cold"])
    texts = ["We lay sweating in a stifling bedroom.", "Our bedroom was freezing."]
    assert told(model, texts) == ["The room is too hot", "The room is too cold"]


def test_a_hidden_entry_still_draws_its_reviews_away(demo_model):
    texts, broad = ["The shower was full of mould."], {"The room is dirty": ["mould"]}
    narrow = {"There is mould in the shower": {"seeds": ["mould", "shower"], "hidden": True}}
    assert told(counting(demo_model, broad), texts) == ["The room is dirty"]
    assert told(counting(demo_model, broad | narrow), texts) == [None]


def test_an_empty_list_and_one_of_three_hundred_are_counted(demo_model):
    assert told(counting(demo_model, {}), ["Parking is overpriced."]) == [None]
    many = {f"Locker {number}": None for number in range(300 - len(LIST))} | LIST
    assert told(counting(demo_model, many), ["Parking is overpriced."]) == ["Parking is too expensive"]


@settings(max_examples=5)
@given(st.permutations(list(LIST)), st.lists(st.sampled_from(list(TOLD)), min_size=1, max_size=4, unique=True))
def test_neither_the_order_of_the_list_nor_the_batch_changes_a_reason(demo_model, order, batch):
    assert told(counting(demo_model, {name: LIST[name] for name in order}), batch) == [TOLD[text] for text in batch]


def test_a_stored_model_keeps_the_vectors_of_examples_and_not_their_text(listed, tmp_path):
    listed.save(tmp_path / "model")
    assert not [path for path in (tmp_path / "model").rglob("*.*") if b"zebra" in path.read_bytes()]
    assert told(aspectra.load(tmp_path / "model"), TOLD) == list(TOLD.values())


def test_the_layout_files_a_reason_under_its_aspect_however_that_is_spelt(listed):
    assert listed.analyze(list(TOLD))._applied.layout.reasons["Breakfast is served cold"].aspect == "breakfast"


@pytest.mark.parametrize("model", ["demo_model", "fast_model"])
def test_a_question_finds_what_it_would_as_an_entry(model, request, demo_texts):
    model, texts, question = request.getfixturevalue(model), demo_texts[:120], "The internet keeps dropping"
    result = counting(model, LIST).analyze(texts)
    index = Index.of(result._applied.fitted.pipeline, result._applied.parts(), ("text",))
    saved = counting(model, LIST | {question: None}).analyze(texts).mentions
    assert (
        set(index.tell(Reason(question)).filter("found")["row"]) == set(saved.filter(reason=question)["row"]) != set()
    )
    own = index.tell(Reason("the bathroom is DIRTY")).filter("found")["row"]
    assert set(own) == set(result.mentions.filter(reason="The bathroom is dirty")["row"]) != set()


def test_labels_teach_an_entry_whose_statement_says_little(demo_model, tmp_path):
    lifts = ["The lift was broken.", "The elevator was out of order.", "The lift did not work.", "A broken lift."]
    lifts += ["The lifts were out of service.", "The elevator broke down.", "No working lift.", "The lift was stuck."]
    others = ["The eggs were cold.", "The bed was hard.", "Rude staff.", "Slow wifi.", "A dirty room.", "Too loud."]
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        rows = [*((text, "Code 7") for text in lifts), *((text, "none") for text in others)]
        csv.writer(file).writerows([("text", "reasons"), *rows])
    model, unseen = counting(demo_model, ["Code 7"]), ["Sadly the lift was out of order.", "The soup was cold."]
    assert told(model, unseen) == [None, None]
    pipeline = model._fitted.pipeline
    taught = pipeline.with_component(learn_reasons(pipeline, read_labels(tmp_path / "labels.csv", [])))
    assert told(aspectra.Model(replace(model._fitted, pipeline=taught)), unseen) == ["Code 7", None]


def test_those_who_have_left_are_told_from_those_who_threaten_to(demo_model):
    texts = ["I have cancelled my membership.", "One more rise and I will switch.", "I really hate this place."]
    mentions = demo_model.analyze(texts).mentions.group_by("row").agg(pl.col("leaving").max()).sort("row")
    assert mentions["leaving"].to_list() == ["left", "threatens", None]


def test_ridge_regression_gives_the_closed_form():
    chance = np.random.default_rng(0)
    features = random_array((60, 12), density=0.4, rng=chance, dtype=np.float32).tocsr()
    targets, dense = chance.standard_normal((60, 3)).astype(np.float32), features.toarray()
    expected = np.linalg.solve(dense.T @ dense + 0.3 * np.eye(12), dense.T @ targets)
    np.testing.assert_allclose(fit_ridge(features, targets, 0.3), expected, atol=1e-3)
