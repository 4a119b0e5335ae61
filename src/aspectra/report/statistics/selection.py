"""Which reviews a summary is about and how they are grouped: the flags of `aspectra report`, checked."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from aspectra.base.columns import matching
from aspectra.base.conditions import (
    BLANK,
    DATE,
    folded,
    holds,
    label_of,
    parse_condition,
    require_dates,
    requirements,
    span_of,
)
from aspectra.base.periods import PERIOD_DAYS, PERIOD_FORMS, Span, parse_span
from aspectra.base.tables import Layout
from aspectra.errors import AspectraError

_EXPORT = re.compile(r"source(!?)=(.+\.(?:[ct]sv|txt|xlsx|jsonl?|parquet|gz))", re.IGNORECASE)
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
    is_in_time: bool = False  # a period, or an export among others


@dataclass(frozen=True)
class Selection:
    """A view as expressions over the reviews table."""

    keep: pl.Expr | None
    groups: dict[str, pl.Expr]  # column -> each review's group
    sides: tuple[Side, ...]  # two, or none

    def side_in(self, reviews: pl.DataFrame) -> pl.Series:
        """0 or 1 for each review, or null."""
        if not self.sides:
            return pl.repeat(None, len(reviews), dtype=pl.Int8, eager=True)
        first, second = self.sides
        if reviews.select((first.holds & second.holds).any()).item():
            raise AspectraError(
                f"--compare: some reviews are in both {first.name!r} and {second.name!r}. "
                "Name two groups of one column, as in --compare branch=North branch=South."
            )
        return reviews.select(pl.when(first.holds).then(0).when(second.holds).then(1).cast(pl.Int8)).to_series()


def select(view: View, layout: Layout) -> Selection:
    """Check the view against the layout. It reads no review, so a mistake is reported at once."""
    if view.period is not None:
        if view.period not in PERIOD_DAYS:
            raise AspectraError(f"--period {view.period!r} is not known. Use one of: {', '.join(PERIOD_DAYS)}.")
        require_dates("--period", layout)
    conditions = list(requirements([parse_condition(item, layout) for item in view.where], layout).values())
    if view.since is not None:
        conditions.append(DATE.ge(span_of("--since", view.since, layout).first))
    if view.until is not None:
        conditions.append(DATE.le(span_of("--until", view.until, layout).last))
    groups = {name: _in_one_spelling(label_of("--by", name, layout)) for name in view.by or layout.columns.by}
    sides = _sides(view.compare, groups, layout) if view.compare else ()
    return Selection(pl.all_horizontal(conditions).fill_null(False) if conditions else None, groups, sides)


def nothing_selected(view: View, layout: Layout, reviews: Iterable[pl.DataFrame]) -> AspectraError:
    """The message for a view that leaves no review. It names the value that no review has, if there is one."""
    conditions = [parse_condition(item, layout) for item in view.where]
    missing = {condition: set[str]() for condition in conditions if condition.sign == "="}
    days = []
    for part in reviews:
        ordered = part[layout.reviews_schema.names()]
        days += ordered.select(pl.concat([DATE.min(), DATE.max()]).drop_nulls()).to_series().to_list()
        for condition, known in list(missing.items()):
            if ordered.select(holds(condition, layout).any()).item():
                del missing[condition]
            elif len(known) < _VALUES_SEARCHED:
                known.update(ordered.select(label_of("--where", condition.column, layout).unique()).to_series())
    if missing:
        (name, _, value), known = next(iter(missing.items()))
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


def _in_one_spelling(labels: pl.Expr) -> pl.Expr:
    """ "Harbour" and "harbour" are one group. It keeps the commonest spelling of the first block that has it."""
    spellings: dict[str, str] = {}

    def respelt(block: pl.Series) -> pl.Series:
        keys = block.to_frame().select(folded(pl.first())).to_series()
        for (key, label), _ in Counter(zip(keys, block, strict=True)).most_common():
            spellings.setdefault(key, label)
        return pl.Series(block.name, [spellings[key] for key in keys], dtype=pl.String)

    return labels.map_batches(respelt, pl.String)


def _sides(names: tuple[str, str], groups: dict[str, pl.Expr], layout: Layout) -> tuple[Side, ...]:
    first, second = (parse_span(name) for name in names)
    if first and second and (layout.columns.date or not groups):
        require_dates("--compare", layout)
        if first.first <= second.last and second.first <= first.last:
            raise AspectraError(f"--compare: {names[0]} and {names[1]} overlap. Name two separate periods.")
        return tuple(
            Side(name.strip(), DATE.is_between(span.first, span.last).fill_null(False), span, is_in_time=True)
            for name, span in zip(names, (first, second), strict=True)
        )
    if names[0].strip() == names[1].strip():
        raise AspectraError(f"--compare names {names[0]!r} twice. Name two different groups.")
    return tuple(_side(name.strip(), groups, layout) for name in names)


def _side(name: str, groups: dict[str, pl.Expr], layout: Layout) -> Side:
    """A condition, as for `--where`, or else a group. `column=2024` says that the value is no period."""
    if export := _EXPORT.fullmatch(name):  # even where the input has a `source` of its own
        is_it = pl.col("source") == pl.lit(export[2])
        return Side(
            "the other files" if export[1] else export[2], ~is_it if export[1] else is_it, None, is_in_time=True
        )
    columns = [*layout.input_columns, *layout.reviews_schema]
    if any(matching(name[: sign.start()].strip(), columns, {}) for sign in re.finditer("[!<>=]", name)):
        return Side(name, holds(parse_condition(name, layout), layout), None)
    if not groups:
        raise AspectraError(
            f"--compare: {name!r} is no condition. Write two periods like {PERIOD_FORMS}, or two conditions like "
            "branch=North; to name two groups, add --by COLUMN."
        )
    only = next(iter(groups)) if len(groups) == 1 else None
    wanted = folded(pl.lit(name or BLANK))
    return Side(name or BLANK, pl.any_horizontal(folded(group) == wanted for group in groups.values()), None, only)
