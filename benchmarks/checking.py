"""Checks the coded problems of six exports by yes-or-no answers, and fits the allowances in reasons' shares.

It reads the outputs that `reasons.py DATA draft list --keep RUNS` left. Only the coded reviews are scored, and their
coding gives the answers.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from aspectra.base.answers import Answers
from aspectra.base.arrays import Mask
from aspectra.base.chance import Floats
from aspectra.base.estimates import ALLOWANCE, PERSON, Population, as_read, corrected
from aspectra.base.reasons import Reason
from aspectra.jobs.index import read_index
from aspectra.outputs import read_output
from ranges import print_allowance
from reasons import SETS, Coded, found_rows, load, partners
from scoring import print_row

COUNTS, DRAWS = (0, 20, 40, 80), 20
Reading = tuple[Floats, Mask, Mask]  # each coded review's probability, whether it is counted, and whether it is coded


def readings(coded: Coded, folder: Path) -> dict[str, Reading]:
    """Of each problem, asked by its statement."""
    index, rows, read = read_index(folder), pl.DataFrame({"row": coded.rows}), {}
    for statement, own in coded.problems.items():
        told = rows.join(index.tell(Reason(statement)), on="row", how="left", maintain_order="left")
        probabilities, found = told["probability"].fill_null(0).cast(pl.Float64), told["found"].fill_null(False)
        read[statement] = probabilities.to_numpy(), found.to_numpy(), np.isin(coded.rows, list(own))
    return read


def diluted(reading: Reading) -> Reading:
    """As in a larger, happier export: each review twice, among four times as many that complain of nothing."""
    probabilities, found, truth = (np.pad(np.tile(one, 2), (0, 8 * len(one))) for one in reading)
    return probabilities, found, truth


def drafted(coded: Coded, folder: Path) -> list[tuple[Mask, Mask]]:
    """The reviews of each drafted reason that has a partner among the problems, and those of the partner."""
    found = found_rows(pl.concat(part.mentions for part in read_output(folder).parts()))
    found = {name: rows & set(coded.rows) for name, rows in found.items()}
    pairs = partners(coded, found, by_name=False).items()
    return [(np.isin(coded.rows, [*found[name]]), np.isin(coded.rows, [*coded.problems[own]])) for own, name in pairs]


def checked(reading: Reading, allowance: str, count: int) -> Floats:
    """After so many answers: the mean error and the range's width, in reviews, and how often it holds."""
    (probabilities, found, truth), results = reading, []
    population = Population(size := len(truth), found.sum(), (~found).sum())
    for seed in range(DRAWS if count else 1):
        answers = Answers.drawn("", np.arange(size), probabilities, seed=seed)
        answers.given[PERSON].update((row, truth[row]) for row in answers.rows[:count].tolist())
        figure = corrected(population, answers.sample(found[answers.rows], np.ones(len(answers.rows))), size)
        figure = (figure or as_read(found.mean(), size, ALLOWANCE[allowance])).times(size)
        value, low, high = map(round, (figure.value, figure.low, figure.high))
        results.append((abs(value - truth.sum()), high - low, low <= truth.sum() <= high))
    return np.mean(results, axis=0)


def print_checks(title: str, allowance: str, sets: dict[str, list[Reading]]) -> None:
    """Errors and widths are in per cent of the coded counts."""
    print_row(title, *(f"{count} answers: error / width / held" for count in COUNTS))
    tables = {}
    for name, problems in sets.items():
        coded = sum(truth.sum() for _, _, truth in problems)
        sums = [np.sum([checked(one, allowance, count) for one in problems], axis=0) for count in COUNTS]
        tables[name] = 100 * np.array(sums) / [coded, coded, len(problems)]
    for name, table in (*tables.items(), ("mean", np.mean([*tables.values()], axis=0))):
        print_row(name, *("{:.1f} / {:.0f} / {:.0f}".format(*figures) for figures in table))


def main(data: Path, runs: Path) -> None:
    sets = {name: load(data, name) for name in SETS}
    for allowance, run in (("question", "draft"), ("reason", "list")):
        read = {name: readings(coded, runs / f"{name}-{run}") for name, coded in sets.items()}
        largest = {name: [read[name][one] for one in sets[name].largest] for name in SETS}
        print_checks(allowance, allowance, largest)
        print_checks(f"{allowance}, diluted", allowance, {name: [*map(diluted, largest[name])] for name in SETS})
        print_allowance(allowance, {name: [one[1:] for one in read[name].values()] for name in SETS})
    print_allowance("draft", {name: drafted(coded, runs / f"{name}-draft") for name, coded in sets.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("runs", type=Path, help="the folder of outputs")
    main(**vars(parser.parse_args()))
