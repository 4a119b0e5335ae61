import csv
import io
import json
import re
import tempfile
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import fastexcel
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from aspectra.errors import AspectraError
from aspectra.outputs import (
    FORMATS,
    check_fits,
    csv_files,
    finished,
    formats,
    open_run,
    parquet_files,
    read_output,
    workbook,
)

AWKWARD = [*"'=+-@\t\r\n\",; 1.e\x00\ufeff\u2028é😀", "<r>", "</r>", "&amp;", "NULL", "http://a.example", "{=A1}"]
texts = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join) | st.text(max_size=8)


@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    batches=st.lists(st.lists(texts | st.none(), max_size=5), min_size=1, max_size=3),
    names=st.lists(texts, min_size=1, max_size=2, unique=True),
)
@example(batches=[["=1", "'=1", "''=1", "-5", "'-5"], ["", None, "'=2", "_x000D_", "<r>a</r>"]], names=["=a", "'=a"])
@example(batches=[["a;=1;'=2", "a;'=1", "\t=1", "'\t=1", ";'=1\n-f(;''@"]], names=["a;=1"])
@example(batches=[["a", "=b"]], names=["^.*$", "*", ""])
def test_every_value_and_column_name_reads_back_as_it_was(sample, format, batches, names):
    layout = replace(sample.LAYOUT, input_columns=("the id", *names))
    parts = [sample.part(batch, 10 * number, layout) for number, batch in enumerate(batches)]
    with tempfile.TemporaryDirectory(prefix="a=[1]*") as folder:
        sample.write(Path(folder), parts, format, layout=layout)
        output = read_output(Path(folder))
        read = [sample.part([], 0, layout), *output.parts()]
    assert output.layout == layout
    for actual, expected in zip(sample.joined(read), sample.joined(parts), strict=True):
        assert actual.schema == expected.schema
        assert actual.rows() == expected.rows()


@pytest.mark.parametrize("format", FORMATS)
def test_dates_and_numbers_at_the_edges_read_back(sample, tmp_path, format):
    tables = sample.part(["a", "b", "c", "d"])
    reviews = tables.reviews.with_columns(
        parsed_date=pl.Series([date(1, 1, 1), date(1899, 12, 31), date(1900, 3, 1), date(9999, 12, 31)]),
        parsed_rating=pl.Series([1e-7, 1e20, 0.123456789012345, -0.0]),
    )
    sample.write(tmp_path, [replace(tables, reviews=reviews)], format)
    assert_frame_equal(next(read_output(tmp_path).parts()).reviews, reviews, check_exact=True)


@pytest.mark.parametrize("format", FORMATS)
def test_parts_hold_whole_reviews_wherever_the_blocks_of_the_files_end(sample, tmp_path, monkeypatch, format):
    monkeypatch.setattr(csv_files, "_BLOCK_BYTES", 70)
    monkeypatch.setattr(formats, "_BLOCK_BYTES", 700)
    monkeypatch.setattr(parquet_files, "_ROW_GROUP", 5)
    monkeypatch.setattr(finished, "_PART_REVIEWS", 3)
    tables = sample.part(['=one\n"two"\nthree', None, None, None, "'=x\n", "plain"] * 3)
    tables = replace(tables, mentions=pl.concat([tables.mentions] * 4).sort("row"))
    sample.write(tmp_path, [tables], format)
    parts = list(read_output(tmp_path).parts())
    assert len(parts) > 3
    for part in parts:
        assert {*part.mentions["row"], *part.terms["row"]} <= set(part.reviews["row"])
    for actual, expected in zip(sample.joined(parts), sample.joined([tables]), strict=True):
        assert_frame_equal(actual, expected)


@pytest.mark.parametrize("format", FORMATS)
def test_a_run_with_no_rows_gives_a_readable_output(sample, tmp_path, format):
    sample.write(tmp_path, [], format)
    output = read_output(tmp_path)
    assert list(output.parts()) == []
    assert output.record["counts"] == {"mentions": 0, "terms": 0, "reviews": 0, "summary": 1}


def test_csv_guards_formulas_and_headers_but_not_numbers_or_other_text(sample, tmp_path):
    guarded = ["=1+1", "+cmd", "- bullet", "@name", "\t1", "\r1", "-1+1", "-5\n"]
    untouched = ["-5", "+4.5", "-1e3", "-.5", "a=b", "'=1", "'tis", "007", "naïve 😀"]
    layout = replace(sample.LAYOUT, input_columns=("id", "=text"))
    sample.write(tmp_path, [sample.part(guarded + untouched, 0, layout)], layout=layout)
    data = (tmp_path / "reviews.csv").read_bytes()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))
    assert data.startswith(b"\xef\xbb\xbfrow,")
    assert [row["'=text"] for row in rows] == [f"'{text}" for text in guarded] + untouched
    assert rows[0]["score_battery"] == "-0.75"


