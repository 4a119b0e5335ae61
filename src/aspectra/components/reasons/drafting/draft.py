"""Writes an entry for each reason that recurs in a sample."""

import numpy as np

from aspectra.base.arrays import Indices
from aspectra.base.reasons import Reason, read_reasons, reasons_to_mapping, statement_key
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.reasons.detector import Detector, Weights, open_sides
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.components.reasons.drafting.entries import Drafted, Writer
from aspectra.components.reasons.embedders import Embedder
from aspectra.components.sentiment.component import Sentiment

_MOST_GROUPS = {"complaint": 60, "request": 10, "praise": 20}
_LEAST_OWN = 0.25  # of the segments that an entry finds, those that were in its group


def draft_reasons(sample: Batch, embedder: Embedder) -> tuple[Reason, ...]:
    writer, drafted = Writer(Clauses.of(sample.segments, embedder), sample.without_headings), dict[str, Drafted]()
    for kind, pool in pools(sample).items():
        for one in writer.entries(kind, pool, open_sides(sample)[:, int(kind == "praise")], _MOST_GROUPS[kind]):
            drafted.setdefault(statement_key(one.reason.statement), one)
    entries = list(drafted.values())
    found = Detector.of([one.reason for one in entries], embedder, sample[Aspects].seeds, Weights()).match(sample).entry
    told = [sample[Aspects].mentions.segment[found == number] for number in range(len(entries))]
    shares = [np.isin(own, one.members).sum() / max(len(own), 1) for one, own in zip(entries, told, strict=True)]
    kept = [one.reason for one, share in zip(entries, shares, strict=True) if share >= _LEAST_OWN]
    return read_reasons(reasons_to_mapping(kept))  # as their file will be read


def pools(sample: Batch) -> dict[str, Indices]:
    """The segments of each kind."""
    segment, sign = sample[Aspects].mentions.segment, sample[Sentiment].of_mentions.sign
    is_request = sample[Sentiment].intents == INTENTS.index("request")
    kinds = {"complaint": (sign < 0) & ~is_request, "request": is_request, "praise": (sign > 0) & ~is_request}
    return {kind: np.unique(segment[is_so]) for kind, is_so in kinds.items()}
