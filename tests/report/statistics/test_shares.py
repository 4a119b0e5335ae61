from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from scipy import stats

from aspectra.base import chance
from aspectra.base.tables import Tables
from aspectra.report.statistics import blocks, groups, sample, term_counts
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise

GOOD_FOOD, BAD_FOOD = ("Fine soup", "food", "positive"), ("Cold soup", "food", "negative")
GOOD_STAFF, BAD_STAFF = ("Kind waiter", "staff", "positive"), ("Rude waiter", "staff", "negative")
FIVE = [
    {"says": [GOOD_FOOD, GOOD_FOOD, GOOD_FOOD], "branch": "North", "stars": 5},
    {"says": [GOOD_FOOD, BAD_FOOD, BAD_STAFF], "branch": " North ", "stars": 2},
    {"says": [BAD_FOOD, GOOD_STAFF], "branch": "", "stars": 2},
    {"says": [("We came by bus", "general", "neutral")]},
    {"branch": "South"},
]


def row_of(result, **keys):
    blank = [pl.col(key).is_null() for key in ("group", "period", "column") if key not in keys]
    return result.table.filter(*blank, **{"kind": "aspect"} | keys).row(0, named=True)


def test_shares_count_reviews_and_not_clauses(summary_of):
    food = row_of(summary_of(FIVE), aspect="food")
    assert (food["reviews"], food["base"], food["share"], food["share_of_naming_any"]) == (3, 5, 0.6, 1.0)
    assert [food[name] for name in ("positive", "neutral", "negative", "mixed")] == [1, 0, 1, 1]
    assert (food["complaints"], food["praise"], food["net_sentiment"]) == (2, 2, 0)


def test_a_group_has_wilsons_interval_and_an_overall_share_allows_for_misreading_too(summary_of):
    table = summary_of([one | {"branch": "Airport"} for one in FIVE], by=("branch",)).table
    overall, group = table.filter(pl.col("period").is_null(), kind="aspect", aspect="food")[
        "share_low", "share_high"
    ].rows()
    assert group == pytest.approx(tuple(stats.binomtest(3, 5).proportion_ci(method="wilson")), abs=1e-5)
    assert overall[0] < group[0] < group[1] < overall[1]


def test_overall_rows_come_first_and_the_overview_repeats_them(summary_of):
    result = summary_of(FIVE, by=("branch",))
    assert result.table.head(2).select("kind", "aspect", "group").rows() == [
        ("aspect", "food", None),
        ("aspect", "staff", None),
    ]
    assert result.overview.row(1) == ("staff", 2, 0.4, 0.2, 0.2)


def test_a_parent_counts_each_review_once(summary_of):
    visit = row_of(summary_of(FIVE, parents={"food": "visit", "staff": "visit"}), kind="parent", aspect="visit")
    assert (visit["reviews"], visit["positive"], visit["mixed"]) == (3, 1, 2)


def test_a_parent_that_is_an_aspect_too_gets_a_total_beside_its_own_row(summary_of):
    result = summary_of(FIVE, parents={"food": "staff"})
    assert dict(result.overview.select("aspect", "reviews").rows()) == {"food": 3, "staff": 2, "staff (total)": 3}


def test_blanks_are_a_group_and_spaces_around_a_name_do_not_make_one(summary_of):
    rows = summary_of(FIVE, by=("branch",)).table.filter(kind="all", by="branch")
    assert dict(rows.select("group", "base").rows()) == {"North": 2, "(blank)": 2, "South": 1}


def test_groups_past_the_limits_are_pooled_and_no_review_is_lost(summary_of, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 2)
    rows = summary_of([{"branch": name} for name in "abbcccdef"], by=("branch",)).table.filter(kind="all", by="branch")
    assert rows.select("group", "base").rows() == [("c", 3), ("b", 2), ("(all others)", 4)]


