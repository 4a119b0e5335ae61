from dataclasses import replace

import numpy as np
import pytest

from aspectra.base.aspects import read_aspects
from aspectra.components.detection.decision import Decision, mentions_of
from aspectra.components.detection.seed_training import fit_decision, fit_student
from aspectra.components.detection.seeds import seeds_of
from aspectra.text.segments import segment_texts

ASPECTS = {"battery": ["battery"], "screen": {"seeds": ["screen"], "exclude": ["screen protector"]}}
PLAIN = Decision.plain(seeds_of(read_aspects(ASPECTS), "en"))


def decide(decision, texts, logits):
    segments = segment_texts(texts, split="line")
    mentions = mentions_of(decision.scores(segments, np.array(logits, np.float32), segments.row < 0))
    names = np.array(decision.seeds.names)[mentions.aspect]
    return [names[mentions.segment == number].tolist() for number in range(len(segments))]


def test_a_segment_has_every_aspect_above_zero_the_strongest_first_or_else_general():
    found = decide(PLAIN, ["a", "b", "c"], [[1, 2], [1, -1], [-1, -1]])
    assert found == [["screen", "battery"], ["battery"], ["general"]]


def test_an_exclusion_overrules_the_student_unless_a_seed_stands_outside_it():
    texts = ["a screen protector", "a screen protector on the screen"]
    assert decide(PLAIN, texts, [[-1, 9], [-1, 9]]) == [["general"], ["screen"]]


def test_a_decisive_seed_overrules_the_student():
    decision = replace(PLAIN, is_decisive=np.array([True, False]))
    assert decide(decision, ["battery and screen"], [[-9, -9]]) == [["battery"]]


def test_a_neighbour_tips_a_doubtful_segment_only_within_its_review():
    decision, logits = replace(PLAIN, neighbour_weight=1), [[5, -9], [-0.5, -9]]
    assert decide(decision, ["a\nb"], logits) == [["battery"], ["battery"]]
    assert decide(decision, ["a", "b"], logits) == [["battery"], ["general"]]


@pytest.fixture(scope="module")
def misled(demo_texts, encoder):
    """ "shower" is planted under breakfast."""
    aspects = {
        "breakfast": ["breakfast", "buffet", "coffee", "eggs", "shower"],
        "staff": ["staff", "reception", "helpful"],
    }
    aspects["bathroom"] = ["bathroom", "bath", "towels", "toilet", "sink", "water"]
    seeds, sample = seeds_of(read_aspects(aspects), "en"), segment_texts(demo_texts)
    encoder.encode(sample, keep=True)
    student, lesson = fit_student(sample, seeds, encoder)
    return seeds, student, fit_decision(sample, seeds, student), lesson


def test_the_default_student_weighs_a_planted_seed_down(misled):
    seeds, _, _, lesson = misled
    quality = {
        text: value for text, value, own in zip(seeds.texts, lesson.quality, seeds.aspect, strict=True) if own == 1
    }
    assert min(quality, key=quality.get) == "shower"


def test_the_default_student_finds_aspects_without_their_seeds(misled):
    _, student, decision, _ = misled
    texts = [
        "The pastries and the omelette were tasty",
        "The employees at the desk were polite",
        "We came by train in May",
    ]
    logits = student.score(segment_texts(texts))
    assert decide(decision, texts, logits) == [["breakfast"], ["staff"], ["general"]]
