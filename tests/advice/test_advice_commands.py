import pytest
from typer.testing import CliRunner

import aspectra
from aspectra.base.aspects import read_aspects
from aspectra.cli import app
from aspectra.errors import AspectraError


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"COLUMNS": "80"}, catch_exceptions=False).stdout


def test_discover_writes_a_file_that_it_does_not_replace_unasked(demo_file, tmp_path):
    file = tmp_path / "new" / "aspects.yaml"
    shown = command("discover", demo_file, "--count", 6, "-o", file)
    names = [aspect.name for aspect in read_aspects(file)]
    assert len(names) == 6
    assert all(name in shown for name in names)
    assert file.read_text("utf-8").count("% of reviews, such as: ") == 6
    with pytest.raises(AspectraError, match="--overwrite"):
        command("discover", demo_file, "-o", file)


def test_discover_never_writes_over_the_reviews(tmp_path):
    (reviews := tmp_path / "reviews.csv").write_text("text\nFine.\n")
    with pytest.raises(AspectraError, match=r"ends in \.yaml"):
        command("discover", reviews, "-o", reviews, "--overwrite")


def test_check_fits_eighty_columns_and_shows_names_as_text(demo_file, tmp_path):
    long = "a very long seed that nobody would ever write in a review of any hotel at all"
    (file := tmp_path / "a.yaml").write_text(
        f'"[bold]meals": [breakfast, coffee, {long}]\nwifi: [wifi, coffee]\ngeneral: [recommend]\n'
    )
    shown = command("check", demo_file, "--aspects", file)
    assert max(map(len, shown.splitlines())) <= 80
    assert "…" not in shown
    for expected in ("[bold]meals: in ", "ABSENT", "SHARED with wifi", "to consider", "recommend"):
        assert expected in shown


def test_seeds_come_from_the_words_that_set_each_label_apart(tmp_path):
    (labels := tmp_path / "labels.csv").write_text(
        "text,aspects\nThe battery died,Power\nMy battery lasts,Power\nThe screen is dim,seeds\n"
        "A bright screen,seeds\nThe screen eats the battery,seeds;power\nI recommend it,general\n"
    )
    command("seeds", labels, "--count", 2, "-o", tmp_path / "a.yaml")
    aspects = read_aspects(tmp_path / "a.yaml")
    best = {aspect.name: max(aspect.seeds, key=lambda seed: seed.weight).text for aspect in aspects}
    assert best == {"Power": "battery", "seeds": "screen", "general": "recommend"}
    assert max(len(aspect.seeds) for aspect in aspects) == 2


def test_seeds_need_a_text_with_an_aspect(tmp_path):
    (labels := tmp_path / "labels.csv").write_text("text,aspects\nI recommend it,general\n")
    with pytest.raises(AspectraError, match="No word sets any aspect apart"):
        command("seeds", labels, "-o", tmp_path / "a.yaml")
    assert not (tmp_path / "a.yaml").exists()


def test_analyze_saves_what_it_discovers_and_never_replaces_an_edited_file(demo_texts, tmp_path, caplog):
    reviews, out = tmp_path / "reviews.txt", tmp_path / "out"
    texts = [*demo_texts[:40], "Das Zimmer war schmutzig und das Personal war unfreundlich."]
    reviews.write_text("\n".join(" ".join(text.split()) for text in texts), "utf-8")
    out.mkdir()
    (out / "aspects.yaml").write_text("mine: [bed]\n")
    caplog.set_level("INFO", "aspectra")
    command("analyze", reviews, "-o", out, "--sentiment-model", "none")
    assert caplog.text.count("Left out of the sample: 1 of 41") == 1
    assert (out / "aspects.yaml").read_text() == "mine: [bed]\n"
    assert tuple(one.name for one in read_aspects(out / "aspects-2.yaml")) == aspectra.load(out / "model").aspects
