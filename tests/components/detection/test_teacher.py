"""The ISWD paper's equations, on examples worked out on paper."""

import numpy as np
from scipy.sparse import csr_array

from aspectra.components.detection.teacher import seed_quality, teach
from aspectra.components.linear import fit_logistic

# The seeds are price, money and picture; the classes Price, Image and General.
MEMBERSHIP = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 0]], np.float32)
COUNTS = csr_array(np.array([[1, 0, 0], [1, 1, 1], [0, 0, 2], [0, 0, 0]], np.float32))


def test_equation_1_is_a_softmax_of_seed_counts_and_no_seed_means_general():
    expected = [
        [0.5761, 0.2119, 0.2119],  # e, 1, 1 over 4.7183
        [0.6652, 0.2447, 0.0900],  # e², e, 1 over 11.1073
        [0.1065, 0.7870, 0.1065],  # 1, e², 1 over 9.3891
        [0, 0, 1],
    ]
    np.testing.assert_allclose(teach(COUNTS, MEMBERSHIP), expected, atol=1e-4)


def test_equation_2_makes_a_student_match_the_mean_of_its_soft_targets():
    """Cross-entropy is least where p is the mean of q. Hard targets would give 1, 0, 0."""
    targets = teach(COUNTS[:2], MEMBERSHIP)
    same_text = np.ones((2, 1), np.float32)
    odds = np.exp(fit_logistic([same_text], targets, l2=1.0, softmax=True).logits(same_text)[0])
    np.testing.assert_allclose(odds / odds.sum(), [0.6207, 0.2283, 0.1510], atol=2e-3)


def test_equation_3_weighs_each_seed_by_its_quality():
    quality = np.array([[0.5], [0.25], [1.0]], np.float32)
    expected = [
        [0.4519, 0.2741, 0.2741],  # 1.6487, 1, 1 over 3.6487
        [0.3628, 0.4658, 0.1714],  # 2.1170, e, 1 over 5.8353: one good seed now outweighs two poor ones
        [0.1065, 0.7870, 0.1065],
        [0, 0, 1],
    ]
    np.testing.assert_allclose(teach(COUNTS, MEMBERSHIP * quality), expected, atol=1e-4)


def test_equation_4_counts_segments_not_occurrences():
    counts = csr_array(np.array([[1, 0, 0], [1, 5, 0], [3, 0, 0], [1, 1, 0], [0, 0, 0]], np.float32))
    expected = [[2 / 4, 1 / 4, 1 / 4], [0, 1 / 2, 1 / 2], [0, 0, 0]]  # the last seed never occurs
    np.testing.assert_allclose(seed_quality(counts, np.array([0, 1, 0, 2, 2]), 3), expected)


def test_a_seed_repeated_a_thousand_times_does_not_overflow():
    assert teach(csr_array(np.array([[0, 0, 1000]], np.float32)), MEMBERSHIP).tolist() == [[0, 1, 0]]
