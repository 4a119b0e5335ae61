from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base.periods import PERIOD_DAYS, Span, choose_period, parse_span, period_code, period_of
from aspectra.base.tables import Columns, Layout
from aspectra.errors import AspectraError
from aspectra.report.statistics.selection import View, select

REVIEWS = [
    {"branch": "Airport", "stars": 1, "day": "2025-02-28", "source_2": "web"},
    {"branch": "Airport", "stars": 3, "day": "2025-03-01", "says": [("Cold soup", "food", "negative")]},
    {"branch": "Harbour", "stars": 4.5, "day": "2025-03-31"},
    {"branch": "a=b", "stars": 5, "day": "2025-04-01"},
    {},
]


@pytest.mark.parametrize(
    ("view", "left"),
    [
        ({"where": ("branch=Airport",)}, 2),
        ({"where": (" branch == Airport ",)}, 2),
        ({"where": ("branch!=Airport",)}, 3),
        ({"where": ("branch=Airport", "branch=Harbour")}, 3),
        ({"where": ("branch=Airport", "stars>1")}, 1),
        ({"where": ("branch=",)}, 1),
        ({"where": ("branch=a=b",)}, 1),
        ({"where": ("stars<=3",)}, 2),
        ({"where": ("stars=4,5",)}, 1),
        ({"where": ("stars=5.0",)}, 1),
        ({"where": ("day=2025-03",)}, 2),
        ({"where": ("day>2025-03",)}, 1),
        ({"where": ("day<2025-03",)}, 1),
        ({"where": ("source=web",)}, 1),
        ({"where": ("sentiment_food=negative",)}, 1),
        ({"since": "2025-03"}, 3),
        ({"until": "March 2025"}, 3),
        ({"since": "2025-03-02", "until": "2025-Q1"}, 1),
    ],
)
def test_filters_keep_the_reviews_that_they_name(summary_of, view, left):
    assert summary_of(REVIEWS, **view).reviews == left


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ({"by": ("brnach",)}, "--by.*Did you mean 'branch'"),
        ({"where": ("city=Rome",)}, "no column 'city' for --where.*'branch'"),
        ({"where": ("Airport",)}, "--where.*not a condition"),
        ({"where": ("branch=airprt",)}, "--where.*Did you mean 'Airport'"),
        ({"where": ("stars<few",)}, "--where.*compares numbers"),
        ({"where": ("branch=Harbour", "stars<2")}, "No review is left by --where"),
        ({"since": "03/04/2025"}, "--since.*Write it like"),
        ({"until": "2025-13"}, "--until.*not a date"),
        ({"since": "2026"}, "--since 2026.*2025-02-28 to 2025-04-01"),
        ({"period": "fortnight"}, "--period.*day, week"),
        ({"compare": ("2025-03", "2025")}, "--compare.*overlap"),
        ({"compare": ("2025-03", "2024-03")}, "--compare: no review is from 2024-03.*2025-02-28"),
        ({"compare": ("Airport", "Harbour")}, "--compare.*add --by"),
        ({"compare": ("Airport", "Harbor"), "by": ("branch",)}, "--compare.*Did you mean 'Harbour'"),
        ({"compare": ("Airport", "Airport"), "by": ("branch",)}, "--compare.*twice"),
        ({"compare": ("Airport", "web"), "by": ("branch", "source")}, "--compare.*in both"),
    ],
)
def test_a_mistake_gets_a_message_that_names_the_flag_and_the_fix(summary_of, view, message):
    with pytest.raises(AspectraError, match=message):
        summary_of(REVIEWS, **view)


@pytest.mark.parametrize("view", [View(since="2025"), View(period="month"), View(compare=("2024", "2025"))])
def test_flags_about_time_need_a_date_column(view):
    layout = Layout(aspects=("food",), parents={}, language="en", columns=Columns(text=("t",)), input_columns=("t",))
    with pytest.raises(AspectraError, match="--date COLUMN"):
        select(view, layout)


def test_groups_that_look_like_years_can_be_compared_although_there_are_dates(summary_of):
    reviews = [{"branch": model, "day": "2025-06-01"} for model in ("2023", "2023", "2024")]
    assert summary_of(reviews, by=("branch",), compare=("branch=2023", "branch=2024")).comparison.reviews == (2, 1)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("sept 2025", "2025-09-01", "2025-09-30"),
        ("Q4 2025", "2025-10-01", "2025-12-31"),
        ("2025-W01", "2024-12-30", "2025-01-05"),
        ("2024..2025-Q1", "2024-01-01", "2025-03-31"),
    ],
)
def test_periods_are_read_as_typed(text, first, last):
    assert parse_span(text) == Span(date.fromisoformat(first), date.fromisoformat(last))


@settings(derandomize=True)
@given(day=st.dates(), period=st.sampled_from(list(PERIOD_DAYS)))
def test_a_periods_name_reads_back_as_the_days_that_it_holds(day, period):
    span = period_of(day, period)
    assert span.first <= day <= span.last
    assert parse_span(period_code(day, period)) == span


@pytest.mark.parametrize(
    ("days", "reviews", "period"),
    [(20, 2000, "day"), (160, 5000, "week"), (365, 400, "month"), (365, 100, "quarter"), (5000, 9000, "year")],
)
def test_the_period_suits_the_range_and_the_number_of_reviews(days, reviews, period):
    assert choose_period(days, reviews) == period
