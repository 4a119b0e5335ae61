"""The three tables of a result: their columns, and what a reader must know to interpret them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

GENERAL = "general"
SENTIMENTS = ("negative", "neutral", "positive")
MIXED = "mixed"
INTENTS = ("request", "leaving")
LEAVING = ("threatens", "left")

_PLACE = {"row": pl.Int64, "id": pl.String, "column": pl.String, "start": pl.Int64, "end": pl.Int64}
MENTIONS = pl.Schema(
    _PLACE
    | {
        "text": pl.String,
        "aspect": pl.String,
        "score": pl.Float64,
        "sentiment": pl.String,
        "sentiment_score": pl.Float64,
        "seeds": pl.String,  # joined by ";"
        "opinion": pl.String,
        "opinion_start": pl.Int64,
        "opinion_end": pl.Int64,
        "reason": pl.String,
        "intent": pl.String,  # one of INTENTS
        "leaving": pl.String,  # one of LEAVING
    }
)
TERMS = pl.Schema(_PLACE | {"term": pl.String, "aspect": pl.String, "sentiment": pl.String, "opinion": pl.String})
_REVIEW_MARKS = {
    "intents": pl.String,  # those of its mentions, joined by ";"
    "unread": pl.String,  # the language of a review that the model cannot read
}


@dataclass(frozen=True, kw_only=True)
class Columns:
    """What the input's columns are used for, by their names in the input."""

    text: tuple[str, ...] = ()
    pros: tuple[str, ...] = ()
    cons: tuple[str, ...] = ()
    id: str | None = None
    rating: str | None = None
    rating_scale: tuple[float, float] | None = None  # lowest, highest; None where the ratings are no one scale
    no_nps: bool = False  # ratings from 0 to 10 that do not say how likely the writer is to recommend
    date: str | None = None
    weight: str | None = None
    by: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()  # which of "text", "rating" and "date" the user did not name
    questions: dict[str, str] = field(default_factory=dict, hash=False)  # of columns named by a code, such as Q2

    @property
    def has_nps(self) -> bool:
        return self.rating_scale == (0, 10) and not self.no_nps

    @property
    def all_text(self) -> tuple[str, ...]:
        return self.text + self.pros + self.cons


@dataclass(frozen=True)
class ReasonInfo:
    kind: str  # complaint, praise or request
    aspect: str | None  # where the report files it; None for where it is most often told


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a result's tables are about. It is stored in run.json."""

    aspects: tuple[str, ...]  # sorted, without `general`
    parents: dict[str, str]  # aspect -> parent, for those that have one
    language: str
    columns: Columns
    input_columns: tuple[str, ...]
    reasons: dict[str, ReasonInfo] = field(default_factory=dict)  # by statement, without the hidden ones
    reasons_source: str | None = None  # "draft", "list" or "teacher"; None where they are groups, as in format 2

    @property
    def names_in_reviews(self) -> dict[str, str]:
        """Each input column's name in the reviews table, which differs where the table needs the name itself."""
        taken = {"row", "source", "parsed_rating", "parsed_date", *self._aspect_columns, *_REVIEW_MARKS}
        return dict(zip(self.input_columns, distinct_names(self.input_columns, taken), strict=True))

    @property
    def reviews_schema(self) -> pl.Schema:
        return pl.Schema(
            {"row": pl.Int64, "source": pl.String}
            | dict.fromkeys(self.names_in_reviews.values(), pl.String)
            | {"parsed_rating": pl.Float64, "parsed_date": pl.Date}
            | self._aspect_columns
            | _REVIEW_MARKS
        )

    @property
    def _aspect_columns(self) -> dict[str, type[pl.DataType]]:
        kinds: dict[str, type[pl.DataType]] = {"sentiment": pl.String, "score": pl.Float64}
        return {f"{kind}_{aspect}": dtype for aspect in self.aspects for kind, dtype in kinds.items()}


@dataclass(frozen=True)
class Tables:
    """The tables of a run of whole reviews, in row order."""

    mentions: pl.DataFrame
    terms: pl.DataFrame
    reviews: pl.DataFrame
    index: pl.DataFrame | None = None  # for questions; see model/index.py


def in_columns(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The table in the schema's columns, with nulls in those that it lacks."""
    return pl.DataFrame(
        {
            name: table[name] if name in table else pl.repeat(None, table.height, dtype=kind, eager=True)
            for name, kind in schema.items()
        }
    )


def distinct_names(names: Sequence[str], taken: set[str]) -> list[str]:
    """The names, with `_2`, `_3` and so on added to any that is in `taken` or repeats an earlier one."""
    used, reserved, result = set(taken), set(names), []
    for name in names:
        candidate, number = name, 1
        while candidate in used or (number > 1 and candidate in reserved):
            number += 1
            candidate = f"{name}_{number}"
        used.add(candidate)
        result.append(candidate)
    return result
