"""The reasons file: as people type it, as chat models write it, and after edits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra import AspectraError
from aspectra.base.aspects import Seed, parse_aspects
from aspectra.base.reason_edits import edited, split
from aspectra.base.reasons import Reason, parse_reasons, read_reasons, reasons_to_mapping
from aspectra.base.reasons_writer import reasons_text

FILE = """\
Premiums rise at renewal:
  seeds: [raised, renewal]
  examples: [It went up by 40%., Why so much more?]
  exclude: [deductible]
  aspect: price
The app crashes:
"""
REASONS = (
    Reason(
        "Premiums rise at renewal",
        (Seed("raised"), Seed("renewal")),
        ("It went up by 40%.", "Why so much more?"),
        ("deductible",),
        "price",
    ),
    Reason("The app crashes"),
)
BOTH = "aspects:\n  price: [price, cost]\nreasons:\n" + "".join(f"  {line}\n" for line in FILE.splitlines())
AS_JSON = {"aspects": [{"name": "price", "seeds": ["price", "cost"]}]} | {
    "reasons": [{"statement": statement, **entry} for statement, entry in reasons_to_mapping(REASONS).items()]
}
REPLIES = {
    "fenced": f"Sure! Here are the aspects: I hope they help.\n\n```yaml\n{BOTH}```\n\nNote: tell me if you need more.",
    "copied from the page": f"Here is the list:\n\nyaml\n{BOTH}\nWant more? Just ask: I can add some.\n- one\n",
    "two blocks": f"**Aspects**\n```yaml\nprice: [price, cost]\n```\n**Reasons**\n```\n{FILE}```\n",
    "JSON": f"Certainly:\n{json.dumps(AS_JSON, indent=2)}\nDone: enjoy.",
    "JSON on a line": json.dumps(AS_JSON),
    "an open fence, from Windows": f"```yaml\n{BOTH}".replace("\n", "\r\n"),
}


def test_a_file_is_read_whatever_its_order():
    assert parse_reasons(FILE) == REASONS
    assert parse_reasons("The app crashes:\n" + FILE.removesuffix("The app crashes:\n")) == REASONS


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_a_reply_gives_its_reasons_and_its_aspects(reply):
    assert parse_reasons(reply) == REASONS
    assert [aspect.name for aspect in parse_aspects(reply)] == ["price"]


@pytest.mark.parametrize("text", ["Cold eggs\nNo towels", "- Cold eggs\n- No towels:", "1. Cold eggs\n2) No towels"])
def test_bare_statements_may_stand_one_a_line(text):
    assert parse_reasons(text) == (Reason("Cold eggs"), Reason("No towels"))


def test_an_aspect_may_be_called_reasons():
    assert len(parse_aspects("reasons:\n  - because\nprice: [cost]\naspects: [angle]\n")) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Cold eggs:\nNo towels:\n  sedes: [towel]", "line 3.*Did you mean `seeds`"),
        ("Cold eggs:\n  kind: moan", "line 2.*complaint, praise, request"),
        ("Cold eggs:\n  hidden: perhaps", "line 2.*true or false"),
        ("Cold eggs:\ncold  EGGS.:", "line 2.*differ only in case"),
        ("Cold eggs:\nSlow; rude:", "line 2.*holds a `;`"),
        ("Hello\n```\nCold eggs:\n  seeds: [cold\n```", "line 4.*not valid YAML.*The app crashes at login"),
        ("Cold eggs:\nNone:", "line 2.*states nothing"),
        ("text,rating\nCold eggs,2\n", "looks like a table"),
        ("".join(f"Problem {number}:\n" for number in range(301)), "301 reasons, and the limit is 300"),
    ],
)
def test_a_bad_file_names_its_line_and_the_fix(text, message):
    with pytest.raises(AspectraError, match=message):
        parse_reasons(text)


WORDS = st.text("abÄ語 ,，:#'\"-?[`{|~7", min_size=1, max_size=40).map(lambda text: " ".join(f"{text}x".split()))
ENTRIES = st.fixed_dictionaries(
    {"seeds": st.lists(WORDS, max_size=3), "examples": st.lists(WORDS, max_size=3), "hidden": st.booleans()}
)


@given(st.dictionaries(WORDS, ENTRIES, max_size=3))
def test_what_is_written_reads_back(mapping):
    reasons = read_reasons(mapping)
    assert parse_reasons(reasons_text(reasons, "A draft:\nread it")) == reasons


def test_renaming_and_joining_keep_what_is_looked_for_and_splitting_undoes_them():
    joined = edited(REASONS, {"premiums rise at renewal": "Trouble", "The app crashes": "trouble"})
    assert [(reason.statement, reason.aspect) for reason in joined] == [("Trouble", "price")]
    assert [(part.statement, part.seeds) for part in joined[0].parts()] == [(r.statement, r.seeds) for r in REASONS]
    assert parse_reasons(reasons_text(joined)) == joined
    assert split(joined, "Trouble")[0] == REASONS[0]
    assert edited(edited(REASONS, {"The app crashes": "Bugs"}), {"Bugs": "The app crashes"}) == REASONS


def test_praise_is_not_joined_to_a_complaint():
    with pytest.raises(AspectraError, match="both praise and a complaint"):
        edited([Reason("Cold eggs"), Reason("Kind staff", kind="praise")], {"Kind staff": "Cold eggs"})


def test_json_may_spell_an_emoji_as_two_escapes():
    assert parse_reasons(json.dumps({"Cold eggs": ["🥶"]})) == (Reason("Cold eggs", (Seed("🥶"),)),)
