"""Finding the rows that stand for a review that another row has too, as in exports whose periods overlap.

Rows that are merely alike must all stay, so a likeness counts only where it cannot be chance.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from aspectra.base import notes
from aspectra.base.columns import find_column, listed
from aspectra.base.progress import step
from aspectra.base.tables import Columns
from aspectra.errors import AspectraError
from aspectra.inputs import names
from aspectra.inputs.column_stats import ColumnStats
from aspectra.inputs.infer_formats import Formats
from aspectra.inputs.source import Source, not_among

MAX_COMPARED_ROWS = 20_000_000  # without --dedupe-on; each row is held as a few hashes
KEEP_ALL = "none"

# What cannot be chance: a text of _LONG characters on one day, or _RUN different ones of _SOME characters in all.
_LONG, _RUN, _SOME = 100, 3, 40
_MOST = 0.8
_COUNT = r"^(?:[\p{L}_ -]{2,}[_ #-])?.{0,9}$|000"  # an id that may start again in each file, such as review-12
_SECOND = r"([0-9]:[0-9]{2}:(?:0[1-9]|[1-5][0-9]))"

_FILE, _ID, _KEY, _DATE, _LENGTH = map(pl.col, ("file", "id", "key", "date", "length"))


class Repeats(NamedTuple):
    rows: pl.Series  # to leave out
    seen: Counter[str]  # how many rows of each file were there before
    keys: Sequence[str]  # the columns that showed some of them


def key_columns(source: Source, given: Sequence[str]) -> list[str] | None:
    """The columns of --dedupe-on, each value of which is one name or several with commas. None for `none`."""
    if list(given) == [KEEP_ALL] and KEEP_ALL not in source.columns:
        return None
    typed = [name for value in given for name in ([value] if value in source.columns else value.split(","))]
    keys = [find_column(name, source.columns, "--dedupe-on", source.questions) for name in typed]
    files = list(zip(source.files, source.parts, strict=True))
    for key in keys:
        if lacking := [file for file, part in files if part.columns and key not in part.columns]:
            raise AspectraError(
                f"--dedupe-on {key!r}: there is no such column in {listed(lacking)}, so repeats there cannot be found. "
                "Give the column one name in all files."
            )
    return keys


def find_repeats(
    stats: ColumnStats, keys: Sequence[str] | None, columns: Columns, formats: Formats, left_out: pl.Series
) -> Repeats:
    """By `keys`, or else by ids and content."""
    source, none = stats.source, Repeats(left_out.clear(), Counter(), ())
    if keys is None:
        return none
    if not (keys or source.files[1:] or stats.id_hashes.is_duplicated().any()):
        _warn_of_copies(stats.sample.cells, columns)
        return none
    if not keys and stats.rows.total() > MAX_COMPARED_ROWS:
        notes.warn(f"Past {MAX_COMPARED_ROWS:,} rows, repeats are not looked for. Give --dedupe-on if there are any.")
        return none
    rows = _hashed(source, keys or stats.ids, bool(keys), columns, formats, left_out)
    keyed = rows.filter(_ID.is_not_null()) if keys else _with_true_ids(rows)
    overlap = rows.clear() if keys else _overlap(rows.join(keyed, on="row", how="anti", maintain_order="left"))
    repeats, changed = _all_but_newest(keyed)
    if changed.height:
        row, file = changed.row(0)
        place = f" in {source.files[file]}" if source.paths else ""
        notes.warn(
            f"{changed.height:,} repeated reviews differed in their text or rating. The newest of each is kept, by its "
            f"date and then by the order of the files, such as row {row:,}{place}."
        )
    later = pl.concat([keyed.filter(~pl.struct("id", "id_2").is_first_distinct())["file"], overlap["file"]])
    seen = Counter(source.files[number] for number in later)
    return Repeats(pl.concat([repeats, overlap["row"]]), seen, (keys or stats.ids) if len(repeats) else ())


def _warn_of_copies(sample: pl.DataFrame, columns: Columns) -> None:
    """Exports that were pasted into one sheet have no border at which an overlap could be proved."""
    is_long = _joined(sample, columns.all_text).str.len_chars() >= _SOME
    copies = int(is_long.sum()) - sample.filter(is_long).n_unique()
    if columns.date and copies >= max(_RUN, sample.height / 20):
        notes.warn(
            f"At least {copies:,} rows equal another in every column, the date too, and they count. If exports were "
            "joined, give them as separate files, or name the columns that tell reviews apart with --dedupe-on."
        )


def _hashed(
    source: Source, ids: Sequence[str], is_key: bool, columns: Columns, formats: Formats, left_out: pl.Series
) -> pl.DataFrame:
    """A few numbers for each row. `key` is the same for rows that agree in all that a later export leaves alone."""
    shared = set.intersection(*(set(part.columns) for part in source.parts if part.columns))
    parsed = {*columns.all_text, *formats.ratings.columns.values(), *formats.dates.columns.values()}
    labels = [
        name
        for name in source.columns
        if name in shared - parsed and not names.words_of(name) & (names.OTHER_DATE | names.DATE)
    ]
    numbers, tables = {file: number for number, file in enumerate(source.files)}, []
    with step("Finding repeats", 1.0) as advance:
        for batch in source.batches(advance=advance):
            cells, files = batch.cells.select(pl.all().str.strip_chars().replace("", None)), batch.source.fill_null("")
            text = _joined(cells, columns.all_text).str.replace_all(r"\s+", " ")
            id = _joined(cells, ids, keep_places=is_key).replace("", None)
            named = cells.select(pl.when(pl.col(name).str.contains(r"\p{L}{2}")).then(name) for name in labels)
            label = _joined(named, labels).str.to_lowercase() if labels else None  # Excel writes TRUE for true
            second = formats.dates.cells(cells, files).str.extract(_SECOND)  # and drops the seconds
            facts = formats.parsed(batch.cells, files).with_columns(text=text, id=id, label=label, second=second)
            tables.append(
                facts.select(
                    "date",
                    row=batch.rows,
                    file=files.replace_strict(numbers, return_dtype=pl.UInt32),
                    id=pl.when(_ID.is_not_null()).then(_ID.hash(1)),
                    id_2=_ID.hash(2),  # 64 bits alone would collide among a billion keys
                    is_unique_id=~_ID.str.contains(_COUNT),
                    text=pl.col("text").hash(),
                    content=pl.struct("text", "rating").hash(),
                    key=pl.struct("text", "rating", "date", "id", "label").hash(),
                    length=pl.col("text").str.len_chars().clip(0, _LONG).cast(pl.UInt8),
                    second=pl.col("second").str.replace_all(":", "").cast(pl.UInt32),
                ).filter(not_among(batch.rows, left_out))
            )
    return pl.concat(tables)


def _joined(cells: pl.DataFrame, columns: Sequence[str], *, keep_places: bool = False) -> pl.Series:
    """With `keep_places`, ("a", "") differs from ("", "a")."""
    if not columns:
        return pl.repeat("", cells.height, dtype=pl.String, eager=True)
    parts = [f"{place}:" + pl.col(name) if keep_places else pl.col(name) for place, name in enumerate(columns)]
    return cells.select(pl.concat_str(parts, separator="\0", ignore_nulls=True)).to_series()


def _with_true_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows whose id names one review. That of a ticket's messages does not, nor one that restarts in each file."""
    agrees, is_again = (
        ~pl.struct("id", "text", "date").is_first_distinct(),
        ~pl.struct("file", "id").is_first_distinct(),
    )
    keyed = rows.filter(_ID.is_not_null())
    within = keyed.select(agrees.filter(is_again & (_LENGTH > 0)).mean()).item()
    keyed = keyed if (within or 0) >= _MOST else keyed.filter(pl.struct("file", "id").is_unique())
    again = keyed.with_columns(agrees=agrees).filter(~_ID.is_first_distinct() & ~is_again)
    if again.is_empty() or 2 * again["is_unique_id"].sum() > again.height:
        return keyed
    in_agreeing_files = again.filter(pl.col("agrees").mean().over("file") > 0.5)
    evidence = in_agreeing_files.filter("agrees").unique(["text", "date"])["length"].cast(pl.Int64).sum()
    if in_agreeing_files.height >= _MOST * again.height and evidence >= _SOME:
        return keyed
    notes.inform(
        f"{again.height:,} ids stand in several files, mostly with other texts, so they are taken as other reviews. "
        "If they are edited ones, name the column of ids with --dedupe-on."
    )
    return keyed.clear()


