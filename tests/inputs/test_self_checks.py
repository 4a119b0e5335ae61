"""An export is checked against itself: ratings against the text, ids against rows, headers against values."""

import json
import random
import shlex
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from aspectra.base.options import InputOptions
from aspectra.errors import AspectraError
from aspectra.inputs.reviews import Reviews

# Twenty reviews whose ratings average 3.25.
SOUND = pl.read_csv(Path(__file__).parent / "exports" / "group-spelt-in-two-cases.csv").select("review", "rating")
TURNED = SOUND.with_columns(rating=6 - pl.col("rating"))


def mean(read):
    return round(pl.Series(read.ratings).mean(), 2)


def advised(error, flag):
    """The first value that a message gives for a flag."""
    return shlex.split(str(error.value).split(f"{flag} ")[1].split(". ")[0])[0]


@pytest.mark.parametrize(
    ("name", "rows", "average", "scale", "has_nps"),
    [
        ("header-says-1-is-best.csv", 20, 3.25, (1, 5), False),
        ("five-and-ten-point-ratings-mixed.csv", 40, 6.5, (1, 10), False),
        ("scale-in-header-ignored.csv", 20, 4.45, (1, 10), False),
        ("nps-question-without-a-zero.csv", 20, 7.05, (0, 10), True),
        ("nps-shown-for-other-question.csv", 20, 5.95, (0, 10), False),
        ("qualtrics-preview-rows-counted.csv", 15, 3.27, (1, 5), False),
        ("same-review-id-repeated-in-one-file.csv", 20, 3.25, (1, 5), False),
        ("typeform-answers.json", 20, 3.25, (1, 5), False),
    ],
)
def test_an_export_gives_its_true_rows_and_ratings(counted, exports, name, rows, average, scale, has_nps):
    read = counted(exports / name)
    assert (len(read.rows), mean(read), read.columns.rating_scale, read.columns.has_nps) == (
        rows,
        average,
        scale,
        has_nps,
    )
    assert read.texts[0] == SOUND["review"][0]


@pytest.mark.parametrize("others", [{}, {"a.csv": SOUND.with_columns(pl.col("review") + " Yes.").write_csv()}])
def test_ratings_that_run_against_the_text_stop_the_run_and_the_advice_works(counted, others):
    folder = others | {"b.csv": TURNED.write_csv()}
    with pytest.raises(AspectraError, match=r"b\.csv runs against the text") as error:
        counted(folder)
    read = counted(folder, rating_scale=advised(error, "--rating-scale"))
    assert (mean(read), "against" in read.warnings) == (3.25, False)


def test_the_account_names_the_column_that_showed_repeats(counted, exports):
    account = counted(exports / "same-review-id-repeated-in-one-file.csv").account
    assert "'reviewId' as the key to repeats" in account.lines[-1]


def test_an_export_that_was_pasted_twice_into_one_file_is_noticed(counted):
    dated = SOUND.with_columns(date=pl.lit("2025-01-03"))
    assert "equal another in every column" in counted(pl.concat([dated, dated])).warnings
    assert not counted(pl.concat([dated, dated.with_columns(date=pl.lit("2025-01-04"))])).warnings


def test_a_question_that_may_be_the_rating_is_named_and_not_taken(counted, caplog):
    caplog.set_level("INFO", "aspectra")
    assert counted(SOUND.rename({"rating": "How would you rate your stay?"})).columns.rating is None
    assert "If 'How would you rate your stay?' is the overall rating" in caplog.text


def test_a_scale_that_the_user_names_is_kept_with_a_warning(counted):
    read = counted(TURNED, rating_scale="1-5")
    assert (mean(read), "runs against the text" in read.warnings) == (2.75, True)


def test_one_group_whose_ratings_are_turned_is_named(counted):
    table = pl.concat([SOUND.with_columns(via=pl.lit("web")), TURNED.with_columns(via=pl.lit("paper"))])
    with pytest.raises(AspectraError, match="'via' is 'paper'"):
        counted(table)
    assert mean(counted(table, where="via=paper", rating_scale="5-1")) == 3.25


@pytest.mark.parametrize("seed", range(5))
def test_ratings_that_say_nothing_of_the_text_stop_no_run(counted, seed):
    shuffled = SOUND.with_columns(pl.col("rating").shuffle(seed), shop=pl.Series(["a", "b"] * 10))
    assert mean(counted(shuffled)) == 3.25


def test_a_group_without_high_ratings_keeps_its_scale_if_its_texts_are_as_bad(counted):
    table = pl.concat([SOUND] * 3).with_columns(rating=2 * pl.col("rating"))
    read = counted(table.with_columns(branch=pl.col("rating") > 5).sample(fraction=1, shuffle=True, seed=0))
    assert (mean(read), read.warnings) == (6.5, "")


