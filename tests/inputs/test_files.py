import csv
import gzip
import io
import json
import zipfile
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base.notes import collect_warnings
from aspectra.errors import AspectraError
from aspectra.inputs import json_values, open_reviews, textfile, workbook

HEADER = ("id", "text", "stars")
ROWS = [
    ("007", 'A 13" screen, and\nsharp; très bien', "4,5"),
    ("12345678901234567890", "=1+1 </script>", None),
    ("3", "N/A", "1.50"),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return table(open_reviews(folder / name, **options))

    return read


def table(source):
    return [source.columns, *(row for batch in source.batches() for row in batch.cells.rows())]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def as_parquet():
    data = io.BytesIO()
    pl.DataFrame(ROWS, schema=HEADER, orient="row").write_parquet(data)
    return data.getvalue()


OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "plain.csv": as_csv(),
    "semicolons.csv": as_csv(delimiter=";"),
    "tabs.csv": as_csv(delimiter="\t"),
    "pipes.csv": as_csv(delimiter="|", quoting=csv.QUOTE_ALL),
    "UPPER.TSV": as_csv(delimiter="\t"),
    "bom.csv": "\ufeff" + as_csv(quoting=csv.QUOTE_ALL),
    "utf-16.csv": as_csv().encode("utf-16"),
    "big-endian.json": ("\ufeff" + json.dumps(OBJECTS)).encode("utf-16-be"),
    "unicode-text.txt": as_csv(delimiter="\t").encode("utf-16"),
    "commas.tsv": as_csv(),
    "dashes.csv": as_csv([HEADER, ("--", "----", "-"), *ROWS]),
    "cr.csv": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "sep.csv": "sep=;\r\n" + as_csv(delimiter=";"),
    "title.csv": "Reviews, all branches\nExported 2024-01-01\n\n" + as_csv(),
    "padded-title.csv": "Reviews;;\n;;\n" + as_csv(delimiter=";"),
    "blank-rows.csv": as_csv([(), HEADER, ROWS[0], ("", " ", ""), (), *ROWS[1:], ("",)]),
    "empty-columns.csv": as_csv([(*row, "", "") for row in (HEADER, *ROWS)]),
    "spaced.csv": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)),
    "lines.json": "\r\n".join(map(json.dumps, OBJECTS)),
    "array.json": "\ufeff" + json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "reviews": OBJECTS}),
    "packed.json.gz": gzip.compress(json.dumps(OBJECTS).encode()),
    "plain.xlsx": as_xlsx(Sheet1=[HEADER, *ROWS]),
    "title.xlsx": as_xlsx(Sheet1=[["Reviews"], [], [None, *HEADER], *([None, *row] for row in ROWS)]),
    "odd [1].parquet": as_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_is_read_the_same_however_it_was_saved(read, name):
    with collect_warnings() as warnings:
        assert read(name, SAVED[name]) == [HEADER, *ROWS]
    assert warnings == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_another_encoding_is_asked_for_and_then_read(read, encoding):
    content = as_csv().encode(encoding)
    with pytest.raises(AspectraError, match=rf"line {3 if encoding == 'cp1252' else 1}\b.*--encoding"):
        read("a.csv", content)
    assert read("a.csv", content, encoding=encoding) == [HEADER, *ROWS]


def test_bad_bytes_are_placed_or_replaced_and_counted_once(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"text\n" + b"good\n" * 5000 + "\ufffd ".encode() + b"bad \xff and \x81\n")
    with pytest.raises(AspectraError, match=r"line 5002, after .*bad.*--replace-bad-bytes"):
        table(open_reviews(path))
    with collect_warnings() as warnings:
        source = open_reviews(path, replace_bad_bytes=True)
        assert table(source)[-1] == table(source)[-1] == ("\ufffd bad \ufffd and \ufffd",)
    assert len(warnings) == 1
    assert "replaced 2 " in warnings[0]


