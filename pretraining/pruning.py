"""Takes from a student the heads and neurons that do least for what they cost.

A unit's worth is the Fisher information of a gate on it (Kwon et al. 2022). Punctuation, function words and other
words need different neurons, and the first two few, so each kind goes through an expert of its own.
"""

from collections import defaultdict
from functools import partial

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from aspectra.text.lexicon import function_words
from student import Arrays, Student, inputs_of, output_of

_NEURONS = 64  # go together, to fill the kernels


def experts_of(tokenizer: Tokenizer) -> np.ndarray:
    """For each token of the vocabulary: 0 for a special one or a symbol, 1 for a function word, else 2."""
    experts = np.full(tokenizer.get_vocab_size(), 2, np.int8)
    specials = tokenizer.get_added_tokens_decoder()
    for token, number in tokenizer.get_vocab().items():
        if token in function_words("en"):
            experts[number] = 1
        elif number in specials or (len(token) == 1 and not token.isalnum()):
            experts[number] = 0
    return experts


class Worth:
    """Gathered while a student learns: call `watch` between each batch's forward and backward pass."""

    def __init__(self, student: Student) -> None:
        self._student, self._all_tokens = student, 0
        self._tokens, self._sums, self._squares = defaultdict(int), defaultdict(int), defaultdict(int)

    def watch(self) -> None:
        self._all_tokens += int(self._student.units[self._student.blocks[0]][1].sum())
        for block, (units, in_sentence) in self._student.units.items():
            units.register_hook(partial(self._add, block, units.detach(), in_sentence))

    def _add(self, block: str, units: Tensor, in_sentence: Tensor, slope: Tensor) -> None:
        self._tokens[block] += int(in_sentence.sum())
        self._sums[block] += (in_sentence.any(0).to(units.dtype) @ units).float()
        gains = (in_sentence.to(units.dtype) @ (units - self._mean(block).to(units.dtype)).mul_(slope)).float()
        if block.endswith("attention"):
            gains = gains.view(len(gains), -1, self._student.head_width).sum(2)
        self._squares[block] += gains.square().sum(0)

    def _mean(self, block: str) -> Tensor:
        return self._sums[block] / max(self._tokens[block], 1)

    def pruned(self, share: float) -> Arrays:
        """With this share of the base's multiplications. Each block keeps its best head or neurons, at least."""
        student, groups = self._student, []
        for block, squares in self._squares.items():
            order, size = squares.argsort(descending=True).numpy(), student.head_width
            is_heads = block.endswith("attention")
            members = order[:, None] * size + np.arange(size) if is_heads else order.reshape(-1, _NEURONS)
            cost = (len(inputs_of(block)) + 1) * members.shape[1] * self._tokens[block] / self._all_tokens
            merits = squares.numpy()[order].reshape(len(members), -1).sum(axis=1) / cost
            groups += [(merit, cost, block, own) for merit, own in zip([np.inf, *merits[1:]], members, strict=True)]
        kept, room = defaultdict(list), share * student.shape.layers * 12 * student.shape.width
        for _, cost, block, members in sorted(groups, key=lambda group: -group[0]):
            if (room := room - cost) >= 0:
                kept[block] += members.tolist()
        arrays = student.arrays()
        for block, units in kept.items():
            self._cut(arrays, block, np.sort(units))
        return arrays

    def _cut(self, arrays: Arrays, block: str, units: np.ndarray) -> None:
        """What the other units gave on average goes into the bias."""
        output, lost = output_of(block), self._mean(block).index_fill(0, torch.tensor(units), 0).numpy()
        matrix = self._student.matrices[output].float().numpy() + arrays[f"{output}.up"] @ arrays[f"{output}.down"]
        arrays[f"{output}.bias"] += matrix @ lost
        arrays[f"{output}.down"] = arrays[f"{output}.down"].take(units, axis=1)
        for name in (
            f"{output}.kept",
            *(f"{one}.{part}" for one in inputs_of(block) for part in ("up", "bias", "kept")),
        ):
            arrays[name] = arrays[name][units]
