"""The CFF-CNN paper's two sets, with its splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from aspectra.components.terms.spans import Example, Score, read_examples, score
from aspectra.encoders.encoder import ENGLISH
from aspectra.training.terms.recipe import DEFAULT, PAPER, PostTraining, Recipe
from labelled import unlabelled

SETS = {  # folder, training file, dev ids, test file
    "laptops": ("semeval2014", "Laptop_Train_v2.xml", "laptop_dev_ids.txt", "Laptops_Test_Gold.xml"),
    "restaurants": ("semeval2016", "en_restaurants_train.xml", "en_restaurants_dev_ids.txt", "en_restaurants_test.xml"),
}
_RESAMPLES = 2000
_AFFORDABLE = replace(PAPER, post_training=replace(PAPER.post_training, steps=200))
# An eighth of BERT's work and short stretches of text, so that ten times the steps can be paid for. It comes without
# its pre-training heads, which take a higher rate to learn.
_SMALL = Recipe(encoder=ENGLISH, post_training=PostTraining(max_tokens=64, learning_rate=1e-4))

Found = list[tuple[int, int, int]]  # the example, start and end of each term


@dataclass(frozen=True)
class TermSet:
    data: Path
    work: Path
    name: str
    paper: Recipe = _AFFORDABLE  # the paper's own post-training would take days
    small: Recipe = _SMALL
    default: Recipe = DEFAULT

    @cached_property
    def splits(self) -> dict[str, list[Example]]:
        folder, train, dev_ids, test = SETS[self.name]
        examples = read_examples(self.data / folder / train)
        held = set((self.data / folder / dev_ids).read_text().split())
        return {
            "train": [example for example in examples if example.id not in held],
            "dev": [example for example in examples if example.id in held],
            "test": read_examples(self.data / folder / test),
        }

    @cached_property
    def reviews(self) -> list[str]:
        return unlabelled(self.data, self.name)

    def path(self, of: str) -> Path:
        self.work.mkdir(parents=True, exist_ok=True)
        return self.work / f"{self.name}-{of}"


def figures(examples: Sequence[Example], found: Found) -> dict[str, float]:
    """`low` and `high` bound the 95% interval of F1 from resampling sentences, without the spread between runs."""
    each = [score([example], [(0, *t[1:]) for t in found if t[0] == index]) for index, example in enumerate(examples)]
    counts = np.array([(one.correct, one.found, one.marked) for one in each])
    draws = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    low, high = np.percentile([Score(*counts[draw].sum(axis=0)).f1 for draw in draws], [2.5, 97.5])
    whole = score(examples, found)
    shares = {"f1": whole.f1, "precision": whole.precision, "recall": whole.recall, "low": low, "high": high}
    return {name: round(100 * float(share), 2) for name, share in shares.items()}
