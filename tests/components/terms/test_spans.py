import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.base.notes import collect_warnings
from aspectra.components.terms import spans
from aspectra.components.terms.spans import Example, read_examples, score
from aspectra.errors import AspectraError

SEMEVAL_2014 = """<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="7">
    <text>Crème &amp; hinge creak</text>
    <aspectTerms>
      <aspectTerm term="hinge" polarity="negative" from="8" to="13"/>
      <aspectTerm term="crème" polarity="negative" from="0" to="5"/>
    </aspectTerms>
  </sentence>
  <sentence id="8"><text>Never again</text></sentence>
  <sentence id="9"><text/></sentence>
</sentences>"""
SEMEVAL_2016 = """<Reviews><Review rid="1"><sentences><sentence id="1:0"><text>Dear, cold soup</text><Opinions>
  <Opinion target="soup" category="FOOD#PRICES" from="11" to="15"/>
  <Opinion target="soup" category="FOOD#QUALITY" from="11" to="15"/>
  <Opinion target="NULL" category="SERVICE#GENERAL" from="0" to="0"/>
</Opinions></sentence></sentences><Opinions><Opinion category="FOOD#QUALITY"/></Opinions></Review></Reviews>"""
GOOD_LINE = '{"text": "The hinge creaks", "spans": [[4, 9]]}\n'


@pytest.fixture
def read(tmp_path):
    def read(name, content, saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(content.encode(saved_as))
        return read_examples(tmp_path / name, **options)

    return read


def terms(examples):
    return [[example.text[start:end] for start, end in example.spans] for example in examples]


def test_semeval_2014_keeps_sentences_without_terms_and_allows_another_case(read):
    assert read("a.xml", SEMEVAL_2014) == [
        Example("Crème & hinge creak", ((0, 5), (8, 13)), "7"),
        Example("Never again", (), "8"),
    ]


def test_semeval_2016_drops_null_targets_and_merges_repeats(read):
    assert read("a.XML", SEMEVAL_2016) == [Example("Dear, cold soup", ((11, 15),), "1:0")]


def test_conll_becomes_text_as_people_type_it(read):
    content = "-DOCSTART- -X- O\n\n# id = 1\nNo DT O\ndisk\tNN\tB-ASP\n( I-ASP\nDVD I-ASP\n) I-ASP\n, O\nis O\nn't O\n"
    assert read("a.conll", content) == [Example("No disk (DVD), isn't", ((3, 13),))]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B I B O", ["a b", "c"]),
        ("I-X I-X O I-X", ["a b", "d"]),
        ("B-X I-Y I-Y O", ["a", "b c"]),
        ("B-X E-X S-X U-X", ["a b", "c", "d"]),
    ],
)
def test_conll_tag_schemes(tags, expected, read):
    assert terms(read("a.txt", "\n".join(map(" ".join, zip("abcd", tags.split(), strict=True))))) == [expected]


@pytest.mark.parametrize(
    "marks",
    [
        '"spans": [{"start": 6, "end": 11, "term": "hinge"}]',
        '"spans": [{"start": 6, "end": 11, "text": "hinge", "label": "PART"}]',
        '"terms": [[6, 11]]',
        '"label": [[6, 11, "PART"]]',
    ],
)
def test_json_lines_as_labelling_tools_write_them(marks, read):
    content = f'\ufeff{{"text": "😀\u2028The hinge", {marks}}}\r\n\r\n{{"text": "Fine"}}\r\n'
    assert terms(read("a.jsonl", content)) == [["hinge"], []]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(), st.text())
def test_any_text_keeps_its_offsets(tmp_path_factory, before, after):
    path = tmp_path_factory.mktemp("spans") / "a.jsonl"
    line = {"text": before + "hinge" + after, "spans": [{"start": len(before), "end": len(before) + 5}]}
    path.write_text(json.dumps(line, ensure_ascii=False), "utf-8")
    assert terms(read_examples(path)) == [["hinge"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xml",
            SEMEVAL_2014.replace(
                "</text></sentence>", '</text>\n<aspectTerm term="again" from="5" to="10"/></sentence>'
            ),
            "line 11: the span from 5 to 10 reads ' agai', not 'again'",
        ),
        ("a.jsonl", GOOD_LINE + '\n{"text": "Hi", "spans": [[0, 9]]}', "line 3: the span from 0 to 9 does not lie"),
        ("a.jsonl", GOOD_LINE + '{"text": "a b", "spans": [[1, 2]]}', "line 2: the span from 1 to 2 is blank"),
    ],
)
def test_a_span_that_does_not_match_is_reported_with_its_line_and_teaches_nothing(name, content, message, read):
    with collect_warnings() as warnings:
        assert len(read(name, content)) == 1
    assert [message in warning for warning in warnings] == [True]


def test_many_wrong_spans_end_in_a_list_of_lines(read):
    with collect_warnings() as warnings:
        read("a.jsonl", GOOD_LINE + '{"text": "Hi", "spans": [[0, 9]]}\n' * 23)
    assert len(warnings) == 21
    assert warnings[-1].endswith("See lines 22, 23, 24.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "Hi", "spans": [[0, 9]]}', "line 1: .* no text with right spans"),
        ("a.jsonl", GOOD_LINE + '{"text": "cut of', "line 2: not a text with its spans"),
        ("a.jsonl", '{"text": "Hi", "spans": ["Hi"]}', "line 1: not a text with its spans"),
        ("a.jsonl", "[" * 100_000, "line 1: not a text with its spans"),
        ("a.jsonl", '{"text": "Hi", "aspects": [[0, 2]]}', "marks no terms"),
        ("a.conll", "", "marks no terms"),
        ("a.conll", "The O\nhinge\n", "line 2: 'hinge' is not a word and then its B, I or O tag"),
        ("a.txt", GOOD_LINE, r"end its name in \.xml or \.jsonl"),
        ("a.xml", SEMEVAL_2014[:200], "not well-formed XML.*line 7"),
        ("a.xml", SEMEVAL_2014.replace('from="8"', ""), "line 6: 'hinge' has no offsets"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_file_gets_a_message(name, content, message, read):
    with pytest.raises(AspectraError, match=message):
        read(name, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_its_flag(encoding, read):
    with pytest.raises(AspectraError, match="--encoding"):
        read("a.conll", "crème B\n", saved_as=encoding)
    assert terms(read("a.conll", "crème B\n", saved_as=encoding, encoding=encoding)) == [["crème"]]


def test_a_missing_file_and_a_huge_one_are_refused(tmp_path):
    with pytest.raises(AspectraError, match="cannot be read"):
        read_examples(tmp_path / "a.xml")
    with (tmp_path / "a.xml").open("wb") as file:
        file.truncate(spans.MAX_FILE_BYTES + 1)
    with pytest.raises(AspectraError, match="larger than 200 MB"):
        read_examples(tmp_path / "a.xml")


def test_only_exact_spans_score():
    examples = [Example("battery life, fan", ((0, 12), (14, 17))), Example("fan, lid", ((0, 3), (5, 8)))]
    result = score(examples, [(0, 0, 7), (0, 14, 17), (1, 0, 3)])
    assert (result.precision, result.recall, result.f1) == pytest.approx((2 / 3, 2 / 4, 4 / 7))
