"""The code that makes the readers. Training itself takes too long for a test."""

import numpy as np
import pytest
import torch

import sources
from aspectra.encoders.encoder import ENGLISH
from aspectra.encoders.hub import fetch
from aspectra.encoders.transformer import Transformer
from aspectra.encoders.weights import read_tokenizer
from exercises import exercises
from loss import Step, losses
from network import Network

LINE = "The [quote|1] was {fair|1} but they {kept my van|2}\tprice+ speed-!"


@pytest.fixture(scope="module")
def base():
    return fetch(ENGLISH)


@pytest.mark.parametrize("folder", sorted({path.parent.name for path in sources.LESSONS.glob("*/*.txt")}))
def test_every_lesson_can_be_read_and_keeps_no_mark(folder):
    texts = [text for source in sources.lessons(folder) for text, _ in source.texts]
    assert len(texts) > 30
    assert [text for text in texts if set(text) & set("{}|")] == []


def test_a_network_learns_a_lesson_and_the_product_computes_what_it_does(base, tmp_path, monkeypatch):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/garage.txt").write_text(f"@ price: price, cost\n@ speed: wait, slow\n\n{LINE}\n")
    monkeypatch.setattr(sources, "LESSONS", tmp_path)
    tokenizer = read_tokenizer(base)
    batch, prompts = exercises(sources.lessons("en")[0], tokenizer), [tokenizer.encode(t).ids for t in ("cost", "wait")]
    torch.manual_seed(0)
    network = Network(base, frozen_layers=4, rank=2).eval()
    optimiser, totals = torch.optim.Adam(network.parameters(), 0.003), []
    for _ in range(15):
        totals.append(sum(losses(network, Step(batch, prompts)).values()))
        totals[-1].backward()
        optimiser.step()
        optimiser.zero_grad()
    assert totals[-1] < totals[0] / 2

    expected = torch.cat(network(batch[0].sentences), dim=1).detach().numpy()
    found = Transformer(base, adapters=network.arrays()).read(["The quote was fair but they kept my van"]).vectors
    np.testing.assert_allclose(found, expected, atol=0.02)
    assert found[1:-1, 0].argmax() == 1  # "quote" is the term
