"""Stage two: fine-tune the encoder under a linear head that tags each word."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.functional import cross_entropy, dropout

from aspectra.components.terms.bio import TAGS
from aspectra.training.terms.encoder import TaggedWindow, layers_of, read_tokens
from aspectra.training.terms.recipe import FineTuning
from aspectra.training.terms.snapshot import Stage

HARD_SHARE = 1 / 3  # the windows with the highest loss, which every epoch visits
HEAD_DROPOUT = 0.1
WEIGHT_DECAY = 0.01


def fine_tune(
    encoder: Any, windows: Sequence[TaggedWindow], settings: FineTuning, snapshot: Path, seed: int
) -> nn.Linear:
    """Train the encoder in place, and return its head."""
    layers = layers_of(encoder)
    encoder.embeddings.requires_grad_(settings.tunes_embeddings)
    torch.manual_seed(seed)
    head = nn.Linear(encoder.config.hidden_size, len(TAGS)).to(encoder.device)
    optimizer = _optimizer([encoder.embeddings, *layers] if settings.tunes_embeddings else layers, head, settings)

    schedule = plan_steps(len(windows), settings)
    # Row e holds each window's latest loss at the end of epoch e.
    losses = torch.zeros(schedule[-1][0] + 1, len(windows))
    stage = Stage(snapshot, optimizer, seed, also=[losses])
    words_per_batch = settings.batch_size * np.mean([len(window.tags) for window in windows])

    encoder.train()
    planned_epoch = None
    for step in stage.steps("Fine-tuning", len(schedule)):
        epoch, start = schedule[step]
        if epoch != planned_epoch:
            share = settings.revisited_share if epoch else 1.0
            order, weights = choose_windows(
                losses[max(epoch - 1, 0)].numpy(), share, np.random.default_rng([seed, epoch])
            )
            planned_epoch = epoch
        chosen = order[start : start + settings.batch_size]
        batch = [windows[index] for index in chosen]
        loss = torch.stack(
            [
                cross_entropy(head(dropout(window.pooling @ tokens, HEAD_DROPOUT)), window.tags, reduction="sum")
                for window, tokens in zip(batch, read_tokens(encoder, batch), strict=True)
            ]
        )
        losses[epoch:, chosen] = loss.detach().cpu()
        mean_loss = loss @ loss.new_tensor(weights[chosen]) / words_per_batch
        stage.descend([mean_loss])
    encoder.eval()
    return head


def plan_steps(windows: int, settings: FineTuning) -> list[tuple[int, int]]:
    """The epoch of each step, and the place in that epoch's windows at which its batch starts."""
    later, _ = choose_windows(np.zeros(windows, np.float32), settings.revisited_share, np.random.default_rng(0))
    steps: list[tuple[int, int]] = []
    epoch = 0
    while epoch < settings.epochs or len(steps) < settings.least_steps:
        steps += [(epoch, start) for start in range(0, len(later) if epoch else windows, settings.batch_size)]
        epoch += 1
    return steps


def choose_windows(
    losses: NDArray[np.float32], revisited_share: float, random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The windows of an epoch, shuffled, and the weight of every window.

    After one epoch most windows have next to no loss, yet cost as much time as the others. So an epoch takes the hard
    ones and a sample of the easy ones, weighted so that the expected gradient points the same way.
    """
    hard, easy = np.split(np.argsort(-losses, kind="stable"), [math.ceil(HARD_SHARE * len(losses))])
    sample = random.permutation(easy)[: math.ceil(revisited_share * len(easy))]
    order = random.permutation(np.sort(np.concatenate([hard, sample])))
    weights = np.ones(len(losses))
    weights[easy] = len(easy) / max(len(sample), 1)
    return order, weights / weights[order].mean()


def _optimizer(bottom_up: Sequence[nn.Module], head: nn.Linear, settings: FineTuning) -> torch.optim.AdamW:
    rates = [(head, settings.head_learning_rate)] + [
        (module, settings.learning_rate * settings.layer_decay**depth) for depth, module in enumerate(bottom_up[::-1])
    ]
    groups = [
        {"params": [weight], "lr": rate, "weight_decay": WEIGHT_DECAY if weight.ndim > 1 else 0.0}
        for module, rate in rates
        for weight in module.parameters()
    ]
    return torch.optim.AdamW(groups, fused=True)
