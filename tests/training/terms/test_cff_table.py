"""The rows of benchmarks/cff_table.py, with a toy encoder on planted terms."""

from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

import cff_taggers
from aspectra.encoders.hub import fetch
from aspectra.training.terms.cnn import train_until_best
from aspectra.training.terms.recipe import CnnTraining
from aspectra.training.terms.train import load_encoder
from baselines.ctrl import ControlledCnn
from cells import Cells, publish
from cff_page import run_name, tables
from cff_sets import TermSet, figures
from cff_table import measure


@pytest.fixture(scope="module")
def terms(toy_recipe, examples, tmp_path_factory):
    small_batches = replace(toy_recipe.fine_tuning, batch_size=8)  # the CNN that learns with the encoder needs steps
    recipe = replace(toy_recipe, fine_tuning=small_batches, cnn=CnnTraining(epochs=8, batch_size=8, learning_rate=1e-3))
    terms = TermSet(None, tmp_path_factory.mktemp("work"), "toy", recipe, small=toy_recipe, default=toy_recipe)
    splits = {"train": examples[:64], "dev": examples[64:80], "test": examples[80:]}
    vars(terms).update(splits=splits, reviews=["The hinge is bad. I hate the cord."])
    return terms


@pytest.mark.parametrize("row", ["DE-CNN", "Ctrl", "BERT-PT-CNN", "CFF-CNN", "aspectra's default, 200 sentences"])
def test_a_row_learns_the_planted_terms(row, terms, monkeypatch):
    monkeypatch.setattr(cff_taggers, "FEW_SENTENCES", 48)
    monkeypatch.setattr("baselines.ctrl._MOST_TURNS", 2)
    assert measure(row, terms, seed=1)["f1"] > 40  # an untrained head finds next to none


def test_a_point_of_the_curve_is_fine_tuned_from_the_post_trained_weights(terms):
    tagger = cff_taggers.small(terms, seed=0, steps=2, cnn=False)
    original, post_trained = (
        load_encoder(fetch(folder), with_heads=False).embeddings.word_embeddings.weight
        for folder in (terms.small.encoder, terms.path("small-2-post-trained"))
    )
    frozen = load_file(tagger / "encoder" / "model.safetensors")["embeddings.word_embeddings.weight"]
    assert torch.equal(frozen, post_trained)
    assert 0 < (frozen - original).abs().max() < 0.01  # two steps of Adam at 0.001, and no new random table


@pytest.mark.parametrize(
    ("to_controls", "moved"), [(False, {"narrow", "wide", "deeper", "output"}), (True, {"controls", "output"})]
)
def test_ctrl_trains_the_cnn_or_every_control_layer_in_a_turn(to_controls, moved, tmp_path):
    torch.manual_seed(0)
    cnn, labelled = ControlledCnn(8), [(torch.randn(4, 8), torch.tensor([0, 1, 2, 0]))]
    before = {name: weight.clone() for name, weight in cnn.named_parameters()}
    cnn.give_turn(to_controls)
    train_until_best(cnn, labelled, labelled, CnnTraining(epochs=1), tmp_path / "snapshot", seed=0)
    assert {name.split(".")[0] for name, weight in cnn.named_parameters() if (weight != before[name]).any()} == moved
    assert [bool(control.up.weight.any()) for control in cnn.controls] == [to_controls] * 5


def test_the_page_gets_the_mean_of_the_runs_that_are_kept_and_says_what_is_not_run(tmp_path):
    cells, page = Cells(tmp_path / "cells.jsonl"), tmp_path / "page.md"
    for run, f1 in enumerate([70, 72, 99]):
        cells.fill(run_name("BERT", run), "laptops", lambda f1=f1: {"f1": f1, "dev_f1": 80})
    cells.forget([run_name("BERT", 2)], ["laptops"])
    page.write_text("Before.\n\n| F1 | old |\n|---|---|\n| BERT | 1 |\n\nAfter.\n")
    publish(tables(cells.read())[:1], page)
    before, table, after = page.read_text("utf-8").split("\n\n")
    assert (before, after) == ("Before.", "After.\n")
    assert "| BERT | 71.0 ± 1.4 (79.28) | 80.0 | 2 | not run (74.1) |  | 0 |" in table.splitlines()
    assert "old" not in table


def test_a_span_counts_only_if_it_is_exact(examples):
    gold = [(index, *span) for index, example in enumerate(examples) for span in example.spans]
    half = len(gold) // 2
    scored = figures(examples, gold[:half] + [(index, start, end - 1) for index, start, end in gold[half:]])
    assert scored["f1"] == pytest.approx(100 * half / len(gold), abs=0.01)
    assert scored["low"] < scored["f1"] < scored["high"]
