import numpy as np
import pytest

from aspectra.advice.discovery import Proposal, as_aspects, as_yaml, discover, propose
from aspectra.base.aspects import read_aspects
from aspectra.base.options import FitOptions, InputOptions
from aspectra.components.detection.seeds import seeds_of
from aspectra.errors import AspectraError
from aspectra.inputs.reviews import Reviews
from aspectra.model.networks import open_networks
from aspectra.model.sampling import Sample
from aspectra.text.segments import segment_texts

MOODS = ["lovely", "awful", "disappointing", "pleasant", "nice"]
# Model-written. The demo has no such problem, and "cancelled" is no term.
CANCELLED = [
    f"{opening} reservation {verb} {how}."
    for opening, verb in (
        ("Our", "was cancelled"),
        ("Annoyingly my", "got cancelled"),
        ("Sadly the", "had been cancelled"),
    )
    for how in ("without warning", "for no reason", "twice", "at the last minute")
]


def survey_of(texts):
    return Reviews.open(texts, InputOptions()).profile(sample_rows=100)


@pytest.fixture(scope="module")
def discovered(sample):
    networks = open_networks(FitOptions(language="en", sentiment_model="none"))
    return lambda **options: discover(Sample(None, sample, np.zeros(len(sample), int)), networks, **options)


@pytest.fixture(scope="module")
def sample(demo_texts):
    """The demo, in which every other writer also names the firm and tells a mood."""
    added = [f" We found the Zorbix chain very {MOODS[row % 5]}." * (row % 2) for row in range(len(demo_texts))]
    return segment_texts([text + more for text, more in zip(demo_texts, added, strict=True)] + CANCELLED)


@pytest.fixture(scope="module")
def proposals(discovered):
    return discovered(count=25)


def test_the_topics_of_the_demo_are_found_and_kept_apart(proposals):
    owners = [
        next(one.name for one in proposals if word in one.seeds)
        for word in ("breakfast", "staff", "wifi", "noise", "price", "bed", "shower")
    ]
    assert len(set(owners)) == len(owners)
    assert {"breakfast", "staff", "wifi"} <= set(owners)


def test_words_for_one_topic_are_seeds_of_one_aspect(proposals):
    seeds = {one.name: one.seeds for one in proposals}
    assert "internet" in seeds["wifi"]
    assert "eggs" in seeds["breakfast"]


def test_neither_a_mood_nor_the_firm_is_a_seed(proposals):
    assert not {seed.lower() for one in proposals for seed in one.seeds} & {*MOODS, "zorbix", "zorbix chain"}


def test_a_problem_that_no_term_names_is_proposed(proposals):
    assert any("cancelled" in one.seeds for one in proposals)


def test_aspects_that_the_user_has_are_not_proposed_again(discovered):
    more = discovered(besides=read_aspects({"food": ["breakfast", "eggs", "coffee"], "Staff": ["employees"]}))
    assert "wifi" in {one.name for one in more}
    assert not {"breakfast", "staff"} & {one.name for one in more}


def test_a_share_counts_the_reviews_with_a_seed_and_the_example_holds_one(proposals, sample):
    seeds = seeds_of(as_aspects(proposals), "en")
    for one in proposals:
        aspect = seeds.names.index(one.name)
        rows = set(sample.row[seeds.find(sample).matched[:, aspect]])
        assert one.share == pytest.approx(len(rows) / len(set(sample.row)))
        assert seeds.find(segment_texts([one.example])).matched[:, aspect].any()
    assert [one.share for one in proposals] == sorted((one.share for one in proposals), reverse=True)


def test_the_file_reads_back_whatever_the_words_and_the_example(tmp_path):
    odd = [
        Proposal("no", ("no", "007", "1,5 litre", "it's", "a: b", "#tag"), 0.2, "one\nevil: [x]\u2028more: [y]"),
        Proposal("电池", ("电池",), 0.1, "\x1b[2J"),
    ]
    (tmp_path / "a.yaml").write_text(as_yaml(odd), "utf-8")
    assert read_aspects(tmp_path / "a.yaml") == as_aspects(odd)


@pytest.mark.parametrize("texts", [["Great."], ["Great!", "Thanks", "👍", "ok"]])
def test_text_without_a_recurring_topic_is_refused(texts):
    with pytest.raises(AspectraError, match="too little text"):
        propose(survey_of(texts), FitOptions())


def test_a_count_out_of_range_is_refused():
    with pytest.raises(AspectraError, match="--count cannot be 0"):
        propose(survey_of(["Great."]), FitOptions(), count=0)
