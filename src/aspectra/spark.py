"""A Spark DataFrame of reviews in, a DataFrame of mentions out (extra `spark`). See docs/spark.md.

The numerical libraries are imported inside the functions: a worker must limit their threads before they load.
"""

import os
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

from aspectra.errors import AspectraError

if not (find_spec("pyspark") and find_spec("pyarrow")):
    raise AspectraError("aspectra.spark needs Spark. In aspectra's checkout, run: pip install '.[spark]'")

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, types

if TYPE_CHECKING:
    import polars as pl

    from aspectra.api import Model
    from aspectra.base.tables import Columns
    from aspectra.model.pipeline import Pipeline
    from aspectra.model.storage import Fitted

__all__ = ["analyze", "unread"]

_Table = Literal["mentions", "unread"]

# The text that a worker analyses at a time, which sets its memory whatever the size of Spark's batches.
_PIECE_CHARACTERS = {"encoder": 100_000, "fast": 1_000_000}
_ROW_CHARACTERS = 50  # what a row counts for besides its text, so that a run of tiny ones is cut too
_sent: WeakKeyDictionary[SparkSession, set[Path]] = WeakKeyDictionary()


def analyze(
    model: "Model | str | os.PathLike[str]",
    frame: DataFrame,
    *,
    text: str | Sequence[str] = (),
    pros: str | Sequence[str] = (),
    cons: str | Sequence[str] = (),
    id: str | None = None,
) -> DataFrame:
    """The mentions of `frame`, lazily. `model` is a Model or its folder on the driver; it is sent to the executors.

    `id` keeps its type and joins mentions to reviews. `row` only tells the reviews of one evaluation apart,
    and is null in a stream.
    """
    return _table("mentions", model, frame, {"text": text, "pros": pros, "cons": cons}, id)


def unread(
    model: "Model | str | os.PathLike[str]",
    frame: DataFrame,
    *,
    text: str | Sequence[str] = (),
    pros: str | Sequence[str] = (),
    cons: str | Sequence[str] = (),
    id: str | None = None,
) -> DataFrame:
    """The reviews in a language that the model cannot read, which have no mentions: `row`, `id`, and its code."""
    return _table("unread", model, frame, {"text": text, "pros": pros, "cons": cons}, id)


def _table(
    table: _Table, model: object, frame: DataFrame, roles: dict[str, str | Sequence[str]], id: str | None
) -> DataFrame:
    from aspectra.api import Model
    from aspectra.model.storage import load_model

    if not isinstance(model, Model | str | os.PathLike):
        raise AspectraError(f"The first argument is a Model or its folder, not {type(model).__name__}.")
    if not isinstance(frame, DataFrame):
        raise AspectraError(f"The reviews are not a Spark DataFrame but {type(frame).__name__}. Use `model.analyze`.")
    fitted = model._fitted if isinstance(model, Model) else load_model(Path(model).expanduser())
    columns = _choose_columns(frame, fitted, roles, id)
    # Only these columns cross to Python, under names that cannot clash.
    reviews = frame.selectExpr(
        "CAST(NULL AS BIGINT) AS row" if frame.isStreaming else "monotonically_increasing_id() AS row",
        f"{_quoted(columns.id)} AS id" if columns.id else "CAST(NULL AS STRING) AS id",
        *(f"CAST({_quoted(name)} AS STRING) AS text_{place}" for place, name in enumerate(columns.all_text)),
    )
    archive = _ship(fitted, frame.sparkSession)
    task = partial(_analyze_partition, table, archive, columns.text, columns.pros, columns.cons)
    return reviews.mapInArrow(task, _schema(table, reviews.schema["id"].dataType))


def _choose_columns(
    frame: DataFrame, fitted: "Fitted", given: dict[str, str | Sequence[str]], id: str | None
) -> "Columns":
    """Those named; else those that the model was fitted on; else the only one. Guessing would run a job."""
    from aspectra.base.columns import find_column, listed
    from aspectra.base.tables import Columns

    def find(role: str) -> tuple[str, ...]:
        wanted = given.get(role, ())
        names = [wanted] if isinstance(wanted, str) else wanted or ()
        return tuple(dict.fromkeys(find_column(name, frame.columns, f"{role}=") for name in names))

    if not any(given.values()):
        given = fitted.record["columns"]
        if not {name for names in given.values() for name in names} <= set(frame.columns):
            if len(frame.columns) != 1:
                raise AspectraError(f"Name the text with text=. The columns are {listed(frame.columns)}.")
            given = {"text": frame.columns}
    columns = Columns(
        text=find("text"), pros=find("pros"), cons=find("cons"), id=id and find_column(id, frame.columns, "id=")
    )
    if twice := [name for name in columns.all_text if columns.all_text.count(name) > 1]:
        raise AspectraError(f"The column {twice[0]!r} is given to two of text=, pros= and cons=. Choose one.")
    return columns


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _schema(table: _Table, id_type: types.DataType) -> types.StructType:
    from aspectra.base.tables import MENTIONS

    spark_types = {int: types.LongType(), float: types.DoubleType(), str: types.StringType()}
    kinds = MENTIONS.to_python() if table == "mentions" else {"row": int, "id": str, "unread": str}
    fields = {name: spark_types[kind] for name, kind in kinds.items()} | {"id": id_type}
    return types.StructType([types.StructField(name, kind) for name, kind in fields.items()])


