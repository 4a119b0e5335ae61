"""The paper's five students, on reviews with a planted truth."""

import gc
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from aspectra.base.options import STUDENTS
from aspectra.components.store import Store
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from aspectra.text.segments import segment_texts
from aspectra.training.students import new_student, schedule, tuned_bert, word2vec
from aspectra.training.students.inputs import common_stems
from aspectra.training.students.softmax import bag_of_words
from aspectra.training.students.word_vectors import learn_table, word_vectors
from iswd_students import hide_words

BATTERY, SCREEN, GENERAL = range(3)


@pytest.fixture
def make(planted, toy_berts, monkeypatch):
    """Makes a student of the planted sample, with a short schedule."""
    monkeypatch.setattr("aspectra.training.students.network.converge", _short_converge)
    monkeypatch.setattr(word2vec, "_LEAST_STEPS", 10)
    monkeypatch.setattr(word2vec, "_PAIRS_PER_STEP", 256)

    def make(kind, *, seed=0, encoder=toy_berts["bert"]):
        return new_student(kind, planted[0], 3, encoder=str(encoder), seed=seed)

    return make


def _short_converge(descend, targets, random, least_steps, max_passes):
    schedule.converge(descend, targets, random, min(least_steps, 30), min(max_passes, 4))


@pytest.mark.parametrize("kind", STUDENTS[1:])
def test_a_student_learns_a_word_that_is_no_seed_and_scores_alike_without_torch(kind, make, planted, tmp_path):
    sample, targets, _ = planted
    student = make(kind)
    own = student.learn(targets, 1.0)
    Store(tmp_path).write("student", student.scorer())
    del student
    gc.collect()  # whatever the trained student kept outside its folder is gone

    loaded = Store(tmp_path).read("student")
    np.testing.assert_allclose(loaded.score(sample), own, atol=5e-4)
    assert (own.argmax(axis=1) == targets.argmax(axis=1)).mean() > 0.9
    hours, pixels, neither = loaded.score(segment_texts(["great gift hours", "great gift pixels", "great gift"]))
    assert hours[BATTERY] > max(hours[SCREEN], neither[BATTERY]) + 0.05
    assert pixels[SCREEN] > max(pixels[BATTERY], neither[SCREEN]) + 0.05
    assert neither.argmax() == GENERAL

    texts = ["hours", "?!", "never seen words", "screen " * 47, "great display"]
    alone = np.vstack([loaded.score(segment_texts([text])) for text in texts])
    np.testing.assert_allclose(loaded.score(segment_texts(texts)), alone, atol=1e-4)
    assert loaded.score(segment_texts([""])).shape == (0, 3)


@pytest.mark.parametrize("kind", STUDENTS[1:])
def test_the_seed_alone_decides_what_is_learnt(kind, make, planted):
    def learnt(seed, threads):
        torch.manual_seed(threads)
        with threadpool_limits(threads):
            return make(kind, seed=seed).learn(planted[1], 1.0)

    first = learnt(1, threads=1)
    assert np.array_equal(first, learnt(1, threads=2))
    assert not np.array_equal(first, learnt(2, threads=1))


@pytest.mark.parametrize("kind", STUDENTS[1:])
def test_a_later_round_goes_on_from_the_last_at_the_rate_given(kind, make, planted):
    sample, targets, _ = planted
    student = make(kind)
    first, scorer = student.learn(targets, 1.0), student.scorer()
    swapped = targets[:, [SCREEN, BATTERY, GENERAL]]
    np.testing.assert_allclose(student.learn(swapped, 1e-6), first, atol=1e-3)
    assert np.abs(student.learn(swapped, 1.0) - first).max() > 0.1
    np.testing.assert_allclose(scorer.score(sample), first, atol=5e-4)  # an earlier scorer stays as it was


def test_a_hidden_word_counts_as_a_word_that_was_never_seen():
    sample = segment_texts(["great battery", "great screen", "great hours"])
    student = bag_of_words(common_stems(sample), hide_words(sample, sample.words.among({"battery", "screen"})), 3, 0)
    battery, screen, hours = student.learn(np.eye(3, dtype=np.float32), 1.0)
    np.testing.assert_allclose([screen, *student.scorer().score(segment_texts(["great zebra"]))], [battery] * 2, 1e-5)
    assert np.abs(battery - hours).max() > 1e-3


@pytest.mark.usefixtures("make")
def test_with_the_seeds_hidden_their_companions_name_the_aspect(planted):
    sample, targets, is_seed = planted
    student = word_vectors(learn_table(sample, 0), hide_words(sample, is_seed), 3, 0, attends=False)
    assert (student.learn(targets, 1.0).argmax(axis=1) == targets.argmax(axis=1)).mean() > 0.9


def test_bert_reads_a_hidden_word_as_one_unknown_token(toy_berts):
    sample = segment_texts(["great batteries again"])
    (text,) = hide_words(sample, sample.words.among({"batteries"})).texts
    tokens = read_tokenizer(fetch(toy_berts["bert"])).encode(text).tokens
    assert tokens == ["[CLS]", "great", "[UNK]", "again", "[SEP]"]


