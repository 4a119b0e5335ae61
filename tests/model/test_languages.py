"""Which language a fit takes, and what becomes of reviews in others. All texts are model-written."""

from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest

import aspectra
from aspectra.base.options import FitOptions, InputOptions
from aspectra.components.segmenter.component import Segmenter
from aspectra.encoders.encoder import MULTILINGUAL
from aspectra.errors import AspectraError
from aspectra.inputs.reviews import Reviews
from aspectra.model import storage
from aspectra.model.languages import with_language
from aspectra.model.sampling import draw_samples

ENGLISH = "The room was dirty and the staff were rude."
GERMAN = "Das Zimmer war schmutzig und das Personal war unfreundlich."
SPANISH = "La habitación estaba sucia y el personal fue muy grosero."


def survey_of(texts):
    return Reviews.open(texts, InputOptions()).profile(sample_rows=1000)


@pytest.mark.parametrize(
    ("texts", "given", "language", "encoder"),
    [
        ([GERMAN] * 5, {}, "de", None),
        ([ENGLISH] * 6 + [GERMAN, SPANISH], {}, "en", MULTILINGUAL),
        ([ENGLISH] * 30 + [GERMAN], {}, "en", None),
        ([ENGLISH, GERMAN], {"language": "en"}, "en", None),
        ([ENGLISH, ENGLISH, GERMAN], {"encoder": "own"}, "en", "own"),
    ],
)
def test_the_language_and_the_encoder_are_found_unless_they_are_named(texts, given, language, encoder):
    options = with_language(survey_of(texts), FitOptions(**given))
    assert (options.language, options.encoder) == (language, encoder)
    assert ("es" in Segmenter.of(options).reads) == (language == "de" or encoder == MULTILINGUAL)


def test_the_fast_engine_reads_only_the_languages_that_it_saw_enough_of():
    cells = pl.DataFrame({"text": [ENGLISH] * 80 + [GERMAN] * 19 + [SPANISH]})
    options = FitOptions(language="en", encoder=MULTILINGUAL)
    assert Segmenter.of(options).distil(SimpleNamespace(texts=cells), []).reads == ("de", "en")
    assert Segmenter.of(replace(options, encoder=None)).distil(SimpleNamespace(texts=cells), []).reads == ("en",)


def test_a_fit_learns_nothing_from_reviews_that_it_cannot_read():
    sample, _ = draw_samples(survey_of([ENGLISH, GERMAN] * 3), FitOptions(language="en", split="line"))
    assert sample.segments.texts == [ENGLISH] * 3
    with pytest.raises(AspectraError, match="--language de"):
        draw_samples(survey_of([GERMAN]), FitOptions(language="en"))


def test_an_unread_review_keeps_its_row_and_has_no_mention(fast_model):
    result = fast_model.analyze([GERMAN, ENGLISH, "👍", SPANISH])
    assert result.reviews["unread"].to_list() == ["de", None, None, "es"]
    assert set(result.mentions["row"]) == {1, 2}
    assert result.mentions.filter(row=1).drop("row").equals(fast_model.analyze([ENGLISH]).mentions.drop("row"))
    assert fast_model.analyze([GERMAN]).mentions.is_empty()


def test_a_model_says_when_its_stems_are_not_those_installed(fast_model_folder, monkeypatch, caplog):
    aspectra.load(fast_model_folder)
    assert "PyStemmer" not in caplog.text
    installed = storage.installed_libraries()
    monkeypatch.setattr(storage, "installed_libraries", lambda: installed | {"PyStemmer": "9.9"})
    aspectra.load(fast_model_folder)
    assert "PyStemmer 3.1, and 9.9 is installed" in caplog.text