@cache
def _archives() -> TemporaryDirectory[str]:
    """It lasts as long as the driver, since an executor that joins later fetches the model then."""
    return TemporaryDirectory(prefix="aspectra-")


def _ship(fitted: "Fitted", session: SparkSession) -> str:
    """Have each executor unpack the model. Gives the name of its folder there."""
    archive = _pack(fitted)
    if archive not in (sent := _sent.setdefault(session, set())):
        if hasattr(session, "sparkContext"):  # its addArtifacts refuses an archive that another session has added
            session.sparkContext.addArchive(str(archive))
        else:
            session.addArtifacts(str(archive), archive=True)
        sent.add(archive)
    return archive.name


def _pack(fitted: "Fitted") -> Path:
    """One archive of the model and of every hub checkpoint that it rests on."""
    from aspectra.model.storage import fingerprint, save_model

    with TemporaryDirectory(dir=_archives().name) as scratch:
        folder, packed = Path(scratch, "all"), Path(scratch, "all.zip")
        save_model(fitted, folder / "model", overwrite=False)
        archive = Path(_archives().name, f"aspectra-{fingerprint(folder / 'model')[:16]}.zip")
        if not archive.exists():
            _load_carried(folder)
            with zipfile.ZipFile(packed, "w") as files:  # weights do not compress
                for path in folder.rglob("*"):
                    files.write(path, path.relative_to(folder))
            packed.replace(archive)
    return archive


def _load_carried(folder: Path) -> "Pipeline":
    from aspectra.encoders.hub import carried_in
    from aspectra.model.storage import load_model

    with carried_in(folder / "hub"):
        return load_model(folder / "model").pipeline


def _analyze_partition(
    table: _Table,
    archive: str,
    text: tuple[str, ...],
    pros: tuple[str, ...],
    cons: tuple[str, ...],
    batches: Iterator[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    """Runs in a worker. It takes plain values, since unpickling any class of ours would import polars too early."""
    pipeline = _load_in_worker(archive)
    import polars as pl

    from aspectra.base.tables import Columns

    columns = Columns(text=text, pros=pros, cons=cons)
    for batch in batches:
        cells = pl.DataFrame(dict(zip(columns.all_text, map(pl.Series, batch.columns[2:]), strict=True)))
        for first, piece in _pieces(cells, _PIECE_CHARACTERS[pipeline.engine]):
            found = _rows(table, pipeline, piece, columns)
            places = (found["row"] + first).to_arrow()
            keys = {name: batch[name].take(places) for name in ("row", "id")}
            yield pa.record_batch(keys | {own.name: own.to_arrow() for own in found if own.name not in keys})


def _rows(table: _Table, pipeline: "Pipeline", cells: "pl.DataFrame", columns: "Columns") -> "pl.DataFrame":
    import polars as pl

    from aspectra.base.tables import MENTIONS, in_columns
    from aspectra.model.tables import mention_table

    prediction = pipeline.predict_reviews(cells, columns)
    if table == "mentions":
        return in_columns(mention_table(prediction), MENTIONS)
    codes = prediction.unread
    return pl.DataFrame({"row": list(codes), "unread": list(codes.values())}, {"row": pl.Int64, "unread": pl.String})


@lru_cache(maxsize=2)  # a job may compare two models; a notebook's earlier ones must not pile up
def _load_in_worker(archive: str) -> "Pipeline":
    from pyspark import SparkFiles, TaskContext  # a client of Spark Connect may lack the first

    task = TaskContext.get()
    for threads in ("OMP_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS"):  # the last is the tokenizer's
        os.environ.setdefault(threads, str(task.cpus() if task else 1))
    os.environ["ASPECTRA_CACHE_MB"] = "0"  # an executor's home may be missing, shared or on the network
    return _load_carried(Path(SparkFiles.get(archive)))


def _pieces(cells: "pl.DataFrame", characters: int) -> Iterator[tuple[int, "pl.DataFrame"]]:
    """Runs of whole rows, each with the place of its first. None is more than one row over `characters`."""
    from aspectra.base.runs import runs
    from aspectra.inputs.strings import MAX_CELL_CHARACTERS, row_characters

    if any((column.str.len_chars() > MAX_CELL_CHARACTERS).any() for column in cells):
        raise AspectraError(
            f"A review has a cell of over {MAX_CELL_CHARACTERS:,} characters, the limit. "
            "Filter such rows out, or split them."
        )
    for run in runs(row_characters(cells).to_numpy() + _ROW_CHARACTERS, characters):
        yield run.start, cells[run]
