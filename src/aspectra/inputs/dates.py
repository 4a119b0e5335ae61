"""Reading dates as exports write them."""

import re
import unicodedata
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from aspectra.inputs.names import WORDS

ORDERS = ("dmy", "mdy")

_MONTHS = {
    name[:length]: month
    for month, names in enumerate(WORDS["dates"]["months"], 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # juin or juillet
}
_TIME = r"(?i)[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?\s*(?:[ap]\.?m\.?)?\s*(?:z|utc|gmt)?(?:[+-][0-9:]{1,5})?"
_UNIX_TIME = r"^([0-9]{9,10})(?:[0-9]{3}){0,3}(?:\.[0-9]+)?$"  # in seconds, or down to nanoseconds
_EXCEL_DAY = r"^([2-5][0-9]{4})(?:[.,][0-9]+)?$"  # 1954 to 2064
_EXCEL_EPOCH = date(1899, 12, 30)
_YEARS = range(1900, 2101)
_LONGEST = 100  # characters of a cell that holds a date


class Day(NamedTuple):
    """A date read with the day first and with the month first. They are the same where the text leaves no choice."""

    dmy: date | None = None
    mdy: date | None = None


def without_time(cells: pl.Expr) -> pl.Expr:
    text = cells.str.strip_chars().str.head(_LONGEST + 1)
    unix_day = pl.from_epoch(text.str.extract(_UNIX_TIME).cast(pl.Int64)).dt.date().cast(pl.String)
    day = pl.coalesce(unix_day, text.str.extract(_EXCEL_DAY), text.str.replace(_TIME, " "))
    return pl.when(text.str.len_chars() > _LONGEST).then(pl.lit("")).otherwise(day)


@lru_cache(maxsize=20_000)
def read_date(text: str) -> Day:
    """Of a cell `without_time`."""
    text = _fold(text)
    numbers, words = re.findall(r"[0-9]+", text), re.findall(r"[^\W\d_]+", text)
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    sizes = [len(number) for number in numbers]
    if months and (4 in sizes or words[-1] != "ago"):  # not Spanish August in `2 years 11 months ago`
        day = _with_month_name(months[-1], numbers)  # the last, since `mar` is also a Tuesday
    elif months:
        day = _with_month_name(months[-1], numbers) if len(words) == 1 else None
    elif sizes == [5] and re.fullmatch(_EXCEL_DAY, text):
        day = _EXCEL_EPOCH + timedelta(days=int(text))
    elif sizes in ([8], [14], [8, 6]):
        day = _date(numbers[0][:4], numbers[0][4:6], numbers[0][6:8])
    elif len(sizes) >= 3 and sizes[0] == 4:
        day = _date(*numbers[:3])
    elif len(sizes) == 3:
        return Day(_date(numbers[2], numbers[1], numbers[0]), _date(numbers[2], numbers[0], numbers[1]))
    elif sizes in ([4, 1], [4, 2], [1, 4], [2, 4]) and set(words) <= {"年", "月"}:  # not `Q1 2020`
        day = _date(max(numbers, key=len), min(numbers, key=len), "1")
    else:
        day = None
    return Day(day, day)


def _with_month_name(month: int, numbers: list[str]) -> date | None:
    if len(numbers) == 1 and len(numbers[0]) == 4:
        return _date(numbers[0], str(month), "1")
    if len(numbers) == 2:
        day, year = sorted(numbers, key=lambda number: len(number) == 4)
        return _date(year, str(month), day)
    return None


def _date(year: str, month: str, day: str) -> date | None:
    full_year = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)  # POSIX's pivot
    try:
        return date(full_year, int(month), int(day)) if full_year in _YEARS else None
    except (ValueError, OverflowError):
        return None


def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.lower().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
