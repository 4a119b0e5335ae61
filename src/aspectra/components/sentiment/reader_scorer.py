"""Sentiment as the reader's heads give it, pooled by attention over the words of a segment."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from aspectra.base.arrays import end_to_end
from aspectra.components.reader import heads
from aspectra.components.reader.aspect_conditioned import AspectConditionedReader, softmax_within
from aspectra.components.sentiment.scorer import SentimentScores, SentimentTargets
from aspectra.components.store import stored
from aspectra.text.segments import Segments


@stored("reader sentiment")
@dataclass(frozen=True)
class ReaderSentiment:
    aspects: AspectConditionedReader

    def score(self, segments: Segments, targets: SentimentTargets) -> SentimentScores:
        """An aspect attends to the words that point to it and carry a judgement, and a term to its own words."""
        logits = self.aspects.reader.read(segments).logits
        first = np.where(targets.is_term, targets.first, segments.bounds[targets.segment])
        last = np.where(targets.is_term, targets.last, segments.bounds[targets.segment + 1])
        words, bounds = end_to_end(first, last)
        owner = np.repeat(np.arange(len(targets)), last - first)
        attention = self.aspects.relevance(segments)[targets.aspect[owner], words] + logits[words, heads.FOCUS]
        shares = softmax_within(attention * ~targets.is_term[owner], bounds)
        pooled = csr_array((shares, words, bounds), (len(targets), len(logits))) @ logits
        negative, neutral, positive = pooled[:, heads.SIGNS].T
        outputs = positive - negative, np.logaddexp(positive, negative) - neutral, *pooled[:, heads.INTENTS].T
        return SentimentScores(np.column_stack(outputs), words[np.lexsort((-shares, owner))[bounds[:-1]]])
