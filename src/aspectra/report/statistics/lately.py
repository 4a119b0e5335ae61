"""What got better and worse lately: the last week, month, quarter or year, against the time before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from aspectra.base.chance import exceeds_chance
from aspectra.base.periods import Span
from aspectra.report.statistics.contrasts import Contrast, contrasts
from aspectra.report.statistics.counts import Counts
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.trends import FEWEST_REVIEWS, large_in_rating, large_in_share
from aspectra.report.statistics.weighting import Scale, mean_figure, mean_gap_z

_WINDOWS = {7: 365, 30: 365, 91: 365, 365: 1096}  # the last so many days, against at most so many before them
# Bounds on the moves that pure noise gives in a report: those called clear, and those called doubtful. The windows
# overlap and the counts are small, so the true rates are far lower; benchmarks/lately.py measures them.
_CLEAR, _DOUBTFUL = 0.1, 0.5


@dataclass(frozen=True)
class Move:
    contrast: Contrast  # inside is lately; all aspects together stands for the rating
    span: Span
    before: Span

    @property
    def is_worse(self) -> bool:
        return (self.contrast.z < 0) == (self.contrast.subject.kind == "all")


def moves(
    days: Sequence[date], counts: Counts, dates: Span, told: Sequence[Subject], everything: Subject, scale: Scale | None
) -> list[Move] | None:
    """Each subject's clearest move, the clearest first. None where the reviews are too few, or of too short a time.

    counts: for each of `days`. told: the subjects of its `tellings`.
    """
    tried: list[Move] = []
    watched = [place for place, subject in enumerate(told) if subject.tone != "praise"]
    for span, before in _windows(dates):
        sides = [0 if span.holds(day) else 1 if before.holds(day) else -1 for day in days]
        both = counts.regroup(sides + [-1] * (len(counts.reviews) - len(days)), 2)
        if both.sizes.min() < FEWEST_REVIEWS:
            continue
        (inside, outside), (whole, other_whole) = both.tellings[:, watched], both.reviews
        found = contrasts([told[place] for place in watched], (inside, outside), (whole, other_whole))
        if scale and both.ratings[:, 0].min() >= FEWEST_REVIEWS:
            now, then = (mean_figure(side, scale) for side in both.ratings)
            found.append(
                Contrast(everything, now, then, (now.base, then.base), float(mean_gap_z(*both.ratings)), False)
            )
        tried += [Move(contrast, span, before) for contrast in found]
    if not tried:
        return None
    clearest: dict[Subject, Move] = {}
    for move in sorted(tried, key=lambda move: -round(abs(move.contrast.z), 9)):
        if not exceeds_chance(move.contrast.z, len(tried), _DOUBTFUL):
            break
        if _is_large(move.contrast, scale):
            contrast = replace(move.contrast, beyond_chance=bool(exceeds_chance(move.contrast.z, len(tried), _CLEAR)))
            clearest.setdefault(contrast.subject, replace(move, contrast=contrast))
    return list(clearest.values())


def _windows(dates: Span) -> Iterator[tuple[Span, Span]]:
    first, last = dates.first.toordinal(), dates.last.toordinal()
    for length, reach in _WINDOWS.items():
        start = last - length + 1
        if start - first >= length / 2:
            before = Span(date.fromordinal(max(first, start - reach)), date.fromordinal(start - 1))
            yield Span(date.fromordinal(start), dates.last), before


def _is_large(contrast: Contrast, scale: Scale | None) -> bool:
    values = np.array(contrast.inside.value), np.array(contrast.outside.value)
    if contrast.subject.kind == "all" and scale:
        return bool(large_in_rating(*values, scale))
    return bool(large_in_share(*values, contrast.subject))
