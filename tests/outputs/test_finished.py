import json
import shutil
import zipfile
from datetime import date
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from aspectra.base.notes import collect_warnings
from aspectra.errors import AspectraError
from aspectra.outputs import FORMATS, open_run, read_output

FIXTURE = Path(__file__).parents[1] / "fixtures" / "output-v1"
NEW_SUMMARY = pl.DataFrame({"aspect": ["screen", "price"], "share": [0.25, 0.75]})
READERS = {".csv": pl.read_csv, ".parquet": pl.read_parquet, ".jsonl": pl.read_ndjson, ".xlsx": pl.read_excel}


def edit_record(folder, **changes):
    (folder / "run.json").write_text(json.dumps(json.loads((folder / "run.json").read_text()) | changes))


@pytest.mark.parametrize("format", FORMATS)
def test_an_output_of_format_version_1_still_opens(format):
    output = read_output(FIXTURE / format)
    [tables] = output.parts()
    assert (output.layout.parents, output.layout.columns.rating_scale) == ({"battery": "hardware"}, (1, 5))
    assert tables.reviews["text"].to_list() == ["- the battery died", None, "'=flat by noon"]
    assert tables.reviews.row(1)[:6] == (1, "reviews.csv", "001", None, 4.5, date(2024, 2, 2))
    assert tables.mentions.select("row", "end", "score").rows() == [(0, 18, 0.875), (2, 14, 0.875)]
    assert tables.terms["term"].to_list() == ["- the battery died", "'=flat by noon"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_output_of_version_1_gains_empty_columns_and_still_opens_after_a_new_report(sample, tmp_path, format):
    folder = Path(shutil.copytree(FIXTURE / format, tmp_path / format))
    read_output(folder).replace_report(summary=NEW_SUMMARY, report="new", to=None)
    [tables], today = read_output(folder).parts(), sample.part([])
    assert [table.schema for table in sample.joined([tables])] == [table.schema for table in sample.joined([today])]
    assert tables.mentions.select("end", "reason", "opinion_end").rows() == [(18, None, None), (14, None, None)]


def test_an_output_of_format_version_2_still_opens():
    [tables] = read_output(FIXTURE.with_name("output-v2")).parts()
    assert tables.mentions.select("opinion", "opinion_start", "reason").row(0) == ("cold", 14, "Eggs were cold")
    assert tables.reviews["intents"].to_list() == [None] * 5 + ["request"]


def test_an_input_column_of_version_1_is_not_taken_for_a_newer_column_of_its_name(tmp_path):
    folder = Path(shutil.copytree(FIXTURE / "csv", tmp_path / "out"))
    for name, old, new in (("run.json", b'"text"\n', b'"unread"\n'), ("reviews.csv", b",text,", b",unread,")):
        (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
    [tables] = read_output(folder).parts()
    assert tables.reviews.select("unread_2", "unread").row(0) == ("- the battery died", None)


def test_a_missing_foreign_or_unfinished_folder_is_told_apart(sample, tmp_path):
    with pytest.raises(AspectraError, match="There is no folder"):
        read_output(tmp_path / "missing")
    with pytest.raises(AspectraError, match=r"has no run\.json"):
        read_output(tmp_path)
    with open_run(tmp_path, format="csv", overwrite=False) as run:
        run.start("key", sample.LAYOUT, rows=1)
        run.add(sample.part(["a"]))
    with pytest.raises(AspectraError, match="not finished"):
        read_output(tmp_path)


def test_a_newer_output_asks_for_an_upgrade(sample, tmp_path):
    sample.write(tmp_path, [])
    edit_record(tmp_path, format_version=4, layout=None)
    with pytest.raises(AspectraError, match=r"newer aspectra.*Upgrade"):
        read_output(tmp_path)


@pytest.mark.parametrize("entry", ["format_version", "written_by", "format", "layout", "counts", "formula_guards"])
def test_a_record_with_a_wrong_entry_is_called_damaged(sample, tmp_path, entry):
    sample.write(tmp_path, [])
    edit_record(tmp_path, **{entry: "wrong"})
    with pytest.raises(AspectraError, match=r"run\.json is damaged"):
        read_output(tmp_path)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("end", [None, 0, 200, -3], ids=["deleted", "empty", "cut early", "cut in the last row"])
def test_a_lost_or_cut_table_is_called_damaged(sample, tmp_path, format, end):
    sample.write(tmp_path, sample.numbered_parts(2), format)
    path = tmp_path / ("results.xlsx" if format == "xlsx" else f"mentions.{format}")
    if end is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:end])
    with pytest.raises(AspectraError, match=f"{path.name} is damaged"):
        list(read_output(tmp_path).parts())


@pytest.mark.parametrize(("lines", "cause"), [([0, 3, 2, 1], "order"), ([0, 1, 3], "2 rows of mentions, not the 3")])
def test_a_table_that_was_sorted_or_filtered_is_refused(sample, tmp_path, lines, cause):
    sample.write(tmp_path, sample.numbered_parts(1))
    written = (tmp_path / "mentions.csv").read_bytes().splitlines(keepends=True)
    (tmp_path / "mentions.csv").write_bytes(b"".join(written[line] for line in lines))
    with pytest.raises(AspectraError, match=cause):
        list(read_output(tmp_path).parts())


