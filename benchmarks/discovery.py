"""How many labelled aspects `discover` finds among 15 proposals, beside NMF with as many topics."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from aspectra.advice.discovery import as_aspects, propose
from aspectra.base.options import FitOptions, InputOptions
from aspectra.base.tables import GENERAL
from aspectra.inputs.reviews import Reviews
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.text.segments import segment_texts
from labelled import Review, Task, jasen, semeval_2014, texts, units, unlabelled
from scoring import keyword_search, print_row

_PROPOSALS = 15
_LEAST_UNITS = 3  # a proposal with fewer labelled units finds nothing


def by_discover(task: Task, reviews: Sequence[str], scored: list[Review], seed: int) -> list[list[str]]:
    """For each labelled unit, the proposals one of whose seeds it holds."""
    profile = Reviews.open(reviews, InputOptions()).profile(sample_rows=SAMPLE_ROWS, seed=seed)
    proposals = propose(profile, FitOptions(seed=seed), _PROPOSALS)
    return keyword_search(replace(task, aspects=as_aspects(proposals)), scored)


def by_nmf(task: Task, reviews: Sequence[str], scored: list[Review], seed: int) -> list[list[str]]:
    """For each labelled unit, its strongest topic. The topics are learned from the tf-idf of all sentences."""
    words = TfidfVectorizer(stop_words="english", min_df=3)
    topics = NMF(_PROPOSALS, init="nndsvda", max_iter=400, random_state=seed)
    topics.fit(words.fit_transform(segment_texts(reviews, task.language, "sentence").texts))
    weights = topics.transform(words.transform([unit.text for unit in units(scored)]))
    return [[str(row.argmax())] if row.any() else [] for row in weights]


def found_aspects(proposals: list[list[str]], scored: list[Review]) -> set[str]:
    """A proposal finds the aspect that it has most often, if more than half of its labelled units have that."""
    sizes = Counter(name for own in proposals for name in own)
    found = set()
    for name, size in sizes.items():
        held = [unit for own, unit in zip(proposals, units(scored), strict=True) if name in own]
        [(aspect, count)] = Counter(aspect for unit in held for aspect in sorted(set(unit.aspects))).most_common(1)
        if size >= _LEAST_UNITS and count > size / 2:
            found.add(aspect)
    return found - {GENERAL}


def main(data: Path, samples: int) -> None:
    restaurants = semeval_2014(data)
    sets = [(restaurants, texts(restaurants.train)), (jasen(data, "laptop"), unlabelled(data, "laptops"))]
    print_row("set", "method", "aspects", "found, by sample", "mean", "missed at least once")
    for task, reviews in sets:
        names = {aspect.name for aspect in task.aspects} - {GENERAL}
        for label, method in (("discover", by_discover), ("NMF", by_nmf)):
            found = [found_aspects(method(task, reviews, task.test, seed), task.test) for seed in range(samples)]
            counts, missed = list(map(len, found)), ", ".join(sorted(names - set.intersection(*found)))
            print_row(task.name, label, len(names), ", ".join(map(str, counts)), float(np.mean(counts)), missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--samples", type=int, default=3, help="values of --seed to run with")
    main(**vars(parser.parse_args()))
