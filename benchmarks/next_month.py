"""Fits a model on a random half of a coded export. Is the other half counted alike, and are new problems proposed?"""

import argparse
import random
from collections import Counter
from pathlib import Path

import polars as pl
import yaml

import aspectra
from aspectra.advice.discovery import propose
from aspectra.base.options import FitOptions, InputOptions
from aspectra.inputs.reviews import Reviews
from aspectra.model.sampling import SAMPLE_ROWS
from reasons import SETS, load
from scoring import print_row

PLANTED = yaml.safe_load(Path(__file__).with_name("planted_problems.yaml").read_text("utf-8"))


def explained(result: aspectra.Result) -> str:
    """The share of the complaining clauses that have a reason."""
    clauses = result.mentions.filter(sentiment="negative").group_by("row", "start")
    return f"{clauses.agg(pl.col('reason').is_not_null().any())['reason'].mean():.1%}"


def proposed(model: aspectra.Model, texts: list[str], planted: dict[str, list[str]]) -> str:
    """A problem is found if most of some proposal's clauses tell it."""
    problems = [name for name, tellings in planted.items() for _ in tellings] + [None] * len(texts)
    new = model.analyze([*(one for tellings in planted.values() for one in tellings), *texts])._applied.report()
    found = set()
    for one in new.new_reasons:
        [(problem, count)] = Counter(problems[row] for row, *_ in one["mentions"]).most_common(1)
        found |= {problem} if problem and 2 * count > len(one["mentions"]) else set()
    return f"{len(found)} of {len(planted)}, among {len(new.new_reasons)} proposals"


def main(data: Path, sets: list[str], engine: str) -> None:
    print_row("set", "with a reason: fitted half", "unseen half", "planted problems proposed")
    for name in sets:
        texts = load(data, name).texts
        random.Random(0).shuffle(texts)
        fitted, unseen = texts[::2], texts[1::2]
        profile = Reviews.open(fitted, InputOptions()).profile(sample_rows=SAMPLE_ROWS)
        model = aspectra.fit(fitted, {one.name: one.entry for one in propose(profile, FitOptions())}, engine=engine)
        found = proposed(model, unseen, PLANTED[name]) if name in PLANTED else ""
        print_row(name, explained(model.analyze(fitted)), explained(model.analyze(unseen)), found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--engine", default="auto")
    main(**vars(parser.parse_args()))
