import json
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file
from typer.testing import CliRunner

from aspectra.base.notes import collect_warnings
from aspectra.cli.terms import app
from aspectra.components.terms.spans import Example
from aspectra.components.terms.tagger import load_tagger
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from aspectra.errors import AspectraError
from aspectra.text.tokens import word_spans
from aspectra.training.terms import cnn, snapshot, train
from aspectra.training.terms.encoder import tag_windows
from aspectra.training.terms.recipe import CnnTraining, FineTuning
from aspectra.training.terms.train import hold_out, train_tagger

STORED = Path(__file__).parents[2] / "components" / "terms" / "taggers"
REVIEWS = ["The hinge is bad. I hate it!", "My keyboard is great, and the screen is great."]
TEXTS = ["The power cord is bad.", "", "My week is bad. " * 60 + "No disk (DVD) at all"]
PLANTED = [(0, 4, 14), (2, 963, 973)]
WITHOUT_TORCH = """
import json, sys
sys.modules["torch"] = sys.modules["transformers"] = None  # importing either now fails
import numpy
from aspectra.components.terms.tagger import load_tagger
tagger, texts = load_tagger(sys.argv[1]), json.load(sys.stdin)
logits = numpy.concatenate([own for _, own in tagger.logits(texts)])
print(json.dumps([logits.tolist(), numpy.column_stack(tagger.spans(texts)).tolist()]))
"""


def terms(folder, texts=TEXTS):
    return list(zip(*(part.tolist() for part in load_tagger(folder).spans(texts)), strict=True))


def torch_logits(folder, texts):
    """From the saved files, by transformers' own forward pass."""
    encoder = transformers.AutoModel.from_pretrained(folder / "encoder")
    weights = load_file(folder / "head.safetensors")
    rows = []
    examples = [Example(text, ()) for text in texts]
    for window in tag_windows(examples, read_tokenizer(fetch(folder / "encoder")), torch.device("cpu")):
        vectors = window.pooling @ encoder(window.token_ids[None]).last_hidden_state[0]
        if "wide.weight" in weights:
            head = cnn.Cnn(vectors.shape[1]).eval()
            head.load_state_dict(weights)
            rows.append(head([vectors])[window.window.own])
        else:
            rows.append((vectors @ weights["output.weight"].T + weights["output.bias"])[window.window.own])
    return torch.cat(rows).detach().numpy()


@pytest.mark.parametrize(("family", "cnn_epochs"), [("roberta", 0), ("bert", 8)])
def test_a_tagger_learns_planted_terms_and_gives_the_same_tags_without_torch(
    family, cnn_epochs, examples, toy_encoders, toy_recipe, tmp_path
):
    stage_three = CnnTraining(epochs=cnn_epochs, batch_size=16, learning_rate=1e-3)
    recipe = replace(toy_recipe, encoder=str(toy_encoders[family]), cnn=stage_three)
    assert train_tagger(examples, tmp_path / "tagger", dev=examples[:20], reviews=REVIEWS, recipe=recipe).f1 == 1

    command = [sys.executable, "-c", WITHOUT_TORCH, tmp_path / "tagger"]
    logits, spans = json.loads(subprocess.check_output(command, input=json.dumps(TEXTS).encode()))
    np.testing.assert_allclose(logits, torch_logits(tmp_path / "tagger", TEXTS), atol=1e-3)
    assert [tuple(span) for span in spans] == PLANTED
    assert [path.name for path in tmp_path.iterdir()] == ["tagger"]


@pytest.mark.parametrize("head", ["linear", "cnn"])
def test_the_terms_expected_of_the_stored_taggers_are_those_under_torch(head, monkeypatch):
    monkeypatch.setattr(cnn, "FILTERS", 16)
    texts = [json.loads(line)["text"] for line in (STORED / "reviews.jsonl").read_text("utf-8").splitlines()]
    expected = [json.loads(line) for line in (STORED / "terms.jsonl").read_text("utf-8").splitlines()]
    tags = [
        next(
            (1 if start == t["start"] else 2 for t in expected if t["row"] == row and t["start"] <= start < t["end"]), 0
        )
        for row, text in enumerate(texts)
        for start, _ in word_spans(text)
    ]
    assert torch_logits(STORED / head, texts).argmax(axis=1).tolist() == tags


