"""What figures can be about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectra.base.tables import Layout
from aspectra.report.statistics.blocks import Verdicts


@dataclass(frozen=True)
class Subject:
    """An aspect, a parent with its children, or all aspects together; or else a reason or an intent."""

    kind: str  # "aspect", "parent", "all", "reason" or "intent"
    name: str | None
    members: tuple[int, ...] = ()  # positions in Layout.aspects
    parent: str | None = None  # the subject that it is a part of; for a reason, its usual aspect
    tone: str = "complaint"  # what a reason tells: "complaint", "praise" or "request"

    @property
    def is_reason(self) -> bool:
        """An intent is counted like a reason."""
        return self.kind in ("reason", "intent")


def subjects_of(layout: Layout) -> list[Subject]:
    """The aspects in the layout's order, then the parents, then all aspects together."""
    totals = {parent: f"{parent} (total)" if parent in layout.aspects else parent for parent in layout.parents.values()}
    subjects = [
        Subject("aspect", aspect, (position,), totals.get(layout.parents.get(aspect, aspect)))
        for position, aspect in enumerate(layout.aspects)
    ]
    for _, total in sorted(totals.items()):
        members = tuple(subject.members[0] for subject in subjects if subject.parent == total)
        subjects.append(Subject("parent", total, members))
    return [*subjects, Subject("all", None, tuple(range(len(layout.aspects))))]


def families_of(subjects: Sequence[Subject]) -> list[Subject]:
    """Those that are part of no other. Each aspect is in exactly one."""
    return [subject for subject in subjects if subject.parent is None and subject.kind != "all"]


def combined(verdicts: Verdicts, subjects: Sequence[Subject]) -> Verdicts:
    """(reviews, subjects), from the verdicts on the aspects."""
    return np.column_stack([np.bitwise_or.reduce(verdicts[:, subject.members], axis=1) for subject in subjects])
