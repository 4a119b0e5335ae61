"""Adds entries to a fitted model, which keeps the examples' vectors and what labels have taught of its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aspectra.base.reasons import GIVEN, Reason, ReasonList
from aspectra.components.aspects.overrides import UNKNOWN
from aspectra.components.detection.seeds import Seeds
from aspectra.components.reasons.component import Reasons
from aspectra.components.reasons.detector import SeedMatches
from aspectra.components.reasons.embedders import TableEmbedder


def with_added(reasons: Reasons, added: Sequence[Reason], aspects: Seeds) -> Reasons:
    more, overrides = reasons.with_list(ReasonList(tuple(added), GIVEN), aspects), reasons.overrides
    old, new = reasons.detector, more.detector
    embedder = old.likeness.embedder
    if isinstance(embedder, TableEmbedder):
        embedder = embedder.knowing([text for one in added for text in (one.statement, *one.examples)])
    detector = replace(
        old,
        likeness=replace(
            old.likeness, embedder=embedder, vectors=np.vstack([old.likeness.vectors, new.likeness.vectors])
        ),
        seeds=SeedMatches(replace(old.seeds.seeds, aspects=old.seeds.seeds.aspects + new.seeds.seeds.aspects)),
        blend_weights=np.hstack([old.blend_weights, new.blend_weights]),
        is_bare=np.append(old.is_bare, new.is_bare),
        is_praise=np.append(old.is_praise, new.is_praise),
        aspect=np.append(old.aspect, new.aspect),
    )
    if overrides:
        states = np.pad(overrides.states, ((0, 0), (0, len(more.entries))), constant_values=UNKNOWN)
        overrides = replace(overrides, states=states)
    return replace(reasons, entries=reasons.entries + more.entries, matcher=detector, overrides=overrides)
