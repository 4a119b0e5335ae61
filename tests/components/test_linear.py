"""Logistic regression, against scikit-learn's."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from aspectra.components.linear import Linear, fit_logistic

L2 = 2.0
RANDOM = np.random.default_rng(0)
DENSE = RANDOM.normal(size=(300, 5)).astype(np.float32)
SPARSE = (RANDOM.random((300, 8)) < 0.1).astype(np.float32)
FEATURES = np.hstack([DENSE, SPARSE])
SOFT = softmax(FEATURES @ RANDOM.normal(size=(13, 3)) + RANDOM.normal(size=(300, 3)), axis=1)
WEIGHTS = RANDOM.uniform(0.2, 3, (300, 3))


def reference(targets, weights):
    """scikit-learn takes a soft target as one weighted copy of the row for each class."""
    classes = targets.shape[1]
    return LogisticRegression(C=1 / L2, tol=1e-8, max_iter=1000).fit(
        np.repeat(FEATURES, classes, axis=0).astype(np.float64),
        np.tile(np.arange(classes), len(targets)),
        sample_weight=(targets * weights[:, None]).ravel(),
    )


@pytest.mark.parametrize("targets", [SOFT, np.eye(3)[SOFT.argmax(axis=1)]], ids=["soft", "hard"])
def test_softmax_regression_agrees(targets):
    model = fit_logistic([FEATURES], targets, l2=L2, weights=WEIGHTS[:, :1], softmax=True)
    expected = reference(targets, WEIGHTS[:, 0]).predict_proba(FEATURES)
    np.testing.assert_allclose(softmax(model.logits(FEATURES), axis=1), expected, atol=0.01)


def test_each_yes_or_no_column_agrees_with_its_own_weights_on_dense_and_sparse_blocks():
    blocks = [DENSE, csr_array(SPARSE)]
    found = expit(fit_logistic(blocks, SOFT, l2=L2, weights=WEIGHTS).logits(*blocks))
    for column, (target, weights) in enumerate(zip(SOFT.T, WEIGHTS.T, strict=True)):
        expected = reference(np.stack([1 - target, target], axis=1), weights).predict_proba(FEATURES)[:, 1]
        np.testing.assert_allclose(found[:, column], expected, atol=0.01)


def test_a_warm_start_goes_on_from_where_it_is_given():
    done = fit_logistic([FEATURES], SOFT, l2=L2)
    warm, cold = (fit_logistic([FEATURES], SOFT, l2=L2, start=start, steps=1) for start in (done, None))
    assert np.abs(warm.weights - done.weights).max() < 0.02 < np.abs(cold.weights - done.weights).max()


def test_a_column_without_a_yes_or_without_any_weight_stays_finite():
    targets, weights = np.zeros((300, 2)), np.tile([1, 0], (300, 1))
    never, unknown = expit(fit_logistic([FEATURES], targets, l2=L2, weights=weights).logits(FEATURES)).T
    assert never.max() < 0.01
    np.testing.assert_allclose(unknown, 0.5)


def test_the_number_of_threads_changes_no_weight():
    features = np.random.default_rng(1).normal(size=(3000, 200)).astype(np.float32)
    weights = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            weights.append(fit_logistic([features], expit(features[:, :9]), l2=L2, steps=5).weights)
    assert np.array_equal(*weights)


def test_logits_span_the_blocks_of_features():
    model = Linear(np.array([[1], [10], [100]], np.float32), np.array([0.5], np.float32))
    assert model.logits(np.array([[1, 2]], np.float32), csr_array([[3.0]])).tolist() == [[321.5]]


def test_a_label_on_a_run_of_rows_finds_the_row_that_earns_it():
    """A run is labelled yes if one of its rows has the first feature. The second says nothing."""
    features = (np.random.default_rng(0).random((1200, 2)) < 0.2).astype(np.float32)
    openings = np.arange(0, 1200, 4)
    found = fit_logistic([features], np.maximum.reduceat(features[:, :1], openings), l2=0.1, openings=openings)
    assert np.array_equal(found.logits(features)[:, 0] > 0, features[:, 0] > 0)


def test_thresholds_that_are_held_together_move_together():
    """Only the first column is answered. Under a normal prior, the second then follows by their correlation."""
    nothing, weights = np.zeros((20, 2), np.float32), np.tile([1, 0], (20, 1))
    found = fit_logistic([nothing], nothing + 1, l2=1, weights=weights, offsets=nothing, bias_l2=2, together=0.3)
    assert found.bias[1] == pytest.approx(0.3 * found.bias[0], rel=0.02)
    assert found.bias[0] > 1
