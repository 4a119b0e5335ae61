"""CSV and TSV files, read by the standard library's strict parser."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import polars as pl

from aspectra.errors import AspectraError
from aspectra.inputs.header import (
    HEAD_RECORDS,
    Record,
    could_be_header,
    extent,
    is_comment,
    is_number_or_date,
    is_total,
    read_header,
    table_start,
)
from aspectra.inputs.names import is_usual_name
from aspectra.inputs.strings import (
    CHUNK_CELLS,
    CHUNK_CHARACTERS,
    MAX_CELL_CHARACTERS,
    MAX_ROW_CHARACTERS,
    Chunks,
    Part,
)
from aspectra.inputs.textfile import FENCE, TextFile

DELIMITERS = ",;\t|"
_NO_DELIMITER = "\udffe"  # in no text: a file of one column may leave its commas unquoted
_HEAD_LINES = 2_000
_SPREADSHEET_COLUMNS = 16_384  # up to here, a record may end in a sheet's empty columns
_ENOUGH_EVIDENCE = 4  # that a cell holds whole records: each further line counts 1, and each number in its place 2
_HOW_TO_QUOTE = 'Put the whole cell in quotes, and double each quote within it ("").'
_QUOTE_THAT_IS_TEXT = re.compile(r'(?:^|\t)"(?!(?:[^"\t]|"")*+"(?:[\t\r\n]|$))')


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    spaced: bool = False  # a space follows each delimiter
    quoted: bool = True

    def reader(self, lines: Iterator[str], *, strict: bool) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.spaced, quoting=quoting, strict=strict)


def delimited_part(file: TextFile, named: Collection[str], *, is_tsv: bool = False) -> Part:
    """A table whose cells are separated by one of DELIMITERS. `named` are the columns that the user named."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))  # one setting for the whole process
    lines = _head_lines(file)
    dialect = _choose_dialect(lines, "\t" if is_tsv and "\t" in "".join(lines) else DELIMITERS)
    if dialect.delimiter == "\t" and _quotes_are_text(file):
        dialect = replace(dialect, quoted=False)
    head = _head(lines, dialect)
    if not head:
        next(_chunks(file, dialect, 0, ("",), []), None)  # says what is wrong, if the file is more than empty
        return Part((), lambda: iter(()))
    header = read_header(head, file.path, named)
    above = [record for record in head[: header.rows] if extent(record) > 1]
    return Part(header.names, lambda: _chunks(file, dialect, header.rows, header.names, above), header.questions)


def has_tabbed_columns(file: TextFile) -> bool:
    """Whether a .txt file is a table, as Excel's "Text (Tab delimited)" and "Unicode Text" are."""
    widths = [len(record) for record in _head(_head_lines(file), _Dialect("\t")) if record[0].strip() or record[2:]]
    return (
        len(widths) > 1 and (min(widths[1:]) > 1 or widths.count(max(widths)) > 0.9 * len(widths)) and max(widths) > 1
    )


def _head_lines(file: TextFile) -> list[str]:
    head, characters = [], 0
    with closing(file.lines()) as lines:
        for line in islice((line for line in lines if line.strip(DELIMITERS + " \r\n")), _HEAD_LINES):
            head.append(line[:CHUNK_CHARACTERS])
            if (characters := characters + len(line)) > CHUNK_CHARACTERS:
                break
    return head


def _head(lines: list[str], dialect: _Dialect) -> list[Record]:
    records: list[Record] = []
    with suppress(csv.Error):  # a cell past the limit, which the real reading reports with its line
        every = (record[:_SPREADSHEET_COLUMNS] for record in dialect.reader(iter(lines), strict=False))
        records.extend(islice(filter(extent, every), HEAD_RECORDS))
    return records


def _choose_dialect(lines: list[str], delimiters: str) -> _Dialect:
    """The dialect under which most records are as wide as the header. `csv.Sniffer` is misled by titles and prose."""
    best, best_fit = _Dialect(_NO_DELIMITER), (0.0, 0)
    for delimiter in filter("".join(lines).__contains__, delimiters):
        dialect = _Dialect(delimiter)
        if not (head := [record for record in _head(lines, dialect) if not is_comment(record)]):
            continue
        index = table_start(head)
        if len(head[index]) > 1 and all(cell.startswith(" ") for cell in head[index][1:]):
            dialect = _Dialect(delimiter, spaced=True)
            head = _head(lines, dialect)
        table = head[index:]
        if not table or len(table[0]) == 1:
            continue
        fit = (sum(len(record) == len(table[0]) for record in table[1:]) + 0.5) / len(table), len(table[0])
        if (len(head[0]) == 1 or not _names_columns(head[0], dialect)) and _is_prose(table, dialect, fit[0]):
            continue
        if fit > best_fit:
            best, best_fit = dialect, fit
    return best


def _names_columns(record: Record, dialect: _Dialect) -> bool:
    """False for a first line that may be a review, cut at its commas."""
    if dialect.delimiter not in ",;" or any(map(is_usual_name, record)) or any(map(is_number_or_date, record)):
        return True
    return could_be_header(record) and not (dialect.spaced and any(" " in cell for cell in record))


