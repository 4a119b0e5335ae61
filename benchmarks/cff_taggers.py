"""The rows of the CFF-CNN table that are the product's own stages. Each is trained once, and kept in WORK."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from aspectra.base.folders import staged_folder
from aspectra.components.terms.spans import Example
from aspectra.components.terms.tagger import ENCODER, SETTINGS, load_tagger
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from aspectra.training.terms.cnn import train_cnn
from aspectra.training.terms.encoder import best_device, tag_windows
from aspectra.training.terms.posttrain import post_train
from aspectra.training.terms.recipe import CnnTraining, Recipe
from aspectra.training.terms.train import load_encoder, read_words, train_tagger, write_tagger
from cff_sets import Found, TermSet

Finder = Callable[[Sequence[Example]], Found]
FEW_SENTENCES = 200


def default(terms: TermSet, seed: int) -> Path:
    return _trained(terms, "default", terms.default, seed)


def few_sentences(terms: TermSet, seed: int) -> Path:
    """Each run draws its own. As for a user, the dev texts come out of them."""
    folder = terms.path(f"few-{seed}")
    if not folder.exists():
        drawn = random.Random(seed).sample(terms.splits["train"], FEW_SENTENCES)
        train_tagger(drawn, folder, recipe=terms.default, seed=seed)
    return folder


def bert(terms: TermSet, seed: int) -> Path:
    return _trained(terms, "bert", replace(terms.paper, cnn=CnnTraining()), seed)


def bert_pt(terms: TermSet, seed: int) -> Path:
    start = post_trained(terms, "bert", terms.paper)
    return _trained(terms, "bert-pt", replace(terms.paper, encoder=str(start), cnn=CnnTraining()), seed)


def small(terms: TermSet, seed: int, steps: int, cnn: bool) -> Path:
    """A point of the curve. Each has a post-training of its own, since the learning rate's schedule spans it."""
    name, recipe = f"small-{steps}", replace(terms.small, post_training=replace(terms.small.post_training, steps=steps))
    start = post_trained(terms, name, recipe) if steps else recipe.encoder
    tagger = _trained(terms, name, replace(recipe, encoder=str(start)), seed)
    return with_cnn(terms, tagger, seed) if cnn else tagger


def post_trained(terms: TermSet, name: str, recipe: Recipe) -> Path:
    """Stage one. All runs of a row start from the same encoder."""
    folder, snapshot = terms.path(f"{name}-post-trained"), terms.path(f"{name}-post-training.safetensors")
    if not folder.exists():
        checkpoint, texts = fetch(recipe.encoder), [example.text for example in terms.splits["train"]]
        model, tokenizer = load_encoder(checkpoint, with_heads=True).to(best_device()), read_tokenizer(checkpoint)
        post_train(model, tokenizer, terms.reviews, texts, recipe.post_training, snapshot, seed=0)
        with staged_folder(folder, marker="config.json", overwrite=False) as staged:
            model.save_pretrained(staged)
            tokenizer.save(str(staged / "tokenizer.json"))
        snapshot.unlink()
    return folder


def with_cnn(terms: TermSet, tagger: Path, seed: int) -> Path:
    """Stage three, on a finished tagger's encoder."""
    folder, snapshot = (tagger.with_name(tagger.name + ending) for ending in ("-cnn", "-cnn.safetensors"))
    if not folder.exists():
        checkpoint, device = fetch(str(tagger / ENCODER)), best_device()
        encoder, tokenizer = load_encoder(checkpoint, with_heads=False).to(device), read_tokenizer(checkpoint)
        train, dev = (
            read_words(encoder, tag_windows(terms.splits[split], tokenizer, device)) for split in ("train", "dev")
        )
        cnn = train_cnn(train, dev, terms.paper.cnn, snapshot, seed)
        with staged_folder(folder, marker=SETTINGS, overwrite=False) as staged:
            write_tagger(staged, encoder, tokenizer, cnn, {})
        snapshot.unlink(missing_ok=True)  # an early stop can come before the first one
    return folder


def finder(folder: Path) -> Finder:
    """The tagger as the base install runs it."""
    tagger = load_tagger(folder)
    return lambda examples: list(map(tuple, np.column_stack(tagger.spans([e.text for e in examples])).tolist()))


def _trained(terms: TermSet, name: str, recipe: Recipe, seed: int) -> Path:
    folder = terms.path(f"{name}-{seed}")
    if not folder.exists():
        train_tagger(terms.splits["train"], folder, dev=terms.splits["dev"], recipe=recipe, seed=seed)
    return folder
