"""Finding a model, and what a user is told when that fails."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from aspectra.encoders.classifier import Classifier
from aspectra.encoders.hub import fetch
from aspectra.encoders.transformer import Transformer
from aspectra.errors import AspectraError

REVISION = "a" * 40
FETCH = """
from aspectra.encoders.hub import fetch
from aspectra.errors import AspectraError

for name, revision in [("some/absent", None), ("some/cached", None), ("some/cached", "b" * 40)]:
    try:
        print(fetch(name, revision).revision)
    except AspectraError as error:
        print(error)
"""


@pytest.fixture
def folder(bert_folder, tmp_path):
    return shutil.copytree(bert_folder, tmp_path / "model")


def test_offline_a_cached_model_is_found_and_any_other_is_explained(bert_folder, tmp_path):
    cached = tmp_path / "hub/models--some--cached"
    shutil.copytree(bert_folder, cached / "snapshots" / REVISION)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(REVISION)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    printed = subprocess.check_output([sys.executable, "-c", FETCH], env=offline, text=True)
    absent, found, other_revision = printed.splitlines()
    assert found == REVISION
    for message, name, fix in ((absent, "some/absent", "--encoder"), (other_revision, "some/cached", "HF_HOME")):
        assert f"'{name}' is not on this machine" in message
        assert fix in message


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(AspectraError, match=r"There is no model folder .*absent"):
        fetch(tmp_path / "absent")


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_missing_or_cut_off_file_is_a_message(file, folder):
    content = (folder / file).read_bytes()
    (folder / file).write_bytes(content[: len(content) // 2])
    with pytest.raises(AspectraError, match=r"cannot be read.*Restore"):
        Transformer(fetch(folder))
    (folder / file).unlink()
    with pytest.raises(AspectraError, match="lacks"):
        fetch(folder)


@pytest.mark.parametrize("change", [{"model_type": "gpt2"}, {"position_embedding_type": "relative_key"}])
def test_an_architecture_that_would_be_run_wrongly_is_refused(change, folder):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | change))
    with pytest.raises(AspectraError, match="cannot run"):
        Transformer(fetch(folder))


def test_a_model_without_a_head_is_no_classifier(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({name: w for name, w in weights.items() if "classifier" not in name}, folder / "model.safetensors")
    with pytest.raises(AspectraError, match="--sentiment-model"):
        Classifier(fetch(folder))


def test_a_plain_vocabulary_file_serves_as_the_tokenizer(folder, bert_folder):
    Tokenizer.from_file(str(folder / "tokenizer.json")).model.save(str(folder))
    (folder / "tokenizer.json").unlink()
    plain, full = (Transformer(fetch(one)).read(["The Battery dims [SEP]"]).vectors for one in (folder, bert_folder))
    assert np.array_equal(plain, full)


def test_a_copy_has_the_same_identity_and_none_of_the_users_other_files(folder, tmp_path):
    (folder / "notes.txt").write_text("private")
    fetch(folder).copy_to(tmp_path / "copy")
    assert fetch(tmp_path / "copy").identity == fetch(folder).identity
    assert not (tmp_path / "copy/notes.txt").exists()
