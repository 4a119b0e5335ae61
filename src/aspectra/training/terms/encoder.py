"""A transformers encoder run on packed rows, so that no time goes on padding."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from aspectra.components.terms import bio
from aspectra.components.terms.spans import Example
from aspectra.components.terms.windows import Window, cut_windows, pooling
from aspectra.text.tokens import word_spans

# Short windows share a row of about this many tokens. Longer rows waste more on attention than they save on padding.
ROW_TOKENS = 128


@dataclass(frozen=True, kw_only=True)
class TaggedWindow:
    window: Window
    token_ids: Tensor  # (tokens,)
    pooling: Tensor  # (words, tokens)
    tags: Tensor  # (words,)


def tag_windows(examples: Sequence[Example], tokenizer: Tokenizer, device: torch.device) -> list[TaggedWindow]:
    """The windows of all examples, in order, with the right tag of each word."""
    tagged = []
    for example in examples:
        words = word_spans(example.text)
        tags = bio.encode(words, example.spans)
        for window in cut_windows(example.text, words):
            tokens = tokenizer.encode(window.text)
            tagged.append(
                TaggedWindow(
                    window=window,
                    token_ids=torch.tensor(tokens.ids, device=device),
                    pooling=torch.tensor(pooling(window.words, np.array(tokens.offsets)), device=device),
                    tags=torch.tensor(tags[window.first : window.first + len(window.words)], device=device),
                )
            )
    return tagged


def layers_of(encoder: Any) -> list[nn.Module]:
    return list((encoder.transformer if encoder.config.model_type == "distilbert" else encoder.encoder).layer)


def _embed(encoder: Any, windows: Sequence[TaggedWindow]) -> list[Tensor]:
    """What enters the first layer: (tokens, width) for each window."""
    ids = [window.token_ids for window in windows]
    padded = encoder.embeddings(
        input_ids=pad_sequence(ids, batch_first=True, padding_value=encoder.config.pad_token_id)
    )
    return [vectors[: len(own)] for vectors, own in zip(padded, ids, strict=True)]


def read_tokens(encoder: Any, windows: Sequence[TaggedWindow]) -> list[Tensor]:
    """(tokens, width) for each window. They are packed into rows, in which each attends only to itself."""
    sequences = _embed(encoder, windows)
    lengths = [len(sequence) for sequence in sequences]
    rows = _pack(lengths)
    hidden = pad_sequence([torch.cat([sequences[index] for index in row]) for row in rows], batch_first=True)
    owner = torch.full(hidden.shape[:2], -1, device=hidden.device)
    places = {}
    for number, row in enumerate(rows):
        for index, (start, end) in zip(row, pairwise(np.cumsum([0, *(lengths[i] for i in row)])), strict=True):
            places[index] = (number, slice(start, end))
            owner[places[index]] = index
    mask = torch.where(owner[:, None, :, None] == owner[:, None, None, :], 0, -torch.inf)
    # Only learning is done in bf16. The CNN and the dev score need the vectors that the base install will compute.
    with fastest_precision(hidden.device) if torch.is_grad_enabled() else nullcontext():
        if encoder.config.model_type == "mpnet":  # its layers share a bias by distance
            [hidden] = encoder.encoder(hidden, mask)
        else:
            for layer in layers_of(encoder):
                hidden = layer(hidden, mask)
    return [hidden[places[index]].float() for index in range(len(sequences))]


def _pack(lengths: Sequence[int]) -> list[list[int]]:
    """Deal the sequences into rows of nearly equal length: the longest first, each to the emptiest row."""
    filled = np.zeros(max(1, sum(lengths) // max(ROW_TOKENS, *lengths)))
    rows: list[list[int]] = [[] for _ in filled]
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        emptiest = int(filled.argmin())
        rows[emptiest].append(index)
        filled[emptiest] += lengths[index]
    return rows


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def fastest_precision(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it. Elsewhere torch emulates it, many times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=native)
