"""Runs the product on labelled sets through its public API, and scores it as docs/benchmarks.md describes."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import aspectra
from aspectra.base.aspects import aspects_to_mapping
from aspectra.base.tables import GENERAL
from aspectra.components.detection.seeds import seeds_of
from aspectra.text.segments import segment_texts
from labelled import Review, Task, texts, units


def arguments(description: str | None, *parts: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("part", choices=parts)
    return parser


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def fit(task: Task, reviews: Sequence[str] | Path | None = None, **options: Any) -> aspectra.Model:
    """On the task's training text, without its labels."""
    options = {"language": task.language, "split": task.split} | options
    return aspectra.fit(texts(task.train) if reviews is None else reviews, aspects_to_mapping(task.aspects), **options)


def mentions_by_unit(model: aspectra.Model, reviews: list[Review]) -> list[list[dict[str, Any]]]:
    """For each labelled unit, the mentions within it, the strongest first."""
    firsts = np.cumsum([0, *map(len, reviews)])
    ends = [np.cumsum([len(unit.text) + 1 for unit in review]) for review in reviews]
    found: list[list[dict[str, Any]]] = [[] for _ in range(firsts[-1])]
    mentions = model.analyze(texts(reviews)).mentions.sort(pl.col("aspect") == GENERAL, -pl.col("score"))
    for mention in mentions.iter_rows(named=True):
        found[firsts[mention["row"]] + np.searchsorted(ends[mention["row"]], mention["start"], "right")].append(mention)
    return found


def found_aspects(model: aspectra.Model, reviews: list[Review]) -> list[list[str]]:
    """For each unit its aspects, the main one first."""
    return [[mention["aspect"] for mention in unit] or [GENERAL] for unit in mentions_by_unit(model, reviews)]


def keyword_search(task: Task, reviews: list[Review]) -> list[list[str]]:
    """For each unit, every aspect one of whose seeds it contains, by stem."""
    labelled = units(reviews)
    segments, seeds = (
        segment_texts([unit.text for unit in labelled], task.language, "line"),
        seeds_of(task.aspects, task.language),
    )
    found: list[list[str]] = [[] for _ in labelled]
    for segment, aspect in zip(*np.nonzero(seeds.find(segments).matched), strict=True):
        found[segments.row[segment]].append(seeds.names[aspect])
    return found


def micro_f1(found: Iterable[Sequence[str]], reviews: list[Review]) -> float:
    """Over each unit's set of aspects, without `general`."""
    pairs = [
        (set(own) - {GENERAL}, set(unit.aspects) - {GENERAL}) for own, unit in zip(found, units(reviews), strict=True)
    ]
    return 200 * sum(len(own & gold) for own, gold in pairs) / sum(len(own) + len(gold) for own, gold in pairs)


def accuracy_and_macro_f1(pairs: Sequence[tuple[str, str]]) -> tuple[float, float]:
    """Of (predicted, gold) pairs."""
    predicted, gold = np.array(pairs).T
    f1 = [
        2 * ((predicted == name) & (gold == name)).sum() / ((predicted == name).sum() + (gold == name).sum())
        for name in set(gold)
    ]
    return 100 * float(np.mean(predicted == gold)), 100 * float(np.mean(f1))


def binary_accuracy(model: aspectra.Model, reviews: list[Review]) -> float | str:
    """Of the sign of each unit's mean score, over the units whose opinions are all positive or all negative."""
    right = [
        (sum({mention["start"]: mention["sentiment_score"] for mention in own}.values()) > 0)
        == (unit.sentiments[0] == "positive")
        for unit, own in zip(units(reviews), mentions_by_unit(model, reviews), strict=True)
        if set(unit.sentiments) in ({"positive"}, {"negative"})
    ]
    return 100 * float(np.mean(right)) if right else "-"
