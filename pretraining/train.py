"""Trains the readers that ship in the wheel. After a stop, the same command goes on where it was.

python pretraining/train.py TEACHING_DATA [large] [small] [multilingual] [wording]
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import wording
from aspectra.components.reader.reader import WEIGHTS
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from loss import losses
from network import Network
from shrinking import shrunk
from steps import plan

ROOT = Path(__file__).parents[1]
_WARM_UP = 0.05
_SAVE_EVERY = 50  # steps


@dataclass(frozen=True, kw_only=True)
class Recipe:
    base: str
    frozen_layers: int
    rank: int
    rate: float
    rounds: tuple[dict[str, float], ...]  # the passes over each kind of source. Later rounds have half the rate
    shipped: tuple[int, ...] = (-1,)  # the rounds whose weights are averaged, which errs less than the last alone
    is_pruned: bool = False
    likeness: float | None = None  # a factor on its cosines with reasons, if they are higher than an English reader's


RECIPES = {
    "large": Recipe(
        base="sentence-transformers/all-mpnet-base-v2",
        frozen_layers=4,
        rank=16,
        rate=8e-4,
        rounds=(
            {"lessons": 2, "examples": 0.8, "dmaste": 0.55, "cebab": 0.4, "tsa-md": 1},
            {"coded": 0.8, "problems": 1, "lessons": 0.3, "hard lessons": 1.5, "dmaste": 0.07},
            {"coded": 1, "problems": 0.7, "lessons": 0.4, "hard lessons": 0.7, "dmaste": 0.12, "cebab": 0.15},
            {"coded": 0.9, "problems": 0.4, "lessons": 0.6, "hard lessons": 0.5, "dmaste": 0.15, "cebab": 0.25},
            {"coded": 0.3, "problems": 0.15, "lessons": 0.15, "hard lessons": 2, "dmaste": 0.04},
        ),
        shipped=(2, 4, 4),
        is_pruned=True,
    ),
    "small": Recipe(
        base="sentence-transformers/all-MiniLM-L6-v2",
        frozen_layers=0,
        rank=32,
        rate=1.5e-3,
        rounds=(
            {"lessons": 2, "examples": 2, "dmaste": 0.8, "cebab": 0.6, "tsa-md": 1},
            {"coded": 1, "problems": 1.5, "lessons": 0.4, "hard lessons": 2, "dmaste": 0.1},
            {"coded": 1.3, "problems": 1, "lessons": 0.7, "hard lessons": 2, "dmaste": 0.25, "cebab": 0.3},
        ),
    ),
    "multilingual": Recipe(
        base="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        frozen_layers=2,
        rank=24,
        rate=1e-3,
        rounds=(
            {"lessons": 1.3, "examples": 0.6, "dmaste": 0.3, "cebab": 0.3, "tsa-md": 1, "other languages": 3},
            {"coded": 0.6, "problems": 1, "lessons": 0.15, "hard lessons": 1, "dmaste": 0.04}
            | {"other languages": 0.5, "other problems": 3},
            {"coded": 0.8, "problems": 1, "lessons": 0.2, "hard lessons": 1, "dmaste": 0.06}
            | {"other languages": 0.7, "other problems": 3},
            # Problems are all complaints, and would leave it taking any other language for one.
            {"coded": 0.15, "problems": 0.1, "examples": 0.15, "other languages": 1.5, "other problems": 0.7},
        ),
        shipped=(0, 3, 3),
        likeness=0.9,  # chosen on the coded German export
    ),
}


def train(name: str, data: Path, work: Path) -> None:
    results = [work / f"{name}-{number + 1}.safetensors" for number in range(len(RECIPES[name].rounds))]
    for number, (start, result) in enumerate(pairwise([None, *results])):
        if not result.exists():
            _round(RECIPES[name], number, data, start, result)
    rounds = [load_file(results[number]) for number in RECIPES[name].shipped]
    mean = {
        key: np.mean([one[key] for one in rounds], 0, np.float32).astype(own.dtype) for key, own in rounds[0].items()
    }
    if likeness := RECIPES[name].likeness:
        mean["likeness"] = np.float32([likeness])
    if RECIPES[name].is_pruned:
        mean = shrunk(fetch(RECIPES[name].base), mean, data, work)
    with safe_open(results[-1], "numpy") as file:
        save_file(mean, WEIGHTS / f"{name}.safetensors", file.metadata())


def _round(recipe: Recipe, number: int, data: Path, start: Path | None, result: Path) -> None:
    base, share, checkpoint = fetch(recipe.base), 0.5 if start else 1.0, result.with_suffix(".pt")
    steps = plan(recipe.rounds[number], data, read_tokenizer(base), seed=max(number - 1, 0))
    print(f"{checkpoint.stem}: {sum(len(text) for step in steps for text in step.sentences):,} tokens", flush=True)
    torch.manual_seed(0)
    network = Network(base, recipe.frozen_layers, recipe.rank)
    groups = [
        {"params": [*network.down, *network.up], "lr": recipe.rate},
        {"params": [*network.heads.parameters(), network.scales], "lr": 1e-3},
        {"params": list(network.topics.parameters()), "lr": 1e-4},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: share * min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    resumed = {"network": network, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        for key, state in torch.load(checkpoint).items():
            resumed[key].load_state_dict(state)
    else:
        with torch.no_grad():
            network.calibrate(torch.cat([network.states(step.sentences) for step in steps[: 3 if start else 30]]))
        if start:
            network.take(load_file(start), with_gist="coded" in recipe.rounds[number - 1])

    recent = defaultdict(list)
    for step in range(schedule.last_epoch, len(steps)):
        torch.manual_seed(step)
        found = losses(network, steps[step])
        sum(found.values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        for key, loss in found.items():
            recent[key].append(loss.item())
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == len(steps):
            torch.save({key: part.state_dict() for key, part in resumed.items()}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            means = ", ".join(f"{key} {sum(values) / len(values):.3f}" for key, values in sorted(recent.items()))
            print(f"{checkpoint.stem} {step + 1}/{len(steps)}: {means}", flush=True)
            recent.clear()
    about = {"base": base.name, "revision": base.revision, "sha256": fetch(base.folder).identity}
    save_file(network.arrays(), result, about)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public sets")
    parser.add_argument("readers", nargs="*", default=[*RECIPES, "wording"])
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "readers", help="for checkpoints")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for reader in arguments.readers:
        wording.train(arguments.data) if reader == "wording" else train(reader, arguments.data, arguments.work)
