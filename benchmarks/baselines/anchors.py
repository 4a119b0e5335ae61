"""LDA-Anchors: a topic model whose anchors are the seeds (Arora et al. 2013; Lund et al. 2017)."""

import numpy as np
from scipy.optimize import nnls
from scipy.sparse import csr_array, diags_array

from aspectra.base.arrays import Floats
from aspectra.components.detection.paper_students import UNKNOWN, sum_by_segment
from aspectra.components.detection.seeds import Seeds
from aspectra.text.segments import Segments
from baselines.content import content_ids, seed_shares

_SUM_WEIGHT = 100  # of the equation that makes a word's mixture add up to one
_PRIOR = 0.1  # of each topic, in a segment
_INFERENCE_STEPS = 30


def lda_anchors(corpus: Segments, stems: list[str], seeds: Seeds, scored: Segments) -> Floats:
    """(segments, classes): how many of each scored segment's words come from each class's topic."""
    topics = recover_topics(_counts(corpus, stems), seed_shares(seeds, stems, corpus.language, weighted=False))
    counts = _counts(scored, stems).tocoo()
    drawn = np.zeros((len(scored), len(seeds.names)))
    for _ in range(_INFERENCE_STEPS):
        chances = topics[counts.col] * (drawn[counts.row] + _PRIOR)
        drawn[:] = 0
        np.add.at(drawn, counts.row, counts.data[:, None] * chances / chances.sum(1, keepdims=True).clip(min=1e-30))
    return drawn.astype(np.float32)


def recover_topics(counts: csr_array, shares: Floats) -> Floats:
    """(words, topics): each word's probability in each topic. counts: (segments, words). shares: (topics, words).

    A word is known by the words that it occurs with, and a topic's anchor is the mean of its seeds. The mixture of
    anchors that comes nearest to a word is p(topic | word), which Bayes' rule turns round.
    """
    lengths = counts.sum(axis=1)
    weights = np.where(lengths > 1, 1 / np.maximum(lengths * (lengths - 1), 1), 0)
    together = counts.T @ diags_array(weights) @ counts - diags_array(counts.T @ weights)
    frequency = together.sum(axis=1).clip(min=0)
    neighbours = diags_array(1 / frequency.clip(min=1e-9)) @ together
    basis, anchors = np.linalg.qr((shares @ neighbours).T)  # in this basis each least-squares problem is tiny
    system = np.vstack([anchors, np.full(len(shares), _SUM_WEIGHT)])
    joint = np.array([nnls(system, np.append(word, _SUM_WEIGHT))[0] for word in neighbours @ basis])
    joint *= frequency[:, None]
    return (joint / joint.sum(axis=0).clip(min=1e-30)).astype(np.float32)


def _counts(segments: Segments, stems: list[str]) -> csr_array:
    ids = content_ids(segments, stems)
    counts = sum_by_segment(ids, segments.bounds, len(stems) + 1, (ids != UNKNOWN).astype(np.float32))
    return counts.astype(np.float64)
