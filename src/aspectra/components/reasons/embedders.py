"""One vector for each segment, such that those which tell the same problem are close."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.memoize import memoize, once
from aspectra.base.reasons import Reason
from aspectra.components.linear import Linear, fit_ridge
from aspectra.components.reader import heads
from aspectra.components.reader.aspect_conditioned import softmax_within
from aspectra.components.reader.reader import Reader, ReaderReference
from aspectra.components.reasons.drafting.judge import fit_judge, taught_judge
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder, EncoderReference, unit
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments, segment_texts

STEPS = 127  # vectors are rounded to so many steps, so that an output's index can hold them exactly in bytes
_SEGMENTS_PER_CHUNK = 2_000
_EXAMPLES_WEIGHT = 2.0  # of all of an entry's examples, beside its statement and its seeds
_FEW = 50  # complaints. The centre of so few may be that of one problem, and counts half
_TABLE_WIDTH, _TABLE_L2 = 128, 0.3
_QUERIES, _TAIL = 300, 0.99  # clauses that stand for entries, and the quantile of their cosines that the table keeps


class Embedder(Protocol):
    def vectors(self, segments: Segments) -> Floats:
        """(segments, width), of length one."""

    def entry_vectors(self, reasons: Sequence[Reason]) -> Floats:
        """(reasons, width). Their products with `vectors` are on one scale for every embedder."""

    def specificity(self, segments: Segments, vectors: Floats) -> Floats:
        """(segments,): the probability that each names something specific, and is no mood, story or goodbye."""

    @property
    def centre(self) -> Floats | None:
        """The mean vector of a sample's complaints. Its product with an entry's vector is their mean cosine."""

    def positivity(self, statement: str) -> float:
        """The probability that it is praise."""


@stored("network embedder")
@dataclass(frozen=True)
class NetworkEmbedder:
    """The reader's vector, which was trained for this, beside the encoder's, which errs differently."""

    reader: Reader
    encoder: Encoder
    language: str
    reader_share: float = 0.6  # of a cosine
    centre: Floats | None = None

    def centred_on(self, segments: Segments, complains: Mask) -> Self:
        return replace(self, centre=self.vectors(segments)[complains].sum(axis=0) / np.float32(complains.sum() + _FEW))

    @memoize
    def vectors(self, segments: Segments) -> Floats:
        return _rounded(self._joined(self._gists(segments), self.encoder.encode(segments).segments))

    def entry_vectors(self, reasons: Sequence[Reason]) -> Floats:
        texts = [(number, *pair) for number, reason in enumerate(reasons) for pair in _weighted_texts(reason)]
        owner, weight = np.array([text[0] for text in texts], np.intp), np.array([text[2] for text in texts])
        lines = segment_texts([text for _, text, _ in texts], self.language, "line")
        self.reader.read(lines, keep=True)
        shares = (weight / np.bincount(lines.row, minlength=len(texts)).clip(1))[lines.row].astype(np.float32)
        means = csr_array((shares, (owner[lines.row], np.arange(len(lines)))), (len(reasons), len(lines)))
        joined = self._joined(means @ self._gists(lines), means @ self.encoder.encode(lines, keep=True).segments)
        return joined * np.float32(self.reader.likeness)

    def specificity(self, segments: Segments, vectors: Floats) -> Floats:
        return np.asarray(expit(self._judge.logits(vectors)[:, 0]))

    def positivity(self, statement: str) -> float:
        logits = self.reader.read(segment_texts([statement], self.language, "line"), keep=True).logits
        return float(softmax(softmax(logits[:, heads.FOCUS]) @ logits[:, heads.SIGNS])[-1]) if len(logits) else 0.0

    @once
    def _judge(self) -> Linear:
        def kept_vectors(lines: Segments) -> Floats:
            self.reader.read(lines, keep=True)
            self.encoder.encode(lines, keep=True)
            return self.vectors(lines)

        return taught_judge(kept_vectors)

    def _gists(self, segments: Segments) -> Floats:
        """A segment's words, pooled by the head that learned which of them tell the problem."""
        reading, gists = self.reader.read(segments), np.zeros((len(segments), heads.TOPIC_WIDTH), np.float32)
        for first in range(0, len(segments), _SEGMENTS_PER_CHUNK):
            bounds = segments.bounds[first : first + _SEGMENTS_PER_CHUNK + 1]
            words, bounds = slice(bounds[0], bounds[-1]), bounds - bounds[0]
            shares = softmax_within(reading.logits[words, heads.GIST], bounds)
            pooling = csr_array((shares, np.arange(bounds[-1]), bounds))
            gists[first : first + _SEGMENTS_PER_CHUNK] = pooling @ reading.topics[words].astype(np.float32)
        return unit(gists)

    def _joined(self, gists: Floats, encoded: Floats) -> Floats:
        return np.hstack([unit(gists) * self.reader_share**0.5, unit(encoded) * (1 - self.reader_share) ** 0.5])


