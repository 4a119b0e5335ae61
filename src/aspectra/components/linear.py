"""Logistic regression on soft targets: the one learner behind the students, sentiment, terms and the fast engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax

from aspectra.base.arrays import Floats, Indices
from aspectra.base.parallel import one_blas_thread
from aspectra.components.store import stored

Features: TypeAlias = Floats | csr_array
_TOLERANCE = 1e-5  # relative fall of the loss at which to stop
_SHARPNESS = 2  # of the soft maximum


@stored("linear")
@dataclass(frozen=True)
class Linear:
    weights: Floats  # (features, k), for all blocks of features end to end
    bias: Floats  # (k,)

    def logits(self, *blocks: Features) -> Floats:
        cuts = np.cumsum([block.shape[1] for block in blocks])[:-1]
        parts = (block @ weights for block, weights in zip(blocks, np.split(self.weights, cuts), strict=True))
        return np.asarray(sum(parts, self.bias), np.float32)


def fit_logistic(
    blocks: Sequence[Features],
    targets: NDArray[Any],
    *,
    l2: float,
    weights: NDArray[Any] | None = None,
    softmax: bool = False,
    offsets: Floats | None = None,
    openings: Indices | None = None,
    bias_l2: float | None = None,
    together: float = 0.0,
    start: Linear | None = None,
    steps: int = 100,
) -> Linear:
    """Minimise the summed cross-entropy (ISWD, eq. 2) plus l2 / 2 times the squared weights.

    blocks: dense or sparse features, side by side. targets: (rows, k) probabilities; each column is a yes-or-no
    question of its own unless `softmax`. weights: (rows, 1), or (rows, k) without `softmax`.
    offsets: (rows, k) logits that the model is to correct; its bias is then held near zero as its weights are,
    or by `bias_l2`, and under that prior the biases have the correlation `together`.
    openings: targets and weights are then of runs of rows, which open there. A run's logit is its rows' soft maximum.
    scikit-learn takes neither soft targets nor a weight for each row and column.
    """
    targets = targets.astype(np.float32)
    importance = np.ones((len(targets), 1), np.float32) if weights is None else weights.astype(np.float32)
    shape = (sum(block.shape[1] for block in blocks) + 1, targets.shape[1])
    hold = bias_l2 or (0.0 if offsets is None else l2)
    precision = hold * np.linalg.inv((1 - together) * np.eye(shape[1]) + together)
    mass = np.broadcast_to(importance, targets.shape) / 8
    if openings is not None:
        lengths = np.diff(openings, append=blocks[0].shape[0])
        mass = np.repeat(mass / lengths[:, None].astype(np.float32), lengths, axis=0)
    with one_blas_thread():
        curvature = [(block * block).T @ mass + l2 for block in blocks]
    curvature.append(mass.sum(axis=0, keepdims=True) + hold + 1e-6)

    def loss_and_gradient(values: Floats) -> tuple[float, NDArray[Any]]:
        model = Linear(values[:-1], values[-1])
        logits = model.logits(*blocks) if offsets is None else model.logits(*blocks) + offsets
        if openings is not None:
            logits, shares = _soft_maximum(logits, openings, lengths)
        if softmax:
            log_p = log_softmax(logits, axis=1)
            losses, errors = -targets * log_p, np.exp(log_p) - targets
        else:
            losses = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - targets * logits
            errors = expit(logits) - targets
        errors *= importance
        if openings is not None:
            errors = np.repeat(errors, lengths, axis=0) * shares
        gradient = np.vstack([block.T @ errors for block in blocks]) + l2 * model.weights
        loss = (losses * importance).sum(dtype=np.float64) + l2 / 2 * np.square(model.weights).sum(dtype=np.float64)
        gradient = np.vstack([gradient, errors.sum(axis=0) + precision @ model.bias])
        return float(loss + model.bias @ precision @ model.bias / 2), gradient

    first = np.zeros(shape, np.float32) if start is None else np.vstack([start.weights, start.bias])
    values = minimise(loss_and_gradient, first, np.vstack(curvature), steps)
    return Linear(values[:-1], values[-1])


def minimise(
    loss_and_gradient: Callable[[Floats], tuple[float, NDArray[Any]]], start: Floats, curvature: Floats, steps: int
) -> Floats:
    """By L-BFGS. Dividing each value by the root of its curvature lets rare and common features converge together."""
    from scipy.optimize import minimize

    scale = (curvature**-0.5).astype(np.float32)

    def unpack(flat: NDArray[np.float64]) -> Floats:
        return flat.reshape(start.shape).astype(np.float32) * scale

    def scaled(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        loss, gradient = loss_and_gradient(unpack(flat))
        return loss, (gradient * scale).ravel().astype(np.float64)

    with one_blas_thread():
        options = {"maxiter": steps, "ftol": _TOLERANCE, "maxcor": 5}
        return unpack(minimize(scaled, (start / scale).ravel(), jac=True, method="L-BFGS-B", options=options).x)


def fit_ridge(features: csr_array, targets: Floats, l2: float, start: Floats | None = None, steps: int = 20) -> Floats:
    """The weights of least squares, by preconditioned conjugate gradients for all columns at once."""
    columns, scale = features.T.tocsr(), 1 / ((features * features).sum(axis=0)[:, None] + np.float32(l2))
    weights = np.zeros((features.shape[1], targets.shape[1]), np.float32) if start is None else start.copy()
    residual = columns @ (targets - features @ weights) - l2 * weights
    direction, size = np.zeros_like(weights), np.ones(targets.shape[1], np.float32)
    for _ in range(steps):
        before, size = size, (residual * residual * scale).sum(axis=0) + np.float32(1e-12)
        direction = scale * residual + size / before * direction
        image = columns @ (features @ direction) + l2 * direction
        step = size / ((direction * image).sum(axis=0) + np.float32(1e-9))
        weights, residual = weights + step * direction, residual - step * image
    return np.asarray(weights, np.float32)


def _soft_maximum(logits: Floats, openings: Indices, lengths: Indices) -> tuple[Floats, Floats]:
    """Of each run, and its derivative by each row's logit."""
    shares = np.exp(_SHARPNESS * (logits - np.repeat(np.maximum.reduceat(logits, openings), lengths, axis=0)))
    shares /= np.repeat(np.add.reduceat(shares, openings), lengths, axis=0)
    highest = np.add.reduceat(shares * logits, openings)
    return highest, shares * (1 + _SHARPNESS * (logits - np.repeat(highest, lengths, axis=0)))
