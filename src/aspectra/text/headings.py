"""Headings that say how the writer feels about what stands under them, such as "Cons" or "What did you like?"."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

_WORDS = tomllib.loads((files("aspectra.text") / "headings.toml").read_text("utf-8"))
_FILLER = frozenset(_WORDS["filler"].split())
_NAMES = {side: frozenset(_WORDS[side]["names"].split()) for side in ("pros", "cons")}
_QUESTIONS = {side: "|".join(_WORDS[side]["questions"]) for side in ("pros", "cons")}
_LONGEST = 300


@lru_cache(maxsize=10_000)
def heading_sign(heading: str) -> int:
    """1 if it asks for praise, -1 for faults, and 0 for both or neither."""
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:_LONGEST]).lower()
    words = set(re.findall(r"[^\W\d_]+", plain)) - _FILLER
    pros, cons = (bool((words and words <= _NAMES[side]) or re.search(_QUESTIONS[side], plain)) for side in _NAMES)
    return pros - cons
