import json

import polars as pl
from typer.testing import CliRunner

from aspectra.cli import app
from aspectra.model.labels.files import read_labels
from aspectra.model.storage import load_model


def test_a_teacher_teaches_in_analyze_and_is_not_called_by_apply(stand_in, demo_texts, tmp_path, monkeypatch):
    """The teacher calls everything about breakfast `wifi`, which no seed would."""

    def behave(request):
        if "excerpts" in request["material"]:
            return json.dumps({"aspects": []})
        is_about = "breakfast" in request["material"]["text"].lower()
        return json.dumps({"opinions": [{"aspect": "wifi", "sentiment": "positive"}] * is_about})

    server = stand_in(behave)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASPECTRA_TEACHER_KEY", key := "sk-a-key-for-these-tests")
    repeated = [f"Stay number {number}. The shower was cold." for number in range(20)]
    pl.DataFrame({"text": demo_texts[:100] + repeated}).write_csv("reviews.csv")
    pl.DataFrame({"text": ["Breakfast was served until ten.", "The bed was soft."]}).write_csv("new.csv")
    (tmp_path / "aspects.yaml").write_text("wifi: [wifi, internet]\n")
    teacher = ["--teacher", server.url, "--teacher-model", tmp_path.name, "--teacher-budget", "90"]
    cheap = ["--reader", "small", "--sentiment-model", "none"]
    for command in (
        ["analyze", "reviews.csv", "--aspects", "aspects.yaml", "-o", "out", *teacher, *cheap],
        ["apply", "out/model", "new.csv", "-o", "later"],
    ):
        asked = len(server.requests)
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    assert len(server.requests) == asked
    assert len(read_labels("out/teacher-labels.csv", ["wifi"])) == len([text for text in server.texts if text]) == 90
    assert pl.read_csv("later/mentions.csv")["aspect"].to_list() == ["wifi", "general"]
    assert load_model(tmp_path / "out/model").record["teacher"] == {"model": tmp_path.name, "answers": 90}
    assert not any(key.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
