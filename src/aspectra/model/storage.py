"""A model's folder: JSON and safetensors, with a format version and a checksum of every file. Loading runs no code."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from aspectra.base import notes
from aspectra.base.aspects import aspects_to_mapping, read_aspects
from aspectra.base.folders import staged_folder
from aspectra.components.detection.corrected import Correction
from aspectra.components.detection.decision import Decision
from aspectra.components.detection.seeds import seeds_of
from aspectra.components.memory import Memory
from aspectra.components.reader.reader import Reader
from aspectra.components.reasons.stored import Reasons
from aspectra.components.sentiment.calibration import SentimentCalibration
from aspectra.encoders.encoder import Encoder
from aspectra.encoders.hub import Checkpoint, fetch
from aspectra.errors import AspectraError, refuse_newer
from aspectra.model.loading import Loader
from aspectra.model.migrations import FORMAT_VERSION, upgraded
from aspectra.model.pipeline import Pipeline
from aspectra.text.words import stemmer_version
from aspectra.version import __version__

MANIFEST = "model.json"
_ADAPTERS, _MARKER, _REASONS = "reader.safetensors", "opinions", "reasons"
_CORRECTIONS, _MEMORY = "corrections", "memory"


@dataclass(frozen=True)
class Fitted:
    pipeline: Pipeline
    record: dict[str, Any]  # how it was fitted: columns, sample, seeds' quality, disagreement, warnings


def save_model(fitted: Fitted, folder: Path, *, overwrite: bool) -> None:
    """A network from the hub is stored as its name and revision; any other is copied in."""
    pipeline, encoder, reader = fitted.pipeline, fitted.pipeline.encoder, fitted.pipeline.reader
    with staged_folder(folder, marker=MANIFEST, overwrite=overwrite) as staged:

        def stored(checkpoint: Checkpoint, role: str, **settings: Any) -> dict[str, Any]:
            if checkpoint.revision:
                return {"name": checkpoint.name, "revision": checkpoint.revision, **settings}
            name = "encoder" if encoder and checkpoint.identity == encoder.checkpoint.identity else role
            checkpoint.copy_to(staged / name)
            return {"folder": name, **settings}

        pipeline.student.save(staged / "student")
        pipeline.decision.save(staged / "decision")
        pipeline.ear.save(staged / "sentiment")
        pipeline.tagger.save(staged / "tagger")
        if pipeline.marker:
            pipeline.marker.save(staged / _MARKER)
        if pipeline.reasons:
            pipeline.reasons.save(staged / _REASONS)
        for number, correction in enumerate(pipeline.corrections):
            correction.save(staged / _CORRECTIONS / str(number))
        if pipeline.memory:
            pipeline.memory.save(staged / _MEMORY)
        if reader:
            (staged / _ADAPTERS).write_bytes(reader.stored)
        networks = {
            "encoder": encoder and stored(encoder.checkpoint, "encoder", pooling=encoder.pooling, int8=encoder.int8),
            "reader": reader and stored(reader.base, "reader", int8=reader.int8),
        }
        files = sorted(path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file())
        manifest = {
            "format_version": FORMAT_VERSION,
            "aspectra": __version__,
            "language": pipeline.language,
            "reads": pipeline.reads,
            "stemmer": stemmer_version(),
            "split": pipeline.split,
            "engine": pipeline.engine,
            **networks,
            "verdict": asdict(pipeline.verdict),
            "aspects": aspects_to_mapping(
                one for one in pipeline.decision.seeds.aspects if one.seeds or one.description
            ),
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
        return Fitted(_load_pipeline(folder, upgraded(manifest)), manifest["fit"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, SafetensorError) as error:
        raise AspectraError(f"The model {folder} is damaged ({error}). Copy it again, or fit it anew.") from error


def fingerprint(folder: Path) -> str:
    """Differs between any two models, since the manifest holds the checksums of all other files."""
    return _checksum(folder / MANIFEST)


def _check_whole(folder: Path, manifest: dict[str, Any]) -> None:
    """The manifest is checked too: a seed that is edited there would take the weights of another."""
    if manifest["checksum"] != _own_checksum(manifest):
        raise ValueError(f"{MANIFEST} has changed")
    for name, checksum in manifest["files"].items():
        if _checksum(folder / name) != checksum:
            raise ValueError(f"{name} has changed")


def _own_checksum(manifest: dict[str, Any]) -> str:
    rest = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(rest).encode()).hexdigest()


def _load_pipeline(folder: Path, manifest: dict[str, Any]) -> Pipeline:
    def checkpoint(stored: dict[str, Any]) -> Checkpoint:
        return fetch(folder / stored["folder"]) if "folder" in stored else fetch(stored["name"], stored["revision"])

    if (stemmer := manifest["stemmer"]) not in (None, stemmer_version()):
        notes.warn(
            f"The model {folder} rests on the word stems of PyStemmer {stemmer}, and {stemmer_version()} is installed, "
            "so some of its answers may differ. Fit it anew, or install that version."
        )
    encoder = reader = None
    if stored := manifest["encoder"]:
        encoder = Encoder(checkpoint(stored), pooling=stored["pooling"], int8=stored["int8"])
    if stored := manifest["reader"]:
        reader = Reader(checkpoint(stored), (folder / _ADAPTERS).read_bytes(), int8=stored["int8"])
    loader = Loader(encoder, reader, manifest.get("implied", {}))
    return Pipeline(
        language=manifest["language"],
        reads=tuple(manifest["reads"]),
        split=manifest["split"],
        engine=manifest["engine"],
        encoder=encoder,
        reader=reader,
        student=loader.scorer(folder / "student"),
        decision=Decision.load(folder / "decision", seeds_of(read_aspects(manifest["aspects"]), manifest["language"])),
        ear=loader.ear(folder / "sentiment"),
        verdict=SentimentCalibration(**manifest["verdict"]),
        tagger=loader.tagger(folder / "tagger"),
        marker=loader.marker(folder / _MARKER) if (folder / _MARKER).exists() else None,
        reasons=Reasons.load(folder / _REASONS, encoder) if (folder / _REASONS).exists() else None,
        corrections=tuple(
            Correction.load(one, encoder, reader) for one in sorted(folder.glob(f"{_CORRECTIONS}/[0-9]"))
        ),
        memory=Memory.load(folder / _MEMORY) if (folder / _MEMORY).exists() else None,
    )


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
