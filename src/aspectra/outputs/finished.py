"""A finished output folder: reading its tables back, and giving it a new report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from aspectra.base import folders
from aspectra.base.notes import warn
from aspectra.base.progress import step
from aspectra.base.tables import Layout, Tables
from aspectra.errors import AspectraError, refuse_newer
from aspectra.outputs.checkpoints import TABLES, table_schemas
from aspectra.outputs.formats import FORMATS, WORKBOOK, counted, file_name, read_table, write_summary
from aspectra.outputs.record import FORMAT_VERSION, RECORD, REPORT, load_record, stored_layout, write_record
from aspectra.outputs.run import WORK, locked
from aspectra.outputs.versions import stored_schemas, upgraded
from aspectra.outputs.workbook import write_workbook

_PART_REVIEWS = 10_000


@dataclass(frozen=True)
class Output:
    """A finished output folder. Made by `read_output`."""

    folder: Path
    layout: Layout
    record: dict[str, Any]  # all of run.json

    def parts(self) -> Iterator[Tables]:
        """The tables as they were before writing, in parts of whole reviews. With no reviews there is no part."""
        schemas = table_schemas(self.layout)

        def frames(table: str) -> Iterator[pl.DataFrame]:
            return (upgraded(frame, schemas[table]) for frame in self._frames(table))

        mentions, terms = (_Cursor(frames(table), schemas[table]) for table in ("mentions", "terms"))
        for block in frames("reviews"):
            for reviews in block.iter_slices(_PART_REVIEWS):
                last_row = reviews["row"][-1]
                yield Tables(mentions.take_through(last_row), terms.take_through(last_row), reviews)
        for table, cursor in (("mentions", mentions), ("terms", terms)):
            if not cursor.at_end():
                raise self._damaged(table, "it has rows that belong to no review")

    def replace_report(
        self,
        *,
        summary: pl.DataFrame,
        report: str,
        to: Path | None,
        overwrite: bool = False,
        kept: Mapping[str, Any] | None = None,
    ) -> Path:
        """Write a new report and summary, in place or to an .html file or a folder. Returns the report's path.

        In place, the entries of `kept` go into run.json in the same step.
        """
        if to is None:
            self._replace_in_place(summary, report, kept or {})
            return self.folder / REPORT
        report_path, summary_path = self.check_report_target(to, overwrite=overwrite)
        with folders.staged_file(report_path) as new_report, folders.staged_file(summary_path) as new_summary:
            write_summary(new_summary, self._format, summary)
            new_report.write_bytes(report.encode())
        return report_path

    def check_report_target(self, to: Path, *, overwrite: bool) -> tuple[Path, Path]:
        """Where the report and the summary would go. Refuses as `replace_report` would, before the work is done."""
        if to.suffix.lower() in (".html", ".htm"):
            paths = to, to.with_name(f"{to.stem}.summary.{self._format}")
        else:
            paths = to / REPORT, to / f"summary.{self._format}"
        for path in paths:
            folders.check_file_target(path, overwrite=overwrite)
        return paths

    @property
    def _format(self) -> str:
        return str(self.record["format"])

    @property
    def _stored_schemas(self) -> dict[str, pl.Schema]:
        return stored_schemas(self.layout, self.record["format_version"])

    def _replace_in_place(self, summary: pl.DataFrame, report: str, kept: Mapping[str, Any]) -> None:
        folders.check_writable(self.folder)
        with locked(self.folder), folders.writing_to(self.folder), folders.temporary_folder(self.folder) as staged:
            current = load_record(self.folder)
            if current is None or _without_report(current) != _without_report(self.record):
                raise AspectraError(f"Another run has replaced the output in {self.folder}. Run this command again.")
            summary_name = file_name("summary", self._format)
            if self._format == "xlsx":
                self._rewrite_workbook(staged / WORKBOOK, summary, current)
            else:
                write_summary(staged / summary_name, self._format, summary)
            (staged / REPORT).write_bytes(report.encode())
            write_record(staged, current | {**kept, "counts": current["counts"] | {"summary": summary.height}})
            folders.swap_in(staged, self.folder, marker=RECORD, replacing=[summary_name, REPORT, RECORD])

    def _rewrite_workbook(self, path: Path, summary: pl.DataFrame, current: dict[str, Any]) -> None:
        if _was_changed(self.folder, current, WORKBOOK):
            raise AspectraError(
                f"{self.folder / WORKBOOK} has been saved by another program, and a new summary sheet would undo "
                "those changes. Write the report elsewhere with -o."
            )
        with step("Writing the workbook", sum(self.record["counts"][table] for table in TABLES)) as advance:
            tables = {
                table: (schema, counted(self._frames(table), advance)) for table, schema in self._stored_schemas.items()
            }
            write_workbook(path, {"summary": (summary.schema, [summary])} | tables)

    def _frames(self, table: str) -> Iterator[pl.DataFrame]:
        """A table as stored, in blocks that are not empty, checked for the order and the number of its rows."""
        guards = self.record["formula_guards"].get(table, {})
        count, last_row = 0, 0
        try:
            for frame in read_table(self.folder, self._format, table, self._stored_schemas[table], guards):
                if frame.is_empty():
                    continue
                rows = frame["row"]
                if rows.has_nulls() or rows[0] < last_row or not rows.is_sorted():
                    raise ValueError("it is no longer in the order of its column `row`")
                count, last_row = count + frame.height, rows[-1]
                yield frame
        except (OSError, ValueError, pl.exceptions.PolarsError) as error:
            raise self._damaged(table, str(error).partition("\n")[0]) from error
        if count != (written := self.record["counts"][table]):
            raise self._damaged(table, f"it has {count:,} rows of {table}, not the {written:,} that were written")

    def _damaged(self, table: str, cause: str) -> AspectraError:
        return _damage(self.folder / file_name(table, self._format), cause)


def read_output(folder: Path) -> Output:
    """Open a finished output folder of any format."""
    record = load_record(folder)
    if record is None:
        raise _not_an_output(folder)
    try:
        version = record["format_version"]
        refuse_newer(f"The output {folder}", version, FORMAT_VERSION)
        layout = stored_layout(record)
        complete = version in range(1, FORMAT_VERSION + 1) and record["format"] in FORMATS
        complete &= isinstance(record["formula_guards"], dict)
        complete &= all(isinstance(record["counts"][table], int) for table in TABLES)
    except (LookupError, TypeError, AttributeError):
        complete = False
    if not complete:
        raise _damage(folder / RECORD, "entries are missing or wrong")
    for name in dict.fromkeys(file_name(table, record["format"]) for table in TABLES):
        if not (folder / name).is_file():
            raise _damage(folder / name, "it is missing")
        if _was_changed(folder, record, name):
            warn(f"{folder / name} has changed since it was written. It is read as it is now.")
    return Output(folder, layout, record)


class _Cursor:
    """Hands out a table that comes in blocks of any size, as far as a given review."""

    def __init__(self, frames: Iterator[pl.DataFrame], schema: pl.Schema) -> None:
        self._frames, self._held = frames, schema.to_frame()

    def take_through(self, row: int) -> pl.DataFrame:
        while self._held.is_empty() or self._held["row"][-1] <= row:
            if (frame := next(self._frames, None)) is None:
                break
            self._held = self._held.vstack(frame)
        count = int((self._held["row"] <= row).sum())
        taken, self._held = self._held.slice(0, count), self._held.slice(count)
        return taken

    def at_end(self) -> bool:
        return self._held.is_empty() and next(self._frames, None) is None


def _was_changed(folder: Path, record: dict[str, Any], name: str) -> bool:
    return bool((folder / name).stat().st_size != record["file_sizes"].get(name))


def _without_report(record: dict[str, Any]) -> dict[str, Any]:
    """The entries of run.json that a new report rests on."""
    return record | {"file_sizes": None, "counts": record.get("counts", {}) | {"summary": None}}


def _not_an_output(folder: Path) -> AspectraError:
    fix = "Name the folder that `aspectra analyze` or `aspectra apply` wrote with -o."
    if not folder.is_dir():
        return AspectraError(f"There is no folder {folder}. {fix}")
    if (folder / RECORD).exists():
        return _damage(folder / RECORD, "it is not a record that aspectra wrote")
    if (folder / WORK).exists():
        return AspectraError(
            f"The run in {folder} is not finished. Wait for it, or run the same command again to go on with it."
        )
    return AspectraError(f"{folder} is not a finished output: it has no {RECORD}. {fix}")


def _damage(path: Path, cause: str) -> AspectraError:
    return AspectraError(f"{path} is damaged: {cause}. Restore it, or analyse the reviews again into a new folder.")
