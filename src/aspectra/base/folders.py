"""Puts finished files in place, all of them or none, without touching any file of the user's."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from aspectra.errors import AspectraError

CONTENTS = "contents.json"  # lists the files that we wrote, so that a later write replaces those and no others
_CONTENTS_VERSION = 1
_TEMPORARY = ".aspectra-new-"
_SWAP = ".aspectra-swap"
_ABANDONED_SECONDS = 24 * 3600  # a younger temporary folder may belong to a process that still runs


def check_target(folder: Path, *, marker: str, overwrite: bool) -> None:
    """Refuse a folder that `staged_folder` would refuse, before the work is done."""
    check_writable(folder)
    with writing_to(folder):
        if not folder.exists():
            return
        undo_swap(folder, marker=marker)
        kind = Path(marker).stem
        if listed_contents(folder):
            if not overwrite:
                raise AspectraError(
                    f"{folder} already holds a {kind}. Pass --overwrite to replace it, or name another folder with -o."
                )
        elif others := sorted(path.name for path in folder.iterdir() if not path.name.startswith(".")):
            raise AspectraError(
                f"{folder} holds files that are not listed as a {kind} of aspectra's, such as {others[0]}, and even "
                "--overwrite leaves those alone. Move them away, or name another folder with -o."
            )


@contextmanager
def staged_folder(folder: Path, *, marker: str, overwrite: bool) -> Iterator[Path]:
    """Yield an empty folder to write into; its files become those of `folder` if the block ends well.

    `marker` names the file that shows the folder to be finished. It is the last to be put in place.
    """
    check_target(folder, marker=marker, overwrite=overwrite)
    # An existing folder may be a mount point, so only its inside is sure to be on the same disk.
    home = folder if folder.exists() else folder.parent
    with writing_to(folder), temporary_folder(home) as staged:
        yield staged
        write_contents(staged)
        check_target(folder, marker=marker, overwrite=overwrite)
        if folder.exists():
            swap_in(staged, folder, marker=marker, replacing=listed_contents(folder))
        else:
            flush_files(staged)
            staged.rename(folder)


def check_file_target(path: Path, *endings: str, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse a place for one file, before the work is done. Its name must have one of the `endings`, if any."""
    if path.is_dir():
        raise AspectraError(f"{path} is a folder, not a file. Name another place with -o.")
    if endings and path.suffix.lower() not in endings:
        raise AspectraError(f"{path} is not the right kind of file. Name one that ends in {' or '.join(endings)}.")
    check_writable(path.parent)
    if path.exists() and any(read.exists() and path.samefile(read) for read in inputs):
        raise AspectraError(f"{path} is the file that is being read. Name another with -o.")
    if os.path.lexists(path) and not overwrite:
        raise AspectraError(f"{path} already exists. Pass --overwrite to replace it, or name another place with -o.")


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """Yield a place to write to, which becomes `path` if the block ends well. So it is never seen half written."""
    with writing_to(path), temporary_folder(path.parent) as staged:
        yield staged / path.name
        flush_files(staged)
        (staged / path.name).replace(path)


def write_atomically(path: Path, data: bytes) -> None:
    with staged_file(path) as staged:
        staged.write_bytes(data)


def free_path(path: Path, data: bytes) -> Path:
    """A file of that name that holds anything else is the user's, so the next free name is taken."""
    paths = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(one for one in paths if not os.path.lexists(one) or (one.is_file() and one.read_bytes() == data))


def write_beside(path: Path, data: bytes) -> Path:
    write_atomically(free := free_path(path, data), data)
    return free


def write_contents(folder: Path) -> None:
    """List all files now in the folder as ours."""
    files = sorted({*_files_under(folder), CONTENTS})
    contents = {"format_version": _CONTENTS_VERSION, "written_by": "aspectra", "files": files}
    (folder / CONTENTS).write_bytes(json.dumps(contents, indent=2).encode() + b"\n")


