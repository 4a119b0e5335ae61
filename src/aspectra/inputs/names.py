"""What a column's name says about its cells."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from aspectra.text.forms import heading_sign

WORDS = tomllib.loads((files("aspectra.inputs") / "words.toml").read_text("utf-8"))
PATTERNS = {name: f"(?i){'|'.join(patterns)}" for name, patterns in WORDS["patterns"].items()}


@cache
def word_list(name: str, section: str = "names") -> frozenset[str]:
    return frozenset(WORDS[section][name].split())


FILLER, TEXT, ANSWER, REPLY, FIRM, ID = map(word_list, ("filler", "text", "answer", "reply", "firm", "id"))
RATING, WEAK_RATING, RECOMMEND, DATE = map(word_list, ("rating", "weak_rating", "recommend", "date"))
NOT_TEXT, OTHER_DATE = word_list("not_text") | FIRM, word_list("other_date") | REPLY | FIRM
_KNOWN = TEXT | ANSWER | REPLY | NOT_TEXT | RATING | WEAK_RATING | DATE | ID | {"aspects", "email"}
_PLAIN = _KNOWN | FILLER | word_list("plain")
_COMPOUNDS = {start + end: (start, end) for start in word_list("compound_starts") for end in word_list("compound_ends")}
_SHORT_WORDS = 4  # a longer name is a survey's question, in which a word proves little


def words_of(name: str) -> frozenset[str]:
    """The words of `reviewText`, `review_text`, `REVIEWTEXT` or `Review text`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return frozenset(part for word in words for part in _COMPOUNDS.get(word, (word,)))


def is_short(name: str) -> bool:
    return len(name.split()) <= _SHORT_WORDS


def is_question(name: str) -> bool:
    return bool(re.search(PATTERNS["question"], name.strip()[:1_000]))


def is_usual_name(name: str) -> bool:
    """Whether it reads like `Review text` or `Open-ended response`, and not like `Rude staff` or `Great product`."""
    words = words_of(name[:200])
    is_phrase = " " in name.strip() and not words & (TEXT | ANSWER | ID) and not words <= _KNOWN | FILLER
    is_known = bool(words & _KNOWN or heading_sign(name))
    return is_short(name) and not name.rstrip().endswith((".", "!")) and not is_phrase and is_known


def is_plain_name(name: str) -> bool:
    """Whether it is nothing but the words of column names, which `No comment` and `Fast response` are not."""
    return is_usual_name(name) and all(word in _PLAIN or word.isdigit() for word in words_of(name))
