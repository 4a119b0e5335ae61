"""The sentence encoder: one pass over the segments gives a vector for each, and for each word in its context."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base.memoize import memoize
from aspectra.encoders.hub import Checkpoint, Reference, fetch, fetch_reference
from aspectra.encoders.pooling import Pooling, flagged_pooling, read_pooling
from aspectra.encoders.tokens import TokenSource
from aspectra.encoders.transformer import Tokens, Transformer, gains_by_int8
from aspectra.encoders.weights import read_architecture
from aspectra.text.segments import Segments

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Those that the multilingual encoder was taught, by its model card.
MULTILINGUAL_READS = (
    *("ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he", "hi", "hr", "hu"),
    *("hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms", "my", "nl", "no", "pl", "pt", "ro"),
    *("ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk", "ur", "vi", "zh"),
)


@dataclass(frozen=True)
class Encoded:
    """Unit vectors."""

    segments: NDArray[np.float32]  # (segments, width)
    words: NDArray[np.float16]  # (words, width): the mean of each word's tokens


@dataclass(eq=False)
class Encoder:
    """Several components ask for the same segments' vectors, which are computed once."""

    checkpoint: Checkpoint
    layer: int = -1
    pooling: Pooling | None = None  # None for what the checkpoint's own flags say
    int8: bool = False

    def __post_init__(self) -> None:
        self.pooling = self.pooling or flagged_pooling(self.checkpoint)
        self.width = read_architecture(self.checkpoint).width
        load = partial(Transformer, self.checkpoint, self.layer, int8=self.int8)
        self.tokens = TokenSource(f"{self.checkpoint.identity} {self.layer} {self.int8}", self.width, load)

    def reference(self) -> "EncoderReference":
        return EncoderReference(self.checkpoint.reference(), self.pooling, self.int8)

    @memoize
    def encode(self, segments: Segments, *, keep: bool = False) -> Encoded:
        """`keep` stores the vectors in the disk cache; it is for the bounded samples of `fit`."""
        encoded = Encoded(
            np.empty((len(segments), self.width), np.float32), np.empty((len(segments.words), self.width), np.float16)
        )
        for own, tokens, words, overlap in self.tokens.read_runs(segments, np.arange(len(segments)), "Encoding", keep):
            encoded.segments[own], encoded.words[words] = unit(self._pool(tokens)), unit(overlap @ tokens.vectors)
        return encoded

    def _pool(self, tokens: Tokens) -> NDArray[np.float32]:
        if self.pooling == "mean":
            return run_sums(tokens.vectors, tokens.bounds)
        return tokens.firsts() if self.pooling == "cls" else np.maximum.reduceat(tokens.vectors, tokens.bounds[:-1])


@dataclass(frozen=True)
class EncoderReference:
    """An encoder that is neither downloaded nor loaded until it is opened."""

    checkpoint: Reference
    pooling: Pooling | None
    int8: bool

    def open(self) -> Encoder:
        return Encoder(fetch_reference(self.checkpoint), pooling=self.pooling, int8=self.int8)


def open_encoder(name: str | Path) -> Encoder:
    """The encoder for a new model, pooled as its makers say. A stored model records the pooling.

    Only the default encoders run in int8: on others its cost in accuracy has not been measured.
    """
    if name in (ENGLISH, MULTILINGUAL):  # known, so a cache that lacks their settings serves offline too
        return Encoder(fetch(name), pooling="mean", int8=gains_by_int8())
    checkpoint = fetch(name, check=read_pooling)
    return Encoder(checkpoint, pooling=read_pooling(checkpoint))


def default_encoder(language: str) -> str:
    return ENGLISH if language == "en" else MULTILINGUAL


def unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each row at length one; a row of zeros stays."""
    return np.asarray(vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)[..., None], np.float32)


def run_sums(rows: NDArray[np.float32], bounds: NDArray[np.intp]) -> NDArray[np.float32]:
    """The sum of each run of rows bounds[i]:bounds[i + 1]. It is several times faster than `np.add.reduceat`."""
    members = csr_array((np.ones(len(rows), np.float32), np.arange(len(rows)), bounds), (len(bounds) - 1, len(rows)))
    return np.asarray(members @ rows)
