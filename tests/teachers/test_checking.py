"""A teacher answers the yes-or-no checks of a question."""

import json

import polars as pl
from typer.testing import CliRunner

from aspectra.cli import app
from aspectra.jobs.asking import Question, Searchable
from aspectra.report.statistics.selection import View

WIFI = "The wifi keeps dropping"


def test_its_answers_are_masked_marked_as_a_models_and_overruled(
    stand_in, own_answers, demo_model, demo_texts, tmp_path
):
    texts = pl.Series("text", ["The receptionist Amelia Hartley was rude, and the wifi died.", *demo_texts[:39]])
    demo_model.analyze(texts.to_frame(), text="text").save(out := tmp_path / "out")
    server = stand_in(lambda request: json.dumps({"quote": "", "tells": "wifi" in request["material"]["text"]}))

    def asked(*flags):
        return json.loads(CliRunner().invoke(app, ["ask", str(out), WIFI, "--json", *flags]).stdout)

    some = asked("--teacher", server.url, "--count", "25")
    assert (some["checks"], some["checked_by"], len(server.requests)) == (25, "model", 25)
    whole, says = asked("--teacher", server.url), texts.str.contains("wifi")
    assert (whole["reviews"], len(server.requests)) == (says.sum(), 40)
    assert whole["low"] < says.sum() < whole["high"]  # a model misreads too
    assert any("receptionist [name]" in text for text in server.texts)
    Question(Searchable.in_folder(out), WIFI, View()).say(0, False)
    assert asked()["reviews"] == says.sum() - 1
