"""What a fit takes from its networks, and what it does not."""

import polars as pl
import pytest

import aspectra
from aspectra.base.options import FitOptions
from aspectra.encoders.encoder import ENGLISH
from aspectra.encoders.hub import fetch
from aspectra.model.networks import open_networks
from aspectra.teachers.sentiment_model import SentimentTeacher

SST = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
LARGE = "sentence-transformers/all-mpnet-base-v2"


@pytest.mark.parametrize(
    ("options", "reader", "teacher"),
    [
        ({}, LARGE, None),
        ({"reader": "small"}, ENGLISH, LARGE),
        ({"sentiment_model": "none"}, ENGLISH, None),
        ({"sentiment_model": SST}, ENGLISH, SST),
        ({"reader": "large", "sentiment_model": SST}, LARGE, SST),
    ],
)
def test_the_large_reader_reads_unless_another_is_asked_for_and_then_teaches(options, reader, teacher):
    record = open_networks(FitOptions(language="en", **options)).record()
    assert (record["reader"]["name"], (record["sentiment_model"] or {}).get("name")) == (reader, teacher)


def test_a_folder_with_the_default_encoder_serves_as_the_small_readers_base_too(tmp_path):
    fetch(ENGLISH).copy_to(tmp_path)
    networks = open_networks(FitOptions(language="en", encoder=tmp_path, sentiment_model="none"))
    assert networks.reader.base.folder == tmp_path.resolve()


@pytest.fixture(scope="module")
def polarity(demo_texts, demo_aspects, tmp_path_factory):
    """Each distinct segment's mean score, from a model that was stored and opened again."""

    def polarity(**options):
        folder = tmp_path_factory.mktemp("taught") / "model"
        aspectra.fit(demo_texts[:40], demo_aspects, **options).save(folder)
        mentions = aspectra.load(folder).analyze(demo_texts[:40]).mentions
        return mentions.group_by("text").agg(pl.col("sentiment_score").mean()).sort("text")

    return polarity


def test_the_large_reader_brings_the_small_one_nearer_to_itself(polarity):
    large, alone, taught = (polarity(**one)[:, 1] for one in ({}, {"sentiment_model": "none"}, {"reader": "small"}))
    assert (taught - large).abs().mean() < (alone - large).abs().mean()


def test_a_sentiment_model_moves_the_scores_its_way(polarity):
    alone, taught = polarity(sentiment_model="none"), polarity(sentiment_model=SST)
    negative, _, positive = SentimentTeacher(fetch(SST)).judge(alone["text"].to_list()).T
    before, after = ((own[:, 1] - pl.Series(positive - negative)).pow(2).mean() for own in (alone, taught))
    assert after < 0.95 * before


def test_stars_teach_nothing(demo_texts, demo_aspects):
    def mentions(stars):
        table = {"text": demo_texts[:40], "stars": stars * 20}
        return aspectra.fit(table, demo_aspects, rating="stars", sentiment_model="none").analyze(table["text"]).mentions

    assert mentions([1, 5]).equals(mentions([5, 1]))
