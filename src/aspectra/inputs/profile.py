"""One pass over the input before any long work: it finds faults, infers the columns' formats and draws a sample."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from aspectra.base import notes
from aspectra.base.columns import find_column, listed
from aspectra.base.conditions import holds, parse_condition, requirements
from aspectra.base.options import InputOptions
from aspectra.base.progress import step
from aspectra.base.tables import Columns, Layout
from aspectra.errors import AspectraError
from aspectra.inputs.account import REPEATS, Account, uses_of
from aspectra.inputs.column_stats import DATE, RATING, ColumnStats
from aspectra.inputs.guessing import guess_text
from aspectra.inputs.infer_formats import Formats, infer_formats
from aspectra.inputs.non_reviews import PREVIEWS, check_speakers, without_previews
from aspectra.inputs.repeats import find_repeats, key_columns
from aspectra.inputs.reservoir import Reservoir
from aspectra.inputs.source import Source, not_among
from aspectra.inputs.weights import parse_weights


@dataclass(frozen=True, kw_only=True)
class InputProfile:
    """What is known of the whole input."""

    columns: Columns
    account: Account
    rows: int  # all that were read
    characters: int  # in the text columns
    sample: pl.DataFrame  # of the rows that count: uniform, in random order
    sample_places: pl.DataFrame  # the `row` and the `source` of each of its rows
    left_out: pl.Series  # the sorted numbers of the rows that do not count
    keys: tuple[str, ...]  # the columns of --dedupe-on
    _formats: Formats

    def ratings(self, cells: pl.DataFrame, source: pl.Series) -> pl.Series:
        """The rating of each row of a batch, on the scale of `columns`."""
        return self._formats.parsed(cells, source.fill_null(""))["rating"].alias("parsed_rating")

    def dates(self, cells: pl.DataFrame, source: pl.Series) -> pl.Series:
        """The date of each row of a batch, as it is written, whatever its time zone."""
        return self._formats.dates.of(cells, source.fill_null("")).alias("parsed_date")

    def counted(self, rows: pl.Series) -> pl.Series:
        """Which of some consecutive row numbers count."""
        return not_among(rows, self.left_out)


def profile_input(
    source: Source,
    *,
    dedupe_on: Sequence[str] = (),
    counting: bool = False,
    sample_rows: int = 0,
    seed: int = 0,
    **flags: Any,
) -> InputProfile:
    """Read all of `source`. The `flags` are those of `InputOptions`, and `seed` moves only the sample.

    `counting` says that figures will rest on the rows, so that a guess which allows two readings is an error.
    """
    options = InputOptions(**flags)
    named, keys = _named_columns(source, options), key_columns(source, dedupe_on)
    layout = Layout(aspects=(), parents={}, language="", columns=named, input_columns=source.columns)
    conditions = [parse_condition(text, layout) for text in options.names("where")]
    decided = {condition.column for condition in conditions}  # by the user, so that no guess applies to them
    if unknown := decided - {*source.columns, "row", "source", "parsed_rating", "parsed_date"}:
        raise AspectraError(f"--where: {min(unknown)!r} is a result of the analysis. Use it with `aspectra report`.")
    previews = [holds(condition, layout) for condition in without_previews(source, conditions)]
    unwanted = [role for role in (RATING, DATE) if getattr(options, role.name) == ""]

    def rules(layout: Layout, without: Sequence[str] = ()) -> dict[str, pl.Expr]:
        own = requirements([condition for condition in conditions if condition.column not in without], layout)
        marked = {PREVIEWS: pl.all_horizontal(previews)} if previews else {}
        return marked | {f"not meeting {text!r}": rule for text, rule in own.items()}

    # Rows that are left out must not sway the formats. But a condition on ratings or dates needs those first.
    stats, sample = ColumnStats(source, named, unwanted), Reservoir(source.columns, sample_rows, seed)
    parsed = decided & {*stats.ranks["rating"], *stats.ranks["date"], "parsed_rating", "parsed_date"}
    left_out, reasons = _read(stats, sample, layout, rules(layout, list(parsed)), Formats())
    columns = _with_text(named, stats)
    if counting:
        groups = [name for name in stats.groups(columns) if name not in decided]
        check_speakers(stats.sample.cells, columns, groups, source.name)
    columns, formats = infer_formats(columns, stats, options, strict=counting or bool(parsed))
    if parsed:
        stats, sample = ColumnStats(source, named, unwanted), Reservoir(source.columns, sample_rows, seed)
        layout = replace(layout, columns=columns)
        left_out, reasons = _read(stats, sample, layout, rules(layout), formats)
    rows = stats.rows.total() + len(left_out)
    repeats, seen, shown_by = find_repeats(stats, keys, columns, formats, left_out)
    sample.trim(without=repeats)
    used = (*columns.all_text, *columns.by, columns.rating, columns.date, columns.weight)
    return InputProfile(
        columns=replace(columns, questions={name: text for name, text in source.questions.items() if name in used}),
        account=Account(
            rows=rows,
            left_out=dict(reasons + Counter({REPEATS: len(repeats)})),
            new={file: stats.rows[file] - seen[file] for file in source.files if file},
            columns=uses_of(columns, formats.ratings.columns, formats.dates.columns, shown_by),
        ),
        rows=rows,
        characters=sum(stats.characters[name] for name in columns.all_text),
        sample=sample.cells,
        sample_places=sample.places.select("row", pl.col("source").replace("", None)),
        left_out=pl.concat([left_out, repeats]).sort(),
        keys=tuple(keys or ()),
        _formats=formats,
    )


def _read(
    stats: ColumnStats, sample: Reservoir, layout: Layout, rules: Mapping[str, pl.Expr], formats: Formats
) -> tuple[pl.Series, Counter[str]]:
    """Count and sample the rows that meet the rules. Gives the numbers of the others, and how many fail each first."""
    source, left_out, reasons = stats.source, pl.Series(dtype=pl.Int64), Counter[str]()
    with step("Reading", 1.0) as advance:
        for batch in source.batches(advance=advance):
            cells, rows, files = batch.cells, batch.rows, batch.source.fill_null("")
            if rules:
                parsed = formats.parsed(cells, files)
                own = [rows, batch.source, *cells, parsed["rating"], parsed["date"]]
                table = pl.DataFrame(dict(zip(layout.reviews_schema, own, strict=False)))
                why = table.select(pl.coalesce(pl.when(~rule).then(pl.lit(why)) for why, rule in rules.items()))[:, 0]
                reasons.update(why.drop_nulls())
                left_out.append(rows.filter(why.is_not_null()))
                stays = why.is_null()
                cells, rows, files = cells.filter(stays), rows.filter(stays), files.filter(stays)
            stats.add(cells, rows, files)
            sample.add(cells, rows, files)
            if layout.columns.weight:
                parse_weights(cells[layout.columns.weight])
    if not stats.rows and reasons:
        raise AspectraError(f"{source.name} has only rows {' or '.join(reasons)}. Check --where.")
    if not stats.rows and source.paths:
        raise AspectraError(f"{source.name} has no rows of reviews. Export them again.")
    stats.sample.trim()
    return left_out, reasons


def _named_columns(source: Source, options: InputOptions) -> Columns:
    def find(flag: str) -> tuple[str, ...]:
        found = (find_column(name, source.columns, f"--{flag}", source.questions) for name in options.names(flag))
        return tuple(dict.fromkeys(found))

    named: dict[str, Any] = {flag: find(flag) for flag in ("text", "pros", "cons", "by")}
    named |= {flag: next(iter(find(flag)), None) for flag in ("id", "rating", "date", "weight")}
    columns = Columns(**named, questions=source.questions)
    if twice := [name for name in columns.all_text if columns.all_text.count(name) > 1]:
        raise AspectraError(f"The column {twice[0]!r} is given to two of --text, --pros and --cons. Choose one.")
    return columns


def _with_text(columns: Columns, stats: ColumnStats) -> Columns:
    if not columns.all_text:
        roles = guess_text(stats.sample.cells[stats.free], stats.characters, stats.source.questions, stats.kinds)
        columns = replace(columns, text=roles[0], pros=roles[1], cons=roles[-1], guessed=("text",))
    if stats.source.paths and (empty := [name for name in columns.all_text if not stats.characters[name]]):
        notes.warn(f"There is no text in {listed(empty)}. Check the name given to --text, --pros or --cons.")
    if lacking := [file for kind, files in stats.kinds.items() if kind.isdisjoint(columns.all_text) for file in files]:
        notes.warn(
            f"{listed(lacking)}: no column {listed(columns.all_text)}, so these rows have no text. "
            "Give the column one name in all files, or repeat --text for each name."
        )
    return columns
