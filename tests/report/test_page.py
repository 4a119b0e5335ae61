import io
import re
import zipfile
from dataclasses import replace
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base.tables import Tables
from aspectra.report.findings import findings
from aspectra.report.page import render_report
from aspectra.report.slides import render_slides
from aspectra.report.statistics.quotes import Quote
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise
from aspectra.report.wording import excerpt, percent, signed


def page_of(tables, layout, warnings=(), **view):
    return render_report(summarise(lambda: [tables], layout, View(**view)), title="Reviews", warnings=warnings)


def words_of(page):
    return " ".join(re.sub(r"<[^>]+>", "", page.split("</head>")[1].split("<dialog")[0]).split())


def test_the_findings_name_the_planted_effects(generate):
    tables, layout = generate(8000, 0)
    headlines = [finding.headline for finding in findings(summarise(lambda: [tables], layout))]
    assert headlines[1] == "What to fix first: complaints about food, in 10% of reviews"
    assert "Mentions of “delivery 1 is dreadful” rose from 1 Jul 2025 on" in headlines
    assert "Airport draws more complaints about staff than the rest" in headlines


def test_no_single_aspect_is_named_the_worst_among_those_that_are_level(generate):
    tables, layout = generate(2000, 0, aspects=("delivery", "food", "staff"))
    unrated = replace(layout, columns=replace(layout.columns, rating_scale=None))
    _, first, *others = findings(summarise(lambda: [tables], unrated))
    assert re.match(r"The most complaints are about delivery.* and ", first.headline)
    assert "too close to rank" in first.detail
    assert not any("praise" in one.headline for one in others)


def test_a_comparison_opens_the_report_and_names_the_aspect_behind_it(generate):
    tables, layout = generate(30_000, 0)
    first = findings(summarise(lambda: [tables], layout, View(compare=("2025-Q1", "2025-Q4"))))[0]
    assert re.fullmatch(r"The rating fell from \d\.\d\d in Q1 2025 to \d\.\d\d in Q4 2025", first.headline)
    assert "goes with delivery" in first.detail


def test_only_the_analysts_copy_has_warnings_guesses_and_commands(generate):
    tables, layout = generate(200, 0)
    layout = replace(layout, columns=replace(layout.columns, guessed=("rating", "date")))
    summary = summarise(lambda: [tables], layout, View(where=("branch=Airport",), since="2025-02"))
    own, sent = (
        words_of(render_report(summary, title="", warnings=["3 dates were unreadable"], to_send=to_send))
        for to_send in (False, True)
    )
    for note in ("3 dates were unreadable", "(guessed)", "--reasons", "seed word", "takes labels for 20"):
        assert (note in own, note in sent) == (True, False), note
    for words in (own, sent):
        assert "branch=Airport, from 2025-02" in words
        assert "The problems are a draft" in words
        assert "no figure is checked" in words


@pytest.mark.parametrize(
    ("source", "words"), [("list", "from a written list."), ("teacher", "a language model taught")]
)
def test_the_page_says_where_the_problems_come_from(generate, source, words):
    tables, layout = generate(200, 0)
    page = words_of(page_of(tables, replace(layout, reasons_source=source)))
    assert words in page
    assert not re.search("draft|--reasons", page)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(
    reviews=st.sampled_from([1, 3, 30, 300]),
    aspects=st.sampled_from([("food",), ("food", "staff", "view")]),
    mention_share=st.sampled_from([0, 0.05, 1]),
    missing=st.sets(st.sampled_from(["parsed_rating", "parsed_date", "branch"])),
    parents=st.sampled_from([{}, {"food": "visit"}, {"food": "staff"}, {"food": "visit", "staff": "visit"}]),
    compare=st.booleans(),
)
def test_any_small_or_patchy_result_gives_a_page_with_working_links(
    generate, reviews, aspects, mention_share, missing, parents, compare
):
    tables, layout = generate(reviews, reviews, aspects=aspects, mention_share=mention_share)
    blanked = tables.reviews.with_columns(pl.lit(None, tables.reviews[name].dtype).alias(name) for name in missing)
    sides = tuple(blanked["branch"].drop_nulls().unique().sort()[:2])
    view = {"compare": sides} if compare and len(sides) == 2 else {}
    summary = summarise(lambda: [replace(tables, reviews=blanked)], replace(layout, parents=parents), View(**view))
    page = render_report(summary, title="Reviews", warnings=[])
    assert render_slides(summary, title="Reviews").startswith(b"PK")
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(re.findall(r' id="([^"]*)"', page))
    assert not re.search(r"\b(nan|None|inf)\b", page)


def test_a_result_without_reviews_says_so(generate):
    tables, layout = generate(1, 0)
    assert "nothing to conclude" in page_of(
        Tables(*(table.clear() for table in (tables.mentions, tables.terms, tables.reviews))), layout
    )


