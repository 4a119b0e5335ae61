"""Drafts entries for the complaints that a list leaves unexplained. A fast model does so without its networks."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats, Indices
from aspectra.base.reasons import statement_key
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.reasons.component import Matcher, Reasons
from aspectra.components.reasons.detector import NONE, Detector
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.components.reasons.drafting.entries import Drafted, Writer
from aspectra.components.reasons.drafting.judge import Space
from aspectra.components.reasons.drafting.subject import is_content
from aspectra.components.reasons.embedders import TableEmbedder
from aspectra.encoders.encoder import unit
from aspectra.text.ngrams import word_buckets
from aspectra.text.segments import Segments, segment_texts

_MOST_CLAUSES, _MOST_GROUPS, _MOST_PROPOSALS = 2_500, 20, 10
_TWIN = 2.0  # the logit from which a name says the same as an entry
_WORD_WIDTH, _WORD_ROWS = 256, 4096
_WORD_SHARE = 0.4  # of a cosine, in the fast engine
_NEW_WORD = 0.8  # how specific a clause with a word that the table lacks is taken to be


@dataclass(frozen=True)
class ProposalSpace:
    """A table knows only the words of its sample, and a new problem has new ones. So each word adds a random vector."""

    inner: Space

    def vectors(self, segments: Segments, known: Floats | None = None) -> Floats:
        """`known` are the inner ones, where they are at hand."""
        vectors = self.inner.vectors(segments) if known is None else known
        if not isinstance(self.inner, TableEmbedder):
            return vectors
        words, table = segments.words, np.random.default_rng(0).standard_normal((_WORD_ROWS, _WORD_WIDTH), np.float32)
        rows = words.vocabulary.stem_hashes[words.form] % _WORD_ROWS
        bags = csr_array((is_content(segments).astype(np.float32), rows, segments.bounds), (len(segments), _WORD_ROWS))
        return np.hstack([vectors * np.float32((1 - _WORD_SHARE) ** 0.5), unit(bags @ table) * _WORD_SHARE**0.5])

    def specificity(self, segments: Segments, vectors: Floats) -> Floats:
        if not isinstance(self.inner, TableEmbedder):
            return self.inner.specificity(segments, vectors)
        is_new = is_content(segments) & ~np.isin(word_buckets(segments)[:, 0], self.inner.ngrams.buckets)
        least = _NEW_WORD * np.logical_or.reduceat(is_new, segments.bounds[:-1])
        return np.maximum(self.inner.specificity(segments, unit(vectors[:, :-_WORD_WIDTH])), least, dtype=np.float32)


def space_of(matcher: Matcher) -> ProposalSpace:
    inner = matcher.likeness.embedder if isinstance(matcher, Detector) else matcher
    assert isinstance(inner, Space)
    return ProposalSpace(inner)


def propose_entries(clauses: Clauses, pool: Indices, model: Batch) -> list[Drafted]:
    """The largest first. `model` is any batch of the pipeline: a name that it reads as one of its reasons goes."""
    pool, writer = pool[:_MOST_CLAUSES], Writer(clauses, model.without_headings)
    drafted = writer.entries("complaint", pool, np.ones(len(clauses.segments), np.bool_), _MOST_GROUPS)
    if not drafted:
        return []
    names = model.without_headings(
        segment_texts([one.reason.statement for one in drafted], clauses.segments.lexicon, "line")
    )
    segment, found, logits = names[Aspects].mentions.segment, names[Reasons].entry, names[Reasons].logits
    is_sure = logits.max(axis=1)[segment] >= _TWIN if logits.size else True  # the groups of format 2 give no logits
    twins = set(names.segments.row[segment[(found != NONE) & is_sure]].tolist())
    taken = {statement_key(entry.statement) for entry in names[Reasons].entries}
    new = [
        one
        for number, one in enumerate(drafted)
        if number not in twins and statement_key(one.reason.statement) not in taken
    ]
    return sorted(new, key=lambda one: -len(one.members))[:_MOST_PROPOSALS]
