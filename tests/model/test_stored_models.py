"""Models that earlier releases wrote give the answers that they gave then. Add a folder for each new format version."""

from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import aspectra
from aspectra.components.segmenter.component import Segmenter
from aspectra.model.storage import load_model, save_model

FIXTURES = Path(__file__).parents[1] / "fixtures"
KINDS = {1: ["encoder", "fast", "bow", "bert", "own-parts"], 2: ["encoder", "fast"]}


@pytest.mark.parametrize(("version", "kind"), [(version, kind) for version in KINDS for kind in KINDS[version]])
def test_a_stored_model_answers_as_it_did(version, kind):
    """`own-parts` has an attention student, and holds its own encoder and trained tagger. Format 2's had labels."""
    stored = FIXTURES / f"model-v{version}"
    result = aspectra.load(stored / kind).analyze(stored / "reviews.txt")
    # In int8, another processor's last bit can round a value to the next step.
    tolerance = 0.08 if (version, kind) == (2, "encoder") else 0.002
    for name, found in (("mentions", result.mentions), ("terms", result.terms)):
        expected = pl.read_ndjson(stored / f"{kind}-{name}.jsonl")
        assert_frame_equal(found.select(expected.columns), expected, abs_tol=tolerance, check_dtypes=False)


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_a_model_of_the_demo_in_format_2_answers_as_it_did_and_so_does_its_copy_in_todays(engine, tmp_path):
    """Its networks run in float32. It had labels, and its reasons were renamed, joined and hidden."""
    stored = FIXTURES / "model-v2-demo"
    aspectra.load(stored / engine).save(tmp_path / "copy")
    for folder in (stored / engine, tmp_path / "copy"):
        result = aspectra.load(folder).analyze(stored / "model-written-reviews.csv", text="review", cons="cons")
        for name, found in (("mentions", result.mentions), ("terms", result.terms)):
            expected = pl.read_csv(stored / f"{engine}-{name}.csv")
            assert_frame_equal(found.select(expected.columns), expected, abs_tol=0.002, check_dtypes=False)
        assert {"Renamed", "Joined"} <= set(result.mentions["reason"])


@pytest.mark.parametrize("kind", KINDS[1])
def test_a_model_of_format_1_answers_alike_once_it_is_saved_again(kind, tmp_path):
    model, reviews = aspectra.load(FIXTURES / "model-v1" / kind), FIXTURES / "model-v1/reviews.txt"
    model.save(tmp_path / "copy")
    before, after = model.analyze(reviews), aspectra.load(tmp_path / "copy").analyze(reviews)
    assert_frame_equal(after.mentions, before.mentions)
    assert_frame_equal(after.terms, before.terms)


def test_a_model_segments_by_its_own_word_lists(fast_model_folder, tmp_path):
    fitted, text = load_model(fast_model_folder), "The room was fine but the staff were rude"
    segmenter = fitted.pipeline[Segmenter]
    segmenter = replace(segmenter, lexicon=replace(segmenter.lexicon, contrasts=frozenset()))
    save_model(replace(fitted, pipeline=fitted.pipeline.with_component(segmenter)), tmp_path / "m", overwrite=False)
    found = [aspectra.load(folder).analyze([text]).mentions for folder in (fast_model_folder, tmp_path / "m")]
    assert [mentions["text"].n_unique() for mentions in found] == [2, 1]
