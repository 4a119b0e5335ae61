"""How far a reader's answers to a batch of exercises are from the marks."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as fn

from aspectra.components.reader import heads
from exercises import GENERAL, Exercise
from network import Network

_WEIGHTS = {"spans": 3.0, "token signs": 0.5, "signs": 1.0, "intents": 1.0, "aspects": 0.7, "evidence": 0.3}
_WEIGHTS |= {"reasons": 2.0, "left": 0.5}
_SHARPNESS, _NONE = 20.0, 0.55  # the factor on a cosine with a reason, and the cosine that "none" has


@dataclass
class Step:
    batch: list[Exercise]  # all of one source
    prompts: list[list[int]]  # the tokens of the text that stands for each of its aspects
    entries: dict[int, list[list[int]]] = field(default_factory=dict)  # those of the texts of some of its reasons

    @property
    def sentences(self) -> list[list[int]]:
        own = [sentence for one in self.batch for sentence in one.sentences]
        return own + self.prompts + [text for texts in self.entries.values() for text in texts]


def losses(network: Network, step: Step) -> dict[str, Tensor]:
    batch, prompts, firsts = step.batch, step.prompts, np.cumsum([0, *map(len, step.batch)])
    count, (logits, topics) = int(firsts[-1]), network(step.sentences)
    lengths = list(map(len, prompts))
    meanings = [part.mean(0) for part in topics[count : count + sum(lengths)].split(lengths)] if prompts else []
    found = (
        {"reasons": _reason_errors(step, firsts, logits[:, heads.GIST], fn.normalize(topics))} if step.entries else {}
    )
    logits, topics = logits[:count], fn.normalize(topics[:count])
    asked = [(first, question) for first, one in zip(firsts, batch, strict=False) for question in one.questions]

    def masks(name: str) -> Tensor:
        result = np.zeros((len(asked), count), np.bool_)
        for row, (first, question) in zip(result, asked, strict=True):
            if (own := getattr(question, name)) is not None:
                row[first : first + len(own)] = own
        return torch.from_numpy(result)

    def answers(name: str, width: int) -> Tensor:
        given = [getattr(question, name) for _, question in asked]
        known = [np.full(width, np.nan) if one is None else one for one in given]
        return torch.tensor(np.array(known, np.float32)).reshape(-1, width)  # a step may ask about reasons alone

    tokens, evidence = masks("tokens"), masks("evidence")
    aspect, weight = (torch.tensor([getattr(one, name) for _, one in asked]) for name in ("aspect", "weight"))
    is_aspect = aspect != GENERAL
    pull = torch.zeros(len(asked), count)
    if prompts:
        of_token, of_segment, bias = 10 * network.scales
        meaning = fn.normalize(torch.stack(meanings))[aspect]
        pull = (of_token * meaning @ topics.T + logits[:, heads.TOPICAL]) * is_aspect[:, None]
        shares = pull.masked_fill(~tokens, -1e4).softmax(1)
        likeness = (fn.normalize(tokens.float() @ topics) * meaning).sum(1)
        about = (shares * pull).sum(1) + of_segment * likeness + bias
        truth = torch.tensor([float(one.is_about) for _, one in asked])
        errors = fn.binary_cross_entropy_with_logits(about, truth, weight * is_aspect, reduction="sum")
        found["aspects"] = errors / len(batch)

    shares = (pull + logits[:, heads.FOCUS]).masked_fill(~tokens, -1e4).softmax(1)
    heard, signs = shares @ logits, answers("signs", 3).nan_to_num() * weight[:, None]
    found["signs"] = -(heard[:, heads.SIGNS].log_softmax(1) * signs).sum() / signs.sum().clamp(min=1)
    intents = answers("intents", 3)
    found["intents"] = _known_errors(heard[:, heads.INTENTS], intents[:, :2])
    found["left"] = _known_errors(heard[:, heads.LEFT], intents[:, 2])  # apart, since so few sentences ask it
    if (is_marked := evidence.any(1)).any():
        found["evidence"] = -((shares * evidence).sum(1)[is_marked] + 1e-4).log().mean()

    spans, signs = (torch.from_numpy(np.vstack([getattr(one, name) for one in batch])) for name in ("spans", "signs"))
    found["spans"] = _known_errors(logits[:, [heads.TERM, heads.OPINION]], spans)
    found["token signs"] = -(logits[:, heads.SIGNS].log_softmax(1) * signs).sum() / signs.sum().clamp(min=1)
    return {name: _WEIGHTS[name] * loss for name, loss in found.items()}


def _reason_errors(step: Step, firsts: np.ndarray, gist: Tensor, topics: Tensor) -> Tensor:
    """Each run of tokens picks among the step's reasons and "none", by the cosines of their pooled vectors."""

    def pooled(tokens: np.ndarray) -> Tensor:
        return fn.normalize(gist[tokens].softmax(0) @ topics[tokens], dim=0)

    first, entries = firsts[-1] + sum(map(len, step.prompts)), []
    for texts in step.entries.values():
        bounds = first + np.cumsum([0, *map(len, texts)])
        entries.append(sum(pooled(np.arange(start + 1, end - 1)) for start, end in pairwise(bounds)))
        first = bounds[-1]
    runs = [(first, *run) for first, one in zip(firsts, step.batch, strict=False) for run in one.reasons]
    vectors = torch.stack([pooled(first + np.flatnonzero(tokens)) for first, tokens, _ in runs])
    cosines = fn.pad(vectors @ fn.normalize(torch.stack(entries)).T, (0, 1), value=_NONE)
    truth = torch.tensor([[*(own := [one in told for one in step.entries]), not any(own)] for *_, told in runs]).float()
    return fn.cross_entropy(_SHARPNESS * cosines, truth / truth.sum(1, keepdim=True))


def _known_errors(logits: Tensor, truth: Tensor) -> Tensor:
    is_known = ~truth.isnan()
    errors = fn.binary_cross_entropy_with_logits(logits[is_known], truth[is_known], reduction="sum")
    return errors / is_known.sum().clamp(min=1)
