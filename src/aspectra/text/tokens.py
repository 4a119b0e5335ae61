"""Where the words and symbols of a text start and end. It works on arrays, so it leaves the interpreter to others.

A word is a run of letters and digits. Any other visible character is a symbol, with the marks that follow it.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.arrays import Indices, Mask

# These scripts have no spaces, so each character is a word and a seed is a phrase of them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"

_UNKNOWN, _BLANK, _LETTER, _SYMBOL, _LETTER_MARK, _SYMBOL_MARK = range(6)
_BLANKS, _LETTERS = r"[\s\x00-\x1f\x7f\u200b\ufeff]", rf"[\w\xad--[_{UNSPACED}]]"
_MARKS = r"[\p{M}\xad\u200d\p{Emoji_Modifier}]"
_kinds = np.zeros(0x110000, np.uint8)  # of each code point, filled in as they are met
_kinds[0xD800:0xE000] = _BLANK

_KEY_BYTES = 8
_KEY_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_KEY_BYTES + 1)], np.uint64)
_SLOT_BITS = 18


def token_spans(text: str) -> tuple[Indices, Indices]:
    """The start and the end of each word and symbol."""
    kind = _kinds_of(np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32))
    is_letter, is_visible = kind == _LETTER, kind != _BLANK
    continues = np.zeros(len(kind), np.bool_)
    if len(marks := np.flatnonzero(kind >= _LETTER_MARK)):
        _attach_marks(kind, marks, is_letter, continues)
    continues[1:] |= is_letter[1:] & is_letter[:-1]
    return np.flatnonzero(is_visible[1:] & ~continues[1:]), np.flatnonzero(is_visible[:-1] & ~continues[1:])


def word_spans(text: str) -> Indices:
    """(words, 2): `token_spans` side by side."""
    return np.column_stack(token_spans(text))


def spellings_of(text: str, start: Indices, end: Indices) -> tuple[list[str], Indices]:
    """A short list that has the spelling of each token, and each token's place in it. A few are listed twice.

    Tokens meet in a hash table by their first and last bytes. Those that equal a slot's last token share its entry.
    """
    encoded = text.encode(errors="surrogatepass") + bytes(_KEY_BYTES)
    first, last = start, end
    if not text.isascii():
        further = further_bytes(encoded)
        first, last = (places + _count_up_to(further, places) for places in (start, end))
    windows = np.ndarray(len(encoded) - _KEY_BYTES + 1, "<u8", encoded, strides=(1,))
    length = last - first
    head = windows[first] & _KEY_MASKS.take(length, mode="clip")
    long, key = np.flatnonzero(length > _KEY_BYTES), head.copy()
    key[long] += windows[last[long] - _KEY_BYTES] * np.uint64(31)
    slot = ((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
    table, own = np.empty(1 << _SLOT_BITS, np.intp), np.arange(len(start))
    table[slot] = own
    twin = table[slot]
    differs = (head[twin] != head) | (length[twin] != length) | (length > 2 * _KEY_BYTES)
    differs[long] |= key[twin[long]] != key[long]
    twin[differs] = own[differs]
    listed = np.flatnonzero(twin == own)
    own[listed] = np.arange(len(listed))
    return slices(text, start[listed], end[listed]), own[twin]


def further_bytes(encoded: bytes) -> Indices:
    """For each byte of UTF-8 that starts no character, the place of the next character."""
    further = np.flatnonzero(np.frombuffer(encoded, np.int8) < -64)
    return further - np.arange(len(further))


def slices(text: str, start: Indices, end: Indices) -> list[str]:
    return [text[first:last] for first, last in zip(start.tolist(), end.tolist(), strict=True)]


def _count_up_to(values: Indices, limits: Indices) -> Indices:
    """How many values are at most each limit. Both ascend, and the values are usually far fewer."""
    return np.repeat(
        np.arange(len(values) + 1), np.diff(np.searchsorted(limits, values), prepend=0, append=len(limits))
    )


def _kinds_of(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kind = _kinds[codes]
    if kind.all():
        return kind
    new = np.union1d(codes[kind == _UNKNOWN], np.arange(0x80))
    characters = pl.Series(map(chr, new.tolist()), dtype=pl.String)
    blank, letter, mark = (characters.str.contains(pattern).to_numpy() for pattern in (_BLANKS, _LETTERS, _MARKS))
    _kinds[new] = np.select(
        [blank, letter & mark, mark, letter], [_BLANK, _LETTER_MARK, _SYMBOL_MARK, _LETTER], _SYMBOL
    )
    return _kinds.take(codes)


def _attach_marks(kind: NDArray[np.uint8], marks: Indices, is_letter: Mask, continues: Mask) -> None:
    """Any mark joins a symbol before it. Elsewhere an accent counts as a letter, and a skin tone as a symbol."""
    accents = marks[kind[marks] == _LETTER_MARK]
    bearers = np.maximum.accumulate(np.where(np.diff(accents, prepend=-1) > 1, accents - 1, 0))
    is_letter[accents] = kind[bearers] <= _LETTER
    continues[marks] = (kind[marks - 1] != _BLANK) & ~is_letter[marks - 1]
