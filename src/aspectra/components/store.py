"""Writes fitted objects as JSON and safetensors, field by field, so that no constant of theirs is left behind."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save

from aspectra.base.aspects import Aspect, Seed
from aspectra.encoders.encoder import Encoder, EncoderReference
from aspectra.encoders.hub import Checkpoint, fetch
from aspectra.text.language import LanguageCheck
from aspectra.text.lexicon import Lexicon
from aspectra.text.ngrams import Ngrams

Class = TypeVar("Class", bound=type)
Arrays = dict[str, NDArray[Any]]

_CONFIG, _WEIGHTS = "config.json", "weights.safetensors"
_NETWORKS = ("encoder", "reader")  # the components that name the same one share it, and so its vectors
_KINDS: dict[type, str] = {Aspect: "aspect", Seed: "seed", Ngrams: "n-grams", Encoder: "encoder", Lexicon: "lexicon"}
_KINDS |= {EncoderReference: "encoder reference", LanguageCheck: "language check"}


def stored(kind: str) -> Callable[[Class], Class]:
    """Marks a dataclass that a model may hold. `kind` names it in the files, and loading builds no other class."""

    def mark(cls: Class) -> Class:
        _KINDS[cls] = kind
        return cls

    return mark


class Store:
    """A model's folder. A network from the hub is stored as its name and revision; any other is copied in."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Path, str] = {}
        self._networks: dict[str, Any] = {}

    def write(self, name: str, value: object) -> None:
        arrays: Arrays = {}
        config, folder = self._encode(value, name, arrays), self._folder / name
        folder.mkdir(parents=True)
        (folder / _CONFIG).write_bytes(json.dumps(config, indent=1, ensure_ascii=False).encode() + b"\n")
        (folder / _WEIGHTS).write_bytes(save(arrays))

    def read(self, name: str) -> Any:
        folder = self._folder / name
        return self._decode(json.loads((folder / _CONFIG).read_bytes()), load_file(folder / _WEIGHTS))

    def _encode(self, value: Any, path: str, arrays: Arrays) -> Any:
        match value:
            case None | bool() | int() | float() | str():
                return value
            case tuple() | list():
                return [self._encode(item, f"{path}.{number}", arrays) for number, item in enumerate(value)]
            case frozenset():
                return {"@set": sorted(value)}
            case dict():
                return {key: self._encode(item, f"{path}.{key}", arrays) for key, item in value.items()}
            case np.ndarray():
                arrays[path] = np.ascontiguousarray(value)
                return {"@array": path}
            case bytes():
                file = f"{hashlib.sha256(value).hexdigest()[:16]}.safetensors"
                (self._folder / file).write_bytes(value)
                return {"@file": file}
            case Checkpoint(revision=None):
                return {"@folder": self._copied(value)}
            case Checkpoint():
                return {"@hub": value.name, "revision": value.revision}
        own = {name: getattr(value, name) for name in _stored_fields(type(value))}
        return {"@kind": _KINDS[type(value)]} | dict(self._encode(own, path, arrays))

    def _copied(self, checkpoint: Checkpoint) -> str:
        if checkpoint.folder not in self._copies:
            self._copies[checkpoint.folder] = name = f"encoder-{len(self._copies) + 1}".removesuffix("-1")
            checkpoint.copy_to(self._folder / name)
        return self._copies[checkpoint.folder]

    def _decode(self, config: Any, arrays: Arrays) -> Any:
        match config:
            case list():
                return tuple(self._decode(item, arrays) for item in config)
            case {"@set": items}:
                return frozenset(items)
            case {"@array": path}:
                return arrays[path]
            case {"@file": file}:
                with safe_open(self._folder / file, "numpy"):  # refuses any other kind of file
                    return (self._folder / file).read_bytes()
            case {"@folder": folder}:
                return fetch(self._folder / folder)
            case {"@hub": name, "revision": revision}:
                return fetch(name, revision)
            case {"@kind": kind} if kind in _NETWORKS:
                if (key := json.dumps(config)) not in self._networks:
                    self._networks[key] = self._built(config, arrays)
                return self._networks[key]
            case {"@kind": _}:
                return self._built(config, arrays)
            case dict():
                return {key: self._decode(item, arrays) for key, item in config.items()}
        return config

    def _built(self, config: dict[str, Any], arrays: Arrays) -> Any:
        """A field that the file lacks is an error: its default in the source may have changed since."""
        cls = {kind: cls for cls, kind in _KINDS.items()}[config["@kind"]]
        return cls(**{name: self._decode(config[name], arrays) for name in _stored_fields(cls)})


def _stored_fields(cls: type) -> list[str]:
    """One with `compare=False` is no part of the value."""
    return [field.name for field in fields(cls) if field.compare]
