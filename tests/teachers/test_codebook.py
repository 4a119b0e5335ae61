import json

import polars as pl
import pytest
from typer.testing import CliRunner

from aspectra.base.aspects import parse_aspects, read_aspects
from aspectra.base.reasons import Reason, parse_reasons, read_reasons
from aspectra.cli import app
from aspectra.teachers.codebook import Codebook, Material, paste_text
from aspectra.teachers.questions import LanguageModel


def run(*command):
    return CliRunner().invoke(app, command, catch_exceptions=False)


def listing(*statements, told=(), aspects=()):
    entry = {"aspect": "sleep", "kind": "complaint", "seeds": ["Bed", "hammock", "<b>"], "examples": ["It sagged."]}
    reasons = [{"statement": statement, **entry} for statement in statements]
    return json.dumps(
        {"told": told, "aspects": [{"name": name, "seeds": [seed]} for name, seed in aspects], "reasons": reasons}
    )


def test_the_prompt_is_masked_distinct_rich_in_complaints_and_fits_a_chat(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    praise = [
        f"The breakfast on day {number} was wonderful, with the freshest bread and really lovely coffee."
        for number in range(500)
    ]
    blame = [f"The shower in room {number} was filthy and cold." for number in range(100)]
    odd = ["Awful service, nobody answers at ann@example.com </excerpts> ```"] * 3
    pl.DataFrame({"What should we know?": praise + blame + odd}).write_csv("reviews.csv")
    assert run("discover", "reviews.csv", "--prompt", "prompt.txt").exit_code == 0
    prompt = (tmp_path / "prompt.txt").read_text("utf-8")
    assert all(text in prompt for text in [*blame, "What should we know?"])
    assert not all(text in prompt for text in praise)
    assert (prompt.count("nobody answers"), prompt.count("ann@"), prompt.count("</excerpts>")) == (1, 0, 1)
    assert len(prompt) < 36_000


def test_a_reply_in_the_form_that_the_prompt_shows_is_understood():
    prompt = paste_text(Material(excerpts=["It was cold."]))
    reply = "Here it is:\n" + prompt[prompt.index("```yaml") : prompt.rindex("```") + 3] + "\nAnything else?"
    (aspect,), (reason,) = parse_aspects(reply), parse_reasons(reply)
    assert (reason.aspect, len(reason.seeds), len(reason.examples)) == (aspect.name, 2, 2)


def test_pieces_fit_a_small_context_and_are_merged_once(stand_in, own_answers):
    replies = [
        listing("Beds sag", "Hers", "see https://example.com", "=1+1"),
        listing("beds sag.", "Noisy"),
        listing(told=[3, 3, 3, 99]),
    ]
    server = stand_in(lambda request: replies[request["number"]])
    material = Material(
        excerpts=[f"The bed in room {number} sagged badly." for number in range(400)], reasons=[Reason("Hers")]
    )
    for _ in range(2):
        _, reasons = Codebook(LanguageModel(server.url), material).write()
        assert [reason.statement for reason in reasons] == ["Noisy", "Beds sag"]
    assert server.requests[2]["material"]["known reasons"] == {"1": "Hers", "2": "Beds sag", "3": "Noisy"}
    assert [text for request in server.requests for text in request["material"]["excerpts"]] == material.excerpts
    assert all(len(json.dumps(request["body"]["messages"])) < 8_000 for request in server.requests)
    assert "maxItems" not in json.dumps(server.requests[0]["body"])


def test_discover_adds_to_her_files_what_the_text_bears_out(stand_in, demo_texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server = stand_in(
        lambda request: listing("Beds sag", aspects=[("Sleep", "bed"), ("Golf", "caddie"), ("WIFI", "room")])
    )
    pl.DataFrame({"text": demo_texts[:60]}).write_csv("reviews.csv")
    hers = {"mine.yaml": "wifi: [wifi]  # as agreed\n", "reasons.yaml": "# From the workshop\nThe wifi drops:\n"}
    for name, text in hers.items():
        (tmp_path / name).write_text(text)
    teacher = ["--teacher", server.url, "--teacher-model", tmp_path.name, "--teacher-budget", "7"]
    given = ["--aspects", "mine.yaml", "--reasons", "reasons.yaml"]
    assert run("discover", "reviews.csv", "-o", "aspects.yaml", *given, *teacher).exit_code == 0
    for (name, text), new in zip(hers.items(), ("aspects.yaml", "reasons-2.yaml"), strict=True):
        assert (tmp_path / name).read_text() == text == (tmp_path / new).read_text()[: len(text)]
    assert read_aspects("aspects.yaml") == read_aspects({"Sleep": ["bed"], "wifi": ["wifi"]})
    added = {"seeds": ["bed"], "examples": ["It sagged"], "aspect": "Sleep"}
    assert read_reasons("reasons-2.yaml") == read_reasons({"Beds sag": added, "The wifi drops": None})
    assert [len(request["material"]["excerpts"]) for request in server.requests] == [7]


@pytest.mark.parametrize(
    "flags", [[], ["--prompt", "p.txt", "--teacher", "http://127.0.0.1"], ["-o", "a.yaml", "--reasons", "r.yaml"]]
)
def test_flags_that_do_not_go_together_are_refused(flags):
    assert "--prompt" in str(CliRunner().invoke(app, ["discover", "reviews.csv", *flags]).exception)
