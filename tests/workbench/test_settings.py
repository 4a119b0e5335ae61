"""What the first look offers, and that a run reads the file as the user confirmed it."""

from pathlib import Path

import pytest

from aspectra.workbench.project import Project
from aspectra.workbench.settings import Settings, first_look
from aspectra.workbench.wording import in_page_words

GERMAN = "Nr;Kommentar;Sterne\n1;Das Zimmer war nicht sauber und es ist zu laut;2\n2;Wir sind froh mit dem Hotel;5\n"
ENGLISH = "Nr;Kommentar;Sterne\n1;The room was not clean and it is too loud;2\n2;We are very glad that we came;5\n"


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def test_the_first_look_guesses_the_roles_unless_earlier_ones_suit(tmp_path):
    path = written(tmp_path, "kunden.csv", GERMAN)
    seen = first_look([path], Settings(text=("review",)))
    assert seen["columns"][2]["cells"] == ["2", "5"]
    assert (seen["settings"]["text"], seen["settings"]["rating"], seen["language"]) == (("Kommentar",), "Sterne", "de")
    assert first_look([path], Settings(text=("Nr",)))["settings"] == Settings(text=("Nr",)).model_dump()


def test_a_second_file_keeps_the_roles_but_not_the_language(tmp_path):
    project = Project(tmp_path / "project")
    project.copy_reviews(written(tmp_path, "kunden.csv", GERMAN))
    project.confirm(Settings(text=("Kommentar",), by=("Nr",), language="de"))
    project.copy_reviews(written(tmp_path, "guests.csv", ENGLISH))
    seen = first_look(project.read().paths, project.read().record.settings)
    assert (seen["settings"]["by"], seen["settings"]["language"], seen["language"]) == (("Nr",), "auto", "en")


def test_pros_and_cons_in_excel_s_unicode_text_are_offered_as_such(tmp_path):
    text = "Pros\tCons\tStars\r\nThe pay is good\tThe hours are long\t3\r\nVery kind people\tNo way up\t4\r\n"
    offered = first_look([written(tmp_path, "jobs.txt", text, "utf-16")], Settings())["settings"]
    assert [offered[role] for role in ("text", "pros", "cons", "rating")] == [(), ("Pros",), ("Cons",), "Stars"]


def test_a_rating_and_a_date_that_are_not_used_are_not_guessed(demo_file):
    columns = Settings(text=("review",), rating_scale="1-5").open([demo_file]).profile().columns
    assert (columns.rating, columns.date) == (None, None)


def test_a_bad_byte_past_the_first_look_is_named_at_confirming_and_can_be_replaced(blank):
    rows = b"".join(b"Review number %d was a good one\n" % number for number in range(1_500))
    blank.upload("long.csv", b"review\n" + rows + b"The caf\xe9 was shut\n")
    cause = blank.post("settings", 400, text=["review"])["detail"]
    assert "1,502" in cause.replace("1502", "1,502") and "--" not in cause
    assert blank.post("settings", text=["review"], replace_bad_bytes=True)["state"]["reviews"]["confirmed"]


def test_each_export_has_its_own_encoding_and_the_account_says_what_was_new(blank):
    blank.upload("march.csv", "id,review\nf3a9c1e7d5b2,The café was shut\n".encode("cp1252"))
    blank.post("settings", text=["review"], id="id", encoding="cp1252", replace_bad_bytes=True)
    blank.upload("april.csv", "id,review\nf3a9c1e7d5b2,The café was shut\n2,Ça va no crêpes\n".encode(), "upload/later")
    may = "id,review\n3,Зал был пуст\n".encode("cp1251")
    assert "encoding" in blank.upload("may.csv", may, "upload/later")["detail"]
    blank.http.post("/api/upload/later", params={"name": "may.csv", "encoding": "cp1251"}, content=may)
    texts = [text for batch in Project(blank.folder).read().open().source.batches() for text in batch.cells["review"]]
    assert texts == ["The café was shut", "The café was shut", "Ça va no crêpes", "Зал был пуст"]
    assert blank.get("account")[0] == "Rows: 4 read, 3 counted."


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/p/reviews/a.csv is odd. --date-order names the order.", "a.csv is odd. “Dates” names the order."),
        ("It is slow. Give --engine fast. Or wait.", "It is slow. Or wait."),
        ("It is slow (--engine names another).", "It is slow."),
        ("It is gone. Connect, or name one with --encoder. Then wait.", "It is gone. Connect. Then wait."),
        ("Few were drawn. Run `aspectra evaluate` for more.", "Few were drawn."),
        ("--rating names no column '--x'.", "The role “Rating” names no column '--x'."),
    ],
)
def test_messages_name_only_what_the_page_has(message, shown):
    assert in_page_words(message, Path("/p")) == shown
