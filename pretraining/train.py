"""Trains the readers that ship in the wheel. After a stop, the same command goes on where it was.

python pretraining/train.py TEACHING_DATA [large] [small] [multilingual] [wording]
"""

import argparse
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.numpy import save_file
from tokenizers import Tokenizer

import sources
import wording
from aspectra.components.reader.heads import prompt
from aspectra.components.reader.reader import WEIGHTS
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from exercises import Exercise, exercises
from loss import losses
from network import Network
from sources import Source

ROOT = Path(__file__).parents[1]
_BATCH_TOKENS = 340
_WARM_UP = 0.05
_SAVE_EVERY = 50  # steps


@dataclass(frozen=True, kw_only=True)
class Recipe:
    base: str
    frozen_layers: int
    rank: int
    rate: float
    passes: dict[str, float]  # over each kind of source


RECIPES = {
    "large": Recipe(
        base="sentence-transformers/all-mpnet-base-v2",
        frozen_layers=4,
        rank=16,
        rate=8e-4,
        passes={"lessons": 2, "examples": 0.8, "dmaste": 0.55, "cebab": 0.4, "tsa-md": 1},
    ),
    "small": Recipe(
        base="sentence-transformers/all-MiniLM-L6-v2",
        frozen_layers=0,
        rank=32,
        rate=1.5e-3,
        passes={"lessons": 2, "examples": 2, "dmaste": 0.8, "cebab": 0.6, "tsa-md": 1},
    ),
    "multilingual": Recipe(
        base="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        frozen_layers=2,
        rank=24,
        rate=1e-3,
        passes={"lessons": 1.3, "examples": 0.6, "dmaste": 0.3, "cebab": 0.3, "tsa-md": 1, "other languages": 3},
    ),
}


def train(name: str, data: Path, work: Path) -> None:
    recipe, checkpoint = RECIPES[name], work / f"{name}.pt"
    base = fetch(recipe.base)
    tokenizer = read_tokenizer(base)
    steps = _plan(recipe, data, tokenizer)
    torch.manual_seed(0)
    network = Network(base, recipe.frozen_layers, recipe.rank)
    groups = [
        {"params": [*network.down, *network.up], "lr": recipe.rate},
        {"params": [*network.heads.parameters(), network.scales], "lr": 1e-3},
        {"params": list(network.topics.parameters()), "lr": 1e-4},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    resumed = {"network": network, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        for key, state in torch.load(checkpoint).items():
            resumed[key].load_state_dict(state)
    else:
        with torch.no_grad():
            batches = ([line for one in batch for line in one.sentences] + prompts for batch, prompts in steps[:30])
            network.calibrate(torch.cat([network.states(sentences) for sentences in batches]))

    recent = defaultdict(list)
    for step in range(schedule.last_epoch, len(steps)):
        torch.manual_seed(step)
        found = losses(network, *steps[step])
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
            print(f"{name} {step + 1}/{len(steps)}: {means}", flush=True)
            recent.clear()
    about = {"base": base.name, "revision": base.revision, "sha256": fetch(base.folder).identity}
    save_file(network.arrays(), WEIGHTS / f"{name}.safetensors", about)


def _plan(recipe: Recipe, data: Path, tokenizer: Tokenizer) -> list[tuple[list[Exercise], list[list[int]]]]:
    """Every step's exercises, all from one source, with the prompts of its aspects."""
    others = sorted(path.name for path in sources.LESSONS.glob("??") if path.name != "en")
    kinds = {"lessons": sources.lessons("en"), "examples": [sources.examples("en")]}
    kinds |= {name: [sources.public(data, name)] for name in ("dmaste", "cebab", "tsa-md")}
    if "other languages" in recipe.passes:
        found = [one for language in others for one in [*sources.lessons(language), sources.examples(language)]]
        kinds["other languages"] = [source for source in found if source.texts]
    chance, timed = random.Random(0), []
    for kind, passes in recipe.passes.items():
        for source in kinds[kind]:
            whole = exercises(source, tokenizer)
            drawn = [one for _ in range(int(passes) + 1) for one in chance.sample(whole, len(whole))]
            batches: list[list[Exercise]] = [[]]
            for exercise in drawn[: round(passes * len(whole))]:
                if sum(map(len, batches[-1])) + len(exercise) / 2 > _BATCH_TOKENS and batches[-1]:
                    batches.append([])
                batches[-1].append(exercise)
            for number, batch in enumerate(batches):
                prompts = [tokenizer.encode(text).ids for text in _prompts(source, chance)]
                timed.append(((number + chance.random()) / len(batches), batch, prompts))
    return [(batch, prompts) for _, batch, prompts in sorted(timed, key=lambda step: step[0])]


def _prompts(source: Source, chance: random.Random) -> list[str]:
    """Users give few seeds or none, and names that mean nothing."""
    texts = []
    for name, seeds in source.aspects.items():
        kept = chance.sample(seeds, min(len(seeds), chance.choice([0, 2, 3, 4, 5, 5, 5, 5])))
        texts.append(prompt("" if len(kept) > 2 and chance.random() < 0.15 else name, kept))
    return texts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of dmaste, cebab and tsa-md")
    parser.add_argument("readers", nargs="*", default=[*RECIPES, "wording"])
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "readers", help="for checkpoints")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for reader in arguments.readers:
        wording.train(arguments.data) if reader == "wording" else train(reader, arguments.data, arguments.work)
