import polars as pl
import pytest

import aspectra
from aspectra.base.options import FitOptions, InputOptions
from aspectra.inputs.reviews import Reviews
from aspectra.model import fitting, sampling

ROWS = 3000


@pytest.fixture
def _small_samples(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_WORDS", 4000)
    monkeypatch.setattr(sampling, "_HELD_OUT_WORDS", 400)


def samples(rows, **options):
    """Of reviews of four words, the last being the row."""
    reviews = Reviews.open([f"This is review {row}" for row in range(rows)], InputOptions())
    drawn = sampling.draw_samples(reviews.profile(sample_rows=2000), FitOptions(**options))
    return [
        part and part.cells["text"].gather(part.segments.row).str.extract(r"(\d+)").cast(pl.Int64) for part in drawn
    ]


@pytest.mark.usefixtures("_small_samples")
@pytest.mark.parametrize(("options", "reviews"), [({}, 500), ({"reader": "small"}, 1000)])
def test_the_sample_is_bounded_and_comes_from_the_whole_input(options, reviews):
    taught, held_out = samples(ROWS, language="en", **options)
    assert (len(taught), len(held_out)) == pytest.approx((reviews, 100), abs=2)
    assert not set(taught) & set(held_out)
    assert (taught * 3 // ROWS).value_counts()["count"].to_list() == pytest.approx([reviews / 3] * 3, abs=50)


@pytest.mark.usefixtures("_small_samples")
@pytest.mark.parametrize(
    ("rows", "options", "is_fast"),
    [
        (ROWS, {}, True),
        (1000, {}, False),
        (ROWS, {"engine": "encoder"}, False),
        (100, {"engine": "fast"}, True),
        (ROWS, {"student": "bow"}, False),
    ],
)
def test_the_fast_engine_is_chosen_when_there_is_text_enough(rows, options, is_fast):
    assert (samples(rows, **options)[1] is not None) == is_fast


def test_a_fast_model_records_its_agreement_with_the_encoder(fast_model):
    agreement = fast_model._fitted.record["agreement"]
    assert agreement["segments"] > 20
    assert all(least < agreement[part] < 1 for part, least in {"aspects": 0.6, "sentiment": 0.6, "terms": 0.5}.items())


def test_auto_keeps_the_encoder_where_the_fast_engine_agrees_too_little(monkeypatch, demo_texts, demo_aspects, caplog):
    monkeypatch.setattr(sampling, "SAMPLE_WORDS", 9000)
    monkeypatch.setattr(sampling, "_HELD_OUT_WORDS", 1000)
    assert "fast engine" in repr(aspectra.fit(demo_texts, demo_aspects))
    monkeypatch.setitem(fitting._LEAST_AGREEMENT, "sentiment", 0.99)
    assert "encoder engine" in repr(aspectra.fit(demo_texts, demo_aspects))
    assert caplog.text.count("agrees badly") == 1
