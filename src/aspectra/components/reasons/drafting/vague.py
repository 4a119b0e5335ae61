"""The words that tell no reason: moods, the firm, the kind of thing that is reviewed, and the aspects' names."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

from aspectra.base.arrays import Floats, Indices, Mask, looked_up
from aspectra.base.memoize import memoize
from aspectra.encoders.encoder import MULTILINGUAL, Encoder, unit
from aspectra.text.lexicon import lexicon, never_things
from aspectra.text.segments import Segments, segment_texts
from aspectra.text.words import Vocabulary

# Words of any domain. Their spellings, synonyms and translations are found by the encoder.
_MOODS = """
    good great excellent amazing awesome perfect best better nice lovely pleasant impressive interesting okay fine
    decent mediocre exceptional average super wonderful cool outstanding superb positive pros
    bad worse worst terrible horrible poor useless stupid rubbish nonsense unacceptable sucks disaster ridiculous shame
    appalling pathetic disgrace crap joke letdown negative downside cons
    happy satisfied dissatisfied grateful proud excited surprised love enjoyed liked hate recommend thanks
    disappointed frustrating angry sad regret honestly overall completely please pls kindly
"""
_GENERIC = """
    company firm business product app application place experience problem issue complaint star rating review stuff
    guys people fix improve improvement solve try trying get got make go use say said feel think seem keep need want
    happen ever visited
