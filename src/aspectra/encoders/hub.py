"""Finds a checkpoint's files: in a folder, in the local hub cache, or by downloading them once."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from aspectra.base import notes
from aspectra.encoders.failures import explaining_failure
from aspectra.errors import AspectraError

WEIGHTS = "model.safetensors"
POOLING = "1_Pooling/config.json"
_CONFIG = "config.json"
_FILES = [_CONFIG, WEIGHTS, "tokenizer.json", "tokenizer_config.json", "vocab.txt", "vocab.json", "merges.txt", POOLING]
_carried: ContextVar[Path | None] = ContextVar("carried", default=None)


@dataclass(frozen=True)
class Checkpoint:
    name: str  # a hub name, or a folder's absolute path
    revision: str | None  # the hub's commit; None for a folder
    folder: Path

    @cached_property
    def identity(self) -> str:
        """Changes whenever the weights do: the hub's commit, or a hash of the folder's weights."""
        if self.revision:
            return self.revision
        with (self.folder / WEIGHTS).open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()

    def settings(self, file: str) -> dict[str, Any]:
        """The content of one of the checkpoint's JSON files; empty if it has no such file."""
        path = self.folder / file
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError) as error:
            raise self.damaged(file, error) from error

    def optional(self, file: str) -> Any:
        """The content of a JSON file that only some models have, or None.

        A hub cache that another program filled may lack a file that the model has, so the hub is asked.
        """
        if self.revision:
            _download_if_there(self.name, self.revision, file)
        path = self.folder / file
        try:
            return json.loads(path.read_bytes()) if path.exists() else None
        except ValueError as error:
            raise self.damaged(file, error) from error

    def reference(self) -> "Reference":
        return (self.name, self.revision) if self.revision else self

    def copy_to(self, folder: Path) -> None:
        """Copy the files that `fetch` needs, and no others."""
        for file in _FILES:
            if (self.folder / file).exists() and folder.resolve() != self.folder:
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / file, folder / file)

    def damaged(self, file: str, error: Exception) -> AspectraError:
        """The hub's cache holds links to its files. If only the link were deleted, it would be made again."""
        path = self.folder / file
        fix = f"Delete {path.resolve()} and run again to download it anew." if self.revision else "Restore the file."
        return AspectraError(f"{path} cannot be read ({error}). {fix}")


Check = Callable[[Checkpoint], object]


Reference = tuple[str, str] | Checkpoint  # a name and revision on the hub, or a folder


def fetch_reference(reference: Reference) -> Checkpoint:
    return reference if isinstance(reference, Checkpoint) else fetch(*reference)


def fetch(name: str | Path, revision: str | None = None, *, check: Check | None = None) -> Checkpoint:
    """The checkpoint in a folder or on the hub. A cached copy is used without asking the network.

    Before any weights are downloaded, `check` sees the checkpoint's settings, and may refuse it.
    """
    if Path(name).is_dir():
        checkpoint = Checkpoint(str(Path(name).resolve()), None, Path(name).resolve())
    elif folder := _carried_copy(str(name), revision) or _cached(str(name), revision):
        checkpoint = Checkpoint(str(name), folder.name, folder)
    else:
        checkpoint = _download(str(name), revision, check)
    if not _is_complete(checkpoint.folder):
        raise AspectraError(
            f"The model {str(name)!r} lacks config.json, {WEIGHTS} or a tokenizer. "
            "Name one that has them, such as a folder written by transformers' save_pretrained."
        )
    if checkpoint.revision and (carried := _carried.get()):
        checkpoint.copy_to(carried / checkpoint.name / checkpoint.revision)
    return checkpoint


@contextmanager
def carried_in(folder: Path) -> Iterator[None]:
    """In this block, hub checkpoints are taken from `folder`, and any that it lacks is copied there.

    So a model that was loaded in it once loads again wherever the folder goes, with no hub and no cache.
    """
    before = _carried.set(folder.resolve())
    try:
        yield
    finally:
        _carried.reset(before)


def _carried_copy(name: str, revision: str | None) -> Path | None:
    carried = _carried.get()
    return carried / name / revision if carried and revision and (carried / name / revision).is_dir() else None


def _is_complete(folder: Path) -> bool:
    has_tokenizer = (folder / "tokenizer.json").exists() or (folder / "vocab.txt").exists()
    return has_tokenizer and (folder / _CONFIG).exists() and (folder / WEIGHTS).exists()


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        weights = try_to_load_from_cache(name, WEIGHTS, revision=revision)
    except HFValidationError as error:
        raise AspectraError(f"There is no model folder {name!r}. Give a folder that exists, or a hub name.") from error
    if not isinstance(weights, str):
        return None
    folder = Path(weights).parent
    has_lost_a_file = any((folder / file).is_symlink() and not (folder / file).exists() for file in _FILES)
    return folder if _is_complete(folder) and not has_lost_a_file else None


def _download(name: str, revision: str | None, check: Check | None) -> Checkpoint:
    from huggingface_hub import snapshot_download

    with explaining_failure(name, is_pinned=bool(revision)):
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=[_CONFIG]))
    checkpoint = Checkpoint(name, folder.name, folder)
    if (folder / _CONFIG).exists():
        if check:
            check(checkpoint)
        notes.inform(f"Downloading {name}; later runs use the cached copy.")
        with explaining_failure(name, is_pinned=bool(revision)):
            snapshot_download(name, revision=checkpoint.revision, allow_patterns=_FILES)
    return checkpoint


def _download_if_there(name: str, revision: str, file: str) -> None:
    """The hub's client notes a file's absence in its cache too, so the network is asked once."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    with explaining_failure(name, is_pinned=False), suppress(RemoteEntryNotFoundError):
        if try_to_load_from_cache(name, file, revision=revision) is None:
            hf_hub_download(name, file, revision=revision)
