import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base.aspects import Aspect, Seed, aspects_to_mapping, read_aspects
from aspectra.errors import AspectraError

FOOD = (Aspect("food", (Seed("hot dishes", 1.0), Seed("pizza", 1.0))),)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("aspects") / "aspects.yaml"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_aspects(path)

    return read


def test_every_field_is_read(read):
    aspects = read("""
screen:
  seeds: {screen: 1.0, bright: 0.4}
  exclude: [screen protector, big screen]
  description: How the display looks
  parent: hardware
Battery: [lasts all day, charg*]  # a comment
GENERAL: [recommend]
""")
    assert aspects == (
        Aspect("Battery", (Seed("charg*", 1.0), Seed("lasts all day", 1.0)), (), "", None),
        Aspect("general", (Seed("recommend", 1.0),), (), "", None),
        Aspect(
            "screen",
            (Seed("bright", 0.4), Seed("screen", 1.0)),
            ("big screen", "screen protector"),
            "How the display looks",
            "hardware",
        ),
    )


@pytest.mark.parametrize(
    "content",
    [
        "food: pizza, hot dishes",
        "food: pizza; hot dishes;",
        "food: [pizza，hot dishes]",
        "food: [pizza, hot dishes, pizza,]",
        "food: [“hot dishes”, pizza]",
        "food: [pizza, hot\n  dishes]",
        "food: |\n  pizza\n  hot dishes\n",
        "food:\n\t- pizza\n\t- hot dishes\n",
        "food:\t[pizza,\thot dishes]",
        "food:\n\xa0\xa0Seeds: {pizza, hot dishes}",
        "\ufeff---\r\nfood:\r\n  - pizza\r\n  - ' hot dishes '\r\n  -\r\n---\r\n",
        '{"food": {"pizza": 1, "hot dishes": 1}}',
    ],
)
def test_the_ways_of_typing_two_seeds_agree(read, content):
    assert read(content) == FOOD


def test_every_scalar_is_a_word(read):
    (aspect,) = read("no: [on, 007, null, 1.50, c++, 24/7, wi-fi, 12:30, 'good, but']")
    assert aspect.name == "no"
    assert {seed.text for seed in aspect.seeds} == {
        "on",
        "007",
        "null",
        "1.50",
        "c++",
        "24/7",
        "wi-fi",
        "12:30",
        "good, but",
    }


@pytest.mark.parametrize(
    "content", ["a:\n  seeds: {x: 0,4, y: 1,4}", "a:\n  seeds:\n    x: 0,4\n    y: 1,4", "a: [x: 0,4, y: 1,4]"]
)
def test_a_weight_may_have_a_decimal_comma(read, content):
    assert read(content)[0].seeds == (Seed("x", 0.4), Seed("y", 1.4))


