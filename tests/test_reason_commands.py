"""Reasons through the command and the API, on the demo."""

import json
import re
import shutil
from pathlib import Path

import polars as pl
import pytest

import aspectra
from aspectra.base.aspects import read_aspects
from aspectra.base.reasons import read_reasons
from aspectra.cli import app
from aspectra.jobs import proposals
from aspectra.outputs import read_output

FIXTURES = Path(__file__).parent / "fixtures"
ON_WIFI = re.compile("wi-?fi|internet", re.IGNORECASE)
# Model-written. No review of the demo speaks of this.
SAUNA = [
    "The sauna was broken.",
    "Sadly the sauna was out of order.",
    "The sauna is broken again.",
    "A broken sauna spoiled our weekend.",
    "The sauna did not work.",
    "Their sauna was broken all week.",
    "Annoyingly the sauna was out of service.",
    "The sauna has been broken for months.",
    "We could not use the broken sauna.",
]


def command(*arguments):
    assert not app(list(map(str, arguments)), standalone_mode=False)


def counts(folder):
    mentions = pl.concat(part.mentions for part in read_output(folder).parts())
    return dict(mentions["reason"].drop_nulls().value_counts().rows())


@pytest.fixture(scope="module")
def result(fast_model, demo_file):
    return fast_model.analyze(demo_file)


@pytest.fixture(scope="module")
def complaints(result):
    """Their names, the commonest first."""
    told = result.mentions.filter(pl.col("intent").is_null(), sentiment="negative")["reason"].drop_nulls()
    return told.value_counts().sort("count", "reason", descending=True)["reason"].to_list()


@pytest.fixture
def out(result, tmp_path):
    result.save(tmp_path / "out")
    return tmp_path / "out"


@pytest.mark.parametrize("model", ["demo_model", "fast_model"])
def test_both_engines_tell_slow_wifi_from_fast(model, request):
    mentions = request.getfixturevalue(model).analyze(["The wifi was slow.", "Fast wifi.", "Terrible."]).mentions
    slow, fast, mood = mentions["reason"]
    assert ON_WIFI.search(slow)
    assert ON_WIFI.search(fast)
    assert slow != fast
    assert mood is None


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_edits_reach_the_tables_the_report_and_the_model(result, complaints, format, tmp_path):
    out, (first, second, third) = tmp_path / "out", complaints[:3]
    result.save(out, format=format)
    before = counts(out)
    command("reasons", out, "--rename", f"{first}=Upkeep", "--join", f"{first};{second}", "--hide", third)
    untouched = {name: count for name, count in before.items() if name not in (first, second, third)}
    assert counts(out) == untouched | {"Upkeep": before[first] + before[second]}
    assert "Upkeep" in (out / "report.html").read_text("utf-8")
    assert set(aspectra.load(out / "model").reasons) >= {"Upkeep", *untouched}
    assert not {first, second, third} & set(aspectra.load(out / "model").reasons)
    command("reasons", out, "--rename", "upkeep=Repairs")
    assert "Repairs" in aspectra.load(out / "model").reasons


def test_a_refused_edit_changes_nothing(out, result, complaints):
    praise = result.mentions.filter(pl.col("intent").is_null(), sentiment="positive")["reason"].drop_nulls()[0]
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    for arguments, message in [
        (["--hide", complaints[0], "--hide", "Ghosts"], "no reason 'Ghosts'"),
        (["--join", f"{complaints[0]};{praise}"], "both praise and a complaint"),
        (["--rename", complaints[0]], 'has no "="'),
        (["--join", complaints[0]], "names one reason"),
        (["--to-aspect", complaints[0]], "goes with --aspects"),
    ]:
        with pytest.raises(aspectra.AspectraError, match=message):
            command("reasons", out, *arguments)
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


def test_a_table_that_the_user_has_changed_is_not_written_anew(out, complaints):
    with (out / "mentions.csv").open("a") as file:
        file.write("\n")
    with pytest.raises(aspectra.AspectraError, match="saved by another program"):
        command("reasons", out, "--hide", complaints[0])


def test_a_model_is_listed_and_edited_alone(fast_model_folder, complaints, tmp_path, capsys):
    model = shutil.copytree(fast_model_folder, tmp_path / "model")
    command("reasons", model, "--rename", f"{complaints[0]}=[red]Upkeep")
    assert "[red]Upkeep" in capsys.readouterr().out
    assert "[red]Upkeep" in aspectra.load(model).reasons


def test_an_edited_result_is_a_copy(result, fast_model, complaints):
    changed = result.edit_reasons({complaints[0]: "Upkeep"})
    assert changed.mentions["reason"].eq("Upkeep").equals(result.mentions["reason"].eq(complaints[0]))
    assert "Upkeep" in changed.summary["reason"]
    assert "Upkeep" not in fast_model.reasons
    assert "Upkeep" in fast_model.edit_reasons({complaints[0]: "Upkeep"}).reasons


