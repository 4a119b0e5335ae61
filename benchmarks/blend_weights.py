"""Scores each domain with the blend's weights that the other domains' dev splits choose, and without each rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

import aspectra
from aspectra.base.arrays import Floats
from aspectra.base.tables import SENTIMENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.detection.blend import WITH_SEEDS, aspect_blend
from aspectra.components.sentiment.component import Sentiment
from aspectra.text.segments import Segments, segment_texts
from domains import OPEN, figures, load
from scoring import arguments, print_row

_JUDGES = ((0.35, 0.8), (0.55, 0.68), (0.7, 0.6))  # the student's weight and the reader's
_SHIFTS = (0.3, 0.0, -0.3)  # of the bias
_WORTH = (0, 1, 0, -0.25)  # of a point in each of the figures
_USUAL_LOG_LENGTH = 2.2
Change = Callable[[list[float], Aspects], tuple[list[float], Aspects]]


@dataclass(frozen=True)
class Remembered:
    """A scorer's answers for the one batch that it is asked about."""

    logits: Floats

    def score(self, segments: Segments) -> Floats:
        return self.logits


def _deciding(aspects: Aspects, **changes: object) -> Aspects:
    return replace(aspects, decision=replace(aspects.decision, **changes))


RULES: dict[str, Change] = {
    "all rules": lambda w, own: (w, own),
    "without the student": lambda w, own: ([0, 1, *w[2:]], own),
    "without a rival's lead": lambda w, own: ([*w[:2], 0, *w[3:5], w[5] - 0.3], own),
    "without a broader topic's lead": lambda w, own: ([*w[:3], 0, *w[4:]], own),
    "without the length": lambda w, own: ([*w[:4], 0, w[5] + w[4] * _USUAL_LOG_LENGTH], own),
    "without the neighbours": lambda w, own: (w, _deciding(own, neighbour_weight=0)),
    "without implied aspects": lambda w, own: ([*w[:5], w[5] + 0.25], replace(own, reader=None)),
    "without decisive seeds": lambda w, own: (w, _deciding(own, is_decisive=own.decision.is_decisive & False)),
}


def grid(data: Path, name: str, part: str) -> dict[str, np.ndarray]:
    """For each of RULES: (settings, figures)."""
    split = load(data, name, part)
    pipeline = aspectra.fit(split.texts, split.aspects, reasons=[])._fitted.pipeline
    segments, fitted = segment_texts(split.texts), pipeline[Aspects]
    student, rivals = fitted.scorer.scorers
    scorers = Remembered(student.score(segments)), Remembered(rivals.reader.score(segments))

    def measure(change: Change, judges: tuple[float, float], shift: float) -> list[float]:
        weights, aspects = change([*judges, *WITH_SEEDS[2:5], WITH_SEEDS[5] + shift], fitted)
        blend = aspect_blend(*scorers, rivals.narrower, np.tile(weights, (len(split.aspects), 1)).T, aspects.reader)
        prediction = pipeline.with_component(replace(aspects, scorer=blend)).predict(segments)
        mentions = {
            "row": segments.row[prediction.mentions.segment],
            "aspect": pl.Series(pipeline.seeds.names).gather(prediction.mentions.aspect),
            "sentiment": pl.Series(SENTIMENTS).gather(prediction[Sentiment].of_mentions.sign + 1),
        }
        return list(figures(split, pl.DataFrame(mentions)).values())

    return {rule: np.array([measure(one, *own) for own in product(_JUDGES, _SHIFTS)]) for rule, one in RULES.items()}


def main(data: Path, part: str) -> None:
    dev = {name: grid(data, name, "dev") for name in OPEN}
    scored = dev if part == "dev" else {name: grid(data, name, part) for name in OPEN}

    def left_out(name: str, rule: str) -> np.ndarray:
        others = np.mean([dev[other][rule] for other in OPEN if other != name], axis=0)
        return scored[name][rule][np.argmax(others @ _WORTH)]

    print_row("", "aspects", "verdicts", "complaints", "count error")
    for name in OPEN:
        print_row(name, *left_out(name, "all rules"))
    for rule in RULES:
        print_row(rule, *np.mean([left_out(name, rule) for name in OPEN], axis=0))


if __name__ == "__main__":
    main(**vars(arguments(__doc__, "dev", "test").parse_args()))
