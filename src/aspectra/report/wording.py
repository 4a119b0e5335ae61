"""Numbers, dates and users' text as a reader should see them."""

import html
import re
from collections.abc import Sequence
from datetime import date

from aspectra.base.chance import Figure
from aspectra.base.periods import MONTHS, Span, period_code, period_of
from aspectra.report.statistics.impact import Impact
from aspectra.report.statistics.quotes import Quote
from aspectra.report.statistics.scales import band_ends
from aspectra.report.statistics.selection import View
from aspectra.text.masking import mask

_LONGEST_NAME, _LONGEST_STATEMENT = 80, 200
_LINE_BREAK_TAG = re.compile(r"</?(?:br|p)\s?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")  # controls and the like
AS_READ = "These figures are as read."


def percent(share: float | None) -> str:
    """In whole points, since no reading is more exact; but a rare share keeps a decimal."""
    if share is None:
        return "–"
    if 0 < share < 0.0005 or 0.995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99%"
    return f"{share:.1%}" if 0 < share < 0.0195 else f"{share:.0%}"


def percent_range(figure: Figure) -> str:
    low, high = (0.0 if end < 0.0005 else 1.0 if end >= 0.995 else end for end in (figure.low, figure.high))
    return f"{percent(low)[:-1]}–{percent(high)}"


def signed(value: float, decimals: int = 2) -> str:
    """With a plus or a true minus sign, unless it rounds to zero."""
    return f"{value:+.{decimals}f}".replace("-", "−") if round(value, decimals) else f"{0:.{decimals}f}"


def number(value: float, decimals: int = 2) -> str:
    return signed(value, decimals).removeprefix("+")


def loss_decimals(impacts: Sequence[Impact]) -> int:
    """Enough that a rare complaint does not seem to cost nothing."""
    return 3 if any(impact.beyond_chance and abs(impact.stars_lost.value) < 0.02 for impact in impacts) else 2


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rating_unit(scale: tuple[float, float] | None) -> str:
    return "stars" if scale and scale[1] == 5 else "points"


def day_name(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"


def period_name(day: date, period: str) -> str:
    """The name of the period that holds `day`."""
    if period == "month":
        return f"{MONTHS[day.month - 1][:3]} {day.year}"
    if period in ("quarter", "year"):
        return " ".join(reversed(period_code(day, period).split("-")))
    return day_name(period_of(day, period).first)


def span_name(span: Span) -> str:
    """ "Mar 2025" where the days make one period, else both ends."""
    for period in ("day", "month", "quarter", "year"):
        if period_of(span.first, period) == span:
            return period_name(span.first, period)
    for period in ("year", "month"):
        if Span(period_of(span.first, period).first, period_of(span.last, period).last) == span:
            return f"{period_name(span.first, period)} to {period_name(span.last, period)}"
    return f"{day_name(span.first)} to {day_name(span.last)}"


def start_name(span: Span) -> str:
    """Its first day, briefly: without the year if it ends in the same, and else without the day."""
    is_one_year = span.first.year == span.last.year
    return day_name(span.first).rpartition(" ")[0] if is_one_year else period_name(span.first, "month")


def months_between(first: date, last: date) -> str:
    return " to ".join(dict.fromkeys(period_name(day, "month") for day in (first, last)))


def name(text: str, longest: int = _LONGEST_NAME) -> str:
    """A user's name for a group or term, on one line and of a length that a page can hold."""
    line = " ".join(_UNPRINTABLE.sub(" ", text).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def statement(text: str) -> str:
    return capital(name(text, _LONGEST_STATEMENT))


def spaced(text: str) -> str:
    """The name of an aspect or column, with spaces where a file needed underscores."""
    return name(text.replace("_", " ")) or text


def capital(text: str) -> str:
    """For the start of a line. A word such as "iPhone" stays as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def quoted(text: str) -> str:
    return f"“{name(text, _LONGEST_STATEMENT).removesuffix('.')}”"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def band_names(scale: tuple[float, float]) -> tuple[str, str]:
    """The low ratings and the high ones, as in "1 to 2"."""
    low, high = band_ends(scale)
    first, second = (
        " to ".join(dict.fromkeys(f"{end:g}" for end in ends)) for ends in ((scale[0], low), (high, scale[1]))
    )
    return first, second


def slice_name(view: View) -> str:
    """The conditions that select the reviews; empty where all are counted."""
    dates = " ".join(f"{word} {day}" for word, day in (("from", view.since), ("until", view.until)) if day)
    return ", ".join(name(mask(condition, keep_names=True)) for condition in (*view.where, dates) if condition)


def excerpt(quote: Quote) -> tuple[str, str, str]:
    """What stands before the clause, the clause, and what follows it, cut at whole words."""
    before, clause, after = (_as_read(text) for text in (quote.before, quote.clause, quote.after))
    if quote.is_cut_before:
        sentence = re.search(r"[.!?。] +(?=\S)|[.!?。] +$", before)
        before = "… " + (before[sentence.end() :] if sentence else before.split(" ", 1)[-1])
    if quote.is_cut_after:
        sentences = re.match(r".*[.!?。](?= )", after)
        after = (sentences[0] if sentences else after.rsplit(" ", 1)[0]) + "\u00a0…"
    return before, clause, after


def plain(clause: str) -> str:
    """A clause on its own, without the comma that joined it to the next."""
    return _as_read(clause).strip(" ,;:，、•*-")


def _as_read(text: str) -> str:
    """Scraped reviews hold line-break tags and entities that their writers never saw. Other markup stays as text."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _LINE_BREAK_TAG.sub(" ", text))
    return _UNPRINTABLE.sub(" ", text)
