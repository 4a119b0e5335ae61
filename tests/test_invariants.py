"""The design's five invariants, in both engines, from Python and from the command."""

import csv
import json
import os
import pickle
import random
import re
import shutil
import socket
import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from safetensors.numpy import load_file

import aspectra
from aspectra.components.sentiment.calibration import NEUTRAL_BELOW
from aspectra.jobs import streaming
from aspectra.model import storage

from .whole import command, files

TOLERANCE = 0.001
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS"], "1")
ASPECTS = {
    "room": {"seeds": {"room": 1, "bed": 1, "spacious": 0.4}, "exclude": ["room service", "breakfast room"]},
    "Staff": {"seeds": {"staff": 1, "reception*": 1, "room service": 1}},
    "breakfast": {"seeds": {"breakfast": 1, "coffee": 1, "staff": 0.3}},
    "general": {"seeds": {"recommend": 1, "overall": 1}},
}
PIECES = [
    "Rude staff",
    "the bed was lovely",
    "N/A",
    "İYİ",
    "屏幕很好",
    "e\u0301",
    "🙂",
    ". ",
    ", but ",
    "\n",
    "  ",
    '"',
    "\r",
]
any_texts = st.none() | st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@pytest.fixture(scope="module", params=["demo_model", "fast_model"], ids=["encoder", "fast"])
def folder(request):
    return request.getfixturevalue(f"{request.param}_folder")


@pytest.fixture(scope="module")
def model(folder):
    return aspectra.load(folder)


@pytest.fixture(scope="module")
def unseen(demo_texts):
    """No fit has read these, so their vectors are computed in each batch and never come from the cache."""
    return [re.sub(r"\b(the|was)\b", r"\1 so", text).upper() for text in demo_texts[:24]] + ["", "none", "Wifi", "!"]


@pytest.fixture(scope="module")
def together(model, unseen):
    return model.analyze(unseen)


def write_csv(path, texts):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("key", "text"), *enumerate(texts)])
    return path


def assert_whole(texts, reviews, mentions, terms):
    assert reviews["row"].to_list() == list(range(len(texts)))
    assert reviews["text"].to_list() == [text or None for text in texts]
    assert mentions.select("row", "start").rows() == sorted(mentions.select("row", "start").rows())
    unread = [list("" if language else text or "") for text, language in zip(texts, reviews["unread"], strict=True)]
    for row, start, end, text in mentions.select("row", "start", "end", "text").rows():
        assert texts[row][start:end] == text
        unread[row][start:end] = " " * len(text)
    assert not any(character.isalnum() for text in unread for character in text)
    for row, start, end, term in terms.select("row", "start", "end", "term").rows():
        assert texts[row][start:end] == term


def assert_agree(mentions, others):
    both = mentions.join(others, ["row", "start", "end", "aspect"], how="full", coalesce=True)
    for pair in both.iter_rows(named=True):
        if None in (pair["score"], pair["score_right"]):
            assert (pair["score"] or pair["score_right"]) == pytest.approx(0.5, abs=TOLERANCE), pair
            continue
        assert pair["seeds"] == pair["seeds_right"]
        for score in ("score", "sentiment_score"):
            assert pair[score] == pytest.approx(pair[f"{score}_right"], abs=TOLERANCE), pair
        if pair["sentiment"] != pair["sentiment_right"]:
            assert abs(pair["sentiment_score"]) == pytest.approx(NEUTRAL_BELOW, abs=TOLERANCE), pair


def rows_of(table, rows):
    """What the table says of these rows, renumbered as if they were the whole input."""
    return pl.concat(table.filter(row=old).with_columns(row=pl.lit(new, pl.Int64)) for new, old in enumerate(rows))


@settings(max_examples=15)
@given(texts=st.lists(any_texts, max_size=8), part_rows=st.sampled_from([3, 1000]))
def test_no_row_is_lost_merged_or_reordered(model, texts, part_rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streaming, "_MOST_PART_ROWS", part_rows)
        result = model.analyze(texts + texts[:2])
    assert_whole(texts + texts[:2], result.reviews, result.mentions, result.terms)


def test_the_command_loses_no_row_across_files_and_parts(folder, tmp_path, monkeypatch):
    chance = random.Random(0)
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(5))) for _ in range(60)]
    inputs = [write_csv(tmp_path / "b.csv", texts[:23]), write_csv(tmp_path / "a.csv", texts[23:])]
    monkeypatch.setattr(streaming, "_MOST_PART_ROWS", 7)
    command("apply", folder, *inputs, "-o", tmp_path / "out", "--text", "text", "--format", "parquet")
    assert_whole(
        texts, *(pl.read_parquet(tmp_path / f"out/{name}.parquet") for name in ("reviews", "mentions", "terms"))
    )


@settings(max_examples=4)
@given(before=st.integers(0, 400), glue=st.sampled_from([" ", "-", "\u00a0", ", "]))
def test_a_complaint_is_read_wherever_it_stands_in_a_long_text(model, before, glue):
    filler = ["zigzagging", "onward"] * 200
    text = glue.join(filler[:before]) + " the wifi kept dropping " + glue.join(filler[before:])
    result = model.analyze([text])
    assert_whole([text], result.reviews, result.mentions, result.terms)
    assert result.mentions.filter(aspect="wifi", seeds="wi-fi;wifi").height == 1


