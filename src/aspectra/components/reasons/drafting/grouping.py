"""Groups vectors that tell the same thing. The constants are tuned on BANKING77's dev sample."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, diags_array
from scipy.spatial.distance import squareform

from aspectra.base.arrays import Floats, Indices
from aspectra.base.parallel import cores
from aspectra.encoders.encoder import unit

MOST_VECTORS = 4000  # time and memory grow as the square
_NEIGHBOURS, _LEAST_LIKENESS = 15, 0.35
_STEPS = 3
_APART = 0.65
_STRIP = 128  # columns


def group(vectors: Floats, directions: Floats) -> Indices:
    """A number for each unit vector's group. Two whose directions have a negative product are no neighbours.

    Two vectors are alike if short random walks from them, between near neighbours, end in the same places. So a
    problem that is told in many ways holds together through the tellings in between, which plain likeness splits.
    """
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.intp)
    links = _neighbours(vectors, directions)
    step = (diags_array(1 / links.sum(axis=1)) @ links).astype(np.float32)
    overlap = (step @ step.T).toarray()
    for _ in range(2 * (_STEPS - 1)):  # on each of its two sides in turn
        overlap = _transposed_product(step, overlap)
    scale = overlap.diagonal() ** -0.5
    overlap *= scale
    overlap *= scale[:, None]
    tree = linkage((1 - squareform(overlap, checks=False)).clip(0), "average")
    return np.asarray(fcluster(tree, _APART, "distance") - 1, np.intp)


def centres_of(vectors: Floats, groups: Indices, count: int) -> Floats:
    """(count, width), of length one. A vector whose group is -1 counts for none."""
    return unit(members_of(groups, count) @ vectors)


def members_of(groups: Indices, count: int) -> csr_array:
    """(count, vectors): 1 for each member."""
    kept = np.flatnonzero(groups >= 0)
    return csr_array((np.ones(len(kept), np.float32), (groups[kept], kept)), shape=(count, len(groups)))


def _transposed_product(step: csr_array, square: Floats) -> Floats:
    """In strips, which stay in the processor's cache and keep all its cores busy."""
    product = np.empty_like(square)

    def fill(first: int) -> None:
        product[first : first + _STRIP] = (step @ square[:, first : first + _STRIP]).T

    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(fill, range(0, len(square), _STRIP)))
    return product


def _neighbours(vectors: Floats, directions: Floats) -> csr_array:
    """Symmetric: 2 where both choose each other, as each does itself, and 1 where only one does."""
    count, links = min(_NEIGHBOURS + 1, len(vectors)), []
    for rows in np.array_split(np.arange(len(vectors)), len(vectors) // 500 + 1):
        likeness = np.where(directions[rows] @ directions.T < 0, -1, vectors[rows] @ vectors.T)
        likeness[np.arange(len(rows)), rows] = 2
        nearest = np.argpartition(-likeness, count - 1, axis=1)[:, :count]
        row, place = np.nonzero(np.take_along_axis(likeness, nearest, axis=1) >= _LEAST_LIKENESS)
        links.append((rows[row], nearest[row, place]))
    one, other = np.hstack(links)
    chosen = csr_array((np.ones(len(one), np.float32), (one, other)), shape=(len(vectors), len(vectors)))
    return chosen + chosen.T
