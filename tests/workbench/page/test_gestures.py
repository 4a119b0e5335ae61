"""One gesture makes one change, and the page says what happened. All of these share one server and its model."""

import re

import polars as pl
import pytest
from playwright.sync_api import expect

from aspectra.base.aspects import read_aspects
from aspectra.model.labels.files import read_drawn


@pytest.fixture
def visit(page, client):
    def visit(place):
        page.goto(f"{client.address}#{place}")
        return page.locator("#status")

    return visit


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def seeds(client):
    return {one.name: {seed.text for seed in one.seeds} for one in read_aspects(client.folder / "aspects.yaml")}


def steps(client):
    return len(list((client.folder / ".workbench" / "history").glob("0*.json")))


def slow_double_click(page, target, status):
    """The second click comes when the page has already been redrawn."""
    target.click()
    expect(status).to_contain_text("Saved.")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def add_seed(page, status, word):
    page.get_by_label("New seeds").fill(word)
    page.keyboard.press("Enter")
    expect(status).to_contain_text(f"Saved. Added “{word}”")


@pytest.mark.parametrize("target", ["#delete", ".seeds .remove", ".suggested .chip"])
def test_a_double_click_makes_one_change(page, client, visit, target):
    status = visit("aspects?name=room")
    slow_double_click(page, page.locator(target).first, status)
    button(page, "Undo").click()  # it is sent after whatever the second click did
    expect(status).to_contain_text("Undone")
    assert steps(client) == 0
    expect(page.get_by_role("heading", level=1)).to_have_text("room")


def test_undo_by_key_takes_one_step_back_and_redo_brings_it_again(page, client, visit):
    status, before = visit("aspects?name=room"), seeds(client)["room"]
    for word in ("Munich", "Vienna", "Prague"):
        add_seed(page, status, word)
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(status).to_contain_text("Undone: Added “Prague”")
    page.keyboard.press("Control+Shift+z")
    expect(status).to_contain_text("Redone: Added “Prague”")

    page.get_by_role("heading", level=1).click()
    page.keyboard.down("Control")
    for _ in range(5):  # a key that is held
        page.keyboard.down("z")
    page.keyboard.up("z")
    page.keyboard.up("Control")
    expect(status).to_contain_text("Undone")
    button(page, "Redo").click()
    expect(status).to_contain_text("Redone")
    assert seeds(client)["room"] == before | {"Munich", "Vienna", "Prague"}


def test_a_renamed_aspect_stays_open_through_undo_and_redo(page, client, visit):
    status, title = visit("aspects?name=staff"), page.get_by_role("heading", level=1)
    button(page, "Rename").click()
    page.keyboard.type("team")
    page.keyboard.press("Enter")
    expect(title).to_have_text("team")
    for name, expected in (("Undo", "staff"), ("Redo", "team"), ("Undo", "staff")):
        button(page, name).click()
        expect(title).to_have_text(expected)
    add_seed(page, status, "porter2")
    assert "porter2" in seeds(client)["staff"]


def test_a_reason_stays_open_when_it_is_joined_and_a_move_shows_what_went(page, visit):
    visit("reasons?name=The wifi keeps dropping")
    button(page, "Move out").first.click()
    expect(page.locator(".quotes.went li").first).to_be_visible()
    button(page, "Join").click()
    page.locator("dialog select").select_option("The room is noisy")
    page.locator("dialog .primary").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The room is noisy")
    expect(page.locator(".part")).to_contain_text(["The room is noisy", "The wifi keeps dropping"])


def test_the_page_says_saved_only_of_what_was(page, client, visit):
    status = visit("aspects?name=room")
    add_seed(page, status, "Munich")
    page.get_by_label("New seeds").fill("munich")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").first).to_contain_text("already a seed of room")
    expect(status).to_contain_text("was not saved")
    button(page, "Describe").click()
    button(page, "Save").click()
    expect(status).to_contain_text("Nothing changed")


def test_a_description_a_parent_and_a_weight_are_edited_in_the_page(page, client, visit):
    status = visit("aspects?name=room")
    button(page, "Describe").click()
    page.get_by_label("Description").fill("Where guests sleep")
    page.get_by_label("Parent").fill("hotel")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("Part of hotel")
    button(page, "Weight of bed: 1").click()
    page.keyboard.type("0,4")
    page.keyboard.press("Enter")
    expect(status).to_contain_text("the weight 0.4")
    (room,) = [one for one in read_aspects(client.folder / "aspects.yaml") if one.name == "room"]
    assert (room.description, room.parent) == ("Where guests sleep", "hotel")
    assert {seed.text: seed.weight for seed in room.seeds}["bed"] == 0.4


