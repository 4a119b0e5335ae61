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
from aspectra.components.reasons.drafting.grouping import LEAST_REVIEWS
from aspectra.components.reasons.embedders import Embedder
from aspectra.components.sentiment.component import Sentiment

_MOST_GROUPS = {"complaint": 60, "request": 10, "praise": 20}
# Chosen on the coded exports. `own` is the share of what an entry finds that was in its group.
_USUAL_OWN, _FOR_OWN, _USUAL_SIZE, _FOR_SIZE = 0.3, 3.0, 12, 0.3


def draft_reasons(sample: Batch, embedder: Embedder) -> tuple[Reason, ...]:
    writer, drafted = Writer(Clauses.of(sample.segments, embedder), sample.without_headings), dict[str, Drafted]()
    for kind, pool in pools(sample).items():
        for one in writer.entries(kind, pool, open_sides(sample)[:, int(kind == "praise")], _MOST_GROUPS[kind]):
            drafted.setdefault(statement_key(one.reason.statement), one)
    detector = Detector.of([one.reason for one in drafted.values()], embedder, sample[Aspects].seeds, Weights())
    found, segment = detector.match(sample).entry, sample[Aspects].mentions.segment
    kept = [one.reason for place, one in enumerate(drafted.values()) if _is_borne_out(one, segment[found == place])]
    return read_reasons(reasons_to_mapping(kept))  # as their file will be read


def _is_borne_out(entry: Drafted, found: Indices) -> bool:
    """The more that an entry finds beyond its own group, the surer its name must be."""
    own = np.isin(found[found < entry.searched], entry.members)
    if own.sum() < LEAST_REVIEWS:
        return False
    return bool(
        entry.odds + _FOR_OWN * np.log(own.mean() / _USUAL_OWN) + _FOR_SIZE * np.log(own.sum() / _USUAL_SIZE) >= 0
    )


def pools(sample: Batch) -> dict[str, Indices]:
    """The segments of each kind."""
    segment, sign = sample[Aspects].mentions.segment, sample[Sentiment].of_mentions.sign
    is_request = sample[Sentiment].intents == INTENTS.index("request")
    kinds = {"complaint": (sign < 0) & ~is_request, "request": is_request, "praise": (sign > 0) & ~is_request}
    return {kind: np.unique(segment[is_so]) for kind, is_so in kinds.items()}
