"""Trains a student whose embedding learns too, in torch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from aspectra.base import progress
from aspectra.base.arrays import Floats, Indices
from aspectra.components.detection.scorer import Scorer
from aspectra.components.linear import Linear
from aspectra.training.students.schedule import BATCH_SIZE, DROPOUT, LEARNING_RATE, LEAST_STEPS, MAX_PASSES, converge


@dataclass(frozen=True, kw_only=True)
class Embedding:
    """The paper's EMB, and how it is trained."""

    module: nn.Module  # from rows of the sample to their vectors (rows, width)
    width: int
    optimizers: Sequence[torch.optim.Optimizer]
    finish: Callable[[Linear], Scorer]  # the module as it is now, under this head, without torch
    l2: float  # on the head
    threads: int
    dropout: float = DROPOUT  # on the head's input
    least_steps: int = LEAST_STEPS
    max_passes: int = MAX_PASSES


class NetworkStudent:
    """An embedding under a softmax layer, with dropout between them."""

    def __init__(self, embedding: Embedding, classes: int, seed: int) -> None:
        self._embedding, self._random = embedding, np.random.default_rng(seed)
        device = next(embedding.module.parameters()).device
        self._weights = torch.zeros(embedding.width, classes, device=device, requires_grad=True)
        self._bias = torch.zeros(classes, device=device, requires_grad=True)
        head = torch.optim.Adam([self._weights], LEARNING_RATE, weight_decay=embedding.l2, fused=True)
        head.add_param_group({"params": [self._bias], "weight_decay": 0.0})
        self._optimizers = [*embedding.optimizers, head]

    def learn(self, targets: Floats, rate_factor: float) -> Floats:
        embedding = self._embedding
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * rate_factor
        with repeatable(self._random, embedding.threads):
            embedding.module.train()
            converge(
                lambda rows: self._descend(rows, self._bias.new_tensor(targets[rows])),
                targets,
                self._random,
                embedding.least_steps,
                embedding.max_passes,
            )
            embedding.module.eval()
            return self._predict(len(targets))

    def scorer(self) -> Scorer:
        return self._embedding.finish(Linear(to_numpy(self._weights), to_numpy(self._bias)))

    def _descend(self, rows: Indices, targets: Tensor) -> float:
        vectors = dropout(self._embedding.module(rows), self._embedding.dropout)
        loss = cross_entropy(vectors @ self._weights + self._bias, targets)
        torch.autograd.backward(loss)
        for optimizer in self._optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    def _predict(self, count: int) -> Floats:
        predicted = np.empty((count, len(self._bias)), np.float32)
        with torch.no_grad(), progress.step("Applying the student", count) as advance:
            for first in range(0, count, BATCH_SIZE):
                rows = np.arange(first, min(first + BATCH_SIZE, count))
                predicted[rows] = to_numpy((self._embedding.module(rows) @ self._weights + self._bias).softmax(1))
                advance(len(rows))
        return predicted


@contextmanager
def repeatable(random: np.random.Generator, threads: int) -> Iterator[None]:
    """Seed torch and set its threads for the block, and leave both as the caller had them."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count())):
            torch.manual_seed(int(random.integers(2**63)))
            yield
    finally:
        torch.set_num_threads(before)


def to_numpy(tensor: Tensor) -> Floats:
    """A copy, which further training leaves alone."""
    return np.array(tensor.numpy(force=True), np.float32)
