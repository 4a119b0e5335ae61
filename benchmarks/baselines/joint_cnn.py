"""BERT-PT-CNN: the CNN learns together with the encoder under it, where CFF-CNN trains one after the other."""

import math
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from aspectra.base.folders import staged_folder
from aspectra.components.terms.tagger import SETTINGS
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from aspectra.training.terms.cnn import Cnn
from aspectra.training.terms.encoder import best_device, read_tokens, tag_windows
from aspectra.training.terms.finetune import WEIGHT_DECAY
from aspectra.training.terms.snapshot import Stage
from aspectra.training.terms.train import load_encoder, write_tagger
from cff_sets import TermSet

_CNN_RATE = 1e-3  # the paper gives none. Its 1e-4 is for 200 epochs, and here there are four.


def joint_cnn(terms: TermSet, start: Path, seed: int) -> Path:
    """A tagger's folder."""
    folder, snapshot = terms.path(f"joint-cnn-{seed}"), terms.path(f"joint-cnn-{seed}.safetensors")
    if folder.exists():
        return folder
    checkpoint, device, settings = fetch(str(start)), best_device(), terms.paper.fine_tuning
    torch.manual_seed(seed)
    encoder, tokenizer = load_encoder(checkpoint, with_heads=False).to(device).train(), read_tokenizer(checkpoint)
    cnn, windows = Cnn(encoder.config.hidden_size).to(device), tag_windows(terms.splits["train"], tokenizer, device)
    groups = [
        {"params": [weight], "lr": rate, "weight_decay": WEIGHT_DECAY if weight.ndim > 1 else 0.0}
        for module, rate in ((encoder, settings.learning_rate), (cnn, _CNN_RATE))
        for weight in module.parameters()
    ]
    stage = Stage(snapshot, torch.optim.AdamW(groups, fused=True), seed)
    per_epoch = math.ceil(len(windows) / settings.batch_size)
    total = settings.epochs * per_epoch
    for step in stage.steps("Training encoder and CNN", total):
        epoch, number = divmod(step, per_epoch)
        order = np.random.default_rng([seed, epoch]).permutation(len(windows))
        batch = [windows[index] for index in np.array_split(order, per_epoch)[number]]
        tokens = read_tokens(encoder, batch)
        logits = cnn([window.pooling @ own for window, own in zip(batch, tokens, strict=True)])
        loss = cross_entropy(logits, torch.cat([window.tags for window in batch]))
        stage.descend([loss])
    with staged_folder(folder, marker=SETTINGS, overwrite=False) as staged:
        write_tagger(staged, encoder, tokenizer, cnn, {})
    snapshot.unlink()
    return folder