@pytest.mark.parametrize(
    ("title", "scale", "first"),
    [
        ("Rating (0-10)", (0, 10), 5),
        ("Score /10", (1, 10), 5),
        ("On a scale of 1 to 7, how would you rate your experience?", (1, 7), 5),
        ("Rating (1 = poor, 10 = excellent)", (1, 10), 5),
        ("Rating 2024-2025", (1, 5), 5),
        ("Rating (out of 3)", (1, 5), 5),
        ("How likely are you to recommend us?", (1, 5), 5),
    ],
)
def test_a_scale_in_the_header_is_used_if_the_values_fit_it(counted, title, scale, first):
    read = counted(SOUND.rename({"rating": title}))
    assert (read.columns.rating_scale, read.ratings[0]) == (scale, first)


@pytest.mark.parametrize("title", ["Rating (1=best, 5=worst)", "Bewertung (1 = sehr gut, 5 = mangelhaft)"])
def test_a_header_that_calls_1_the_best_turns_the_ratings_round(counted, title):
    assert mean(counted(TURNED.rename({"rating": title}))) == 3.25


def test_the_nps_is_for_recommendations_and_for_whoever_asks(counted, exports, fast_model):
    table = pl.read_csv(exports / "nps-question-without-a-zero.csv", new_columns=["Q2", "Q1"])
    other = exports / "nps-shown-for-other-question.csv"

    def nps(reviews, **options):
        return fast_model.analyze(reviews, **options).summary["nps"].drop_nulls().to_list()

    assert nps(table.with_columns(Q1_NPS_GROUP=pl.col("Q1").clip(7, 9) - 6)) == [pytest.approx(10)]
    assert (nps(other), nps(other, rating_scale="nps")) == ([], [pytest.approx(-20)])


def test_a_group_that_is_spelt_in_two_ways_is_one(fast_model, exports):
    summary = fast_model.analyze(exports / "group-spelt-in-two-cases.csv", by="branch").summary
    assert set(summary["group"].drop_nulls()) == {"Harbour", "Zoë"}


def test_guessed_pros_and_cons_count_as_named_ones(fast_model, exports):
    path = exports / "guessed-pros-cons.csv"
    assert fast_model.analyze(path).mentions.equals(fast_model.analyze(path, pros="pros", cons="cons").mentions)


def test_the_firms_rows_stop_the_run_and_the_advice_works(counted, exports):
    agents = {"sender": ["end-user", "agent"] * 10, "message": SOUND["review"]}
    replies = pl.read_csv(exports / "company-replies-in-text-column.csv")
    unrated = replies.select("review", rating=pl.when(author_type="customer").then(1))
    for table, rows in ((replies, 8), (unrated, 8), (agents, 10)):
        with pytest.raises(AspectraError, match="firm's own messages") as error:
            counted(table)
        assert len(counted(table, where=advised(error, "--where")).rows) == rows
    assert len(counted(replies, where="author_type!=nobody").rows) == 16
    assert "50% of the rows read like the firm's" in counted(replies.select("review")).warnings


def test_owners_who_write_reviews_are_no_firm(counted):
    assert len(counted({"role": ["owner", "customer"] * 10, "review": SOUND["review"]}).rows) == 20
    assert len(counted({"author": ["Store manager", "Customer host"] * 10, "review": SOUND["review"]}).rows) == 20


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        (["q1>=5"], [5, 7, 10, 15, 19]),
        (["Q1=1", "Q1=3", "RecordedDate>=2025-03"], [16, 18]),
        (["Overall, how satisfied were you with your stay?=4"], [13, 17]),
        (["status=survey preview"], [0, 1, 2, 3]),
    ],
)
def test_where_leaves_rows_out_of_the_count_and_of_the_sample(exports, where, rows):
    reviews = Reviews.open(exports / "qualtrics-preview-rows-counted.csv", InputOptions(where=where))
    found = reviews.profile(counting=True, sample_rows=len(rows))
    assert sorted(found.sample_places["row"]) == sorted({*range(20)} - {*found.left_out}) == rows
    assert (found.account.rows, found.account.counted) == (20, len(rows))


@pytest.mark.parametrize(
    ("where", "message"), [("ratng<3", "Did you mean 'rating'"), ("rating>5", "only rows"), ("intents=x", "report")]
)
def test_a_condition_that_cannot_work_is_refused(counted, where, message):
    with pytest.raises(AspectraError, match=message):
        counted(SOUND, where=where)


