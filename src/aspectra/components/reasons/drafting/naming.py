"""Names groups in their writers' words, and joins those that tell the same. The constants come from reading names."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.components.reasons.drafting.opposites import directions
from aspectra.components.reasons.drafting.phrases import Phrases
from aspectra.components.reasons.drafting.stored import KINDS, NONE, Reasons, Told
from aspectra.components.reasons.drafting.vague import is_multilingual
from aspectra.encoders.encoder import unit
from aspectra.text.segments import Segments, segment_texts

# How far each segment, read alone, is a request, a complaint and praise: (segments, KINDS), from 0 to 1.
Judge = Callable[[Segments], Floats]

_LEAST_FIT = 0.55  # the cosine of a name with its group's centre
_JUDGED = 4  # phrases of a group
_LEAST_CLEAR, _CLEAR, _FOR_CLARITY = 0.3, 0.8, 0.15
_FOR_COVERAGE, _FOR_DIRECTION = 0.1, 0.05
_NAME_PULL = 0.4  # on the centre, so that the members are those that the name fits
_FLOOR, _MULTILINGUAL_FLOOR = 0.53, 0.57
_SAME, _OTHER_DIRECTION = 0.6, 0.06
_UNFIT = 0.7  # of a group
_VAGUE = 0.45  # the cosine of a named group's centre with one of the remarks
# Remarks of any domain that name nothing. The multilingual encoder reads them as their translations.
_REMARKS = """
    a big disappointment; a real let down; the worst I have ever seen; the best I have ever seen; what a shock;
    please do something about it; please work on it; please help me; it could be better; nothing special;
    never again; I do not recommend it; stay away from them; avoid at all costs; I will come back; well done;
    keep up the good work; I do not know why; what is going on; it is still the same; I am fed up with it;
    I have no complaints; none that I can think of; I would give zero stars; five stars; not what I expected;
    it needs to be improved; fix it quickly; very frustrating; I do not understand; I have not found any cons;
    hands off; keep your fingers off it; I agree with the other bad reviews; one star is too much; go somewhere else
"""


def name_groups(found: Reasons, sample: Segments, told: Told, judge: Judge, unfit: Mask | None = None) -> Reasons:
    """A group gets no name if it is vague, or no short phrase of it reads as its kind, or most of it is `unfit`."""
    groups, phrases = found.assign(sample, told), Phrases(sample, found.meaning)
    sizes = np.bincount(groups + 1, minlength=len(found.names) + 1)[1:]
    unfit = np.zeros(len(groups), np.bool_) if unfit is None else unfit
    is_unfit = np.bincount(groups + 1, unfit, len(sizes) + 1)[1:] > _UNFIT * sizes
    offers = []
    for number in np.flatnonzero(~is_unfit):
        members = told.segment[groups == number]
        likeness = found.vectors(sample, members, found.kind[number]) @ found.centres[number]
        offers += [(number, phrase) for phrase in phrases.of(members, likeness)]
    # Alone, a phrase may read as a placeholder or a signature, and so have no segment.
    offers = [offers[row] for row in _lines([phrase.text for _, phrase in offers], sample.language).row]
    owner, texts = np.array([number for number, _ in offers], np.intp), [phrase.text for _, phrase in offers]
    lines = _lines(texts, sample.language)
    vectors = found.vectors(lines, np.arange(len(lines)), found.kind[owner])
    fit = (vectors * found.centres[owner]).sum(axis=1)
    merit = fit + [_FOR_COVERAGE * phrase.coverage - phrase.flaws for _, phrase in offers]
    merit += _FOR_DIRECTION * np.sign((directions(lines) * found.directions[owner]).sum(axis=1))
    judged = _best(owner, np.where(found.meaning.vague.tell(lines) & (fit >= _LEAST_FIT), merit, -np.inf), _JUDGED)
    if not len(judged):
        return found
    clarity = judge(_lines([texts[one] for one in judged], sample.language))
    clarity = clarity[np.arange(len(judged)), found.kind[owner[judged]]]
    merit = np.where(clarity >= _LEAST_CLEAR, merit[judged] + _FOR_CLARITY * clarity.clip(0, _CLEAR), -np.inf)
    best = judged[_best(owner[judged], merit, 1)]

    names, centres, floors = np.full(len(sizes), "", object), found.centres.copy(), found.floors.copy()
    names[owner[best]] = [texts[one] for one in best]
    centres[owner[best]] = unit(centres[owner[best]] + _NAME_PULL * vectors[best])
    names[_is_vague(replace(found, centres=centres), sample.language)] = ""
    floors[:] = _MULTILINGUAL_FLOOR if is_multilingual(found.meaning.encoder, sample.language) else _FLOOR
    return _joined(replace(found, names=tuple(names), centres=centres, floors=floors), sizes)


def typical_members(reasons: Reasons, sample: Segments, told: Told) -> dict[str, Indices]:
    """For each name, its segments, the most typical first."""
    groups = reasons.assign(sample, told)
    which, groups = told.segment[groups != NONE], groups[groups != NONE]
    likeness = (reasons.vectors(sample, which, reasons.kind[groups]) * reasons.centres[groups]).sum(axis=1)
    order = np.argsort(-likeness, kind="stable")
    names = np.array(reasons.names, object)[groups[order]]
    return {name: which[order[names == name]] for name in dict.fromkeys(reasons.names) if name}


def _lines(texts: list[str], language: str) -> Segments:
    return segment_texts(texts, language, "line")


def _is_vague(found: Reasons, language: str) -> Mask:
    remarks, likeness = _lines([one.strip() for one in _REMARKS.split(";")], language), np.zeros(len(found.names))
    if found.meaning.encoder or language == "en":  # the fast engine knows only the words of its sample
        for kind in range(len(KINDS)):
            vectors = found.vectors(remarks, np.arange(len(remarks)), kind)
            likeness[found.kind == kind] = (found.centres[found.kind == kind] @ vectors.T).max(axis=1)
    return likeness >= _VAGUE


def _best(owner: Indices, merit: Floats, count: int) -> Indices:
    """The places of each owner's best few of those whose merit is finite. `owner` is sorted."""
    order = np.lexsort((-merit, owner))
    return order[(np.arange(len(order)) - np.searchsorted(owner, owner) < count) & np.isfinite(merit[order])]


def _joined(reasons: Reasons, sizes: Indices) -> Reasons:
    """Groups that tell the same take the name of the largest. No name serves two kinds."""
    names, kinds = list(reasons.names), dict[str, tuple[int, str]]()
    for kind in range(len(KINDS)):
        own = np.array([one for one in np.argsort(-sizes, kind="stable") if names[one] and reasons.kind[one] == kind])
        if len(own) > 1:
            centres, ends = reasons.centres[own], np.sign(reasons.directions[own])
            likeness = centres @ centres.T - _OTHER_DIRECTION * (ends[:, None] != ends).any(axis=2)
            distances = squareform(np.where(ends @ ends.T < 0, len(own), 1 - likeness).clip(0), checks=False)
            joined = fcluster(linkage(distances, "average"), 1 - _SAME, "distance")
            for one, label in zip(own, joined, strict=True):
                names[one] = names[own[joined == label][0]]
    for one in np.argsort(-sizes, kind="stable"):
        kind, spelling = kinds.setdefault(names[one].casefold(), (reasons.kind[one], names[one]))
        names[one] = spelling if kind == reasons.kind[one] else ""
    return reasons.named(names)
