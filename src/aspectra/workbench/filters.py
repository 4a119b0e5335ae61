"""The filters of Mentions. They act alike on the sample and on the tables of a full run."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Literal, Self

import polars as pl
from pydantic import BaseModel, Field, ValidationError

from aspectra.base.conditions import BLANK
from aspectra.base.tables import Columns
from aspectra.errors import AspectraError

GROUP = "by."  # before a column's name, in an address and among a review's facts
_WORDS = re.compile(r'"([^"]+)"|([^\s"]+)')
_SIGNS = dict.fromkeys("‘’ʼ´`", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑–—", "-") | {"ß": "ss", "ı": "i"}


class Filter(BaseModel):
    aspect: str = ""
    sentiment: Literal["", "negative", "neutral", "positive"] = ""
    intent: Literal["", "request", "leaving"] = ""
    reason: str = ""
    term: str = ""
    text: str = Field(default="", max_length=1_000)
    groups: dict[str, str] = {}  # by column
    rating: float | None = None
    since: date | None = None
    until: date | None = None
    only: Literal["", "came", "went", "by_meaning", "nearly"] = ""  # of the reason's segments, or else the aspect's
    order: Literal["", "unsure"] = ""
    page: int = Field(default=1, ge=1)
    count: int = Field(default=50, ge=1, le=500)  # on a page

    @classmethod
    def of(cls, address: Mapping[str, str]) -> Self:
        given = {name: value for name, value in address.items() if value}
        groups = {name.removeprefix(GROUP): value for name, value in given.items() if name.startswith(GROUP)}
        try:
            return cls.model_validate({**given, "groups": groups})
        except ValidationError as error:
            fault = error.errors()[0]
            raise AspectraError(f"The address has a wrong “{fault['loc'][0]}”. {fault['msg']}.") from None

    def of_reviews(self, facts: pl.DataFrame) -> pl.DataFrame:
        for column, value in self.groups.items():
            if GROUP + column not in facts:
                raise AspectraError(f"“{column[:80]}” was no group in these results. Clear that filter, or run again.")
            facts = facts.filter(facts[GROUP + column] == value)
        bounds = [
            self.rating is not None and pl.col("rating") == self.rating,
            self.since is not None and pl.col("date") >= self.since,
            self.until is not None and pl.col("date") <= self.until,
        ]
        return facts.filter(True, *(bound for bound in bounds if bound is not False))

    def of_mentions(self, mentions: pl.DataFrame, terms: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """Each word of `text` must occur, in any order. A phrase in quotes must occur as it is."""
        equal = {name: getattr(self, name) for name in ("aspect", "sentiment", "intent", "reason")}
        mentions = mentions.filter(True, **{name: value for name, value in equal.items() if value})
        if self.only == "by_meaning":
            mentions = mentions.filter(pl.col("seeds").is_null())
        if words := [phrase or word for phrase, word in _WORDS.findall(_folded(pl.Series([self.text])).item())]:
            texts = _folded(mentions["text"])
            mentions = mentions.filter(*(texts.str.contains(word, literal=True) for word in words))
        if self.term:
            places = terms_in(mentions, terms()).filter(term=self.term)
            mentions = mentions.join(places, on=["row", "column", "start"], how="semi", maintain_order="left")
        return mentions


def facts_of(
    column: Callable[[str], pl.Series], columns: Columns, rows: pl.Series, ratings: pl.Series, dates: pl.Series
) -> pl.DataFrame:
    """Each review's `row`, `rating`, `date` and groups. `column` gives a column of the input by its name."""
    groups = {GROUP + name: column(name).str.strip_chars().fill_null("").replace("", BLANK) for name in columns.by}
    return pl.DataFrame({"row": rows, "rating": ratings, "date": dates} | groups)


def terms_in(mentions: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """The distinct terms of the mentions' segments, in lower case, with each segment's `row`, `column` and `start`."""
    places = mentions.select("row", "column", "start", "end").unique().sort("start")
    terms = terms.select("row", "column", pl.col("term").str.to_lowercase(), at="start").sort("at")
    placed = terms.join_asof(places, left_on="at", right_on="start", by=["row", "column"], check_sortedness=False)
    return placed.filter(pl.col("at") < pl.col("end")).select("row", "column", "start", "term").unique()


def _folded(texts: pl.Series) -> pl.Series:
    """Without what people leave out or type otherwise: case, accents, and the shape of quotes and dashes."""
    texts = texts.str.to_lowercase().str.replace_many(_SIGNS).str.normalize("NFKD")
    return texts.str.replace_all(r"[\u0300-\u036f]", "").str.normalize("NFC").str.replace_all(r"\s+", " ")
