"""Makes src/aspectra/text/names.safetensors, in about three minutes on one core. It needs Faker and Mimesis.

    python pretraining/name_tagger.py TEACHING

The lexicon's rows are a learned linear map of the word embeddings of three encoders. So they tell a name
from a place or a noun also for words that the training never meets.
"""

import json
import re
import sys
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.numpy import save
from scipy.sparse import csr_array
from tokenizers import Tokenizer
from torch import Tensor, nn

from aspectra.text import names
from name_texts import CLOSE, IN_SCRIPT, OPEN, Planter, read_sentences

_TARGET = Path(names.__file__).with_suffix(".safetensors")
_ENCODERS = (
    "google-bert/bert-base-multilingual-cased",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FacebookAI/roberta-base",
)
_WORDS, _TEXTS, _EPOCHS, _BATCH = 108_000, 460_000, 2, 1536
_LEXICON_SIZE, _NGRAM_SIZE, _SHAPE_SIZE = 8, 16, 6
_LIKE_A_NAME = 0.3  # of a regression on the lists: such a word may be a name that they lack, so it serves as no noun
_ENOUGH = 40  # uses of one token that is no name; past them, it is drawn less and less often


def vocabulary(more: list[str]) -> list[str]:
    """The encoders' whole words in Latin or Cyrillic letters, and `more`, in lower case and the commonest first."""
    tokenizers = [json.loads(Path(hf_hub_download(one, "tokenizer.json")).read_bytes()) for one in _ENCODERS]
    bert, pieces, roberta = (one["model"]["vocab"] for one in tokenizers)
    ranked = (
        list(bert),
        [piece[1:] for piece, _ in pieces if piece.startswith("▁")],
        [piece[1:] for piece in roberta if piece.startswith("Ġ") and piece[1:].isascii()],
        more,
    )
    ranks: dict[str, float] = {}
    for own in ranked:
        for rank, word in enumerate(own):
            if word.isalpha() and IN_SCRIPT.fullmatch(word):
                ranks[word.lower()] = min(rank / len(own) + 0.7 * (word[0] >= "А"), ranks.get(word.lower(), 2))
    return sorted(ranks, key=ranks.__getitem__)


def descriptions(words: list[str]) -> np.ndarray:
    """(words + 1, features): how each encoder embeds and splits a word, with a capital and without; then zeros."""
    columns = []
    for encoder in _ENCODERS:
        tokenizer = Tokenizer.from_file(hf_hub_download(encoder, "tokenizer.json"))
        tokenizer.no_padding()
        with safe_open(hf_hub_download(encoder, "model.safetensors"), "np") as file:
            table = file.get_tensor(next(key for key in file.keys() if "word_embeddings" in key))  # noqa: SIM118
        for case, size in ((str.title, 80), (str.lower, 32)):
            pieces = [
                one.ids
                for one in tokenizer.encode_batch([f" {case(word)}" for word in words], add_special_tokens=False)
            ]
            counts = np.array([len(own) for own in pieces])
            shares = np.repeat(1 / counts, counts).astype(np.float32)
            means = (
                csr_array((shares, np.concatenate(pieces), np.append(0, counts.cumsum())), (len(words), len(table)))
                @ table
            )
            axes = np.linalg.eigh(np.cov(means[::5].T))[1][:, -size:].astype(np.float32)
            rarity = np.log1p([max(own) for own in pieces]) * (counts == 1)
            columns += [means @ axes, np.column_stack([counts == 1, np.log(counts), rarity])]
    features = np.hstack(columns, dtype=np.float32)
    return np.vstack([(features - features.mean(0)) / features.std(0), np.zeros_like(features[0])])


def nouns(words: list[str], described: np.ndarray, listed: set[str], held_out: set[str]) -> dict[bool, list[str]]:
    """The words that name nobody, in Cyrillic letters and in Latin."""
    is_listed = np.array([word in listed for word in words], np.float32)
    weights = np.linalg.lstsq(described.T @ described, described.T @ is_listed)[0]
    is_noun = (described @ weights + is_listed.mean() < _LIKE_A_NAME) & (is_listed == 0)
    found = [word for word in compress(words, is_noun) if len(word) > 3 and word not in held_out]
    return {is_cyrillic: [word for word in found if (word[0] >= "а") == is_cyrillic] for is_cyrillic in (False, True)}


