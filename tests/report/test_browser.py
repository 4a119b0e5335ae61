"""The report in a real Chromium."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import replace

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from aspectra.base.tables import Tables
from aspectra.report import page as report_page
from aspectra.report.page import render_report
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise

MARKUP = "</script><img src=missing.png id=injected>\"'{{ 7*7 }}"
LONG_WORD = "w" * 120

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def result(generate):
    aspects = [MARKUP, LONG_WORD, *(f"aspect_{number}" for number in range(8))]
    branches = [MARKUP, LONG_WORD, *(f"Branch {number}" for number in range(9))]
    tables, layout = generate(1500, 0, aspects=aspects, branches=branches, ending=f" 👍🏽 {MARKUP}")
    return tables, replace(layout, parents={"aspect_0": "both", "aspect_1": "both"})


@pytest.fixture(scope="module")
def visit(result, chromium, tmp_path_factory):
    summary = summarise(lambda: [result[0]], result[1], View(compare=(MARKUP, LONG_WORD)))
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(render_report(summary, title=MARKUP + LONG_WORD, warnings=[MARKUP]), encoding="utf-8")

    @contextmanager
    def open_page(width=1100, **options):
        with chromium.new_context(viewport={"width": width, "height": 800}, offline=True, **options) as context:
            page, requests = context.new_page(), []
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: requests.append(error.message))
            page.goto(path.as_uri())
            yield page
            assert requests == [path.as_uri()], "the report must load nothing but itself, and raise nothing"

    return open_page


def test_markup_in_reviews_and_names_stays_text(visit):
    with visit(bypass_csp=True) as page:  # escaping alone must do it
        page.locator("#aspects [data-open]").first.click()
        page.locator("#warnings").evaluate("details => details.open = true")
        assert page.locator("#injected, img").count() == 0
        for place in ("h1", "#warnings", "#aspects", "#groups-1", "#comparison", "#quotes mark", "dialog mark"):
            assert MARKUP in page.locator(place).first.inner_text()


@pytest.mark.parametrize("width", [320, 700])
def test_the_page_never_scrolls_sideways(visit, width):
    with visit(width) as page:
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_cell_of_the_grid_opens_its_whole_reviews_with_the_clause_marked(visit, result):
    tables, _ = result
    with visit() as page:
        grid, aspect, own = page.locator("#groups-1 .grid", has_text="Branch 3"), "Aspect 4", "aspect_4"
        column = grid.locator("thead th").all_inner_texts().index("Branch 3")
        grid.locator("tr", has_text=aspect).locator("td").nth(column).locator("a").first.click()
        reviews = tables.reviews.filter(pl.col(f"sentiment_{own}") == "negative", branch="Branch 3")
        dialog = page.get_by_role("dialog")
        assert dialog.locator("h2").inner_text() == f"Complaints about {aspect.lower()} · branch: Branch 3"
        assert dialog.get_by_role("status").inner_text() == f"{len(reviews)} reviews"

        card = dialog.locator("li").first
        *facts, row = card.locator(".facts span").all_inner_texts()
        review = reviews.filter(row=int(row.removeprefix("row "))).row(0, named=True)
        day = review["parsed_date"]
        assert facts == [f"{review['parsed_rating']:g} of 5", f"{day.day} {day:%b %Y}", "Branch 3"]
        assert card.locator("p").inner_text() == review["review"]
        assert card.locator("mark").inner_text() == tables.mentions.filter(row=review["row"], aspect=own)["text"].item()

        dialog.get_by_role("searchbox").fill("LOVELY")
        assert dialog.locator("li").count() == reviews["review"].str.contains("lovely").sum()
        page.get_by_role("button", name="Close").click()
        assert not dialog.is_visible()


def test_every_figure_opens_as_many_reviews_as_it_counts(visit):
    with visit() as page:
        opened = page.evaluate("""() => {
            load();
            const figures = new Set([...document.querySelectorAll("[data-open]")].map(one => one.dataset.open));
            return [...figures].map(figure => {
                query = Object.fromEntries(new URLSearchParams(figure));
                return [figure, title(), Number(query.n), reviews.filter(isCounted).length];
            });
        }""")
    assert [figure for figure in opened if figure[2] != figure[3] or "undefined" in figure[1]] == []
    for kind in (
        "s=a",
        "s=r",
        "not=",
        "s=w",
        "g=",
        "d=",
        "side=",
        "row=",
        "only=low",
        "only=unexplained",
        "only=leaving",
    ):
        assert any(f"&{kind}" in figure[0] for figure in opened), kind


def test_a_figure_opens_and_closes_by_keyboard(visit):
    with visit() as page:
        figure = page.locator(".problems").get_by_role("button").first
        figure.press("Enter")
        assert page.locator("dialog mark").first.is_visible()
        page.keyboard.press("Escape")
        assert figure.evaluate("figure => figure === document.activeElement")


def test_every_figure_in_a_table_or_a_tile_opens_and_looks_as_if_it_does(visit):
    with visit() as page:
        figures = page.locator("td b, .tiles b, .group b").evaluate_all("""figures => figures
            .filter(figure => /^[−+]?[\\d.]*[1-9]/.test(figure.textContent) && !figure.querySelector("bdi"))
            .map(figure => [figure.closest("section")?.id, figure.textContent, figure.closest("a[data-open]")])
            .map(([id, text, link]) => [id, text, link && getComputedStyle(link).textDecorationLine])""")
    assert {"findings", "impact", "comparison", "reasons", "groups-1"} <= {section for section, _, _ in figures}
    assert [figure for figure in figures if figure[2] != "underline"] == []


def test_on_a_phone_back_closes_the_list_and_stays_on_the_page(visit):
    with visit(360, has_touch=True, is_mobile=True) as page:
        dialog, address = page.locator("dialog"), page.url
        for close in (page.go_back, page.get_by_role("button", name="Close").tap, page.go_back):
            page.locator(".problems").get_by_role("button").first.tap()
            expect(dialog).to_be_visible()
            close()
            expect(dialog).to_be_hidden()
            while page.evaluate("history.state"):
                page.wait_for_timeout(10)
            assert page.url == address
        page.go_back()  # no list is left in the history
        assert page.url == "about:blank"


def test_without_javascript_the_quotes_show_and_nothing_offers_to_open(visit):
    with visit(java_script_enabled=False) as page:
        assert page.locator("#quotes mark").first.is_visible()
        assert not re.search(r"Click any|Read \d|Search|Whole review", page.locator("body").inner_text())


def test_on_a_phone_the_worst_group_comes_first(visit):
    with visit(360) as page:
        scores = [int(one.replace("−", "-")) for one in page.locator(".group > :last-child b").all_inner_texts()]
        assert len(scores) == 11
        assert scores == sorted(scores)
        assert page.locator("#groups-1 thead th").first.inner_text() == page.locator(".group bdi").first.inner_text()


def test_print_keeps_the_figures_within_the_sheet_and_drops_the_menu(visit):
    with visit(672) as page:  # A4 less its margins
        page.emulate_media(media="print")
        assert not page.locator("nav").is_visible()
        assert page.locator("#impact table").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 672


def test_a_busy_first_page_fits_one_sheet(generate, chromium):
    tables, layout = generate(3000, 0, aspects=("delivery_times", "food_and_drinks", "value_for_money", "front_desk"))
    reason = pl.format("Again and again, {} when I come by", "reason")
    tables = replace(tables, mentions=tables.mentions.with_columns(reason=reason))
    layout = replace(layout, columns=replace(layout.columns, guessed=("rating", "date")))
    summary = summarise(lambda: [tables], layout, View(where=("branch!=Station",), compare=("2025-Q1", "2025-Q4")))
    with chromium.new_context(viewport={"width": 672, "height": 800}) as context:  # A4 less its margins
        page = context.new_page()
        page.set_content(render_report(summary, title="Guest reviews of 2025", warnings=["One"]))
        page.emulate_media(media="print")
        assert page.locator(".findings li").count() == 4
        assert page.locator(".problems tbody tr").count() >= 15
        assert page.locator("#front").bounding_box()["height"] <= 942  # US Letter, the shorter sheet, less its margins


def test_a_survey_too_large_for_the_file_says_that_it_shows_a_sample(generate, chromium, monkeypatch):
    """It has a scale of 0 to 10, and its odd rows answer a second question in place of the first."""
    tables, layout = generate(1200, 0, aspects=("food", "staff"), ending=" and so on" * 30)
    columns = replace(layout.columns, text=("review", "Q2"), rating_scale=(0, 10), questions={"Q2": "Anything else?"})
    layout, is_odd = (
        replace(layout, columns=columns, input_columns=(*layout.input_columns, "Q2")),
        pl.col("row") % 2 == 1,
    )
    moved = {"Q2": pl.when(is_odd).then("review"), "review": pl.when(~is_odd).then("review")}
    reviews = tables.reviews.with_columns(pl.col("parsed_rating") * 2, **moved)
    column = pl.when(is_odd).then(pl.lit("Q2")).otherwise("column")
    tables = Tables(tables.mentions.with_columns(column=column), tables.terms.with_columns(column=column), reviews)
    monkeypatch.setattr(report_page, "MOST_BYTES", 500_000)
    html = render_report(summarise(lambda: [tables], layout), title="Survey", warnings=[])
    assert len(html.encode()) < 500_000
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_content(html)
        assert "off the Net Promoter Score" in page.locator("#impact").inner_text()
        page.locator("#columns tr", has_text="Food").locator("td").last.get_by_role("button").first.click()
        assert page.locator("dialog h2").inner_text() == "Mentions of food · Anything else?"
        counted = reviews.filter(is_odd, pl.col("sentiment_food").is_not_null()).height
        status = page.get_by_role("status").inner_text()
        assert re.fullmatch(rf"This file holds a random sample: [1-9]\d+ of these {counted} reviews", status)
