import json
import re

import polars as pl
from typer.testing import CliRunner

from aspectra.base.reasons import read_reasons
from aspectra.cli import app
from aspectra.model.labels.files import read_labels

ODD = "The wifi spoils breakfast"


def behave(request):
    """The teacher takes every word about breakfast for a complaint about the wifi, which no seed would."""
    if "excerpts" in request["material"]:
        aspects = [{"name": "wifi", "seeds": ["wifi", "internet"]}]
        return json.dumps({"aspects": aspects, "reasons": [{"statement": ODD, "aspect": "wifi"}]})
    quotes = re.findall("breakfast", request["material"]["text"], re.IGNORECASE)
    opinions = [{"quote": quote, "aspect": "wifi", "sentiment": "negative", "reason": 1} for quote in quotes[:1]]
    return json.dumps({"opinions": opinions, "leaving": False})


def test_a_teacher_writes_codes_and_checks_in_analyze_and_is_not_called_by_apply(
    stand_in, demo_texts, tmp_path, monkeypatch
):
    server, texts = stand_in(behave), list(dict.fromkeys(demo_texts))[:240]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASPECTRA_TEACHER_KEY", key := "sk-a-key-for-these-tests")
    pl.DataFrame({"text": texts}).write_csv("reviews.csv")
    pl.DataFrame({"text": ["Breakfast was served until ten.", "The bed was soft."]}).write_csv("new.csv")
    teacher = ["--teacher", server.url, "--teacher-model", tmp_path.name, "--teacher-budget", "180"]
    cheap = ["--reader", "small", "--sentiment-model", "none"]
    for command in (
        ["analyze", "reviews.csv", "-o", "out", *teacher, *cheap],
        ["apply", "out/model", "new.csv", "-o", "later"],
    ):
        asked = len(server.requests)
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    assert len(server.requests) == asked
    assert [reason.statement for reason in read_reasons("out/reasons.yaml")] == [ODD]
    assert len(read_labels("out/teacher-labels.csv", ["wifi"])) == len([text for text in server.texts if text]) == 180

    checks = json.loads((tmp_path / "out/run.json").read_bytes())["checks"]
    assert (len(checks["rows"]), len(checks["settled"])) == (60, 120)
    told = pl.read_csv("out/mentions.csv").filter(pl.col("reason") == ODD, pl.col("row").is_in(checks["settled"]))
    assert told["row"].to_list() == [row for row in checks["settled"] if "breakfast" in texts[row].lower()]
    assert all("breakfast" in texts[row][start:end].lower() for row, start, end in told["row", "start", "end"].rows())
    assert "checked by a model" in (tmp_path / "out/report.html").read_text("utf-8")

    assert pl.read_csv("later/mentions.csv")["aspect"].to_list() == ["wifi", "general"]
    assert not any(key.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
