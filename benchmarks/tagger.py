"""Exact-span F1 of trained term taggers on SemEval-2014 laptops and SemEval-2016 restaurants.

    python benchmarks/tagger.py DATA WORK [--recipe three-stages] [--only laptops] [--split dev] [--seed 1]

docs/benchmarks.md says what DATA holds.
Taggers are kept in WORK: a stopped run goes on, and a finished one is only scored.
"""

import argparse
import logging
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from aspectra.inputs import open_reviews, survey
from aspectra.terms.spans import Example, Score, read_examples, score
from aspectra.terms.tagger import SETTINGS, load_tagger
from aspectra.training.terms.recipe import DEFAULT, PAPER, CnnTraining, PostTraining

SETS = {  # folder, training file, dev ids, test file
    "laptops": ("semeval2014", "Laptop_Train_v2.xml", "laptop_dev_ids.txt", "Laptops_Test_Gold.xml"),
    "restaurants": ("semeval2016", "en_restaurants_train.xml", "en_restaurants_dev_ids.txt", "en_restaurants_test.xml"),
}
RECIPES = {
    "default": DEFAULT,
    "small": replace(DEFAULT, encoder="sentence-transformers/all-MiniLM-L6-v2"),
    # The paper's method at a size that two cores can run.
    "three-stages": replace(
        PAPER,
        encoder="sentence-transformers/all-MiniLM-L6-v2",
        post_training=PostTraining(steps=20),
        cnn=CnnTraining(epochs=10),
    ),
    "paper": PAPER,
}
POST_TRAINED = ("three-stages", "paper")
RESAMPLES = 2000


def read_splits(data: Path, name: str) -> dict[str, list[Example]]:
    folder, train, dev_ids, test = SETS[name]
    examples = read_examples(data / folder / train)
    held = set((data / folder / dev_ids).read_text().split())
    return {
        "train": [example for example in examples if example.id not in held],
        "dev": [example for example in examples if example.id in held],
        "test": read_examples(data / folder / test),
    }


def read_unlabelled(data: Path, name: str) -> list[str]:
    sample = survey(open_reviews(data / "unlabelled" / f"{name}.jsonl.gz"), text="text", sample_rows=100_000).sample
    return sample["text"].drop_nulls().to_list()


def interval(examples: list[Example], found: list[tuple[int, int, int]]) -> tuple[float, float]:
    """The 95% interval of F1 from resampling sentences. It leaves out the spread between training runs."""
    each = [score([example], [(0, *t[1:]) for t in found if t[0] == index]) for index, example in enumerate(examples)]
    counts = np.array([(one.correct, one.found, one.marked) for one in each])
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    low, high = np.percentile([Score(*counts[draw].sum(axis=0)).f1 for draw in draws], [2.5, 97.5])
    return low, high


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipe", choices=RECIPES, default="default")
    parser.add_argument("--only", choices=SETS)
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="choose settings on dev")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectra").setLevel(logging.INFO)

    for name in [arguments.only] if arguments.only else SETS:
        splits = read_splits(arguments.data, name)
        folder = arguments.work / f"{name}-{arguments.recipe}-{arguments.seed}"
        if not (folder / SETTINGS).exists():
            from aspectra.training.terms.train import train_tagger  # scoring alone needs no torch

            reviews = read_unlabelled(arguments.data, name) if arguments.recipe in POST_TRAINED else []
            recipe, started = RECIPES[arguments.recipe], time.process_time()
            train_tagger(
                splits["train"], folder, dev=splits["dev"], reviews=reviews, recipe=recipe, seed=arguments.seed
            )
            print(f"{folder.name}: this run trained for {time.process_time() - started:,.0f} CPU seconds", flush=True)

        examples, tagger = splits[arguments.split], load_tagger(folder)
        started = time.process_time()
        found = list(map(tuple, np.column_stack(tagger.spans([example.text for example in examples])).tolist()))
        rate = len(examples) / (time.process_time() - started)
        result, (low, high) = score(examples, found), interval(examples, found)
        print(
            f"{folder.name}, {arguments.split} ({len(examples)} sentences, {result.marked} terms): "
            f"F1 {100 * result.f1:.2f} ({100 * low:.1f} to {100 * high:.1f}), precision {100 * result.precision:.1f}, "
            f"recall {100 * result.recall:.1f}; {rate:.0f} sentences a CPU second",
            flush=True,
        )


if __name__ == "__main__":
    main()
