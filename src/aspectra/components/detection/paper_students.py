"""The ISWD paper's students once trained (section 4.1). They run in the base install; training/students makes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from aspectra.base.arrays import Floats, Indices
from aspectra.components.linear import Linear
from aspectra.components.protocols import Scorer, read_part, write_part
from aspectra.encoders.encoder import Encoder
from aspectra.encoders.hub import fetch
from aspectra.errors import AspectraError
from aspectra.text.segments import Segments

UNKNOWN = 0  # the id of every word that is not among a student's stems; stem i has the id i + 1
_ENCODER_FOLDER = "encoder"
_SEGMENTS_PER_CHUNK = 2000  # bounds the word vectors in memory


@dataclass(frozen=True)
class BagOfWords:
    """A softmax over the counts of stems."""

    stems: list[str]
    head: Linear

    def score(self, segments: Segments) -> Floats:
        counts = sum_by_segment(word_ids(segments, self.stems), segments.bounds, len(self.stems) + 1)
        return probabilities(self.head.logits(counts))

    def save(self, folder: Path) -> None:
        write_part(folder, "paper-bow", {"stems": self.stems}, self.head.arrays("head"))


@dataclass(frozen=True)
class WordVectors:
    """A softmax over the mean of the words' vectors; with `attention`, over their weighted mean."""

    stems: list[str]
    vectors: Floats  # (stems + 1, width)
    attention: Floats | None  # (width, width)
    head: Linear

    def score(self, segments: Segments) -> Floats:
        ids, logits = word_ids(segments, self.stems), np.empty((len(segments), len(self.head.bias)), np.float32)
        for first in range(0, len(segments), _SEGMENTS_PER_CHUNK):
            bounds = segments.bounds[first : first + _SEGMENTS_PER_CHUNK + 1]
            pooled = self._pool(ids[bounds[0] : bounds[-1]], bounds - bounds[0])
            logits[first : first + len(pooled)] = self.head.logits(pooled)
        return probabilities(logits)

    def save(self, folder: Path) -> None:
        arrays = self.head.arrays("head") | {"vectors": self.vectors}
        if self.attention is None:
            write_part(folder, "paper-w2v", {"stems": self.stems}, arrays)
        else:
            write_part(folder, "paper-attention", {"stems": self.stems}, arrays | {"attention": self.attention})

    def _pool(self, ids: Indices, bounds: Indices) -> Floats:
        lengths = np.diff(bounds)

        def mean(weights: Floats) -> Floats:
            sums = sum_by_segment(ids, bounds, len(self.vectors), weights) @ self.vectors
            return np.asarray(sums / np.add.reduceat(weights, bounds[:-1])[:, None], np.float32)

        means = mean(np.ones(len(ids), np.float32))
        if self.attention is None:
            return means
        relevance = np.einsum("wd,wd->w", self.vectors[ids], np.repeat(means @ self.attention, lengths, axis=0))
        return mean(np.exp(relevance - np.repeat(np.maximum.reduceat(relevance, bounds[:-1]), lengths)))


@dataclass(frozen=True)
class Bert:
    """A softmax over the mean of one layer's token vectors."""

    encoder: Encoder
    head: Linear
    scratch: TemporaryDirectory[str] | None = None  # holds a tuned encoder's files for as long as this student lives

    def score(self, segments: Segments) -> Floats:
        return probabilities(self.head.logits(self.encoder.encode(segments).segments))

    def save(self, folder: Path) -> None:
        """A hub model is stored as its name and revision. Any other goes inside, since its folder may not last."""
        checkpoint = self.encoder.checkpoint
        hub = {"encoder": checkpoint.name, "revision": checkpoint.revision} if checkpoint.revision else {}
        write_part(folder, "paper-bert", {"layer": self.encoder.layer, **hub}, self.head.arrays("head"))
        if not hub:
            checkpoint.copy_to(folder / _ENCODER_FOLDER)


def load_paper_student(folder: Path) -> Scorer:
    settings, arrays = read_part(folder)
    head = Linear.from_arrays(arrays, "head")
    match settings["kind"]:
        case "paper-bow":
            return BagOfWords(settings["stems"], head)
        case "paper-w2v" | "paper-attention":
            return WordVectors(settings["stems"], arrays["vectors"], arrays.get("attention"), head)
        case "paper-bert":
            checkpoint = fetch(settings.get("encoder", (folder / _ENCODER_FOLDER).absolute()), settings.get("revision"))
            return Bert(Encoder(checkpoint, settings["layer"]), head)
    raise AspectraError(f"The student in {folder} is of an unknown kind, {settings['kind']!r}. Upgrade aspectra.")


def word_ids(segments: Segments, stems: Sequence[str]) -> Indices:
    """(words,)"""
    known = {stem: number for number, stem in enumerate(stems, UNKNOWN + 1)}
    ids = np.array([known.get(stem, UNKNOWN) for stem in segments.words.vocabulary.stems], np.intp)
    return ids[segments.words.form]


def sum_by_segment(ids: Indices, bounds: Indices, columns: int, weights: Floats | None = None) -> csr_array:
    """(segments, columns): how often each id occurs in each segment, or the sum of its weights there."""
    values = np.ones(len(ids), np.float32) if weights is None else weights
    return csr_array((values, ids, bounds), shape=(len(bounds) - 1, columns))


def probabilities(logits: Floats) -> Floats:
    return np.asarray(softmax(logits, axis=1), np.float32)
