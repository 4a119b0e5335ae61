"""A base model from the hub with the adapters that `pretraining/` made. It reads whole sentences."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load

from aspectra.base.arrays import Floats
from aspectra.base.memoize import memoize
from aspectra.components.reader.heads import TOPIC_WIDTH
from aspectra.components.store import stored
from aspectra.encoders.encoder import run_sums, unit
from aspectra.encoders.hub import Checkpoint, Reference, fetch, fetch_reference
from aspectra.encoders.tokens import TokenSource
from aspectra.encoders.transformer import Transformer, gains_by_int8
from aspectra.encoders.weights import LAST_LAYER
from aspectra.text.segments import Segments

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Reading:
    """What a reader says of some segments. None of it depends on the aspects."""

    logits: Floats  # (words, heads)
    topics: NDArray[np.float16]  # (words, TOPIC_WIDTH): unit vectors
    segments: Floats  # (segments, TOPIC_WIDTH): their means, at length one


@stored("reader")
@dataclass(eq=False)
class Reader:
    """A model keeps a copy of the adapters' file, so that a later release's readers change no answer."""

    base: Checkpoint
    adapters: bytes = field(repr=False)
    int8: bool
    longest_sentence: int = 100  # words; a longer one is read in parts, which end where segments do

    def __post_init__(self) -> None:
        weights = load(self.adapters)
        self.of_word, self.of_segment, self.bias = map(float, weights.pop("scales"))  # of an aspect's logit
        self.likeness = float(weights.pop("likeness", [1])[0])  # puts its cosines with reasons on the common scale
        self.heads = len(weights[f"{LAST_LAYER}.bias"]) - TOPIC_WIDTH
        key = f"{self.base.identity} {hashlib.sha256(self.adapters).hexdigest()} {self.int8}"
        transformer = partial(Transformer, self.base, adapters=weights, int8=self.int8)
        self.tokens = TokenSource(key, self.heads + TOPIC_WIDTH, transformer)

    def reference(self) -> "ReaderReference":
        return ReaderReference(self.base.reference(), self.adapters, self.int8, self.longest_sentence)

    def embed(self, texts: Sequence[str]) -> Floats:
        """(texts, TOPIC_WIDTH): unit vectors, to compare with those of words."""
        tokens = self.tokens.read(texts, keep=True)
        return unit(run_sums(tokens.vectors[:, self.heads :], tokens.bounds))

    @memoize
    def read(self, segments: Segments, *, keep: bool = False) -> Reading:
        """`keep` stores the reading in the disk cache; it is for the bounded samples of `fit`."""
        count, firsts = len(segments.words), segments.bounds[:-1]
        reading = Reading(
            np.empty((count, self.heads), np.float32),
            np.empty((count, TOPIC_WIDTH), np.float16),
            np.empty((len(segments), TOPIC_WIDTH), np.float32),
        )
        part = (firsts - firsts[np.searchsorted(segments.sentence, segments.sentence)]) // self.longest_sentence
        openings = np.flatnonzero((np.diff(segments.sentence, prepend=-1) > 0) | (np.diff(part, prepend=-1) > 0))
        for _, tokens, words, overlap in self.tokens.read_runs(segments, openings, "Reading", keep):
            reading.logits[words] = overlap @ tokens.vectors[:, : self.heads] / overlap.sum(axis=1).clip(1)[:, None]
            reading.topics[words] = topics = unit(overlap @ unit(tokens.vectors[:, self.heads :]))
            first, last = np.searchsorted(segments.bounds, [words.start, words.stop])
            reading.segments[first:last] = unit(run_sums(topics, segments.bounds[first : last + 1] - words.start))
        return reading


@stored("reader reference")
@dataclass(frozen=True)
class ReaderReference:
    """A reader whose base is neither downloaded nor loaded until it is opened."""

    base: Reference
    adapters: bytes = field(repr=False)
    int8: bool
    longest_sentence: int

    def open(self) -> Reader:
        return Reader(fetch_reference(self.base), self.adapters, self.int8, self.longest_sentence)


def open_reader(name: str, at_hand: Checkpoint | None = None) -> Reader:
    """One of those in WEIGHTS. If `at_hand` is a folder with a copy of its base, nothing is downloaded."""
    path = WEIGHTS / f"{name}.safetensors"
    with safe_open(path, "numpy") as file:
        about = file.metadata()
    base = at_hand if at_hand and at_hand.identity == about["sha256"] else fetch(about["base"], about["revision"])
    return Reader(base, path.read_bytes(), int8=gains_by_int8())