def test_sixty_aspects_and_hundreds_of_groups_stay_under_five_megabytes(generate):
    aspects, branches = [f"aspect{n:02}" for n in range(60)], [f"Branch {n}" for n in range(600)]
    tables, layout = generate(4000, 0, aspects=aspects, branches=branches, mention_share=0.1, ending=" and so on" * 20)
    page = page_of(tables, layout, period="day", compare=("2025-01", "2025-12"))
    assert "500 largest of" in page
    assert "a random sample" in words_of(page)
    assert 4e6 < len(page.encode()) < 5e6


def test_a_slice_is_named_in_the_title_and_in_each_finding(generate):
    tables, layout = generate(3000, 0)
    summary = summarise(lambda: [tables], layout, View(where=("stars=1",)))
    page = render_report(summary, title="Reviews", warnings=[])
    assert "<title>Reviews: stars=1</title>" in page
    assert {"stars=1" in finding.headline for finding in findings(summary)} == {True}
    assert not re.search("of all reviews|What to fix first|1\\.00", words_of(page))


def test_a_comparison_of_ratings_opens_with_the_widest_gap_and_not_with_the_ratings(generate):
    tables, layout = generate(6000, 0)
    first = findings(summarise(lambda: [tables], layout, View(by=("stars",), compare=("5.0", "1.0"))))[0]
    assert first.headline == "stars=1.0 has more complaints about food than stars=5.0"


def test_a_finding_and_the_table_below_it_give_the_same_figure(generate):
    tables, layout = generate(3000, 0)
    patchy = tables.reviews.with_columns(parsed_rating=pl.when(pl.col("score_food") > -1).then("parsed_rating"))
    share = percent((tables.reviews["sentiment_food"] == "negative").sum() / 3000)
    words = words_of(page_of(replace(tables, reviews=patchy), layout))
    assert re.search(f"complaints about food[a-z, ]* in {share}", words)
    assert re.search(rf"Food [\d,]+ reviews \S+ \S+ {share} ", words)


def test_the_first_page_names_five_problems_and_says_that_the_reading_is_unchecked(generate):
    tables, layout = generate(3000, 0)
    first_page = page_of(tables, layout).split("<nav")[0]
    told = tables.mentions.filter(sentiment="negative").drop_nulls("reason").group_by("reason").agg(pl.n_unique("row"))
    for reason, reviews in told.top_k(5, by="row").rows():
        assert re.search(rf"{reason} ?[\d.]+% \(\S+\) {reviews} reviews", words_of(first_page), re.IGNORECASE)
    assert "are not corrected" in first_page


def test_nothing_that_is_sent_on_holds_an_address_or_a_long_number(generate):
    private = ("jill@example.org", "4111 1111 1111 1111", "+44 20 7946 0958")
    tables, layout = generate(300, 0, branches=private[1:], ending=f" says {' or '.join(private)}")
    tables = replace(tables, mentions=tables.mentions.with_columns(pl.col("reason") + f" {private[0]}"))
    summary = summarise(lambda: [tables], layout, View(compare=private[1:]))
    slides = zipfile.ZipFile(io.BytesIO(render_slides(summary, title="Reviews")))
    sent = [render_report(summary, title="Reviews", warnings=private), summary.table.write_csv()]
    sent += [slides.read(name).decode() for name in slides.namelist() if name.endswith(".xml")]
    assert "says [e-mail] or [number] or [number]" in sent[0]
    assert not re.search("jill|4111 |7946 ", "".join(sent))
    assert summary.table.filter(kind="all", by="branch")["group"].n_unique() == 2


def test_without_quotes_no_review_is_in_the_page(generate):
    tables, layout = generate(300, 0, ending=" by my word")
    assert "by my word" in page_of(tables, layout)
    page = render_report(summarise(lambda: [tables], layout, no_quotes=True), title="Reviews", warnings=[])
    assert not re.search("by my word|<script|data-open=", page)


def test_unread_reviews_are_in_no_base_and_their_number_is_stated(generate):
    tables, layout = generate(300, 0)
    is_read = pl.col("row") >= 40
    marked = tables.reviews.with_columns(unread=pl.when(~is_read).then(pl.lit("fi")))
    summary = summarise(lambda: [Tables(tables.mentions.filter(is_read), tables.terms.filter(is_read), marked)], layout)
    without = summarise(
        lambda: [Tables(*(table.filter(is_read) for table in (tables.mentions, tables.terms, tables.reviews)))], layout
    )
    assert summary.table.filter(pl.col("kind") != "left_out").equals(without.table)
    assert "40 reviews in a language that the model cannot read" in render_report(summary, title="", warnings=[])


def test_an_excerpt_is_cut_at_whole_words_and_reads_as_its_writer_saw_it():
    quote = Quote(
        0, "ing was late<br />and ", "fish &amp; chips <b>", " were co", True, True, "negative", 1, date.min, None
    )
    assert excerpt(quote) == ("… was late and ", "fish & chips <b>", " were\u00a0…")


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.0001, "<0.1%"), (0.014, "1.4%"), (0.0999, "10%"), (0.998, ">99%"), (1, "100%")]
)
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert percent(share) == text


def test_a_number_that_rounds_to_zero_has_no_sign():
    assert [signed(value) for value in (-0.001, -0.25, 0.25)] == ["0.00", "−0.25", "+0.25"]
