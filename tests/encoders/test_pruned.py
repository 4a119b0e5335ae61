"""A network that `pretraining/` has pruned, as the product runs it."""

import numpy as np
import torch

from aspectra.components.reader.heads import HEADS
from aspectra.encoders.hub import fetch
from aspectra.encoders.transformer import Transformer
from aspectra.encoders.weights import read_tokenizer
from imitation import Stage, batches, learn
from pruning import experts_of
from student import Student, in_bytes, unpruned

WORDS = ["the", "battery", "screen", "is", "dim"]


def test_a_pruned_student_learns_from_the_whole_and_the_product_computes_what_it_does(write_checkpoint, monkeypatch):
    monkeypatch.setattr("student.DENSE", torch.float32)
    base = fetch(write_checkpoint("mpnet", hidden_size=64, intermediate_size=256)[0])
    chance, tokenizer = np.random.default_rng(0), read_tokenizer(base)
    last = {"last.weight": chance.normal(0, 0.2, (HEADS + 8, 64)), "last.bias": np.zeros(HEADS + 8)}
    texts = [" ".join(chance.choice(WORDS, 5)) for _ in range(100)] + ["the is the", "battery", "屏"]
    ids = [encoding.ids for encoding in tokenizer.encode_batch(texts)]

    def answers(adapters, **how):
        return Transformer(base, adapters=adapters, **how).read(texts).vectors

    whole = answers(last)
    stream = batches(list(zip(ids, np.split(whole, np.cumsum(list(map(len, ids)))[:-1]), strict=True)), 0, 100)
    arrays = unpruned(base, last, 4, experts_of(tokenizer))
    np.testing.assert_allclose(answers(arrays), whole, atol=1e-4)

    pruned = learn(Student(base, arrays), stream, Stage(1_000, (1e-4, 1e-4), share=0.5))
    kept = {name: len(own) / len(arrays[name]) for name, own in pruned.items() if name.endswith("dense.kept")}
    assert min(share for name, share in kept.items() if "attention" in name) < 1
    assert min(share for name, share in kept.items() if "expert" in name) < 1
    taught = learn(Student(base, pruned), stream, Stage(10_000, (5e-3, 0)))
    found = answers(in_bytes(taught))
    assert np.square(found - whole).mean() < 0.7 * np.square(answers(pruned) - whole).mean()

    student = Student(base, taught)
    np.testing.assert_allclose(found, torch.cat([student(torch.tensor([one]))[0] for one in ids]).detach(), atol=0.05)
    rounded = Transformer(base, adapters=in_bytes(taught), int8=True)
    np.testing.assert_array_equal(rounded.read(texts).vectors[-len(ids[-1]) :], rounded.read(texts[-1:]).vectors)