def _is_prose(table: Sequence[Record], dialect: _Dialect, even_share: float) -> bool:
    """Whether what seems a table is really one column, with commas in its reviews."""
    has_numbers = len(table) > 1 and any(map(is_number_or_date, table[1]))
    uneven = even_share <= 0.5 or sum(not 1 < len(record) <= len(table[0]) for record in table) > len(table) / 5
    return uneven or (dialect.spaced and not has_numbers)


def _quotes_are_text(file: TextFile) -> bool:
    """Databases write TSV without quoting: each line is then a whole record, and a cell may open with a lone quote."""
    tabs, found = 0, False
    with closing(file.lines()) as lines:
        for line in lines:
            tabs = tabs or line.count("\t")
            if line.count("\t") != tabs and line.strip():
                return False
            found = found or ('"' in line and bool(_QUOTE_THAT_IS_TEXT.search(line)))
    return found


def _chunks(file: TextFile, dialect: _Dialect, skip: int, columns: tuple[str, ...], above: list[Record]) -> Chunks:
    """The records after the first `skip` that are not blank. `above` are those of the header, which may come again."""
    characters = record_start = handed_over = short_records = first_short = 0
    line, width = 1, len(columns)

    def counted_lines() -> Iterator[str]:
        nonlocal characters
        for text in file.lines():
            characters += len(text)
            if characters - record_start > MAX_ROW_CHARACTERS:
                raise csv.Error("record larger than the limit")
            yield text

    reader = dialect.reader(counted_lines(), strict=True)
    records: list[list[str]] = []
    try:
        for record in reader:
            if len(record) == 1 and FENCE.fullmatch(record[0]):
                raise file.beside_fence(line)
            if reader.line_num > line and _holds_other_records(record, dialect.delimiter):
                raise AspectraError(
                    f"{file.path}, line {line}: a quote opens here and is not closed until line {reader.line_num}, so "
                    f"the rows between would be lost. {_HOW_TO_QUOTE}"
                )
            if skip:
                skip -= extent(record) > 0
            elif record in above:
                file.warn(
                    f"{file.path.name} repeats its header, as joined exports do. Those lines are not read as rows."
                )
            elif len(record) == width:
                is_empty_review = record == [""]  # written on purpose, as `""`
                if "".join(record).replace("-" * (width > 1), "").strip() or is_empty_review:
                    records.append(record)
            elif (cells := extent(record) if len(record) <= _SPREADSHEET_COLUMNS else len(record)) > width:
                raise AspectraError(
                    f"{file.path}, line {line}: this row has {cells:,} cells, but the header names {width}. "
                    f"Put quotes around text that holds {dialect.delimiter!r}, or give every column a name."
                )
            elif cells:
                if len(record) < width:
                    short_records, first_short = short_records + 1, first_short or line
                records.append((record + [""] * width)[:width])
            line, record_start = reader.line_num + 1, characters
            if characters - handed_over >= CHUNK_CHARACTERS or len(records) * width >= CHUNK_CELLS:
                yield _frame(records[:-1], columns), file.share(characters)
                records, handed_over = records[-1:], characters  # the last may turn out to be a row of totals
    except csv.Error as error:
        raise AspectraError(f"{file.path}, line {line}: {_explain(error)}") from None
    if records and is_total(records[-1]):
        file.warn(f"{file.path.name}: the last row holds totals, and is not read as a review.")
        records.pop()
    if short_records:
        file.warn(
            f"{file.path.name}: {short_records:,} rows have fewer cells than the header, the first on line "
            f"{first_short}. The missing cells are read as empty; check that the file is whole."
        )
    yield _frame(records, columns), 1.0


def _holds_other_records(record: Record, delimiter: str) -> bool:
    """Whether each line of a record is a record itself, with numbers in the same places as this one."""
    place = next((place for place, cell in enumerate(record) if "\n" in cell or "\r" in cell), 0)
    if not 0 < len(record) - 1 <= record[place].count(delimiter):
        return False
    lines, mark = list(filter(None, delimiter.join(record).splitlines())), re.escape(delimiter)
    numbers = list(map(is_number_or_date, record))
    shapes = [rf"(?:\d[^{mark}]*)?" if is_number else rf"(?! )[^{mark}]*" for is_number in numbers]
    shapes[place] = r".*?[^\d]"  # not the start of a number such as 1,500
    matches = sum(bool(re.fullmatch(mark.join(shapes), line)) for line in lines[:-1])
    return matches >= 0.8 * (len(lines) - 1) and matches * (1 + 2 * sum(numbers)) >= _ENOUGH_EVIDENCE


def _frame(records: list[list[str]], columns: tuple[str, ...]) -> pl.DataFrame:
    cells = list(zip(*records, strict=True)) or [()] * len(columns)
    return pl.DataFrame([pl.Series(name, column, dtype=pl.String) for name, column in zip(columns, cells, strict=True)])


def _explain(error: csv.Error) -> str:
    if "end of data" in str(error):
        return "a quoted cell of this row never ends. The file is cut off, or lacks a closing quote: export it again."
    if "limit" in str(error):
        return (
            f"a cell may hold {MAX_CELL_CHARACTERS:,} characters and a row {MAX_ROW_CHARACTERS:,}. "
            "Look for a missing closing quote, or split the text."
        )
    return f"a quote in this row is out of place. {_HOW_TO_QUOTE}"
