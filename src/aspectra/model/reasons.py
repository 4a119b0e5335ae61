"""Gives a pipeline its reasons, and finds those in later reviews that it lacks."""

from dataclasses import replace

import numpy as np

from aspectra.base.arrays import Indices, Mask
from aspectra.components.reasons import component
from aspectra.components.reasons.editing import Edits, carried_over
from aspectra.components.reasons.finding import find_groups
from aspectra.components.reasons.naming import name_groups, typical_members
from aspectra.components.reasons.novelty import has_risen
from aspectra.components.reasons.stored import COMPLAINT, KINDS, NONE, Reasons, Told
from aspectra.model.pipeline import Pipeline, Prediction
from aspectra.text.segments import segment_texts

_LEAST_NEW = 6  # reviews
_KNOWN = 0.6  # the cosine with a stored group at which a new one is only its fringe


def with_names(prediction: Prediction, edits: Edits) -> Prediction:
    """With the names that the user gives to the reasons."""
    reasons, sample = groups_of(prediction.pipeline), prediction.segments
    assert reasons
    return prediction.with_component(component.Reasons(carried_over(reasons, edits, sample.language)))


def groups_of(pipeline: Pipeline) -> Reasons | None:
    return pipeline[component.Reasons].groups


def with_groups(pipeline: Pipeline, groups: Reasons | None) -> Pipeline:
    return pipeline.with_component(component.Reasons(groups))


def stored_reasons(pipeline: Pipeline) -> list[tuple[str, str, str | None, int]]:
    """The name, kind and usual aspect of each, and its mentions of that aspect in the sample. Complaints come first."""
    reasons, aspects, rows = groups_of(pipeline), [*pipeline.seeds.names[:-1], None], []
    if reasons is None:
        return []
    for name in filter(None, dict.fromkeys(reasons.names)):
        homes = reasons.homes[[own == name for own in reasons.names]].sum(axis=0)
        rows.append((name, KINDS[reasons.kind[reasons.names.index(name)]], aspects[homes.argmax()], int(homes.max())))
    return sorted(rows, key=lambda row: (row[1], -row[3]))


def new_reasons(
    pipeline: Pipeline, complaints: list[str], rows: Indices, scopes: list[tuple[Mask, float]]
) -> dict[str, Indices]:
    """The groups that have arisen among clauses that fit no stored one, with their places in `complaints`.

    `rows` are their reviews. A group must have risen in one of the `scopes`. Each marks some of the complaints, and has
    the number of all clauses that those were picked from.
    """
    stored, segments = groups_of(pipeline), segment_texts(complaints, pipeline.language, "line")
    if stored is None or not len(segments):
        return {}
    told = Told.as_complaints(np.unique(segments.row, return_index=True)[1])
    told = Told.as_complaints(told.segment[stored.assign(segments, told) == NONE])
    found = find_groups(segments, told, stored.meaning, stored.means)
    known = stored.centres[stored.kind == COMPLAINT]
    found = found.only(np.flatnonzero((found.centres @ known.T).max(axis=1, initial=0) < _KNOWN))
    found = name_groups(found, segments, told, component.judge_by(pipeline.predict(segments)))
    found = replace(found, floors=np.maximum(found.floors, stored.floors[stored.kind == COMPLAINT].max(initial=0)))
    taken = {name.casefold() for name in stored.names}

    def is_new(members: Indices, scope: Mask, among: float) -> bool:
        own = members[scope[segments.row[members]]]
        return len(set(rows[segments.row[own]])) >= _LEAST_NEW and has_risen(stored, segments, own, among)

    return {
        name: np.sort(segments.row[members])
        for name, members in typical_members(found, segments, told).items()
        if name.casefold() not in taken and any(is_new(members, *scope) for scope in scopes)
    }
