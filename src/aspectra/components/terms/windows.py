"""How a tagger sees a text, in training and in use: as whole words, in windows that fit any encoder."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A token holds at least a byte, so a window of this size fits an encoder of 512 positions in any language.
WINDOW_BYTES = 500
# A word near the edge of a window takes its tag from the next window, where it has this much context.
MARGIN_BYTES = 100
# The encoder reads only the start of a longer word. At four bytes a character, one still fits between the margins.
WORD_CHARACTERS = 40


@dataclass(frozen=True, kw_only=True)
class Window:
    """A run of words, spelled out for the encoder."""

    text: str
    words: NDArray[np.int64]  # (words, 2): where each starts and ends in `text`
    first: int  # the place of its first word among the words of the whole text
    own: slice  # which of its words take their tag from this window


def cut_windows(text: str, words: NDArray[np.int64]) -> Iterator[Window]:
    """Overlapping windows, whose own words are the words of the text, each once and in order."""
    spelled = _spell(text, words)
    reach = np.cumsum([0, *(len(word.encode()) for word in spelled)])
    done = 0
    while done < len(spelled):
        first = int(np.searchsorted(reach, reach[done] - MARGIN_BYTES))
        last = int(np.searchsorted(reach, reach[first] + WINDOW_BYTES - 1, side="right")) - 1
        own_end = last
        if last < len(spelled):
            own_end = max(done + 1, int(np.searchsorted(reach, reach[last] - MARGIN_BYTES, side="right")) - 1)
        # RoBERTa has other tokens for a word with no space before it, so the first word gets one too.
        pieces = [" " + spelled[first].lstrip(" "), *spelled[first + 1 : last]]
        ends = np.cumsum([len(piece) for piece in pieces])
        starts = ends - [len(piece.lstrip(" ")) for piece in pieces]
        own = slice(done - first, own_end - first)
        yield Window(text="".join(pieces), words=np.column_stack([starts, ends]), first=first, own=own)
        done = own_end


def _spell(text: str, words: NDArray[np.int64]) -> list[str]:
    """Each word, after one space if the text has a gap there. Two marks get one too, or `),` would be one token."""
    spelled = []
    previous_end = -1
    for start, end in words.tolist():
        touches = start == previous_end and (text[start].isalnum() or text[start - 1].isalnum())
        spelled.append(("" if touches else " ") + text[start : min(end, start + WORD_CHARACTERS)])
        previous_end = end
    return spelled


def pooling(words: NDArray[np.int64], tokens: NDArray[np.int64]) -> NDArray[np.float32]:
    """The (words, tokens) matrix that makes a word's vector the mean of its tokens'. Both arguments hold offsets."""
    overlap = np.minimum(words[:, 1:], tokens[:, 1]) > np.maximum(words[:, :1], tokens[:, 0])
    weights: NDArray[np.float32] = (overlap / overlap.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)
    return weights
