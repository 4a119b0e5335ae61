"""Turns cells into the text that a person would read, and remembers where each character came from."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.arrays import Indices
from aspectra.base.memoize import once
from aspectra.text.tokens import further_bytes

CELL_END = "\n"
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote|html|body"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|sup|sub|small|s|code|pre|mark"
# Only real tag names, and attributes only with values: "<3" and "a <b and c> d" are text.
_ATTRIBUTES = r"(?: +[\w-]+=[^<>\n]{0,500})? */?"
_MARKUP = re.compile(
    rf"</?(?:(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS}){_ATTRIBUTES}>|&(?P<entity>(?:amp;)?#?\w{{2,8}};)", re.IGNORECASE
)
# How UTF-8 starts once it has been read in the encoding of Excel on Windows or on a Mac: "â€™", "Ã©", "‚Äô".
_GARBLED_STARTS = "ÂÃÄÅÐÑâðï‚√¬\uf8ff"
_GARBLED = re.compile(r"[^\x00-\x7f]{2,200}")
_LONGEST_RUN = 3  # "sooooo" and "......" say no more than "sooo" and "..."

_DROP, _MENDED = 0, 0x10FFFF  # the latter is in no text, and stands for a character that mending has made spare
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
    cell_starts: Indices  # where each cell starts in `original`
    dropped: Indices  # the places in `original` that `text` has no character for
    absorbed: Indices  # those of them that the character before stands for: the rest of an entity, or of a run
    # The places in `text` from which a heading within a cell holds, and its sign. `own_words` finds them.
    headings: tuple[tuple[int, int], ...] = ()

    def original_starts(self, starts: Indices) -> Indices:
        """Where spans of `text` start in `original`."""
        return starts + np.searchsorted(self.dropped - np.arange(len(self.dropped)), starts, side="right")

    def original_ends(self, ends: Indices) -> Indices:
        first, after = self.original_starts(ends - 1), self.original_starts(ends)
        latest = np.append(-1, self.absorbed)[np.searchsorted(self.absorbed, after)]
        return np.asarray(np.maximum(first, latest) + 1)

    def original_parts(self, starts: Indices, ends: Indices) -> pl.Series:
        """Spans of `original`. They are cut by polars, which leaves the interpreter to other threads."""
        encoded, further = self._encoded
        first, last = (places + np.searchsorted(further, places, side="right") for places in (starts, ends))
        spans = pl.DataFrame({"text": encoded.new_from_index(0, len(first)), "first": first, "length": last - first})
        return spans.select(pl.col("text").bin.slice(pl.col("first"), pl.col("length")).cast(pl.String)).to_series()

    def cleaned_places(self, places: Indices) -> Indices:
        """Where places of `original` are in `text`."""
        return places - np.searchsorted(self.dropped, places)

    @once
    def _encoded(self) -> tuple[pl.Series, Indices]:
        encoded = self.original.encode()
        return pl.Series([encoded]), further_bytes(encoded)


def clean(cells: Sequence[str]) -> CleanText:
    """Resolve tags and entities, mend garbled letters, drop invisible characters, and shorten long runs."""
    original = CELL_END.join([*cells, ""])
    lengths = np.fromiter(map(len, cells), np.intp, len(cells)) + len(CELL_END)
    characters = np.frombuffer(original.encode("utf-32-le", "surrogatepass"), np.uint32).copy()
    unusual = np.flatnonzero((characters < ord(" ")) | (characters > ord("~")))
    garbled_lasts = _mend_garbled(original, characters, unusual)
    characters[unusual] = _REPLACEMENTS[characters[unusual]] * (characters[unusual] != _MENDED)
    entity_lasts = np.append(_resolve_markup(original, characters), garbled_lasts)
    middles = _run_middles(characters)
    characters[middles] = _DROP
    is_kept = characters != _DROP
    text = str(characters[is_kept].data, "utf-32-le")
    absorbed = np.union1d(middles, entity_lasts)
    return CleanText(original, text, np.cumsum(lengths) - lengths, np.flatnonzero(~is_kept), absorbed)


def _mend_garbled(original: str, characters: NDArray[np.uint32], unusual: Indices) -> Indices:
    """Change `characters` in place. Gives the last place of each run of letters that became fewer."""
    lasts = [-1]
    for start in unusual[np.isin(characters[unusual], list(map(ord, _GARBLED_STARTS)))].tolist():
        if (
            start > lasts[-1]
            and (run := _GARBLED.match(original, start))
            and len(meant := _meant(run[0])) < len(run[0])
        ):
            characters[start : run.end()] = [*map(ord, meant), *[_MENDED] * (len(run[0]) - len(meant))]
            lasts.append(run.end() - 1)
    return np.array(lasts[1:], np.intp)


@lru_cache(maxsize=10_000)
def _meant(run: str) -> str:
    from ftfy import fix_encoding  # slow to import, and seldom needed

    return fix_encoding(f"a{run}a")[1:-1]  # it judges a run by the letters around it


def _resolve_markup(original: str, characters: NDArray[np.uint32]) -> Indices:
    """Change `characters` in place. Gives the last place of each entity that left a character."""
    entity_lasts = []
    for start in np.flatnonzero((characters == ord("<")) | (characters == ord("&"))).tolist():
        if characters[start] == _DROP or not (match := _MARKUP.match(original, start)):
            continue
        if match["entity"]:
            meaning = html.unescape(html.unescape(match[0]))  # exports often escape twice
            if len(meaning) != 1:
                continue
            character = _REPLACEMENTS[ord(meaning)]
            if character != _DROP:
                entity_lasts.append(match.end() - 1)
        else:
            character = ord("\n") if match["block"] else _DROP
        characters[start : match.end()] = _DROP
        characters[start] = character
    return np.array(entity_lasts, np.intp)


def _run_middles(characters: NDArray[np.uint32]) -> Indices:
    """The places to drop from runs of one character. A run's last stays, so that a span still ends where it did."""
    same = characters[1:] == characters[:-1]
    inside = np.ones(max(len(same) - _LONGEST_RUN + 1, 0), np.bool_)
    for shift in range(_LONGEST_RUN):
        inside &= same[shift : shift + len(inside)]
    places = np.flatnonzero(inside) + _LONGEST_RUN - 1
    repeated = characters[places]
    return np.asarray(places[(repeated != _DROP) & ((repeated < ord("0")) | (repeated > ord("9")))])