@pytest.mark.parametrize(
    "lines",
    [
        ["Good food, bad service", "Slow, cold", "Nice, really"],
        ["Fine", "Slow,cold,dear", "a;b", "Great"],
        ["Good food, bad service"],
    ],
)
def test_one_column_keeps_its_unquoted_commas(read, lines):
    assert read("a.csv", "\n".join(["review", *lines])) == [("review",), *((line,) for line in lines)]


def test_a_tsv_without_quoting_keeps_its_quotes_and_rows(read):
    rows = [("id", "text"), ("1", '"Great they said'), ("2", 'only 13"'), ("3", '"Wow" no')]
    assert read("a.tsv", "\n".join(map("\t".join, rows))) == rows


def test_repeated_missing_and_pattern_like_names_are_all_kept(read):
    assert read("a.csv", ",a,a,a_2,*,\n1,2,3,4,5,6") == [
        ("column_1", "a", "a_3", "a_2", "*_", "column_6"),
        tuple("123456"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Delicious\nSlow service", "'Delicious', is read as a review.*--text"),
        ("a.csv", "id,text,stars\n1,a,5\n2,b,4\n3,cut o", "1 rows have fewer cells.*line 4"),
    ],
)
def test_a_doubtful_file_is_read_with_a_warning(read, name, content, message):
    with collect_warnings() as warnings:
        read(name, content)
    assert pl.Series(warnings).str.contains(message).to_list() == [True]


def test_plain_text_is_one_review_a_line(read):
    assert read("a.txt", '\ufeff"a, b\r\n\r\n c\u2028d\x0c \re') == [("text",), ('"a, b',), (" c\u2028d\x0c ",), ("e",)]


def test_json_values_keep_their_spelling_and_late_keys_are_found(read):
    lines = [
        '{"n": 1.50, "t": "\\ud83d \\ud83d\\ude00"}',
        '{"n": 12345678901234567890, "t": NaN, "u": {"ok": true}, "l": [1.0, "é"], "l": ""}',
    ]
    assert read("a.jsonl", "\n".join(lines)) == [
        ("n", "t", "u.ok", "l", "l_2"),
        ("1.50", "\ufffd 😀", None, None, None),
        ("12345678901234567890", None, "true", '[1.0, "é"]', None),
    ]


def test_a_sheet_keeps_text_that_starts_late_and_its_numbers_and_dates(read):
    rows = [("n", "text"), *((n,) for n in range(2000)), (4.5, "At last"), (1, date(2020, 9, 9))]
    assert read("a.xlsx", as_xlsx(Sheet1=rows))[-3:] == [
        ("1999", None),
        ("4.5", "At last"),
        ("1", "2020-09-09 00:00:00"),
    ]


def test_the_sheet_is_named_and_can_be_picked(read):
    content = as_xlsx(Cover=[["Our reviews"], ["2024"]], March=[HEADER, *ROWS], April=[["text"], ["b"], ["c"]])
    with collect_warnings() as warnings:
        assert read("a.xlsx", content) == [HEADER, *ROWS]
    assert "'March'" in warnings[0]
    assert read("a.xlsx", content, sheet="april") == [("text",), ("b",), ("c",)]
    with pytest.raises(AspectraError, match=r"--sheet.*'April'"):
        read("a.xlsx", content, sheet="May")


def with_far_cell():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    return data.getvalue()


def empty_zip():
    data = io.BytesIO()
    zipfile.ZipFile(data, "w").close()
    return data.getvalue()


