"""The file that says what a run counts: the draft, the user's list, and the edits that the command makes in it."""

import shutil

import polars as pl
import pytest

import aspectra
from aspectra.base.aspects import read_aspects
from aspectra.base.reasons import read_reasons
from aspectra.cli import app
from aspectra.outputs import read_output

HERS = """\
# What head office asked for
The wifi is slow:  # since May
  seeds: [slow wifi, internet]
  examples: [Pages took ages to load.]
  exclude: [no wifi]
The bathroom is dirty:
Parking is too expensive: [parking, car park]
"""


def command(*arguments):
    assert not app(list(map(str, arguments)), standalone_mode=False)


def told(folder):
    return pl.concat(part.mentions for part in read_output(folder).parts()).select("row", "start", "reason")


@pytest.fixture
def analyze(demo_file, demo_aspects, tmp_path):
    pl.read_csv(demo_file).head(150).select("review").write_csv(tmp_path / "reviews.csv")

    def analyze(name, *more, aspects=("--aspects", demo_aspects)):
        command("analyze", tmp_path / "reviews.csv", *aspects, "-o", tmp_path / name, "--overwrite", *more)
        return tmp_path / name

    return analyze


def test_a_run_counts_exactly_its_draft_and_never_replaces_one_that_was_changed(analyze, tmp_path):
    out = analyze("out")
    draft, drafted = out / "reasons.yaml", told(out)
    assert {one.statement for one in read_reasons(draft)} >= set(drafted["reason"].drop_nulls()) != set()
    again = analyze("again", "--reasons", draft)
    assert told(again).equals(drafted)
    assert read_output(again).layout.reasons_source == "draft"

    draft.write_text(HERS)
    assert set(told(analyze("out"))["reason"].drop_nulls()) == {one.statement for one in read_reasons(draft)}
    assert draft.read_text() == HERS
    assert read_output(out).layout.reasons_source == "list"


def test_the_command_edits_her_file_and_a_new_fit_then_counts_the_same(analyze, tmp_path, demo_aspects):
    (file := tmp_path / "hers.yaml").write_text(HERS)
    out, aspects = analyze("out", "--reasons", file), shutil.copy(demo_aspects, tmp_path)
    assert not (out / "reasons.yaml").exists()
    command(
        "reasons",
        out,
        "--to-aspect",
        "the wifi is slow",
        "--to-aspect",
        "Parking is too expensive",
        "--aspects",
        aspects,
    )
    parking, wifi = sorted(set(read_aspects(aspects)) - set(read_aspects(demo_aspects)), key=lambda one: one.name)
    assert [seed.text for seed in (*parking.seeds, *wifi.seeds)] == ["car park", "parking", "internet", "slow wifi"]
    assert (wifi.exclude, wifi.description) == (("no wifi",), "The wifi is slow. Pages took ages to load.")

    join = "The wifi is slow;The bathroom is dirty"
    command("reasons", out, "--rename", "The wifi is slow=Upkeep", "--join", join, "--hide", "Parking is too expensive")
    assert set(told(out)["reason"].drop_nulls()) == {"Upkeep"} == set(read_output(out).layout.reasons)
    assert "# What head office asked for" in file.read_text()
    assert told(analyze("anew", "--reasons", file)).equals(told(out))


def test_a_reply_gives_the_aspects_too(analyze, tmp_path):
    listed = "".join(f"  {line}\n" for line in HERS.splitlines())
    (tmp_path / "reply.txt").write_text(f"Sure:\n```yaml\naspects:\n  wifi: [wifi]\nreasons:\n{listed}```\nEnjoy!")
    layout = read_output(analyze("out", "--reasons", tmp_path / "reply.txt", aspects=())).layout
    assert (layout.aspects, len(layout.reasons)) == (("wifi",), 3)


def test_a_bad_file_is_refused_before_anything_is_written(analyze, tmp_path):
    (tmp_path / "bad.yaml").write_text("Cold eggs:\n  kind: moan\n")
    with pytest.raises(aspectra.AspectraError, match=r"bad\.yaml, line 2"):
        analyze("out", "--reasons", tmp_path / "bad.yaml")
    assert not (tmp_path / "out").exists()
