"""The large reader as an encoder for the default recipe to start from. It has already learned to mark terms."""

from pathlib import Path

import torch
from safetensors.torch import load

from aspectra.base.folders import staged_folder
from aspectra.components.reader.reader import open_reader
from aspectra.encoders.weights import bert_name, read_tokenizer
from aspectra.training.terms.encoder import layers_of
from aspectra.training.terms.train import load_encoder


def reader_as_encoder(folder: Path) -> Path:
    """A checkpoint of the reader's base, with the adapters added into its weights."""
    if folder.exists():
        return folder
    reader = open_reader("large")
    encoder, adapters = load_encoder(reader.base, with_heads=False), load(reader.adapters)
    with torch.no_grad():
        for name, weight in encoder.named_parameters():
            if f"{(layer := bert_name(name).removesuffix('.weight'))}.up" in adapters:
                weight += adapters[f"{layer}.up"].float() @ adapters[f"{layer}.down"].float()
        # A sentence encoder's states are small. At the usual size, the recipe's learning rate suits the new head.
        last = layers_of(encoder)[-1].get_submodule("output.LayerNorm")
        size = last.weight.square().mean().sqrt()
        last.weight /= size
        last.bias /= size
    with staged_folder(folder, marker="config.json", overwrite=False) as staged:
        encoder.save_pretrained(staged)
        read_tokenizer(reader.base).save(str(staged / "tokenizer.json"))
    return folder
