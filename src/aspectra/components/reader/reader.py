"""A base model from the hub with the adapters that `pretraining/` made. It reads whole sentences."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load

from aspectra.base.arrays import Floats
from aspectra.base.memoize import memoize
from aspectra.components.reader.heads import HEADS, TOPIC_WIDTH
from aspectra.encoders.encoder import run_sums, unit
from aspectra.encoders.hub import Checkpoint, fetch
from aspectra.encoders.tokens import TokenSource
from aspectra.encoders.transformer import Transformer, gains_by_int8
from aspectra.text.segments import Segments

WEIGHTS = Path(__file__).with_name("weights")
_LONGEST_SENTENCE = 100  # words; a longer one is read in parts, which end where segments do


@dataclass(frozen=True)
class Reading:
    """What a reader says of some segments. None of it depends on the aspects."""

    logits: Floats  # (words, HEADS)
    topics: NDArray[np.float16]  # (words, TOPIC_WIDTH): unit vectors
    segments: Floats  # (segments, TOPIC_WIDTH): their means, at length one


class Reader:
    """`stored` is the adapters' file. A model keeps a copy, so that a later release's readers change no answer."""

    def __init__(self, base: Checkpoint, stored: bytes, *, int8: bool) -> None:
        self.base, self.stored, self.int8 = base, stored, int8
        adapters = load(stored)
        self.of_word, self.of_segment, self.bias = map(float, adapters.pop("scales"))  # of an aspect's logit
        key = f"{base.identity} {hashlib.sha256(stored).hexdigest()} {int8}"
        self.tokens = TokenSource(key, HEADS + TOPIC_WIDTH, partial(Transformer, base, adapters=adapters, int8=int8))

    def meanings(self, texts: Sequence[str]) -> Floats:
        """(texts, TOPIC_WIDTH): unit vectors, to compare with those of words."""
        tokens = self.tokens.read(texts, keep=True)
        return unit(run_sums(tokens.vectors[:, HEADS:], tokens.bounds))

    @memoize
    def read(self, segments: Segments, *, keep: bool = False) -> Reading:
        """`keep` stores the reading in the disk cache; it is for the bounded samples of `fit`."""
        count, firsts = len(segments.words), segments.bounds[:-1]
        reading = Reading(
            np.empty((count, HEADS), np.float32),
            np.empty((count, TOPIC_WIDTH), np.float16),
            np.empty((len(segments), TOPIC_WIDTH), np.float32),
        )
        part = (firsts - firsts[np.searchsorted(segments.sentence, segments.sentence)]) // _LONGEST_SENTENCE
        openings = np.flatnonzero((np.diff(segments.sentence, prepend=-1) > 0) | (np.diff(part, prepend=-1) > 0))
        for _, tokens, words, overlap in self.tokens.read_runs(segments, openings, "Reading", keep):
            reading.logits[words] = overlap @ tokens.vectors[:, :HEADS] / overlap.sum(axis=1).clip(1)[:, None]
            reading.topics[words] = topics = unit(overlap @ unit(tokens.vectors[:, HEADS:]))
            first, last = np.searchsorted(segments.bounds, [words.start, words.stop])
            reading.segments[first:last] = unit(run_sums(topics, segments.bounds[first : last + 1] - words.start))
        return reading


def open_reader(name: str, at_hand: Checkpoint | None = None) -> Reader:
    """One of those in WEIGHTS. If `at_hand` is a folder with a copy of its base, nothing is downloaded."""
    path = WEIGHTS / f"{name}.safetensors"
    with safe_open(path, "numpy") as file:
        about = file.metadata()
    base = at_hand if at_hand and at_hand.identity == about["sha256"] else fetch(about["base"], about["revision"])
    return Reader(base, path.read_bytes(), int8=gains_by_int8())
