"""The reasons of format 2: groups of segments, each known by its centre."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import yaml
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats, Indices, Mask, looked_up
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.reasons.detector import NONE, Matches
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder, unit
from aspectra.text.folding import fold
from aspectra.text.ngrams import is_negated
from aspectra.text.segments import Segments

KINDS = ("request", "complaint", "praise")  # a mention of two kinds is tried as each, in this order
_TELLING, _EMPTY, _MOOD, _FIRM, _TOPIC = 0, 1, 2, 3, 6  # kinds of words
_VAGUE_WEIGHT = 0.3
_UNDECIDED = 0.1  # taken off the likeness of "hours vary" to a group that is all "long hours"
_STRANGERS = 1024  # rows of the table that the unknown stems share, by their hash


@stored("reason groups")
@dataclass(frozen=True, kw_only=True)
class ReasonGroups:
    encoder: Encoder | None
    table: Floats | None  # (stems + _STRANGERS, width), in the fast engine
    stems: NDArray[np.uint32]  # their hashes, sorted
    rarity: Floats  # (stems + 1,): inverse document frequency; the last is that of any other stem
    vague_forms: NDArray[np.uint32]
    vague_kinds: NDArray[np.int8]
    blind: Floats  # (few, width), orthonormal: the directions that only say "this hotel", or the firm's name
    means: Floats  # (KINDS, width): what is taken off the vector of any request, complaint or praise
    is_named: Mask  # (groups,)
    kind: Indices
    centres: Floats  # (groups, width), of length one
    floors: Floats  # (groups,): the least cosine of a member with its centre
    directions: Floats  # (groups, scales), from -1 to 1: the end of each scale of opposites at which it stands
    homes: Floats  # (groups, aspects): how many of its segments in the sample had each aspect

    def match(self, batch: Batch) -> Matches:
        """Of a segment's mentions, the one whose aspect is commonest in the group gets it."""
        segments, mentions, sentiment = batch.segments, batch[Aspects].mentions, batch[Sentiment]
        sign, word_kinds = sentiment.of_mentions.sign, self._word_kinds(segments)
        found, is_named = np.full(len(mentions.segment), NONE), np.append(self.is_named, False)
        if len(segments):
            vectors, ends, tells = self._vectors(segments, word_kinds), _ends(segments), _tell(segments, word_kinds)
            for kind in np.unique(self.kind):
                is_of_kind = (sentiment.intents == INTENTS.index("request"), sign < 0, sign > 0)[kind]
                own = np.flatnonzero(is_of_kind & tells[mentions.segment] & ~is_named[found])
                which, place = np.unique(mentions.segment[own], return_inverse=True)
                group = self._nearest(unit(vectors[which] - self.means[kind]), ends[which], kind)
                order = np.lexsort((-self.homes[group[place], mentions.aspect[own]], place))
                found[own[order[np.searchsorted(place, np.arange(len(which)))]]] = group
        return Matches(found, np.zeros((0, 0), np.float32))

    def vectors(self, segments: Segments) -> Floats:
        return self._vectors(segments, self._word_kinds(segments))

    def specificity(self, segments: Segments, vectors: Floats) -> Floats:
        return _tell(segments, self._word_kinds(segments)).astype(np.float32)

    def _nearest(self, vectors: Floats, ends: Floats, kind: int) -> Indices:
        own = np.flatnonzero(self.kind == kind)
        leanings, likeness = self.directions[own], vectors @ self.centres[own].T
        agreement = ends @ np.sign(leanings).T
        likeness -= (agreement == 0) * (_UNDECIDED * np.abs(leanings).max(axis=1))
        likeness[agreement < 0] = -1
        best = own[likeness.argmax(axis=1)]
        return np.where(likeness.max(axis=1) >= self.floors[best], best, NONE)

    def _word_kinds(self, segments: Segments) -> NDArray[np.int8]:
        vocabulary = segments.words.vocabulary
        places, is_listed = looked_up(self.vague_forms, vocabulary.form_hashes)
        kinds = np.full(len(places), _TELLING, np.int8)
        kinds[is_listed] = self.vague_kinds[places[is_listed]]
        kinds[~vocabulary.is_word | vocabulary.is_number | vocabulary.among(segments.lexicon.never_things)] = _EMPTY
        return kinds[segments.words.form]

    def _vectors(self, segments: Segments, kinds: NDArray[np.int8]) -> Floats:
        """The sum of the words' vectors, in which the rare ones count most, and moods and the firm hardly at all."""
        words, hashes = segments.words, segments.words.vocabulary.stem_hashes
        places, is_known = looked_up(self.stems, hashes)
        rows = np.where(is_known, places, len(self.stems) + (hashes % _STRANGERS).astype(np.intp))[words.form]
        weights = self.rarity[rows.clip(max=len(self.stems))] * words.is_word
        weights[np.isin(kinds, (_MOOD, _FIRM))] *= _VAGUE_WEIGHT
        table = self.encoder.encode(segments).words.astype(np.float32) if self.encoder else self.table
        assert table is not None
        columns = np.arange(len(words)) if self.encoder else rows
        sums = csr_array((weights, columns, segments.bounds), (len(segments), len(table))) @ table
        return unit(sums - sums @ self.blind.T @ self.blind)


def _tell(segments: Segments, kinds: NDArray[np.int8]) -> Mask:
    """(segments,): it says something particular. "No wifi" does, even of the aspect `wifi`; "bad wifi" does not."""
    is_qualifier = segments.words.among(segments.lexicon.negations | segments.lexicon.degrees)
    telling, topic, mood, qualifier = (
        np.logical_or.reduceat(own, segments.bounds[:-1])
        for own in (kinds == _TELLING, kinds == _TOPIC, kinds == _MOOD, is_qualifier)
    )
    return np.asarray(telling | (topic & qualifier & ~mood))


def _ends(segments: Segments) -> Floats:
    """(segments, scales): 1 or -1 where a segment stands at one end of a scale, as "too hot" does, else 0."""
    (scales, enough), words, is_denied = _scales(segments.language), segments.words, is_negated(segments)
    ends = np.array([words.vocabulary.among(high) * 1 - words.vocabulary.among(low) for high, low in scales], np.int8)
    is_enough = words.vocabulary.among(enough)
    ends[0, is_enough] = 1
    places = np.flatnonzero((np.abs(ends).sum(axis=0) > 0)[words.form] & (is_denied | ~is_enough[words.form]))
    sums = np.zeros((len(segments), len(scales)), np.float32)
    np.add.at(sums, segments.of_word[places], (ends[:, words.form[places]] * np.where(is_denied[places], -1, 1)).T)
    return np.sign(sums)


@cache
def _scales(language: str) -> tuple[list[list[set[str]]], set[str]]:
    lists = yaml.load((files("aspectra.compat") / "opposites.yaml").read_text("utf-8"), yaml.BaseLoader)
    enough = set(fold(lists.pop("enough").split(), language))
    return [[set(fold(end.split(), language)) for end in ends] for ends in lists.values()], enough
