import tracemalloc

import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from aspectra.outputs import Deduplicator

cells = st.none() | st.text("ab1: ", max_size=2)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.tuples(cells, cells), max_size=12), max_size=8))
@example([[("ab", "c"), ("a", "bc"), ("", None), ("", None)], [], [("ab ", "c"), ("a", None), ("a", "")]])
def test_it_keeps_the_rows_that_a_set_of_keys_would_keep(batches):
    deduplicator, seen, left_out = Deduplicator(["a", "*"]), set(), 0
    for batch in batches:
        expected = []
        for row in batch:
            key = tuple((cell or "").strip() for cell in row)
            expected.append(key not in seen or not any(key))
            seen.add(key)
        left_out += expected.count(False)
        frame = pl.DataFrame(batch, schema={"a": pl.String, "*": pl.String}, orient="row").with_row_index("other")
        assert deduplicator.keep(frame).to_list() == expected
    assert deduplicator.left_out == left_out


def test_overlapping_exports_count_once_in_16_bytes_a_row():
    exports = [pl.DataFrame({"id": range(start, start + 3000)}).cast(pl.String) for start in range(0, 60_000, 2000)]
    Deduplicator(["id"]).keep(exports[0])  # so that imports are not measured
    deduplicator = Deduplicator(["id"])
    tracemalloc.start()
    kept = sum(deduplicator.keep(export).sum() for export in exports)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (kept, deduplicator.left_out) == (61_000, 29_000)
    assert held < 20 * kept
