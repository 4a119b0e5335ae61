"""The user's --sentiment-model. It is too slow to read every segment, so it teaches on a sample during `fit`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from aspectra.base import progress
from aspectra.base.arrays import Floats
from aspectra.encoders.cache import VectorCache
from aspectra.encoders.classifier import Classifier, label_signs
from aspectra.encoders.hub import Checkpoint

_CHUNK = 400  # texts


class SentimentTeacher:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.signs = label_signs(checkpoint)
        self._cache = VectorCache(f"{checkpoint.identity} logits")

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier(self.checkpoint)

    def judge(self, texts: Sequence[str]) -> Floats:
        """(texts, 3): the probabilities of negative, neutral and positive. Many models never answer neutral."""
        logits = np.empty((len(texts), len(self.signs)), np.float32)
        with progress.step("Learning sentiment", len(texts)) as advance:
            for first in range(0, len(texts), _CHUNK):
                chunk = texts[first : first + _CHUNK]
                logits[first : first + _CHUNK] = self._logits(chunk)
                advance(len(chunk))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True) @ np.eye(3)[self.signs + 1], np.float32)

    def _logits(self, texts: Sequence[str]) -> list[Floats]:
        cached, fresh = self._cache.read(texts), {}
        if missing := [text for text in texts if text not in cached]:
            fresh = dict(zip(missing, (row.tobytes() for row in self._classifier.logits(missing)), strict=True))
        self._cache.write(fresh, list(cached))
        entries = cached | fresh
        return [np.frombuffer(entries[text], np.float32) for text in texts]
