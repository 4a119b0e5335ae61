"""A transformer's token vectors for some texts, from the disk cache where it has them, and their sums for words."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base import progress
from aspectra.base.arrays import Indices, end_to_end
from aspectra.base.memory import release_memory
from aspectra.base.parallel import cores, in_order
from aspectra.encoders.cache import VectorCache
from aspectra.encoders.transformer import Tokens, Transformer
from aspectra.text.segments import Segments
from aspectra.text.tokens import slices

_WORDS_PER_CHUNK = 8_000  # bounds the float32 token vectors in memory; fewer would leave the batches small
_loaded: WeakValueDictionary[str, Transformer] = WeakValueDictionary()  # models that rest on the same one share it
_loading = Lock()


class TokenSource:
    """`key` changes whenever the vectors would. The transformer is loaded when a text is not in the cache."""

    def __init__(self, key: str, width: int, load: Callable[[], Transformer]) -> None:
        self._key, self._load, self._cache = key, load, VectorCache(key)
        self._token = np.dtype([("start", np.int32), ("end", np.int32), ("vector", np.float16, width)])

    @cached_property
    def transformer(self) -> Transformer:
        with _loading:
            return _loaded.get(self._key) or _loaded.setdefault(self._key, self._load())

    def unload(self) -> None:
        """Free the transformer's memory, until it is needed again."""
        vars(self).pop("transformer", None)
        release_memory()

    def read(self, texts: Sequence[str], keep: bool) -> Tokens:
        """The vectors are rounded as the cache stores them, so that having a cache changes no result."""
        distinct = list(dict.fromkeys(texts))
        cached, fresh = self._cache.read(distinct), {}
        if missing := [text for text in distinct if text not in cached]:
            tokens = self.transformer.read(missing)
            records = np.empty(len(tokens.text), self._token)
            records["start"], records["end"], records["vector"] = tokens.start, tokens.end, tokens.vectors
            fresh = {
                text: records[a:b].tobytes() for text, (a, b) in zip(missing, pairwise(tokens.bounds), strict=True)
            }
        if keep:
            self._cache.write(fresh, list(cached))
        entries = cached | fresh
        found: NDArray[Any] = np.frombuffer(b"".join(entries[text] for text in texts), self._token)
        counts = np.array([len(entries[text]) for text in texts], np.intp) // self._token.itemsize
        owner, bounds = np.repeat(np.arange(len(texts)), counts), np.concatenate([[0], np.cumsum(counts)])
        return Tokens(found["vector"].astype(np.float32), owner, found["start"], found["end"], bounds)

    def read_runs(
        self, segments: Segments, openings: Indices, step: str, keep: bool
    ) -> Iterator[tuple[slice, Tokens, slice, csr_array]]:
        """Read each run of segments as one text; `openings` has the first segment of each.

        Gives, a chunk at a time: the runs, their tokens, their words, and (words, tokens) with 1 where they overlap.
        """
        edges = np.append(openings, len(segments))
        bounds, starts, ends = segments.bounds[edges], segments.clean_start[openings], segments.clean_end[edges[1:] - 1]
        cuts = np.searchsorted(bounds, np.arange(0, len(segments.words), _WORDS_PER_CHUNK))

        def chunk(first: int, last: int) -> tuple[slice, Tokens, slice, csr_array]:
            runs, words = slice(first, last), slice(bounds[first], bounds[last])
            tokens = self.read(slices(segments.source.text, starts[runs], ends[runs]), keep)
            overlap = _overlap(tokens, starts[runs], segments.words.start[words], segments.words.end[words])
            return runs, tokens, words, overlap

        # Two at once, so that the network has work while the other is cut into tokens, stored or summed.
        at_once = min(cores(), 2)
        chunks = (partial(chunk, *edge) for edge in pairwise(np.unique([*cuts, len(openings)])))
        with progress.step(step, len(segments.words)) as advance:
            for runs, tokens, words, overlap in in_order(chunks, at_once, at_once):
                yield runs, tokens, words, overlap
                advance(words.stop - words.start)


def _overlap(tokens: Tokens, text_starts: Indices, word_starts: Indices, word_ends: Indices) -> csr_array:
    """In Chinese, one token may cover several words."""
    real = np.flatnonzero(tokens.end > tokens.start)
    shift = text_starts[tokens.text[real]]
    lows = np.searchsorted(tokens.end[real] + shift, word_starts, side="right")
    highs = np.maximum(np.searchsorted(tokens.start[real] + shift, word_ends), lows)
    members, bounds = end_to_end(lows, highs)
    return csr_array((np.ones(len(members), np.float32), real[members], bounds), shape=(len(lows), len(tokens.text)))
