import json
import re

import polars as pl
import pytest
from typer.testing import CliRunner

from aspectra.base.reasons import read_reasons
from aspectra.base.reasons_writer import draft_text
from aspectra.cli import app
from aspectra.errors import AspectraError
from aspectra.model.labels.files import read_labels

ODD = "The wifi spoils breakfast"


def run(*command):
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0


def behave(request):
    """The teacher takes every word about breakfast for a complaint about the wifi, which no seed would."""
    if "excerpts" in request["material"]:
        aspects = [{"name": "wifi", "seeds": ["wifi", "internet"]}]
        return json.dumps({"aspects": aspects, "reasons": [{"statement": ODD, "aspect": "wifi"}]})
    if request["number"] == 20:
        return 402, {"error": "No credit"}, {}
    quotes = re.findall("breakfast", request["material"]["text"], re.IGNORECASE)
    opinions = [{"quote": quote, "aspect": "wifi", "sentiment": "negative", "reason": 1} for quote in quotes[:1]]
    return json.dumps({"opinions": opinions, "leaving": False})


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_a_teacher_writes_codes_checks_and_teaches_and_is_paid_once(
    stand_in, demo_texts, tmp_path, monkeypatch, engine
):
    server, texts = stand_in(behave), list(dict.fromkeys(demo_texts))[:240]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASPECTRA_TEACHER_KEY", key := "sk-a-key-for-these-tests")
    pl.DataFrame({"text": texts}).write_csv("reviews.csv")
    pl.DataFrame({"text": ["Breakfast was cold and late.", "The bed was soft."]}).write_csv("new.csv")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/reasons.yaml").write_text(draft_text(read_reasons(["An earlier run's draft"])))
    teacher = ["--teacher", server.url, "--teacher-model", tmp_path.name, "--teacher-budget", "180"]
    cheap = ["--reader", "small", "--sentiment-model", "none", "--engine", engine]
    command = ["analyze", "reviews.csv", "-o", "out", *teacher, *cheap]
    with pytest.raises(AspectraError, match="used up"):
        run(*command)
    asked = len(server.requests)
    run(*command)
    run("apply", "out/model", "new.csv", "-o", "later")
    assert not any("excerpts" in request["material"] for request in server.requests[asked:])
    assert [reason.statement for reason in read_reasons("out/reasons.yaml")] == [ODD]
    assert (
        len(read_labels("out/teacher-labels.csv", ["wifi"])) == len([text for text in server.texts if text]) - 1 == 180
    )

    checks = json.loads((tmp_path / "out/run.json").read_bytes())["checks"]
    assert len({*checks["rows"], *checks["settled"]}) == 180
    assert len(checks["rows"]) == pytest.approx(60, abs=2)
    told = pl.read_csv("out/mentions.csv").filter(pl.col("reason") == ODD, pl.col("row").is_in(checks["settled"]))
    assert told["row"].to_list() == [row for row in checks["settled"] if "breakfast" in texts[row].lower()]
    assert all("breakfast" in texts[row][start:end].lower() for row, start, end in told["row", "start", "end"].rows())
    assert "checked by a model" in (tmp_path / "out/report.html").read_text("utf-8")

    assert pl.read_csv("later/mentions.csv")["aspect", "reason"].rows() == [("wifi", ODD), ("general", None)]
    assert not any(key.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
