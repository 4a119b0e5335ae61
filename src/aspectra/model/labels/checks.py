"""Checks: labels of whole reviews that were drawn by chance. They measure a model and teach it nothing."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from aspectra.base.estimates import PERSON
from aspectra.errors import AspectraError, UndecodableError
from aspectra.model.labels.files import read_drawn
from aspectra.model.labels.label import Label, folded, key_of

HOW_TO_DRAW = "Draw whole reviews with `aspectra evaluate MODEL NEW_FILE --draw REVIEWS --whole`, and label those."


@dataclass(frozen=True)
class Checks:
    name: str  # of the file, for messages
    reviews: list[tuple[Label, ...]]  # for each review, the labels of its cells
    by: str = PERSON
    settled: Sequence[int] = ()  # rows that keep a teacher's answers in the tables. The checks stand for the others.


def read_checks(path: str | os.PathLike[str], aspects: Sequence[str], taught: Collection[str] = ()) -> Checks:
    """`taught` holds the keys of the texts that the model learned from, where those are known."""
    try:
        labels = read_drawn(path, aspects)
    except UndecodableError as error:  # its advice, --encoding, is for the reviews
        raise AspectraError(f"{path} is not UTF-8. Save it as CSV UTF-8, or as .xlsx.") from error
    return checks_of(labels, os.fspath(path), taught)


def checks_of(labels: Sequence[Label], name: str, taught: Collection[str] = ()) -> Checks:
    """Labels with the same `row` are the cells of one review."""
    if any(label.review and folded(label.review) != folded(label.text) for label in labels):
        raise AspectraError(f"{name} labels parts of reviews, and the report counts whole ones. {HOW_TO_DRAW}")
    known = set(taught)
    if known and 2 * sum(key_of(label.text) in known for label in labels) > len(labels):
        raise AspectraError(
            f"The model was taught most of the texts in {name}, so they cannot show how often it misreads. "
            f"{HOW_TO_DRAW}"
        )
    reviews: dict[int, list[Label]] = {}
    for position, label in enumerate(labels):
        reviews.setdefault(-1 - position if label.row is None else label.row, []).append(label)
    return Checks(name, [tuple(cells) for cells in reviews.values()])
