from collections import defaultdict
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from aspectra.base.periods import Span
from aspectra.report.statistics.impact import Regression
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise

BAD_FOOD, BAD_STAFF = ("Cold soup", "food", "negative"), ("Rude waiter", "staff", "negative")


@pytest.fixture(scope="module")
def rates(planted):
    outcomes = defaultdict(list)
    for seed in range(20):
        for name, outcome in planted.trial(3000, seed):
            outcomes[name].append(outcome)
    return outcomes


def test_planted_effects_are_recovered(rates):
    found = {name: np.mean(values) for name, values in rates.items() if name.startswith("found")}
    assert len(found) == 4
    assert min(found.values()) >= 0.8, found


def test_intervals_cover_the_truth_at_about_their_stated_rate(rates):
    covered = {name: values for name, values in rates.items() if name.startswith("covers")}
    assert 0.93 <= np.mean(np.concatenate(list(covered.values()))) <= 0.97
    assert min(np.mean(values) for values in covered.values()) >= 0.85


def test_shuffled_data_yields_almost_no_findings(rates):
    assert sum(rates["shuffled: any of the three"]) <= 2


def test_an_aspect_that_only_keeps_bad_company_costs_nothing(planted):
    tables, layout = planted.generate(20_000, 5)
    by_complaint = dict(
        tables.reviews.group_by(pl.col("sentiment_music").eq_missing("negative")).agg(pl.mean("parsed_rating")).rows()
    )
    music = next(impact for impact in summarise(lambda: [tables], layout).impacts if impact.aspect == "music")
    assert by_complaint[True] - by_complaint[False] < -0.15
    assert abs(music.stars_per_complaint.value) < 0.07
    assert not music.beyond_chance


def test_the_streamed_regression_matches_least_squares_and_the_jackknife():
    random = np.random.default_rng(0)
    x = np.column_stack([np.ones(60), random.random((60, 2)) < 0.4])
    y = x @ [4, -1, 0.5] + random.normal(size=60) * (1 + x[:, 1])
    regression = Regression(3)
    for add in (regression.add, regression.add_errors):
        add(x[:25], y[:25], np.ones(25))
        add(x[25:], y[25:], np.ones(35))
    fitted = np.linalg.lstsq(x, y)[0]
    moves = np.array([np.linalg.lstsq(np.delete(x, i, 0), np.delete(y, i))[0] - fitted for i in range(60)])
    assert regression.coefficients == pytest.approx(fitted)
    assert regression.covariance == pytest.approx(moves.T @ moves)


def test_aspects_that_are_always_blamed_together_get_no_estimate(summary_of):
    assert summary_of([{"says": [BAD_FOOD, BAD_STAFF], "stars": 1}] * 30 + [{"stars": 5}] * 30).impacts == []


def test_a_change_in_rating_is_split_as_worked_out_by_hand(summary_of):
    """Cold soup costs 2 stars and goes from 10% to 40% of reviews: -0.6. Everyone also gives half a star less."""
    march = [{"says": [BAD_FOOD], "stars": 3}] * 10 + [{"stars": 5}] * 90
    april = [{"says": [BAD_FOOD], "stars": 2.5}] * 40 + [{"stars": 4.5}] * 60
    reviews = [r | {"day": "2025-03-09"} for r in march] + [r | {"day": "2025-04-09"} for r in april]
    table = summary_of(reviews, compare=("March 2025", "2025-04")).table.filter(kind="comparison")
    values = {(measure, aspect): value for measure, aspect, value in table.select("measure", "aspect", "value").rows()}
    assert values["rating_change", None] == pytest.approx(-1.1)
    assert values["stars_explained", "food"] == pytest.approx(-0.6)
    assert values["stars_explained", "staff"] == 0
    assert values["stars_unexplained", None] == pytest.approx(-0.5)


def test_the_parts_and_the_rest_add_up_to_the_change_between_groups(planted):
    tables, layout = planted.generate(1000, 3)
    comparison = summarise(lambda: [tables], layout, View(compare=("Harbour", "Airport"))).comparison
    means = dict(tables.reviews.group_by("branch").agg(pl.mean("parsed_rating")).rows())
    parts = sum(part.value for part in comparison.rating.parts.values())
    assert parts + comparison.rating.rest.value == pytest.approx(means["Airport"] - means["Harbour"])


