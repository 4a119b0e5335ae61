"""Finds segments of the preview for the page, and describes them and their reviews."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from aspectra.base.arrays import Floats, Indices
from aspectra.base.tables import GENERAL, SENTIMENTS
from aspectra.components.reasons.component import Reasons
from aspectra.errors import AspectraError
from aspectra.workbench.filters import GROUP, Filter, terms_in
from aspectra.workbench.preview import Material, Preview
from aspectra.workbench.work import Work

_TERMS = 14
_NEARLY = 0.02  # the least probability of a reason at which a segment is offered for it
_CONTEXT_CHARACTERS = 220  # on each side
_MOST_RATINGS = 101  # distinct ones, to choose from a list


def matches(preview: Preview, query: Filter) -> pl.DataFrame:
    """Those of the preview's mentions that fit, in the order of the list."""
    scores, mentions, subject = preview.prediction.scores, preview.mentions, (query.aspect, "")
    if query.reason:
        sureness, subject = preview.likelihood(query.reason), ("", query.reason)
    elif query.aspect in preview.names:
        sureness = np.abs(scores[:, preview.names.index(query.aspect)] - 0.5)
    else:
        sureness = certainty(preview) if query.aspect or query.order else scores.max(axis=1)
    if query.only in ("came", "went"):
        mentions = mentions.filter(preview.changes(*subject)[query.only == "went"][mentions["segment"].to_numpy()])
    if query.only == "nearly":
        is_counted = pl.col("reason").eq_missing(query.reason).any().over("row")
        mentions = mentions.filter(~is_counted, sureness[mentions["segment"].to_numpy()] > _NEARLY)
    if query.only in ("went", "nearly"):
        query = query.model_copy(update={"reason" if query.reason else "aspect": ""})
    rows = query.of_reviews(preview.material.facts)["row"]
    mentions = query.of_mentions(mentions.filter(pl.col("row").is_in(rows.implode())), lambda: preview.terms)
    return mentions[np.argsort(sureness[mentions["segment"].to_numpy()] * (1 if query.order else -1), kind="stable")]


def search(preview: Preview, work: Work, query: Filter) -> dict[str, Any]:
    """A page of the segments that fit, how many do, their sentiments, and their commonest terms."""
    mentions = matches(preview, query)
    segments = mentions["segment"].unique(maintain_order=True).to_numpy()
    terms = terms_in(mentions, preview.terms)["term"].value_counts()
    paging, shown = page_of(len(segments), query)
    return paging | {
        "reviews": mentions["row"].n_unique(),
        "sentiments": {name: int((mentions["sentiment"] == name).sum()) for name in SENTIMENTS},
        "terms": terms.sort("count", "term", descending=[True, False])[:_TERMS].rows(),
        "segments": describe(preview, work, segments[shown], query.aspect, query.reason),
    }


def page_of(total: int, query: Filter) -> tuple[dict[str, Any], slice]:
    """A page past the end, as after an edit, is the last one."""
    pages = max(1, math.ceil(total / query.count))
    page = min(query.page, pages)
    return {"total": total, "page": page, "pages": pages}, slice((page - 1) * query.count, page * query.count)


def choices(material: Material) -> dict[str, Any]:
    """What the filters offer."""
    facts, ratings = material.facts, material.facts["rating"].drop_nulls().unique().sort()
    return {
        "groups": [
            {"column": name, "values": sorted(facts[GROUP + name].unique(), key=str.casefold)}
            for name in material.columns.by
        ],
        "ratings": [f"{rating:.15g}" for rating in ratings] if len(ratings) <= _MOST_RATINGS else [],
        "has_dates": facts["date"].count() > 0,
    }


def certainty(preview: Preview) -> Floats:
    """(segments,): how far the aspect that is nearest to its threshold is from it."""
    return np.asarray(np.abs(preview.prediction.scores - 0.5).min(axis=1))


def held_out(material: Material, work: Work) -> set[str]:
    """The keys of the segments that measure accuracy. A project of the first format drew segments, not reviews."""
    return (material.held_out - set(work.corrections.keys)) | work.checked_keys


def place_of(material: Material, segment: int, key: str) -> dict[str, Any]:
    if not 0 <= segment < material.table.height or material.table["key"][segment] != key:
        raise AspectraError("The sample has changed since this segment was shown. Reload the page.")
    return material.table.row(segment, named=True)


