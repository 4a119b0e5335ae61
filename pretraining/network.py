"""A reader in torch: a frozen base with low-rank adapters, and the heads. The package runs the result."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as fn

from aspectra.components.reader.heads import GIST, HEADS, TOPIC_WIDTH, TOPICAL
from aspectra.encoders.hub import Checkpoint
from aspectra.encoders.weights import DISTANCE_BIAS, Weights, read_architecture

_ADAPTED = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *(f"{part}.dense" for part in ("attention.output", "intermediate", "output")),
)
_DROPOUT = 0.1
# The dense layers take most of the time, and a processor that has bfloat16 multiplies it several times faster.
DENSE = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Network(nn.Module):
    """The sentences of a batch stand end to end and attend only to themselves, so that no work goes to padding."""

    def __init__(self, base: Checkpoint, frozen_layers: int, rank: int) -> None:
        super().__init__()
        self.shape = read_architecture(base)
        self.base = {name: torch.from_numpy(np.array(array)) for name, array in Weights(base).items()}
        self.base |= {name: array.to(DENSE) for name, array in self.base.items() if _is_dense(name)}
        self.adapted = [
            f"encoder.layer.{layer}.{name}" for layer in range(frozen_layers, self.shape.layers) for name in _ADAPTED
        ]
        shapes = [self.base[f"{name}.weight"].shape for name in self.adapted]
        self.down = nn.ParameterList(torch.randn(rank, inputs) * inputs**-0.5 for _, inputs in shapes)
        self.up = nn.ParameterList(torch.zeros(outputs, rank) for outputs, _ in shapes)
        self.heads = nn.Linear(self.shape.width, HEADS)
        self.topics = nn.Linear(self.shape.width, TOPIC_WIDTH)
        # A tenth of: the factor on a token's cosine, that on a segment's, and the bias of an aspect's logit.
        self.scales = nn.Parameter(torch.tensor([1.0, 0.5, -0.6]))
        nn.init.zeros_(self.heads.weight)
        self.register_buffer("gain", torch.ones(()))  # brings the states to a spread of one

    def calibrate(self, states: Tensor) -> None:
        """Start the topic vectors as the main components of the base's own, which keeps what it knows of likeness."""
        self.gain.fill_(1 / states.std(0).mean())
        mean = states.mean(0) * self.gain
        components = torch.linalg.svd(states * self.gain - mean, full_matrices=False)[2][:TOPIC_WIDTH]
        self.topics.weight.data, self.topics.bias.data = components.contiguous(), -components @ mean

    def take(self, arrays: dict[str, np.ndarray], *, with_gist: bool) -> None:
        """Go on from what `arrays` gave, in which that head may be untrained. The gain must be calibrated."""
        given = {name: torch.from_numpy(array.astype(np.float32)) for name, array in arrays.items()}
        known = len(given["last.bias"]) - TOPIC_WIDTH
        with torch.no_grad():
            for name, down, up in zip(self.adapted, self.down, self.up, strict=True):
                down.copy_(given[f"{name}.down"])
                up.copy_(given[f"{name}.up"])
            self.heads.weight[:known], self.topics.weight[:] = (given["last.weight"] / self.gain).tensor_split([known])
            self.heads.bias[:known], self.topics.bias[:] = given["last.bias"].tensor_split([known])
            self.scales.copy_(given["scales"] / 10)
            if not with_gist:
                self.heads.weight[GIST] = self.heads.weight[TOPICAL] / 2

    def forward(self, sentences: list[list[int]]) -> tuple[Tensor, Tensor]:
        """From token ids to the heads' logits (tokens, HEADS) and the topic vectors (tokens, TOPIC_WIDTH)."""
        states = self.states(sentences) * self.gain
        return self.heads(fn.dropout(states, _DROPOUT, self.training)), self.topics(states)

    def states(self, sentences: list[list[int]]) -> Tensor:
        ids = torch.tensor([token for sentence in sentences for token in sentence])
        place = torch.cat([torch.arange(len(sentence)) for sentence in sentences])
        lengths = torch.tensor([len(sentence) for sentence in sentences])
        owner, longest = torch.repeat_interleave(lengths), int(lengths.max())
        bias = torch.where(torch.arange(longest) < lengths[:, None], 0, -torch.inf)[:, None, None]
        if DISTANCE_BIAS in self.base:
            bias = bias + self.base[DISTANCE_BIAS][:, :longest, :longest]
        rows = ((lengths.cumsum(0) - lengths)[:, None] + torch.arange(longest)).clamp(max=len(ids) - 1)

        def by_head(values: Tensor) -> Tensor:
            return values.index_select(0, rows.ravel()).view(*rows.shape, self.shape.heads, -1).transpose(1, 2)

        embedded = self.base["embeddings.word_embeddings.weight"][ids]
        states = self._normalise(embedded + self.base["embeddings.position_embeddings.weight"][place], "embeddings")
        for layer in (f"encoder.layer.{index}" for index in range(self.shape.layers)):
            query, key, value = (by_head(self._dense(states, f"{layer}.{name}")) for name in _ADAPTED[:3])
            mixed = fn.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2)
            mixed = mixed.reshape(-1, self.shape.width).index_select(0, owner * longest + place)
            attended = self._dense(mixed, f"{layer}.attention.output.dense")
            states = self._normalise(states + attended, f"{layer}.attention.output")
            inner = fn.gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._normalise(states + self._dense(inner, f"{layer}.output.dense"), f"{layer}.output")
        return states

    def arrays(self) -> dict[str, np.ndarray]:
        """What ships. The heads and the topic vectors become one last layer."""
        arrays = {
            "last.weight": torch.cat([self.heads.weight, self.topics.weight]) * self.gain,
            "last.bias": torch.cat([self.heads.bias, self.topics.bias]),
        }
        for name, down, up in zip(self.adapted, self.down, self.up, strict=True):
            arrays |= {f"{name}.down": down, f"{name}.up": up}
        halved = {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}
        return halved | {"scales": 10 * self.scales.detach().numpy()}

    def _dense(self, states: Tensor, name: str) -> Tensor:
        states = states.to(DENSE)
        result = fn.linear(states, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if name in self.adapted:
            down, up = (part[self.adapted.index(name)].to(DENSE) for part in (self.down, self.up))
            result = torch.addmm(result, fn.linear(states, down), up.T)
        return result.float()

    def _normalise(self, states: Tensor, name: str) -> Tensor:
        gain, bias = (self.base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return fn.layer_norm(states, gain.shape, gain, bias, self.shape.epsilon)


def _is_dense(name: str) -> bool:
    return name.rpartition(".")[0].endswith(_ADAPTED)
