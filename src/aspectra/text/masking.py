"""Hides people's names, addresses and numbers in text that will be shown to others.

With `keep_names`, names and street addresses stay. That is also right for what the user wrote or chose herself.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from aspectra.text import contacts
from aspectra.text.boilerplate import own_words
from aspectra.text.cleaning import clean
from aspectra.text.contacts import Found
from aspectra.text.lexicon import lexicon
from aspectra.text.names import find_names

NAME, _LEFT_OUT = "[name]", " […] "
_BLANK = re.compile(r"\s+")


@dataclass(frozen=True)
class Masked:
    text: str
    spans: tuple[tuple[int, int, str], ...]  # start and end in the original, in order, and what stands there now

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the original is in `text`. One that cuts into something hidden takes in its whole mark."""
        new_start, new_end = start, end
        for first, last, mark in self.spans:
            growth = len(mark) - (last - first)
            if first < start:
                new_start += growth if last <= start else first - start
            if first < end:
                new_end += growth if last <= end else first + len(mark) - end
        return new_start, max(new_start, new_end)

    def part(self, start: int, end: int) -> str:
        """A span of the original, masked. Masking the span alone would miss a number that it holds only half of."""
        return self.text[slice(*self.place(start, end))]


def mask(text: str, *, keep_names: bool = False) -> str:
    return masked(text, keep_names=keep_names).text


def mask_all(texts: Sequence[str], *, keep_names: bool = False) -> list[str]:
    return [one.text for one in masked_all(texts, keep_names=keep_names)]


def mask_column(texts: pl.Series, *, keep_names: bool = False) -> pl.Series:
    """For a column with few distinct values, and nulls."""
    distinct = texts.drop_nulls().unique()
    return texts.replace(distinct, pl.Series(mask_all(distinct.to_list(), keep_names=keep_names), dtype=pl.String))


def masked(text: str, *, keep_names: bool = False) -> Masked:
    return masked_all([text], keep_names=keep_names)[0]


def masked_all(texts: Sequence[str], *, keep_names: bool = False) -> list[Masked]:
    """Each text as it may be shown, and what was hidden where. A batch is far quicker than its texts one by one."""
    return list(map(_replaced, texts, _private(texts, keep_names)))


def shown(cells: Sequence[str], language: str, *, keep_names: bool = False) -> list[Masked]:
    """Whole cells, masked, and without what the analysis leaves out, such as signatures and quoted mail."""
    found = zip(_not_the_writers(cells, language), _private(cells, keep_names), strict=True)
    return [_replaced(cell, left_out + private) for cell, (left_out, private) in zip(cells, found, strict=True)]


def _private(texts: Sequence[str], keep_names: bool) -> list[Found]:
    found: list[Found] = [[] for _ in texts]
    column = pl.Series([text.encode(errors="replace") for text in texts], dtype=pl.Binary).cast(pl.String)
    for place in column.str.contains(contacts.CONTACT_CUES).arg_true():
        found[place] += contacts.contacts(texts[place])
    if not keep_names:
        for place in column.str.contains(contacts.STREET_CUES).arg_true():
            found[place] += contacts.streets(texts[place])
        for place, start, end in find_names(texts):
            found[place].append((start, end, NAME))
    return found


def _not_the_writers(cells: Sequence[str], language: str) -> list[Found]:
    source = clean(cells)
    own = own_words(source, lexicon(language)).text
    bounds = np.append(source.cleaned_places(source.cell_starts), len(own)).tolist()
    found: list[Found] = [[] for _ in cells]
    for place, (first, last) in enumerate(pairwise(bounds)):
        if own[first:last] == source.text[first:last]:
            continue
        blanks = [
            blank.span() for blank in _BLANK.finditer(own, first, last) if blank[0] != source.text[slice(*blank.span())]
        ]
        starts, ends = np.array(blanks).T
        offset, length = source.cell_starts[place], len(cells[place])
        originals = zip(source.original_starts(starts) - offset, source.original_ends(ends) - offset, strict=True)
        for start, end in originals:
            found[place].append((int(start), min(int(end), length), _LEFT_OUT if start > 0 and end < length else ""))
    return found


def _replaced(text: str, found: Found) -> Masked:
    """Spans that overlap become one, with the mark of the first."""
    spans: Found = []
    for start, end, mark in sorted(found, key=lambda span: (span[0], -span[1])):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), spans[-1][2])
        else:
            spans.append((start, end, mark))
    pieces, done = [], 0
    for start, end, mark in spans:
        pieces += [text[done:start], mark]
        done = end
    return Masked("".join(pieces) + text[done:], tuple(spans))
