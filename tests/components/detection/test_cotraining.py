"""Co-training, with a student whose answers are scripted and with a real one."""

import random

import numpy as np
import pytest
from scipy.sparse import csr_array

from aspectra.base.aspects import read_aspects
from aspectra.components.detection.cotraining import cotrain
from aspectra.components.detection.seeds import Seeds
from aspectra.components.detection.teacher import teach
from aspectra.text.segments import segment_texts
from aspectra.training.students import new_student

# Seed 0 (class 0) is in four segments, seed 1 (class 1) in four others, and seed 2 (class 1) nowhere.
MEMBERSHIP = np.array([[1, 0, 0], [0, 1, 0], [0, 1, 0]], np.float32)
COUNTS = csr_array(np.array([[1, 0, 0]] * 4 + [[0, 1, 0]] * 4 + [[0, 0, 0]] * 2, np.float32))


class ScriptedStudent:
    def __init__(self, *answers):
        self.answers, self.targets, self.rates = iter(answers), [], []

    def learn(self, targets, rate):
        self.targets.append(targets)
        self.rates.append(rate)
        return np.eye(3, dtype=np.float32)[[int(digit) for digit in next(self.answers)]]


def test_weights_move_half_way_to_each_estimate_until_the_disagreement_stops_falling():
    student = ScriptedStudent("0222111222", "0022111122", "0002111222", "0000111122")
    result = cotrain(COUNTS, MEMBERSHIP, student.learn)
    assert result.disagreement == pytest.approx((0.4, 0.2, 0.2))
    assert student.rates == pytest.approx([1, 0.1, 0.01])
    # Seed 0: 1, then (1 + 1/4) / 2 = 0.625, then (0.625 + 2/4) / 2. Seed 1: 1, (1 + 3/4) / 2 = 0.875, (0.875 + 1) / 2.
    np.testing.assert_allclose(result.quality, [0.5625, 0.9375, 1])
    # e^w / (e^w + 2) for seed 0's three weights
    np.testing.assert_allclose([targets[0, 0] for targets in student.targets], [0.5761, 0.4830, 0.4674], atol=1e-4)


@pytest.mark.parametrize(
    ("answers", "rounds", "disagreement"),
    [
        (["0002111122", "0222111122", "0000111122"], 6, (0.1, 0.3)),
        (["0000111122"] * 3, 6, (0, 0)),
        (["2222111122", "0222111122", "0022111122"], 2, (0.4, 0.3)),
    ],
)
def test_rounds_end_on_a_rise_a_standstill_or_the_limit(answers, rounds, disagreement):
    result = cotrain(COUNTS, MEMBERSHIP, ScriptedStudent(*answers).learn, rounds)
    assert result.disagreement == pytest.approx(disagreement)


def test_a_student_agrees_with_a_tied_teacher_on_either_favourite():
    both = csr_array(np.array([[1, 1, 0]] * 3, np.float32))
    assert cotrain(both, MEMBERSHIP, ScriptedStudent("012").learn, 1).disagreement == pytest.approx((1 / 3,))


def test_a_planted_misleading_seed_is_weighed_down():
    """`bright` is typed under battery, but the reviews use it of the screen."""
    chance = random.Random(0)
    topics = [
        ["battery", "charger", "hours", "drain"],
        ["screen", "display", "pixels", "bright"],
        ["gift", "shop", "box"],
    ]
    truth = np.arange(300) % 3
    sample = segment_texts([" ".join(chance.sample(topics[topic], 3)) for topic in truth])
    aspects = read_aspects({"battery": ["battery", "charger", "bright"], "screen": ["screen", "display"]})
    seeds = Seeds(aspects, "en")
    counts, membership = seeds.find(sample).counts, np.pad(seeds.membership, ((0, 0), (0, 1)))

    result = cotrain(counts, membership, new_student("bow", sample, 3, encoder=None, seed=0).learn)
    quality = dict(zip(seeds.texts, result.quality, strict=True))
    assert quality.pop("bright") < min(quality.values()) - 0.15
    before, after = (teach(counts, weights) for weights in (membership, membership * result.quality[:, None]))
    assert (before.argmax(axis=1) == truth).mean() < 0.9
    assert (after.argmax(axis=1) == truth).all()
