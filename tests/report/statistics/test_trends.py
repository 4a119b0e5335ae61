"""Which way a problem is going, and whether its writers changed."""

import re
from datetime import date, timedelta

import numpy as np
import pytest

from aspectra.report.findings import findings
from aspectra.report.front import front
from aspectra.report.page import render_report

COLD = ("Cold soup", "food", "negative", {"reason": "cold soup"})


def year_of(chance, branch=lambda is_late, draw: "North", reviews=1460):
    """`chance(is_late, branch)` is that of telling the problem. The second half of the year is late."""
    random, rows = np.random.default_rng(0), []
    for number in range(reviews):
        day = date(2025, 1, 1) + timedelta(365 * number // reviews)
        own = branch(day.month > 6, random.random())
        rows.append({"day": str(day), "branch": own, "says": [COLD] * (random.random() < chance(day.month > 6, own))})
    return rows


def trend_row(result):
    return result.table.filter(kind="trend", reason="cold soup").row(0, named=True)


@pytest.mark.parametrize(
    ("early", "late", "direction"),
    [(0.05, 0.15, "rising"), (0.15, 0.05, "falling"), (0.1, 0.1, "flat"), (0.004, 0.004, "too few to tell")],
)
def test_a_problem_is_rising_falling_flat_or_too_rare_to_tell(summary_of, early, late, direction):
    result = summary_of(year_of(lambda is_late, _: late if is_late else early))
    assert trend_row(result)["direction"] == direction
    assert re.search(f'Cold soup.*?class="tag [a-z]+">{direction}<', render_report(result, title=""), re.DOTALL)


@pytest.mark.parametrize("shares", [(0.1, 0.9), (0, 1)])
def test_a_rise_that_comes_from_other_writers_is_no_headline(summary_of, shares):
    """The South always complains more, and writes more later on. Nobody has asked for groups."""
    reviews = year_of(
        lambda _, branch: 0.3 if branch == "South" else 0.03,
        lambda is_late, draw: "South" if draw < shares[is_late] else "North",
    )
    result = summary_of(reviews)
    assert (trend_row(result)["direction"], trend_row(result)["caution"]) == ("rising", "branch")
    assert not any("rose" in one.headline for one in findings(result))
    assert "they differ in “branch”" in front(result, "").cautions
    compared = findings(summary_of(reviews, compare=("2025-Q1", "2025-Q4")))[0]
    assert compared.headline.endswith("but the writers changed")


def test_a_rise_that_holds_among_like_writers_is_a_headline_although_they_changed(summary_of):
    reviews = year_of(
        lambda is_late, _: 0.3 if is_late else 0.03,
        lambda is_late, draw: "South" if draw < (0.2, 0.8)[is_late] else "N",
    )
    assert any("“cold soup” rose" in one.headline for one in findings(summary_of(reviews)))


def test_a_column_that_only_names_the_month_is_no_change_of_writers(summary_of):
    reviews = year_of(lambda is_late, _: 0.3 if is_late else 0.03)
    result = summary_of([one | {"branch": f"{date.fromisoformat(one['day']):%B}"} for one in reviews])
    assert trend_row(result)["caution"] is None


@pytest.mark.parametrize("count", [69, 140])
def test_a_few_early_reviews_make_no_headline_and_no_trend(summary_of, count):
    """The chart leaves the fewer out, so they are no baseline. It shows the others, and their change has a caution."""
    early = [{"day": str(date(2021, 1, 1) + timedelta(1400 // count * number))} for number in range(count)]
    result = summary_of(early + year_of(lambda *_: 0.3, lambda *_: None))
    assert trend_row(result)["direction"] == "flat"
    assert not any("rose" in one.headline for one in findings(result))
    section = render_report(result, title="").split('id="trends"')[1]
    caution = r'rests on (\d+) early reviews.*?<line class="baseline"[^>]* y1="100.0%".*?Before: 0% \(\1 reviews\)'
    assert bool(re.search(caution, section, re.DOTALL)) == bool(result.trends.changes) == (count == 140)


def test_one_quiet_week_is_no_fall(summary_of):
    reviews = year_of(lambda *_: 0.3, reviews=3650)
    result = summary_of([one | {"says": []} if one["day"] >= "2025-12-25" else one for one in reviews])
    assert trend_row(result)["direction"] == "flat"


def test_a_new_export_is_compared_with_all_the_older_ones(summary_of):
    old = [{"source": name, "says": [COLD] * (n < 5)} for name in ("jan.csv", "feb.csv") for n in range(100)]
    new = [{"source": "mar.csv", "says": [COLD] * (n < 30)} for n in range(100)]
    result = summary_of(old + new, compare=("source!=mar.csv", "source=mar.csv"))
    row = result.table.filter(kind="comparison", reason="cold soup").row(0, named=True)
    assert (row["other_value"], row["value"], row["beyond_chance"]) == (0.05, 0.3, True)
    assert findings(result)[0].headline == "mar.csv has more complaints about food than the other files"