def test_after_a_click_on_undo_or_skip_enter_saves_and_undo_shows_the_same_segment(page, client, visit):
    status, shown = visit("correct"), page.locator(".review strong")
    for _ in range(2):
        text = shown.inner_text()
        page.keyboard.press("0")
        expect(shown).not_to_have_text(text)
    client.settled()  # the model now doubts other segments
    button(page, "Undo").click()
    expect(shown).to_have_text(text)
    page.keyboard.press("Enter")
    expect(status).to_contain_text("Saved. Labelled")
    expect(shown).not_to_have_text(text)

    skipped = shown.inner_text()
    button(page, "Skip").click()
    expect(shown).not_to_have_text(skipped)
    last = shown.inner_text()
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 labels so far")).to_be_visible()
    assert [label.text for label in read_drawn(client.folder / "labels.csv", None)][1:] == [text, last]


def test_a_correction_keeps_its_sentiment_when_its_aspect_is_changed(page, client, visit):
    client.label("correct", client.post("next", kind="correct")[0], [["room", "negative"]])
    visit("labels")
    button(page, "Change").click()
    page.keyboard.press(page.locator("#choose-staff kbd").inner_text())
    page.keyboard.press("Enter")
    expect(page.locator(".rows .tag")).to_have_text("staff: negative")


def test_a_check_gives_each_aspect_of_a_whole_review_its_sentiment_and_can_be_changed(page, client, visit, stays):
    status, review = visit("accuracy"), page.locator(".review")
    text = review.inner_text()
    for aspect, arrow in (("room", "ArrowUp"), ("staff", "ArrowDown")):
        page.keyboard.press(page.locator(f"#choose-{aspect} kbd").inner_text())
        expect(page.locator("#save")).to_be_disabled()
        page.keyboard.press(arrow)
    page.keyboard.press("Enter")
    expect(review).not_to_have_text(text)
    (label,) = read_drawn(client.folder / "checks.csv", None)
    assert (stays["review"][label.row], label.said) == (text, [("room", "positive"), ("staff", "negative")])

    visit("labels?kind=check")
    button(page, "Change").click()
    page.get_by_role("group", name="Sentiment of staff").get_by_role("button", name="neutral").click()
    page.keyboard.press("Enter")
    expect(page.locator(".rows")).to_contain_text("staff: neutral")
    button(page, "Remove").click()
    expect(status).to_contain_text("Removed the label")
    assert not (client.folder / "checks.csv").exists()


def test_filters_outlast_a_reload_and_lead_to_the_whole_review_and_an_export(page, client, visit, stays):
    visit("mentions")
    last, unfiltered = stays.row(-1, named=True), page.locator(".tally b").inner_text()
    page.get_by_label("guest").select_option(last["guest"])
    expect(page.locator(".tally")).to_contain_text("in 1 review")
    page.reload()
    page.locator(".opener").first.click()
    for fact in ("rating", "date", "branch"):
        expect(page.locator("dialog .facts")).to_contain_text(last[fact])
    expect(page.locator("dialog .whole")).to_contain_text(last["review"][-12:])
    button(page, "Close").click()

    button(page, "Export the list").click()
    page.locator("dialog select").last.select_option("csv")
    with page.expect_download() as started:
        button(page, "Export").click()
    assert set(pl.read_csv(started.value.path())["review"]) == {last["review"]}
    page.go_back()
    expect(page.locator(".tally")).to_contain_text(unfiltered)


def test_no_screen_is_wider_than_a_phone(page, visit):
    page.set_viewport_size({"width": 340, "height": 700})
    for tab in ("reviews", "aspects", "mentions", "reasons", "ask", "correct", "accuracy", "labels", "results"):
        visit(tab)
        expect(page.locator(".columns, .quotes, .rows, .labeller, .empty").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, tab


def test_roles_that_are_not_confirmed_outlast_another_screen_and_another_encoding(page, blank):
    blank.upload("avis.csv", "avis,qualité,note\nTrès bon accueil et belle vue,haute,5\n".encode())
    page.goto(blank.address)
    page.get_by_label("Role of qualité").select_option("by")
    page.get_by_label("Role of note").select_option("")
    for tab in ("Results", "Reviews"):
        page.get_by_role("navigation", name="Steps").get_by_role("link", name=tab).click()
    expect(page.get_by_label("Role of qualité")).to_have_value("by")
    page.get_by_text("More settings").click()
    page.get_by_label("Encoding").select_option("cp1251")
    expect(page.get_by_label(re.compile("Role of qualit..$"))).to_have_value("by")
    expect(page.get_by_label("Role of note")).to_have_value("")