"""
_THIS = "this diese dieser diesem diesen dieses este esta ce cet cette deze dit этот эта этой этом этого bu 这"
_COMMONEST = 1500  # words that are compared with those
_CENTRING = 0.7  # the share of the mean vector that is taken off; the rest is what all words alone have in common
# Chosen by reading the words that they let through. To the multilingual encoder, single words are more alike.
_MOOD_LIKENESS, _GENERIC_LIKENESS, _MULTILINGUAL_MARGIN = 0.55, 0.75, 0.12
_FOREMOST, _FIRM_AMONG = 25, 8  # of the commonest words: where the kind of thing reviewed, and the firm, are looked for
_AFTER_THIS, _BESIDE_A_MOOD = 0.03, 0.03  # of its uses: "this hotel" and "great hotel", but not "at this price"
_LEAST_USES = 5
_NAME_CAPITALS = 0.15  # the share of its uses within a segment in which even careless writers capitalise a name
_AS_NOUN = 0.25  # of its uses: "the ATM" and "my PIN" are no firms, though "the Acme shop" names one
_MISSPELT, _SHORTEST_MISSPELT = 0.8, 7  # difflib's ratio; letters

TELLING, EMPTY, MOOD, FIRM, REVIEWED, GENERIC, TOPIC = range(7)
_QUALIFIER = 7  # a negation or a degree, whatever its kind


@dataclass(frozen=True)
class VagueWords:
    hashes: NDArray[np.uint32]  # of their forms, sorted
    kinds: NDArray[np.int8]  # MOOD to TOPIC

    @classmethod
    def of(
        cls, sample: Segments, encoder: Encoder, aspects: Sequence[str] = (), seeds: Sequence[str] = ()
    ) -> "VagueWords":
        """The words in the names of `aspects` are topics, and no word of a seed is the firm."""
        vocabulary = sample.words.vocabulary
        uses = np.bincount(sample.words.form, minlength=len(vocabulary.forms)) * _is_content(vocabulary)
        commonest = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), _COMMONEST)]
        mood, generic = _likeness([vocabulary.forms[form] for form in commonest], sample.language, encoder)
        margin = _MULTILINGUAL_MARGIN * is_multilingual(encoder, sample.language)
        moods = commonest[mood >= _MOOD_LIKENESS + margin]
        foremost = commonest[~np.isin(commonest, moods)][:_FOREMOST]
        unseeded = foremost[:_FIRM_AMONG][~_shares_a_stem(vocabulary, seeds)[foremost[:_FIRM_AMONG]]]
        kinds = np.full(len(uses), TELLING, np.int8)
        kinds[commonest[generic >= _GENERIC_LIKENESS + margin / 2]] = GENERIC
        kinds[_shares_a_stem(vocabulary, aspects)] = TOPIC
        kinds[_reviewed(sample, foremost, moods)] = REVIEWED
        kinds[_firm(sample, unseeded, commonest)] = FIRM
        kinds[moods] = MOOD
        hashes, first = np.unique(vocabulary.form_hashes[kinds != TELLING], return_index=True)
        return cls(hashes, kinds[kinds != TELLING][first])

    @memoize
    def kinds_in(self, vocabulary: Vocabulary) -> NDArray[np.int8]:
        """For each form. Function words, numbers and symbols are EMPTY."""
        places, is_listed = looked_up(self.hashes, vocabulary.form_hashes)
        kinds = np.full(len(places), TELLING, np.int8)
        kinds[is_listed] = self.kinds[places[is_listed]]
        return np.where(_is_content(vocabulary), kinds, np.int8(EMPTY))

    def tell(self, segments: Segments) -> Mask:
        """(segments,): it says something particular. "No wifi" does, even of the aspect `wifi`; "bad wifi" does not."""
        words, classes = segments.words, lexicon(segments.language)
        bits = (1 << self.kinds_in(words.vocabulary)).astype(np.uint8)
        bits[words.vocabulary.among(classes.negations | classes.degrees)] |= 1 << _QUALIFIER
        found = np.bitwise_or.reduceat(bits.take(words.form), segments.bounds[:-1])

        def has(kind: int) -> Mask:
            return np.asarray(found & 1 << kind > 0)

        return has(TELLING) | (has(TOPIC) & has(_QUALIFIER) & ~has(MOOD))


def is_multilingual(encoder: Encoder | None, language: str) -> bool:
    return language != "en" or (encoder is not None and encoder.checkpoint.name == MULTILINGUAL)


def _is_content(vocabulary: Vocabulary) -> Mask:
    return np.asarray(vocabulary.is_word & ~vocabulary.is_number & ~vocabulary.among(never_things(vocabulary.language)))


def _shares_a_stem(vocabulary: Vocabulary, texts: Sequence[str]) -> Mask:
    given = segment_texts([text.replace("_", " ") for text in texts], vocabulary.language).words.vocabulary
    return np.isin(vocabulary.stem_hashes, given.stem_hashes)


def _likeness(texts: list[str], language: str, encoder: Encoder) -> tuple[Floats, Floats]:
    """Of each word to the nearest mood, and to the nearest generic word."""
    moods, generic = _MOODS.split(), _GENERIC.split()
    segments = segment_texts(moods + generic + texts, language, "line")
    vectors = np.zeros((len(moods + generic + texts), encoder.width), np.float32)
    vectors[segments.row] = encoder.encode(segments, keep=True).segments  # a placeholder has no segment
    vectors = unit(vectors - _CENTRING * vectors.mean(axis=0))
    likeness = vectors[len(moods + generic) :] @ vectors[: len(moods + generic)].T
    return likeness[:, : len(moods)].max(axis=1), likeness[:, len(moods) :].max(axis=1)


def _reviewed(sample: Segments, foremost: Indices, moods: Indices) -> Indices:
    words, is_mood = sample.words, np.isin(sample.words.form, moods)
    uses = np.bincount(words.form)[foremost]
    is_this = words.among(_THIS.split()) & ~words.before(words.among(lexicon(sample.language).prepositions))
    after_this = np.bincount(words.form, words.before(is_this))[foremost]
    beside_a_mood = np.bincount(words.form, words.before(is_mood) | words.after(is_mood))[foremost]
    is_pointed_at = after_this >= np.maximum(_AFTER_THIS * uses, _LEAST_USES)
    return foremost[np.flatnonzero(is_pointed_at & (beside_a_mood >= _BESIDE_A_MOOD * uses))]


def _firm(sample: Segments, foremost: Indices, commonest: Indices) -> Indices:
    """The commonest word that alone is capitalised far more often than the others, with its misspellings.

    Where every noun is capitalised, as in German, it is one that is mostly written all in capitals.
    """
    words, text, forms = sample.words, sample.source.text, sample.words.vocabulary.forms
    is_inner = sample.bounds[sample.of_word] != np.arange(len(words))
    is_capital, inner_uses = is_inner & words.is_capitalised, np.bincount(words.form, is_inner) + _LEAST_USES
    lone = np.bincount(words.form, is_capital & ~words.before(is_capital) & ~words.after(is_capital)) / inner_uses
    usual = (np.bincount(words.form, is_capital) / inner_uses)[foremost].sum() / max(len(foremost), 1)
    is_head = ~words.after(_is_content(words.vocabulary)[words.form])
    after_the = words.before(words.among(lexicon(sample.language).determiners))
    as_noun = np.bincount(words.form, after_the & is_head) / inner_uses
    for form in foremost:
        uses = np.flatnonzero(words.form == form)[:100]
        is_shouted = np.mean([text[words.start[one] : words.end[one]].isupper() for one in uses]) >= 0.5
        is_proper = lone[form] >= max(_NAME_CAPITALS, 2 * usual) and as_noun[form] < _AS_NOUN
        if is_shouted if usual > 1 / 3 else is_proper:
            name = forms[form]
            least = _MISSPELT if len(name) >= _SHORTEST_MISSPELT else 1
            return commonest[[SequenceMatcher(None, forms[one], name).ratio() >= least for one in commonest]]
    return foremost[:0]
