"""A model's folder: JSON and safetensors, with a format version and a checksum of every file. Loading runs no code."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from aspectra.base import notes
from aspectra.base.folders import staged_folder
from aspectra.base.reasons import ReasonList
from aspectra.compat.formats import read_components
from aspectra.components.segmenter.component import Segmenter, installed_libraries
from aspectra.components.store import Store
from aspectra.errors import AspectraError, refuse_newer
from aspectra.model.pipeline import AFTER_TEACHERS, BEFORE_TEACHERS, Pipeline
from aspectra.version import __version__

MANIFEST = "model.json"
FORMAT_VERSION = 3


@dataclass(frozen=True)
class Fitted:
    pipeline: Pipeline
    record: dict[str, Any]  # how it was fitted: columns, sample, seeds' quality, disagreement, warnings
    reasons: ReasonList | None = None  # straight after a fit. It is not stored, since examples may quote reviews


def save_model(fitted: Fitted, folder: Path, *, overwrite: bool) -> None:
    pipeline = fitted.pipeline
    with staged_folder(folder, marker=MANIFEST, overwrite=overwrite) as staged:
        store = Store(staged)
        for component in pipeline.components:
            component.save(store)
        files = sorted(path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file())
        manifest = {
            "format_version": FORMAT_VERSION,
            "aspectra": __version__,
            "language": pipeline.language,
            "engine": pipeline.engine,
            "aspects": pipeline.seeds.names[:-1],
            "fit": fitted.record,
            "files": {name: _checksum(staged / name) for name in files},
        }
        manifest["checksum"] = _own_checksum(manifest)
        (staged / MANIFEST).write_text(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n", "utf-8")


def load_model(folder: Path) -> Fitted:
    if not os.path.lexists(folder / MANIFEST):
        hint = f"Did you mean {folder / 'model'}?" if os.path.lexists(folder / "model" / MANIFEST) else ""
        is_there = os.path.lexists(folder)
        problem = f"{folder} is not a model: it has no {MANIFEST}" if is_there else f"There is no model {folder}"
        raise AspectraError(f"{problem}. {hint or 'Name the folder that `aspectra fit` wrote, or OUT/model.'}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        refuse_newer(f"The model {folder}", manifest["format_version"], FORMAT_VERSION)
        _check_whole(folder, manifest)
        if manifest["format_version"] < FORMAT_VERSION:
            pipeline = Pipeline(read_components(folder, manifest))
        else:
            store = Store(folder)
            pipeline = Pipeline(tuple(kind.load(store) for kind in (*BEFORE_TEACHERS, *AFTER_TEACHERS)))
        _warn_of_other_libraries(folder, pipeline[Segmenter].libraries)
        return Fitted(pipeline, manifest["fit"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, SafetensorError) as error:
        raise AspectraError(f"The model {folder} is damaged ({error}). Copy it again, or fit it anew.") from error


def fingerprint(folder: Path) -> str:
    """Differs between any two models, since the manifest holds the checksums of all other files."""
    return _checksum(folder / MANIFEST)


def _check_whole(folder: Path, manifest: dict[str, Any]) -> None:
    """The manifest is checked too: it holds the other checksums, and the columns to read."""
    if manifest["checksum"] != _own_checksum(manifest):
        raise ValueError(f"{MANIFEST} has changed")
    for name, checksum in manifest["files"].items():
        if _checksum(folder / name) != checksum:
            raise ValueError(f"{name} has changed")


def _own_checksum(manifest: dict[str, Any]) -> str:
    rest = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(rest).encode()).hexdigest()


def _warn_of_other_libraries(folder: Path, libraries: dict[str, str]) -> None:
    installed = installed_libraries()
    for name, version in libraries.items():
        if version != installed[name]:
            notes.warn(
                f"The model {folder} read text with {name} {version}, and {installed[name]} is installed, "
                "so some of its answers may differ. Fit it anew, or install that version."
            )


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
