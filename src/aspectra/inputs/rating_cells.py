"""One cell of a rating column, as people and stores write it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from aspectra.inputs.rating_words import is_no_answer, meanings

LARGEST = 100_000  # beyond it a number is neither a rating nor a code for "no answer"
NUMBER = r"[0-9]+(?:\.[0-9]+|,[0-9]{1,2})?"

_VALUE = rf"(?P<value>(?:^-)?{NUMBER}(?:e\+0?[0-2])?)"
_TOP = r"(?P<top>(?:[3-9]|10|20|100)(?:[.,]0+)?)"
_FORMS = (
    re.compile(rf"[^0-9]{{0,20}}{_TOP}[^0-9]{{0,8}}(?:のうち|中|üzerinden|중)\s*{_VALUE}[^0-9]{{0,20}}"),
    re.compile(rf"[^0-9]{{0,20}}?{_VALUE}\s*(?:/|[^\W\d][^0-9/()]{{0,20}}?)\s*{_TOP}[^0-9]{{0,40}}"),
    re.compile(rf"(?P<before>[^0-9]{{0,40}}?){_VALUE}(?P<after>[^0-9]{{0,40}})"),
)
_DAY_AND_MONTH = re.compile(r"[0-9]+(?:-[a-z]{3}|\. (?:mai|apr|mrz|feb|jan|okt))|[a-z]{3}-[0-9]+")  # Excel's `4/5`
_NUMERALS = {word: number for number, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_THUMBS = {"👍": "good", "👎": "poor", "thumbs up": "good", "thumbs down": "poor"}
_LONGEST = 100


class Written(NamedTuple):
    """What a cell holds. All is empty in one that cannot be read."""

    value: float | None = None
    top: float | None = None  # as `4/5` states it
    words: str = ""  # that are a rating, with or without a number


@lru_cache(maxsize=20_000)
def read_rating(cell: str) -> Written | None:
    """None if the cell says that no rating was given."""
    text = unicodedata.normalize("NFKC", cell[: _LONGEST + 1]).strip().lower().replace("−", "-").replace("\ufe0f", "")
    text = _THUMBS.get(text, text)
    if len(text) > _LONGEST or _DAY_AND_MONTH.fullmatch(text):
        return Written()
    if re.fullmatch(r"[★⭐☆* ]+", text):
        return Written(float(len(re.findall(r"[★⭐*]", text))))
    if numeral := _NUMERALS.get(re.sub(r"[ _]stars?$", "", text)):
        return Written(float(numeral))
    if not (match := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return Written(words=text) if meanings(text) else None if is_no_answer(text) else Written()
    parts = match.groupdict()
    value, top = (float(parts[name].replace(",", ".")) if name in parts else None for name in ("value", "top"))
    label = f"{parts.get('before', '')} {parts.get('after', '')}"
    if re.search(r"[^\W_]", label) and is_no_answer(label):
        return None
    if value is None or abs(value) > (top or LARGEST) or label.startswith("#"):
        return Written()
    return Written(round(value, 3), top, label.strip() if meanings(label) else "")