@pytest.mark.parametrize("folder", ["demo_model_folder", "fast_model_folder"])
def test_apply_shows_a_problem_that_the_model_lacks_as_new(folder, request, demo_texts, demo_aspects, tmp_path):
    later, out, aspects = tmp_path / "later.csv", tmp_path / "out", shutil.copy(demo_aspects, tmp_path)
    pl.DataFrame({"review": demo_texts[:40], "faults": SAUNA + [None] * (40 - len(SAUNA))}).write_csv(later)
    command("apply", request.getfixturevalue(folder), later, "--text", "review", "--cons", "faults", "-o", out)
    (new,) = json.loads((out / "run.json").read_bytes())["new_reasons"]
    assert "sauna" in new["name"].lower()
    assert [column for _, column, _ in new["mentions"]].count("faults") > len(SAUNA) / 2

    command("reasons", out, "--rename", f"{new['name']}=Sauna")
    assert pl.read_csv(out / "summary.csv", infer_schema=False).filter(is_new="true")["reason"].to_list() == ["Sauna"]
    command("reasons", out, "--to-aspect", "sauna", "--aspects", aspects)
    added = set(read_aspects(aspects)) - set(read_aspects(demo_aspects))
    assert [(one.name, "sauna" in [seed.text for seed in one.seeds]) for one in added] == [("Sauna", True)]


def test_the_reviews_after_the_fit_come_first_in_the_sample_for_proposals(fast_model, demo_file, monkeypatch):
    older = pl.read_csv(demo_file).select("date", "review")
    monkeypatch.setattr(proposals, "MOST_COMPLAINTS", 20)

    def is_proposed(date):
        reviews = pl.concat([older, pl.DataFrame({"date": date, "review": SAUNA})])
        summary = fast_model.analyze(reviews, text="review", date="date").summary
        return any("sauna" in name.lower() for name in summary.filter(is_new=True)["reason"])

    assert is_proposed("2026-01-20")
    assert not is_proposed("2025-03-01")


def test_copies_of_a_review_make_no_proposal(fast_model):
    assert fast_model.analyze([" ".join(SAUNA[:3])] * 12).summary.filter(is_new=True).is_empty()


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_a_model_of_format_2_proposes_too(engine):
    summary = aspectra.load(FIXTURES / "model-v2-demo" / engine).analyze(SAUNA).summary
    assert ["sauna" in name.lower() for name in summary.filter(is_new=True)["reason"]] == [True]


@pytest.mark.parametrize("folder", ["demo_model_folder", "fast_model_folder"])
def test_an_accepted_proposal_is_counted_from_then_on_and_no_other_count_changes(folder, request, demo_texts, tmp_path):
    model, file = shutil.copytree(request.getfixturevalue(folder), tmp_path / "model"), tmp_path / "model-reasons.yaml"
    file.write_text("# mine\nThe wifi is slow:\n")
    pl.DataFrame({"review": SAUNA + demo_texts[:20]}).write_csv(later := tmp_path / "later.csv")
    command("apply", model, later, "-o", out := tmp_path / "out")
    (name,) = [one["name"] for one in read_output(out).record["new_reasons"] if "sauna" in one["name"].lower()]
    with pytest.raises(aspectra.AspectraError, match="with --into"):
        command("reasons", out, "--accept", name)
    command("reasons", out, "--accept", name.upper(), "--into", model)
    with pytest.raises(aspectra.AspectraError, match="already has"):
        command("reasons", out, "--accept", name, "--into", file)

    assert file.read_text().startswith("# mine\nThe wifi is slow:\n")
    assert [bool(one.examples) for one in read_reasons(file) if one.statement == name] == [True]
    before, after = next(read_output(out).parts()).mentions, aspectra.load(model).analyze(later).mentions
    is_old = pl.col("row") >= len(SAUNA)
    assert after.filter(~is_old, reason=name)["row"].n_unique() >= 7
    old = after.filter(is_old)["reason"]
    assert (old == name).sum() <= 1
    assert old.replace(name, None).equals(before.filter(is_old)["reason"])


def test_the_reasons_of_format_2_are_edited_and_become_entries(tmp_path):
    stored, out, file = FIXTURES / "model-v2-demo", tmp_path / "out", tmp_path / "reasons.yaml"
    aspectra.load(stored / "fast").analyze(stored / "model-written-reviews.csv", text="review", cons="cons").save(out)
    before = counts(out)
    command("reasons", out, "--rename", "Joined=Upkeep", "--hide", "Renamed")
    assert counts(out).get("Upkeep") == before["Joined"]
    assert not {"Joined", "Renamed"} & {*counts(out), *aspectra.load(out / "model").reasons}
    command("reasons", out, "--to-file", file)
    entries = {one.statement: one for one in read_reasons(file)}
    assert entries["Upkeep"].examples
    assert entries["Renamed"].hidden
    assert entries["Fast wifi"].kind == "praise"
    with pytest.raises(aspectra.AspectraError, match="already there"):
        command("reasons", out, "--to-file", file)


def test_an_output_of_format_2_is_listed_edited_and_copied_without_its_model(tmp_path, capsys):
    out = shutil.copytree(FIXTURES / "output-v2", tmp_path / "out")
    command("reasons", out, "--rename", "eggs were cold=Cold eggs")
    assert "Cold eggs" in capsys.readouterr().out
    command("reasons", out, "--to-file", tmp_path / "reasons.yaml")
    assert read_reasons(tmp_path / "reasons.yaml") == read_reasons({"Cold eggs": {"examples": ["The eggs were cold,"]}})
