"""The first slide's paragraph, from the command to the file."""

import json
from pathlib import Path

import polars as pl
import pytest
from pptx import Presentation

import planted_effects
from aspectra import AspectraError
from aspectra.cli import app
from aspectra.outputs import Description, open_run


@pytest.fixture
def mentions(tmp_path, monkeypatch, own_answers):
    monkeypatch.chdir(tmp_path)
    tables, layout = planted_effects.generate(300, 0, aspects=("food",), ending=" by my word")
    with open_run(Path("out"), format="parquet", overwrite=False) as run:
        run.start("key", layout, 300)
        run.add(tables)
        run.finish(lambda: Description(pl.DataFrame({"kind": [""]}), "", {"title": "Reviews", "warnings": []}))
    return tables.mentions


def first_slide(server):
    app(["report", "out", "-o", "deck.pptx", "--teacher", server.url], standalone_mode=False)
    return " ".join(shape.text for shape in Presentation("deck.pptx").slides[0].shapes if shape.has_text_frame)


def test_the_figures_come_from_the_tables_and_no_review_is_sent(stand_in, mentions):
    server = stand_in(lambda _: json.dumps({"paragraph": "Guests mind {problem_a} most."}))
    told = mentions.filter(reason="general 1 is dreadful").height
    assert f"Guests mind “general 1 is dreadful” ({told} reviews" in first_slide(server)
    assert "by my word" not in json.dumps(server.requests[0]["body"])


@pytest.mark.parametrize("text", ["{problem_a} rose by 40%.", "Half tell {problem_a}.", "See {problem_z}.", "All bad."])
def test_a_paragraph_with_a_number_of_its_own_or_without_our_figures_is_left_out(stand_in, mentions, text):
    words = first_slide(stand_in(lambda _: json.dumps({"paragraph": text})))
    assert f"“general 1 is dreadful” ({mentions.filter(reason='general 1 is dreadful').height} reviews)" in words
    assert "language model" not in words


def test_a_teacher_is_refused_for_a_page(mentions):
    with pytest.raises(AspectraError, match=r"--teacher.*\.pptx"):
        app(["report", "out", "--teacher", "http://127.0.0.1:1/v1"], standalone_mode=False)