def year_of_reviews(complains):
    days = [date(2025, 1, 15) + timedelta(number // 3) for number in range(3 * 351)]
    return [{"day": str(day), "says": [BAD_FOOD] * complains(day, number)} for number, day in enumerate(days)]


def test_a_bad_month_is_found_as_a_spell(summary_of):
    result = summary_of(year_of_reviews(lambda day, number: number % (2 if day.month == 5 else 10) == 0))
    (change,) = result.trends.changes
    assert (change.pair.span, change.pair.baseline) == (Span(date(2025, 5, 1), date(2025, 5, 31)), None)


def test_a_period_that_the_dates_cover_only_in_part_is_marked(summary_of):
    rows = summary_of(year_of_reviews(lambda *_: False)).table.filter(kind="all", part_period=True)
    assert rows["period"].to_list() == ["2025-01"]


def test_a_placeholder_date_does_not_decide_the_period(summary_of):
    trends = summary_of([{"day": "1970-01-01"}, *year_of_reviews(lambda *_: False)]).trends
    assert (trends.period, trends.usual.first) == ("month", date(2025, 1, 15))


def test_a_few_old_reviews_do_not_squeeze_the_time_axis(summary_of):
    old = [{"day": str(date(2024, 3, 1) + timedelta(10 * number))} for number in range(30)]
    trends = summary_of([*old, *year_of_reviews(lambda *_: False)]).trends
    assert (trends.usual.first, trends.drawn.first) == (date(2024, 3, 1), date(2025, 1, 15))
    assert trends.rows.filter(kind="all")["base"].sum() == 30 + 3 * 351


def test_nothing_is_fitted_to_a_constant(planted):
    tables, layout = planted.generate(2000, 0)
    assert summarise(lambda: [tables], layout, View(where=("stars=1",))).impacts == []
    assert summarise(lambda: [tables], layout, View(by=("stars",), compare=("5.0", "1.0"))).comparison.rating is None


def test_a_comparison_is_sorted_by_its_gaps(summary_of):
    north = [{"says": [BAD_FOOD] * (n < 3) + [BAD_STAFF] * (n < 9), "branch": "N", "stars": 1} for n in range(10)]
    result = summary_of(north * 3 + [{"branch": "S", "stars": 5}] * 30, by=("branch",), compare=("S", "N"))
    assert [one.subject.name for one in result.comparison.complaints] == ["staff", "food"]


def test_a_parents_loss_is_split_among_its_children_as_worked_out_by_hand(summary_of):
    """All who blame the soup or the bread blame the food too. Of 200 reviews, they lose 20 x 3 and 40 x 1 stars."""
    soup, bread = ("Cold soup", "soup", "negative"), ("Stale bread", "bread", "negative")
    reviews = [{"says": [BAD_FOOD, soup], "stars": 2}] * 20 + [{"says": [BAD_FOOD, bread], "stars": 4}] * 40
    parents = {"soup": "food", "bread": "food"}
    result = summary_of(reviews + [{"stars": 5}] * 140, aspects=("bread", "food", "soup"), parents=parents)
    found = {impact.aspect: (impact.stars_lost.value, impact.rating.value) for impact in result.impacts}
    expected = {"food (total)": (0.5, 10 / 3), "soup": (0.3, 2), "bread": (0.2, 4), "food": (0, 10 / 3)}
    assert found == {aspect: pytest.approx(figures, abs=1e-9) for aspect, figures in expected.items()}


def test_a_scale_of_0_to_10_gives_nps_and_impact_in_its_points(summary_of):
    """50 promoters, 30 passives and 20 detractors. The 20 complain, and the others score 62.5."""
    reviews = [{"stars": 9}] * 50 + [{"stars": 7}] * 30 + [{"stars": 6, "says": [BAD_FOOD]}] * 20
    table = summary_of(reviews, scale=(0, 10)).table
    assert table.filter(kind="all").select("nps", "top_two_share").row(0) == (30, None)
    assert table.filter(measure="nps_lost")["value"].item() == pytest.approx(62.5 - 30)


def test_a_scale_of_1_to_5_gives_the_top_two_share(summary_of):
    table = summary_of([{"stars": stars} for stars in (1, 3, 4, 5, 5)] + [{}]).table
    assert table.filter(kind="all").select("nps", "top_two_share").row(0) == (None, 0.6)


def test_low_ratings_are_set_against_high_ones_and_the_unexplained_are_counted(summary_of):
    low = [{"says": [BAD_FOOD, BAD_STAFF], "stars": 1}] * 10 + [{"says": [BAD_FOOD], "stars": 2}] * 20
    high = [{"says": [BAD_STAFF], "stars": 4}] * 10 + [{"stars": 5}] * 30
    result = summary_of(low + [{"stars": 1}] * 10 + [{"stars": 3}] * 9 + high).low_ratings
    assert [(one.subject.name, one.inside.value, one.outside.value) for one in result.apart] == [("food", 0.75, 0)]
    assert (result.unexplained, result.low) == (10, 40)