def without_sheets():
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SAVED["plain.xlsx"])) as source, zipfile.ZipFile(data, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<sheet ", b"<other "))
    return data.getvalue()


BROKEN = {
    "no-sheets.xlsx": (without_sheets(), "damaged"),
    "cut.csv": ('id,text\n1,"a\nb"\n2,"never\nends', "line 4: .*cut off"),
    "quote.csv": ('id,text\n1,a\n2,"Wow" no\n', "line 3: a quote"),
    "wide.csv": ("id,text\n1,a\n2,b\n3,good, but slow\n4,c\n5,d", "line 4: .*3 cells"),
    "all-wide.csv": ("name,text\nAnn,good, but slow\nBo,cheap, and nice", "line 2: .*3 cells"),
    "wide-late.csv": ("id,text\n1,a\n2,b\n" + "3,c\n" * 200 + "4,good, but slow", "line 204: .*3 cells"),
    "empty.csv": ("\n \n", "is empty"),
    "long-cell.csv": ("id,text\n1," + "a" * 2_000_001, "2,000,000 characters"),
    "long-line.txt": ("a" * 2_000_001, "2,000,000 characters"),
    "columns.csv": (",".join(f"c{n}" for n in range(2001)), "2,000 columns"),
    "cut.csv.gz": (gzip.compress(as_csv().encode())[:-9], "not a whole gzip"),
    "cut.json": ('[\n{"text": "a"},\n', "cut off"),
    "bad.jsonl": ('{"text": "a"}\n{"text": "b\n{"text": "c"}', "line 2: .*not valid JSON"),
    "unclosed.jsonl": ('{"text": "a"}\n{"text": "b"\n\n{"text": "c"}', "line 2"),
    "numbers.json": ("[1, 2]", "must be an object"),
    "columns.json": ('{"text": {"0": "a", "1": "b"}}', "orient"),
    "deep.json": ('{"a":' * 100_000, "nested"),
    "deep.jsonl": ('{"a":' + "[" * 30 + "]" * 30 + "}", "nested"),
    "text.xlsx": ("id,text", "not an xlsx"),
    "zip.xlsx": (empty_zip(), "not an xlsx"),
    "far.xlsx": (with_far_cell(), "XFD1048576"),
    "workbook.csv": (SAVED["plain.xlsx"], r"\.xlsx"),
    "cut.parquet": (as_parquet()[:-20], "damaged"),
    "old.xls": ("", "ends in one of"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_refused_with_its_cause(read, name):
    content, message = BROKEN[name]
    with pytest.raises(AspectraError, match=message):
        read(name, content)


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(textfile, "MAX_GZIP_BYTES", 1000)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    for name, content in (("a.txt.gz", gzip.compress(b"a\n" * 100_000)), ("a.xlsx", SAVED["plain.xlsx"])):
        with pytest.raises(AspectraError, match="unpacks to more than"):
            read(name, content)


cells = st.text(st.sampled_from([*'ab1 ,;|\t"\n\r\\é😀{}[]']), max_size=8)
tables = st.lists(st.tuples(cells, cells, cells), max_size=8)


def expected(rows):
    return [HEADER, *(tuple(cell or None for cell in row) for row in rows)]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(rows=tables, delimiter=st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(read, rows, delimiter):
    filled = [row for row in rows if "".join(row).strip()]
    assert read("a.csv", as_csv([HEADER, *rows], delimiter=delimiter)) == expected(filled)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(rows=tables.filter(bool), piece=st.integers(1, 40), indent=st.sampled_from([None, 1]))
def test_a_json_array_is_read_back_wherever_the_buffer_ends(read, rows, piece, indent):
    content = json.dumps([dict(zip(HEADER, row, strict=True)) for row in rows], indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_PIECE", piece)
        assert read("a.json", content) == expected(rows)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(name=st.sampled_from(list(SAVED)), place=st.floats(0, 1), cut=st.integers(0, 9), junk=st.binary(max_size=3))
def test_a_damaged_file_gives_strings_or_a_message(read, name, place, cut, junk):
    content = SAVED[name] if isinstance(SAVED[name], bytes) else SAVED[name].encode()
    start = int(place * len(content))
    try:
        header, *rows = read(name, content[:start] + junk + content[start + cut :])
    except AspectraError as error:
        assert name in str(error)
    else:
        assert all(len(row) == len(header) for row in rows)
