"""A tagger's head in numpy: from the vectors of a window's words to the logits of their tags."""

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[np.float32]]


def linear(weights: Weights, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors @ weights["output.weight"].T + weights["output.bias"]


def cnn(weights: Weights, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """The network of `training.terms.cnn`, without dropout."""
    hidden = np.hstack([_convolve(weights, "narrow", vectors), _convolve(weights, "wide", vectors)])
    for layer in range(3):
        hidden = _convolve(weights, f"deeper.{layer}", hidden)
    return linear(weights, hidden)


def _convolve(weights: Weights, layer: str, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """torch's Conv1d along the words, padded with zeros, then ReLU."""
    filters = weights[f"{layer}.weight"]  # (filters, width of a vector, words seen)
    seen = filters.shape[2]
    padded = np.pad(vectors, [(seen // 2, seen // 2), (0, 0)])
    neighbourhoods = np.lib.stride_tricks.sliding_window_view(padded, seen, axis=0).reshape(len(vectors), -1)
    return np.maximum(neighbourhoods @ filters.reshape(len(filters), -1).T + weights[f"{layer}.bias"], 0)


HEADS = {"linear": linear, "cnn": cnn}