def test_training_in_bf16_learns_too(examples, toy_recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    train_tagger(examples, tmp_path / "tagger", dev=examples[:20], reviews=REVIEWS, recipe=toy_recipe)
    assert terms(tmp_path / "tagger") == PLANTED


@pytest.fixture
def short_recipe(toy_recipe):
    """With 40 examples: 4 steps of post-training, 3 + 2 + 2 of fine-tuning, and 3 + 3 of the CNN."""
    return replace(toy_recipe, fine_tuning=FineTuning(epochs=3), cnn=CnnTraining(epochs=2, batch_size=16))


@pytest.fixture
def run(examples, short_recipe, monkeypatch):
    """Trains, pressing Ctrl-C after `stop_after` steps, and returns how many steps it took."""
    descend = snapshot.Stage.descend

    def run(folder, stop_after=None, recipe=short_recipe, seed=0):
        steps = []

        def counted(*arguments):
            if len(steps) == stop_after:
                raise KeyboardInterrupt
            steps.append(descend(*arguments))

        monkeypatch.setattr(snapshot.Stage, "descend", counted)
        monkeypatch.setattr(snapshot, "SAVE_EVERY_SECONDS", 0)
        train_tagger(examples[:40], folder, dev=examples[40:50], reviews=REVIEWS, recipe=recipe, seed=seed)
        return len(steps)

    return run


def test_a_run_stopped_in_every_stage_ends_with_the_same_bytes_and_repeats_no_step(run, tmp_path):
    assert run(tmp_path / "whole") == 17
    for stop_after in (2, 6, 7):  # within post-training, the second epoch of fine-tuning, and the CNN's second epoch
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path / "stopped", stop_after)
        assert not (tmp_path / "stopped").exists()
    assert run(tmp_path / "stopped") == 2
    for name in ("head.safetensors", "encoder/model.safetensors", "tagger.json"):
        assert (tmp_path / "stopped" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_changed_settings_repeat_only_the_stages_that_they_touch(run, short_recipe, tmp_path):
    for name in "ab":
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path / name, stop_after=12)
    (tmp_path / "b.training" / "notes.txt").write_text("mine")
    assert run(tmp_path / "a", recipe=replace(short_recipe, fine_tuning=FineTuning(epochs=1))) == 3 + 6
    assert run(tmp_path / "b", seed=1) == 17
    assert [path.name for path in tmp_path.glob("*.training/*")] == ["notes.txt"]


def test_a_finished_tagger_is_refused_before_any_step(run, tmp_path):
    run(tmp_path / "tagger")
    with pytest.raises(AspectraError, match="--overwrite"):
        run(tmp_path / "tagger", stop_after=0)


def test_post_training_an_encoder_without_its_heads_warns(examples, toy_recipe, tmp_path):
    recipe = replace(toy_recipe, encoder=str(STORED / "linear" / "encoder"), fine_tuning=FineTuning(epochs=1))
    with collect_warnings() as warnings:
        train_tagger(examples, tmp_path / "tagger", reviews=REVIEWS, recipe=recipe)
    assert ["without its pre-training heads" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(("count", "held"), [(2, 1), (200, 20), (5000, 150)])
def test_a_tenth_of_the_texts_up_to_150_is_held_out_with_its_repeats(count, held):
    training, dev = hold_out([Example(f"text {number}", ()) for number in range(count)] * 2, seed=0)
    assert (len(training), len(dev)) == (2 * (count - held), 2 * held)
    assert not set(training) & set(dev)


def test_one_text_is_too_few(toy_recipe, tmp_path):
    with pytest.raises(AspectraError, match="Too few labelled texts"):
        train_tagger([Example("The hinge", ((4, 9),))], tmp_path / "tagger", recipe=toy_recipe)
    assert not list(tmp_path.iterdir())


def test_more_words_than_memory_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(train, "MAX_WORDS", 1000)
    with pytest.raises(AspectraError, match="over 1,000 words"):
        train_tagger([Example("a " * (train.MAX_WORDS + 1), ((0, 1),))], tmp_path / "tagger")


def test_one_command_runs_the_papers_three_stages(examples, toy_encoders, tmp_path):
    (tmp_path / "spans.jsonl").write_text("\n".join(json.dumps(asdict(example)) for example in examples[:20]))
    (tmp_path / "reviews.txt").write_text("\n".join(REVIEWS))
    command = ["train", tmp_path / "spans.jsonl", "-o", tmp_path / "tagger", "--recipe", "paper"]
    command += ["--corpus", tmp_path / "reviews.txt", "--encoder", toy_encoders["bert"]]
    command += ["--post-steps", 2, "--epochs", 1, "--cnn-epochs", 3]
    assert "dev terms: F1" in CliRunner().invoke(app, list(map(str, command)), catch_exceptions=False).stdout
    settings = json.loads((tmp_path / "tagger" / "tagger.json").read_text())
    training = settings["training"]
    assert (settings["head"], training["cnn"]["epochs"], training["fine_tuning"]["batch_size"]) == ("cnn", 3, 32)
    assert (training["post_training"]["steps"], training["post_training"]["reviews"]) == (2, 2)
    assert (training["texts"], training["dev"]["texts"]) == (18, 2)
