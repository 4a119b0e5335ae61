"""Teaches a student to give, for every token, what the whole large reader gives."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as fn

from aspectra.components.reader import heads
from pruning import Worth
from student import Student

Example = tuple[list[int], np.ndarray]  # a sentence's tokens, and the teacher's outputs for them
Batch = tuple[Tensor, Tensor]
_BATCH_TOKENS, _WARM_UP_STEPS = 768, 15
_WEIGHTS = {"topics": 1.0, "gists": 1.0, "means": 0.4, "logits": 0.25, "signs": 0.7}
_OF_HEADS = torch.tensor([1, 1, 1, 1, 2, 2, 2, 0.7, 0.7, 0.3, 1])


@dataclass(frozen=True)
class Stage:
    tokens: int
    rates: tuple[float, float]  # at its start and at its end
    share: float | None = None  # of the base's multiplications, that pruning leaves after it


def batches(examples: list[Example], seed: int, tokens: int = _BATCH_TOKENS) -> Iterator[Batch]:
    """Without end, and each of equally long sentences."""
    chance, waiting = random.Random(seed), {}
    while True:
        for example in chance.sample(examples, len(examples)):
            (own := waiting.setdefault(length := len(example[0]), [])).append(example)
            if (len(own) + 1) * length > tokens:
                ids, outputs = zip(*waiting.pop(length), strict=True)
                yield torch.tensor(ids), torch.from_numpy(np.stack(outputs)).float()


def learn(student: Student, stream: Iterator[Batch], stage: Stage) -> dict[str, np.ndarray]:
    adapters = [own for name, own in student.learned.items() if name.endswith((".up", ".down"))]
    last, vectors = student.learned["last.weight"], [own for own in student.learned.values() if own.ndim == 1]
    groups = [{"params": adapters}, {"params": vectors}, {"params": [last]}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    worth, done, factors = Worth(student), 0, (1, 0.4, 8 * float(last.detach().std()))
    for step, (ids, wanted) in enumerate(stream, 1):
        rate = np.interp(done, (0, stage.tokens), stage.rates) * min(step / _WARM_UP_STEPS, 1)
        for group, factor in zip(optimiser.param_groups, factors, strict=True):
            group["lr"] = float(rate * factor)
        loss = sum(_WEIGHTS[name] * error for name, error in errors(student(ids), wanted).items())
        if stage.share:
            worth.watch()
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        if (done := done + ids.numel()) >= stage.tokens:
            break
    return worth.pruned(stage.share) if stage.share else student.arrays()


def errors(given: Tensor, wanted: Tensor) -> dict[str, Tensor]:
    """Of single tokens, where those count more that the teacher attends to, and of the pooled sentence."""

    def shares(outputs: Tensor, head: int) -> Tensor:
        return fn.pad(outputs[:, 1:-1, head].softmax(1), (1, 1))[..., None]

    def pooled(outputs: Tensor) -> dict[str, Tensor]:
        topics = fn.normalize(outputs[..., heads.HEADS :], dim=2)
        return {
            "topics": topics,
            "gists": fn.normalize((shares(outputs, heads.GIST) * topics).sum(1)),
            "means": fn.normalize(outputs[..., heads.HEADS :].mean(1)),
            "signs": (shares(outputs, heads.FOCUS) * outputs[..., heads.SIGNS]).sum(1).log_softmax(1),
        }

    own, theirs, length = pooled(given), pooled(wanted), wanted.shape[1]
    topical = (1 + length * (shares(wanted, heads.GIST) + shares(wanted, heads.TOPICAL))) / 3
    focal = (1 + length * shares(wanted, heads.FOCUS)) / 2
    gaps = fn.huber_loss(given[..., : heads.HEADS], wanted[..., : heads.HEADS], reduction="none", delta=2.0)
    return {
        "topics": (topical * (own["topics"] - theirs["topics"]).square()).sum(2).mean(),
        **{name: (own[name] - theirs[name]).square().sum(1).mean() for name in ("gists", "means")},
        "logits": (focal * _OF_HEADS * gaps).mean(),
        "signs": fn.kl_div(own["signs"], theirs["signs"], reduction="batchmean", log_target=True),
    }
