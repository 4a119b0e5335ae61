"""A trained term tagger, and its folder. It runs without torch."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from aspectra.components.store import stored
from aspectra.components.terms import bio
from aspectra.components.terms.heads import HEADS, Weights
from aspectra.components.terms.phrases import Spans
from aspectra.components.terms.windows import Window, cut_windows, pooling
from aspectra.encoders.hub import WEIGHTS, Checkpoint
from aspectra.encoders.transformer import Transformer
from aspectra.errors import AspectraError, refuse_newer
from aspectra.text.segments import Segments
from aspectra.text.tokens import word_spans

FORMAT_VERSION = 1
SETTINGS = "tagger.json"
ENCODER = "encoder"
_HEAD = "head.safetensors"
_FILES = (f"{ENCODER}/config.json", f"{ENCODER}/{WEIGHTS}", f"{ENCODER}/tokenizer.json", _HEAD, SETTINGS)
_WINDOWS_PER_READ = 512  # bounds the memory that token vectors take


@stored("trained tagger")
@dataclass(eq=False)
class TrainedTagger:
    checkpoint: Checkpoint
    head: str
    weights: Weights
    min_probability: float = bio.MIN_TERM_PROBABILITY

    def __post_init__(self) -> None:
        self._encoder, self._head = Transformer(self.checkpoint), HEADS[self.head]
        self._head(self.weights, np.zeros((1, self._encoder.width), np.float32))  # fails now if they do not fit

    def tag(self, segments: Segments) -> Spans:
        """It reads whole sentences, as in training. A term that runs over its clause belongs where it starts."""
        starts = segments.clean_start[np.diff(segments.sentence, prepend=-1) > 0]
        ends = segments.clean_end[np.diff(segments.sentence, append=len(segments)) > 0]
        sentence, start, end = self.spans([segments.source.text[a:b] for a, b in zip(starts, ends, strict=True)])
        start, end = start + starts[sentence], end + starts[sentence]
        return Spans(np.searchsorted(segments.clean_start, start, side="right") - 1, start, end)

    def spans(self, texts: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """For each term, in order: the index of its text, its start and its end. Whole sentences are tagged best."""
        found = [
            (index, start, end)
            for index, (words, logits) in enumerate(self.logits(texts))
            for start, end in bio.decode(words, logits, self.min_probability)
        ]
        index, start, end = np.array(found, dtype=np.intp).reshape(-1, 3).T
        return index, start, end

    def logits(self, texts: Sequence[str]) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float32]]]:
        """For each text: the offsets (words, 2) of its words, and the logits (words, tags) of their tags."""
        words = [word_spans(text) for text in texts]
        windows = (window for text, own in zip(texts, words, strict=True) for window in cut_windows(text, own))
        rows = self._read(windows)
        for own in words:
            yield own, np.array(list(islice(rows, len(own))), dtype=np.float32).reshape(-1, len(bio.TAGS))

    def _read(self, windows: Iterator[Window]) -> Iterator[NDArray[np.float32]]:
        """The logits of one word after another."""
        while batch := list(islice(windows, _WINDOWS_PER_READ)):
            tokens = self._encoder.read([window.text for window in batch])
            offsets = np.column_stack([tokens.start, tokens.end])
            for window, first, last in zip(batch, tokens.bounds[:-1], tokens.bounds[1:], strict=True):
                vectors = pooling(window.words, offsets[first:last]) @ tokens.vectors[first:last]
                yield from self._head(self.weights, vectors)[window.own]


def write_head(folder: Path, head: str, weights: Weights, training: dict[str, Any]) -> None:
    """Complete a tagger's folder that holds its encoder. `training` says how it was made, for people to read."""
    (folder / _HEAD).write_bytes(save(weights))
    settings = {"format_version": FORMAT_VERSION, "head": head, "training": training}
    (folder / SETTINGS).write_bytes(json.dumps(settings, indent=2).encode() + b"\n")


def load_tagger(folder: str | Path) -> TrainedTagger:
    folder = Path(folder).absolute()
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise AspectraError(
            f"{folder} is not a finished tagger: it lacks {missing[-1]}. "
            "Name the folder that `aspectra terms train` wrote with -o."
        )
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        refuse_newer(f"The tagger {folder}", settings["format_version"], FORMAT_VERSION)
        checkpoint = Checkpoint(str(folder / ENCODER), None, folder / ENCODER)
        return TrainedTagger(checkpoint, settings["head"], load_file(folder / _HEAD))
    except (OSError, ValueError, LookupError, TypeError, SafetensorError) as error:
        raise AspectraError(
            f"The tagger {folder} is damaged ({type(error).__name__}: {error}). Copy it again, or train it anew."
        ) from error
