"""Ratings that are words, such as "Very satisfied" or "Poor". A word's worth depends on the others in its column."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from aspectra.inputs.names import PATTERNS, WORDS, word_list

_STANDS_FOR = {word: line.split()[0] for line in WORDS["ratings"]["same"] for word in line.split()}
_UNSAID, _AT_ALL = word_list("unsaid", "ratings"), word_list("at_all", "ratings")
_STRONGEST = ("extremely", "completely")
_LADDERS = WORDS["ratings"]["ladders"]
_RUNGS = frozenset(name for ladder in _LADDERS for rung in ladder for name in rung.split("|"))


@lru_cache(maxsize=10_000)
def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['’\u0300-\u036f]", "", letters)))


def is_no_answer(text: str) -> bool:
    """Whether it says that no rating was given. So do signs alone, such as a dash."""
    return len(text) < 50 and "★" not in text and bool(re.fullmatch(PATTERNS["no_answer"], _folded(text)))


@lru_cache(maxsize=10_000)
def meanings(text: str) -> frozenset[str]:
    """The rungs of a ladder that the words could be. Empty if they are no rating."""
    words = _folded(text).split()
    plain = " ".join(dict.fromkeys(_STANDS_FOR.get(word, word) for word in words if word not in _UNSAID))
    if plain.startswith("neutral"):
        return frozenset({"neutral"})
    plain = re.sub(r"^(pro|con) (very|somewhat)$", r"\2 \1", plain).replace("not very", "not")
    if plain == "not pro" and _AT_ALL & set(words):
        return frozenset({"not at all pro", "very con"})
    exact = "extremely" if set(_STRONGEST) & set(words) else words[0] if words else ""
    return frozenset({plain, f"{exact} {plain.rpartition(' ')[2]}"} & _RUNGS)


def ladder_of(texts: Collection[str]) -> tuple[dict[str, int], int]:
    """The number of each text's rung, from 1 up, and the number of rungs. Empty if they are on no one ladder."""
    best: tuple[dict[str, int], int] = ({}, 0)
    for ladder in _LADDERS:
        rungs = {name: number for number, rung in enumerate(ladder, 1) for name in rung.split("|")}
        found = {text: max((rungs.get(name, 0) for name in meanings(text)), default=0) for text in texts}
        # A ladder that tells more of the words apart is the better one.
        if all(found.values()) and len(set(found.values())) > len(set(best[0].values())):
            best = found, len(ladder)
    return best
