from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from aspectra.base.tables import Tables
from aspectra.report.statistics import weighting
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise

VIEW = View(compare=("Airport", "Harbour"), period="quarter")
KEYS = ["kind", "aspect", "reason", "intent", "group", "period", "term", "measure"]


def weighted(tables, layout, weights):
    layout = replace(layout, input_columns=(*layout.input_columns, "w"), columns=replace(layout.columns, weight="w"))
    reviews = tables.reviews.with_columns(w=pl.Series(weights).cast(pl.String))
    return summarise(lambda: [replace(tables, reviews=reviews)], layout, VIEW)


def test_equal_weights_of_any_size_change_nothing(planted):
    tables, layout = planted.generate(600, 0)
    plain = summarise(lambda: [tables], layout, VIEW)
    assert_frame_equal(weighted(tables, layout, [1234.5] * 600).table, plain.table, abs_tol=1e-5)


def test_a_weight_gives_every_estimate_that_so_many_copies_would(planted):
    tables, layout = planted.generate(600, 1)
    weights = np.random.default_rng(0).integers(0, 4, 600)
    copies = pl.DataFrame({"row": np.repeat(np.arange(600), weights)}).with_row_index("copy")
    copied = Tables(
        *(
            copies.join(table, on="row", maintain_order="left_right")
            .with_columns(row=pl.col("copy").cast(pl.Int64))
            .drop("copy")
            for table in (tables.mentions, tables.terms, tables.reviews)
        )
    )
    result = weighted(tables, layout, weights)
    both = result.table.join(summarise(lambda: [copied], layout, VIEW).table, on=KEYS, nulls_equal=True)
    assert {"aspect", "reason", "intent", "impact", "comparison", "low_ratings", "term"} <= set(both["kind"])
    for name in ("share", "complaint_share", "net_sentiment", "rating", "top_two_share", "seed_share", "value"):
        assert (both[name] - both[f"{name}_right"]).abs().max() < 1e-5, name
    assert (result.reviews, result.left_out.weightless) == (np.count_nonzero(weights), np.sum(weights == 0))


def test_ranges_cover_the_truth_when_the_heavy_reviews_are_those_that_complain():
    """A tenth of the answers stand for half of all people. 30% of those complain, and 2% of the rest."""
    random, truth, shares, means = np.random.default_rng(0), 0.16, [], []
    for _ in range(400):
        is_heavy = random.random(1000) < 0.1
        weights, complains = np.where(is_heavy, 9.0, 1.0), random.random(1000) < np.where(is_heavy, 0.3, 0.02)
        sums = weighting.sums_of(weights)
        shares.append(weighting.share_figure(sums[complains].sum(axis=0), sums.sum(axis=0)))
        means.append(weighting.mean_figure(weighting.moments_of(1.0 * complains, weights).sum(axis=0), (0, 1)))
    for figures in (shares, means):
        assert np.mean([one.low <= truth <= one.high for one in figures]) == pytest.approx(0.955, abs=0.025)
