import json
import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from aspectra.errors import AspectraError
from aspectra.inputs import open_reviews, records

TEXTS = ["Good", None, "", " ", "Good"]
COLUMNS = {"id": [1, 2, 3, 4, 5], "review": TEXTS}


def cells(reviews):
    return pl.concat(batch.cells for batch in open_reviews(reviews).batches())


@pytest.mark.parametrize(
    "kind", [list, tuple, iter, np.array, pd.Series, pl.Series, pa.array, lambda x: pa.chunked_array([x])]
)
def test_texts_in_memory_keep_every_row(kind):
    assert cells(kind(TEXTS)).to_dict(as_series=False) == {"text": ["Good", None, None, " ", "Good"]}


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch])
def test_tables_in_memory_keep_every_row(kind):
    assert cells(kind(COLUMNS)).to_dict(as_series=False) == {
        "id": list("12345"),
        "review": ["Good", None, None, " ", "Good"],
    }


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_typed_cells_become_plain_strings(kind):
    table = kind(
        {
            "stars": [4.5, float("nan")],
            "ok": [True, None],
            "at": [datetime(2020, 1, 2, 3, 4, tzinfo=UTC), None],
            "tags": [["a", "é"], None],
        }
    )
    assert cells(table).rows() == [("4.5", "true", "2020-01-02 03:04:00+00:00", '["a", "é"]'), (None,) * 4]


def test_pandas_may_have_mixed_types_repeated_names_and_a_named_index():
    table = pd.DataFrame([["a", 1], [5, pd.NA]], columns=[0, 0], index=pd.Index(["x", "y"], name="key"))
    assert cells(table).to_dict(as_series=False) == {"key": ["x", "y"], "0": ["a", "5"], "0_2": ["1", None]}


def test_pandas_is_read_without_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import pandas
from aspectra.inputs import open_reviews, records
print(next(open_reviews(pandas.DataFrame({"text": ["a", None], "n": [1, 2]})).batches()).cells.rows())
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.strip() == "[('a', '1'), (None, '2')]"


def test_a_lone_surrogate_becomes_one_replacement_character():
    assert cells(["a\ud83db", float("nan"), pd.NA])["text"].to_list() == ["a\ufffdb", None, None]


@pytest.mark.parametrize(
    ("reviews", "message"),
    [
        (None, "not NoneType"),
        (b"text", "not bytes"),
        ([{"text": "a"}], "not dict"),
        ({"text": "a"}, "a list for each column"),
        ("absent.csv", "no file or folder 'absent.csv'"),
        ("", "no file or folder"),
        ("The room was clean " * 50, "put it in a list"),
    ],
)
def test_what_is_not_reviews_is_refused(reviews, message):
    with pytest.raises(AspectraError, match=message):
        open_reviews(reviews)


def test_files_are_united_by_column_name_and_rows_count_across_them(tmp_path):
    (tmp_path / "b.jsonl").write_text('{"stars": 5, "text": "three"}')
    (tmp_path / "a.csv").write_text("text,shop\none,x\ntwo,y")
    (tmp_path / "notes.pdf").write_text("no")
    (tmp_path / "~$a.xlsx").write_text("no")
    for reviews in (tmp_path, [tmp_path / "a.csv", tmp_path / "b.jsonl"]):
        source = open_reviews(reviews)
        assert source.columns == ("text", "shop", "stars")
        assert [(batch.first_row, batch.source.to_list(), batch.cells.rows()) for batch in source.batches(2)] == [
            (0, ["a.csv", "a.csv"], [("one", "x", None), ("two", "y", None)]),
            (2, ["b.jsonl"], [("three", None, "5")]),
        ]


def test_batches_end_at_the_same_rows_in_every_format(tmp_path):
    table = pl.DataFrame({"text": [f"review {n}" for n in range(25_000)] + ["a" * 1_500_000] * 7})
    table.write_csv(tmp_path / "a.csv")
    table.write_parquet(tmp_path / "a.parquet", row_group_size=999)
    table.write_ndjson(tmp_path / "a.jsonl")
    for reviews in (table, *tmp_path.iterdir()):
        batches = list(open_reviews(reviews).batches(7000))
        assert [batch.first_row for batch in batches] == [0, 7000, 14_000, 21_000, 25_003, 25_006]
        assert pl.concat(batch.cells for batch in batches).equals(table)


def test_the_fingerprint_follows_content_and_options_only(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text\na")
    first = open_reviews(path).fingerprint()
    path.touch()
    assert open_reviews(path).fingerprint() == first != open_reviews(path, encoding="cp1252").fingerprint()
    path.write_text("text\nb")
    assert open_reviews(path).fingerprint() != first
    assert (
        open_reviews(["ab"]).fingerprint()
        == open_reviews(["ab"]).fingerprint()
        != open_reviews(["a", "b"]).fingerprint()
    )


@pytest.mark.parametrize(("room", "parsings"), [(0, 3), (10**6, 1)])
def test_json_that_fits_in_memory_is_parsed_once_and_late_keys_get_columns(room, parsings, tmp_path, monkeypatch):
    rows, parsed = records._rows, []
    monkeypatch.setattr("aspectra.inputs.source._KEPT_BYTES", room)
    monkeypatch.setattr(records, "CHUNK_CELLS", 2)
    monkeypatch.setattr(records, "_rows", lambda *given: parsed.append(given) or rows(*given))
    (tmp_path / "a.jsonl").write_text('{}\n{}\n{"text": "a"}\n{"text": "b"}\n{"stars": 5, "text": "c"}\n')
    source = open_reviews(tmp_path / "a.jsonl")
    for size in (2, 9):
        found = [row for batch in source.batches(size) for row in batch.cells.rows()]
        assert found == [(None, None), (None, None), ("a", None), ("b", None), ("c", "5")]
    assert len(parsed) == parsings


def test_json_whose_rows_outgrow_the_memory_is_not_kept(tmp_path, monkeypatch):
    rows, parsed = records._rows, []
    monkeypatch.setattr("aspectra.inputs.source._KEPT_BYTES", 20_000)
    monkeypatch.setattr(records, "_rows", lambda *given: parsed.append(given) or rows(*given))
    (tmp_path / "a.jsonl").write_text(json.dumps({"product": "p" * 1000, "reviews": [{"text": "Fine."}] * 100}))
    assert sum(batch.cells.height for batch in open_reviews(tmp_path / "a.jsonl").batches()) == 100
    assert len(parsed) == 2


@pytest.mark.parametrize("room", [0, 100, 10**6])
def test_every_reading_is_the_same_however_much_of_the_input_fits_in_memory(room, tmp_path, monkeypatch):
    monkeypatch.setattr("aspectra.inputs.source._KEPT_BYTES", room)
    monkeypatch.setattr("aspectra.inputs.source._GATHERED", 1)
    texts = [f"The room {number} was dirty." for number in range(6)]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.txt").write_text(text)
    source = open_reviews(tmp_path)
    next(source.batches(1))  # a reading that is given up
    for rows in (4, 1, 5):
        assert [text for batch in source.batches(rows) for text in batch.cells["text"]] == texts
    (tmp_path / "3.txt").write_text("Another review altogether.")
    with pytest.raises(AspectraError, match=r"3\.txt changed while"):
        list(source.batches())
