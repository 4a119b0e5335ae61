"""The truth is least squares on what every review would be labelled, by numpy."""

import io
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from pptx import Presentation

from aspectra.report.findings import findings
from aspectra.report.page import render_report
from aspectra.report.slides import render_slides
from aspectra.report.statistics.blocks import VERDICTS
from aspectra.report.statistics.checked import UNSIGNED, Checked, Evidence
from aspectra.report.statistics.summary import summarise
from aspectra.report.wording import percent

ASPECTS = ("delivery", "food", "music")  # a complaint costs 0.6, 1.2 and no stars


def labels_of(reviews):
    verdicts = [pl.col(f"sentiment_{aspect}").replace_strict(VERDICTS, default=0) for aspect in ASPECTS]
    return reviews.select(verdicts).to_numpy().astype(np.uint8)


def truth_of(reviews, ratings=None):
    """For each aspect: the stars of a complaint, and the stars lost."""
    blamed, praised = (
        reviews.select(pl.col(f"sentiment_{aspect}").eq_missing(feeling) for aspect in ASPECTS).to_numpy()
        for feeling in ("negative", "positive")
    )
    x = np.column_stack([np.ones(len(reviews)), blamed, praised])
    stars = np.linalg.lstsq(x, reviews["parsed_rating"].to_numpy() if ratings is None else ratings)[0][1:4]
    return dict(zip(ASPECTS, zip(stars, -stars * blamed.mean(axis=0), strict=True), strict=True))


def summary_of(tables, layout, checks, labels=None):
    """The reading takes half of all ratings of 1 and 2 for complaints about music, and misses a third about food."""
    lot = np.random.default_rng(0).random((2, len(tables.reviews)))
    is_blamed = pl.Series(lot[0] < 0.5) & (pl.col("stars").cast(pl.Float64) <= 2)
    read = tables.reviews.with_columns(
        sentiment_music=pl.when(is_blamed).then(pl.lit("negative")).otherwise("sentiment_music"),
        sentiment_food=pl.when(pl.Series(lot[1] > 0.33)).then("sentiment_food"),
    )
    labels = labels_of(tables.reviews) if labels is None else labels
    checked = Checked(np.arange(checks), labels[:checks]) if checks else None
    return summarise(lambda: [replace(tables, reviews=read)], layout, evidence=Evidence(checked))


@pytest.fixture(scope="module")
def result(generate):
    return generate(3000, 0, aspects=ASPECTS)


@pytest.fixture(scope="module")
def corrected(result):
    return summary_of(*result, 600)


def test_checks_put_the_truly_costliest_aspect_first(result, corrected):
    assert summary_of(*result, 0).impacts[0].aspect == "music"
    assert [impact.aspect for impact in corrected.impacts] == ["food", "delivery", "music"]
    for impact in corrected.impacts:
        stars, lost = truth_of(result[0].reviews)[impact.aspect]
        assert impact.stars_per_complaint.low < stars < impact.stars_per_complaint.high
        assert impact.stars_lost.low < lost < impact.stars_lost.high
        assert impact.beyond_chance == (impact.aspect != "music")


def test_where_the_stars_stay_as_read_the_range_of_the_cost_still_holds_the_truth(generate):
    holds = []
    for seed in range(12):
        tables, layout = generate(1000, seed, aspects=ASPECTS)
        truth, impacts = truth_of(tables.reviews), summary_of(tables, layout, 100).impacts
        as_read = [impact for impact in impacts if not impact.are_stars_corrected]
        assert not [one for one in as_read if one.beyond_chance and one.stars_lost.low < 0 < one.stars_lost.high]
        holds += [one.stars_lost.low < truth[one.aspect][1] < one.stars_lost.high for one in as_read]
    assert len(holds) > 20
    assert np.mean(holds) > 0.85


def test_with_every_review_checked_the_costs_are_those_of_the_labels(result):
    reviews = result[0].reviews
    for impact in summary_of(*result, 3000).impacts:
        found = impact.stars_per_complaint.value, impact.stars_lost.value
        assert found == pytest.approx(truth_of(reviews)[impact.aspect])
        blaming = reviews.filter(pl.col(f"sentiment_{impact.aspect}") == "negative")
        assert impact.rating.value == pytest.approx(blaming["parsed_rating"].mean())


