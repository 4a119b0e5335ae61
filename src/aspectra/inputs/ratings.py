"""A column of ratings: the scale of each file, and the one scale that they are all put on."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from aspectra.base import notes
from aspectra.base.columns import listed
from aspectra.errors import AmbiguousError
from aspectra.inputs.column_stats import total
from aspectra.inputs.names import RATING, words_of
from aspectra.inputs.per_file import for_file
from aspectra.inputs.rating_cells import Written
from aspectra.inputs.rating_words import ladder_of
from aspectra.inputs.scales import Counts, Ends, Scale, check_zeros, stated_ends, usual_scale, with_lowest

# The chance that a file keeps to a shorter scale by accident: below the first it has its own, above the second not.
_OWN_SCALE_CHANCE, _SHARED_SCALE_CHANCE = 0.001, 0.02
_OFF_SHARE, _OFF_COUNT = 0.3, 3  # of a file's ratings above the others' scale, from which it has a longer one

Cells = Counter[Written]


@dataclass(frozen=True)
class RatingReading:
    """How the ratings of one file are read."""

    scale: Scale | None
    words: dict[str, float] = field(default_factory=dict, hash=False)  # the worth of each
    is_reversed: bool = False  # the lowest number is the best

    def onto(self, common: Scale | None) -> Callable[[Written], float | None]:
        """Gives a cell's value on the common scale, in proportion: 4 of 5 is 8 of 10. None if it is off its own."""

        def value_of(written: Written) -> float | None:
            value = self.words.get(written.words) if written.value is None else written.value
            if value is None or self.scale is None or common is None:
                return value
            low, high = self.scale
            if not low <= (value := value * high / (written.top or high)) <= high:
                return None
            is_turned = self.is_reversed and written.value is not None
            return round(((low + high - value) if is_turned else value) * common[1] / high, 6)

        return value_of


def infer_readings(
    column: str, title: str, is_recommendation: bool, files: Mapping[str, Cells], given: Mapping[str, Ends]
) -> dict[str, RatingReading]:
    """The reading of each file. Its scale is the given one, or that in the column's `title`, or that of its values."""
    groups = defaultdict(list)
    for file, cells in files.items():
        groups[bool(_numbers(cells)), max((one.top or 0 for one in cells), default=0), given.get(file)].append(file)
    readings, where = dict[str, RatingReading](), f"The rating column {column!r}"
    for (*_, ends), group in groups.items():
        numbers = {file: _numbers(files[file]) for file in group}
        ends = ends or stated_ends(title, is_recommendation, total(list(numbers.values())))
        for alike in [group] if ends else _by_scale(numbers, where):
            cells = total([files[file] for file in alike])
            readings |= dict.fromkeys(alike, reading := _reading(cells, ends, where))
            if not ends and reading.scale == (0, 10) and words_of(column) & RATING:
                check_zeros(_numbers(cells), where)
    return readings


def common_scale(column: str, readings: Mapping[str, RatingReading], files: Mapping[str, Cells]) -> Scale | None:
    """The longest of the files' scales. None, with a warning, if the ratings of some file are on none."""
    if odd := [file for file, reading in readings.items() if reading.scale is None and _numbers(files[file])]:
        numbers = _numbers(total([files[file] for file in odd]))
        notes.warn(
            f"The rating column {column!r} is on no usual scale{f' in {listed(odd)}' * (len(odd) < len(files))}: its "
            f"values run from {min(numbers):g} to {max(numbers):g}. No finding is built on it. If more means better, "
            "give its ends as --rating-scale."
        )
        return None
    if not (scales := {file: reading.scale for file, reading in readings.items() if reading.scale and files[file]}):
        return None
    top = max(high for _, high in scales.values())
    if shorter := [file for file, (_, high) in scales.items() if high < top]:
        notes.warn(
            f"The files have different rating scales. The ratings of {listed(shorter)} are put on {top:g} points, in "
            f"proportion: {scales[shorter[0]][1]:g} becomes {top:g}."
        )
    if any(reading.is_reversed for reading in readings.values()):
        notes.warn(f"The lowest ratings in {column!r} are the best. They are turned round, so that {top:g} is.")
    return min(low * top / high for low, high in scales.values()), top


def reaches_its_top(counts: Mapping[float, int], top: int) -> bool:
    """Unlike the reviews of one bad branch on a longer scale, those on a scale of their own have many of its best."""
    return sum(count for value, count in counts.items() if 0.8 * top <= value <= top) >= 0.2 * sum(counts.values())


def _numbers(cells: Cells) -> Counts:
    """The numbers that do not state their scale."""
    return total([Counter({one.value: count}) for one, count in cells.items() if one.value is not None and not one.top])


