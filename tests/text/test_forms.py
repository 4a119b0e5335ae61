"""Forms within one cell, and garbled letters. All texts are model-written."""

from pathlib import Path

import polars as pl
import pytest

import aspectra
from aspectra.base.tables import Columns
from aspectra.components.segmenter.component import Segmenter
from aspectra.text.forms import heading_sign
from aspectra.text.segments import segment_texts


def read(text):
    segments = segment_texts([text, "Another review."], split="line")
    assert segments.heading[-1] == 0
    return list(zip(segments.heading.tolist(), segments.texts, strict=True))[:-1]


@pytest.mark.parametrize(
    ("sign", "headings"),
    [
        (1, "Pros|Positive_Review|liked|Vorteile|What did you like most?|What went well?|Was hat Ihnen gut gefallen?"),
        (-1, "cons|negativeReview|What didn't you like?|What did you like least?|How could we improve?|Nachteile"),
        (
            0,
            "Pros and cons|What did you like or dislike?|Would you like to add anything?|Pad Pro review",
        ),
        (0, "What did you like, and what could we do better?|How has it improved your work?|Any other comments?"),
    ],
)
def test_a_heading_has_a_sign_only_if_it_asks_for_one_side(sign, headings):
    assert {heading: heading_sign(heading) for heading in headings.split("|")} == dict.fromkeys(
        headings.split("|"), sign
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "<br>"])
@pytest.mark.parametrize(
    "form",
    [
        "Pros: The bed.|Cons: The shower.|Overall fine.",
        "Pro: The bed. Con: The shower.|Overall fine.",
        "PROS|The bed.||CONS||The shower.||Overall fine.",
        "What do you like best?|The bed. Posted through Partnersite.com.|What do you dislike?|"
        "The shower. Posted through Partnersite.com.|Would you come again?|Overall fine.",
    ],
)
def test_headings_within_a_text_give_the_sign_and_are_not_read(form, end):
    assert read(form.replace("|", end)) == [(1, "The bed."), (-1, "The shower."), (0, "Overall fine.")]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_new_paragraph_ends_a_heading_unless_it_goes_on_with_a_list(end):
    text = "Cons:|- noise||- price||We will be back.".replace("|", end)
    assert read(text) == [(-1, "- noise"), (-1, "- price"), (0, "We will be back.")]


@pytest.mark.parametrize(
    "text", ["It has pros and cons: small but cheap", "My Pad Pro: fast", "☐ Towels", "What could we do better?"]
)
def test_the_writers_own_words_are_no_form(text):
    assert read(text) == [(0, text)]


@pytest.mark.parametrize(("ticked", "unticked"), [("☑", "☐"), ("- [x]", "- [ ]"), ("✅", "⬜")])
def test_only_the_ticked_lines_of_a_checklist_are_read(ticked, unticked):
    text = f"---{{ Room }}---\n{unticked} Filthy\n{ticked} Beautiful\n{unticked} Ugly\nGood stay"
    assert [words.strip("- ") for _, words in read(text) if words.strip("- ")] == ["Beautiful", "Good stay"]


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "mac_roman"])
def test_garbled_letters_read_as_they_were_meant_and_offsets_index_the_cell(encoding):
    first, second = (text.encode().decode(encoding) for text in ("The staff weren’t at the café", "Très cher…"))
    segments = segment_texts([f"{first}\n{second}"], split="line")
    assert segments.texts == ["The staff weren't at the café", "Très cher…"]
    assert segments.table()["text"].to_list() == [first, second]


def test_letters_that_only_look_garbled_stay():
    text = "IRMÃ… âgé Ñandú ÅÄÖ ‚Ähnlich"
    assert read(text) == [(0, text)]


def test_each_answer_under_a_heading_in_the_text_counts_as_under_that_column(demo_model):
    texts = ["What do you like best?\nThe breakfast.\nWhat do you dislike?\nThe price.", "Pros: staff\nCons: none"]
    mentions = demo_model.analyze(texts).mentions.filter(pl.col("sentiment") != "neutral")
    assert set(mentions.select("text", "sentiment").rows()) == {
        ("The breakfast.", "positive"),
        ("The price.", "negative"),
        ("staff", "positive"),
    }


def test_a_model_of_format_2_reads_a_form_as_it_did():
    model = aspectra.load(Path(__file__).parents[1] / "fixtures" / "model-v2/encoder")
    segments = model._fitted.pipeline[Segmenter].segment_cells(pl.DataFrame({"t": ["Cons: bed"]}), Columns(text=("t",)))
    assert (segments.texts, segments.heading.tolist()) == (["Cons: bed"], [0])