def test_where_keeps_the_numbers_of_the_rows_and_the_account_is_stored(fast_model, exports, tmp_path):
    result = fast_model.analyze(exports / "qualtrics-preview-rows-counted.csv", where="Q1=5")
    result.save(tmp_path)
    assert result.reviews["row"].to_list() == [5, 7, 10, 15, 19]
    left_out = {"marked as previews, tests or spam": 5, "not meeting 'Q1=5'": 10}
    assert json.loads((tmp_path / "run.json").read_bytes())["account"]["left_out"] == left_out


def test_an_id_names_one_review_unless_its_rows_differ(counted, exports):
    assert len(counted(exports / "same-review-id-repeated-in-one-file.csv", id="reviewId").rows) == 20
    messages = {"ticket_id": [n // 2 for n in range(22)], "text": [*SOUND["review"], "Thanks", "Thanks"]}
    assert len(counted(messages).rows) == 22


def test_an_overlap_counts_once_after_excel_has_saved_one_export(counted):
    rows = [(text, 14 + number, number + 1) for number, text in enumerate(SOUND["review"].str.replace(",", ""))]
    first = [f"{text},true,2025-05-{min(day, 31)} 13:19:{second:02}" for text, day, second in rows[:15]]
    second = [f"{text},TRUE,5/{min(day, 31)}/2025 13:19" for text, day, _ in rows[5:]]
    read = counted(
        {name: "\n".join(["review,ok,date", *lines]) for name, lines in (("a.csv", first), ("b.csv", second))}
    )
    assert read.account.lines[:3] == [
        "Rows: 30 read, 20 counted.",
        "Left out: 10 repeating another.",
        "New rows: 15 in a.csv, 5 in b.csv.",
    ]


def test_a_quote_that_swallows_rows_is_refused_but_a_review_of_several_lines_is_not(counted, exports):
    with pytest.raises(AspectraError, match=r"line 5: .* until line 11"):
        counted(exports / "csv-unclosed-quote-swallows-rows.csv")
    with pytest.raises(AspectraError, match="line 2: "):
        counted({"a.csv": 'id,text,rating\n1,"Good,5\n2,Only 19",3\n3,Fine,4'})
    chance, words = random.Random(0), ["good", "cheap,", "slow,cold", "\n", "\n", "paid 1,500", "5"]
    texts = [" ".join(["So", *chance.choices(words, k=8), "then"]) for _ in range(300)]
    assert counted({"a.csv": pl.DataFrame({"text": texts, "n": range(300)}).write_csv()}).texts == texts


def test_a_merged_label_stands_in_each_of_its_rows_and_a_merged_review_once(counted, exports, tmp_path):
    assert counted(exports / "merged-group-cells.xlsx").cells["branch"].value_counts()["count"].to_list() == [10, 10]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["shop", "review", "item"])
        sheet.merge_range("B4:B5", "North")
        sheet.merge_range("C4:C5", SOUND["review"][0])
        sheet.write_column("D4", ["bed", "lamp"])
    assert counted(tmp_path / "a.xlsx").cells.rows() == [("North", SOUND["review"][0], "bed"), ("North", None, "lamp")]


def test_hidden_rows_are_read_and_said_to_be_hidden_in_one_parse(counted, exports, monkeypatch):
    opened = []
    spy = type("Spy", (), {"from_path": lambda path: opened.append(path) or CalamineWorkbook.from_path(path)})
    monkeypatch.setattr("aspectra.inputs.workbook.CalamineWorkbook", spy)
    monkeypatch.setattr("aspectra.inputs.source._KEPT_BYTES", 0)
    read = counted(exports / "rows-hidden-by-a-filter.xlsx")
    assert (len(read.rows), "10 rows are hidden" in read.warnings, len(opened)) == (20, True, 1)


def test_a_page_of_a_feed_may_hold_one_review_or_none(counted, exports):
    feed = json.loads((exports / "appstore-rss-feed.json").read_bytes())["feed"]
    entry, about = feed.pop("entry")[0], {"title": {"label": "Customer reviews"}, "updated": {"label": "2026-01-01"}}
    pages = {
        "1.json": {"feed": about | {"entry": entry}},
        "2.json": {"feed": about},
        "3.json": {"data": [], "next": "x"},
    }
    read = counted({name: json.dumps(page) for name, page in pages.items()})
    assert (read.texts, read.dates) == ([entry["content"]["label"]], ["2025-01-03"])


def test_answers_that_name_their_questions_become_columns(counted):
    asked = ["Overall, how satisfied are you?", "What went wrong?"]
    records = [
        {
            "answers": [
                {"question": question, "answer": answer} for question, answer in zip(asked, row[::-1], strict=True)
            ]
        }
        for row in SOUND.rows()
    ]
    read = counted({"a.json": json.dumps(records)})
    assert (read.columns.cons, mean(read)) == ((asked[1],), 3.25)
