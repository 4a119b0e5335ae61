"""Runs the stages in turn, and writes the tagger's folder."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from safetensors.numpy import save
from tokenizers import Tokenizer
from torch import Tensor, nn

from aspectra.base import progress
from aspectra.base.folders import check_target, made_folder, staged_folder
from aspectra.base.notes import inform, warn
from aspectra.components.terms import bio
from aspectra.components.terms.spans import Example, Score, score
from aspectra.components.terms.tagger import ENCODER, SETTINGS, write_head
from aspectra.encoders.hub import WEIGHTS, Checkpoint, fetch
from aspectra.encoders.weights import read_architecture, read_tokenizer
from aspectra.errors import AspectraError
from aspectra.text.tokens import word_spans
from aspectra.training.terms.cnn import Labelled, train_cnn
from aspectra.training.terms.encoder import TaggedWindow, best_device, read_tokens, tag_windows
from aspectra.training.terms.finetune import fine_tune
from aspectra.training.terms.posttrain import post_train
from aspectra.training.terms.recipe import DEFAULT, Recipe
from aspectra.version import __version__

DEV_SHARE = 0.1
MAX_DEV_TEXTS = 150  # as in the paper
MAX_WORDS = 1_000_000  # each word's vector is held in memory, 3 kB for a base encoder
_READ_BATCH_SIZE = 32
_STAGES = ("post-training", "fine-tuning", "cnn")


def train_tagger(
    examples: Sequence[Example],
    folder: Path,
    *,
    dev: Sequence[Example] | None = None,
    reviews: Sequence[str] = (),
    recipe: Recipe = DEFAULT,
    seed: int = 0,
    overwrite: bool = False,
) -> Score:
    """Write a tagger into the folder, and return its score on the dev texts. The same call resumes a stopped one."""
    check_target(folder, marker=SETTINGS, overwrite=overwrite)
    _check_size([*examples, *(dev or ())])
    train, dev = (examples, dev) if dev else hold_out(examples, seed)
    checkpoint = fetch(recipe.encoder)
    read_architecture(checkpoint)  # refuses now what the base install could not run later
    tokenizer, device = read_tokenizer(checkpoint), best_device()
    train_windows, dev_windows = tag_windows(train, tokenizer, device), tag_windows(dev, tokenizer, device)
    if not any(window.tags.any() for window in train_windows) or not dev_windows:
        raise AspectraError("Too few labelled texts: training needs one with a term, and another to test on. Add more.")
    inform(f"Training {checkpoint.name} on {len(train):,} texts, with {len(dev):,} more as dev texts, on the {device}.")

    work = folder.resolve().with_name(folder.resolve().name + ".training")
    snapshots = _snapshot_paths(work, checkpoint, train, dev, reviews, recipe, seed)
    with made_folder(work):
        torch.manual_seed(seed)
        model = load_encoder(checkpoint, with_heads=bool(reviews)).to(device)
        if reviews:
            texts = [example.text for example in train]
            post_train(model, tokenizer, reviews, texts, recipe.post_training, snapshots[0], seed)
        encoder = model.base_model
        head: nn.Module = fine_tune(encoder, train_windows, recipe.fine_tuning, snapshots[1], seed)
        dev_words = read_words(encoder, dev_windows)
        if recipe.cnn.epochs:
            head = train_cnn(read_words(encoder, train_windows), dev_words, recipe.cnn, snapshots[2], seed)
        result = score(dev, find_terms(head, dev, dev_windows, dev_words))

        training = asdict(recipe) | {
            "post_training": asdict(recipe.post_training) | {"reviews": len(reviews)} if reviews else None,
            "revision": checkpoint.revision,
            "aspectra": __version__,
            "seed": seed,
            "texts": len(train),
            "dev": {"texts": len(dev), **asdict(result)},
        }
        with staged_folder(folder, marker=SETTINGS, overwrite=overwrite) as staged:
            write_tagger(staged, encoder, tokenizer, head, training)
        for stage in _STAGES:
            for snapshot in work.glob(f"{stage}-{'[0-9a-f]' * 16}.*"):
                snapshot.unlink()
    with suppress(OSError):  # it stays if it holds something else
        work.rmdir()
    return result


def hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Split into training and dev examples. A text that occurs twice stays on one side."""
    texts = list(dict.fromkeys(example.text for example in examples))
    n_dev = min(MAX_DEV_TEXTS, max(1, round(DEV_SHARE * len(texts))))
    held = {texts[index] for index in np.random.default_rng(seed).permutation(len(texts))[:n_dev]}
    return [e for e in examples if e.text not in held], [e for e in examples if e.text in held]


