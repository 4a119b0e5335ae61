"""An output folder's index: one file, which holds all that a question needs but the networks' bases."""

import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors import SafetensorError

from aspectra.components.store import Store
from aspectra.errors import AspectraError
from aspectra.model.index import Index

INDEX = "index.zip"
_MOST_BYTES = 4_000_000_000  # unpacked, with an encoder of the user's own


def write_index(index: Index | None, folder: Path) -> None:
    """A run with a model of an older format has none."""
    if index is None:
        return
    with TemporaryDirectory() as scratch, zipfile.ZipFile(folder / INDEX, "w") as archive:
        Store(Path(scratch)).write("index", index)
        for path in sorted(path for path in Path(scratch).rglob("*") if path.is_file()):
            # Without a date, so that the same run gives the same bytes.
            member = zipfile.ZipInfo(path.relative_to(scratch).as_posix())
            archive.writestr(member, path.read_bytes())


def read_index(folder: Path) -> Index:
    if not (folder / INDEX).is_file():
        raise AspectraError(
            f"{folder} has no {INDEX}, from which questions are answered. Analyse the reviews again to get one."
        )
    scratch = TemporaryDirectory()
    try:
        with zipfile.ZipFile(folder / INDEX) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("it is too large")
            archive.extractall(scratch.name)
        index: Index = Store(Path(scratch.name)).read("index")
    except (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile, zlib.error, SafetensorError) as error:
        raise AspectraError(f"{folder / INDEX} is damaged ({error}). Analyse the reviews again.") from error
    vars(index.embedder)["files"] = scratch  # an encoder of the user's own is read from there when it is needed
    return index
