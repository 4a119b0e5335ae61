"""Aspect detection with the defaults and no labels."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from aspectra.base.aspects import Aspect
from aspectra.base.options import InputOptions
from aspectra.inputs.reviews import Reviews
from aspectra.model.sampling import SAMPLE_ROWS
from labelled import OPOSUM_DOMAINS, Review, Task, mams, oposum, semeval_2014
from scoring import arguments, fit, found_aspects, keyword_search, micro_f1, print_row

_DRAWS = 3


def typed_sets(data: Path) -> dict[str, list[Task]]:
    return {
        "SemEval-2014 restaurants": [semeval_2014(data)],
        "MAMS": [mams(data)],
        "OPOSUM, mean of six": [oposum(data, domain, typed=True) for domain in OPOSUM_DOMAINS],
    }


def detect(task: Task, scored: list[Review]) -> list[list[str]]:
    return found_aspects(fit(task), scored)


def both_f1(tasks: list[Task], split: str) -> tuple[float, float]:
    """Of keyword search and of aspectra."""
    scores = [
        [micro_f1(method(task, getattr(task, split)), getattr(task, split)) for method in (keyword_search, detect)]
        for task in tasks
    ]
    keywords, ours = np.mean(scores, axis=0)
    return float(keywords), float(ours)


def typed(data: Path, split: str) -> None:
    print_row("micro-F1", "keyword search", "aspectra", "gain")
    for name, tasks in typed_sets(data).items():
        keywords, ours = both_f1(tasks, split)
        print_row(name, keywords, ours, ours - keywords)


def seed_counts(data: Path, split: str) -> None:
    """Fewer seeds are drawn from the five; a wrong one is drawn from another aspect's, which keeps it too."""

    def fewer(count: int, aspects: tuple[Aspect, ...], draw: random.Random) -> tuple[Aspect, ...]:
        return tuple(replace(aspect, seeds=tuple(draw.sample(aspect.seeds, count))) for aspect in aspects)

    def one_wrong(aspects: tuple[Aspect, ...], draw: random.Random) -> tuple[Aspect, ...]:
        every = sorted({seed for aspect in aspects for seed in aspect.seeds})
        return tuple(
            replace(aspect, seeds=(*aspect.seeds, draw.choice([seed for seed in every if seed not in aspect.seeds])))
            for aspect in aspects
        )

    changes = {"1": lambda *given: fewer(1, *given), "3": lambda *given: fewer(3, *given), "5 and 1 wrong": one_wrong}
    print_row("seeds an aspect", "set", "keyword search", "aspectra")
    for label, change in changes.items():
        for name, tasks in typed_sets(data).items():
            draws = range(_DRAWS // len(tasks) or 1)
            changed = [replace(task, aspects=change(task.aspects, random.Random(n))) for task in tasks for n in draws]
            print_row(label, name, *both_f1(changed, split))


def review_counts(data: Path, split: str) -> None:
    """The model is fitted on other text than it is scored on. Of the whole file, `fit` reads only its sample."""
    task, path = semeval_2014(data), data / "unlabelled/restaurants.jsonl.gz"
    shuffled = Reviews.open(path, InputOptions()).profile(sample_rows=SAMPLE_ROWS).sample["text"].to_list()
    print_row("unlabelled reviews", "micro-F1")
    for label, reviews in (("100", shuffled[:100]), ("1,000", shuffled[:1000]), ("all 53,546", path)):
        model = fit(task, reviews, sentiment_model="none", engine="encoder")
        print_row(label, micro_f1(found_aspects(model, getattr(task, split)), getattr(task, split)))


if __name__ == "__main__":
    tables = {"typed": typed, "seeds": seed_counts, "sizes": review_counts}
    parser = arguments(__doc__, *tables)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    given = parser.parse_args()
    tables[given.part](given.data, given.split)
