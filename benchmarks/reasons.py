"""B-cubed F1 of the grouping of BANKING77's queries, each of which people labelled with one of 77 reasons."""

import argparse
import gzip
import json
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array

from aspectra.components.reasons.finding import find_groups, recurring
from aspectra.components.reasons.meaning import Meaning
from aspectra.components.reasons.naming import name_groups
from aspectra.components.reasons.stored import KINDS, NONE, Told
from aspectra.components.reasons.vague import VagueWords
from aspectra.encoders.encoder import ENGLISH, open_encoder
from aspectra.text.segments import segment_texts
from scoring import print_row


def b_cubed(found: list[object], labelled: list[str]) -> tuple[float, float, float]:
    """Precision, recall and F1, in percent. A text whose group is None is a group of its own."""
    groups = [f"alone {place}" if group is None else f"in {group}" for place, group in enumerate(found)]
    places = tuple(np.unique(names, return_inverse=True)[1] for names in (groups, labelled))
    table = coo_array((np.ones(len(groups)), places)).toarray()
    precision, recall = ((table**2 / table.sum(axis, keepdims=True)).sum() * 100 / len(groups) for axis in (1, 0))
    return float(precision), float(recall), float(2 * precision * recall / (precision + recall))


def main(data: Path, split: str) -> None:
    with gzip.open(data / f"domains/banking-{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    sample, encoder = (
        segment_texts([" ".join(row["text"].split()) for row in rows], split="line"),
        open_encoder(ENGLISH),
    )
    encoder.encode(sample, keep=True)
    # Queries are no complaints, so all count as one kind, and any phrase may name a group.
    told = Told.as_complaints(np.unique(sample.row, return_index=True)[1])
    found = find_groups(sample, told, Meaning.of(sample, encoder, VagueWords.of(sample, encoder)))
    named = name_groups(found, sample, told, lambda phrases: np.ones((len(phrases), len(KINDS)), np.float32))
    named = recurring(named, sample, told)
    steps = {
        "grouped": [None if group == NONE else group for group in found.assign(sample, told)],
        "named and joined": [(*named.names, "")[group] or None for group in named.assign(sample, told)],
    }
    print_row("after", "groups", "in a group", "precision", "recall", "F1")
    for step, groups in steps.items():
        share = 100 * float(np.mean([group is not None for group in groups]))
        print_row(step, len(set(groups) - {None}), share, *b_cubed(groups, [row["reason"] for row in rows]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("split", choices=("dev", "test"))
    main(**vars(parser.parse_args()))
