"""The students over word2vec vectors: their mean, or bilinear attention over them."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from aspectra.detection.paper_students import WordVectors, word_ids
from aspectra.linear import Linear
from aspectra.parts import Indices, Mask
from aspectra.text.segments import Segments
from aspectra.training.students.inputs import common_stems, hide_ids
from aspectra.training.students.network import Embedding, NetworkStudent, repeatable, to_numpy
from aspectra.training.students.schedule import DROPOUT, LEARNING_RATE
from aspectra.training.students.word2vec import WIDTH, word2vec

L2 = 1e-2  # chosen on OPOSUM's dev files
_THREADS = 1  # steps this small gain little from more, and sums would differ with the number


def word_vectors(sample: Segments, classes: int, seed: int, hidden: Mask | None, *, attends: bool) -> NetworkStudent:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")  # other GPUs may lack sparse gradients
    stems, random = common_stems(sample), np.random.default_rng(seed)
    ids = word_ids(sample, stems)
    with repeatable(random, _THREADS):
        vectors = word2vec(ids, sample.row[sample.of_word], len(stems) + 1, device, random)
    module = _Pooling(hide_ids(ids, hidden), sample.bounds, vectors, attends)
    # A batch holds few of the words, and only theirs take a step.
    optimizers: list[torch.optim.Optimizer] = [torch.optim.SparseAdam([module.vectors], LEARNING_RATE)]
    if module.attention is not None:
        optimizers.append(torch.optim.Adam([module.attention], LEARNING_RATE, fused=True))

    def finish(head: Linear) -> WordVectors:
        attention = None if module.attention is None else to_numpy(module.attention)
        return WordVectors(stems, to_numpy(module.vectors), attention, head)

    pooling = Embedding(module=module, width=WIDTH, optimizers=optimizers, finish=finish, l2=L2, threads=_THREADS)
    return NetworkStudent(pooling, classes, seed)


class _Pooling(nn.Module):
    """With attention, the word e weighs softmax(y M e), where y is the mean of its segment's words."""

    def __init__(self, ids: Indices, bounds: Indices, vectors: Tensor, attends: bool) -> None:
        super().__init__()
        self._ids, self._bounds = ids, bounds
        self.vectors = nn.Parameter(vectors)
        self.attention = nn.Parameter(torch.eye(WIDTH, device=vectors.device)) if attends else None

    def forward(self, rows: Indices) -> Tensor:
        places = np.concatenate([np.arange(self._bounds[row], self._bounds[row + 1]) for row in rows])
        owned = (places >= self._bounds[rows, None]) & (places < self._bounds[rows + 1, None])  # (rows, words)
        owns, ids = (torch.from_numpy(array).to(self.vectors.device) for array in (owned, self._ids[places]))
        words = embedding(ids, self.vectors, sparse=True)
        if self.training:
            words = words * (torch.rand_like(words) >= DROPOUT) / (1 - DROPOUT)  # torch's own dropout is far slower
        means = (owns / owns.sum(1, keepdim=True)) @ words
        if self.attention is None:
            return means
        return (means @ self.attention @ words.T).masked_fill(~owns, -torch.inf).softmax(1) @ words
