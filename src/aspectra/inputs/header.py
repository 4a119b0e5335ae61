"""The header of a sheet or a CSV file. It may stand below a title, take two or three rows, or be missing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import median_low

from aspectra.base import notes
from aspectra.base.columns import JOINER, spelling_aside
from aspectra.inputs.names import PATTERNS, is_plain_name, is_question, is_usual_name, words_of
from aspectra.inputs.rating_words import is_no_answer
from aspectra.inputs.strings import check_width, column_names

HEAD_RECORDS = 100  # how many records, blank ones aside, are looked at
MAX_TITLE_RECORDS = 20

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[-\d.,/:+TZ ]*(?:[AP]M)?")
_VALUE = re.compile(r"[-+$€£]?\d.{0,34}|\w{3,9}\.? \d{1,2}\w*,? \d{4}.{0,20}|[★☆]+")
_VALUE_SHARE = 0.8  # of a column's filled cells, for it to be a column of values
_SENTENCE = re.compile(r"\S+(?:\s+\S+){3}|[^\W\d].*[.!。！，]$|[\u0e00-\u0e7f\u3040-\u9fff]{8}")
_COMMENT = re.compile(r"# \w[\w ]*:|sep=.?$")
_SHORT_CELL = 8  # characters; a row that explains plain names has none so short
_TITLE_LINES = 5
_LONE_NAMES = [
    {word, *more} for word in ("review", "reviews", "text", "comment", "comments") for more in ((), ("text",))
]
_IDENTIFIER = re.compile(r"[A-Za-z]+[_\d]\w*|[a-z]+[A-Z]\w+")  # as only a column is called: `Q7`, `free_txt`
_QUALTRICS_IDS = re.compile(r"""\{\s*["']ImportId["']""")
_QUESTION_CODE = re.compile(r"(?i)[qv]\d+\w*")
_SURVEYMONKEY_PARTS = ("Response", "Open-Ended Response")  # under a question that has no parts

Record = Sequence[str]


@dataclass(frozen=True)
class Header:
    rows: int  # the records above the first review, blank ones aside
    names: tuple[str, ...]
    questions: dict[str, str]  # of the columns that have one besides their name


def extent(record: Record) -> int:
    """The number of cells up to the last that is filled."""
    return next((len(record) - back for back, cell in enumerate(reversed(record)) if cell.strip()), 0)


def is_number_or_date(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))


def is_comment(record: Record) -> bool:
    """Whether it is a line such as `# Source: shop`, or Excel's `sep=;`."""
    return bool(_COMMENT.match(record[0]))


def is_total(record: Record) -> bool:
    """Whether a table's last record is a row of totals."""
    label, *others = [cell.strip() for cell in record if cell.strip()] or [""]
    return bool(re.fullmatch(PATTERNS["total"], label) and others and all(map(is_number_or_date, others)))


def could_be_header(record: Record) -> bool:
    cells = [cell.strip() for cell in record if cell.strip()]
    sentences = sum(cell.endswith((".", "!", "。", "！")) for cell in cells)
    return not any(map(is_number_or_date, cells)) and 2 * sentences <= len(cells)


def table_start(records: Sequence[Record]) -> int:
    """The index of the first record below the title, among the first records that are not blank.

    It is the first record as wide as the table. If that holds data, the table starts above it, with shorter records.
    """
    extents = [extent(record) for record in records]
    usual = max(median_low(extents[len(extents) // 2 :]), 2)
    start = next((index for index, cells in enumerate(extents[: MAX_TITLE_RECORDS + 1]) if cells >= usual), 0)
    while start:
        cut_at_a_comma = len({cell.startswith(" ") for cell in records[start][1 : extents[start]]}) > 1
        if could_be_header(records[start]) and not cut_at_a_comma:
            break
        start = start - 1 if extents[start - 1] > 1 else 0
    return start


def read_header(records: Sequence[Record], path: Path, named: Collection[str]) -> Header:
    """From the first records that are not blank. `named` are the columns that the user named, which decide in doubt."""
    start = table_start(records)
    if start and _completes(records[start - 1], records[start]):
        start -= 1
    elif not start:
        start = _title_of_one_column(records)
    if start:
        title = next(cell for cell in records[0] if cell.strip())
        notes.inform(f"{path.name}: skipped the title above the header ({start} rows, from {title[:40]!r}).")
    # Spreadsheets save the empty columns to the right of a table too.
    width = min(max(map(extent, records[start:])), max(map(len, records[start : start + 1])))
    check_width(width, path)
    first, *rest = ([cell.strip() for cell in (*record, *[""] * width)[:width]] for record in records[start:])

    if _is_review(first, rest, {spelling_aside(name) for name in named}):
        (notes.warn if width == 1 and first[0].isalpha() else notes.inform)(
            f"{path.name} has no header, so its first row, {' | '.join(first)[:40]!r}, is read as a review. "
            "If it is the header, give its name to --text."
        )
        return Header(start, column_names([""] * (len(records[start]) if width > 1 else 1), path), {})
    is_name = is_plain_name if width == 1 else is_usual_name
    if not (named or any(is_name(cell) or is_question(cell) for cell in first) or _against_values(first, rest)[1]):
        notes.warn(
            f"{path.name}: the first line, {' | '.join(first)[:40]!r}, is taken as the header. If it is a review, "
            "name the text by its place, as in --text column_1."
        )
    ids = next((index for index, record in enumerate(rest[:2]) if any(map(_QUALTRICS_IDS.match, record))), None)
    if ids == 0 or not (ids or (rest and _is_second_header(first, rest[0], rest[1:]))):
        return Header(start + 1 + (ids == 0), column_names(first, path), {})

    rows, second = (3 if ids else 2), rest[0]
    notes.inform(f"{path.name}: the header takes {rows} rows.")
    if not ids and ("" in first or "" in second or set(second) & set(_SURVEYMONKEY_PARTS)):
        return Header(start + rows, column_names(_joined(first, second), path), {})
    names = column_names(first, path)
    pairs = zip(names, second, strict=True)
    questions = {name: text for name, text in pairs if text and spelling_aside(name) != spelling_aside(text)}
    return Header(start + rows, names, questions)


def _title_of_one_column(records: Sequence[Record]) -> int:
    """The number of records above the header, where their width does not set them apart."""
    comments = next((index for index, record in enumerate(records) if not is_comment(record)), 0)
    if max(map(extent, records)) > 1 or (is_plain_name(first := records[0][0]) and " " not in first.strip()):
        return comments
    names = (index for index, record in enumerate(records[:_TITLE_LINES]) if words_of(record[0][:50]) in _LONE_NAMES)
    return next(names, comments)


def _completes(above: Record, below: Record) -> bool:
    """Whether `above` is no title, but names the columns that `below` leaves without a name of their own."""
    pairs = zip_longest(above[: extent(below)], below[: extent(below)], fillvalue="")
    over_gaps = [top for top, cell in pairs if cell.strip() in ("", *_SURVEYMONKEY_PARTS)]
    return extent(above) > 1 and could_be_header(above) and any(over_gaps[-1:]) and all(above[:1])


def _joined(first: Record, second: Record) -> list[str]:
    """A name in the first row stands over all columns up to the next one, as a merged cell does."""
    names, over = [], ""
    for own, part in zip(first, second, strict=True):
        over = own or over
        names.append(own if part in ("", over, *_SURVEYMONKEY_PARTS) else f"{over}{JOINER}{part}" if over else part)
    return names


def _is_review(first: Record, rest: Sequence[Record], named: set[str]) -> bool:
    if named & set(map(spelling_aside, first)):
        return False
    if all(first) and any(re.fullmatch(r"column\d+", name) for name in named):
        return True
    if list(first) == [str(number) for number in range(len(first))]:  # what pandas writes for columns without names
        return False
    alike, unlike = _against_values(first, rest)
    if alike and (not unlike or _has_prose(first)):
        return not any(map(is_plain_name, first)) or (not unlike and _has_prose(first))
    if unlike or (any(map(is_usual_name, first)) and not first[0].lower().startswith("no ")):
        return False
    if any(map(is_question, first)) and (len(first) > 1 or _stands_out(first[0], rest)):
        return False
    if len(first) == 1:  # a header that is read as a review costs less than a review that is lost
        is_lone_lower_case = re.fullmatch("[a-z]+", first[0]) and not any(row[0][:1].islower() for row in rest)
        return not (_IDENTIFIER.fullmatch(first[0]) or is_lone_lower_case)
    recurs = any(cell and cell == record[place] for record in rest for place, cell in enumerate(first))
    return any(map(_SENTENCE.match, first)) and (recurs or not could_be_header(first) or _has_prose(first))


def _stands_out(question: str, rest: Sequence[Record]) -> bool:
    """Whether a first line asks something of the others, and is not a ticket that ends in a question."""
    return not re.search(r"\b(?:I|[Mm]y|me)\b", question) and sum(is_question(row[0]) for row in rest) <= len(rest) / 3


def _has_prose(record: Record) -> bool:
    return any(cell.endswith((".", "!", "。", "！")) or len(cell.split()) > 5 for cell in record)


def _is_second_header(first: Record, second: Record, rest: Sequence[Record]) -> bool:
    """Whether `second` holds questions or their parts. One odd cell is not enough, since a review would be lost."""
    alike, unlike = _against_values(second, rest)
    if alike or not all(re.search(r"[^\W\d]", cell) for cell in second if cell):
        return False
    pairs = list(zip(first, second, strict=True))
    echoes = any(top and spelling_aside(top) == spelling_aside(cell) for top, cell in pairs)
    asks = sum(bool(_QUESTION_CODE.fullmatch(top)) and is_question(cell) for top, cell in pairs)
    fills_a_gap = any(cell and not top for top, cell in pairs[1:])
    is_surveymonkey = _SURVEYMONKEY_PARTS[1] in second or (_SURVEYMONKEY_PARTS[0] in second and unlike > 0)
    needs_explaining = not all(map(is_usual_name, first)) or all(len(cell) > _SHORT_CELL for cell in second)
    if echoes or is_surveymonkey:
        return True
    return (needs_explaining and asks + unlike > 1) or (fills_a_gap and (unlike > 0 or not second[0]))


def _against_values(record: Record, rest: Sequence[Record]) -> tuple[int, int]:
    """In how many columns of numbers or dates the record has such a value too, and in how many it has words."""
    alike = unlike = 0
    for place, cell in enumerate(record):
        column = [other[place] for other in rest if other[place]]
        values = list(filter(_VALUE.fullmatch, column))
        if cell and len(values) >= _VALUE_SHARE * len(column) and not is_no_answer(cell):
            is_alike = is_number_or_date(cell) or _shape(cell) in map(_shape, values)
            alike, unlike = alike + is_alike, unlike + (bool(values) and not is_alike)
    return alike, unlike


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+|[★☆]+", lambda word: "a" if word[0][0].isalpha() else "*", cell[:50]))
