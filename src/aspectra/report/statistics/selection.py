"""Which reviews a summary is about and how they are grouped: the flags of `aspectra report`, checked."""

import difflib
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from aspectra.base.tables import Layout
from aspectra.errors import AspectraError
from aspectra.report.statistics.periods import PERIOD_DAYS, PERIOD_FORMS, Span, parse_span

BLANK = "(blank)"
_OPERATOR = re.compile(r"!=|<=|>=|==|=|<|>")
_ORDERINGS = {"<": pl.Expr.lt, "<=": pl.Expr.le, ">": pl.Expr.gt, ">=": pl.Expr.ge}
_DATE = pl.col("parsed_date")
_NAMES_LISTED = 12
_VALUES_SEARCHED = 5_000


@dataclass(frozen=True)
class View:
    """The flags of `aspectra report`, as typed. An empty `by` means the groups of the original run."""

    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    period: str | None = None
    compare: tuple[str, str] | None = None

    @property
    def is_narrowed(self) -> bool:
        """Whether the report is about a slice or a comparison, and not simply about all reviews."""
        return bool(self.where or self.since or self.until or self.compare)


@dataclass(frozen=True)
class Side:
    """One of the two sets of reviews that `--compare` names."""

    name: str
    holds: pl.Expr
    span: Span | None  # None for a group
    column: str | None = None  # of a group, where its name leaves that out and there is but one


@dataclass(frozen=True)
class Selection:
    """A view as expressions over the reviews table."""

    keep: pl.Expr | None
    groups: dict[str, pl.Expr]  # column -> each review's group
    sides: tuple[Side, ...]  # two, or none


def select(view: View, layout: Layout) -> Selection:
    """Check the view against the layout. It reads no review, so a mistake is reported at once."""
    if view.period is not None:
        if view.period not in PERIOD_DAYS:
            raise AspectraError(f"--period {view.period!r} is not known. Use one of: {', '.join(PERIOD_DAYS)}.")
        _require_dates("--period", layout)
    conditions = _where(view.where, layout)
    if view.since is not None:
        conditions.append(_DATE.ge(_span("--since", view.since, layout).first))
    if view.until is not None:
        conditions.append(_DATE.le(_span("--until", view.until, layout).last))
    groups = {name: _label(_column("--by", name, layout)) for name in view.by or layout.columns.by}
    sides = _sides(view.compare, groups, layout) if view.compare else ()
    return Selection(pl.all_horizontal(conditions).fill_null(False) if conditions else None, groups, sides)


def nothing_selected(view: View, layout: Layout, reviews: Iterable[pl.DataFrame]) -> AspectraError:
    """The message for a view that leaves no review. It names the value that no review has, if there is one."""
    splits = [_split(item, layout) for item in view.where]
    missing = {(name, value): set[str]() for name, sign, value in splits if sign in ("=", "==")}
    days = []
    for part in reviews:
        ordered = part[layout.reviews_schema.names()]
        days += ordered.select(pl.concat([_DATE.min(), _DATE.max()]).drop_nulls()).to_series().to_list()
        for (name, value), known in list(missing.items()):
            if ordered.select(_equals(name, value, layout).any()).item():
                del missing[name, value]
            elif len(known) < _VALUES_SEARCHED:
                known.update(ordered.select(_label(_column("--where", name, layout)).unique()).to_series())
    if missing:
        (name, value), known = next(iter(missing.items()))
        return AspectraError(f"--where: no review has {value!r} as its {name}. {suggest(value, sorted(known))}")
    flags = [f"--where {item!r}" for item in view.where]
    flags += [f"{flag} {text}" for flag, text in (("--since", view.since), ("--until", view.until)) if text]
    dates = f" The dates run from {min(days)} to {max(days)}." if days and (view.since or view.until) else ""
    return AspectraError(f"No review is left by {' and '.join(flags)}.{dates} Loosen or drop a condition.")


def suggest(typed: str, known: Sequence[str]) -> str:
    """The end of a message about a name that is not among the `known` ones."""
    by_lowercase = {name.lower(): name for name in known}
    if close := difflib.get_close_matches(typed.lower(), by_lowercase, n=1, cutoff=0.75):
        return f"Did you mean {by_lowercase[close[0]]!r}?"
    listed = ", ".join(repr(name[:40]) for name in known[:_NAMES_LISTED])
    return f"There are: {listed}{' and more' if len(known) > _NAMES_LISTED else ''}."


def _columns(layout: Layout) -> dict[str, str]:
    """Every name that a flag may use, with its column in the reviews table. The input's own names come first."""
    own = layout.names_in_reviews
    return own | {name: name for name in layout.reviews_schema if name not in own}


def _column(flag: str, name: str, layout: Layout) -> pl.Expr:
    columns = _columns(layout)
    if name not in columns:
        raise AspectraError(f"{flag}: the reviews have no column {name!r}. {suggest(name, list(columns))}")
    # By position, because polars reads the names `*` and `^...$` as patterns.
    return pl.nth(layout.reviews_schema.names().index(columns[name]))


