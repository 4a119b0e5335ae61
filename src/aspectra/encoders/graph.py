"""Builds the ONNX graph of a BERT-like encoder from its weights, since few checkpoints are published as ONNX.

Stored int8 models rest on these very nodes: rounding to bytes magnifies a change in the last digit of a sum.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from aspectra.encoders.weights import ACTIVATIONS, DISTANCE_BIAS, LAST_LAYER, Architecture, Weights

# onnx defaults to versions that ONNX Runtime refuses; 20 is the first opset with Gelu.
_OPSET, _IR_VERSION = 20, 9
_CONTRIB = "com.microsoft"
_WEIGHT_STEPS = 63  # on each side of zero: with more, the 16-bit sums of AVX2 overflow
_GELU_LEAST = -0.17


def build_graph(shape: Architecture, weights: Weights, *, int8: bool = False) -> bytes:
    """A graph from summed embeddings (texts, tokens, width) to the states after `shape.layers`.

    There is no attention mask: the texts of a batch must be equally long.
    """
    source, result = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", f"width of {name}"])
        for name in ("embeddings", "states")
    )
    model = helper.make_model(
        helper.make_graph([], "encoder", [source], [result]),
        opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=_IR_VERSION,
    )
    graph = _Builder(model.graph, shape, weights, int8)  # in place, since the helpers copy all that they are given
    if graph.experts:
        shapes = {name: [name] for name in graph.experts} | {"places": ["texts", "tokens"]}
        model.graph.input.extend(
            helper.make_tensor_value_info(name, TensorProto.INT64, shapes[name]) for name in shapes
        )
    states = graph.normalise("embeddings", "embeddings.LayerNorm")
    for index in range(shape.layers):
        states = graph.layer(states, f"encoder.layer.{index}")
    if f"{LAST_LAYER}.weight" in weights:
        graph.int8 = False
        states = graph.dense(states, LAST_LAYER)
    graph.nodes.append(helper.make_node("Identity", [states], ["states"]))
    return bytes(model.SerializeToString())


def routes(experts: NDArray[np.int8] | None, ids: NDArray[np.intp]) -> dict[str, NDArray[np.intp]]:
    """A graph's further inputs for these tokens: the places of each expert's, and where each is among all those."""
    if experts is None:
        return {}
    own = {name: np.flatnonzero(experts[ids] == number) for number, name in enumerate(_inputs_of(experts))}
    return own | {"places": np.argsort(np.concatenate([*own.values()])).reshape(ids.shape)}


def _inputs_of(experts: NDArray[np.int8] | None) -> list[str]:
    return [] if experts is None else [f"expert {number}" for number in range(experts.max() + 1)]


class _Builder:
    """Adds nodes to a graph; each method returns the name of the tensor that it computes."""

    def __init__(self, graph: onnx.GraphProto, shape: Architecture, weights: Weights, int8: bool) -> None:
        self.shape, self.weights, self.int8 = shape, weights, int8
        self.nodes, self.constants = graph.node, graph.initializer
        self.experts = _inputs_of(weights.experts)
        self._rounded: dict[str, tuple[str, str, str]] = {}  # query, key and value share their input
        self._distance_bias = self.distance_bias() if DISTANCE_BIAS in weights else None

    def layer(self, states: str, name: str) -> str:
        attended = self.dense(self.attention(states, f"{name}.attention.self"), f"{name}.attention.output.dense")
        states = self.normalise(self.node("Add", attended, states), f"{name}.attention.output.LayerNorm")
        outer = self.by_experts(states, name) if self.experts else self.feed_forward(states, name)
        return self.normalise(self.node("Add", outer, states), f"{name}.output.LayerNorm")

    def feed_forward(self, states: str, name: str) -> str:
        operator, attributes = ACTIVATIONS[self.shape.activation]
        inner = self.node(operator, self.dense(states, f"{name}.intermediate.dense"), **attributes)
        return self.dense(inner, f"{name}.output.dense", least=_GELU_LEAST)

    def by_experts(self, states: str, name: str) -> str:
        rows = self.node("Reshape", states, self.constant(np.array([-1, self.shape.width], np.int64)))
        parts = [
            self.feed_forward(self.node("Gather", rows, own), f"{name}.expert.{number}")
            for number, own in enumerate(self.experts)
        ]
        return self.node("Gather", self.node("Concat", *parts, axis=0), "places")

    def attention(self, states: str, name: str) -> str:
        head_width = self.shape.width // self.shape.heads
        by_head = self.constant(np.array([0, 0, -1, head_width], np.int64))

        def project(part: str, order: list[int], scale: float = 1.0) -> str:
            split = self.node("Reshape", self.dense(states, f"{name}.{part}", scale), by_head)
            return self.node("Transpose", split, perm=order)

        query, key = project("query", [0, 2, 1, 3], head_width**-0.5), project("key", [0, 2, 3, 1])
        scores = self.node("MatMul", query, key)
        if bias := self._distance_bias:
            if (kept := self.weights.kept(f"{name}.query")) is not None:
                bias = self.node("Gather", bias, self.constant(kept[::head_width].astype(np.int64) // head_width))
            scores = self.node("Add", scores, bias)
        shares = self.node("Softmax", scores, axis=-1)
        mixed = self.node("Transpose", self.node("MatMul", shares, project("value", [0, 2, 1, 3])), perm=[0, 2, 1, 3])
        return self.node("Reshape", mixed, self.constant(np.array([0, 0, -1], np.int64)))

    def distance_bias(self) -> str:
        tokens = self.node("Shape", "embeddings", start=1, end=2)
        starts, axes = (self.constant(np.array(values, np.int64)) for values in ([0, 0], [1, 2]))
        whole = self.constant(self.weights[DISTANCE_BIAS])
        return self.node("Slice", whole, starts, self.node("Concat", tokens, tokens, axis=0), axes)

    def dense(self, states: str, name: str, scale: float = 1.0, least: float | None = None) -> str:
        """`least` is a value below which the states never go, if there is one."""
        matrix, bias = self.weights[f"{name}.weight"].T * scale, self.weights[f"{name}.bias"] * scale
        if not self.int8:
            return self.node("Add", self.node("MatMul", states, self.constant(matrix)), self.constant(bias))
        if states not in self._rounded:
            self._rounded[states] = self.rounded(states, least)
        integers, zero, step = self._rounded[states]
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _WEIGHT_STEPS
        whole = np.rint(matrix / steps).astype(np.int8)
        inputs = integers, self.constant(whole), self.number(1), self.constant(steps), zero
        product = self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=_CONTRIB), step)
        return self.node(
            "Add", product, self.constant(bias + (least or 0) * whole.sum(axis=0, dtype=np.float32) * steps)
        )

    def rounded(self, states: str, least: float | None) -> tuple[str, str, str]:
        """The states as bytes, the byte that stands for zero, and the size of a step.

        Each token has a step of its own, so that no text depends on the others in its batch.
        """
        shifted = states if least is None else self.node("Sub", states, self.number(least))
        sizes = self.node("Abs", states) if least is None else shifted
        largest = self.node("ReduceMax", sizes, self.constant(np.array([-1], np.int64)))
        step = self.node(
            "Div", self.node("Max", largest, self.number(1e-6)), self.number(127 if least is None else 255)
        )
        zero = self.constant(np.array(128 if least is None else 0, np.uint8))
        return self.node("QuantizeLinear", self.node("Div", shifted, step), self.number(1), zero), zero, step

    def normalise(self, states: str, name: str) -> str:
        gain, bias = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.node("LayerNormalization", states, gain, bias, axis=-1, epsilon=self.shape.epsilon)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def number(self, value: float) -> str:
        return self.constant(np.array(value, np.float32))

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
