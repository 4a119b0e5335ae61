"""Yes-or-no answers to whether reviews tell one statement, and the order in which its reviews are drawn for that.

The order is a priority sample (Duffield, Lund and Thorup 2007): each review has a random lot divided by its size, and
the lowest come first. Wherever the answers stop, a review's chance of being among them is its size times the first
unanswered priority. That holds within any selection of the reviews too, so one draw serves every filter.

The lots step by the golden ratio from a random start, in the order of the model's probabilities. Each is still uniform,
and the draw is spread evenly over likely and unlikely reviews, as a stratified one is.
"""

from dataclasses import dataclass, field
from zlib import crc32

import numpy as np

from aspectra.base.arrays import Indices, Mask
from aspectra.base.chance import Floats
from aspectra.base.estimates import MODEL, PERSON, Sample
from aspectra.base.reasons import statement_key

MOST_DRAWN = 5_000
_GOLDEN = (5**0.5 - 1) / 2
_EVEN = 0.1  # the part of the draw that ignores the model, so that what it is sure of is checked too


@dataclass(frozen=True)
class Answers:
    statement: str
    rows: Indices  # in the order of the draw
    sizes: Floats
    priorities: Floats  # one more than the rows: that of the first review that was not drawn
    part: float = 1.0  # of all reviews, that the draw was made among
    # For PERSON and MODEL, the answer for each row. None is that of a teacher that would not say.
    given: dict[str, dict[int, bool | None]] = field(default_factory=lambda: {PERSON: {}, MODEL: {}})

    @classmethod
    def drawn(cls, statement: str, rows: Indices, probabilities: Floats, part: float = 1.0, seed: int = 0) -> "Answers":
        """The reviews in doubt are the likeliest to be drawn, by the root of p(1 - p) (Zrnic and Candès 2024)."""
        doubt = np.sqrt(probabilities * (1 - probabilities)) + 1e-9
        sizes = (1 - _EVEN) * doubt * len(doubt) / (doubt.sum() or 1) + _EVEN
        start = np.random.default_rng([seed, crc32(statement_key(statement).encode())]).random()
        priorities = (start + _GOLDEN * probabilities.argsort(kind="stable").argsort()) % 1 / sizes
        order = np.argsort(priorities)
        ends = np.append(priorities[order], 1 / _EVEN)  # at which every chance is 1
        return cls(statement, rows[order[:MOST_DRAWN]], sizes[order[:MOST_DRAWN]], ends[: MOST_DRAWN + 1], part)

    def sample(self, found: Mask, weights: Floats) -> Sample:
        """The answers before the first review that lacks one. A person's overrule a model's.

        The arguments are for each of `rows`. A weight of 0 marks a review that is outside the selection.
        """
        said, selected = self.given[MODEL] | self.given[PERSON], weights > 0
        end = int(np.append(selected & ~np.isin(self.rows, list(said)), True).argmax())
        used = [place for place in np.flatnonzero(selected[:end]).tolist() if said[self.rows[place]] is not None]
        rows, chances = self.rows[used].tolist(), np.minimum(self.sizes[used] * self.priorities[end], 1) * self.part
        by = PERSON if self.given[PERSON].keys() >= set(rows) else MODEL
        return Sample(found[used], np.array([said[row] for row in rows], np.bool_), weights[used], 1 / chances - 1, by)
