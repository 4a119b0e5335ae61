"""Aspects, verdicts, counts, terms and opinion words on many domains, without labels. See docs/benchmarks.md."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import aspectra
from aspectra.base.aspects import aspects_to_mapping, read_aspects
from aspectra.base.tables import GENERAL
from aspectra.components.detection.seeds import seeds_of
from aspectra.text.segments import segment_texts
from scoring import arguments, print_row

OPEN = ("books", "shoes", "phones", "apps", "neighbourhoods", "airlines", "shops", "finance")
WITH_SPANS = ("books", "goods")


@dataclass(frozen=True)
class Split:
    texts: list[str]
    opinions: list[list[dict[str, Any]]]
    aspects: dict[str, Any]

    def labelled(self, *keys: str) -> set[tuple[Any, ...]]:
        """(row, *keys) of each opinion that has them all."""
        found = ((row, *(one.get(key) for key in keys)) for row, own in enumerate(self.opinions) for one in own)
        return {tuple(tuple(x) if isinstance(x, list) else x for x in one) for one in found if None not in one}


def load(data: Path, name: str, part: str) -> Split:
    """`dining` has a train split in place of dev."""
    part = "train" if (name, part) == ("dining", "dev") else part
    with gzip.open(data / f"domains/{name}-{part}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    aspects = aspects_to_mapping(read_aspects(data / f"domains/{name}.yaml"))
    return Split([row["text"] for row in rows], [row["opinions"] for row in rows], aspects)


def f1(found: set[Any], labelled: set[Any]) -> float:
    return 200 * len(found & labelled) / max(len(found) + len(labelled), 1)


def figures(split: Split, mentions: pl.DataFrame) -> dict[str, float]:
    found = set(mentions.filter(pl.col("aspect") != GENERAL).select("row", "aspect", "sentiment").rows())
    both = found, split.labelled("aspect", "sentiment")
    verdicts = [{one for one in own if one[2] in ("positive", "negative")} for own in both]
    counted, labelled = (Counter(one[1:] for one in own) for own in verdicts)
    return {
        "aspects": f1(*({one[:2] for one in own} for own in both)),
        "verdicts": f1(*verdicts),
        "complaints": f1(*({one for one in own if one[2] == "negative"} for own in both)),
        "count error": 100 * ((counted - labelled) + (labelled - counted)).total() / labelled.total(),
    }


def span_figures(split: Split, mentions: pl.DataFrame, terms: pl.DataFrame) -> dict[str, float]:
    found = {(row, (a, b), sign) for row, a, b, sign in terms.select("row", "start", "end", "sentiment").rows()}
    signed = ({one for one in own if one[2] != "neutral"} for own in (found, split.labelled("term", "sentiment")))
    words = {(row, (a, b)) for row, a, b in mentions.select("row", "opinion_start", "opinion_end").drop_nulls().rows()}
    marked = split.labelled("opinion")
    precision, recall = _overlapping(words, marked), _overlapping(marked, words)
    return {"signed terms": f1(*signed), "opinions": 200 * precision * recall / max(precision + recall, 1e-9)}


def keyword_search(split: Split) -> float:
    segments, seeds = segment_texts(split.texts), seeds_of(read_aspects(split.aspects), "en")
    segment, aspect = np.nonzero(seeds.find(segments).matched[:, :-1])
    found = {(int(row), seeds.names[own]) for row, own in zip(segments.row[segment], aspect, strict=True)}
    return f1(found, split.labelled("aspect"))


def upset(split: Split, whole: pl.DataFrame, **options: Any) -> tuple[float, float]:
    """Drop each aspect in turn: by how many per cent do the others' counts of reviews move, on average and at most?"""

    def counts(mentions: pl.DataFrame) -> Counter[str]:
        return Counter(aspect for _, aspect in set(mentions.select("row", "aspect").rows()))

    before, moves = counts(whole), []
    for dropped in split.aspects:
        rest = {name: aspect for name, aspect in split.aspects.items() if name != dropped}
        after = counts(aspectra.fit(split.texts, rest, **options).analyze(split.texts).mentions)
        moves += [100 * abs(after[name] - before[name]) / before[name] for name in rest if before[name] >= 20]
    return float(np.mean(moves)), max(moves)


def main() -> None:
    parser = arguments(__doc__, "dev", "test")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--reader", default="auto")
    parser.add_argument("--fit-on-dev", action="store_true", help="so that the model has not seen the text")
    parser.add_argument("--names-only", action="store_true", help="give each aspect its name as its description")
    parser.add_argument("--drop-each", action="store_true", help="also measure how far an edit upsets other aspects")
    given = parser.parse_args()
    options, rows = {"engine": given.engine, "reader": given.reader}, {}
    for name in (*OPEN, "dining", "goods"):
        split = load(given.data, name, given.part)
        taught = load(given.data, name, "dev") if given.fit_on_dev or name == "dining" else split
        named = {aspect: {"description": aspect.replace("_", " ")} for aspect in split.aspects}
        result = aspectra.fit(taught.texts, named if given.names_only else split.aspects, **options).analyze(
            split.texts
        )
        rows[name] = {} if name == "goods" else {"keywords": keyword_search(split)} | figures(split, result.mentions)
        if name in WITH_SPANS:
            rows[name] |= span_figures(split, result.mentions, result.terms)
        if given.drop_each and name in OPEN:
            rows[name]["mean move"], rows[name]["largest move"] = upset(split, result.mentions, **options)
    rows["mean"] = _means([rows[name] for name in OPEN], rows["shoes"]) | _means(
        [rows[name] for name in WITH_SPANS], rows["goods"]
    )
    print_row("", *rows["mean"])
    print_row(*["---"] * (len(rows["mean"]) + 1))
    for name, row in rows.items():
        print_row(name, *(row.get(figure, "") for figure in rows["mean"]))


def _means(rows: Sequence[dict[str, float]], figures: Iterable[str]) -> dict[str, float]:
    return {figure: float(np.mean([row[figure] for row in rows])) for figure in figures}


def _overlapping(spans: set[tuple[int, tuple[int, int]]], others: set[tuple[int, tuple[int, int]]]) -> float:
    """The share of the spans that overlap one of the others."""
    covered = {(row, place) for row, span in others for place in range(*span)}
    return sum(any((row, place) in covered for place in range(*span)) for row, span in spans) / max(len(spans), 1)


if __name__ == "__main__":
    main()
