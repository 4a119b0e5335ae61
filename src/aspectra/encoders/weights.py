"""Reads a BERT, DistilBERT, RoBERTa, XLM-R or MPNet checkpoint as one architecture, under BERT's names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import BertWordPieceTokenizer, Tokenizer

from aspectra.encoders.hub import WEIGHTS, Checkpoint
from aspectra.errors import AspectraError

LONGEST_WINDOW = 256  # tokens: attention is quadratic, and sentence encoders were trained on no more
WORDS, POSITIONS = "embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight"
DISTANCE_BIAS = "distance_bias"  # MPNet's (heads, tokens, tokens), added to the attention of every layer
LAST_LAYER = "last"  # of adapters: a dense layer after all the others
EXPERTS = "experts"  # of pruned adapters: for each token of the vocabulary, which of a layer's experts it goes through
_EXPERT = re.compile(r"expert\.\d+\.")  # each is some neurons of its layer's feed-forward block
_ROBERTAS = ("roberta", "xlm-roberta", "camembert", "mpnet")  # whose positions start after the padding's
_FAMILIES = ("bert", "distilbert", *_ROBERTAS)
_RENAMED = {
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
    "LayerNorm.gamma": "LayerNorm.weight",
    "LayerNorm.beta": "LayerNorm.bias",
}
# Each one's ONNX operator and its attributes.
ACTIVATIONS: dict[str, tuple[str, dict[str, str]]] = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
}


@dataclass(frozen=True, kw_only=True)
class Architecture:
    width: int
    heads: int
    layers: int
    activation: str
    epsilon: float


def read_architecture(checkpoint: Checkpoint) -> Architecture:
    config = checkpoint.settings("config.json")
    family, activation = config.get("model_type"), config.get("hidden_act", config.get("activation"))
    is_absolute = config.get("position_embedding_type", "absolute") == "absolute"
    if family not in _FAMILIES or activation not in ACTIVATIONS or not is_absolute:
        raise AspectraError(
            f"The model {checkpoint.name!r} is of a kind ({family}) that aspectra cannot run. "
            "Choose a standard BERT, DistilBERT, RoBERTa, XLM-R or MPNet model."
        )
    width, heads, layers = (
        ("dim", "n_heads", "n_layers")
        if family == "distilbert"
        else ("hidden_size", "num_attention_heads", "num_hidden_layers")
    )
    return Architecture(
        width=config[width],
        heads=config[heads],
        layers=config[layers],
        activation=activation,
        epsilon=config.get("layer_norm_eps", 1e-12),
    )


class Weights(Mapping[str, NDArray[np.float32]]):
    """A checkpoint's tensors. Each is read when it is asked for, so that they are never all in memory.

    Row 0 of the position embeddings is that of the first token, with the token type added in. `adapters` add to a
    layer's weights the product of its `up` and `down` (LoRA, Hu et al. 2021), which may be whole numbers of `steps`.
    They bring LAST_LAYER, and may replace biases and norms and prune heads and neurons.
    """

    def __init__(self, checkpoint: Checkpoint, adapters: Mapping[str, NDArray[Any]] | None = None) -> None:
        try:  # not mapped, which would count as memory too
            self._file = cast(Any, safe_open(checkpoint.folder / WEIGHTS, "numpy", backend="pread"))
        except SafetensorError as error:
            raise checkpoint.damaged(WEIGHTS, error) from error
        self._stored, self._adapters = {bert_name(name): name for name in self._file.offset_keys()}, adapters or {}
        self._made = {name: array for name, array in self._adapters.items() if name.endswith((".weight", ".bias"))}
        self.experts: NDArray[np.int8] | None = self._adapters.get(EXPERTS)
        config = checkpoint.settings("config.json")
        first = config.get("pad_token_id", 1) + 1 if config["model_type"] in _ROBERTAS else 0
        positions = self[POSITIONS][first : first + LONGEST_WINDOW]
        types = self.get("embeddings.token_type_embeddings.weight")
        self._made[POSITIONS] = positions if types is None else positions + types[0]
        if (by_distance := self.get("encoder.relative_attention_bias.weight")) is not None:
            self._made[DISTANCE_BIAS] = by_distance.T[:, _distance_buckets()]

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        stored = self._made[name] if name in self._made else self._file.get_tensor(self._stored[_EXPERT.sub("", name)])
        tensor, layer = stored.astype(np.float32, copy=False), name.removesuffix(".weight")
        if (kept := self.kept(layer)) is not None:
            tensor = tensor.take(kept, axis=int(layer.endswith("output.dense")))
        if f"{layer}.up" not in self._adapters:
            return tensor
        # In float64, so that any processor and number of threads round to the same float32.
        up, down = (self._adapters[f"{layer}.{part}"].astype(np.float64) for part in ("up", "down"))
        return tensor + (up * self._adapters.get(f"{layer}.steps", 1) @ down).astype(np.float32)

    def kept(self, layer: str) -> NDArray[np.int16] | None:
        """Of a dense layer's outputs, or its inputs if it ends a block: those that pruning has left."""
        return self._adapters.get(f"{layer}.kept")

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored | self._made)

    def __len__(self) -> int:
        return len(self._stored | self._made)


def read_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    """The tokenizer, set to neither pad nor cut."""
    file = "tokenizer.json" if (checkpoint.folder / "tokenizer.json").exists() else "vocab.txt"
    try:
        if file == "tokenizer.json":
            tokenizer = Tokenizer.from_file(str(checkpoint.folder / file))
        else:
            lowercase = checkpoint.settings("tokenizer_config.json").get("do_lower_case", True)
            pieces = BertWordPieceTokenizer(str(checkpoint.folder / file), lowercase=lowercase)
            tokenizer = Tokenizer.from_str(pieces.to_str())
    except Exception as error:  # tokenizers raises nothing narrower
        raise checkpoint.damaged(file, error) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" or "<s>" in a review is text
    return tokenizer


def _distance_buckets() -> NDArray[np.intp]:
    """(tokens, tokens), as in T5: on each side, eight buckets of one token, then eight that widen up to 128 away."""
    ahead = np.arange(LONGEST_WINDOW) - np.arange(LONGEST_WINDOW)[:, None]
    far = 8 + (2 * np.log2(np.maximum(np.abs(ahead), 8) / 8)).astype(np.intp)
    return np.asarray(np.where(np.abs(ahead) < 8, np.abs(ahead), np.minimum(far, 15)) + 16 * (ahead > 0))


def bert_name(name: str) -> str:
    name = re.sub(r"^(bert|distilbert|roberta|mpnet)\.", "", name)
    for theirs, berts in _RENAMED.items():
        name = name.replace(theirs, berts)
    return name