def test_only_rated_reviews_count_in_a_corrected_cost_and_points_of_nps_are_corrected_too(result):
    tables, layout = result
    is_rated = (pl.col("row") % 2 == 0) | pl.col("sentiment_food").ne_missing("negative")
    reviews = tables.reviews.with_columns(parsed_rating=pl.when(is_rated).then(2 * pl.col("parsed_rating")))
    layout = replace(layout, columns=replace(layout.columns, rating_scale=(0, 10)))
    summary, rated = summary_of(replace(tables, reviews=reviews), layout, 3000), reviews.drop_nulls("parsed_rating")
    ratings = rated["parsed_rating"].to_numpy()
    for impacts, scores in (
        (summary.impacts, ratings),
        (summary.nps_impacts, 100 * (1 * (ratings > 8) - (ratings < 7))),
    ):
        losses = {aspect: lost for aspect, (_, lost) in truth_of(rated, scores).items()}
        assert {impact.aspect: impact.stars_lost.value for impact in impacts} == pytest.approx(losses)
    share = percent((rated["sentiment_food"] == "negative").sum() / len(rated))
    assert f"{share} of rated reviews complain" in render_report(summary, title="Reviews", warnings=[])


@pytest.mark.parametrize("checks", [60, 600])
def test_in_the_summary_table_a_cost_is_the_corrected_share_times_the_stars_beside_it(result, checks):
    table = summary_of(*result, checks).table.filter(pl.col("group").is_null(), pl.col("period").is_null())
    for aspect in ASPECTS:
        share = table.filter(kind="aspect", aspect=aspect)["complaint_share"].item()
        rows = table.filter(kind="impact", aspect=aspect)
        values = dict(rows["measure", "value"].rows())
        assert values["complaint_share"] == share
        assert values["stars_lost"] == pytest.approx(-share * values["stars_per_complaint"], abs=1e-5)
        of_stars = {"rating_of_complaints", "stars_per_complaint"} if checks == 600 else set()
        assert set(rows["corrected"].drop_nulls()) == {"complaint_share", "stars_lost"} | of_stars


def test_labels_without_sentiment_leave_the_costs_as_read(result):
    unsigned = (labels_of(result[0].reviews) > 0) * np.uint8(VERDICTS["neutral"] | UNSIGNED)
    summary = summary_of(*result, 600, unsigned)
    assert summary.impacts == summary_of(*result, 0).impacts
    assert findings(summary)[1].detail.endswith("These figures are as read.")


def test_corrected_losses_of_children_add_up_to_their_parents(result):
    tables, layout = result
    impacts = summary_of(tables, replace(layout, parents={"food": "evening", "music": "evening"}), 600).impacts
    lost = {impact.aspect: impact.stars_lost.value for impact in impacts}
    assert lost["food"] + lost["music"] == pytest.approx(lost["evening"])
    assert lost["food"] > 2 * lost["music"]


def test_the_page_and_the_slides_rank_by_the_corrected_costs_and_mark_what_is_as_read(result, corrected):
    page = render_report(corrected, title="Reviews", warnings=[])
    first = page.split('class="findings"')[1].split("</li>")[1]
    assert "complaints about food" in first
    assert not re.search(r"Read \d", first)  # the reviews that open are not the corrected number
    section = page.split('id="impact"')[1].split("</table>")[0]
    assert re.findall("<bdi>(.*?)</bdi></a>", section) == ["Food", "Delivery", "Music"]
    assert "as read" not in section
    assert "as read" in re.search("<h2>Over time.*</h2>", page)[0]
    few = render_report(summary_of(*result, 60), title="Reviews", warnings=[])
    assert few.split('id="impact"')[1].split("</table>")[0].count("as read") == 6

    slides = Presentation(io.BytesIO(render_slides(corrected, title="Reviews"))).slides
    (shapes,) = (slide.shapes for slide in slides if slide.shapes.title.text == "What to fix first")
    assert list(next(shape for shape in shapes if shape.has_chart).chart.plots[0].categories) == [
        "Food",
        "Delivery",
        "Music",
    ]
    assert any("are corrected by the labels" in shape.text for shape in shapes if shape.has_text_frame)


def test_a_report_without_checks_marks_nothing_as_read(result):
    assert "as read" not in render_report(summary_of(*result, 0), title="Reviews", warnings=[]).split("<script")[0]
