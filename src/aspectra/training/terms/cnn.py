"""Stage three: a four-layer CNN over the word vectors of the frozen, fine-tuned encoder."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot, pad
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from aspectra.base.notes import inform
from aspectra.components.terms.bio import TAGS, decode
from aspectra.components.terms.spans import Score
from aspectra.training.terms.encoder import fastest_precision
from aspectra.training.terms.recipe import CnnTraining
from aspectra.training.terms.snapshot import Stage

FILTERS = 256
DROPOUT = 0.55
_REACH = 2  # how far the widest filter looks to each side

Labelled = Sequence[tuple[Tensor, Tensor]]  # for each window: vectors (words, width) and tags (words,)


class Cnn(nn.Module):
    """DE-CNN's stack: filters of width 3 and 5 side by side, then three layers of width 5, then a linear layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = nn.Conv1d(width, FILTERS // 2, 3, padding=1)
        self.wide = nn.Conv1d(width, FILTERS // 2, 5, padding=2)
        self.deeper = nn.ModuleList(nn.Conv1d(FILTERS, FILTERS, 5, padding=2) for _ in range(3))
        self.output = nn.Linear(FILTERS, len(TAGS))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, windows: Sequence[Tensor]) -> Tensor:
        """From (words, width) for each window to the logits (words, tags) of all, end to end."""
        # One long row wastes less than a padded batch. Gaps are zeroed after every layer, so no window sees another.
        is_word = torch.cat([pad(window.new_ones(len(window)), (0, _REACH)) for window in windows])
        hidden = self.dropout(torch.cat([pad(window, (0, 0, 0, _REACH)) for window in windows])).T
        hidden = self.dropout(torch.cat([self.narrow(hidden), self.wide(hidden)]).relu()) * is_word
        for layer in self.deeper:
            hidden = self.dropout(layer(hidden).relu()) * is_word
        logits: Tensor = self.output(hidden.T[is_word.bool()])
        return logits


def train_cnn(train: Labelled, dev: Labelled, settings: CnnTraining, snapshot: Path, seed: int) -> Cnn:
    torch.manual_seed(seed)
    vectors = train[0][0]
    cnn = Cnn(vectors.shape[1]).to(vectors.device)
    train_until_best(cnn, train, dev, settings, snapshot, seed)
    return cnn


def train_until_best(
    cnn: Cnn, train: Labelled, dev: Labelled, settings: CnnTraining, snapshot: Path, seed: int
) -> list[float]:
    """Leave the CNN as it was after the epoch with the best F1 on `dev`, and return that epoch's 1 - F1 and loss.

    It stops once neither improves. Loss alone would not do: over a fine-tuned encoder it can be lowest long before
    F1 peaks.
    """
    best = parameters_to_vector(cnn.parameters()).detach()
    dev_errors = torch.full([settings.epochs, 2], math.inf)  # after each epoch: 1 - F1, and the loss
    optimizer = torch.optim.Adam(cnn.parameters(), lr=settings.learning_rate, fused=True)
    stage = Stage(snapshot, optimizer, seed, also=[best, dev_errors])
    per_epoch = math.ceil(len(train) / settings.batch_size)

    for step in stage.steps("Training the CNN", settings.epochs * per_epoch, steady=True):
        epoch, number = divmod(step, per_epoch)
        if epoch - dev_errors.argmin(0).max() > settings.patience:
            break
        order = np.random.default_rng([seed, epoch]).permutation(len(train))
        windows, tags = zip(*(train[index] for index in np.array_split(order, per_epoch)[number]), strict=True)
        with fastest_precision(best.device):
            loss = cross_entropy(cnn.train()(windows), torch.cat(tags))
        stage.descend([loss])
        if number + 1 == per_epoch:
            dev_errors[epoch] = torch.tensor(_errors(cnn, dev, settings.batch_size))
            if _best_epoch(dev_errors) == epoch:
                best.copy_(parameters_to_vector(cnn.parameters()).detach())

    n_run = int(dev_errors[:, 0].isfinite().sum())
    inform(f"The CNN is that of epoch {_best_epoch(dev_errors) + 1} of {n_run}, the best on the dev texts.")
    vector_to_parameters(best, cnn.parameters())
    cnn.eval()
    return dev_errors[_best_epoch(dev_errors)].tolist()


def _best_epoch(errors: Tensor) -> int:
    """Of epochs with the same F1, the one with the lowest loss."""
    rows = errors.tolist()
    return rows.index(min(rows))


def _errors(cnn: Cnn, dev: Labelled, batch_size: int) -> tuple[float, float]:
    """1 - F1 on exact terms, and the mean loss."""
    windows, tags = zip(*dev, strict=True)
    with torch.no_grad():
        logits = torch.cat([cnn.eval()(windows[at : at + batch_size]) for at in range(0, len(dev), batch_size)])
    truth, lengths = torch.cat(tags), [len(own) for own in tags]
    found, marked = _terms(logits, lengths), _terms(one_hot(truth, len(TAGS)).float().log(), lengths)
    result = Score(len(found & marked), len(found), len(marked))
    return 1 - result.f1, float(cross_entropy(logits, truth))


def _terms(logits: Tensor, lengths: list[int]) -> set[tuple[int, int, int]]:
    """The window, first word and end of each term."""
    return {
        (window, *span)
        for window, own in enumerate(torch.split(logits.cpu(), lengths))
        for span in decode(np.array([(word, word + 1) for word in range(len(own))]), own.numpy())
    }
