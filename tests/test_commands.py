"""The commands of the main job, as a user types them. Most run in this process, to save its start."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest

import aspectra
from aspectra.base import notes
from aspectra.cli import main

from .whole import files

TAGGERS = Path(__file__).parent / "components/terms/taggers"
QUICK = "--aspects aspects.yaml --sentiment-model none"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, demo_file, demo_aspects, fast_model_folder):
    """Runs a command line in a folder that holds reviews.csv, aspects.yaml and model."""
    pl.read_csv(demo_file, n_rows=40).write_csv(tmp_path / "reviews.csv")
    shutil.copy(demo_aspects, tmp_path)
    shutil.copytree(fast_model_folder, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(notes.logger, "handlers", [])

    def command(line, status=0):
        monkeypatch.setattr(sys, "argv", ["aspectra", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed

    yield command
    notes.logger.setLevel("NOTSET")


def table(name, folder="out"):
    return pl.read_csv(f"{folder}/{name}.csv", infer_schema=False)


def record(path="out/run.json"):
    return json.loads(Path(path).read_bytes())


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_the_version_and_the_help_import_nothing_heavy(run, flag):
    done = run(flag, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "polars", "scipy", "sklearn", "onnxruntime", "huggingface_hub", "torch", "fastapi"}
    assert (f"aspectra {aspectra.__version__}\n" if flag == "--version" else "analyze") in done.stdout


def test_the_demo_writes_a_whole_output_and_says_what_it_is(command, demo_texts):
    printed = command("demo -o out")
    names = {"mentions.csv", "terms.csv", "reviews.csv", "summary.csv", "report.html", "run.json", "model"}
    assert {path.name for path in Path("out").iterdir()} == {*names, "reasons.yaml", "index.zip"}
    assert table("reviews")["review"].fill_null("").str.strip_prefix("'").to_list() == demo_texts
    assert "model-written" in printed.err
    assert "Warning" not in printed.err
    assert "breakfast" in printed.out
    assert printed.out.endswith("Report: out/report.html\n")


def test_analyze_is_fit_and_then_apply(command):
    assert "'review'" in command(f"analyze reviews.csv {QUICK} -o out").err
    command(f"fit reviews.csv {QUICK} -o fitted")
    command("apply fitted reviews.csv -o applied")
    assert files("out/model") == files("fitted")
    assert Path("out/reasons.yaml").read_bytes() == Path("fitted-reasons.yaml").read_bytes()
    for name in ("mentions", "terms", "reviews", "summary"):
        assert table(name).equals(table(name, "applied"))
    assert record()["model"] == record("applied/run.json")["model"]
    assert record()["layout"]["columns"]["guessed"] == ["text", "date", "rating"]


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx", "jsonl"])
def test_report_redraws_the_same_from_the_tables_of_any_format(command, format):
    first = command(f"apply model reviews.csv --by branch --format {format} -o out")
    page = Path("out/report.html").read_text("utf-8")
    Path("out/report.html").write_text("")
    assert command("report out").out == first.out
    assert Path("out/report.html").read_text("utf-8") == page


def test_report_filters_and_regroups_into_a_file_of_its_own(command):
    command("apply model reviews.csv -o out")
    before, rows = files("out"), table("reviews").filter(pl.col("rating") > "3")
    printed = command("report out --where rating>3 --by branch -o good.html")
    assert f"{rows.height} reviews" in printed.out
    assert "Old Town" in Path("good.summary.csv").read_text("utf-8")
    assert files("out") == before


def test_a_rating_teaches_nothing_and_changes_no_mention(command):
    pl.read_csv("reviews.csv").drop("rating").write_csv("unrated.csv")
    command(f"fit unrated.csv {QUICK} -o none")
    command(f"fit reviews.csv --rating rating {QUICK} -o named")
    assert record("none/model.json")["files"] == record("named/model.json")["files"]
    command("apply named reviews.csv --rating rating -o out")
    command("apply named unrated.csv -o unrated")
    assert table("mentions").equals(table("mentions", "unrated"))
    assert table("reviews")["parsed_rating"].to_list() == [f"{stars}.0" for stars in table("reviews")["rating"]]


def test_headings_give_the_sentiment_and_the_model_remembers_them(command):
    Path("survey.csv").write_text("who,liked,disliked\nA,breakfast,the wifi\nB,wifi,breakfast\nC,the bed,none\n")
    command(f"fit survey.csv --pros liked --cons disliked {QUICK} -o fitted")
    assert "as cons" in command("apply fitted survey.csv --id who -o out").err
    assert table("reviews").select("sentiment_breakfast", "sentiment_wifi", "sentiment_room").rows() == [
        ("positive", "negative", None),
        ("negative", "positive", None),
        (None, None, "positive"),
    ]
    assert table("mentions").select("id", "column", "aspect", "sentiment").row(-1) == (
        "C",
        "disliked",
        "general",
        "neutral",
    )


def test_a_surveys_question_names_its_column_in_the_report_and_is_no_review(command):
    shutil.copy(Path(__file__).parent / "inputs/exports/qualtrics-three-header-rows.csv", "survey.csv")
    command("apply model survey.csv -o out")
    assert table("reviews")["ResponseId"].to_list() == [f"R_{number}" for number in range(12)]
    assert "What was wrong with the food or the service?" in Path("out/report.html").read_text(encoding="utf-8")


def test_a_folder_is_its_files_and_overlapping_exports_count_once(command):
    Path("exports").mkdir()
    whole = pl.read_csv("reviews.csv", infer_schema=False)
    whole[:25].write_csv("exports/1.csv", separator=";")
    whole[15:].select(reversed(whole.columns)).write_parquet("exports/2.parquet")
    command("apply model exports -o folder")
    command("apply model exports/1.csv exports/2.parquet -o listed")
    assert table("reviews", "folder").equals(table("reviews", "listed"))
    assert table("reviews", "folder")["source"].to_list() == ["1.csv"] * 25 + ["2.parquet"] * 15

    assert "Left out: 10 repeating another" in command("apply model exports --dedupe-on Review_ID,date -o out").err
    command("apply model reviews.csv -o whole")
    assert table("reviews")["row"].cast(int).to_list() == [*range(25), *range(35, 50)]
    assert table("mentions").drop("row").equals(table("mentions", "whole").drop("row"))
    assert record()["counts"]["duplicates_left_out"] == 10
    assert "40 reviews" in command("report out").out


def test_a_student_of_the_paper_is_fitted_stored_and_run(command):
    command(f"analyze reviews.csv {QUICK} --student bow -o out")
    seeded = table("mentions").filter(pl.col("text").str.contains("breakfast"))
    assert (seeded["aspect"] == "breakfast").mean() > 0.5
    assert record()["model"]["student"] == "bow"


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_a_tagger_and_an_encoder_from_folders_travel_in_the_model(command, engine):
    shutil.copytree(TAGGERS / "linear", "tagger")
    command(f"fit reviews.csv {QUICK} --tagger tagger --encoder tagger/encoder --engine {engine} -o fitted")
    shutil.rmtree("tagger")
    Path("new.txt").write_text("The hinge is great.\nRude staff\n")
    command("apply fitted new.txt -o out")
    assert table("terms").select("row", "term").row(0) == ("0", "hinge")
    assert Path(record()["model"]["encoder"]["name"]) == Path("tagger/encoder").resolve()


def test_a_finished_output_or_model_is_replaced_only_with_overwrite(command):
    command("apply model reviews.csv -o out")
    for line in ("apply model reviews.csv --format jsonl -o out", f"fit reviews.csv {QUICK} -o model"):
        before = files()
        assert "--overwrite" in command(line, status=2).err
        assert files() == before
        command(f"{line} --overwrite")
    assert not Path("out/mentions.csv").exists()
    assert record("model/model.json")["engine"] == "encoder"


def test_nothing_of_the_users_is_overwritten(command):
    before = files()
    for target in (".", "reviews.csv"):
        assert "-o" in command(f"apply model reviews.csv -o {target} --overwrite", status=2).err
        assert "-o" in command(f"fit reviews.csv {QUICK} -o {target} --overwrite", status=2).err
    assert files() == before
    Path("reviews.csv").rename("mine.csv")
    command("apply model mine.csv -o .")
    assert Path("mine.csv").read_bytes() == before["reviews.csv"]


def test_the_users_text_is_only_text_in_the_terminal_the_report_and_a_spreadsheet(command):
    hostile = ["=Rude staff", "+Rude staff", "-Rude staff", "@Rude staff", "Rude staff</script><script>x()</script>"]
    pl.DataFrame({"[red]\x1b[2J": hostile}).write_csv("odd.csv")
    printed = command("apply model odd.csv -o out")
    assert "[red]" in printed.err
    assert "\x1b" not in printed.out + printed.err
    assert table("mentions")["text"].str.contains("^[-=+@]").sum() == 0
    assert "<script>x" not in Path("out/report.html").read_text("utf-8")


MISTAKES = {
    "analyze absent.csv --aspects aspects.yaml -o out": "no file or folder 'absent.csv'",
    "analyze reviews.csv --aspects absent.yaml -o out": "absent.yaml: No such file",
    "analyze reviews.csv --aspects reviews.csv -o out": "reviews.csv, line",
    "analyze reviews.csv --aspects model -o out": "model: Is a directory. Name a YAML file",
    "analyze aspects.yaml --aspects aspects.yaml -o out": "ends in one of",
    "analyze reviews.csv --labels labels.csv -o out": "--aspects",
    f"analyze reviews.csv {QUICK} --text reveiw -o out": "Did you mean 'review'",
    f"analyze reviews.csv {QUICK} --text review --cons review -o out": "Choose one",
    f"analyze reviews.csv {QUICK} --language german -o out": "ISO 639-1",
    f"analyze reviews.csv {QUICK} --split word -o out": "clause, sentence, line",
    f"analyze reviews.csv {QUICK} --format xls -o out": "csv, parquet, xlsx, jsonl",
    f"analyze reviews.csv {QUICK} --encoding klingon -o out": "--encoding 'klingon'",
    f"analyze reviews.csv {QUICK} --dedupe-on key -o out": "'key' for --dedupe-on",
    f"fit reviews.csv {QUICK} --student gpt -o out": "default, bow",
    f"fit reviews.csv {QUICK} --seed -1 -o out": "from 0 up",
    f"fit reviews.csv {QUICK} --encoder ./absent -o out": "no model folder",
    f"fit reviews.csv {QUICK} --encoder model -o out": "lacks config.json",
    f"fit reviews.csv {QUICK} --tagger model -o out": "tagger",
    f"fit reviews.csv {QUICK} --labels absent.csv -o out": "absent.csv",
    f"fit reviews.csv {QUICK} --rating rating --rating-scale high -o out": "--rating-scale",
    "apply absent reviews.csv -o out": "There is no model absent",
    "apply reviews.csv model -o out": "reviews.csv is not a model",
    "apply . reviews.csv -o out": "Did you mean model?",
    "apply model reviews.csv --by brnch -o out": "Did you mean 'branch'",
    "apply model reviews.csv --date-order ymd -o out": "dmy (day first)",
    "apply model reviews.csv -o reviews.csv/out": "is a file, not a folder",
    f"apply model reviews.csv -o {'long' * 100}": "too long",
    f"apply {'long' * 100} reviews.csv -o out": "There is no model",
    "report absent": "absent",
    "report model": "run.json",
}


@pytest.mark.parametrize("line", MISTAKES, ids=lambda line: line.replace(QUICK, "")[:70])
def test_a_mistake_gets_one_message_and_leaves_nothing(command, line):
    before = files()
    printed = command(line, status=2)
    assert printed.out == ""
    assert printed.err.count("Error: ") == 1
    assert MISTAKES[line] in printed.err.split("Error: ")[1]
    assert not Path("out").exists()
    assert files() == before


@pytest.mark.parametrize("flags", ["--where branch", "--where brnch=a", "--since soon", "--period decade", "--by x"])
def test_a_mistake_in_report_gets_one_message_and_changes_nothing(command, flags):
    command("apply model reviews.csv -o out")
    before = files()
    (message,) = command(f"report out {flags}", status=2).err.splitlines()
    assert flags.split()[0] in message
    assert files() == before


def test_the_process_ends_with_status_2_and_no_traceback(run, tmp_path):
    (message,) = run("apply", tmp_path, "reviews.csv", "-o", tmp_path / "out", status=2).stderr.splitlines()
    assert message.startswith("Error: There is no file or folder 'reviews.csv'")


def test_a_console_that_lacks_some_letters_gets_the_summary_all_the_same(run, fast_model_folder, demo_file, tmp_path):
    done = run("apply", fast_model_folder, demo_file, "-o", tmp_path / "结果", PYTHONIOENCODING="ascii")
    assert "breakfast" in done.stdout
