"""What the fitted parts of a model have in common: how they are called, and how they are stored."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from aspectra.base.arrays import Floats, Indices
from aspectra.text.segments import Segments


class Scorer(Protocol):
    """Whatever says which aspects a segment is about."""

    def score(self, segments: Segments) -> Floats:
        """(segments, k). A review's rows depend on that review alone."""

    def save(self, folder: Path) -> None:
        """Write it with `write_part`."""


@dataclass(frozen=True)
class Spans:
    """Stretches of the cleaned text of a batch, each within one segment, in order."""

    segment: Indices
    start: Indices
    end: Indices


class Tagger(Protocol):
    """Whatever finds terms."""

    def tag(self, segments: Segments) -> Spans: ...

    def save(self, folder: Path) -> None: ...


def write_part(folder: Path, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """`kind` tells the loader which class reads the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "part.json").write_text(json.dumps({"kind": kind, **settings}, indent=1, ensure_ascii=False), "utf-8")
    (folder / "part.safetensors").write_bytes(save({name: np.ascontiguousarray(a) for name, a in arrays.items()}))


def read_part(folder: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The settings, `kind` among them, and the arrays."""
    return json.loads((folder / "part.json").read_bytes()), load_file(folder / "part.safetensors")


def part_kind(folder: Path) -> str:
    return str(json.loads((folder / "part.json").read_bytes())["kind"])