def test_a_table_with_an_edited_cell_and_windows_line_ends_is_read_with_a_warning(sample, tmp_path):
    sample.write(tmp_path, [sample.part(["flat"])])
    path = tmp_path / "mentions.csv"
    path.write_bytes(path.read_bytes().replace(b"negative", b"neutral").replace(b"\n", b"\r\n")[3:])
    with collect_warnings() as warnings:
        [tables] = read_output(tmp_path).parts()
    assert tables.mentions.select("sentiment", "seeds").rows() == [("neutral", "battery;charg*")]
    assert "mentions.csv has changed" in warnings[0]


@pytest.mark.parametrize("format", FORMATS)
def test_a_new_report_in_place_changes_the_report_and_the_summary_only(sample, tmp_path, format):
    parts = sample.numbered_parts(2)
    sample.write(tmp_path, parts, format, model="first")
    names, output = set(sample.contents(tmp_path)), read_output(tmp_path)
    output.replace_report(summary=sample.SUMMARY.clear(), report="<p>between", to=None)
    path = output.replace_report(summary=NEW_SUMMARY, report="<p>néw", to=None)
    summary = tmp_path / ("results.xlsx" if format == "xlsx" else f"summary.{format}")
    assert (path, path.read_bytes().decode()) == (tmp_path / "report.html", "<p>néw")
    assert_frame_equal(READERS[summary.suffix](summary), NEW_SUMMARY)
    assert set(sample.contents(tmp_path)) == names
    with collect_warnings() as warnings:
        for actual, expected in zip(sample.joined(read_output(tmp_path).parts()), sample.joined(parts), strict=True):
            assert_frame_equal(actual, expected)
    assert warnings == []


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("to", "report", "summary"),
    [("new/q1.v2.html", "new/q1.v2.html", "new/q1.v2.summary"), ("new/q1", "new/q1/report.html", "new/q1/summary")],
)
def test_a_report_elsewhere_has_its_summary_beside_it(sample, tmp_path, format, to, report, summary):
    sample.write(tmp_path / "out", sample.numbered_parts(1), format)
    before, output = sample.contents(tmp_path), read_output(tmp_path / "out")
    output.replace_report(summary=sample.SUMMARY, report="first", to=tmp_path / to)
    with pytest.raises(AspectraError, match="--overwrite"):
        output.replace_report(summary=NEW_SUMMARY, report="second", to=tmp_path / to)
    assert (tmp_path / report).read_text() == "first"
    output.replace_report(summary=NEW_SUMMARY, report="second", to=tmp_path / to, overwrite=True)
    summary_path = tmp_path / f"{summary}.{format}"
    assert_frame_equal(READERS[summary_path.suffix](summary_path), NEW_SUMMARY)
    assert sample.contents(tmp_path) == before | {report: b"second", f"{summary}.{format}": summary_path.read_bytes()}


def test_a_workbook_that_the_user_has_changed_is_not_rewritten(sample, tmp_path):
    sample.write(tmp_path, sample.numbered_parts(1), "xlsx")
    with zipfile.ZipFile(tmp_path / "results.xlsx", "a") as archive:
        archive.writestr("xl/charts/chart1.xml", "<chart/>")
    before = sample.contents(tmp_path)
    with pytest.raises(AspectraError, match="elsewhere with -o"):
        read_output(tmp_path).replace_report(summary=NEW_SUMMARY, report="new", to=None)
    assert sample.contents(tmp_path) == before


def test_a_report_does_not_undo_the_settings_that_another_has_stored_meanwhile(sample, tmp_path):
    sample.write(tmp_path, sample.numbered_parts(1))
    slow = read_output(tmp_path)
    read_output(tmp_path).replace_report(summary=NEW_SUMMARY, report="quick", to=None, kept={"title": "Quick"})
    with pytest.raises(AspectraError, match="again"):
        slow.replace_report(summary=NEW_SUMMARY, report="slow", to=None, kept={"title": "Slow"})
    assert (read_output(tmp_path).record["title"], (tmp_path / "report.html").read_text()) == ("Quick", "quick")


def test_a_report_does_not_go_into_an_output_that_another_run_holds_or_has_replaced(sample, tmp_path):
    sample.write(tmp_path, sample.numbered_parts(1))
    output = read_output(tmp_path)
    with open_run(tmp_path, format="csv", overwrite=True), pytest.raises(AspectraError, match="is writing"):
        output.replace_report(summary=NEW_SUMMARY, report="new", to=None)
    sample.write(tmp_path, sample.numbered_parts(2), overwrite=True)
    with pytest.raises(AspectraError, match="has replaced"):
        output.replace_report(summary=NEW_SUMMARY, report="new", to=None)
