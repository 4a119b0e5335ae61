"""Edits of an aspects or reasons file change only their own lines."""

import codecs
from dataclasses import replace

import pytest
import yaml
from hypothesis import Phase, given, reject, settings
from hypothesis import strategies as st

from aspectra import AspectraError
from aspectra.base.aspects import Seed, parse_aspects, read_aspects
from aspectra.base.aspects_writer import commented_yaml, revised
from aspectra.base.reason_edits import edited
from aspectra.base.reasons import Reason, parse_reasons, read_reasons
from aspectra.base.reasons_writer import revised_reasons

TYPED = """\
# Our topics. Ask Dana before you change them.

wifi:    [wifi,   internet]     # lined up by hand
staff: [rude, 'front desk', no, 007]  # people
price: cheap, expensive

# Only the bedroom.
room:
    Seeds:
        - pillow  # since May
        # from the survey
        - bed: 0.5
        - view
    description: Where guests sleep

# Breakfast too.
food:
  seeds: {toast: 2, egg*: 0.4}
bar:
- beer
- wine
# The end.
"""


def changed(text, name, renamed=None, **fields):
    aspects = [replace(one, **fields) if one.name == name else one for one in parse_aspects(text)]
    return revised(text.encode(), aspects, renamed or {}).decode()


def with_seeds(text, name, **weights):
    """A weight of 0 removes the seed."""
    (aspect,) = [one for one in parse_aspects(text) if one.name == name]
    weights = {seed.text: seed.weight for seed in aspect.seeds} | weights
    return changed(text, name, seeds=tuple(sorted(Seed(*pair) for pair in weights.items() if pair[1])))


@pytest.mark.parametrize(
    ("name", "weights", "old", "new"),
    [
        ("staff", {"kind": 1}, "007]  # people", "007, kind]  # people"),
        ("staff", {"rude": 0}, "[rude, 'front desk', no, 007]  #", "['front desk', no, 007]  #"),
        ("price", {"cost": 1}, "expensive\n", "expensive, cost\n"),
        ("price", {"cheap": 2}, "cheap, expensive", "[cheap: 2, expensive]"),
        ("room", {"shower": 1}, "- view\n", "- view\n        - shower\n"),
        ("room", {"bed": 0.25}, "bed: 0.5", "bed: 0.25"),
        ("room", {"view": 0}, "        - view\n", ""),
        ("food", {"jam": 1}, "0.4}", "0.4, jam: 1}"),
        ("bar", {"gin": 1}, "- wine\n", "- wine\n- gin\n"),
    ],
)
def test_a_seed_edit_changes_one_line(name, weights, old, new):
    assert with_seeds(TYPED, name, **weights) == TYPED.replace(old, new)


def test_a_comment_on_its_own_line_outlives_the_seed_above_it():
    text = with_seeds(TYPED, "room", pillow=0)
    assert "# from the survey" in text and "pillow" not in text


def test_a_renamed_aspect_keeps_its_place_and_its_comments():
    aspects = [replace(one, name="crew?") if one.name == "staff" else one for one in parse_aspects(TYPED)]
    expected = TYPED.replace("staff:", '"crew?":')
    assert revised(TYPED.encode(), aspects, {"staff": "crew?"}).decode() == expected


def test_a_short_entry_grows_a_description_and_loses_it_again():
    text = changed(TYPED, "bar", description="Drinks", parent="food")
    assert text == TYPED.replace(
        "- beer\n- wine\n", "  seeds:\n  - beer\n  - wine\n  description: Drinks\n  parent: food\n"
    )
    assert changed(TYPED, "room", description="") == TYPED.replace("    description: Where guests sleep\n", "")


def test_a_deleted_aspect_takes_its_own_comment_and_a_merged_one_hands_it_on():
    others = [one for one in parse_aspects(TYPED) if one.name != "room"]
    start, end = TYPED.index("\n# Only the bedroom"), TYPED.index("\n# Breakfast")
    assert revised(TYPED.encode(), others, {}).decode() == TYPED[:start] + TYPED[end:]
    merged = revised(TYPED.encode(), others, {"room": "food"}).decode()
    assert "# Breakfast too.\n# Only the bedroom.\n# since May\n# from the survey\nfood:" in merged


