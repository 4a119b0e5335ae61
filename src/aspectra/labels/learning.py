"""Corrects a pipeline that the seeds have taught, by the user's labels."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from aspectra.labels.label import Labels
from aspectra.labels.passages import passages_of
from aspectra.pipeline import Pipeline
from aspectra.text.segments import Segments

_OFFSET_PRECISION = 2.0


def learn_from_labels(pipeline: Pipeline, sample: Segments, labels: Labels) -> Pipeline:
    """Call it on the pipeline that the seeds taught, with all labels so far, and before any distillation."""
    passages, decision = passages_of(pipeline, list(labels)), pipeline.decision
    if not passages.labels:
        return pipeline
    if pipeline.encoder:
        pipeline.encoder.encode(passages.segments, keep=True)
    scores = decision.scores(passages.segments, pipeline.student.score(passages.segments), passages.is_blank)
    logits, truth = logit(passages.highest(scores).clip(1e-6, 1 - 1e-6)), passages.truth(decision.seeds.names[:-1])
    offsets = np.zeros_like(decision.offsets)
    for _ in range(50):
        errors = (truth - expit(logits + offsets)).sum(axis=0) - _OFFSET_PRECISION * offsets
        offsets += errors / (len(truth) / 4 + _OFFSET_PRECISION)
    return replace(pipeline, decision=replace(decision, offsets=decision.offsets + offsets))