@settings(max_examples=8)
@given(rows=st.lists(st.integers(0, 27), min_size=1, max_size=6), others=st.lists(any_texts, max_size=3))
def test_a_review_is_judged_alike_in_any_company(model, unseen, together, rows, others):
    mixed = model.analyze([*others, *(unseen[row] for row in rows), *others])
    own = range(len(others), len(others) + len(rows))
    assert_agree(rows_of(mixed.mentions, own), rows_of(together.mentions, rows))
    assert_frame_equal(rows_of(mixed.terms, own), rows_of(together.terms, rows))


def test_a_review_is_judged_alike_alone_in_its_part(model, unseen, together, monkeypatch):
    monkeypatch.setattr(streaming, "_MOST_PART_ROWS", 1)
    alone = model.analyze(unseen)
    assert together.mentions["aspect"].n_unique() > 5
    assert_agree(alone.mentions, together.mentions)
    assert_frame_equal(alone.terms, together.terms)


def test_the_command_on_one_thread_agrees_with_python_on_all(run, folder, unseen, together, tmp_path):
    reviews = write_csv(tmp_path / "reviews.csv", unseen)
    run("apply", folder, reviews, "-o", tmp_path / "out", "--format", "parquet", **ONE_THREAD)
    assert_agree(pl.read_parquet(tmp_path / "out/mentions.parquet"), together.mentions)
    assert_frame_equal(pl.read_parquet(tmp_path / "out/terms.parquet"), together.terms)


def shuffled(value, chance):
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return chance.sample(value, len(value)) if isinstance(value, list) else value


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_neither_the_order_of_seeds_nor_the_process_changes_the_model(demo_texts, engine, tmp_path):
    reviews = write_csv(tmp_path / "reviews.csv", demo_texts[:40])
    aspectra.fit(reviews, ASPECTS, engine=engine, sentiment_model="none", seed=7).save(tmp_path / "python")
    reordered = shuffled(ASPECTS, random.Random(engine))
    assert json.dumps(reordered) != json.dumps(ASPECTS)
    (tmp_path / "aspects.yaml").write_text(json.dumps(reordered))
    flags = ["--aspects", tmp_path / "aspects.yaml", "--engine", engine, "--sentiment-model", "none", "--seed", 7]
    line = [sys.executable, "-m", "aspectra", "fit", reviews, *flags, "-o", tmp_path / "command"]
    subprocess.run(list(map(str, line)), env=os.environ | ONE_THREAD, check=True)
    assert files(tmp_path / "command") == files(tmp_path / "python")


def test_a_model_is_json_and_safetensors_with_its_versions(folder):
    for name in files(folder):
        content = (
            load_file(folder / name) if name.endswith(".safetensors") else json.loads((folder / name).read_bytes())
        )
        assert isinstance(content, dict)
    manifest = json.loads((folder / "model.json").read_bytes())
    assert manifest["format_version"] == 3
    used = [manifest["fit"]["encoder"], manifest["fit"]["reader"]]
    if manifest["engine"] == "encoder":
        config = json.loads((folder / "aspects/config.json").read_bytes())
        used += [config["encoder"]["checkpoint"], config["reader"]["base"]]
    for hub_model in used:
        assert re.fullmatch("[0-9a-f]{40}", hub_model["revision"])


def test_a_pickle_in_the_place_of_any_file_is_refused_and_not_run(folder, tmp_path, monkeypatch):
    class MakesAFolder:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    names = json.loads((folder / "model.json").read_bytes())["files"]
    for number, name in enumerate(names):
        copy = shutil.copytree(folder, tmp_path / str(number))
        (copy / name).write_bytes(pickle.dumps(MakesAFolder()))
        # As if the checksums had been made to fit, so that the file reaches its reader.
        monkeypatch.setattr(storage, "_check_whole", lambda *_: None)
        with pytest.raises(aspectra.AspectraError, match="damaged"):
            aspectra.load(copy)
    assert names
    assert not (tmp_path / "ran").exists()


@pytest.mark.usefixtures("demo_model")  # the first download
def test_everything_works_without_a_network(folder, demo_texts, demo_aspects, tmp_path, monkeypatch):
    tried = []

    def refuse(*arguments, **_):
        tried.append(arguments)
        raise OSError("There is no network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    engine = json.loads((folder / "model.json").read_bytes())["engine"]
    reviews = write_csv(tmp_path / "reviews.csv", demo_texts[:10])
    command("analyze", reviews, "--aspects", demo_aspects, "--engine", engine, "-o", tmp_path / "out")
    command("report", tmp_path / "out")
    assert aspectra.load(folder).analyze(["Such a very rude receptionist"]).mentions["aspect"][0] == "staff"
    assert tried == []


def test_the_runtime_is_told_to_send_no_telemetry_before_it_loads():
    """ONNX Runtime reports to its makers by default, from native code that the test above cannot see."""
    script = (
        "import os, sys, aspectra.encoders; print(os.getenv('ORT_DISABLE_TELEMETRY'), 'onnxruntime' in sys.modules)"
    )
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=unset, text=True).split() == ["1", "False"]