def test_aspects_may_share_seeds_through_an_alias(read):
    first, second = read("a: &both [x, y]\nb: *both")
    assert first.seeds == second.seeds == (Seed("x", 1.0), Seed("y", 1.0))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("food: [a]\nstaff: [b]\nfood: [c]", "line 3: 'food' is also on line 1"),
        ("Food: [a]\nfood: [c]", "line 2: .*only in case"),
        ("food: [a]\nstaff:\n", "line 2: 'staff' has no seeds"),
        ("food: [a]\nstaff: [*wait]", r"line 2: .*`wait\*`"),
        ("food: [a]\nstaff: [*é]", r"line 2: .*cannot start with `\*`"),
        ("food: ['*ing']", r"line 1: .*last letter"),
        ("food: [!bad]", "line 1: "),
        ("food: !!python/object/apply:os.getcwd []", "line 1: .*tag"),
        ("food:\n  seed: [a]", "line 2: .*Did you mean `seeds`"),
        ("food:\n  pizza\n  pasta", "line 2: .*`- `"),
        ("food: [a, b\nstaff: [c]", "line 1: .*brackets"),
        ("food:[a, b]", "a colon, a space"),
        ("- food\n- staff", "needs a name"),
        ("a;b: [x]", "line 1: .*`;`"),
        ("a: [x]\n---\nb: [y]", "second YAML document"),
        ("a: [x: 1, x: 2]", "two weights"),
        ("general: [x]", "at least one aspect"),
        ("", "at least one aspect"),
        ("a: {seeds: [x], parent: a}", "one level"),
        ("a: {seeds: [x], parent: General}", "neither have nor be a parent"),
        ("a: {seeds: [x], parent: P}\nb: {seeds: [x], parent: p}", "only in case"),
        ("a: [x]\nb: [caf\xe9]".encode("cp1252"), "line 2: .*UTF-8"),
        ("a: [x]\nb: [\x1b]", "line 2: .*control"),
        *[(f"a:\n  seeds:\n    x: {bad}", "line 3: .*above 0") for bad in ("0", "-1", "nan", "inf", "high", "1,000")],
    ],
)
def test_a_mistake_is_named_with_its_line(read, content, message):
    with pytest.raises(AspectraError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: " + "[" * 100_000, "nested"),
        ("#" * 1_000_001, "1,000,000 bytes"),
        ("a: &x [y]\nb: [" + "*x, " * 201 + "]", "aliases"),
        ("".join(f"a{n}: x\n" for n in range(501)), "limit is 500"),
        ("a: " + ", ".join(f"x{n}" for n in range(20_001)), "20,000 seeds"),
        ("a: " + "x" * 201, "200 characters"),
        (
            "a: &a [x, x]\n" + "".join(f"{b}: &{b} [*{a}, *{a}]\n" for a, b in zip("abcde", "bcdef", strict=True)),
            "list",
        ),
    ],
    ids=["nesting", "size", "aliases", "aspects", "seeds", "length", "expansion"],
)
def test_a_file_past_a_limit_is_refused(read, content, message):
    with pytest.raises(AspectraError, match=message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AspectraError, match=r"No such file.*Name a YAML file"):
        read_aspects(tmp_path / "absent.yaml")


def test_a_python_mapping_is_read_like_a_file():
    assert read_aspects({"food": {"pizza", "hot dishes"}}) == read_aspects({"food": "pizza, hot dishes"}) == FOOD


words = st.text("abİı屏é+/' -", min_size=1, max_size=6).filter(str.strip)
entries = st.dictionaries(st.text("abc", min_size=1), st.lists(words, min_size=1, max_size=5), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(entries=entries)
def test_order_changes_nothing_and_the_stored_form_reads_back(read, entries):
    aspects = read_aspects(entries)
    assert read_aspects({name: seeds[::-1] for name, seeds in reversed(entries.items())}) == aspects
    assert read(json.dumps(aspects_to_mapping(aspects))) == aspects


@settings(derandomize=True, max_examples=300, deadline=None)
@given(pieces=st.lists(st.sampled_from([*"a1:,[]{}*&!-\n\t '\"|>?#%\\", ": ", "seeds", "parent", "exclude", "a: "])))
def test_any_text_gives_aspects_or_a_message(read, pieces):
    try:
        aspects = read("".join(pieces))
    except AspectraError as error:
        assert "aspects.yaml" in str(error)
    else:
        assert read_aspects(aspects_to_mapping(aspects)) == aspects


def test_an_aspect_may_have_a_description_and_no_seeds(read):
    aspects = read("delivery:\n  description: How and when the parcel came\n")
    assert aspects == (Aspect("delivery", (), description="How and when the parcel came"),)
    assert read_aspects(aspects_to_mapping(aspects)) == aspects
    with pytest.raises(AspectraError, match=r"line 1: .*no seeds.*`description`"):
        read("delivery:\n  description: ' '\n")


def test_a_file_of_the_first_release_means_what_it_meant_then():
    stored = Path(__file__).parents[1] / "fixtures/aspects-v1.yaml"
    assert aspects_to_mapping(read_aspects(stored)) == json.loads(stored.with_suffix(".json").read_bytes())
