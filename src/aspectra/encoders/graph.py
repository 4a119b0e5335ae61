"""Builds the ONNX graph of a BERT-like encoder from its weights, since few checkpoints are published as ONNX."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from aspectra.encoders.weights import ACTIVATIONS, Architecture

Weights = Mapping[str, NDArray[np.float32]]

# onnx defaults to versions that ONNX Runtime refuses; 20 is the first opset with Gelu.
_OPSET, _IR_VERSION = 20, 9


def build_graph(shape: Architecture, weights: Weights) -> bytes:
    """A graph from summed embeddings (texts, tokens, width) to the states after `shape.layers`, of the same shape.

    The weights have BERT's names. There is no attention mask: the texts of a batch must be equally long.
    """
    graph = _Builder(shape, weights)
    states = graph.normalise("embeddings", "embeddings.LayerNorm")
    for index in range(shape.layers):
        states = graph.layer(states, f"encoder.layer.{index}")
    graph.nodes.append(helper.make_node("Identity", [states], ["states"]))
    source, result = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", shape.width])
        for name in ("embeddings", "states")
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [source], [result], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    return bytes(model.SerializeToString())


class _Builder:
    """Collects nodes; each method returns the name of the tensor that it computes."""

    def __init__(self, shape: Architecture, weights: Weights) -> None:
        self.shape, self.weights = shape, weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def layer(self, states: str, name: str) -> str:
        attended = self.dense(self.attention(states, f"{name}.attention.self"), f"{name}.attention.output.dense")
        states = self.normalise(self.node("Add", attended, states), f"{name}.attention.output.LayerNorm")
        operator, attributes = ACTIVATIONS[self.shape.activation]
        inner = self.node(operator, self.dense(states, f"{name}.intermediate.dense"), **attributes)
        outer = self.dense(inner, f"{name}.output.dense")
        return self.normalise(self.node("Add", outer, states), f"{name}.output.LayerNorm")

    def attention(self, states: str, name: str) -> str:
        head_width = self.shape.width // self.shape.heads
        by_head = self.constant(np.array([0, 0, self.shape.heads, head_width], np.int64))

        def project(part: str, order: list[int], scale: float = 1.0) -> str:
            split = self.node("Reshape", self.dense(states, f"{name}.{part}", scale), by_head)
            return self.node("Transpose", split, perm=order)

        query, key = project("query", [0, 2, 1, 3], head_width**-0.5), project("key", [0, 2, 3, 1])
        shares = self.node("Softmax", self.node("MatMul", query, key), axis=-1)
        mixed = self.node("Transpose", self.node("MatMul", shares, project("value", [0, 2, 1, 3])), perm=[0, 2, 1, 3])
        return self.node("Reshape", mixed, self.constant(np.array([0, 0, self.shape.width], np.int64)))

    def dense(self, states: str, name: str, scale: float = 1.0) -> str:
        product = self.node("MatMul", states, self.constant(self.weights[f"{name}.weight"].T * scale))
        return self.node("Add", product, self.constant(self.weights[f"{name}.bias"] * scale))

    def normalise(self, states: str, name: str) -> str:
        gain, bias = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.node("LayerNormalization", states, gain, bias, axis=-1, epsilon=self.shape.epsilon)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
