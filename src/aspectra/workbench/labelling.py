"""What the page offers to label next, what an answer means, and the list of the labels so far."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from aspectra.base.reason_edits import find_statement
from aspectra.errors import AspectraError
from aspectra.model.labels.label import Label
from aspectra.model.labels.scoring import Evaluation
from aspectra.workbench import browsing
from aspectra.workbench.filters import Filter
from aspectra.workbench.label_files import id_of
from aspectra.workbench.preview import Preview
from aspectra.workbench.work import CHECKS, LABELS, Work

Kind = Literal["correct", "check"]
FILES = {"correct": LABELS, "check": CHECKS}


class Wanted(BaseModel):
    kind: Kind
    skipped: list[str] = []
    again: str = ""  # a text whose label was just undone


class Answer(BaseModel):
    kind: Kind
    id: str
    segment: int | None = None
    said: list[tuple[str, Literal["negative", "neutral", "positive", "mixed"] | None]] = []


class Move(BaseModel):
    segment: int
    id: str
    reason: str
    is_in: bool


def next_to_label(preview: Preview, work: Work, wanted: Wanted) -> list[dict[str, Any]]:
    """One text, or none. To correct, it is the least certain segment; in the check, the model has no say."""
    material, known = preview.material, _known(work, wanted.kind)
    if wanted.kind == "check":
        again = [cell for cell in material.to_check if id_of(cell) == wanted.again]
        cells = again or [cell for cell in material.to_check if id_of(cell) not in known]
        return [_item(cell, known.get(id_of(cell))) for cell in cells[:1]]
    keys, held = material.table["key"], browsing.held_out(material, work)
    free = np.flatnonzero((keys == wanted.again).to_numpy() & (wanted.again not in held))
    if not len(free):
        is_taken = keys.is_in([*known, *held, *wanted.skipped]).to_numpy()
        free = np.flatnonzero(~is_taken & ~preview.prediction.is_blank)
    least_certain = free[np.argsort(browsing.certainty(preview)[free], kind="stable")[:1]]
    return browsing.describe(preview, work, least_certain)


def label_of(preview: Preview, work: Work, answer: Answer) -> Label:
    """The text that the answer is about, with the answer."""
    material = preview.material
    label = _known(work, answer.kind).get(answer.id)
    if answer.kind == "correct" and answer.segment is not None and answer.id in browsing.held_out(material, work):
        raise AspectraError("This segment measures the accuracy, so it is labelled under Accuracy.")
    if not label and answer.kind == "check":
        label = next((cell for cell in material.to_check if id_of(cell) == answer.id), None)
    elif not label and answer.segment is not None:
        browsing.place_of(material, answer.segment, answer.id)
        label = material.label(answer.segment)
    if not label:
        raise AspectraError("This text is no longer there to label. Reload the page.")
    return label.feeling(answer.said)


def moved(preview: Preview, work: Work, move: Move) -> list[Label]:
    """A review comes to a reason by one segment, and leaves it with all that tell it."""
    material, known = preview.material, _known(work, "correct")
    row = browsing.place_of(material, move.segment, move.id)["row"]
    reason = find_statement(move.reason, (one.statement for one in work.reasons))
    segments = {move.segment, *(() if move.is_in else preview.mentions.filter(row=row, reason=reason)["segment"])}
    labels = [known.get(material.table["key"][one]) or replace(material.label(one), among=()) for one in segments]
    return [replace(label, reasons=(reason,) * move.is_in) for label in labels]


def listing(work: Work, accuracy: Evaluation | None, kind: Kind, only: str, page: int) -> dict[str, Any]:
    """The latest first. The model obeys a correction, so it can be wrong only about a check."""
    items, mistakes = [], accuracy.mistakes if accuracy and kind == "check" else {}
    for label in reversed(_known(work, kind).values()):
        said, unjudged = (
            mistakes.get(label.text),
            [name for name in work.names if label.judges_aspects and not label.judges(name)],
        )
        if {"mistakes": said, "unjudged": unjudged}.get(only, True):
            items.append((label, {"said": said, "is_mistake": bool(said), "unjudged": unjudged}))
    paging, shown = browsing.page_of(len(items), Filter(page=max(page, 1)))
    return paging | {"labels": [_item(label, label) | more for label, more in items[shown]]}


def _known(work: Work, kind: Kind) -> dict[str, Label]:
    if kind == "check":
        return {id_of(label): label for label in work.checks}
    return dict(zip(work.labels.keys, work.labels, strict=True))


def _item(text: Label, label: Label | None) -> dict[str, Any]:
    start = (text.review or "").find(text.text)
    cell, start = (text.review, start) if text.review and start >= 0 else (text.text, 0)
    around = browsing.context(cell, start, start + len(text.text))
    answer = {"label": label.said if label.judges_aspects else None, "told": label.reasons} if label else {}
    return {"id": id_of(text), "column": text.heading, "pieces": [text.text], **around, **answer}
