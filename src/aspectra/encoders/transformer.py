"""Runs a checkpoint on texts and gives a vector for every token."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from threading import Semaphore
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base.parallel import cores
from aspectra.encoders.hub import Checkpoint
from aspectra.encoders.weights import LAST_LAYER, POSITIONS, WORDS, Weights, read_architecture, read_tokenizer

_TOKENS_PER_RUN = 512  # enough to fill the matrix kernels, few enough to stay in the processor's cache
_COMMON_TOKENS = 40_000  # all of an English vocabulary
_INTEGER_KERNELS = {"AVX2", "X86_V3", "ASIMDDP"}  # as numpy names the instructions
_word_tables: WeakValueDictionary[str, NDArray[np.float32]] = WeakValueDictionary()  # a reader shares its encoder's
_runs = Semaphore(cores())  # each has buffers of its own, which the runtime never gives back


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, end to end. Special tokens are among them, with empty spans."""

    vectors: NDArray[np.float32]  # (tokens, width)
    text: NDArray[np.intp]  # which text each belongs to, ascending
    start: NDArray[np.intp]  # code points into that text
    end: NDArray[np.intp]
    bounds: NDArray[np.intp]  # (texts + 1,): text i has the tokens bounds[i]:bounds[i + 1]

    def firsts(self) -> NDArray[np.float32]:
        """(texts, width): each text's [CLS] vector."""
        return self.vectors[self.bounds[:-1]]


class Transformer:
    """A checkpoint's encoder. `layer` picks the states to give: -1 the last layer's, -2 those before."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        layer: int = -1,
        *,
        adapters: Mapping[str, NDArray[Any]] | None = None,
        int8: bool = False,
    ) -> None:
        import onnxruntime  # the fast engine starts sooner without these

        from aspectra.encoders.graph import build_graph, routes

        onnxruntime.disable_telemetry_events()  # on Windows, the variable in __init__.py does not reach them all
        shape, weights = read_architecture(checkpoint), Weights(checkpoint, adapters)
        self.checkpoint = checkpoint
        self.width = len(weights[f"{LAST_LAYER}.bias"]) if adapters else shape.width
        self.head_weights = {name: weights[name] for name in weights if "classifier" in name or "pooler" in name}
        self._tokenizer = read_tokenizer(checkpoint)
        options = onnxruntime.SessionOptions()
        # One thread a run, and runs side by side: faster on short texts, and the same sums on any number of cores.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        graph = build_graph(replace(shape, layers=shape.layers + 1 + layer), weights, int8=int8)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        # Looked up outside the graph, which would hold further copies of the largest tensor.
        shared = _word_tables.get(checkpoint.identity)
        self._words = _word_tables[checkpoint.identity] = weights[WORDS] if shared is None else shared
        self._positions, self._routes = weights[POSITIONS], partial(routes, weights.experts)

    def read(self, texts: Sequence[str]) -> Tokens:
        """Every token of every text. A text longer than the model's window is read in several, never cut off."""
        encodings = self._tokenizer.encode_batch(list(texts))
        counts = np.array([len(encoding) for encoding in encodings], np.intp)
        bounds = np.concatenate([[0], np.cumsum(counts)])
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.intp)
        spans = np.array([span for encoding in encodings for span in encoding.offsets], np.intp).reshape(-1, 2)
        vectors = np.empty((len(ids), self.width), np.float32)

        def run(places: NDArray[np.intp]) -> None:
            with _runs:
                embeddings = self._words[ids[places]] + self._positions[: places.shape[1]]
                vectors[places] = self._session.run(None, {"embeddings": embeddings} | self._routes(ids[places]))[0]

        long = counts > len(self._positions)
        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(run, _batches(bounds[:-1][~long], counts[~long])))
        for first, count in zip(bounds[:-1][long], counts[long], strict=True):
            for window in self._windows(first, count):
                run(window[None])
        return Tokens(vectors, np.repeat(np.arange(len(counts)), counts), spans[:, 0], spans[:, 1], bounds)

    def common_words(self) -> list[str]:
        """The first tokens of the vocabulary, as far as they are letters alone."""
        ids = [[number] for number in range(min(self._tokenizer.get_vocab_size(), _COMMON_TOKENS))]
        return [word for word in map(str.strip, self._tokenizer.decode_batch(ids)) if word.isalpha()]

    def word_vectors(self, words: Sequence[str]) -> NDArray[np.float32]:
        """(words, width): the sum of each one's token embeddings, less the mean of all. It runs no layer."""
        encodings = self._tokenizer.encode_batch_fast(list(words), add_special_tokens=False)
        counts = np.array([len(encoding) for encoding in encodings], np.intp)
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.intp)
        tokens = csr_array(
            (np.ones(len(ids), np.float32), ids, np.append(0, counts.cumsum())), (len(words), len(self._words))
        )
        return np.asarray(tokens @ self._words - np.outer(counts.astype(np.float32), self._words.mean(axis=0)))

    def _windows(self, first: int, count: int) -> Iterator[NDArray[np.intp]]:
        """The tokens of a long text in equal windows, each between the text's own opening and closing token."""
        last = first + count - 1
        for inner in np.array_split(np.arange(first + 1, last), -(-(count - 2) // (len(self._positions) - 2))):
            yield np.concatenate([[first], inner, [last]])


def gains_by_int8() -> bool:
    """Whether this processor multiplies bytes faster than floats."""
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return bool(_INTEGER_KERNELS & {*extensions.get("baseline", ()), *extensions.get("found", ())})


def _batches(firsts: NDArray[np.intp], counts: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    """Token indices (texts, tokens) of equally long texts: with no padding, no work is wasted and none needs a mask."""
    for count in np.unique(counts)[::-1]:
        same = firsts[counts == count]
        for part in np.array_split(same, min(len(same), -(-len(same) * count // _TOKENS_PER_RUN))):
            yield part[:, None] + np.arange(count)
