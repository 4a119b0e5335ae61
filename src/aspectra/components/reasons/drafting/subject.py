"""Finds the words for what all the reviews are about: the firm, and the kind of thing. They tell nothing apart."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

import numpy as np

from aspectra.base.arrays import Indices, Mask
from aspectra.text.lexicon import lexicon, never_things
from aspectra.text.ngrams import stem_hashes
from aspectra.text.segments import Segments

_THIS = "this diese dieser diesem diesen dieses este esta ce cet cette deze dit этот эта этой этом этого bu 这"
_FIRM_AMONG, _THING_AMONG, _COMPARED = 12, 25, 1500  # of the commonest words; the last, for the firm's misspellings
_LEAST_USES = 5
_AFTER_THIS = 0.05  # of its uses: "this hotel", but not "at this price"
_NAME_CAPITALS = 0.15  # the share of its uses within a segment in which even careless writers capitalise a name
_AS_NOUN = 0.25  # of its uses: "the ATM" and "my PIN" are no firms, though "the Acme shop" names one
_MISSPELT, _SHORTEST_MISSPELT = 0.8, 7  # difflib's ratio; letters


@dataclass(frozen=True)
class Subject:
    is_firm: Mask  # (words,)
    is_thing: Mask  # (words,): "hotel", "app"
    holders: list[Indices]  # the segments that name the firm, and those with each of the other words

    @classmethod
    def of(cls, sample: Segments) -> Self:
        words = sample.words
        uses = np.bincount(words.form, is_content(sample))
        commonest = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), _COMPARED)]
        is_this = words.among(_THIS.split()) & ~words.before(words.among(lexicon(sample.language).prepositions))
        after_this = np.bincount(words.form, words.before(is_this) & ~words.after(is_content(sample)))
        is_pointed_at, foremost = after_this >= np.maximum(_AFTER_THIS * uses, _LEAST_USES), commonest[:_THING_AMONG]
        things = np.unique(words.vocabulary.stem_hashes[foremost[is_pointed_at[foremost]]])
        is_firm, stem = _firm(sample, commonest), stem_hashes(sample)
        holders = [sample.of_word[is_word] for is_word in (is_firm, *(stem == thing for thing in things))]
        return cls(is_firm, np.isin(stem, things), holders)


def is_content(segments: Segments) -> Mask:
    """(words,): neither a function word, a number nor a symbol."""
    forms = segments.words.vocabulary
    return np.asarray(forms.is_word & ~forms.is_number & ~forms.among(never_things(segments.language)))[
        segments.words.form
    ]


def _firm(sample: Segments, commonest: Indices) -> Mask:
    """The commonest word that alone is capitalised far more often than the others, also misspelt or written apart.

    Where every noun is capitalised, as in German, it is one that is mostly written all in capitals.
    """
    words, text, forms = sample.words, sample.source.text, sample.words.vocabulary.forms
    is_inner = sample.bounds[sample.of_word] != np.arange(len(words))
    is_capital, inner_uses = is_inner & words.is_capitalised, np.bincount(words.form, is_inner) + _LEAST_USES
    lone = np.bincount(words.form, is_capital & ~words.before(is_capital) & ~words.after(is_capital)) / inner_uses
    usual = (np.bincount(words.form, is_capital) / inner_uses)[commonest[:_THING_AMONG]].sum() / _THING_AMONG
    after_the = words.before(words.among(lexicon(sample.language).determiners))
    as_noun = np.bincount(words.form, after_the & ~words.after(is_content(sample))) / inner_uses
    for form in commonest[:_FIRM_AMONG]:
        places, name = np.flatnonzero(words.form == form)[:100], forms[form]
        is_shouted = np.mean([text[words.start[one] : words.end[one]].isupper() for one in places]) >= 0.5
        is_proper = lone[form] >= max(_NAME_CAPITALS, 2 * usual) and as_noun[form] < _AS_NOUN
        if is_shouted if usual > 1 / 3 else is_proper:
            least = _MISSPELT if len(name) >= _SHORTEST_MISSPELT else 1
            spellings = [forms[one] for one in commonest if SequenceMatcher(None, forms[one], name).ratio() >= least]
            found = words.among(spellings)
            for head, tail in ((one[:cut], one[cut:]) for one in spellings for cut in range(2, len(one) - 1)):
                if head in words.vocabulary.index and tail in words.vocabulary.index:
                    opens = words.among([head]) & words.after(words.among([tail]))
                    found |= opens | words.before(opens)
            return found
    return np.zeros(len(words), np.bool_)
