"""A run that writes an output folder: it works in a hidden subfolder, can be resumed, and publishes at the end."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from filelock import FileLock, Timeout

from aspectra.base import folders
from aspectra.base.notes import inform
from aspectra.base.tables import Layout, Tables
from aspectra.errors import AspectraError
from aspectra.outputs.checkpoints import TABLES, Packed, Parts, pack
from aspectra.outputs.formats import check_fits, check_format, file_name, writing_tables
from aspectra.outputs.record import FORMAT_VERSION, RECORD, REPORT, load_record, new_record, own_files, write_record
from aspectra.outputs.workbook import check_cells

WORK = ".aspectra-work"
_LOCK = ".aspectra-lock"
_MODEL = "model"
_MODEL_MARKER = "model.json"


class Description(NamedTuple):
    """All of an output but its three tables and its model."""

    summary: pl.DataFrame
    report: str
    record: dict[str, Any]
    add_files: Callable[[Path], None] | None = None


class Run:
    """Call `start`, then `add` for each part that is not finished yet, then `finish`. Made by `open_run`."""

    _layout: Layout
    _parts: Parts

    def __init__(self, folder: Path, format: str, overwrite: bool, inputs: Sequence[Path]) -> None:
        self.folder, self._format, self._overwrite, self._inputs = folder, format, overwrite, inputs
        self._work = folder / WORK
        self._model: Path | None = None
        self._files_to_replace()

    def model_folder(self, key: str) -> Path:
        """Where to save the model that `finish` publishes. It exists only if a run with this key has saved one."""
        folders.check_target(self.folder / _MODEL, marker=_MODEL_MARKER, overwrite=self._overwrite)
        with folders.writing_to(self.folder):
            home, _ = self._folder_for("model", key)
        self._model = home / _MODEL
        return self._model

    def start(self, key: str, layout: Layout, rows: int) -> int:
        """The number of parts that a run with this key has finished. `rows` is the number of reviews to come in all."""
        check_fits(self._format, rows)
        with folders.writing_to(self.folder):
            home, dropped = self._folder_for("parts", key)
            self._layout, self._parts = layout, Parts(home, layout)
        if dropped:
            inform(
                f"The unfinished run in {self.folder} had another input, model or settings, so this one starts anew."
            )
        if done := self._parts.rows["reviews"]:
            check_fits(self._format, max(self._parts.rows.values()))
            inform(f"Going on with the unfinished run in {self.folder}: {done:,} reviews are done.")
        return len(self._parts)

    @property
    def pack(self) -> Callable[[Tables], Packed]:
        """What `add` does first. It can be pickled, and so left to a worker."""
        return partial(pack, layout=self._layout)

    def add(self, part: Tables | Packed) -> None:
        """Store the next part."""
        with folders.writing_to(self.folder):
            self._parts.add(self.pack(part) if isinstance(part, Tables) else part)
        if self._format == "xlsx":  # now, and not after all the other parts
            check_fits(self._format, max(self._parts.rows.values()))
            tables = self._parts.last()
            for table in reversed(TABLES):  # reviews first, to name the column as the user knows it
                check_cells(table, getattr(tables, table))

    def parts(self) -> Iterator[Tables]:
        """The finished parts, in order."""
        return iter(self._parts)

    def finish(self, describe: Callable[[], Description]) -> None:
        """Write all files of the output, and only then put them in the place of an earlier one.

        `describe` is called while the tables are being written.
        """
        with folders.writing_to(self.folder):
            staged, _ = self._folder_for("output", "")
            self._discard(staged)  # what a killed `finish` left
            staged.mkdir()
            try:
                with writing_tables(staged, self._format, self._parts) as add_summary:
                    summary, report, record, add_files = describe()
                    (staged / REPORT).write_bytes(report.encode())
                    if add_files:
                        add_files(staged)
                    guards = add_summary(summary)
                own = new_record(self._format, self._layout)
                counts = record.get("counts", {}) | self._parts.rows | {"summary": summary.height}
                write_record(staged, own | record | own | {"counts": counts, "formula_guards": guards})
                replacing = self._files_to_replace() + self._stage_model(staged)
                folders.swap_in(staged, self.folder, marker=RECORD, replacing=replacing)
            finally:
                shutil.rmtree(staged, ignore_errors=True)
            for path in list(self._work.iterdir()):
                self._discard(path)
            shutil.rmtree(self._work)

    def _files_to_replace(self) -> list[str]:
        """The files of an earlier output. Refuses if the run would replace anything that it may not."""
        earlier = load_record(self.folder)
        replacing = own_files(earlier) if earlier else []
        incoming = [*(file_name(table, self._format) for table in (*TABLES, "summary")), REPORT, RECORD]
        for path in (self.folder / name for name in (*incoming, *replacing)):
            if path.exists() and any(source.exists() and path.samefile(source) for source in self._inputs):
                raise AspectraError(
                    f"{path} is the input, and the output would replace it. Name another folder with -o."
                )
        if earlier and not self._overwrite:
            raise AspectraError(
                f"{self.folder} already holds a finished output. Pass --overwrite to replace it, or name another "
                "folder with -o."
            )
        folders.check_free(self.folder, incoming, replacing=replacing)
        return replacing

    def _stage_model(self, staged: Path) -> list[str]:
        """Add this run's model, if it has one, to the staged files. Returns the files of the model that it replaces."""
        if self._model is None:
            return []
        folders.check_target(self.folder / _MODEL, marker=_MODEL_MARKER, overwrite=self._overwrite)
        shutil.copytree(self._model, staged / _MODEL)  # a copy, since a run killed from here on needs it again
        folders.write_contents(staged / _MODEL)
        return [f"{_MODEL}/{name}" for name in folders.listed_contents(self.folder / _MODEL)]

    def _folder_for(self, kind: str, key: str) -> tuple[Path, bool]:
        """The working folder of this kind and key, and whether work with another key was dropped to make way."""
        digest = hashlib.sha256(ascii((FORMAT_VERSION, key)).encode()).hexdigest()
        home = self._work / f"{kind}-{digest[:24]}"
        others = [path for path in self._work.glob(f"{kind}-*") if path != home]
        dropped = any(any(path.iterdir()) for path in others)
        for path in others:
            self._discard(path)
        home.mkdir(parents=True, exist_ok=True)
        return home, dropped

    def _discard(self, path: Path) -> None:
        """Delete under another name, so that a kill leaves nothing half deleted for a later run to take up."""
        rubbish = self._work / "rubbish"
        if path != rubbish and path.is_dir():
            shutil.rmtree(rubbish, ignore_errors=True)
            shutil.rmtree(path.rename(rubbish))