def test_line_ends_the_byte_order_mark_and_tabs_stay():
    typed = codecs.BOM_UTF8 + b"room:\r\n\t- bed\r\nfood: [egg]"
    aspects = read_aspects({"room": ["bed"], "food": ["egg", "jam"], "bar": ["gin"]})
    assert revised(typed, aspects, {}) == typed[:-1] + b", jam]\r\nbar: [gin]\r\n"


SPREAD = """\
# A bank's app

# --- money ---
fees: {charge: 0,6, fee: 1}   # a decimal comma

login:
  seeds: [
    login,      # the usual spelling
    password,   # see ticket 4711
    otp,        # one-time code
  ]
  description: "Our #1 topic"
network:
  seeds: {network: 1.0,   # agreed
          slow: 0.4,      # keep it low
          downtime: 0.8}  # rare
  parent: app  # since May
cards: &cards [card, pin]  # shared
wallet: *cards  # the same for now
"""


@pytest.mark.parametrize(
    ("name", "weights", "old", "new"),
    [
        ("fees", {"fee": 0}, ", fee: 1}", "}"),
        ("fees", {"charge": 0}, "charge: 0,6, ", ""),
        ("fees", {"charge": 0.5}, "0,6", "0.5"),
        ("login", {"pin": 1}, "code\n", "code\n    pin,\n"),
        ("login", {"password": 0}, "    password,   # see ticket 4711\n", ""),
        ("login", {"otp": 2}, "otp,", "otp: 2,"),
        ("network", {"slow": 0}, "          slow: 0.4,      # keep it low\n", ""),
        ("network", {"network": 0}, "network: 1.0,   # agreed", ""),
        ("network", {"lag": 1}, "0.8}  # rare", "0.8,  # rare\n          lag: 1}"),
        ("wallet", {"cash": 1}, "*cards", "[card, cash, pin]"),
        ("cards", {"pin": 0}, ", pin]  # shared\nwallet: *cards", "]  # shared\nwallet: [card, pin]"),
    ],
)
def test_comments_stay_beside_their_seeds_in_a_list_that_spans_lines(name, weights, old, new):
    assert with_seeds(SPREAD, name, **weights) == SPREAD.replace(old, new)


def test_a_heading_outlives_the_aspect_below_it_and_an_alias_its_anchor():
    others = [one for one in parse_aspects(SPREAD) if one.name not in ("fees", "cards")]
    text = revised(SPREAD.encode(), others, {}).decode()
    assert "# --- money ---\n\nlogin:" in text and text.endswith("May\nwallet: [card, pin]  # the same for now\n")


REPLY = """\
Sure! Here is the list: it's short.

```yaml
aspects:
  app: [app]
reasons:
  The app crashes:   # the worst
    seeds: [crash]
    examples:
      - It closes, again and again.  # from May
  Fees are high:
```
Shall I add more?
"""


def test_a_reply_keeps_its_chatter_and_its_other_list():
    crashes = Reason("The app crashes", (Seed("crash"),), ("It closes, again and again.", "It froze"))
    fees = Reason("Fees are high", (Seed("fee"),), hidden=True)
    text = revised_reasons(REPLY.encode(), [crashes, fees, Reason("No answer")], {}).decode()
    assert text == REPLY.replace("May\n", "May\n      - It froze\n").replace(
        "high:\n", "high:\n    seeds: [fee]\n    hidden: true\n  No answer:\n"
    )
    assert with_seeds(REPLY, "app", phone=1) == REPLY.replace("[app]", "[app, phone]")


def test_a_renamed_reason_keeps_its_place_and_its_comments():
    renamed = {"The app crashes": "It crashes"}
    text = revised_reasons(REPLY.encode(), edited(parse_reasons(REPLY), renamed), renamed).decode()
    assert "reasons:\n  # the worst\n  # from May\n  It crashes:\n    includes:\n      The app crashes:\n" in text


