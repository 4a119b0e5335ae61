"""Words that share a seed's stem and not its meaning, as "business" does with "busy"."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from aspectra.components.detection.seeds import Seeds
from aspectra.encoders.encoder import ENGLISH, Encoder
from aspectra.encoders.hub import Checkpoint
from aspectra.encoders.weights import read_tokenizer
from aspectra.text.segments import segment_texts
from aspectra.text.words import stem

# A cosine. It was set by reading the pairs that 1,200 seeds of the open domains give: below it, few are related.
_RELATED = 0.45
_INFLECTION = re.compile(r"(.)\1?(?:i?e?s|i?ed|ings?|e|y)?$")


def without_unrelated(seeds: Seeds, encoder: Encoder) -> Seeds:
    """The seeds, each kept from those of the encoder's words that it reads as something else.

    An inflection always matches. Other languages and encoders are left alone, since the threshold is not theirs.
    """
    if seeds.language != "en" or encoder.checkpoint.name != ENGLISH:
        return seeds
    own = sorted({text.lower() for text in seeds.texts if text.isalpha()})
    pairs = [
        (seed, word)
        for seed, key in zip(own, stem(own, "en"), strict=True)
        for word in _words_by_stem(encoder.checkpoint).get(key, ())
        if _INFLECTION.sub(r"\1", word) != _INFLECTION.sub(r"\1", seed)
    ]
    if not pairs:
        return seeds
    vectors = encoder.encode(segment_texts([word for pair in pairs for word in pair], "en", "line"), keep=True).segments
    unrelated: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for (seed, word), cosine in zip(pairs, (vectors[::2] * vectors[1::2]).sum(axis=1), strict=True):
        if cosine < _RELATED:
            unrelated[seed] += (word,)
    return replace(seeds, unrelated=dict(unrelated))


@cache
def _words_by_stem(checkpoint: Checkpoint) -> dict[str, list[str]]:
    words, by_stem = sorted(filter(str.isalpha, read_tokenizer(checkpoint).get_vocab())), defaultdict(list)
    for word, key in zip(words, stem(words, "en"), strict=True):
        by_stem[key].append(word)
    return by_stem
