"""How far a reader's answers to a batch of exercises are from the marks."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as fn

from aspectra.components.reader import heads
from exercises import GENERAL, Exercise
from network import Network

_WEIGHTS = {"spans": 3.0, "token signs": 0.5, "signs": 1.0, "intents": 1.0, "aspects": 0.7, "evidence": 0.3}


def losses(network: Network, batch: list[Exercise], prompts: list[list[int]]) -> dict[str, Tensor]:
    """`prompts` are the tokens of the texts that stand for the batch's aspects."""
    count = sum(map(len, batch))
    logits, topics = network([sentence for one in batch for sentence in one.sentences] + prompts)
    meanings = [part.mean(0) for part in topics[count:].split(list(map(len, prompts)))] if prompts else []
    logits, topics = logits[:count], fn.normalize(topics[:count])
    firsts = np.cumsum([0, *map(len, batch)])
    asked = [(first, question) for first, one in zip(firsts, batch, strict=False) for question in one.questions]

    def masks(name: str) -> Tensor:
        result = np.zeros((len(asked), count), np.bool_)
        for row, (first, question) in zip(result, asked, strict=True):
            if (own := getattr(question, name)) is not None:
                row[first : first + len(own)] = own
        return torch.from_numpy(result)

    def answers(name: str, width: int) -> Tensor:
        given = [getattr(question, name) for _, question in asked]
        return torch.tensor(np.array([np.full(width, np.nan) if one is None else one for one in given], np.float32))

    tokens, evidence = masks("tokens"), masks("evidence")
    aspect, weight = (torch.tensor([getattr(one, name) for _, one in asked]) for name in ("aspect", "weight"))
    is_aspect = aspect != GENERAL
    found = {}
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
    found["intents"] = _known_errors(heard[:, heads.INTENTS], answers("intents", 2))
    if (is_marked := evidence.any(1)).any():
        found["evidence"] = -((shares * evidence).sum(1)[is_marked] + 1e-4).log().mean()

    spans, signs = (torch.from_numpy(np.vstack([getattr(one, name) for one in batch])) for name in ("spans", "signs"))
    found["spans"] = _known_errors(logits[:, [heads.TERM, heads.OPINION]], spans)
    found["token signs"] = -(logits[:, heads.SIGNS].log_softmax(1) * signs).sum() / signs.sum().clamp(min=1)
    return {name: _WEIGHTS[name] * loss for name, loss in found.items()}


def _known_errors(logits: Tensor, truth: Tensor) -> Tensor:
    is_known = ~truth.isnan()
    errors = fn.binary_cross_entropy_with_logits(logits[is_known], truth[is_known], reduction="sum")
    return errors / is_known.sum().clamp(min=1)