def _reading(cells: Cells, ends: Ends | None, where: str) -> RatingReading:
    numbers, tops = _numbers(cells), {written.top for written in cells if written.top}
    rungs, length = ladder_of({written.words for written in cells if written.words and written.value is None})
    labelled = {written.words: written.value for written in cells if written.words and written.value is not None}
    labels, labels_length = ladder_of(labelled)  # as in `5 - Very good`
    outer = sorted(labelled[text] for text, rung in labels.items() if rung in (1, labels_length))
    scale: Scale | None
    if ends:
        scale = with_lowest(ends, numbers)
    elif tops:
        stated = [written.value for written in cells if written.top and written.value is not None]
        scale = with_lowest(Ends(0 if min(stated) < 1 else None, max(tops)), numbers)
    elif rungs and numbers and _are_only_ends(set(rungs.values()), length) and max(numbers) in (4, 6, 9):
        scale = (0.0 if 1 in numbers and max(numbers) == 9 else 1.0), max(numbers) + 1
    elif len(outer) == 2 and outer[0] <= 1 and labels_length > 2:
        scale = outer[0], outer[1]
    elif numbers:
        scale = usual_scale(numbers, where)
    else:
        scale = None if not rungs else (0.0, 1.0) if length == 2 else (1.0, float(length))
    if scale is None:
        return RatingReading(None)
    words = {text: scale[0] + (rung - 1) / (length - 1) * (scale[1] - scale[0]) for text, rung in rungs.items()}
    in_order = [labels[text] for text in sorted(labels, key=labelled.__getitem__)]
    return RatingReading(scale, words, bool(ends and ends.is_reversed) or in_order[:1] > in_order[-1:])


def _are_only_ends(rungs: set[int], length: int) -> bool:
    """As in "Very poor", 2, 3, 4, "Excellent", where a survey tool writes labels in the place of the outer numbers."""
    return len(rungs) <= 2 and (length + 1) / 2 not in rungs


def _by_scale(numbers: Mapping[str, Counts], where: str) -> list[list[str]]:
    """Groups of files that are on one scale. A small file alone says too little about its scale."""
    if len(numbers) == 1 or not (scale := usual_scale(total(list(numbers.values())), where)):
        return [list(numbers)]
    top = scale[1]
    apart = {file for file, counts in numbers.items() if _has_longer_scale(counts, top, where)}
    for shorter in (limit for limit in (5, 10) if 1.4 * limit <= top):
        apart = apart or _keeping_to(shorter, top, numbers, where)
    if not apart or len(apart) == len(numbers):
        return [list(numbers)]
    halves = ({file: numbers[file] for file in numbers if (file in apart) == side} for side in (False, True))
    return [group for half in halves for group in _by_scale(half, where)]


def _has_longer_scale(counts: Counts, top: float, where: str) -> bool:
    above = sum(count for value, count in counts.items() if value > top + 1)
    own = above >= max(_OFF_COUNT, _OFF_SHARE * counts.total()) and usual_scale(counts, where)
    return bool(own and own[1] > top)


def _keeping_to(shorter: int, top: float, numbers: Mapping[str, Counts], where: str) -> set[str]:
    """The files without a rating above `shorter`, if that cannot be chance."""
    lows = {file: sum(n for value, n in counts.items() if 0 < value <= shorter) for file, counts in numbers.items()}
    highs = {file: sum(n for value, n in counts.items() if shorter < value <= top) for file, counts in numbers.items()}
    long = [file for file in numbers if highs[file]]
    if not long or not (short := [file for file in numbers if lows[file] and not highs[file]]):
        return set()
    # The share of low ratings on the long scale. Each long file was picked for one high rating, which does not count.
    low_share = (sum(lows[file] for file in long) + 1) / (sum(lows[file] + highs[file] - 1 for file in long) + 2)
    largest = max(short, key=lows.__getitem__)
    chance = len(numbers) * low_share ** lows[largest]
    expected = sum(low_share ** (lows[file] + highs[file]) for file in long + short)
    if chance > _SHARED_SCALE_CHANCE and len(short) < 2 * expected + 4 * math.sqrt(expected) + 2:
        return set()
    together = len(numbers) * low_share ** sum(lows[file] for file in short)
    is_clear = chance < _OWN_SCALE_CHANCE or (together < _OWN_SCALE_CHANCE and len(short) > 10 * expected)
    if is_clear and reaches_its_top(total([numbers[file] for file in short]), shorter):
        return set(short)
    raise AmbiguousError(
        f"{where} has no rating above {shorter} in {listed(short)}, but has in other files. If all files have one "
        f"scale, give --rating-scale {top:g}. If not, name each that differs, as in "
        f"{for_file('--rating-scale', largest, str(shorter))}."
    )
