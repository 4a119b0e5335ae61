"""The Python API, as docs/python.md describes it."""

import html
import inspect
import json
import re

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal
from typer.main import get_command

import aspectra
from aspectra import AspectraError
from aspectra.cli import app

from .whole import command, files

TEXTS = ["Lovely breakfast, but the staff were rude.", None, "The wifi was terrible"]
TABLE = {"key": ["007", "8", "9"], "stars": ["4", None, "1"], "comment": TEXTS}
ASPECTS = ("breakfast", "cleanliness", "location", "noise", "price", "room", "staff", "wifi")


@pytest.fixture(scope="module")
def result(fast_model):
    return fast_model.analyze(TABLE, id="key")


def test_the_public_names_are_few_and_all_there():
    assert aspectra.__all__ == ["AspectraError", "Model", "Result", "__version__", "fit", "load"]
    assert all(getattr(aspectra, name) for name in dir(aspectra))
    with pytest.raises(AttributeError, match="analyse"):
        _ = aspectra.analyse


def test_a_model_and_a_result_show_only_what_is_documented(fast_model, result):
    def public(thing):
        return {name for name in dir(thing) if not name.startswith("_")}

    assert public(fast_model) == {"analyze", "aspects", "edit_reasons", "reasons", "save"}
    assert public(result) == {"mentions", "terms", "reviews", "summary", "ask", "aspect_from", "edit_reasons", "save"}
    assert fast_model.aspects == ASPECTS


@pytest.mark.parametrize(("function", "name"), [(aspectra.fit, "fit"), (aspectra.Model.analyze, "apply")])
def test_each_keyword_is_a_flag_of_the_command_with_the_same_default(function, name):
    flags = {flag.name: flag.default for flag in get_command(app).commands[name].params}
    keywords = [each for each in inspect.signature(function).parameters.values() if each.kind == each.KEYWORD_ONLY]
    assert {each.name: str(each.default or None) for each in keywords} == {
        each.name: str(flags[each.name] or None) for each in keywords
    }


def test_the_tables_have_the_columns_of_the_contract(result):
    place = ["row", "id", "column", "start", "end"]
    first = [*place, "text", "aspect", "score", "sentiment", "sentiment_score", "seeds"]
    last = ["opinion", "opinion_start", "opinion_end", "reason", "intent", "leaving"]
    assert result.mentions.columns == [*first, *last]
    assert result.terms.columns == [*place, "term", "aspect", "sentiment", "opinion"]
    by_aspect = [f"{kind}_{aspect}" for aspect in ASPECTS for kind in ("sentiment", "score")]
    ours = ["parsed_rating", "parsed_date", *by_aspect, "intents", "unread"]
    assert result.reviews.columns == ["row", "source", *TABLE, *ours]
    assert result.mentions.filter(pl.col("seeds").is_not_null()).select("id", "text", "aspect", "sentiment").rows() == [
        ("007", "Lovely breakfast,", "breakfast", "positive"),
        ("007", "but the staff were rude.", "staff", "negative"),
        ("9", "The wifi was terrible", "wifi", "negative"),
    ]
    assert result.reviews["sentiment_staff"].to_list() == ["negative", None, None]
    assert result.reviews["parsed_rating"].to_list() == [4, None, 1]


def test_a_review_that_praises_and_blames_one_aspect_is_mixed(fast_model):
    result = fast_model.analyze(["The breakfast was excellent. The coffee was terrible."])
    scores = result.mentions.filter(aspect="breakfast")["sentiment_score"]
    assert result.reviews["sentiment_breakfast"].item() == "mixed"
    assert result.reviews["score_breakfast"].item() == pytest.approx(scores.mean(), abs=1e-4)


def saved_as(name):
    def save(folder):
        getattr(pl.DataFrame(TABLE), f"write_{name}")(folder / f"reviews.{name}")
        return folder / f"reviews.{name}"

    return save


