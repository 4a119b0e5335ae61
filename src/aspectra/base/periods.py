"""Calendar periods: reading those that users type, and cutting a range of dates into them."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

# Not calendar.month_name, which follows the machine's locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
PERIOD_DAYS = {"day": 1.0, "week": 7.0, "month": 30.44, "quarter": 91.31, "year": 365.25}
PERIOD_FORMS = "2025-03-31, 2025-W14, 2025-03, 'March 2025', 2025-Q1, 2025 or 2025-01..2025-04"
_PERIOD_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_MONTH_NUMBERS = {name[:length].lower(): n for n, name in enumerate(MONTHS, 1) for length in (3, 4, None)}
_MOST_PERIODS = 36  # more points than this crowd a small chart
_FEWEST_PERIODS = 3.5  # so that most of a year can be four quarters
_REVIEWS_PER_PERIOD = 25  # below this a period's shares are mostly noise


@dataclass(frozen=True, order=True)
class Span:
    """A run of days, both ends included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last


def period_of(day: date, period: str) -> Span:
    """The day, ISO week, month, quarter or year that holds `day`."""
    if period == "day":
        return Span(day, day)
    if period == "week":
        monday = day - timedelta(day.weekday())
        return Span(monday, monday + min(timedelta(6), date.max - monday))
    months = _PERIOD_MONTHS[period]
    first_month = (day.month - 1) // months * months + 1
    last_month = first_month + months - 1
    return Span(
        date(day.year, first_month, 1), date(day.year, last_month, calendar.monthrange(day.year, last_month)[1])
    )


def period_code(day: date, period: str) -> str:
    """The period's name in tables: it sorts by time, and `parse_span` reads it back."""
    week = day.isocalendar()
    return {
        "day": day.isoformat(),
        "week": f"{week.year:04}-W{week.week:02}",
        "month": f"{day.year:04}-{day.month:02}",
        "quarter": f"{day.year:04}-Q{(day.month + 2) // 3}",
        "year": f"{day.year:04}",
    }[period]


def choose_period(days: int, reviews: int) -> str:
    """The shortest period that gives a readable chart of so many reviews over so many days."""
    chosen = "day"
    for longer in ("week", "month", "quarter", "year"):
        count = days / PERIOD_DAYS[chosen]
        is_thin = reviews < _REVIEWS_PER_PERIOD * count and days / PERIOD_DAYS[longer] >= _FEWEST_PERIODS
        if count <= _MOST_PERIODS and not is_thin:
            break
        chosen = longer
    return chosen


def parse_span(text: str) -> Span | None:
    """The days that `text` names in one of PERIOD_FORMS, or None."""
    try:
        spans = [_parse_period(part.strip().lower()) for part in text.split("..", maxsplit=1)]
    except ValueError:
        return None
    return Span(spans[0].first, spans[-1].last) if spans[0].first <= spans[-1].last else None


def _parse_period(text: str) -> Span:
    if found := re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", text):
        return period_of(date(int(found[1]), int(found[2]), int(found[3])), "day")
    if found := re.fullmatch(r"(\d{4})[- ]?w(\d\d?)", text):
        return period_of(date.fromisocalendar(int(found[1]), int(found[2]), 1), "week")
    if found := re.fullmatch(r"(\d{4})[-/](\d\d?)", text):
        return period_of(date(int(found[1]), int(found[2]), 1), "month")
    if (found := re.fullmatch(r"([a-z]+)[- ]?(\d{4})", text)) and found[1] in _MONTH_NUMBERS:
        return period_of(date(int(found[2]), _MONTH_NUMBERS[found[1]], 1), "month")
    if found := re.fullmatch(r"(\d{4})[- ]?q(\d)", text):
        return period_of(date(int(found[1]), 3 * int(found[2]), 1), "quarter")
    if found := re.fullmatch(r"q(\d)[- ]?(\d{4})", text):
        return period_of(date(int(found[2]), 3 * int(found[1]), 1), "quarter")
    if re.fullmatch(r"\d{4}", text):
        return period_of(date(int(text), 1, 1), "year")
    raise ValueError(text)