@contextmanager
def open_run(folder: Path, *, format: str, overwrite: bool, inputs: Sequence[Path] = ()) -> Iterator[Run]:
    """Claim the folder for a run, or refuse at once. If the block fails, finished parts stay for the next run."""
    check_format(format)
    folders.check_writable(folder)
    work = folder / WORK
    with folders.made_folder(folder), locked(folder):
        is_kept = work.exists()
        try:
            yield Run(folder, format, overwrite, inputs)
        except KeyboardInterrupt:
            is_kept |= any(work.glob("model-*/model"))
            inform("Stopped. The same command goes on from the last finished part.")
            raise
        finally:
            if not is_kept and not any(work.glob("parts-*/[0-9]*")):
                shutil.rmtree(work, ignore_errors=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the only writer of an output folder. The operating system frees the lock of a process that dies."""
    lock = FileLock(folder / _LOCK, timeout=0)
    with folders.writing_to(folder):
        try:
            lock.acquire()
        except Timeout:
            raise AspectraError(
                f"Another run is writing into {folder}. Wait for it to end, or name another folder with -o."
            ) from None
    try:
        with folders.writing_to(folder):
            folders.undo_swap(folder, marker=RECORD)
        yield
    finally:
        # Removed while held, or it might be the next holder's. Windows forbids that, and there `release` removes it.
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()
