"""The conditions of `--where`, as expressions over the reviews table. `analyze`, `apply` and `report` share them."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from aspectra.base.columns import find_column, matching
from aspectra.base.periods import PERIOD_FORMS, Span, parse_span
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError

BLANK = "(blank)"
DATE = pl.col("parsed_date")
_OPERATOR = re.compile(r"!=|<=|>=|==|=|<|>")
_ORDERINGS = {"<": pl.Expr.lt, "<=": pl.Expr.le, ">": pl.Expr.gt, ">=": pl.Expr.ge}


class Condition(NamedTuple):
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return "".join(self)


def parse_condition(text: str, layout: Layout) -> Condition:
    """Split at the first sign that follows a column's name, since names and values may hold signs too."""
    splits = [(text[: at.start()].strip(), at[0], text[at.end() :].strip()) for at in _OPERATOR.finditer(text)]
    if not splits:
        raise AspectraError(
            f"--where {text!r} is not a condition. Write it like 'branch=Airport' or 'stars<3', in quotes; "
            "the signs are =, !=, <, <=, > and >=."
        )
    names, questions = list(_columns(layout)), layout.columns.questions
    name, sign, value = next((split for split in splits if matching(split[0], names, questions)), splits[0])
    return Condition(find_column(name, names, "--where", questions), sign.replace("==", "="), value)


def requirements(conditions: Sequence[Condition], layout: Layout) -> dict[str, pl.Expr]:
    """What a review must meet, by its wording. Several `=` on one column are alternatives, and so one requirement."""
    joined = defaultdict(list)
    for condition in conditions:
        joined[condition.column if condition.sign == "=" else condition].append(condition)
    return {
        " or ".join(map(str, some)): pl.any_horizontal(holds(one, layout) for one in some) for some in joined.values()
    }


def holds(condition: Condition, layout: Layout) -> pl.Expr:
    name, sign, value = condition
    is_date, is_rating = name in (layout.columns.date, "parsed_date"), name in (layout.columns.rating, "parsed_rating")
    if sign in _ORDERINGS and is_date:
        span = span_of("--where", value, layout)
        return _ORDERINGS[sign](DATE, span.first if sign in ("<", ">=") else span.last).fill_null(False)
    if sign in _ORDERINGS:
        if (number := _number(value)) is None:
            raise AspectraError(f"--where: {sign} compares numbers, and {value!r} is not one. For text, use = or !=.")
        return _ORDERINGS[sign](_numbers(name, layout), number).fill_null(False)
    if is_date and (days := parse_span(value)):
        equals = DATE.is_between(days.first, days.last)
    elif is_rating and (number := _number(value)) is not None:
        equals = _numbers(name, layout) == number
    else:
        equals = folded(label_of("--where", name, layout)) == folded(pl.lit(value or BLANK))
    return equals.fill_null(False) == (sign == "=")


def label_of(flag: str, name: str, layout: Layout) -> pl.Expr:
    """Each review's value in a column, as text."""
    columns = _columns(layout)
    found = columns[find_column(name, list(columns), flag, layout.columns.questions)]
    # By position, because polars reads the names `*` and `^...$` as patterns.
    return as_label(pl.nth(layout.reviews_schema.names().index(found)))


def as_label(cells: pl.Expr) -> pl.Expr:
    return cells.cast(pl.String).str.strip_chars().fill_null("").replace("", BLANK)


def folded(labels: pl.Expr) -> pl.Expr:
    """The same for labels that differ only in capitals or spacing."""
    return labels.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")


def require_dates(flag: str, layout: Layout) -> None:
    if layout.columns.date is None:
        raise AspectraError(f"{flag} needs dates, and this result has none. Analyse the reviews with --date COLUMN.")


def span_of(flag: str, text: str, layout: Layout) -> Span:
    require_dates(flag, layout)
    if (span := parse_span(text)) is None:
        raise AspectraError(f"{flag}: {text!r} is not a date or period. Write it like {PERIOD_FORMS}.")
    return span


def _columns(layout: Layout) -> dict[str, str]:
    """Every name that a flag may use, with its column in the reviews table. The input's own names come first."""
    own = layout.names_in_reviews
    return own | {name: name for name in layout.reviews_schema if name not in own}


def _numbers(name: str, layout: Layout) -> pl.Expr:
    if name == layout.columns.rating and layout.columns.rating_scale:
        return pl.col("parsed_rating")
    text = label_of("--where", name, layout)
    return text.str.replace(r",(\d\d?)$", ".$1").cast(pl.Float64, strict=False).fill_nan(None)


def _number(text: str) -> float | None:
    try:
        number = float(re.sub(r",(\d\d?)$", r".\1", text))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
