"""A reader that knows the user's aspects. It says which of them a segment, and each of its words, is about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.base.aspects import Aspect
from aspectra.base.memoize import memoize
from aspectra.components.reader import heads
from aspectra.components.reader.reader import Reader
from aspectra.components.store import stored
from aspectra.encoders.encoder import run_sums, unit
from aspectra.text.segments import Segments

_WORDS_PER_CHUNK = 20_000


@stored("aspect-conditioned reader")
@dataclass(frozen=True)
class AspectConditionedReader:
    """It judges each aspect apart from the others. They compete only in the blend."""

    reader: Reader
    vectors: Floats  # (aspects, TOPIC_WIDTH)

    def score(self, segments: Segments) -> Floats:
        """(segments, aspects): logits, from the words that point most to each aspect and from the whole."""
        reader, relevance, firsts = self.reader, self.relevance(segments), segments.bounds[:-1]
        of_words = np.zeros((len(segments), len(self.vectors)), np.float32)
        for aspect, own in enumerate(relevance[:-1] if len(segments) else []):
            of_words[:, aspect] = np.add.reduceat(softmax_within(own, segments.bounds) * own, firsts)
        likeness = reader.read(segments).segments @ self.vectors.T
        return np.asarray(of_words + reader.of_segment * likeness + reader.bias, np.float32)

    @memoize
    def relevance(self, segments: Segments) -> Floats:
        """(aspects + 1, words): how much each word points to each aspect. None points to `general`."""
        reading = self.reader.read(segments)
        relevance = np.zeros((len(self.vectors) + 1, len(segments.words)), np.float32)
        for first in range(0, len(segments.words), _WORDS_PER_CHUNK):
            chunk = slice(first, first + _WORDS_PER_CHUNK)
            likeness = self.vectors @ reading.topics[chunk].astype(np.float32).T
            relevance[:-1, chunk] = self.reader.of_word * likeness + reading.logits[chunk, heads.TOPICAL]
        return relevance


def encode_entries(reader: Reader, aspects: Sequence[Aspect]) -> AspectConditionedReader:
    """`aspects` are without `general`."""
    prompts = [_prompts(aspect) for aspect in aspects]
    vectors = iter(reader.embed([text for own in prompts for text in own]))
    return AspectConditionedReader(
        reader, unit(np.array([sum(weight * next(vectors) for weight in own.values()) for own in prompts]))
    )


def _prompts(aspect: Aspect) -> dict[str, float]:
    """The texts that stand for an aspect, with their weights: its seeds, a few at a time, and its description."""
    seeds = sorted(aspect.seeds, key=lambda seed: -seed.weight)
    count = -(-len(seeds) // heads.SEEDS_PER_PROMPT)
    groups = [seeds[len(seeds) * number // count : len(seeds) * (number + 1) // count] for number in range(count)]
    total = sum(seed.weight for seed in seeds)
    prompts = {
        heads.prompt(aspect.name, [seed.text.removesuffix("*") for seed in group]): sum(s.weight for s in group) / total
        for group in groups
    }
    return prompts | ({heads.prompt(aspect.name, [aspect.description]): 1.0} if aspect.description else {})


def focused(reader: Reader, segments: Segments) -> Floats:
    """(segments, heads): the logits of each segment's words, pooled by how much they carry its judgement."""
    logits = reader.read(segments).logits
    return run_sums(softmax_within(logits[:, heads.FOCUS], segments.bounds)[:, None] * logits, segments.bounds)


def softmax_within(values: Floats, bounds: Indices) -> Floats:
    """Within each run bounds[i]:bounds[i + 1], of which none is empty."""
    lengths = np.diff(bounds)
    odds = np.exp(values - np.repeat(np.maximum.reduceat(values, bounds[:-1]), lengths))
    return np.asarray(odds / np.repeat(np.add.reduceat(odds, bounds[:-1]), lengths), np.float32)
