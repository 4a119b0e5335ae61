"""Specific problems against a large model's coding of six real exports. See docs/benchmarks.md."""

import argparse
import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl

from aspectra.base.options import FitOptions, InputOptions
from aspectra.base.reasons import Reason, read_reasons
from aspectra.inputs.reviews import Reviews
from aspectra.jobs import analysis
from aspectra.jobs.asking import Question, Searchable
from aspectra.outputs import read_output
from aspectra.report.statistics.selection import View
from scoring import print_row

SETS = ("bank", "employer", "german", "laptops", "lounges", "restaurants")
STEPS = ("draft", "ask", "list", "statements", "labels")
Rows = Mapping[str, set[int]]  # the reviews of each statement


@dataclass(frozen=True)
class Coded:
    texts: list[str]
    rows: list[int]  # those that were coded
    problems: dict[str, set[int]]
    reasons: tuple[Reason, ...]

    @property
    def largest(self) -> list[str]:
        return sorted(self.problems, key=lambda statement: (-len(self.problems[statement]), statement))[:10]

    def only(self, rows: list[int]) -> "Coded":
        return Coded(self.texts, rows, {name: own & set(rows) for name, own in self.problems.items()}, self.reasons)


def load(data: Path, name: str, *, coded_only: bool = False) -> Coded:
    with gzip.open(data / f"coded/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        reviews = [one for one in map(json.loads, lines) if one["problems"] is not None or not coded_only]
    reasons = read_reasons(data / f"coded/{name}.yaml")
    problems: dict[str, set[int]] = {reason.statement: set() for reason in reasons}
    for row, review in enumerate(reviews):
        for problem in review["problems"] or ():
            if problem["recurs"]:
                problems[problem["problem"]].add(row)
    rows = [row for row, review in enumerate(reviews) if review["problems"] is not None]
    return Coded([review["text"] for review in reviews], rows, problems, reasons)


def found_rows(mentions: pl.DataFrame) -> dict[str, set[int]]:
    told = mentions.filter((pl.col("sentiment") != "positive") | pl.col("intent").eq_missing("request"))
    return {name: set(rows) for name, rows in told.drop_nulls("reason").group_by("reason").agg("row").iter_rows()}


def partners(coded: Coded, found: Rows, *, by_name: bool) -> dict[str, str]:
    """The reason of each problem. Unless `by_name`, they are paired one to one, the best pair first."""
    partner: dict[str, str] = {}
    pairs = [
        (2 * len(rows & own) / (len(rows) + len(own)), problem, name)
        for name, rows in found.items()
        for problem, own in coded.problems.items()
        if (name == problem and rows if by_name else rows & own)
    ]
    for _, problem, name in sorted(pairs, reverse=True):
        if problem not in partner and name not in partner.values():
            partner[problem] = name
    return partner


def figures(coded: Coded, found: Rows, *, by_name: bool) -> tuple[float, float]:
    """F1 and the count error."""
    found = {name: rows & set(coded.rows) for name, rows in found.items()}
    partner = partners(coded, found, by_name=by_name)
    right = sum(len(found[name] & coded.problems[problem]) for problem, name in partner.items())
    gaps = sum(abs(len(found.get(partner.get(one, ""), ())) - len(coded.problems[one])) for one in coded.largest)
    pairs_in_all = sum(map(len, [*found.values(), *coded.problems.values()]))
    return 200 * right / pairs_in_all, 100 * gaps / sum(len(coded.problems[one]) for one in coded.largest)


def analyze(texts: list[str], folder: Path, **options: Any) -> pl.DataFrame:
    """The mentions of a run without an aspects file."""
    to = analysis.Destination(folder=folder, format="parquet", overwrite=True)
    analysis.analyze(Reviews.open(texts, InputOptions()), None, FitOptions(**options), to)
    return pl.concat(part.mentions for part in read_output(folder).parts())


def asked(coded: Coded, folder: Path) -> tuple[float, float]:
    """The mean F1 of the largest problems, each asked alone by its statement, and their count error."""
    result, scores = Searchable.in_folder(folder), []
    for statement in coded.largest:
        rows, own = set(Question(result, statement, View()).answer().rows) & set(coded.rows), coded.problems[statement]
        scores.append((2 * len(rows & own) / (len(rows) + len(own)), abs(len(rows) - len(own)), len(own)))
    f1, gap, size = np.mean(scores, axis=0)
    return 100 * f1, 100 * gap / size


def measure(coded: Coded, step: str, folder: Path, **options: Any) -> tuple[float, float]:
    """`ask` asks the output of `draft`. `labels` teaches every second coded review, and scores the others."""
    if step == "ask":
        if not folder.exists():
            analyze(coded.texts, folder, **options)
        return asked(coded, folder)
    reasons = {"draft": None, "statements": [one.statement for one in coded.reasons]}.get(step, coded.reasons)
    if step == "labels":
        taught, coded = coded, coded.only(coded.rows[1::2])
        told = {row: [name for name, own in taught.problems.items() if row in own] for row in taught.rows[::2]}
        labels = {taught.texts[row]: ";".join(names) or "none" for row, names in told.items()}
        folder.mkdir(parents=True, exist_ok=True)
        pl.DataFrame({"text": list(labels), "reasons": list(labels.values())}).write_csv(folder / "labels.csv")
        options["labels"] = folder / "labels.csv"
    mentions = analyze(coded.texts, folder, reasons=reasons, **options)
    return figures(coded, found_rows(mentions), by_name=step != "draft")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("steps", nargs="+", choices=STEPS)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--reader", default="auto")
    parser.add_argument("--keep", type=Path, help="a folder for the outputs")
    given = parser.parse_args()
    print_row("F1 / count error", *given.sets, "mean")
    with TemporaryDirectory() as scratch:
        for step in given.steps:
            run = "draft" if step == "ask" else step
            folders = [(given.keep or Path(scratch)) / f"{name}-{run}" for name in given.sets]
            rows = [
                measure(load(given.data, name), step, folder, engine=given.engine, reader=given.reader)
                for name, folder in zip(given.sets, folders, strict=True)
            ]
            print_row(step, *(f"{f1:.1f} / {error:.0f}%" for f1, error in [*rows, np.mean(rows, axis=0)]))


if __name__ == "__main__":
    main()
