from datetime import date, timedelta

import polars as pl
import pytest

from aspectra.base.tables import ReasonInfo
from aspectra.report.page import render_report

COLD = ("Cold soup", "food", "negative", {"reason": "cold soup"})
LEAVING = ("Never again", "general", "negative", {"intent": "leaving"})


def overall(result, kind):
    return result.table.filter(pl.col("period").is_null(), pl.col("group").is_null(), kind=kind)


def test_a_reason_counts_each_review_once_and_has_their_mean_rating(summary_of):
    elsewhere = ("The waiter let it go cold", "staff", "negative", {"reason": "cold soup"})
    reviews = [{"says": [COLD, COLD], "stars": 1}, {"says": [elsewhere], "stars": 4}, {"says": [COLD]}, {"stars": 5}]
    row = overall(summary_of(reviews), "reason").select(
        "reason", "aspect", "tone", "reviews", "share", "rated", "rating"
    )
    assert row.rows() == [("cold soup", "food", "complaint", 3, 0.75, 2, 2.5)]


def test_praise_and_requests_are_no_problems(summary_of):
    kind = ("Kind waiter", "staff", "positive", {"reason": "kind staff"})
    wish = ("Please add vegan dishes", "food", "negative", {"reason": "vegan dishes", "intent": "request"})
    result = summary_of([{"says": [COLD, kind, wish]}])
    names = [[one.name for one in result.reasons(tone)] for tone in ("complaint", "praise", "request")]
    assert names == [["cold soup"], ["kind staff"], ["vegan dishes"]]


def test_those_who_leave_are_counted_with_the_problems_that_they_tell(summary_of):
    result = summary_of([{"says": [COLD, LEAVING, LEAVING]}] * 2 + [{"says": [COLD]}, {"says": [LEAVING]}])
    assert dict(overall(result, "intent").select("intent", "reviews").rows()) == {"leaving": 3, "request": 0}
    assert [(one.name, count) for one, count in result.told_with("leaving")] == [("cold soup", 2)]


def test_a_new_group_of_complaints_is_a_reason_that_is_marked_as_new(summary_of):
    reviews = [{"says": [COLD]}, *[{"says": [("A fly in it", "food", "negative")]}] * 2]
    result = summary_of(reviews, new_reasons=[{"name": "flies", "mentions": [[1, "text", 0], [2, "text", 0]]}])
    rows = overall(result, "reason").select("reason", "reviews", "is_new").rows()
    assert rows == [("flies", 2, True), ("cold soup", 1, False)]


def test_a_listed_reason_is_filed_as_its_entry_says_and_has_a_row_even_if_nobody_tells_it(summary_of):
    listed = {"cold soup": ReasonInfo("request", "staff"), "Mice in the kitchen": ReasonInfo("complaint", None)}
    rows = overall(summary_of([{"says": [COLD]}], listed=listed), "reason").select(
        "reason", "aspect", "tone", "reviews"
    )
    assert rows.rows() == [("cold soup", "staff", "request", 1), ("Mice in the kitchen", None, "complaint", 0)]


def test_a_proposed_reason_is_not_among_the_top_problems(summary_of):
    reviews = [{"says": [("A fly in it", "food", "negative")]}] * 9 + [{"says": [COLD]}] * 3
    result = summary_of(reviews, new_reasons=[{"name": "flies", "mentions": [[row, "text", 0] for row in range(9)]}])
    assert [[one.name for one in own] for own in (result.top_problems, result.proposed)] == [["cold soup"], ["flies"]]
    assert "not on the list yet: “flies”" in render_report(result, title="")


def test_an_aspect_of_many_small_problems_stands_above_one_with_a_large_one_and_keeps_its_rest(summary_of):
    scattered = [{"says": [("Rude", "staff", "negative", {"reason": f"fault {n % 10}"})]} for n in range(30)]
    result = summary_of(scattered + [{"says": [("Rude", "staff", "negative")]}] * 2 + [{"says": [COLD]}] * 8)
    groups = [(one.aspect.name, len(one.problems), one.other) for one in result.problem_groups]
    assert groups == [("staff", 4, 32 - 4 * 3), ("food", 1, 0)]
    assert overall(result, "other").select("aspect", "reviews", "value").row(0) == ("staff", 20, 0.5)


@pytest.mark.parametrize(
    ("within", "outside", "others", "aspect"), [(8, 2, 4, "food"), (8, 4, 2, None), (3, 7, 20, None)]
)
def test_a_problem_stands_only_under_an_aspect_that_holds_it(summary_of, within, outside, others, aspect):
    aside, plain = ("It was cold", "general", "negative", {"reason": "cold soup"}), ("Bad", "food", "negative")
    reviews = [{"says": [COLD]}] * within + [{"says": [aside]}] * outside + [{"says": [plain]}] * others
    result = summary_of(reviews, listed={"cold soup": ReasonInfo(aspect="food", kind="complaint")})
    assert [one.aspect and one.aspect.name for one in result.problem_groups if one.problems] == [aspect]


def test_the_share_that_rests_on_a_seed_is_of_the_reviews_that_mention_the_aspect(summary_of):
    seeded = ("Bad food", "food", "negative", {"seeds": "food"})
    result = summary_of([{"says": [seeded, COLD]}, *[{"says": [COLD]}] * 3, {}])
    assert overall(result, "aspect").filter(aspect="food").select("seeded", "seed_share").row(0) == (1, 0.25)


def half_a_year(cold_on):
    days = [date(2025, 1, 1) + timedelta(number // 6) for number in range(6 * 181)]
    return [{"day": str(day), "says": [COLD] * cold_on(day, number)} for number, day in enumerate(days)]


@pytest.mark.parametrize("period", [None, "year"])
def test_a_problem_of_the_last_month_alone_is_flagged_whatever_the_period(summary_of, period):
    result = summary_of(half_a_year(lambda day, number: day.month == 6 and number % 22 == 0), period=period)
    row = result.table.filter(kind="lately", reason="cold soup").row(0, named=True)
    assert (row["period"], row["reviews"], row["beyond_chance"]) == ("2025-06-01..2025-06-30", 8, True)
    assert all(move.is_worse for move in result.trends.lately)


def test_a_problem_that_stopped_is_better_and_a_steady_one_is_neither(summary_of):
    stopped = summary_of(half_a_year(lambda day, number: day.month < 4 and number % 10 == 0))
    assert {(move.subject.name, move.is_worse) for move in stopped.trends.lately} == {
        ("cold soup", False),
        ("food", False),
    }
    assert summary_of(half_a_year(lambda _, number: number % 10 == 0)).trends.lately == []


def test_a_rise_that_could_well_be_chance_is_doubtful(summary_of):
    result = summary_of(half_a_year(lambda day, number: number % (20 if day.month == 6 else 50) == 0))
    assert {move.beyond_chance for move in result.trends.lately} == {False}
