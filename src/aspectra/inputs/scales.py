"""The scale that some numbers are on, apart from strays and from codes for "no answer"."""

import re
from collections import Counter
from typing import NamedTuple

from aspectra.errors import AmbiguousError, AspectraError
from aspectra.inputs.rating_cells import NUMBER
from aspectra.inputs.rating_words import ladder_of, meanings

Scale = tuple[float, float]  # lowest, highest
Counts = Counter[float]

NPS = "nps"  # as a value of --rating-scale
MANY = 100  # ratings, among which some must come near the top of their scale

_TOPS = (5, 7, 10, 100)
_HIGHEST_TOP = 1_000
_SOME = 20  # ratings, among which a gap in the numbers is no accident
_STRAY_SHARE = 0.01  # of values that may lie off any scale
_STRAY_SHARE_PAST_A_DROP = 0.05  # if the top of the scale is _DROP times as common as all values above it
_DROP = 4
_CODE = re.compile(r"-[1-9]|-?(?:66|77|88|9[5-9]|777|888|9{2,4}[6-9])")
_RANGE = re.compile(
    r"(?i)\b(\d+) ?(?:-|–|to|bis|à|a|tot) ?(\d+)\b|(?:out of|von|sur|/|max\.?) ?(\d+)\b|\b(\d+)[- ]point"
)
_LABELLED = re.compile(r"\b(\d+) ?(?:[=:(]|is\b|being\b|means\b)([^\d,;()/]+)")


class Ends(NamedTuple):
    low: float | None  # None leaves it to the data
    high: float
    is_reversed: bool = False  # the lowest number is the best


def parse_scale(typed: str) -> Ends:
    """The ends of `1-5`, `0-10` or `5`, and of `5-1`, where 1 is the best."""
    text = "0-10" if typed == NPS else typed.strip()
    if match := re.fullmatch(rf"(?:(-?{NUMBER})\s*(?:-|–|to|\.\.)\s*)?(-?{NUMBER})", text):
        worst, best = (float((end or "1").replace(",", ".")) for end in match.groups())
        if worst != best and 0 < max(worst, best) <= _HIGHEST_TOP and (match[1] or worst < best):
            return Ends(min(worst, best) if match[1] else None, max(worst, best), worst > best)
    raise AspectraError(
        f"--rating-scale {typed!r} is not a scale. Write it like 1-5, 0-10, 5, or 5-1 if 1 is the best."
    )


def stated_ends(title: str, is_recommendation: bool, counts: Counts) -> Ends | None:
    """The scale that a column's title gives, as in `out of 10` or `1 = very good, 5 = bad`, if the numbers fit it."""
    labels = {text: float(number) for number, text in _LABELLED.findall(title) if meanings(text)}
    rungs, _ = ladder_of(labels)
    is_reversed = len(rungs) > 1 and labels[max(rungs, key=rungs.__getitem__)] < max(labels.values())
    stated = [Ends(min(labels.values()), max(labels.values()), is_reversed)] if len(labels) > 1 else []
    for first, last, *tops in _RANGE.findall(title):
        ends = sorted(float(end) for end in (first, last, *tops) if end)
        stated.append(Ends(ends[0] if first else None, ends[-1]))
    stated += [Ends(0, 10)] * (is_recommendation and any(7 < value <= 10 for value in counts))
    for low, high, is_turned in stated:
        above = sum(count for value, count in counts.items() if value > high and not _is_code(value, high, counts))
        if (low or 0) <= 1 and 3 <= high <= 100 and above <= _STRAY_SHARE_PAST_A_DROP * counts.total():
            return Ends(low, high, is_turned)
    return None


def with_lowest(ends: Ends, counts: Counts) -> Scale:
    """No store lets a customer give no stars, so on five points a 0 means "not rated"."""
    low, high, _ = ends
    if low is None:
        low = 0 if high == 100 or any(0 < value < 1 for value in counts) or (counts[0] and high not in (5, 7)) else 1
    return float(low), float(high)


def usual_scale(counts: Counts, where: str) -> Scale | None:
    """The shortest usual scale that holds the numbers. `where` starts the message of an AmbiguousError."""
    counts = counts.copy()
    largest = sorted(counts)[-2:]
    if len(counts) > 3 and counts[largest[1]] == 1 and largest[1] > max(10, 2 * largest[0]):
        del counts[largest[1]]  # a row of totals
    if set(counts) in ({-2, -1, 0, 1, 2}, {-3, -2, -1, 0, 1, 2, 3}):
        return min(counts), max(counts)
    for top in _TOPS:
        on = Counter({value: count for value, count in counts.items() if 0 <= value <= top})
        off = Counter({value: count for value, count in (counts - on).items() if not _is_code(value, top, counts)})
        if not on or (top == 7 and on.total() < _SOME):
            continue
        share = off.total() / (on + off).total()
        near_top = sum(count for value, count in on.items() if value > top - 1)
        if share <= _STRAY_SHARE or (share <= _STRAY_SHARE_PAST_A_DROP and near_top >= _DROP * off.total()):
            return _scale_of(on, top)
        if set(off) == {top + 1} and on.total() >= (MANY if top == 7 else _SOME) and top < 100:
            raise AmbiguousError(
                f"{where} runs up to {top + 1}, which could be the best rating or a code for no answer. Say which, "
                f"with --rating-scale {with_lowest(Ends(None, top), on)[0]:g}-{top} or --rating-scale 1-{top + 1}."
            )
    return None


def check_zeros(counts: Counts, where: str) -> None:
    """On ten points, a heap of zeros may be the angriest customers or those who gave no rating."""
    if counts[0] >= max(_SOME / 2, counts.total() / 10) and counts[0] > counts[1] + counts[2]:
        raise AmbiguousError(
            f"{where} has {counts[0]:,} zeros, which could be the worst rating or stand for no answer. Say which, with "
            "--rating-scale 0-10 or --rating-scale 1-10."
        )


def _is_code(value: float, top: float, counts: Counts) -> bool:
    """Surveys mark "no answer" by a number that stands well apart from the scale."""
    if value in (8, 9):
        return value > top + 1 and not (counts[top + 1] or counts[10]) and counts.total() >= _SOME
    return bool(_CODE.fullmatch(f"{value:g}"))


def _scale_of(on: Counts, top: int) -> Scale | None:
    is_many = on.total() >= MANY
    if top == 5 and is_many and max(on) == 4 and on[4] >= on.total() / 10:
        return with_lowest(Ends(None, 4), on)
    # A few ratings can all be low by chance; but many low values, or low ones from 0, are codes.
    least_share = 0.75 if is_many or 0 in on else 0.5 if top == 100 else 0
    return with_lowest(Ends(None, top), on) if max(on) > least_share * top else None