def write_tagger(folder: Path, encoder: Any, tokenizer: Tokenizer, head: nn.Module, training: dict[str, Any]) -> None:
    def arrays(module: nn.Module, prefix: str = "") -> dict[str, Any]:
        return {name: tensor.cpu().contiguous().numpy() for name, tensor in module.state_dict(prefix=prefix).items()}

    (folder / ENCODER).mkdir(parents=True)
    encoder.config.to_json_file(folder / ENCODER / "config.json")
    tokenizer.save(str(folder / ENCODER / "tokenizer.json"), pretty=False)
    # Not save_file, whose files only their owner may read.
    (folder / ENCODER / WEIGHTS).write_bytes(save(arrays(encoder), metadata={"format": "pt"}))
    if isinstance(head, nn.Linear):
        write_head(folder, "linear", arrays(head, "output."), training)
    else:
        write_head(folder, "cnn", arrays(head), training)


def _check_size(examples: Sequence[Example]) -> None:
    n_words = 0
    for example in examples:
        n_words += len(word_spans(example.text))
        if n_words > MAX_WORDS:
            raise AspectraError(f"The labelled texts have over {MAX_WORDS:,} words. Train on a part of them.")


def load_encoder(checkpoint: Checkpoint, with_heads: bool) -> Any:
    """The encoder, with its pre-training heads if asked."""
    log: Any = transformers.logging
    verbosity = log.get_verbosity()
    log.set_verbosity_error()  # it lists every head that it leaves out
    log.disable_progress_bar()
    kind: Any = transformers.AutoModelForPreTraining if with_heads else transformers.AutoModel
    try:
        model, report = kind.from_pretrained(checkpoint.folder, dtype=torch.float32, output_loading_info=True)
    except (OSError, SafetensorError) as error:
        raise checkpoint.damaged(WEIGHTS, error) from error
    finally:
        log.set_verbosity(verbosity)
    if with_heads and report["missing_keys"]:
        warn(
            f"{checkpoint.name} comes without its pre-training heads, so post-training must first learn new ones. "
            "Give it many --post-steps, or name another --encoder."
        )
    return model


def _snapshot_paths(
    work: Path,
    checkpoint: Checkpoint,
    train: Sequence[Example],
    dev: Sequence[Example],
    reviews: Sequence[str],
    recipe: Recipe,
    seed: int,
) -> list[Path]:
    """A file for each stage, named after all that it and the earlier ones depend on: no other run can resume it."""
    weights = checkpoint.revision or (checkpoint.folder / WEIGHTS).stat().st_mtime_ns
    causes: list[list[object]] = [
        [__version__, checkpoint.name, weights, seed, asdict(recipe.post_training), *reviews, *(e.text for e in train)],
        [asdict(recipe.fine_tuning), *(example.spans for example in train)],
        [asdict(recipe.cnn), *map(asdict, dev)],
    ]
    digest, paths = hashlib.sha256(), []
    for stage, own_causes in zip(_STAGES, causes, strict=True):
        for cause in own_causes:
            digest.update(json.dumps(cause).encode())
        paths.append(work / f"{stage}-{digest.hexdigest()[:16]}.safetensors")
    return paths


def read_words(encoder: Any, windows: Sequence[TaggedWindow]) -> Labelled:
    """Each window's word vectors, without dropout, and their tags."""
    encoder.eval()
    words = []
    with torch.no_grad(), progress.step("Reading the examples", len(windows)) as advance:
        for start in range(0, len(windows), _READ_BATCH_SIZE):
            batch = windows[start : start + _READ_BATCH_SIZE]
            outputs = read_tokens(encoder, batch)
            words += [(window.pooling @ tokens, window.tags) for window, tokens in zip(batch, outputs, strict=True)]
            advance(len(batch))
    return words


def find_terms(
    head: nn.Module, examples: Sequence[Example], windows: Sequence[TaggedWindow], words: Labelled
) -> list[tuple[int, int, int]]:
    """The (example, start, end) of the terms that the head finds under torch."""
    with torch.no_grad():
        rows: list[Tensor] = [
            head(vectors if isinstance(head, nn.Linear) else [vectors])[window.window.own]
            for window, (vectors, _) in zip(windows, words, strict=True)
        ]
    offsets = [word_spans(example.text) for example in examples]
    logits = torch.split(torch.cat(rows).cpu(), [len(own) for own in offsets])
    return [(index, *span) for index, own in enumerate(offsets) for span in bio.decode(own, logits[index].numpy())]
