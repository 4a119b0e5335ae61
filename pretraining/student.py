"""A reader in torch that learns to answer as another does, and that can be pruned while it learns."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.function import FunctionCtx
from torch.nn import functional as fn

from aspectra.encoders.hub import Checkpoint
from aspectra.encoders.weights import DISTANCE_BIAS, EXPERTS, POSITIONS, WORDS, Weights, read_architecture
from network import DENSE

Arrays = dict[str, np.ndarray]
_QKV = ("self.query", "self.key", "self.value")
_ROWS = 32  # tokens are padded to a multiple, since the kernels are compiled anew for each shape


def inputs_of(block: str) -> list[str]:
    """The dense layers that lead into a block's units. A block is a layer's attention or one of its experts."""
    return [f"{block}.{name}" for name in (_QKV if block.endswith("attention") else ["intermediate.dense"])]


def output_of(block: str) -> str:
    return f"{block}.output.dense"


def unpruned(base: Checkpoint, adapters: Arrays, rank: int, experts: np.ndarray | None = None) -> Arrays:
    """A student that answers as these adapters do, with a higher rank in every layer. Each expert has all neurons."""
    weights, chance = Weights(base), np.random.default_rng(0)
    arrays = {name: array for name, array in adapters.items() if not name.startswith("encoder")}
    arrays |= {name: weights[name] for name in weights if "LayerNorm" in name}
    for block in _blocks(base, experts):
        for name in (*inputs_of(block), output_of(block)):
            outputs, inputs = weights[f"{name}.weight"].shape
            shared = name if block.endswith("attention") else name.replace(block, block.partition(".expert")[0])
            up = adapters.get(f"{shared}.up", np.zeros((outputs, 0)))
            added = chance.normal(0, inputs**-0.5, (rank - up.shape[1], inputs))
            arrays[f"{name}.up"] = np.pad(up, ((0, 0), (0, len(added))))
            arrays[f"{name}.down"] = np.vstack([adapters.get(f"{shared}.down", added[:0]), added])
            arrays[f"{name}.bias"] = weights[f"{name}.bias"]
            if experts is not None:
                arrays[f"{name}.kept"] = np.arange(inputs if name == output_of(block) else outputs, dtype=np.int16)
    return arrays if experts is None else arrays | {EXPERTS: experts}


def in_bytes(arrays: Arrays) -> Arrays:
    """What ships: `up` and `down` as whole numbers of steps, and the rest in half precision."""
    small = {name: own.astype(np.float16) if own.dtype.kind == "f" else own for name, own in arrays.items()}
    for layer in (name.removesuffix(".up") for name in arrays if name.endswith(".up")):
        up, down = arrays[f"{layer}.up"], arrays[f"{layer}.down"]
        up_steps, down_steps = np.abs(up).max(axis=0).clip(1e-9) / 127, np.abs(down).max(axis=1) / 127
        small[f"{layer}.up"] = np.rint(up / up_steps).astype(np.int8)
        small[f"{layer}.down"] = np.rint(down / down_steps[:, None]).astype(np.int8)
        small[f"{layer}.steps"] = (up_steps * down_steps).astype(np.float32)
    return small


class Student:
    """The sentences of a batch are equally long. Their tokens stand in the order of their experts."""

    def __init__(self, base: Checkpoint, arrays: Arrays) -> None:
        self.shape, self.blocks = read_architecture(base), _blocks(base, arrays.get(EXPERTS))
        self.head_width = self.shape.width // self.shape.heads
        self._fixed = {name: own for name, own in arrays.items() if own.dtype.kind == "i" or "." not in name}
        self.learned = {
            name: nn.Parameter(torch.tensor(own).float()) for name, own in arrays.items() if name not in self._fixed
        }
        weights = Weights(base, self._fixed)
        dense = [name for block in self.blocks for name in (*inputs_of(block), output_of(block))]
        self.matrices = {name: torch.tensor(weights[f"{name}.weight"]).to(DENSE) for name in dense}
        self._tables = {
            name: torch.tensor(weights[name]) for name in (WORDS, POSITIONS, DISTANCE_BIAS) if name in weights
        }
        self._experts = torch.tensor(arrays.get(EXPERTS, np.zeros(len(self._tables[WORDS])))).long()
        self.units: dict[str, tuple[Tensor, Tensor]] = {}  # in the last batch: each block's, and (sentences, rows)

    def arrays(self) -> Arrays:
        return {name: own.detach().numpy().copy() for name, own in self.learned.items()} | self._fixed

    def __call__(self, ids: Tensor) -> Tensor:
        """From (sentences, tokens) to (sentences, tokens, outputs)."""
        count, expert = ids.numel(), self._experts[ids.ravel()]
        own = [(expert == number).nonzero()[:, 0] for number in range(int(self._experts.max()) + 1)]
        own = [fn.pad(places, (0, _ROWS - len(places) % _ROWS), value=count) for places in own]
        sizes, token = [len(places) for places in own], torch.cat(own)
        row, in_sentence = token.argsort()[:count], token // ids.shape[1] == torch.arange(len(ids))[:, None]
        token, spans = token.clamp(max=count - 1), [slice(*span) for span in pairwise(np.cumsum([0, *sizes]))]
        embedded = self._tables[WORDS][ids] + self._tables[POSITIONS][: ids.shape[1]]
        states = self._normalise(embedded.flatten(0, 1)[token].to(DENSE), "embeddings")
        for first in range(0, len(self.blocks), len(own) + 1):
            attention, *experts = self.blocks[first : first + len(own) + 1]
            projected = (self._dense(states, name).index_select(0, row) for name in inputs_of(attention))
            mixed = self._attend(attention, *(one.view(*ids.shape, -1, self.head_width) for one in projected))
            states = states + self._output(attention, mixed.index_select(0, token), in_sentence)
            states = self._normalise(states, f"{attention}.output")
            parts = [
                self._output(block, fn.gelu(self._dense(part, *inputs_of(block))), in_sentence[:, span])
                for block, part, span in zip(experts, states.split(sizes), spans, strict=True)
            ]
            states = self._normalise(states + torch.cat(parts), attention.replace("attention", "output"))
        last = self.learned["last.weight"], self.learned["last.bias"]
        return fn.linear(states.index_select(0, row).float(), *last).view(*ids.shape, -1)

    def _attend(self, block: str, *projected: Tensor) -> Tensor:
        query, key, value = (
            one.transpose(1, 2).to(torch.float32, memory_format=torch.contiguous_format) for one in projected
        )
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        if DISTANCE_BIAS in self._tables:
            heads = self._fixed[f"{output_of(block)}.kept"][:: self.head_width].astype(int) // self.head_width
            scores = scores + self._tables[DISTANCE_BIAS][:, : key.shape[2], : key.shape[2]][heads]
        return (scores.softmax(-1) @ value).to(DENSE).transpose(1, 2).flatten(2).flatten(0, 1)

    def _output(self, block: str, units: Tensor, in_sentence: Tensor) -> Tensor:
        self.units[block] = units, in_sentence
        return self._dense(units, output_of(block))

    def _dense(self, states: Tensor, name: str) -> Tensor:
        return _Adapted.apply(
            states, self.matrices[name], *(self.learned[f"{name}.{part}"] for part in ("down", "up", "bias"))
        )

    def _normalise(self, states: Tensor, name: str) -> Tensor:
        gain, bias = (self.learned[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return fn.layer_norm(states, gain.shape, gain, bias, self.shape.epsilon)


class _Adapted(torch.autograd.Function):
    """A frozen matrix with its adapters. Written out, the gradient needs far fewer copies."""

    @staticmethod
    def forward(context: FunctionCtx, states: Tensor, matrix: Tensor, *learned: Tensor) -> Tensor:
        down, up, bias = (one.to(DENSE) for one in learned)
        narrow = fn.linear(states, down)
        context.save_for_backward(states, matrix, down, up, narrow)
        return fn.linear(states, matrix, bias).addmm_(narrow, up.T)

    @staticmethod
    def backward(context: FunctionCtx, outer: Tensor) -> tuple[Tensor | None, ...]:
        states, matrix, down, up, narrow = context.saved_tensors
        inner = outer @ up
        return (outer @ matrix).addmm_(inner, down), None, inner.T @ states, (narrow.T @ outer).T, outer.sum(0)


def _blocks(base: Checkpoint, experts: np.ndarray | None) -> list[str]:
    """Layer by layer."""
    ends = [""] if experts is None else [f".expert.{number}" for number in range(experts.max() + 1)]
    layers = range(read_architecture(base).layers)
    return [f"encoder.layer.{layer}{end}" for layer in layers for end in (".attention", *ends)]