class Tagger(nn.Module):
    def __init__(self, described: Tensor) -> None:
        super().__init__()
        self.described, self.project = described, nn.Linear(described.shape[1], _LEXICON_SIZE - 1, bias=False)
        self.ngrams, self.shapes = (
            nn.EmbeddingBag(names.BUCKETS, _NGRAM_SIZE, mode="sum"),
            nn.Embedding(names.SHAPES, _SHAPE_SIZE),
        )
        nn.init.normal_(self.ngrams.weight, std=0.05)
        width = (2 * names.REACH + 1) * (_LEXICON_SIZE + _NGRAM_SIZE + _SHAPE_SIZE)
        self.layers = nn.Sequential(nn.Linear(width, 128), nn.ReLU(), nn.Linear(128, 48), nn.ReLU(), nn.Linear(48, 1))

    def lexicon(self, rows: Tensor) -> Tensor:
        return torch.column_stack([self.project(self.described[rows]), rows < len(self.described) - 1])

    def forward(self, rows: Tensor, ngrams: csr_array, shapes: Tensor, windows: Tensor) -> Tensor:
        """The first three describe some distinct tokens, and `windows` indexes those."""
        bags = (torch.from_numpy(one) for one in (ngrams.indices, ngrams.indptr[:-1], ngrams.data))
        # Now and then a word is unknown in one way or the other, as new ones will be.
        rows = torch.where(torch.rand(len(rows)) < 0.03, len(self.described) - 1, rows)
        spelling = self.ngrams(*bags) * (torch.rand(len(rows), 1) > 0.2)
        vectors = torch.cat([self.lexicon(rows), spelling, self.shapes(shapes)], 1)
        return self.layers(nn.functional.embedding(windows, vectors).flatten(1))[:, 0]

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        found = {"shapes": self.shapes.weight}
        for name, table in (
            ("lexicon", self.lexicon(torch.arange(len(self.described)))),
            ("ngrams", self.ngrams.weight),
        ):
            scale = table.abs().amax(0) / 127
            found |= {name: (table / scale).round().to(torch.int8), f"{name}_scale": scale}
        for place, layer in enumerate(self.layers[::2]):
            found |= {f"weight{place}": layer.weight.T.half(), f"bias{place}": layer.bias}
        return {name: one.detach().contiguous().numpy() for name, one in found.items()}


def labelled(marked: list[str]) -> tuple[names.Tokens, np.ndarray]:
    """The tokens of the texts without their marks, and which of them are in a name."""
    tokens = names.tokenize([text.replace(OPEN, "").replace(CLOSE, "") for text in marked])
    is_name = np.zeros(len(tokens.text), bool)
    for start, text in zip(tokens.text_starts.tolist(), marked, strict=True):
        for earlier, name in enumerate(re.finditer(f"{OPEN}.*?{CLOSE}", text)):
            is_name[start + name.start() - 2 * earlier : start + name.end() - 2 * earlier - 2] = True
    return tokens, is_name[tokens.starts]


def main(teaching: Path) -> None:
    torch.manual_seed(0)
    planter = Planter(read_sentences(teaching))
    by_hash = dict(sorted((names.word_hash(word), word) for word in vocabulary(planter.words)[:_WORDS]))
    stock, words = list(by_hash.values()), np.array(list(by_hash), np.uint32)
    common = np.unique(np.array([*map(names.word_hash, planter.common)], np.uint32))
    described = descriptions(stock)
    planter.nouns = nouns(stock, described[:-1], planter.names, planter.held_out)
    tokens, is_name = labelled([planter.text() for _ in range(_TEXTS)])
    places = tokens.candidates(common)
    kinds = tokens.kind[places]
    is_drawn = np.random.default_rng(0).random(len(places)) < (_ENOUGH / np.bincount(kinds)[kinds]) ** 0.6
    places = places[is_name[places] | is_drawn]
    rows, tagger = tokens.rows(words), Tagger(torch.from_numpy(described))
    order = np.concatenate([np.random.default_rng(epoch).permutation(places) for epoch in range(_EPOCHS)])
    batches = np.array_split(order, len(order) // _BATCH)
    optimizer = torch.optim.AdamW(tagger.parameters(), weight_decay=0.2, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=len(batches), pct_start=0.1)
    for step, batch in enumerate(batches):
        kinds, windows = np.unique(tokens.windows(batch), return_inverse=True)
        logits = tagger(
            torch.from_numpy(rows[kinds]),
            tokens.ngrams[kinds],
            torch.from_numpy(tokens.shapes[kinds]),
            torch.from_numpy(windows),
        )
        loss = nn.functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(is_name[batch]).float())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)
    _TARGET.write_bytes(save(tagger.arrays() | {"words": words, "common": common}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
