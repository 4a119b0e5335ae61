"""Labelled texts as a model sees them: cut into segments and, where their reviews are known, within those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from aspectra.base.arrays import Indices
from aspectra.components.segmenter.component import Segmenter
from aspectra.model.labels.label import HEADINGS, Label, Labels, Quote, folded, key_of, trimmed
from aspectra.model.pipeline import Pipeline
from aspectra.text.cleaning import clean
from aspectra.text.segments import Segments


@dataclass(frozen=True)
class Passages:
    """Each label covers a run of segments, of one or more."""

    labels: Sequence[Label]
    segments: Segments  # of the texts and of the reviews around them
    heading: Indices  # (segments,): 1 under pros, -1 under cons
    members: Indices  # the segments of all labels, end to end
    openings: Indices  # (labels,): where each one's start in `members`

    @cached_property
    def owner(self) -> Indices:
        """(members,): the label of each."""
        return np.repeat(np.arange(len(self.labels)), np.diff([*self.openings, len(self.members)]))

    @cached_property
    def quoted(self) -> list[tuple[int, Quote]]:
        """Each member that holds some words of a quote, with that quote. The one that holds most of it comes first."""
        found, ends = [], [*self.openings[1:].tolist(), len(self.members)]
        for label, first, last in zip(self.labels, self.openings.tolist(), ends, strict=True):
            pieces = [folded(self.segments.texts[member]) for member in self.members[first:last]] * bool(label.quotes)
            bounds = np.cumsum([0, *map(len, pieces)])
            for quote in label.quotes:
                words = trimmed(folded(clean([quote.words]).text))
                if (start := "".join(pieces).find(words)) >= 0:
                    held = np.diff(bounds.clip(start, start + len(words)))
                    order = np.argsort(-held, kind="stable")[: np.count_nonzero(held)]
                    found += [(first + place, quote) for place in order.tolist()]
        return found


def passages_of(pipeline: Pipeline, labels: Sequence[Label]) -> Passages:
    """A text is read alone if it is no run of whole segments of its review. One with no segment is left out."""
    cells = [(label.review or label.text, label.heading) for label in labels]
    segments, heading, runs = _find_runs(pipeline, cells, labels)
    if any(label.review and not run for label, run in zip(labels, runs, strict=True)):
        cells = [
            cell if run else (label.text, label.heading) for label, cell, run in zip(labels, cells, runs, strict=True)
        ]
        segments, heading, runs = _find_runs(pipeline, cells, labels)
    lengths = np.array([len(run) for run in runs if run], np.intp)
    members = np.array([index for run in runs for index in run], np.intp)
    kept = [label for label, run in zip(labels, runs, strict=True) if run]
    return Passages(kept, segments, heading, members, np.cumsum(lengths) - lengths)


def taught_keys(pipeline: Pipeline, labels: Labels) -> list[str]:
    """The keys of the texts and of each of their segments, so that `evaluate` knows a part of a taught text too."""
    segments = pipeline[Segmenter].segment_texts([label.text for label in labels])
    return sorted({*labels.keys, *map(key_of, segments.texts)})


def _find_runs(
    pipeline: Pipeline, cells: list[tuple[str, str | None]], labels: Sequence[Label]
) -> tuple[Segments, Indices, list[range]]:
    """A whole cell has all its segments, which need not spell it: a signature or a heading is none."""
    rows = {cell: row for row, cell in enumerate(dict.fromkeys(cells))}
    segments = pipeline[Segmenter].segment_texts([text for text, _ in rows])
    of_column = np.array([HEADINGS.get(name or "", 0) for _, name in rows], np.intp)[segments.row]
    heading = np.where(segments.heading, segments.heading, of_column)
    pieces = [folded(text) for text in segments.texts]
    bounds = np.searchsorted(segments.row, np.arange(len(rows) + 1)).tolist()
    runs = []
    for cell, label in zip(cells, labels, strict=True):
        first, last = bounds[rows[cell]], bounds[rows[cell] + 1]
        run = range(last - first) if cell[0] == label.text else _run_of(label.text, pieces[first:last])
        runs.append(range(first + run.start, first + run.stop))
    return segments, heading, runs


def _run_of(text: str, pieces: list[str]) -> range:
    """The first run of pieces that spells the text, apart from outer punctuation; empty if there is none."""
    text, whole, ends = trimmed(folded(clean([text]).text)), "".join(pieces), list(accumulate(map(len, pieces)))
    if trimmed(whole) == text:
        return range(len(pieces))
    place = whole.find(text) if text else -1
    while place >= 0:
        first, last = np.searchsorted(ends, [place + 1, place + len(text)]).tolist()
        if trimmed("".join(pieces[first : last + 1])) == text:
            return range(first, last + 1)
        place = whole.find(text, ends[first])
    return range(0)
