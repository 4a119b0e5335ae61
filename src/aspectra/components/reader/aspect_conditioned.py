"""A reader that knows the user's aspects. It says which of them a segment is about, and how it feels about each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats, Indices, end_to_end
from aspectra.base.aspects import Aspect
from aspectra.base.memoize import memoize
from aspectra.components.protocols import read_part, write_part
from aspectra.components.reader import heads
from aspectra.components.reader.reader import Reader
from aspectra.components.sentiment.scorer import SentimentScores, SentimentTargets
from aspectra.encoders.encoder import unit
from aspectra.text.segments import Segments

KIND = "reader"
_SEEDS_PER_PROMPT = 8  # the readers were taught with up to five
_WORDS_PER_CHUNK = 20_000


class AspectConditionedReader:
    """It judges each aspect apart from the others. They compete only in the blend."""

    def __init__(self, reader: Reader, meanings: Floats) -> None:
        self.reader, self.meanings = reader, meanings  # (aspects, TOPIC_WIDTH)

    def score(self, segments: Segments) -> Floats:
        """(segments, aspects): logits, from the words that pull most to each aspect and from the whole."""
        reader, pull, firsts = self.reader, self._pull(segments), segments.bounds[:-1]
        of_words = np.zeros((len(segments), len(self.meanings)), np.float32)
        for aspect, own in enumerate(pull[:-1] if len(segments) else []):
            of_words[:, aspect] = np.add.reduceat(_softmax(own, segments.bounds) * own, firsts)
        likeness = reader.read(segments).segments @ self.meanings.T
        return np.asarray(of_words + reader.of_segment * likeness + reader.bias, np.float32)

    def hear(self, segments: Segments, questions: SentimentTargets) -> SentimentScores:
        """An aspect is heard in the words that pull to it and carry a judgement, and a term in its own words."""
        logits = self.reader.read(segments).logits
        first = np.where(questions.is_term, questions.first, segments.bounds[questions.segment])
        last = np.where(questions.is_term, questions.last, segments.bounds[questions.segment + 1])
        words, bounds = end_to_end(first, last)
        owner = np.repeat(np.arange(len(questions)), last - first)
        attention = self._pull(segments)[questions.aspect[owner], words] + logits[words, heads.FOCUS]
        shares = _softmax(attention * ~questions.is_term[owner], bounds)
        heard = csr_array((shares, words, bounds), (len(questions), len(logits))) @ logits
        negative, neutral, positive = heard[:, heads.SIGNS].T
        feelings = positive - negative, np.logaddexp(positive, negative) - neutral, *heard[:, heads.INTENTS].T
        return SentimentScores(np.column_stack(feelings), words[np.lexsort((-shares, owner))[bounds[:-1]]])

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {}, {"meanings": self.meanings})

    @classmethod
    def load(cls, folder: Path, reader: Reader) -> "AspectConditionedReader":
        return cls(reader, read_part(folder)[1]["meanings"])

    @memoize
    def _pull(self, segments: Segments) -> Floats:
        """(aspects + 1, words): how much each word points to each aspect. None points to `general`."""
        reading = self.reader.read(segments)
        pull = np.zeros((len(self.meanings) + 1, len(segments.words)), np.float32)
        for first in range(0, len(segments.words), _WORDS_PER_CHUNK):
            chunk = slice(first, first + _WORDS_PER_CHUNK)
            likeness = self.meanings @ reading.topics[chunk].astype(np.float32).T
            pull[:-1, chunk] = self.reader.of_word * likeness + reading.logits[chunk, heads.TOPICAL]
        return pull


def encode_entries(reader: Reader, aspects: Sequence[Aspect]) -> AspectConditionedReader:
    """`aspects` are without `general`."""
    prompts = [_prompts(aspect) for aspect in aspects]
    vectors = iter(reader.meanings([text for own in prompts for text in own]))
    return AspectConditionedReader(
        reader, unit(np.array([sum(weight * next(vectors) for weight in own.values()) for own in prompts]))
    )


def _prompts(aspect: Aspect) -> dict[str, float]:
    """The texts that stand for an aspect, with their weights: its seeds, a few at a time, and its description."""
    seeds = sorted(aspect.seeds, key=lambda seed: -seed.weight)
    count = -(-len(seeds) // _SEEDS_PER_PROMPT)
    groups = [seeds[len(seeds) * number // count : len(seeds) * (number + 1) // count] for number in range(count)]
    total = sum(seed.weight for seed in seeds)
    prompts = {
        heads.prompt(aspect.name, [seed.text.removesuffix("*") for seed in group]): sum(s.weight for s in group) / total
        for group in groups
    }
    return prompts | ({heads.prompt(aspect.name, [aspect.description]): 1.0} if aspect.description else {})


def _softmax(values: Floats, bounds: Indices) -> Floats:
    """Within each run bounds[i]:bounds[i + 1], of which none is empty."""
    lengths = np.diff(bounds)
    odds = np.exp(values - np.repeat(np.maximum.reduceat(values, bounds[:-1]), lengths))
    return np.asarray(odds / np.repeat(np.add.reduceat(odds, bounds[:-1]), lengths), np.float32)
