"""Runs a checkpoint that was fine-tuned to classify whole texts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from aspectra.encoders.hub import Checkpoint
from aspectra.encoders.transformer import Transformer
from aspectra.errors import AspectraError

# The hidden and the output layer of each family's classification head.
_HEADS = (("pre_classifier", "classifier"), ("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier"))


class Classifier:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._transformer = Transformer(checkpoint)
        weights = self._transformer.head_weights
        head = next((head for head in _HEADS if all(f"{layer}.weight" in weights for layer in head)), None)
        if head is None:
            raise AspectraError(
                f"The model {checkpoint.name!r} has no classification head. "
                "Give --sentiment-model a model that was fine-tuned on sentiment."
            )
        self._hidden, self._output = ((weights[f"{layer}.weight"], weights[f"{layer}.bias"]) for layer in head)
        self._uses_relu = head[0] == "pre_classifier"
        names = checkpoint.settings("config.json").get("id2label", {})
        self.labels = [str(names.get(str(index), f"LABEL_{index}")) for index in range(len(self._output[1]))]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """(texts, labels)"""
        hidden = self._transformer.read(texts).firsts() @ self._hidden[0].T + self._hidden[1]
        hidden = np.maximum(hidden, 0) if self._uses_relu else np.tanh(hidden)
        return np.asarray(hidden @ self._output[0].T + self._output[1], np.float32)
