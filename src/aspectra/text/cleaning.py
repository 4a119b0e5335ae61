"""Turns cells into the text that a person would read, and remembers where each character came from."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CELL_END = "\n"
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote|html|body"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|sup|sub|small|s|code|pre|mark"
# Only real tag names, and attributes only with values: "<3" and "a <b and c> d" are text.
_ATTRIBUTES = r"(?: +[\w-]+=[^<>\n]{0,500})? */?"
_MARKUP = re.compile(
    # Opening with a plain set of characters lets the search skip other text at once.
    rf"[<&](?i:(?<=<)/?(?:(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS}){_ATTRIBUTES}>|(?<=&)(?P<entity>(?:amp;)?#?\w{{2,8}};))"
)
_LONGEST_RUN = 3  # "sooooo" and "......" say no more than "sooo" and "..."

_DROP = 0
_REPLACEMENTS = np.arange(0x110000, dtype=np.uint32)
_REPLACEMENTS[[*range(0x20), *range(0x7F, 0xA1), *range(0x2000, 0x200C), 0x202F, 0x205F, 0x3000]] = ord(" ")
_REPLACEMENTS[[0x0A, 0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029]] = ord("\n")
_REPLACEMENTS[[0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF]] = _DROP
_REPLACEMENTS[[0x2018, 0x2019, 0x02BC, 0xB4]] = ord("'")
_REPLACEMENTS[[0x2010, 0x2011]] = ord("-")
_REPLACEMENTS[0xD800:0xE000] = 0xFFFD


@dataclass(frozen=True)
class CleanText:
    """Many cells as one string, each followed by CELL_END, before and after cleaning."""

    original: str
    text: str
    cell_starts: NDArray[np.intp]  # where each cell starts in `original`
    starts: NDArray[np.intp]  # for each character of `text`, the span of `original` that it stands for
    ends: NDArray[np.intp]


def clean(cells: Sequence[str]) -> CleanText:
    """Resolve tags and entities, drop invisible characters, and shorten long runs of one character."""
    original = "".join(cell + CELL_END for cell in cells)
    lengths = np.fromiter(map(len, cells), np.intp, len(cells)) + len(CELL_END)
    characters = _REPLACEMENTS[np.frombuffer(original.encode("utf-32-le", "surrogatepass"), np.uint32)]
    entity_starts, entity_ends = [], []
    for match in _MARKUP.finditer(original):
        if match["entity"]:
            meaning = html.unescape(html.unescape(match[0]))  # exports often escape twice
            if len(meaning) != 1:
                continue
            characters[match.start() : match.end()] = _DROP
            characters[match.start()] = _REPLACEMENTS[ord(meaning)]
            if characters[match.start()] != _DROP:
                entity_starts.append(match.start())
                entity_ends.append(match.end())
        else:
            characters[match.start() : match.end()] = _DROP
            characters[match.start()] = ord("\n") if match["block"] else _DROP
    middles = _run_middles(characters)
    middles = middles[characters[middles] != _DROP]
    characters[middles] = _DROP
    starts = np.flatnonzero(characters)
    ends = starts + 1
    np.maximum.at(ends, np.searchsorted(starts, middles) - 1, middles + 1)  # a segment may end within a run
    ends[np.searchsorted(starts, entity_starts)] = entity_ends
    text = characters[starts].tobytes().decode("utf-32-le")
    return CleanText(original, text, np.cumsum(lengths) - lengths, starts, ends)


def _run_middles(characters: NDArray[np.uint32]) -> NDArray[np.intp]:
    """The places to drop from runs of one character. A run's last stays, so that a span still ends where it did."""
    same = characters[1:] == characters[:-1]
    inside = np.ones(max(len(same) - _LONGEST_RUN + 1, 0), np.bool_)
    for shift in range(_LONGEST_RUN):
        inside &= same[shift : shift + len(inside)]
    places = np.flatnonzero(inside) + _LONGEST_RUN - 1
    return places[(characters[places] < ord("0")) | (characters[places] > ord("9"))]
