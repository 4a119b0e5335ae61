"""Small files that stand for a great deal, read under a cap on memory and on processor time."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

pytest.importorskip("resource")

READ_EACH = """
import resource, sys
from aspectra.base.aspects import read_aspects
from aspectra.errors import AspectraError
from aspectra.inputs import open_reviews, profile_input

resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
for path in sys.argv[1:]:
    try:
        print(path, read_aspects(path) if path.endswith(".yaml") else profile_input(open_reviews(path)), flush=True)
    except AspectraError as error:
        print(error, flush=True)
"""


def packed(start, unit, megabytes):
    return gzip.compress(start) + gzip.compress(unit * (1_000_000 // len(unit))) * megabytes


def workbook(rows, strings=b""):
    """A header, and then these rows and shared strings as XML."""
    plain, changed = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        book.add_worksheet().write("A1", "text")
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            xml = source.read(name).replace(b"</sst>", strings + b"</sst>")
            target.writestr(name, xml.replace(b"</sheetData>", rows + b"</sheetData>"))
    return changed.getvalue()


def parquet(column):
    data = io.BytesIO()
    pq.write_table(pa.table({"text": column}), data, store_schema=False, compression="zstd", write_statistics=False)
    return data.getvalue()


def doubling_aliases():
    return "food: {k: [&a0 [x, x], " + ", ".join(f"&a{n + 1} [*a{n}, *a{n}]" for n in range(90)) + "]}"


FILES = {
    "huge.txt.gz": (lambda: packed(b"", b"a", 1000), "unpacks to more than 250,000,000 bytes"),
    "cells.csv.gz": (lambda: packed(b"a,b\n1,2\n", b"ab,", 40), "line 3: a line may hold 10,000,000"),
    "commas.csv.gz": (lambda: packed(b"a,b\n1,2\nx", b",", 9), "line 3: this row has 9,000,001 cells"),
    "open-quote.csv.gz": (lambda: packed(b'a,b\n1,"', b"ab\n", 40), "line 2: a cell may hold 2,000,000"),
    "columns.csv": (lambda: "a," * 500_000 + "a", "more than 2,000 columns"),
    "values.jsonl.gz": (lambda: packed(b'{"text": "a", "list": [', b'"",', 45), "2,000,000 commas"),
    "key.jsonl": (lambda: json.dumps({"k" * 1_000_000: dict.fromkeys(range(20_000))}), "key has over 1,000"),
    "one-string.xlsx": (
        lambda: workbook(b'<row><c t="s"><v>1</v></c></row>' * 200_000, b"<si><t>%b</t></si>" % (b"a" * 32_000)),
        "unpacks to more than 1,000,000,000 bytes",
    ),
    "no-places.xlsx": (
        lambda: workbook(b"<row>" + b"<c/>" * 16_000 + b'<c><v>1</v></c></row><row r="999999"><c><v>1</v></c></row>'),
        "reaches WQK999999",
    ),
    "one-string.parquet": (
        lambda: parquet(pa.DictionaryArray.from_arrays(np.zeros(200_000, np.int32), ["a " * 400_000])),
        "unpacks to more than 1,000,000,000 bytes",
    ),
    "doubling.yaml": (doubling_aliases, "unknown key 'k'"),
    "escape.yaml": (lambda: 'a: ["\\U99999999"]', "not valid YAML"),
    "deep.yaml": (lambda: "a: " + "[" * 900_000, "over 8 levels"),
    "repeats.yaml": (lambda: f"a: &a {'x,' * 400_000}\n" + "".join(f"b{n}: *a\n" for n in range(190)), "20,000 seeds"),
    "items.yaml": (lambda: "a: [" + "x," * 490_000 + "]", "20,000 seeds"),
}


def test_each_file_past_a_limit_is_refused_within_the_caps(tmp_path):
    for name, (make, _) in FILES.items():
        content = make()
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    two_threads = os.environ | {"OMP_NUM_THREADS": "2", "POLARS_MAX_THREADS": "2"}  # each one's stack counts as memory
    command = [sys.executable, "-c", READ_EACH, *FILES]
    done = subprocess.run(command, cwd=tmp_path, env=two_threads, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    for (name, (_, cause)), message in zip(FILES.items(), done.stdout.splitlines(), strict=True):
        assert message.startswith(name)
        assert cause in message
