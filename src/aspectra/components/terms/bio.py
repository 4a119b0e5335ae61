"""Between character spans and a tag for each word: Outside a term, Beginning one, or Inside one."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

OUTSIDE, BEGIN, INSIDE = TAGS = range(3)
# Keeping what is likelier than half the attainable F1 gives the best expected F1 (Lipton et al., 2014).
MIN_TERM_PROBABILITY = 0.4
_SMALLEST_CHANCE = 1e-30  # keeps a division from meeting zero


def encode(words: NDArray[np.int64], spans: Iterable[tuple[int, int]]) -> NDArray[np.int64]:
    """The tag of each word. A span grows to whole words, and of two that overlap the longer one stands."""
    tags = np.full(len(words), OUTSIDE, dtype=np.int64)
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        covered = tags[np.searchsorted(words[:, 1], start, side="right") : np.searchsorted(words[:, 0], end)]
        if len(covered) and (covered == OUTSIDE).all():
            covered[:] = INSIDE
            covered[0] = BEGIN
    return tags


def decode(
    words: NDArray[np.int64], logits: NDArray[np.float32], least: float = MIN_TERM_PROBABILITY
) -> list[tuple[int, int]]:
    """The likely terms, as character spans in order. logits: (words, tags).

    A term counts only if both its ends are right, so each candidate is judged whole: by its probability among all
    taggings in which no Inside follows an Outside. Of two that overlap, the likelier one stands.
    """
    chances = softmax(logits.astype(np.float64), axis=1).clip(min=_SMALLEST_CHANCE).tolist()
    taken = np.zeros(len(words), dtype=bool)
    spans = []
    for _, first, last in sorted(_candidates(chances, least), reverse=True):
        if not taken[first : last + 1].any():
            taken[first : last + 1] = True
            spans.append((int(words[first, 0]), int(words[last, 1])))
    return sorted(spans)


def _candidates(chances: list[list[float]], least: float) -> Iterator[tuple[float, int, int]]:
    """The (probability, first word, last word) of each term that is likely enough."""
    # stop[i]: the probability that word i is not Inside, given that the word before it is in a term.
    # opens[i]: the probability that word i Begins a term, given that it is not Inside.
    stop, opens = [1.0] * (len(chances) + 1), [0.0] * len(chances)
    for index in reversed(range(len(chances))):
        outside, begin, inside = chances[index]
        outside *= stop[index + 1]  # an Outside rules out the taggings that go on with Inside
        stop[index] = (outside + begin) / (outside + begin + inside)
        opens[index] = begin / (outside + begin)

    in_term = 0.0  # the probability that the word before is in a term
    for first in range(len(chances)):
        continues = in_term * (1 - stop[first])
        reaches = (1 - continues) * opens[first]
        in_term = continues + reaches
        last = first
        while reaches >= least:
            if reaches * stop[last + 1] >= least:
                yield reaches * stop[last + 1], first, last
            last += 1
            reaches *= 1 - stop[last]