@pytest.mark.parametrize("kind", ["bert", "bert-tuned"])
@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta"])
def test_bert_students_start_from_the_mean_of_the_second_to_last_layer(kind, family, make, toy_berts):
    folder = toy_berts[family]
    ids = torch.tensor([read_tokenizer(fetch(folder)).encode("poor battery").ids])
    states = transformers.AutoModel.from_pretrained(folder)(ids, output_hidden_states=True).hidden_states
    expected = torch.nn.functional.normalize(states[-2].mean(1)).detach().numpy()
    scorer = make(kind, encoder=folder).scorer()
    np.testing.assert_allclose(scorer.encoder.encode(segment_texts(["poor battery"])).segments, expected, atol=5e-4)


@pytest.mark.parametrize("family", ["distilbert", "roberta"])
def test_tuning_moves_berts_own_layers_gently(family, make, planted, toy_berts, tmp_path):
    sample, targets, _ = planted
    student = make("bert-tuned", encoder=toy_berts[family])
    own = student.learn(targets, 1.0)
    Store(tmp_path).write("student", student.scorer())
    np.testing.assert_allclose(Store(tmp_path).read("student").score(sample), own, atol=5e-4)
    before, after = (load_file(folder / "model.safetensors") for folder in (toy_berts[family], tmp_path / "encoder"))
    moved = max(np.abs(after[name] - before[name]).max() for name in after if ".layer.0." in name)
    assert tuned_bert.LAYER_LEARNING_RATE < moved < schedule.LEARNING_RATE / 5


def test_tuning_takes_a_segment_longer_than_berts_window(toy_berts):
    sample = segment_texts(["abcdefghij " * 20, "screen"])
    student = new_student("bert-tuned", sample, 2, encoder=str(toy_berts["roberta"]), seed=0)
    assert student.learn(np.eye(2, dtype=np.float32), 1.0).argmax(axis=1).tolist() == [0, 1]


def test_an_encoder_from_a_folder_is_stored_with_the_student(make, planted, toy_berts, tmp_path):
    student = make("bert", encoder=shutil.copytree(toy_berts["bert"], tmp_path / "mine"))
    own = student.learn(planted[1], 1.0)
    Store(tmp_path).write("student", student.scorer())
    shutil.rmtree(tmp_path / "mine")
    np.testing.assert_allclose(Store(tmp_path).read("student").score(planted[0]), own, atol=1e-5)


def test_a_hub_encoder_is_stored_as_its_name_and_revision(toy_berts, make, tmp_path, monkeypatch):
    revision, cached = "a" * 40, tmp_path / "hub/models--google-bert--bert-base-multilingual-cased"
    shutil.copytree(toy_berts["bert"], cached / "snapshots" / revision)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(revision)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    sample = segment_texts(["gut", "schlecht"], "de")
    student = new_student("bert", sample, 2, encoder=None, seed=0)
    own = student.learn(np.eye(2, dtype=np.float32), 1.0)
    Store(tmp_path).write("student", student.scorer())

    stored = json.loads((tmp_path / "student/config.json").read_text())["encoder"]["checkpoint"]
    assert (stored["@hub"], stored["revision"]) == ("google-bert/bert-base-multilingual-cased", revision)
    assert not (tmp_path / "encoder").exists()
    (cached / "refs/main").write_text("b" * 40)  # the hub's model has moved on
    np.testing.assert_allclose(Store(tmp_path).read("student").score(sample), own, atol=1e-5)


@pytest.mark.parametrize("kind", ["bow", "w2v", "attention"])
@pytest.mark.parametrize("texts", [[""], ["battery"]])
def test_next_to_no_text_still_gives_probabilities(kind, texts, make):
    sample = segment_texts(texts)
    student = new_student(kind, sample, 2, encoder=None, seed=0)
    assert student.learn(np.full((len(sample), 2), 0.5, np.float32), 1.0).shape == (len(sample), 2)
    np.testing.assert_allclose(student.scorer().score(segment_texts(["new words"])).sum(), 1, atol=1e-6)


WITHOUT_TORCH = """
import sys
from importlib.machinery import PathFinder

find_spec = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in ("torch", "transformers") else find_spec(name, *rest)

from pathlib import Path
import numpy as np
from aspectra.components.store import Store
from aspectra.errors import AspectraError
from aspectra.text.segments import segment_texts
from aspectra.training.students import new_student
from aspectra.base.options import STUDENTS

sample = segment_texts(["battery hours charger", "screen pixels display"])
for kind in STUDENTS[1:]:
    try:
        student = new_student(kind, sample, 2, encoder=sys.argv[1], seed=0)
        print(kind, student.learn(np.eye(2, dtype=np.float32), 1.0).argmax(axis=1))
    except AspectraError as error:
        trained = Store(Path(sys.argv[2], kind)).read("student")
        print(kind, ".[train]" in str(error), trained.score(sample).argmax(axis=1))
"""


def test_the_base_install_trains_two_students_runs_all_and_names_the_extra(make, planted, toy_berts, tmp_path):
    for kind in ("w2v", "attention", "bert-tuned"):
        student = make(kind)
        student.learn(planted[1], 1.0)
        Store(tmp_path / kind).write("student", student.scorer())
    command = [sys.executable, "-c", WITHOUT_TORCH, toy_berts["bert"], tmp_path]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    assert printed == ["bow [0 1]", "w2v True [0 1]", "attention True [0 1]", "bert [0 1]", "bert-tuned True [0 1]"]