@stored("table embedder")
@dataclass(frozen=True, kw_only=True)
class TableEmbedder:
    """The fast engine's: a sum of rows for words, fitted to the networks' vectors along their main axes."""

    ngrams: Ngrams
    table: np.ndarray  # (ngrams, axes), in float16
    axes: Floats  # (the networks' width, axes), scaled so that as many segments come near an entry as with those
    judge: Linear  # of specificity
    centre: Floats | None
    reader: ReaderReference  # the networks are opened only for a new entry
    encoder: EncoderReference
    language: str

    @classmethod
    def distilled(cls, slow: NetworkEmbedder, sample: Segments) -> Self:
        targets, ngrams = slow.vectors(sample), Ngrams.common([word_buckets(sample)[:, ::2]])
        axes = np.linalg.eigh((targets.T @ targets).astype(np.float64))[1][:, -_TABLE_WIDTH:].astype(np.float32)
        features, is_held_out = ngrams.features(sample), sample.row % 5 == 4
        first = fit_ridge(features[~is_held_out], targets[~is_held_out] @ axes, _TABLE_L2)
        gain = _gain(targets[is_held_out], unit(features[is_held_out] @ first) @ axes.T)
        table = fit_ridge(features, targets @ axes, _TABLE_L2, first)
        return cls(
            ngrams=ngrams,
            table=table.astype(np.float16),
            judge=fit_judge(unit(features @ table), slow.specificity(sample, targets)),
            axes=axes * np.float32(gain),
            centre=None if slow.centre is None else slow.centre @ axes / np.float32(gain),
            reader=slow.reader.reference(),
            encoder=slow.encoder.reference(),
            language=slow.language,
        )

    @memoize
    def vectors(self, segments: Segments) -> Floats:
        return _rounded(unit(self.ngrams.counts(word_buckets(segments)[:, ::2], segments.bounds) @ self._rows))

    def entry_vectors(self, reasons: Sequence[Reason]) -> Floats:
        return self._networks.entry_vectors(reasons) @ self.axes

    def specificity(self, segments: Segments, vectors: Floats) -> Floats:
        return np.asarray(expit(self.judge.logits(vectors)[:, 0]))

    def positivity(self, statement: str) -> float:
        return self._networks.positivity(statement)

    def knowing(self, texts: Sequence[str]) -> Self:
        """With rows for the new words that recur in these texts. A segment without such a word keeps its vector."""
        lines = segment_texts(texts, self.language, "line")
        new = Ngrams(np.setdiff1d(Ngrams.common([word_buckets(lines)[:, ::2]]).buckets, self.ngrams.buckets))
        missed = self._networks.vectors(lines) @ unit(self.axes.T).T - self.ngrams.features(lines) @ self._rows
        table = np.vstack([self.table, fit_ridge(new.features(lines), missed, _TABLE_L2).astype(np.float16)])
        return replace(self, ngrams=Ngrams(np.append(self.ngrams.buckets, new.buckets)), table=table)

    @once
    def _rows(self) -> Floats:
        return self.table.astype(np.float32)

    @once
    def _networks(self) -> NetworkEmbedder:
        return NetworkEmbedder(self.reader.open(), self.encoder.open(), self.language)


def _weighted_texts(reason: Reason) -> list[tuple[str, float]]:
    seeds = [seed.text.removesuffix("*") for seed in sorted(reason.seeds, key=lambda seed: -seed.weight)]
    seeded = [(heads.prompt(reason.statement, seeds[: heads.SEEDS_PER_PROMPT]), 1.0)] if seeds else []
    examples = [(example, _EXAMPLES_WEIGHT / len(reason.examples)) for example in reason.examples]
    return [(reason.statement, 1.0), *seeded, *examples]


def _gain(exact: Floats, approximate: Floats) -> float:
    """Both are of segments that the table has not seen, some of which stand in for entries."""
    if len(exact) < 2 * _QUERIES:
        return 1.0
    queries: Indices = np.linspace(0, len(exact) // 2 - 1, _QUERIES).astype(np.intp)
    tails = [np.quantile(own[len(exact) // 2 :] @ exact[queries].T, _TAIL) for own in (exact, approximate)]
    return float(tails[0] / tails[1])


def _rounded(vectors: Floats) -> Floats:
    """In place."""
    vectors *= STEPS
    np.rint(vectors, out=vectors)
    vectors /= STEPS
    return vectors
