"""An aspects file from a few labelled texts, by clarity score."""

import polars as pl

from aspectra.base.aspects import read_aspects
from aspectra.base.aspects_writer import commented_yaml
from aspectra.base.options import AUTO
from aspectra.base.tables import GENERAL
from aspectra.components.detection.clarity import seeds_by_clarity
from aspectra.errors import AspectraError
from aspectra.model.labels.label import Label, Labels
from aspectra.text.language import main_language
from aspectra.text.segments import segment_texts

MOST_SEEDS = 200  # for each aspect
_HEADER = """\
# Written by `aspectra seeds`. A weight is the word's clarity, as a share of the aspect's best.
# Remove the seeds that are there by chance, add your own, then run `aspectra check`.
"""


def seeds_from_labels(labels: Labels, language: str, count: int) -> dict[str, dict[str, float]]:
    """For each aspect, and for `general` if some texts have none, at most `count` seeds with weights, best first."""
    if not 1 <= count <= MOST_SEEDS:
        raise AspectraError(f"--count cannot be {count}. Give a number from 1 to {MOST_SEEDS}.")
    texts = [label.text for label in labels]
    if language == AUTO:
        language = main_language(pl.Series(texts, dtype=pl.String).to_frame())
    segments = segment_texts(texts, language, "line")
    seeds = seeds_by_clarity(segments, [_classes(label) for label in labels], count)
    if not seeds.keys() - {GENERAL}:
        raise AspectraError("No word sets any aspect apart. Label some texts with an aspect, and some without it.")
    read_aspects(seeds)  # a name that an aspects file cannot hold is refused now, not when the file is used
    return seeds


def as_yaml(seeds: dict[str, dict[str, float]], labels: Labels) -> str:
    counts = {name: sum(name in _classes(label) for label in labels) for name in seeds}
    entries = [(f"Labelled texts: {counts[name]:,}", {name: {"seeds": weights}}) for name, weights in seeds.items()]
    return commented_yaml(_HEADER, entries)


def _classes(label: Label) -> tuple[str, ...]:
    return label.aspects or (GENERAL,)