def _label(column: pl.Expr) -> pl.Expr:
    return column.cast(pl.String).str.strip_chars().fill_null("").replace("", BLANK)


def _require_dates(flag: str, layout: Layout) -> None:
    if layout.columns.date is None:
        raise AspectraError(f"{flag} needs dates, and this result has none. Analyse the reviews with --date COLUMN.")


def _span(flag: str, text: str, layout: Layout) -> Span:
    _require_dates(flag, layout)
    if (span := parse_span(text)) is None:
        raise AspectraError(f"{flag}: {text!r} is not a date or period. Write it like {PERIOD_FORMS}.")
    return span


def _where(items: Sequence[str], layout: Layout) -> list[pl.Expr]:
    """All items must hold, except that several `=` on one column are alternatives."""
    alternatives: dict[str, list[pl.Expr]] = defaultdict(list)
    conditions = []
    for item in items:
        name, sign, value = _split(item, layout)
        if sign in _ORDERINGS:
            conditions.append(_ordered(name, sign, value, layout))
        elif sign == "!=":
            conditions.append(~_equals(name, value, layout).fill_null(False))
        else:
            alternatives[name].append(_equals(name, value, layout))
    return conditions + [pl.any_horizontal(options) for options in alternatives.values()]


def _split(item: str, layout: Layout) -> tuple[str, str, str]:
    """Split at the first sign that follows a column's name, since names and values may hold signs too."""
    splits = [(item[: at.start()].strip(), at[0], item[at.end() :].strip()) for at in _OPERATOR.finditer(item)]
    if not splits:
        raise AspectraError(
            f"--where {item!r} is not a condition. Write it like 'branch=Airport' or 'stars<3', in quotes; "
            "the signs are =, !=, <, <=, > and >=."
        )
    columns = _columns(layout)
    return next((split for split in splits if split[0] in columns), splits[0])


def _equals(name: str, value: str, layout: Layout) -> pl.Expr:
    if name in (layout.columns.date, "parsed_date") and (span := parse_span(value)):
        return _DATE.is_between(span.first, span.last)
    if name in (layout.columns.rating, "parsed_rating") and (number := _number(value)) is not None:
        return _numbers(name, layout) == number
    return _label(_column("--where", name, layout)) == (value or BLANK)


def _ordered(name: str, sign: str, value: str, layout: Layout) -> pl.Expr:
    if name in (layout.columns.date, "parsed_date"):
        span = _span("--where", value, layout)
        return _ORDERINGS[sign](_DATE, span.first if sign in ("<", ">=") else span.last)
    numbers, number = _numbers(name, layout), _number(value)
    if number is None:
        raise AspectraError(f"--where: {sign} compares numbers, and {value!r} is not one. For text, use = or !=.")
    return _ORDERINGS[sign](numbers, number)


def _numbers(name: str, layout: Layout) -> pl.Expr:
    if name == layout.columns.rating and layout.columns.rating_scale:
        return pl.col("parsed_rating")
    text = _label(_column("--where", name, layout))
    return text.str.replace(r",(\d\d?)$", ".$1").cast(pl.Float64, strict=False).fill_nan(None)


def _number(text: str) -> float | None:
    try:
        number = float(re.sub(r",(\d\d?)$", r".\1", text))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _sides(names: tuple[str, str], groups: dict[str, pl.Expr], layout: Layout) -> tuple[Side, ...]:
    first, second = (parse_span(name) for name in names)
    if first and second and (layout.columns.date or not groups):
        _require_dates("--compare", layout)
        if first.first <= second.last and second.first <= first.last:
            raise AspectraError(f"--compare: {names[0]} and {names[1]} overlap. Name two separate periods.")
        return tuple(
            Side(name.strip(), _DATE.is_between(span.first, span.last).fill_null(False), span)
            for name, span in zip(names, (first, second), strict=True)
        )
    if not groups:
        raise AspectraError(
            f"--compare: {names[1] if first else names[0]!r} is not a period. Write periods like {PERIOD_FORMS}; "
            "to compare two groups, add --by COLUMN."
        )
    if names[0].strip() == names[1].strip():
        raise AspectraError(f"--compare names {names[0]!r} twice. Name two different groups.")
    return tuple(_group_side(name.strip(), groups) for name in names)


def _group_side(name: str, groups: dict[str, pl.Expr]) -> Side:
    """`column=value` settles which column is meant, and that a value such as 2024 is no period."""
    column, sign, value = name.partition("=")
    if sign and column in groups:
        return Side(name, groups[column] == (value or BLANK), None)
    only = next(iter(groups)) if len(groups) == 1 else None
    return Side(name or BLANK, pl.any_horizontal(group == (name or BLANK) for group in groups.values()), None, only)
