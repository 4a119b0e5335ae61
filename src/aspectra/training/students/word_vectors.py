"""The students over word2vec vectors: their mean, or bilinear attention over them."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from aspectra.base.arrays import Floats, Indices, spanned
from aspectra.components.detection.paper_students import WordVectors, word_ids
from aspectra.components.linear import Linear
from aspectra.text.segments import Segments
from aspectra.training.students.inputs import common_stems
from aspectra.training.students.network import Embedding, NetworkStudent, repeatable, to_numpy
from aspectra.training.students.schedule import DROPOUT, LEARNING_RATE
from aspectra.training.students.word2vec import WIDTH, word2vec

_THREADS = 1  # steps this small gain little from more, and sums would differ with the number


@dataclass(frozen=True)
class Table:
    stems: list[str]
    vectors: Floats  # (stems + 1, width); the first row is that of unknown words


@dataclass(frozen=True, kw_only=True)
class Training:
    """What the paper's ablations take away, one at a time."""

    l2: float = 1e-2  # chosen on OPOSUM's dev files
    dropout: float = DROPOUT
    tunes_vectors: bool = True


USUAL = Training()


def learn_table(text: Segments, seed: int) -> Table:
    stems, random = common_stems(text), np.random.default_rng(seed)
    with repeatable(random, _THREADS):
        vectors = word2vec(word_ids(text, stems), text.row[text.of_word], len(stems) + 1, _device(), random)
    return Table(stems, to_numpy(vectors))


def word_vectors(
    table: Table,
    sample: Segments,
    classes: int,
    seed: int,
    *,
    attends: bool,
    training: Training = USUAL,
) -> NetworkStudent:
    ids = word_ids(sample, table.stems)
    module = _Pooling(ids, sample.bounds, torch.tensor(table.vectors, device=_device()), attends, training)
    optimizers: list[torch.optim.Optimizer] = []
    if training.tunes_vectors:  # a batch holds few of the words, and only theirs take a step
        optimizers.append(torch.optim.SparseAdam([module.vectors], LEARNING_RATE))
    if module.attention is not None:
        optimizers.append(torch.optim.Adam([module.attention], LEARNING_RATE, fused=True))

    def finish(head: Linear) -> WordVectors:
        attention = None if module.attention is None else to_numpy(module.attention)
        return WordVectors(table.stems, to_numpy(module.vectors), attention, head)

    pooling = Embedding(
        module=module,
        width=WIDTH,
        optimizers=optimizers,
        finish=finish,
        l2=training.l2,
        dropout=training.dropout,
        threads=_THREADS,
    )
    return NetworkStudent(pooling, classes, seed)


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")  # other GPUs may lack sparse gradients


class _Pooling(nn.Module):
    """With attention, the word e weighs softmax(y M e), where y is the mean of its segment's words."""

    def __init__(self, ids: Indices, bounds: Indices, vectors: Tensor, attends: bool, training: Training) -> None:
        super().__init__()
        self._ids, self._bounds, self._dropout = ids, bounds, training.dropout
        self.vectors = nn.Parameter(vectors, requires_grad=training.tunes_vectors)
        self.attention = nn.Parameter(torch.eye(WIDTH, device=vectors.device)) if attends else None

    def forward(self, rows: Indices) -> Tensor:
        places = spanned(self._bounds[rows], self._bounds[rows + 1])
        owned = (places >= self._bounds[rows, None]) & (places < self._bounds[rows + 1, None])  # (rows, words)
        owns, ids = (torch.from_numpy(array).to(self.vectors.device) for array in (owned, self._ids[places]))
        words = embedding(ids, self.vectors, sparse=True)
        if self.training:  # torch's own dropout is far slower
            words = words * (torch.rand_like(words) >= self._dropout) / (1 - self._dropout)
        means = (owns / owns.sum(1, keepdim=True)) @ words
        if self.attention is None:
            return means
        return (means @ self.attention @ words.T).masked_fill(~owns, -torch.inf).softmax(1) @ words
