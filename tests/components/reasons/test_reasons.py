"""On model-written complaints whose groups are known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.components.reasons import finding
from aspectra.components.reasons.editing import carried_over, edited
from aspectra.components.reasons.finding import find_groups, recurring, without_encoder
from aspectra.components.reasons.grouping import group
from aspectra.components.reasons.meaning import Meaning
from aspectra.components.reasons.naming import name_groups
from aspectra.components.reasons.novelty import has_risen, with_loose_counts
from aspectra.components.reasons.opposites import directions
from aspectra.components.reasons.phrases import Phrases
from aspectra.components.reasons.stored import KINDS, Told
from aspectra.components.reasons.vague import VagueWords
from aspectra.components.store import Store
from aspectra.encoders.encoder import unit
from aspectra.errors import AspectraError
from aspectra.text.segments import segment_texts
from reasons import b_cubed

PROBLEMS = {
    "long": "long hours|very long working hours|the hours are too long|too many hours|long hours every week"
    "|we work long hours at Zorbix|hours are long",
    "few": "not enough hours|not many hours|too few hours|they never give enough hours|few hours each week"
    "|hours get cut at Zorbix|you get few hours",
    "parking": "no parking for staff|there is no parking|no parking anywhere near|Zorbix has no parking spaces"
    "|nowhere to park the car|no parking, call 07700 900123|staff have no parking",
    "pay": "wages are paid late|my wages came late again|late wages each month|salary is always late"
    "|at Zorbix the wages arrive late|wages were late twice|they pay wages late",
    "rude": "Ingrid is a rude supervisor|the supervisors are rude|rude supervisors|my supervisor was rude to me"
    "|supervisors at Zorbix are so rude|a rude supervisor shouted|very rude supervisors here",
}
PROBLEMS = {key: texts.split("|") for key, texts in PROBLEMS.items()}
VAGUE = [
    *(
        f"{mood} {thing}"
        for mood in ("terrible", "awful", "very bad", "useless")
        for thing in ("company", "management")
    ),
    *(f"I {verb} Zorbix" for verb in ("hate", "really hate", "do not recommend", "regret")),
    *(f"this is the worst Zorbix{end}" for end in ("", "!", " ever", " experience")),
]
TEXTS = [text for texts in PROBLEMS.values() for text in texts] + VAGUE


def lines(texts):
    segments = segment_texts(texts, split="line")
    return segments, Told.as_complaints(np.arange(len(segments)))


def names_of(reasons, texts):
    return [(*reasons.names, "")[number] or None for number in reasons.assign(*lines(texts))]


def learn(encoder, judged=1.0):
    sample, told = lines(TEXTS)
    meaning = Meaning.of(sample, encoder, VagueWords.of(sample, encoder, ["management"]))
    found = find_groups(sample, told, meaning)
    named = name_groups(found, sample, told, lambda phrases: np.full((len(phrases), len(KINDS)), judged))
    return recurring(named, sample, told)


@pytest.fixture(scope="module")
def learned(encoder):
    return learn(encoder)


@pytest.fixture(scope="module")
def name(learned):
    """The name that most tellings of each problem get."""
    found = {key: names_of(learned, texts) for key, texts in PROBLEMS.items()}
    return {key: max(names, key=names.count) for key, names in found.items()}


def test_each_problem_is_one_reason_and_opposites_are_two(learned, name):
    assert None not in name.values()
    assert set(filter(None, learned.names)) == set(name.values())
    assert len(set(name.values())) == len(PROBLEMS)
    for key, texts in PROBLEMS.items():
        assert names_of(learned, texts).count(name[key]) >= 5
        assert set(names_of(learned, texts)) <= {name[key], None}


def test_a_name_is_a_few_of_the_writers_words_with_their_negation(name):
    for key, texts in PROBLEMS.items():
        assert any(name[key].lower() in text.lower() for text in texts)
        assert len(name[key].split()) <= 5
    assert "no parking" in name["parking"].lower()


@pytest.mark.parametrize(
    ("text", "phrase", "is_offered"),
    [
        ("we could not park", "Not park", False),
        ("we could not park", "We could not park", True),
        ("pay is not fair", "Not fair", True),
    ],
)
def test_a_negation_opens_a_name_only_if_it_can_stand_without_its_verb(learned, text, phrase, is_offered):
    segments = lines([text] * 3)[0]
    phrases = Phrases(segments, learned.meaning)
    spans = phrases._spans(*segments.bounds[:2])
    assert (phrase in [phrases._spelt(*span) for span in spans]) == is_offered


@pytest.mark.parametrize(
    ("soups_before", "later_size", "is_new"),
    [(0, 1, True), (3, 1, False), (3, 0.1, True), (0, 20, False)],
    ids=["never told", "told thinly", "told thinly in ten times the text", "too rare for the sample to show"],
)
def test_a_group_is_new_only_if_it_has_risen_beyond_chance(encoder, learned, soups_before, later_size, is_new):
    soups = [f"the {which} soup is salty" for which in ("canteen", "tomato", "onion", "pea", "fish", "bean")]
    sample, told = lines(TEXTS + soups[:soups_before])
    meaning = Meaning.of(sample, encoder, learned.meaning.vague)
    reasons = with_loose_counts(replace(learned, meaning=meaning, loose=meaning.counts()), sample, told)
    assert has_risen(reasons, lines(soups)[0], np.arange(len(soups)), later_size * len(sample)) == is_new


def test_a_mood_the_firm_or_the_aspect_again_is_no_reason(learned):
    assert names_of(learned, VAGUE) == [None] * len(VAGUE)


def test_a_group_whose_phrases_do_not_read_as_complaints_gets_no_name(encoder):
    assert not any(learn(encoder, judged=0.0).names)


def test_new_wordings_get_the_stored_reason_and_other_matters_none(learned, name):
    later = ["My supervisor is impolite and rude", "The salary was paid late", "The canteen soup is salty"]
    assert names_of(learned, later) == [name["rude"], name["pay"], None]


def test_the_fast_engine_gives_the_same_reasons_without_an_encoder(learned, name, tmp_path):
    Store(tmp_path).write("reasons", without_encoder(learned, *lines(TEXTS)))
    fast = Store(tmp_path).read("reasons")
    assert np.mean(np.equal(names_of(fast, TEXTS), names_of(learned, TEXTS))) >= 0.9
    assert names_of(fast, ["rude supervisors", "The canteen soup is salty"]) == [name["rude"], None]


@settings(max_examples=10)
@given(st.lists(st.sampled_from(TEXTS), min_size=1, max_size=6))
def test_a_reason_does_not_depend_on_the_batch(learned, batch):
    assert names_of(learned, batch) == [names_of(learned, [text])[0] for text in batch]


def test_the_stored_files_hold_no_text_but_the_names(learned, encoder, tmp_path):
    Store(tmp_path).write("reasons", learned)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*.*")).lower()
    assert not [word for word in (b"zorbix", b"ingrid", b"900123", b"shouted", b"nowhere") if word in stored]
    assert names_of(Store(tmp_path).read("reasons"), TEXTS) == names_of(learned, TEXTS)


def test_of_two_mentions_in_a_clause_the_one_whose_aspect_is_at_home_gets_the_reason(learned, name):
    reasons = replace(learned, homes=np.tile([1, 9], (len(learned.names), 1)))
    told = replace(Told.as_complaints(np.array([0, 0])), aspect=np.array([0, 1]))
    found = reasons.assign(segment_texts(["rude supervisors"]), told)
    assert found.tolist() == [-1, learned.names.index(name["rude"])]


def test_a_sample_over_the_limit_is_grouped_in_rounds(encoder, monkeypatch):
    sizes = []
    monkeypatch.setattr(finding, "MOST_VECTORS", 21)
    monkeypatch.setattr(finding, "group", lambda vectors, ends: sizes.append(len(vectors)) or group(vectors, ends))
    reasons = learn(encoder)
    assert max(sizes) == 21
    assert names_of(reasons, ["rude supervisors"]) != [None]


def test_planted_clusters_of_very_different_sizes_come_back():
    random, planted = np.random.default_rng(0), np.repeat(range(4), [40, 20, 8, 4])
    vectors = unit(random.standard_normal((4, 200))[planted] + 0.8 * random.standard_normal((len(planted), 200)))
    assert b_cubed(group(vectors, np.zeros((len(planted), 1))).tolist(), planted.tolist())[2] == 100


def test_b_cubed_on_a_worked_example():
    # Precision: 2/3, 2/3, 1/3 and 1. Recall: 1, 1, 1/2 and 1/2.
    assert b_cubed([1, 1, 1, None], ["a", "a", "b", "b"])[:2] == pytest.approx((200 / 3, 75))


@pytest.mark.parametrize(
    ("language", "one", "other", "product"),
    [
        ("en", "long hours", "not many hours", -1),
        ("en", "the room was too hot", "the room was freezing", -1),
        ("en", "low pay", "the pay is not high enough", 1),
        ("en", "too small", "clean enough", 0),
        ("de", "zu viele Stunden", "nicht genug Stunden", -1),
    ],
)
def test_the_ends_of_a_scale(language, one, other, product):
    ends = directions(segment_texts([one, other], language))
    assert ends[0] @ ends[1] == product


def test_edits_rename_join_and_hide(learned, name):
    changed = edited(learned, {name["long"].upper(): "Rota", name["few"]: " rota ", name["pay"]: None})
    assert names_of(changed, ["long hours", "not enough hours", "wages are paid late"]) == ["Rota", "Rota", None]


@pytest.mark.parametrize("new", ["", "a=b", "x" * 121, "\x1b[2J"])
def test_an_unusable_name_is_refused(learned, name, new):
    with pytest.raises(AspectraError, match="cannot be called"):
        edited(learned, {name["pay"]: new})


def test_an_unknown_reason_is_refused_with_the_nearest_name(learned, name):
    with pytest.raises(AspectraError, match=f"Did you mean '{name['pay']}'"):
        edited(learned, {name["pay"] + "s": None})


def test_edits_that_swap_two_names_join_nothing(learned, name):
    changed = carried_over(learned, {name["pay"]: name["rude"], name["rude"]: name["pay"]}, "en")
    assert names_of(changed, ["wages are paid late", "rude supervisors"]) == [name["rude"], name["pay"]]


def test_the_edit_of_an_earlier_fit_finds_its_reason_by_meaning(learned, caplog):
    changed = carried_over(learned, {"Supervisors being rude": "Conduct", "Cold soup": "Canteen"}, "en")
    assert names_of(changed, ["rude supervisors"]) == ["Conduct"]
    assert "Canteen" not in changed.names
    assert "Cold soup" in caplog.text
