"""`ask`, its checks and the MCP server, on the demo's reviews. The checker says yes wherever the wifi is named."""

import io
import json
import os
import shutil
import sys
from dataclasses import replace

import anyio
import polars as pl
import pytest
from mcp import Client, StdioServerParameters
from pptx import Presentation
from typer.testing import CliRunner

import aspectra
from aspectra.base import notes
from aspectra.base.reasons import ReasonList, read_reasons
from aspectra.cli import app
from aspectra.components.reasons.component import Reasons
from aspectra.jobs.asking import Question, Searchable
from aspectra.model import index
from aspectra.report.statistics.selection import View

WIFI = "The wifi keeps dropping"
PRIVATE = "The receptionist Amelia Hartley was rude. The wifi kept dropping, so write to me at guest@example.org."


def command(*arguments, keys=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=keys, catch_exceptions=False).stdout


def asked(out, text=WIFI, *flags):
    return json.loads(command("ask", out, text, "--json", *flags))


def check(out, text, count, **view):
    question = Question(Searchable.in_folder(out), text, View(**view))
    while count and (review := question.to_check()):
        question.say(review.row, "wifi" in review.text.lower())
        count -= 1


@pytest.fixture(scope="module")
def table(demo_file):
    table = pl.read_csv(demo_file).head(120).with_columns(author=pl.lit("Rosalind Okafor"))
    return table.with_columns(review=table["review"].scatter(7, PRIVATE))


@pytest.fixture(scope="module")
def result(demo_model, table):
    return demo_model.analyze(table, text="review", rating="rating", date="date", by="branch", keep_names=True)


@pytest.fixture(scope="module")
def saved(result, tmp_path_factory):
    result.save(folder := tmp_path_factory.mktemp("asking") / "out")
    return folder


@pytest.fixture
def out(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "out")


@pytest.fixture(scope="module")
def reason(result):
    return result.summary.filter(kind="reason", tone="complaint")["reason"][0]


def test_the_command_and_python_count_the_reviews_that_say_it(saved, result, table):
    answer = asked(saved)
    assert answer["low"] < answer["reviews"] == len(answer["rows"]) < answer["high"]
    assert table["review"][answer["rows"]].str.contains("(?i)wi-?fi|internet").mean() > 0.7
    assert answer["rating"] == pytest.approx(table["rating"][answer["rows"]].mean(), abs=0.01)
    assert (answer["base"], answer["checked_by"], answer["sample"]) == (120, None, None)
    assert vars(result.ask(WIFI)) == answer


def test_the_filters_are_the_reports(saved, table):
    branch, rows = table["branch"][7], asked(saved)["rows"]
    answer = asked(saved, WIFI, "--where", f"branch={branch}")
    assert answer["rows"] == [row for row in rows if table["branch"][row] == branch]
    assert answer["base"] == (table["branch"] == branch).sum()


def test_a_reason_gets_the_figure_of_the_report(saved, result, reason):
    answer, row = asked(saved, reason.upper()), result.summary.filter(reason=reason).row(0, named=True)
    for name in ("reviews", "share", "share_low", "share_high"):
        assert answer[name] == pytest.approx(row[name])


@pytest.mark.parametrize("engine", ["demo_model", "fast_model"])
@pytest.mark.parametrize(("question", "kind"), [(WIFI, "complaint"), ("The staff are friendly", "praise")])
def test_a_question_that_is_saved_as_a_reason_keeps_its_reviews(request, engine, table, question, kind):
    """The list has a twin of the first question, and a rival of it that is bare too."""
    fitted, twin = request.getfixturevalue(engine)._fitted, {"examples": ["The wifi dropped all the time."]}
    listed = {"The wifi is unreliable": twin, "The internet is slow": None, "Breakfast is cold": {"seeds": ["cold"]}}

    def counting(entries):
        reasons = fitted.pipeline[Reasons].with_list(ReasonList(read_reasons(entries), "list"), fitted.pipeline.seeds)
        return aspectra.Model(replace(fitted, pipeline=fitted.pipeline.with_component(reasons))).analyze(
            table["review"]
        )

    before = counting(listed).ask(question)
    after = counting(listed | {question: {"kind": kind}}).ask(question)
    assert (before.kind, before.is_reason, after.is_reason) == (kind, False, True)
    assert before.rows == after.rows != []


def test_a_large_run_is_asked_by_a_sample_and_says_so(demo_model, table, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "INDEXED_CHARACTERS", table["review"].str.len_chars().sum() // 2)
    demo_model.analyze(table, text="review").save(tmp_path / "out")
    answer, whole = asked(tmp_path / "out"), asked(saved)
    assert (answer["sample"], answer["base"]) == (pytest.approx(60, abs=3), 120)
    assert set(answer["rows"]) < set(whole["rows"])
    assert answer["reviews"] == round(len(answer["rows"]) * 120 / answer["sample"])
    assert answer["low"] < whole["reviews"] < answer["high"]
    assert "random sample of" in command("ask", tmp_path / "out", WIFI)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" ?"], "Say what to count"),
        (["late " * 100], "at most 300"),
        ([WIFI, "--kind", "wish"], "--kind cannot"),
        ([WIFI, "--where", "branch=Nowhere"], "no review has"),
        ([WIFI, "--count", 5], "--teacher"),
    ],
)
def test_a_bad_question_is_refused(saved, arguments, message):
    with pytest.raises(aspectra.AspectraError, match=message):
        command("ask", saved, *arguments)