def test_bare_lines_get_their_colons():
    typed = b"# Mine\r\n1. Slow service\r\n2. Cold food\r\n"
    reasons = read_reasons({"Slow service": ["wait"], "Cold food": None})
    assert revised_reasons(typed, reasons, {}) == b"# Mine\r\nSlow service:\r\n  seeds: [wait]\r\nCold food:\r\n"


ODD = [
    SPREAD,
    REPLY,
    TYPED,
    "",
    "# shared\nroom: &words [bed]\nfood: *words\n",
    '# shared\n{"room": ["bed"], "food": {"seeds": ["egg"]}}',
    "# shared\n---\nroom: {bed: 0,4, view: 1}\nfood: [egg; jam，tea]\nGeneral: [thanks]\n...\n",
    "# shared\nroom:\n  bed:\n  view: 2\nfood: [egg,\n   jam, # sweet\n   tea]\n",
]
WORDS = st.sampled_from(["room", "food", "bed", "egg", "no", "007", "a: b", "#1", "1,5", "早餐，咖啡", "egg*", "~"])
TEXTS = WORDS | st.text(max_size=8)
ENTRIES = st.fixed_dictionaries(
    {"seeds": st.dictionaries(TEXTS, st.sampled_from([1, 1, 0.5]), min_size=1, max_size=3)},
    optional={"exclude": st.lists(TEXTS, max_size=2), "description": TEXTS},
)


@settings(max_examples=80, phases=[Phase.generate])  # to shrink a failure takes a minute
@given(st.sampled_from(ODD), st.dictionaries(TEXTS, ENTRIES, min_size=1, max_size=3))
def test_any_file_can_be_revised_to_any_aspects_and_keeps_its_opening_comment(typed, entries):
    try:
        aspects = read_aspects(entries)
    except AspectraError:
        reject()
    text = revised(typed.encode(), aspects, {}).decode()
    assert parse_aspects(text) == aspects
    assert text.startswith(typed.partition("\n")[0])


ODD_REASONS = [
    REPLY,
    "",
    "# mine\nroom\nfood\n",
    "# mine\n- room: [bed]\n- food\n- statement: egg  # new\n  description: It is raw\n  kind: complaint\n",
    '# mine\n{"reasons": [\n  {"statement": "room", "examples": ["\\ud83d\\ude00"]},\n  {"name": "food"}\n]}',
    "# mine\nroom: &all {seeds: bed, examples: [a: b]}\nfood: *all\negg:\n  includes:\n    bed: [bed]\n",
    "Here you are:\n```\naspects:\n  room: [bed]\n```\n",
    "# mine\nreasons:\n",
]
REASONS = st.fixed_dictionaries(
    {},
    optional={
        "seeds": st.dictionaries(TEXTS, st.sampled_from([1, 0.5]), max_size=2),
        "examples": st.lists(TEXTS, max_size=2),
        "hidden": st.booleans(),
        "includes": st.dictionaries(WORDS, st.lists(WORDS, max_size=2), max_size=2),
    },
)


@settings(max_examples=150, phases=[Phase.generate])
@given(st.sampled_from(ODD_REASONS), st.dictionaries(WORDS, REASONS, max_size=4))
def test_any_file_can_be_revised_to_any_reasons(typed, entries):
    try:
        reasons = read_reasons(entries)
    except AspectraError:
        reject()
    text = revised_reasons(typed.encode(), reasons, {}).decode()
    assert parse_reasons(text) == reasons
    assert text.startswith(typed.partition("\n")[0])


def test_a_new_file_is_plain_yaml_for_other_programs_too():
    entries = [("one\nline\x1b", {"no": ["007", "bed"]}), ("two", {"food": {"seeds": {"egg": 0.5}}})]
    text = commented_yaml("# Made\n", entries)
    assert text == '# Made\n\n# one line\n"no": ["007", bed]\n\n# two\nfood:\n  seeds: {egg: 0.5}\n'
    assert yaml.safe_load(text) == {"no": ["007", "bed"], "food": {"seeds": {"egg": 0.5}}}
