"""Finds the words for what all the reviews are about: the firm, and the kind of thing. They tell nothing apart."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

import numpy as np

from aspectra.base.arrays import Indices, Mask
from aspectra.text.folding import fold
from aspectra.text.ngrams import stem_hashes
from aspectra.text.segments import Segments

_THIS = "this diese dieser diesem diesen dieses este esta ce cet cette deze dit этот эта этой этом этого bu 这"
_ANY = "product products item company produkt firma producto empresa produit entreprise bedrijf товар ürün ürünü ürünün"
_FIRM_AMONG, _THING_AMONG, _COMPARED = 12, 25, 1500  # of the commonest words; the last, for the firm's misspellings
_LEAST_USES = 5
_AFTER_THIS = 0.04  # of its uses: "this hotel". After a preposition it counts half: "at this price"
_NAME_CAPITALS = 0.15  # the share of its uses within a segment in which even careless writers capitalise a name
_AS_NOUN, _LONGEST_ABBREVIATION = 0.25, 3  # of its uses; letters: "the ATM" and "my PIN" are no firms
_MISSPELT, _SHORTEST_MISSPELT = 0.8, 7  # difflib's ratio; letters


@dataclass(frozen=True)
class Subject:
    is_firm: Mask  # (words,)
    is_thing: Mask  # (words,): "hotel", "app"
    holders: list[Indices]  # the segments that name the firm, and those with each of the other words

    @classmethod
    def of(cls, sample: Segments) -> Self:
        words, classes, stem = sample.words, sample.lexicon, stem_hashes(sample)
        uses, is_last = np.bincount(words.form, is_content(sample)), ~words.after(is_content(sample))
        commonest = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), _COMPARED)]

        weight, foremost = (
            np.where(words.before(words.among(classes.prepositions), 2), 0.5, 1),
            commonest[:_THING_AMONG],
        )
        after_this = np.bincount(words.form, weight * (words.before(words.among(_THIS.split())) & is_last))[foremost]
        pointed_at = foremost[after_this >= np.maximum(_AFTER_THIS * uses[foremost], _LEAST_USES)]
        things = np.unique(words.vocabulary.stem_hashes[pointed_at])

        as_noun = np.bincount(words.form, words.before(words.among(classes.determiners)) & is_last) / uses.clip(1)
        proper = {words.vocabulary.forms[form]: as_noun[form] for form in _proper_nouns(sample, commonest)}
        names = [name for name, share in proper.items() if len(name) > _LONGEST_ABBREVIATION or share < _AS_NOUN]
        is_firm = _firm(sample, names[0], commonest) if names else np.zeros(len(words), np.bool_)
        holders = [sample.of_word[is_word] for is_word in (is_firm, *(stem == thing for thing in things))]
        return cls(is_firm, np.isin(stem, things) | words.among(fold(_ANY.split(), sample.language)), holders)


def is_content(segments: Segments) -> Mask:
    """(words,): neither a function word, a number nor a symbol."""
    forms = segments.words.vocabulary
    is_so = forms.is_word & ~forms.is_number & ~forms.among(segments.lexicon.never_things)
    return np.asarray(is_so[segments.words.form])


def _proper_nouns(sample: Segments, commonest: Indices) -> list[int]:
    """Those of the commonest words that alone are capitalised far more often than the others.

    In German, where every noun is capitalised, they are those that are mostly written all in capitals.
    """
    words, text = sample.words, sample.source.text
    is_inner = sample.bounds[sample.of_word] != np.arange(len(words))
    is_capital, inner_uses = is_inner & words.is_capitalised, np.bincount(words.form, is_inner) + _LEAST_USES
    lone = np.bincount(words.form, is_capital & ~words.before(is_capital) & ~words.after(is_capital)) / inner_uses
    usual = (np.bincount(words.form, is_capital) / inner_uses)[commonest[:_THING_AMONG]].sum() / _THING_AMONG

    def is_proper(form: int) -> bool:
        places = np.flatnonzero(words.form == form)[:100]
        is_shouted = np.mean([text[words.start[one] : words.end[one]].isupper() for one in places]) >= 0.5
        return bool(is_shouted if sample.language == "de" else lone[form] >= max(_NAME_CAPITALS, 2 * usual))

    return [
        form for form in commonest[:_FIRM_AMONG].tolist() if len(words.vocabulary.forms[form]) > 1 and is_proper(form)
    ]


def _firm(sample: Segments, name: str, commonest: Indices) -> Mask:
    """(words,): the name, also misspelt or written apart."""
    words, forms = sample.words, sample.words.vocabulary.forms
    least = _MISSPELT if len(name) >= _SHORTEST_MISSPELT else 1
    spellings = [forms[one] for one in commonest if SequenceMatcher(None, forms[one], name).ratio() >= least]
    found = words.among(spellings)
    for head, tail in ((one[:cut], one[cut:]) for one in spellings for cut in range(2, len(one) - 1)):
        if head in words.vocabulary.index and tail in words.vocabulary.index:
            opens = words.among([head]) & words.after(words.among([tail]))
            found |= opens | words.before(opens)
    return found