def describe(
    preview: Preview, work: Work, segments: Indices, aspect: str = "", reason: str = ""
) -> list[dict[str, Any]]:
    """The text comes in pieces, every second one a seed: offsets count code points, and JavaScript's do not."""
    material, seeds, all_segments = preview.material, preview.pipeline.seeds, preview.prediction.segments
    is_wanted = np.array([name == aspect or aspect not in seeds.names for name in seeds.names])
    if reason and (reasons := preview.pipeline[Reasons]).source:
        seeds, is_wanted = (
            reasons.detector.seeds.seeds,
            np.array([one.statement == reason for one in reasons.entries], bool),
        )
    hits, words, held = seeds.find(all_segments), all_segments.words, held_out(material, work)
    labels, mentions = dict(zip(work.corrections.keys, work.corrections, strict=True)), _by_segment(preview, segments)
    is_marked = is_wanted[seeds.aspect[hits.seed]]
    described = []
    for segment, place in zip(segments.tolist(), material.table[segments].iter_rows(named=True), strict=True):
        cell, start, end = material.sample.cells[place["column"]][place["row"]], place["start"], place["end"]
        own = np.flatnonzero(is_marked & (hits.segment == segment))
        marks = all_segments.locate(hits.segment[own], words.start[hits.first[own]], words.end[hits.last[own] - 1])
        cuts = np.maximum.accumulate([start, *marks["start", "end"].sort("start").to_numpy().ravel(), end]).tolist()
        label = labels.get(place["key"])
        described.append(
            {
                "segment": segment,
                "id": place["key"],
                "column": place["column"] if len(all_segments.columns) > 1 else None,
                "pieces": [cell[one:other] for one, other in pairwise(cuts)],
                **context(cell, start, end),
                "said": [(one["aspect"], one["sentiment"]) for one in mentions[segment]],
                "intents": sorted({one["intent"] for one in mentions[segment]} - {None}),
                "nearest": preview.names[int(np.abs(preview.prediction.scores[segment] - 0.5).argmin())],
                "facts": _facts(material, place["row"]),
                "label": label and label.said,
                "reasons": sorted({one["reason"] for one in mentions[segment]} - {None}),
                "is_held_out": place["key"] in held,
            }
        )
    return described


def whole_review(preview: Preview, segment: int, key: str) -> dict[str, Any]:
    """Its facts, and each of its texts in pieces, with what the model says of each piece."""
    material = preview.material
    row = place_of(material, segment, key)["row"]
    places = material.table.with_row_index("segment").filter(row=row)
    mentions, cells = _by_segment(preview, places["segment"].to_list()), []
    for column in material.columns.all_text:
        cell, pieces, done = material.sample.cells[column][row] or "", [], 0
        for own, start, end in places.filter(column=column)["segment", "start", "end"].iter_rows():
            said = [(one["aspect"], one["sentiment"]) for one in mentions[own] if one["aspect"] != GENERAL]
            pieces += [{"text": cell[done:start]}, {"text": cell[start:end], "said": said, "is_wanted": own == segment}]
            done = end
        cells += [{"column": column, "pieces": [*pieces, {"text": cell[done:]}]}] * bool(cell.strip())
    id = material.columns.id
    return {"facts": _facts(material, row) + ([(id, material.sample.cells[id][row])] if id else []), "cells": cells}


def context(cell: str, start: int, end: int) -> dict[str, str]:
    return {"before": _shortened(cell[:start][::-1])[::-1], "after": _shortened(cell[end:])}


def _by_segment(preview: Preview, segments: Sequence[int] | Indices) -> dict[Any, list[dict[str, Any]]]:
    mentions = preview.mentions.filter(np.isin(preview.prediction.mentions.segment, segments))
    return mentions.rows_by_key("segment", named=True)


def _facts(material: Material, row: int) -> list[tuple[str, str]]:
    facts, columns = material.facts.row(row, named=True), material.columns
    rating = None if facts["rating"] is None else f"{facts['rating']:g}"
    known = [("Rating", rating), ("Date", facts["date"]), *((name, facts[GROUP + name]) for name in columns.by)]
    return [(name, str(value)) for name, value in known if value is not None]


def _shortened(text: str) -> str:
    """Cut at a space, if the language has one near."""
    if len(text) <= _CONTEXT_CHARACTERS:
        return text
    space = text.rfind(" ", _CONTEXT_CHARACTERS // 2, _CONTEXT_CHARACTERS)
    return text[: space + 1 or _CONTEXT_CHARACTERS] + "…"
