"""The kinds of array that components hand to each other."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def spanned(first: Indices, last: Indices) -> Indices:
    """All indices of the ranges first:last, in order."""
    lengths = last - first
    return np.asarray(np.arange(lengths.sum()) + np.repeat(first - (np.cumsum(lengths) - lengths), lengths))


def end_to_end(first: Indices, last: Indices) -> tuple[Indices, Indices]:
    """The same, and where each range starts and ends among those indices."""
    return spanned(first, last), np.append(0, np.cumsum(last - first))


def looked_up(known: NDArray[np.uint32], wanted: NDArray[np.uint32]) -> tuple[Indices, Mask]:
    """Where each wanted value is among the known ones, which are sorted, and whether it is there at all."""
    places = np.searchsorted(known, wanted)
    return places, np.append(known, -1)[places] == wanted
