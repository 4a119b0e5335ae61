"""Tells a problem that has arisen since the fit from one that the sample held too, though too thinly for a reason."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from aspectra.base.arrays import Indices, Mask, looked_up
from aspectra.components.reasons.drafting.meaning import Meaning
from aspectra.components.reasons.drafting.stored import COMPLAINT, NONE, Reasons, Told
from aspectra.components.reasons.drafting.vague import TELLING, TOPIC
from aspectra.text.segments import Segments

_CHANCE = 0.03  # chosen on random parts of a banking app's reviews and of Yelp's, with and without planted problems
_UNLISTED = 0.3  # the count of a stem that stood in one segment of the sample or in none
_LEAST_HOLDERS = 2


def with_loose_counts(reasons: Reasons, sample: Segments, told: Told) -> Reasons:
    """With how often each stem stands in the sample's complaints that are in no group."""
    grouped = told.segment[reasons.assign(sample, told) != NONE]
    stems, _ = _telling_stems(reasons.meaning, sample, np.setdiff1d(told.segment[told.kinds[:, COMPLAINT]], grouped))
    places, is_listed = looked_up(reasons.meaning.stems, stems)
    return replace(reasons, loose=np.bincount(places[is_listed], minlength=len(reasons.loose)).astype(np.float32))


def has_risen(reasons: Reasons, segments: Segments, members: Indices, among: float) -> bool:
    """Whether the words that a group shares are commoner than in the sample's loose complaints, beyond chance.

    `among` is the number of segments that the group was found in. Its words are taken one by one, for as long as each
    makes the case stronger: "font", then "tiny".
    """
    stems, owners = _telling_stems(reasons.meaning, segments, members)
    stems, stem = np.unique(stems, return_inverse=True)
    holds: Mask = np.zeros((len(stems), len(members)), np.bool_)
    holds[stem, owners] = True
    places, is_listed = looked_up(reasons.meaning.stems, stems)
    earlier = np.where(is_listed, np.append(reasons.loose, 0)[places], _UNLISTED)
    is_shared = holds.sum(axis=1) >= _LEAST_HOLDERS
    holds, earlier, least = holds[is_shared], earlier[is_shared], 1.0
    while len(holds):
        # The binomial tail: how often so many of all uses would fall to the later text, were it like the sample.
        chance = betainc(holds.sum(axis=1), earlier + 1, among / (among + reasons.meaning.sample_size))
        if chance[best := chance.argmin()] >= least:
            break
        holds, earlier, least = holds | holds[best], earlier + earlier[best], chance[best]
    return bool(least < _CHANCE)


def _telling_stems(meaning: Meaning, segments: Segments, which: Indices) -> tuple[NDArray[np.uint32], Indices]:
    """The hash of each, once for each segment that holds it, and that segment's place in `which`."""
    words, bounds = segments.words_of(which)
    vocabulary, form = segments.words.vocabulary, segments.words.form[words]
    pairs = np.stack([vocabulary.stem_hashes[form], np.repeat(np.arange(len(which)), np.diff(bounds))])
    stems, owners = np.unique(pairs[:, np.isin(meaning.vague.kinds_in(vocabulary)[form], (TELLING, TOPIC))], axis=1)
    return stems.astype(np.uint32), owners
