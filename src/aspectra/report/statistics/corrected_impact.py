"""What complaints cost, corrected by the checks: the corrected share that complains, times the stars of a complaint.

Misreading blurs those stars too, since it mixes reviews that complain with reviews that do not. So the regression is
fitted on the checked reviews twice, as labelled and as read, and the difference is added to the estimate from all
reviews (prediction-powered inference). Its error comes from a jackknife over groups of checks. An aspect with few
checked complaints keeps its stars as read, because that difference would add more chance error than it removes bias.
But the range of its cost is stretched to take in the cost that the checks suggest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from aspectra.base.chance import Figure, Floats, ratio
from aspectra.base.estimates import with_chance
from aspectra.report.statistics.blocks import COMPLAINT, Verdicts
from aspectra.report.statistics.correction import CheckedReviews, Correction
from aspectra.report.statistics.impact import Impact, ImpactFinder, ranked
from aspectra.report.statistics.subjects import Subject, combined
from aspectra.report.statistics.weighting import Scale

# Chosen on generated reviews with 50 to 400 checks: with 10, the costs were further off than with the stars as read.
FEWEST_CHECKED_COMPLAINTS = 20
_GROUPS = 20
# Of the checks' margin, in a stretched range. On generated reviews with 40 to 200 checks and four kinds of misreading,
# the range then held the true cost in over 90% of cases. With the whole margin it held 99%, and was twice as wide.
_SHARE_OF_MARGIN = 0.5


def corrected_impacts(finder: ImpactFinder, correction: Correction, checks: CheckedReviews) -> list[Impact]:
    """`correction` and `checks` are of the rated reviews, with the ratings that `finder` was given."""
    impacts, subjects, read = finder.result(), finder.subjects, finder.means()
    figures = [correction.figures[subject].get("complaint_share") for subject in subjects]
    if not (impacts and any(figures) and correction.checked):
        return impacts
    shifts, margins = _misreading(checks, subjects, finder.scale)
    is_shifted = np.array([figure is not None for figure in figures]) & ~np.isnan(margins).any(axis=0)
    shares = np.array([figure.value if figure else own for figure, own in zip(figures, read.share, strict=True)])
    losses = shares * (np.nan_to_num(ratio(read.lost, read.share)) - np.where(is_shifted, shifts[1], 0))
    losses = _adding_up(losses, shares, subjects)

    places, found = {subject.name: place for place, subject in enumerate(subjects)}, []
    for impact in impacts:
        own, place = impact, places[impact.aspect]
        if share := figures[place]:
            own = replace(own, complaint_share=with_chance(share, correction.size), is_share_corrected=True)
        if is_shifted[place]:
            rating = _within(_shifted(own.rating, shifts[0, place], margins[0, place]), finder.scale)
            stars = _shifted(own.stars_per_complaint, shifts[1, place], margins[1, place])
            is_clear = own.beyond_chance and not stars.low <= 0 <= stars.high
            own = replace(
                own, rating=rating, stars_per_complaint=stars, beyond_chance=is_clear, are_stars_corrected=True
            )
        loss = _loss(float(losses[place]), own)
        if share and not is_shifted[place]:
            allowed = _shifted(impact.stars_lost, shifts[2, place], _SHARE_OF_MARGIN * margins[2, place])
            loss = replace(loss, low=min(loss.low, allowed.low), high=max(loss.high, allowed.high))
            own = replace(own, beyond_chance=own.beyond_chance and not loss.low < 0 < loss.high)
        found.append(replace(own, stars_lost=loss))
    return ranked(found)


def _misreading(checks: CheckedReviews, subjects: Sequence[Subject], scale: Scale) -> tuple[Floats, Floats]:
    """Labelled less read, and its margin: (3, subjects), for the complainers' rating, the stars of a complaint, and all
    the stars lost. The margins of the first two are NaN where the checks cannot tell.
    """
    blamed = np.array([(combined(one, subjects) & COMPLAINT > 0).sum(axis=0) for one in (checks.labelled, checks.read)])
    is_enough = np.minimum(blamed, len(checks.ratings) - blamed).min(axis=0) >= FEWEST_CHECKED_COMPLAINTS
    group = np.arange(len(checks.ratings)) % _GROUPS

    def measured(verdicts: Verdicts, left_out: int) -> Floats:
        finder, kept = ImpactFinder(subjects, scale), group != left_out
        finder.add(verdicts[kept], checks.ratings[kept], checks.weights[kept])
        finder.add_errors(verdicts[kept], checks.ratings[kept], checks.weights[kept])
        means = finder.means()
        stars = np.where(finder.is_determined & is_enough, means.stars, np.nan)
        return np.array([means.rating, stars, np.nan_to_num(means.lost)])

    whole, *others = (measured(checks.labelled, out) - measured(checks.read, out) for out in range(-1, _GROUPS))
    margins = stdtrit(_GROUPS - 1, 0.975) * np.sqrt((_GROUPS - 1) * np.var(others, axis=0))
    return checks.part * whole, checks.part * margins


def _adding_up(losses: Floats, shares: Floats, subjects: Sequence[Subject]) -> Floats:
    """A parent and its children are corrected apart. What that leaves over goes to the children, by their shares."""
    losses = losses.copy()
    for place, parent in enumerate(subjects):
        children = np.array([subject.parent == parent.name for subject in subjects])
        if total := shares[children].sum():
            losses[children] += (losses[place] - losses[children].sum()) * shares[children] / total
    return losses


def _shifted(figure: Figure, shift: float, margin: float) -> Figure:
    value = figure.value + float(shift)
    below, above = np.hypot([figure.value - figure.low, figure.high - figure.value], margin).tolist()
    return Figure(value, value - below, value + above, figure.base)


def _within(figure: Figure, scale: Scale) -> Figure:
    value, low, high = np.clip([figure.value, figure.low, figure.high], *scale).tolist()
    return Figure(value, low, high, figure.base)


def _loss(value: float, impact: Impact) -> Figure:
    """The range joins the doubt about the share, which is lopsided, with that about the stars."""
    share, stars = impact.complaint_share, impact.stars_per_complaint
    of_share = stars.value * np.array([share.value - share.low, share.high - share.value])
    below, above = np.hypot(of_share, share.value * (stars.high - stars.low) / 2).tolist()[
        :: -1 if stars.value > 0 else 1
    ]
    low = max(value - below, min(value, 0)) if stars.high < 0 else value - below  # no share is below zero
    return Figure(value, low, value + above, impact.stars_lost.base)