def test_groups_rank_by_sentiment_among_mentions_and_not_by_how_much_they_say(summary_of):
    wordy = [{"says": [GOOD_FOOD, GOOD_STAFF], "branch": "Wordy"}] * 16 + [{"says": [BAD_FOOD], "branch": "Wordy"}] * 4
    terse = [{"says": [GOOD_FOOD], "branch": "Terse"}] * 10 + [{"branch": "Terse"}] * 90
    tiny = [{"says": [GOOD_FOOD], "branch": "Tiny"}] * 2
    rows = summary_of(wordy + terse + tiny, by=("branch",)).table.filter(kind="all", by="branch")
    assert dict(rows.select("group", "rank").rows()) == {"Terse": 1, "Wordy": 2, "Tiny": None}


def test_text_columns_are_counted_apart_on_their_own_answers(summary_of):
    reviews = [{"says": [(*GOOD_FOOD, None, "liked"), (*BAD_FOOD, None, "disliked")]}, {"says": [GOOD_STAFF]}]
    result = summary_of(reviews, texts=("liked", "disliked"))
    liked, disliked = (row_of(result, aspect="food", column=column) for column in ("liked", "disliked"))
    assert (liked["base"], liked["positive"], disliked["base"], disliked["negative"]) == (2, 1, 1, 1)
    assert row_of(result, aspect="food")["mixed"] == 1


def test_ratings_that_are_no_scale_are_not_used(summary_of):
    result = summary_of(FIVE * 20, scale=None)
    assert result.table["rating"].is_null().all()
    assert result.impacts == []


def test_the_table_has_the_same_columns_whatever_it_holds(summary_of, planted):
    tables, layout = planted.generate(300, 0)
    full = summarise(lambda: [tables], layout, View(compare=("Airport", "Harbour")))
    assert summary_of([]).table.schema == full.table.schema


@settings(derandomize=True, max_examples=5, deadline=None)
@given(cuts=st.lists(st.integers(0, 500), max_size=6))
def test_the_summary_does_not_depend_on_where_the_parts_are_cut(planted, cuts):
    tables, layout = planted.generate(500, 1)
    edges = [0, *sorted(cuts), 500]
    parts = [
        Tables(
            *(
                table.filter(pl.col("row").is_between(start, stop - 1))
                for table in (tables.mentions, tables.terms, tables.reviews)
            )
        )
        for start, stop in pairwise(edges)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_REVIEWS", 200)
        patch.setattr(term_counts, "_MAX_COUNTED", 100)
        whole, cut = summarise(lambda: [tables], layout), summarise(lambda: parts, layout)
    assert_frame_equal(whole.table, cut.table, check_exact=True)
    assert_frame_equal(whole.sample.reviews, cut.sample.reviews)


def test_counts_and_sampled_reviews_add_up_across_blocks(planted, monkeypatch):
    tables, layout = planted.generate(500, 2)
    view = View(compare=("2025-Q1", "2025-Q4"), where=("stars>1",))
    monkeypatch.setattr(sample, "MOST_BYTES", 10_000)
    at_once = summarise(lambda: [tables], layout, view)
    monkeypatch.setattr(blocks, "BLOCK_REVIEWS", 170)
    in_blocks = summarise(lambda: [tables], layout, view)
    assert_frame_equal(at_once.table, in_blocks.table, abs_tol=2e-6)
    assert len(at_once.sample.reviews) < at_once.reviews
    assert_frame_equal(at_once.sample.reviews, in_blocks.sample.reviews)


@pytest.mark.parametrize("table", [(9, 30, 20, 400), (0, 60, 90, 500), (40, 200, 100, 1000), (6, 20, 30, 3000)])
def test_the_test_of_two_shares_stays_near_fishers_exact_test_in_the_tail(table):
    count, base, other_count, other_base = table
    z = chance.shares_z(*(np.array([value], float) for value in table))[0]
    cells = [[count, base - count], [other_count, other_base - other_count]]
    exact = stats.fisher_exact(cells, "greater" if z > 0 else "less").pvalue
    assert 0.5 < stats.norm.sf(abs(z)) / exact < 2.5