KINDS = {
    "path": saved_as("parquet"),
    "path as a string": lambda folder: str(saved_as("csv")(folder)),
    "list of paths": lambda folder: [saved_as("ndjson")(folder)],
    "folder": lambda folder: saved_as("csv")(folder).parent,
    "pandas": lambda _: pd.DataFrame(TABLE, index=[5, 3, 3]),
    "polars": lambda _: pl.DataFrame(TABLE),
    "lazy": lambda _: pl.LazyFrame(TABLE),
    "arrow": lambda _: pa.table(TABLE),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table_gives_the_same_result(fast_model, result, kind, tmp_path):
    other = fast_model.analyze(KINDS[kind](tmp_path), id="key")
    assert_frame_equal(other.mentions, result.mentions)
    assert_frame_equal(other.terms, result.terms)
    assert_frame_equal(other.reviews.drop("source"), result.reviews.drop("source"))


@pytest.mark.parametrize("kind", [list, tuple, iter, pd.Series, pl.Series, pa.array])
def test_every_kind_of_list_gives_the_same_result(fast_model, result, kind):
    assert_frame_equal(
        fast_model.analyze(kind(TEXTS)).mentions.drop("id", "column"), result.mentions.drop("id", "column")
    )


@pytest.mark.parametrize("name", ["demo_model", "fast_model"])
@pytest.mark.parametrize("texts", [[], [None, " "]])
def test_no_text_gives_empty_tables_that_can_be_shown_and_saved(request, name, texts, result, tmp_path):
    empty = request.getfixturevalue(name).analyze(texts)
    assert_frame_equal(empty.mentions, result.mentions.clear())
    assert_frame_equal(empty.terms, result.terms.clear())
    assert empty.reviews.height == len(texts)
    assert empty._repr_html_().startswith("<iframe")
    empty.save(tmp_path)
    assert json.loads((tmp_path / "run.json").read_bytes())["counts"]["reviews"] == len(texts)


def test_a_model_is_fitted_on_a_table_and_remembers_its_columns_and_split(demo_texts, tmp_path):
    table = pd.DataFrame({"title": demo_texts[:30], "short": ["Fine bed, rude staff"] * 30})
    aspects = {"room": ["room", "bed"], "staff": "staff, reception*"}
    aspectra.fit(table, aspects, text="short", split="sentence", sentiment_model="none").save(tmp_path)
    mentions = aspectra.load(str(tmp_path)).analyze(table[:1]).mentions
    assert sorted(mentions.select("column", "text", "aspect").rows()) == [
        ("short", "Fine bed, rude staff", "room"),
        ("short", "Fine bed, rude staff", "staff"),
    ]


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_a_loaded_model_says_the_same_and_is_saved_the_same(engine, demo_texts, demo_aspects, tmp_path):
    model = aspectra.fit(demo_texts[:40], demo_aspects, engine=engine, sentiment_model="none")
    model.save(tmp_path / "first")
    loaded = aspectra.load(tmp_path / "first")
    before, after = model.analyze(demo_texts[20:60]), loaded.analyze(demo_texts[20:60])
    assert_frame_equal(after.mentions, before.mentions, check_exact=True)
    assert_frame_equal(after.terms, before.terms)
    loaded.save(tmp_path / "second")
    assert files(tmp_path / "second") == files(tmp_path / "first")


@pytest.mark.parametrize("name", ["demo_model_folder", "fast_model_folder"])
def test_a_models_folder_holds_no_review_text(request, name, demo_texts):
    """Single words and pairs are a model's vocabulary, and a reason has a name of up to eight words."""

    def runs(text, length):
        words = re.findall(r"\w+", text.lower())
        return set(zip(*(words[first:] for first in range(length)), strict=False))

    for file, content in files(request.getfixturevalue(name)).items():
        length = 9 if file.startswith("reasons/") else 4
        written = set().union(*(runs(text, length) for text in demo_texts))
        assert len(written) > 1000
        assert not runs(content.decode(errors="replace"), length) & written, file


def test_a_saved_result_is_the_folder_that_the_command_writes(fast_model, fast_model_folder, demo_file, tmp_path):
    result = fast_model.analyze(demo_file, id="review_id", by="branch")
    result.save(tmp_path / "python")
    command("apply", fast_model_folder, demo_file, "--id", "review_id", "--by", "branch", "-o", tmp_path / "command")
    for path in (tmp_path / "command").iterdir():
        assert (tmp_path / "python" / path.name).read_bytes() == path.read_bytes(), path.name
    assert pl.read_csv(tmp_path / "python/summary.csv").shape == result.summary.shape
    assert aspectra.load(tmp_path / "python/model").aspects == ASPECTS


def test_saving_replaces_only_with_overwrite(fast_model, result, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for thing, name, marker in ((fast_model, "model", "model.json"), (result, "result", "run.json")):
        thing.save(f"~/{name}")
        with pytest.raises(AspectraError, match="overwrite"):
            thing.save(tmp_path / name)
        thing.save(tmp_path / name, overwrite=True)
        assert (tmp_path / name / marker).exists()
    assert aspectra.load("~/model").aspects == ASPECTS


def test_a_notebook_shows_the_report_in_a_frame_that_cannot_reach_the_notebook(fast_model):
    result = fast_model.analyze(['Rude staff "></iframe><script>alert(1)</script>'] * 3)
    page = html.unescape(
        re.fullmatch(r'<iframe sandbox="allow-scripts" [^<>]*srcdoc="([^"<>]*)"[^<>]*></iframe>', result._repr_html_())[
            1
        ]
    )
    assert "Rude staff" in page
    assert "<script>alert" not in page
    assert repr(result).startswith("<Result: 3 reviews, ")
    assert repr(fast_model) == f"<Model: {', '.join(ASPECTS)}; language en, fast engine>"


MISTAKES = {
    "put it in a list": lambda model: model.analyze("The staff were rude"),
    "not int": lambda model: model.analyze(5),
    "Did you mean 'comment'": lambda model: model.analyze(TABLE, text="coment"),
    "no output format 'xls'": lambda model: model.analyze(TEXTS).save("unwritten", format="xls"),
    "each aspect needs a name": lambda _: aspectra.fit(TEXTS, ["staff", "room"]),
    "There is no text": lambda _: aspectra.fit([], {"staff": ["staff"]}),
    "--engine cannot be 'quick'": lambda _: aspectra.fit(TEXTS, {"staff": ["staff"]}, engine="quick"),
    "There is no model": lambda _: aspectra.load("absent"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_raises_the_one_public_error(fast_model, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AspectraError, match=message):
        MISTAKES[message](fast_model)
    assert list(tmp_path.iterdir()) == []
