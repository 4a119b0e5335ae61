import json
from dataclasses import dataclass

import numpy as np
import pytest
from safetensors.numpy import save

from aspectra.components.linear import Linear
from aspectra.components.reader.reader import open_reader
from aspectra.components.store import Store, stored
from aspectra.text.segments import segment_texts


@stored("example")
@dataclass(frozen=True)
class Example:
    content: object
    threshold: float = 0.5


def test_every_kind_of_field_comes_back(tmp_path):
    weights = save({"bias": np.ones(2)})
    plain = {"words": frozenset({"é", "b"}), "nested": (Example(None, 0.25), "text", True), "file": weights}
    Store(tmp_path).write("one", Example((plain, Linear(np.eye(2, dtype=np.float32).T, np.arange(2)))))
    found, linear = Store(tmp_path).read("one").content
    assert found == plain
    assert (linear.weights.dtype, linear.weights.tolist(), linear.bias.tolist()) == (
        np.float32,
        [[1, 0], [0, 1]],
        [0, 1],
    )


@pytest.mark.parametrize("config", [{"@kind": "example", "content": 1}, {"@kind": "pathlib.Path"}])
def test_no_default_fills_a_gap_and_no_other_class_is_built(config, tmp_path):
    Store(tmp_path).write("one", Example(1))
    (tmp_path / "one/config.json").write_text(json.dumps(config))
    with pytest.raises(KeyError):
        Store(tmp_path).read("one")


def test_components_share_a_network_and_a_reference_opens_the_same_one(tmp_path):
    reader, store = open_reader("small"), Store(tmp_path)
    for name, content in (("one", reader), ("other", reader), ("later", reader.reference())):
        store.write(name, Example(content))
    one, other, later = (example.content for example in map(Store(tmp_path).read, ("one", "other", "later")))
    assert one is other
    assert len(list(tmp_path.glob("*.safetensors"))) == 1
    segments = segment_texts(["Cold soup"])
    assert np.array_equal(later.open().read(segments).logits, reader.read(segments).logits)