def test_answers_for_every_review_give_the_exact_count_and_a_slice_its_own(out, table):
    branch, says = table["branch"][7], table["review"].str.contains("(?i)wifi")
    check(out, WIFI, 1000, where=(f"branch={branch}",))
    assert asked(out, WIFI, "--where", f"branch={branch}")["high"] == (says & (table["branch"] == branch)).sum()
    assert asked(out)["checked_by"] is None
    check(out, WIFI, 1000)
    answer = asked(out)
    assert (answer["low"], answer["reviews"], answer["high"], answer["checked_by"]) == (*[says.sum()] * 3, "person")


def test_keys_check_a_reason_and_its_mark_is_in_every_output(out, reason):
    assert "until 16 more answers" in command("ask", out, reason, "--check", keys="yn?yyyu").rpartition("q: stop")[2]
    command("ask", out, reason, "--check", keys="y" * 26 + "q")
    answer = asked(out, reason)
    row = pl.read_csv(out / "summary.csv", infer_schema_length=None).filter(reason=reason).row(0, named=True)
    assert (answer["checks"], row["checks"], row["checked_by"]) == (30, 30, "person")
    assert row["share"] == pytest.approx(answer["share"])
    assert answer["reviews"] > len(answer["rows"])
    assert "checked on 30 reviews" in (out / "report.html").read_text("utf-8").split("<nav")[0]
    command("report", out, "-o", out / "slides.pptx")
    slides = Presentation(io.BytesIO((out / "slides.pptx").read_bytes())).slides
    assert b"checked on 30" in slides[0].part.blob


def test_answers_outlive_a_run_on_the_same_reviews_and_are_set_aside_aloud_for_others(out, result, demo_model, table):
    check(out, WIFI, 25)
    result.save(out, overwrite=True)
    assert asked(out)["checks"] == 25
    with notes.collect_warnings() as warnings:
        demo_model.analyze(table[:30], text="review").save(out, overwrite=True)
    assert any("unchecked again" in warning for warning in warnings)
    assert asked(out)["checks"] == 0


def test_reviews_without_text_are_not_called_checked(demo_model):
    answer = demo_model.analyze(["", ""]).ask(WIFI)
    assert (answer.reviews, answer.checked_by) == (0, None)


def test_a_damaged_file_of_answers_is_named(out):
    check(out, WIFI, 1)
    (path,) = (out / "answers").iterdir()
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(aspectra.AspectraError, match=f"{path.name} is damaged"):
        asked(out)


def test_an_assistant_reads_masked_figures_and_reviews_and_changes_nothing(saved, table):
    before = {path: path.stat().st_mtime_ns for path in saved.rglob("*")}
    branches = [f"branch={name}" for name in table["branch"].unique(maintain_order=True)[:2]]

    async def talk():
        start = StdioServerParameters(
            command=sys.executable, args=["-m", "aspectra", "mcp", str(saved)], env={**os.environ}
        )
        async with Client(start) as client:

            async def call(tool, is_refused=False, **arguments):
                reply = await client.call_tool(tool, arguments)
                assert reply.is_error == is_refused, reply.content
                assert not any(secret in reply.content[0].text for secret in ("Hartley", "guest@", "Okafor"))
                return reply.content[0].text if is_refused else json.loads(reply.content[0].text)

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {"summary", "ask", "search", "reviews", "compare"}
            assert all(tool.annotations.read_only_hint for tool in tools)
            wifi = next(row for row in await call("summary") if row["kind"] == "aspect" and row["aspect"] == "wifi")
            behind = await call("reviews", aspect="wifi", sentiment="negative", limit=50)
            assert len(behind) == round(wifi["complaint_share"] * 120)
            assert (await call("ask", statement=WIFI))["rows"] == asked(saved)["rows"]
            assert "[name]" in (await call("reviews", rows=[7]))[0]["text"]
            assert [one["row"] for one in await call("search", words="write to me RUDE")] == [7]
            assert await call("search", words="hartley") == []
            assert any(
                row["measure"] == "rating" for row in await call("compare", first=branches[0], second=branches[1])
            )
            assert "only the columns" in await call("summary", True, where=["author=Rosalind"])
            assert "only the columns" in await call("compare", True, first="author=R", second="author!=R")
            assert "no aspect" in await call("reviews", True, aspect="../run.json")

    anyio.run(talk)
    assert before == {path: path.stat().st_mtime_ns for path in saved.rglob("*")}
