"""`aspectra terms extract`, which needs no torch."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from aspectra.cli.terms import app
from aspectra.errors import AspectraError

STORED = Path(__file__).parent / "taggers"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("head", ["linear", "cnn"])
def test_extract_writes_the_terms_that_torch_finds(head, tmp_path):
    run("extract", STORED / head, STORED / "reviews.jsonl", "-o", tmp_path / "new" / "terms.jsonl")
    assert lines(tmp_path / "new" / "terms.jsonl") == lines(STORED / "terms.jsonl")


def test_rows_and_offsets_are_those_of_the_cells_across_batches(tmp_path):
    rows = "1,,\n" * 450 + "2,<b>The hinge</b> is great.,It is great!<br>No&nbsp;power cord at all\n"
    (tmp_path / "reviews.csv").write_text("id,good,bad\n" + rows)
    output = tmp_path / "terms.jsonl"
    run("extract", STORED / "linear", tmp_path / "reviews.csv", "-o", output, "--pros", "good", "--cons", "bad")
    assert lines(output) == [
        {"row": 450, "column": "good", "start": 7, "end": 12, "term": "hinge"},
        {"row": 450, "column": "bad", "start": 24, "end": 34, "term": "power cord"},
    ]


def test_earlier_terms_are_replaced_only_on_request_and_only_by_a_whole_result(tmp_path):
    output = tmp_path / "terms.jsonl"
    output.write_text("earlier")
    (tmp_path / "reviews.txt").write_text("It is great!\n")
    command = ["extract", STORED / "linear", tmp_path / "reviews.txt", "-o", output]
    with pytest.raises(AspectraError, match="--overwrite"):
        run(*command)
    with pytest.raises(AspectraError, match="--language"):
        run(*command, "--overwrite", "--language", "english")
    assert output.read_text() == "earlier"
    run(*command, "--overwrite")
    assert output.read_text() == ""
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(("name", "message"), [("reviews.jsonl", "is being read"), ("a.csv", r"ends in \.jsonl")])
def test_the_input_and_other_kinds_of_file_are_no_place_for_terms(name, message, tmp_path):
    reviews = shutil.copy(STORED / "reviews.jsonl", tmp_path)
    with pytest.raises(AspectraError, match=message):
        run("extract", STORED / "linear", reviews, "-o", tmp_path / name, "--overwrite")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], r"pip install '\.\[train\]'"),
        (["--recipe", "paper"], "--corpus"),
        (["--post-steps", "5"], "--corpus"),
        (["--recipe", "best"], "Choose from default, paper"),
        (["--epochs", "0"], "--epochs cannot be 0"),
        (["--seed", "-1"], "--seed cannot be -1"),
    ],
)
def test_train_names_what_is_wrong_before_it_needs_torch(flags, message, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(AspectraError, match=message):
        run("train", "spans.xml", "-o", tmp_path, *flags)
