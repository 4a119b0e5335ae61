"""The first page's table: each aspect's complaints, the problems under it, and the rest of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from aspectra.base.chance import Figure
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.subjects import Subject, families_of
from aspectra.report.statistics.weighting import share_figure

FEWEST_REVIEWS = 3  # behind a problem that the first page names
MOST_PROBLEMS = 5  # on the first slide, and always in the table
_MOST_ASPECTS, _MOST_LINES, _MOST_OF_ONE = 5, 25, 4  # so that the first page fits one sheet
_LINE = 48  # characters of a statement


@dataclass(frozen=True)
class ProblemGroup:
    aspect: Subject | None  # one that has no parent; None stands for the problems that no aspect holds
    problems: list[ReasonStats]  # the commonest
    other: int  # the reviews that complain about the aspect, and tell none of those
    other_share: Figure


def problem_groups(
    facts: Facts, problems: Sequence[ReasonStats], shares: dict[str, float], costliest: str | None
) -> list[ProblemGroup]:
    """`problems` has the commonest first, and `shares` the share of reviews that complain about each aspect."""
    blamed = [one for one in families_of(facts.subjects) if shares[str(one.name)]]
    blamed.sort(key=lambda one: -round(shares[str(one.name)], 9))
    shown = sorted(blamed, key=lambda one: one.name != costliest)[:_MOST_ASPECTS]
    filed: dict[Subject | None, list[ReasonStats]] = {one: [] for one in shown}
    held = {one.subject: aspect for aspect in blamed for one in _held(facts, problems, aspect, shares)}
    families = [held.get(one.subject) for one in problems]
    firsts = [families.index(aspect) for aspect in shown if aspect in families]
    for place in dict.fromkeys([*range(len(problems))[:MOST_PROBLEMS], *firsts, *range(len(problems))]):
        lines = sum(1 + bool(own) + sum(1 + len(one.name) // _LINE for one in own) for own in filed.values())
        has_room = families[place] in filed and len(filed[families[place]]) < _MOST_OF_ONE and lines < _MOST_LINES
        if place < MOST_PROBLEMS or has_room:
            filed.setdefault(families[place], []).append(problems[place])
    groups, everything = [], facts.sums(pl.col("weight") > 0)
    order = [None, *blamed] if families[:1] == [None] else [*blamed, None]  # the top problem is not left to the end
    for aspect in sorted(filed, key=order.index):
        is_named = pl.any_horizontal(False, *(facts.value_of(one.subject) for one in filed[aspect]))
        other = facts.sums(facts.value_of(aspect) & ~is_named) if aspect else 0 * everything
        groups.append(ProblemGroup(aspect, filed[aspect], int(other[0]), share_figure(other, everything)))
    return groups


def _held(
    facts: Facts, problems: Sequence[ReasonStats], aspect: Subject, shares: dict[str, float]
) -> list[ReasonStats]:
    """Of the problems filed under it, those that can be shown as a part of its complaints.

    Problems are found and checked apart from aspects, so one may be the larger, or be told mostly by other reviews.
    A checked one may be larger within its range.
    """
    if not (own := [one for one in problems if _family_of(one.subject, facts.subjects) == aspect]):
        return []
    among, share = facts.count(pl.when(facts.value_of(aspect)).then(0)), shares[str(aspect.name)]
    own = [one for one in own if round((one.share.low if one.share.checked_by else one.share.value) - share, 9) <= 0]
    return [one for one in own if 2 * among.reasons[0, facts.reasons.index(one.subject), 0] >= one.reviews]


def _family_of(reason: Subject, subjects: Sequence[Subject]) -> Subject | None:
    """The aspect that it is filed under, or that aspect's parent."""
    named = {one.name: one for one in subjects[:-1]}
    return (aspect := named.get(reason.parent)) and named.get(aspect.parent, aspect)
