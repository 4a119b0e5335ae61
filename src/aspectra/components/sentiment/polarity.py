"""A rough sentiment of whole reviews, which needs no model and no download."""

import numpy as np
import polars as pl

from aspectra.base.arrays import Floats
from aspectra.components.sentiment.calibration import expected_sign
from aspectra.components.sentiment.ngram_scorer import pretrained_scorer
from aspectra.components.sentiment.scorer import OPINION, POLARITY
from aspectra.text.answers import says_nothing
from aspectra.text.segments import segment


def review_polarity(cells: pl.DataFrame) -> Floats:
    """(rows,): the mean over each row's sentences, from -1 to 1. NaN for a row that says nothing."""
    scorer, segments = pretrained_scorer(), segment(cells, "en", "sentence")
    logits = scorer.ngrams.product(segments, scorer.whole) + scorer.of_aspect[-1]
    said = ~says_nothing(segments, np.zeros(len(segments), np.intp))
    scores, rows = expected_sign(logits[said, POLARITY], logits[said, OPINION]), segments.row[said]
    counts = np.bincount(rows, minlength=cells.height)
    return np.where(counts, np.bincount(rows, scores, cells.height) / counts.clip(1), np.nan)
