"""Finds the checked reviews among those of a result, and puts their labels in the form that the report counts."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.answers import Answers
from aspectra.base.arrays import Indices, Mask
from aspectra.base.estimates import PERSON
from aspectra.base.reasons import statement_key
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError
from aspectra.model.labels.checks import HOW_TO_DRAW, Checks
from aspectra.model.labels.label import Label
from aspectra.report.statistics.blocks import MENTIONED, VERDICTS, Verdicts

UNSIGNED, UNJUDGED = 8, 16  # more bits of a verdict: the label gives no sentiment; it is older than the aspect
_MOST_MISSING = 0.2  # of the checks. If more are not among the reviews, the rest is hardly a fair draw from them
_IGNORED = r"[\s\p{P}]+"  # what a spreadsheet or a new export may change in a text
Key = tuple[str, ...]  # the texts of a review's cells, simplified and sorted


@dataclass(frozen=True)
class Checked:
    rows: Indices  # ascending
    verdicts: Verdicts  # (rows, aspects), as labelled
    reasons: Sequence[Sequence[str] | None] = ()  # for each row, all that it tells, if its label says
    leaving: Sequence[bool | None] = ()
    by: str = PERSON
    settled: Sequence[int] = ()  # as in `Checks`

    @classmethod
    def of_record(cls, record: Mapping[str, Any]) -> Self:
        more = {name: record[name] for name in ("reasons", "leaving", "by", "settled") if name in record}
        return cls(np.array(record["rows"], np.intp), np.array(record["verdicts"], np.uint8), **more)

    @property
    def record(self) -> dict[str, Any]:
        return vars(self) | {"rows": self.rows.tolist(), "verdicts": self.verdicts.tolist()}

    def about(self, kind: str, name: str) -> tuple[Indices, Mask]:
        """The rows whose labels say yes or no of a reason or an intent, and which say yes.

        A reason that no label names may not have been on the list that they were made with.
        """
        said = self.leaving if (kind, name) == ("intent", "leaving") else ()
        if kind == "reason":
            key = statement_key(name)
            said = [None if own is None else key in map(statement_key, own) for own in self.reasons]
        known = [place for place, one in enumerate(said) if one is not None] if any(said) else []
        return self.rows[known], np.array([said[place] for place in known], np.bool_)


@dataclass(frozen=True)
class Evidence:
    """All that tells how far the reading can be trusted."""

    checked: Checked | None = None
    answers: Sequence[Answers] = ()
    reasons: str = "draft"  # their entry in ALLOWANCE


def match_checks(checks: Checks, reviews: Iterable[pl.DataFrame], layout: Layout) -> Checked:
    """`reviews` is the whole reviews table, in parts. A check is found by its text, so it outlives a new export."""
    texts = iter(_simplified(pl.Series([label.text for cells in checks.reviews for label in cells], dtype=pl.String)))
    keys = [_key([next(texts) for _ in cells]) for cells in checks.reviews]
    places = _places(keys, [cells[0].row for cells in checks.reviews], reviews, layout)
    found = sorted((row, position) for position, row in enumerate(places) if row is not None)
    if missing := [cells[0].text for cells, row in zip(checks.reviews, places, strict=True) if row is None]:
        count = f"{len(missing):,} of the {len(keys):,} checks in {checks.name} are not among these reviews"
        if len(missing) > _MOST_MISSING * len(keys):
            raise AspectraError(f"{count}, such as {missing[0][:50]!r}. {HOW_TO_DRAW}")
        notes.warn(f"{count}, and are left out, such as {missing[0][:50]!r}.")
    labelled = [checks.reviews[position] for _, position in found]
    verdicts = np.array([_verdicts(cells, layout.aspects) for cells in labelled], np.uint8)
    return Checked(
        rows=np.array([row for row, _ in found], np.intp),
        verdicts=verdicts.reshape(len(found), len(layout.aspects)),
        reasons=[_reasons(cells) for cells in labelled],
        leaving=[max((one.leaving for one in cells if one.leaving is not None), default=None) for cells in labelled],
        by=checks.by,
        settled=list(checks.settled),
    )


def _places(
    keys: list[Key], drawn: list[int | None], reviews: Iterable[pl.DataFrame], layout: Layout
) -> list[int | None]:
    """The row of each check: the one that it was drawn from or, in another export, a random one with its text."""
    wanted, drawn_rows = set(keys), set(drawn)
    cells_wanted = pl.Series([text for key in wanted for text in key], dtype=pl.String).implode()
    at_row, random = dict[int, set[Key]](), np.random.default_rng(0)
    lots: dict[Key, list[tuple[float, int]]] = defaultdict(list)
    for part in reviews:
        cells = pl.DataFrame([_simplified(part[layout.names_in_reviews[name]]) for name in layout.columns.all_text])
        filled = pl.all().replace("", None)
        is_wanted = pl.any_horizontal(filled.is_in(cells_wanted)) | pl.concat_str(pl.all()).is_in(cells_wanted)
        near = cells.select(is_wanted.fill_null(False) | pl.all_horizontal(pl.all() == "")).to_series()
        for row, texts in zip(part["row"].filter(near), cells.filter(near).iter_rows(), strict=True):
            own = {_key(texts), _key(["".join(texts)])} & wanted  # a check may hold all cells in one text
            at_row |= {row: own} if row in drawn_rows else {}
            for key in own:
                lots[key].append((random.random(), row))
                if len(lots[key]) > 2 * len(keys):
                    lots[key] = sorted(lots[key])[: len(keys)]
    exact = [
        row if row is not None and key in at_row.get(row, ()) else None for key, row in zip(keys, drawn, strict=True)
    ]
    if exact.count(None) < len(exact) / 2:  # the same export, so a row that is not here was left out on purpose
        return exact
    queues = {key: deque(row for _, row in sorted(rows)) for key, rows in lots.items()}
    return [queues[key].popleft() if queues.get(key) else None for key in keys]


def _simplified(texts: pl.Series) -> pl.Series:
    return texts.fill_null("").str.normalize("NFKC").str.to_lowercase().str.replace_all(_IGNORED, "")


def _key(texts: Iterable[str]) -> Key:
    return tuple(sorted(text for text in texts if text))


def _reasons(cells: Sequence[Label]) -> list[str] | None:
    if any(label.reasons is None for label in cells):
        return None
    return sorted({reason for label in cells for reason in label.reasons or ()})


def _verdicts(cells: Sequence[Label], aspects: Sequence[str]) -> list[int]:
    verdicts = []
    for aspect in aspects:
        bits = 0 if all(label.judges(aspect) for label in cells) else UNJUDGED
        for label in cells:
            if aspect in label.aspects:
                bits |= VERDICTS.get(label.sentiment_of(aspect) or "", MENTIONED | UNSIGNED)
        verdicts.append(bits)
    return verdicts