def test_csv_holds_no_formula_where_a_spreadsheet_parts_its_lines_at_semicolons(sample, tmp_path):
    texts = ["ok;=1+1;x", 'ok;"=1+1', "ok\n=1+1", "ok\t@SUM(1)", "ok;-2+3", "ok; +cmd|'/c calc'!A0"]
    harmless = ["Nice ;-)", "Cons:\n- short battery life\n- loud"]
    sample.write(tmp_path, [sample.part(texts + harmless)])
    written = (tmp_path / "reviews.csv").read_text("utf-8-sig")
    starts = {piece.lstrip('" ')[:2] for piece in re.split(r"[;\t\n]", written)}
    assert {start for start in starts if start[:1] in tuple("=@+-")} == {"-)", "- "}
    assert all(text in written for text in harmless)


def test_jsonl_has_one_unguarded_object_a_line(sample, tmp_path):
    sample.write(tmp_path, [sample.part(["=é\nb"])], "jsonl")
    [line] = (tmp_path / "reviews.jsonl").read_bytes().splitlines()
    assert json.loads(line) == {
        "row": 0,
        "source": "reviews.csv",
        "row_2": "000",
        "text": "=é\nb",
        "parsed_rating": None,
        "parsed_date": "2024-02-01",
        "sentiment_battery": "negative",
        "score_battery": -0.75,
        "intents": "leaving",
        "unread": None,
    }


def test_the_workbook_opens_on_the_summary_and_holds_no_formula_or_link(sample, tmp_path):
    sample.write(tmp_path, [sample.part(["=1+1", "{=A1}", "https://a.example", "<r><f>1</f></r>", "x" * 500])], "xlsx")
    assert {path.name for path in tmp_path.iterdir()} == {"results.xlsx", "report.html", "run.json"}
    assert fastexcel.read_excel(tmp_path / "results.xlsx").sheet_names == ["summary", "mentions", "terms", "reviews"]
    with zipfile.ZipFile(tmp_path / "results.xlsx") as archive:
        sheets = [archive.read(f"xl/worksheets/sheet{number}.xml").decode() for number in (1, 2, 3, 4)]
    for sheet in sheets:
        assert 'state="frozen"' in sheet
        assert not re.search("<f[ >]|<hyperlink", sheet)
    widths = [float(width) for width in re.findall(r'<col [^>]*width="([0-9.]+)"', sheets[3])]
    assert 50 < max(widths) < 100


def test_a_summary_with_no_figure_for_a_cell_leaves_it_empty_in_the_workbook(sample, tmp_path):
    formats.write_summary(tmp_path / "s.xlsx", "xlsx", pl.DataFrame({"a": [1, 2], "b": [float("nan"), 0.5]}))
    assert pl.read_excel(tmp_path / "s.xlsx").rows() == [(1, None), (2, 0.5)]


def test_the_longest_cell_that_excel_holds_is_kept_whole(sample, tmp_path):
    sample.write(tmp_path, [sample.part(["x" * 32_767])], "xlsx")
    assert next(read_output(tmp_path).parts()).reviews["text"][0] == "x" * 32_767


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384], ids=["letters", "emoji"])
def test_a_longer_cell_is_refused_and_another_format_takes_up_the_work(sample, tmp_path, text):
    parts = [sample.part(["fine"]), sample.part(["fine", text], 1), sample.part(["fine"], 3)]
    with pytest.raises(AspectraError, match=r"'text' has 32,768 in row 2.*--format csv"):
        sample.write(tmp_path, parts, "xlsx")
    assert sample.write(tmp_path, parts, "csv") == 2


def test_only_xlsx_refuses_more_rows_than_a_sheet_has(sample, tmp_path):
    check_fits("xlsx", 1_048_575)
    check_fits("csv", 10**9)
    with pytest.raises(AspectraError, match="--format csv"), open_run(tmp_path, format="xlsx", overwrite=False) as run:
        run.start("key", sample.LAYOUT, rows=1_048_576)


def test_rows_past_the_limit_are_refused_as_soon_as_they_come(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 5)
    parts = iter(sample.numbered_parts(4))
    with pytest.raises(AspectraError, match="holds 5 rows"):
        sample.write(tmp_path, parts, "xlsx")
    assert len(list(parts)) == 2


def test_more_columns_than_a_sheet_has_are_refused(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_COLUMNS", 9)
    with pytest.raises(AspectraError, match="the reviews table has 10"):
        sample.write(tmp_path, sample.numbered_parts(1), "xlsx")
