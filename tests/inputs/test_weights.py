import polars as pl
import pytest

from aspectra.errors import AspectraError
from aspectra.inputs import open_reviews, profile_input
from aspectra.inputs.weights import parse_weights


def test_weights_are_read_as_statistics_programs_write_them():
    written = {"1": 1, " 0,85": 0.85, ".85": 0.85, "1.250": 1.25, "0": 0, "2.5E-01": 0.25}
    assert parse_weights(pl.Series(list(written))).to_list() == list(written.values())


def test_the_weight_column_is_found_whatever_its_case():
    assert profile_input(open_reviews({"text": ["Good food"], "Wt": [2]}), weight="wt").columns.weight == "Wt"


@pytest.mark.parametrize(("cell", "message"), [("-1", "holds '-1'"), ("1,234.5", "holds"), (None, "empty cell")])
def test_a_row_without_a_weight_stops_the_run_before_any_work(cell, message):
    with pytest.raises(AspectraError, match=f"'w' .*{message}"):
        profile_input(open_reviews({"text": ["Good food", "Slow"], "w": ["1", cell]}), weight="w")