def listed_contents(folder: Path) -> list[str]:
    """The files that `write_contents` listed; none if the folder has no such list."""
    try:
        contents = json.loads((folder / CONTENTS).read_bytes())
        return names_inside(contents["files"]) if contents["written_by"] == "aspectra" else []
    except (OSError, ValueError, LookupError, TypeError):
        return []


def names_inside(names: Iterable[str]) -> list[str]:
    """Those of the names that stay inside a folder. A stored list of files to replace may come from anywhere."""
    return [name for name in names if not Path(name).anchor and ".." not in Path(name).parts]


def swap_in(staged: Path, folder: Path, *, marker: str, replacing: Collection[str]) -> None:
    """Move the staged files into `folder` and remove the files `replacing`, all or nothing.

    The old marker leaves first and the new one comes last, so a mixture never looks finished. The old files are only
    set aside until then, and `undo_swap` brings them back after a kill.
    """
    incoming = _marker_last(_files_under(staged), marker)
    outgoing = _marker_last([name for name in replacing if (folder / name).is_file()], marker)[::-1]
    check_free(folder, incoming, replacing=outgoing)
    flush_files(staged)
    swap = folder / _SWAP
    swap.mkdir()
    try:
        _move(outgoing, folder, swap / "old")
        write_atomically(swap / "incoming.json", json.dumps(incoming).encode())
        _move(incoming, staged, folder)
    finally:
        undo_swap(folder, marker=marker)
    for parent in sorted({parent for name in outgoing for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):  # it is still in use
            (folder / parent).rmdir()


def undo_swap(folder: Path, *, marker: str) -> None:
    """Clear up after `swap_in`, and restore the old files unless it got as far as the new marker."""
    swap = folder / _SWAP
    if not swap.exists():
        return
    old, journal = swap / "old", swap / "incoming.json"
    if not journal.exists() or not (folder / marker).exists():
        if journal.exists():
            for name in names_inside(json.loads(journal.read_bytes())):
                (folder / name).unlink(missing_ok=True)
            journal.unlink()
        _move(_marker_last(_files_under(old), marker), old, folder)
    if old.exists():  # it goes before the journal, without which it would be restored
        shutil.rmtree(old)
    shutil.rmtree(swap)


def check_free(folder: Path, names: Iterable[str], *, replacing: Collection[str]) -> None:
    """Refuse if any of the names is taken by something that is not ours to replace."""
    for name in names:
        if os.path.lexists(folder / name) and name not in replacing:
            raise AspectraError(
                f"{folder / name} would be overwritten, and is not listed as a file of aspectra's, so even "
                "--overwrite leaves it alone. Move it away, or name another folder with -o."
            )


def check_writable(folder: Path) -> None:
    """Refuse a folder that can be neither written into nor made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise AspectraError(f"{nearest} is a file, not a folder. Name another place with -o.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise AspectraError(f"You may not write into {nearest}. Name another place with -o.")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn a full disk, a missing permission and the like into a message."""
    try:
        yield
    except OSError as error:
        raise AspectraError(
            f"Could not write {path}: {error.strerror or error}. Check that the disk has room and that no other "
            "program has the files open, then run the same command again."
        ) from error


@contextmanager
def made_folder(folder: Path) -> Iterator[None]:
    """Make the folder and its parents, and afterwards remove those of them that are new and still empty."""
    missing = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in missing:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def temporary_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder that is gone after the block. Unlike tempfile's it is not private, so it can be published."""
    with made_folder(parent):
        for leftover in parent.glob(f"{_TEMPORARY}*"):
            with suppress(OSError):
                if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(leftover)
        path = parent / f"{_TEMPORARY}{uuid.uuid4().hex[:12]}"
        path.mkdir()
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def flush_files(folder: Path) -> None:
    """Get the folder's files onto the disk, so that a power cut cannot leave them renamed but empty."""
    for name in _files_under(folder):
        with (folder / name).open("rb+") as file:
            os.fsync(file.fileno())


def _files_under(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _marker_last(names: Iterable[str], marker: str) -> list[str]:
    return sorted(names, key=lambda name: (name == marker, name))


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).replace(target / name)