def _all_but_newest(keyed: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    """The rows to leave out, and the `row` and `file` of each one kept that has a different repeat."""
    key, content = ("id", "id_2"), pl.col("content")
    repeated = keyed.filter(pl.struct(key).is_duplicated()).sort("date", "file", "row", descending=[False, False, True])
    repeated = repeated.with_columns(
        is_newest=content == content.last().over(key), differs=content.n_unique().over(key) > 1
    )
    kept = repeated.filter("is_newest").sort("row").unique(key, keep="first", maintain_order=True)
    return repeated.join(kept, on="row", how="anti")["row"], kept.filter("differs").select("row", "file")


def _overlap(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that an earlier file has too, told by their content."""
    nth = pl.int_range(pl.len()).over("file", "key")  # a row of the earlier file accounts for one of the later
    neighbours = pl.when(_FILE.shift() == _FILE).then(_KEY.xor(_KEY.shift()))
    rows = rows.with_columns(nth=nth, pair=neighbours, is_telling=pl.struct("file", "key").is_unique() & (_LENGTH > 0))
    rows = rows.with_columns(is_seen=~pl.struct("key", "nth").is_first_distinct())
    if not rows["is_seen"].any():
        return rows.clear()
    is_seen, is_telling = pl.col("is_seen"), pl.col("is_telling")
    is_proof = is_seen & is_telling

    def are_enough(group: str) -> pl.Expr:
        return (is_proof.sum().over(group) >= _RUN) & ((_LENGTH.cast(pl.Int64) * is_proof).sum().over(group) >= _SOME)

    # A run is a stretch of rows that are neighbours in the earlier file too, in either direction.
    goes_on = pl.col("pair").is_not_null() & (_FILE.min().over("pair") < _FILE)
    first, last = (day.over("file") for day in (_DATE.filter(is_proof).min(), _DATE.filter(is_proof).max()))
    rows = rows.with_columns(run=(~goes_on).cum_sum(), in_period=_DATE.is_between(first, last) & (first < last))
    rows = rows.with_columns(in_run=are_enough("run"))
    fills_period = are_enough("file") & (is_seen.filter(is_telling & pl.col("in_period")).mean().over("file") >= _MOST)
    overlaps = pl.col("in_run").any().over("file") | fills_period.fill_null(False)
    is_timed = pl.col("second").is_not_null() & (_FILE.min().over("key", "second") < _FILE)
    is_certain = _DATE.is_not_null() & (overlaps | (_LENGTH >= _LONG) | (is_timed & (_LENGTH > 0)))
    rows = rows.with_columns(is_repeat=is_seen & (pl.col("in_run") | is_certain))
    if (doubtful := rows.filter(is_proof & ~pl.col("is_repeat") & (_LENGTH >= _SOME)).height) >= max(
        _RUN, rows.height / 20
    ):
        notes.warn(
            f"{doubtful:,} rows are just like a row of an earlier file, but nothing shows that they are the same "
            "reviews, so they count. If they are, name the columns that tell reviews apart with --dedupe-on."
        )
    return rows.filter("is_repeat")
