"""Texts with their terms marked: reading them from SemEval XML, CoNLL or JSON Lines, and scoring against them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.parsers import expat

from aspectra.base.notes import warn
from aspectra.errors import AspectraError

Span = tuple[int, int]

MAX_FILE_BYTES = 200 * 2**20
_FAULTS_SHOWN = 20
_JSON_EXAMPLE = '{"text": "The hinge creaks", "spans": [{"start": 4, "end": 9, "term": "hinge"}]}'
_JSON_SPAN_KEYS = ("spans", "terms", "entities", "label", "labels")  # as spaCy, Prodigy and doccano name the list
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half a character
_CONLL_TAG = re.compile(r"O|[BIESLU]([-_].*)?")
_CLOSES = re.compile(r"[.,;:!?)\]]+|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)


@dataclass(frozen=True)
class Example:
    text: str
    spans: tuple[Span, ...]  # in order, each once; offsets count code points
    id: str = ""


@dataclass(frozen=True)
class Score:
    """Counts of exact spans."""

    correct: int
    found: int
    marked: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.marked, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.found + self.marked, 1)


def score(examples: Sequence[Example], found: Iterable[tuple[int, int, int]]) -> Score:
    """found: the (index of the example, start, end) of each term that a tagger gave."""
    marked = {(index, *span) for index, example in enumerate(examples) for span in example.spans}
    distinct = set(found)
    return Score(correct=len(distinct & marked), found=len(distinct), marked=len(marked))


@dataclass(frozen=True)
class _Mark:
    line: int
    start: int
    end: int
    term: str | None = None  # what the file says stands there


@dataclass
class _Record:
    text: str = ""
    marks: list[_Mark] = field(default_factory=list)
    id: str = ""


def read_examples(path: Path, encoding: str = "utf-8") -> list[Example]:
    """The file's examples. One with a span that does not match its text is left out, with a warning."""
    examples, faults = [], []
    for record in _read_records(path, encoding):
        own_faults = [fault for mark in record.marks if (fault := _fault(record.text, mark))]
        faults += own_faults
        if record.text.strip() and not own_faults:
            spans = tuple(sorted({(mark.start, mark.end) for mark in record.marks}))
            examples.append(Example(record.text, spans, record.id))
    if not any(example.spans for example in examples):
        if faults:
            raise AspectraError(
                f"{path}, {faults[0]}, and no text with right spans is left. "
                "Offsets count characters from 0, and the end is the first one after the term."
            )
        raise AspectraError(
            f"{path} marks no terms. Give SemEval XML (.xml), a word and its B, I or O tag on each line (.conll), "
            f"or JSON Lines (.jsonl) such as {_JSON_EXAMPLE}."
        )
    for fault in faults[:_FAULTS_SHOWN]:
        warn(f"{path}, {fault}. That text is left out; correct the span to use it.")
    if others := faults[_FAULTS_SHOWN:]:
        lines = ", ".join(dict.fromkeys(fault.split(":")[0].removeprefix("line ") for fault in others))
        warn(f"{path}: {len(others):,} more spans do not match, and their texts are left out too. See lines {lines}.")
    return examples


def _fault(text: str, mark: _Mark) -> str | None:
    place = f"line {mark.line}: the span from {mark.start} to {mark.end}"
    if not 0 <= mark.start < mark.end <= len(text):
        return f"{place} does not lie within its text of {len(text)} characters"
    covered = text[mark.start : mark.end]
    if not covered.strip():
        return f"{place} is blank"
    # Some SemEval files give the term in lower case.
    if mark.term is not None and covered.casefold().split() != mark.term.casefold().split():
        return f"{place} reads {covered[:80]!r}, not {mark.term[:80]!r}"
    return None


def _read_records(path: Path, encoding: str) -> list[_Record]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise AspectraError(f"{path} is larger than {MAX_FILE_BYTES // 2**20} MB. Train on a part of it.")
        if path.suffix.lower() == ".xml":  # XML declares its own encoding
            return _SemEvalReader(path).read()
        # Not splitlines, which also cuts at characters that may stand inside a JSON string.
        lines = path.read_text(encoding).removeprefix("\ufeff").split("\n")
    except OSError as error:
        raise AspectraError(f"{path} cannot be read ({error.strerror}). Name a file of labelled texts.") from error
    except UnicodeError as error:
        raise AspectraError(
            f"{path} is not {encoding} text ({error}). Name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except LookupError as error:
        raise AspectraError(f"{path}: {error}. Give --encoding a name such as utf-8, cp1252 or utf-16.") from error
    read = _read_json_lines if path.suffix.lower() in (".jsonl", ".json", ".ndjson") else _read_conll
    return list(read(path, lines))


class _SemEvalReader:
    """Sentences with `aspectTerm` (2014) or `Opinion` (2016) elements. Expat, unlike ElementTree, tells the line."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._records: list[_Record] = []
        self._characters: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._open
        self._parser.CharacterDataHandler = self._characters.append
        self._parser.EndElementHandler = self._close

    def read(self) -> list[_Record]:
        try:
            self._parser.Parse(self._path.read_bytes(), True)
        except (expat.ExpatError, ValueError) as error:
            raise AspectraError(f"{self._path} is not well-formed XML ({error}). Correct the file there.") from error
        return self._records

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._characters.clear()
        line = self._parser.CurrentLineNumber
        term = attributes.get("term", attributes.get("target", "NULL"))
        if name == "sentence":
            self._records.append(_Record(id=attributes.get("id", "")))
        elif name in ("aspectTerm", "Opinion") and term != "NULL" and self._records:
            try:
                self._records[-1].marks.append(_Mark(line, int(attributes["from"]), int(attributes["to"]), term))
            except (KeyError, ValueError) as error:
                raise AspectraError(
                    f'{self._path}, line {line}: {term!r} has no offsets. Give it whole numbers, as in from="4" to="9".'
                ) from error

    def _close(self, name: str) -> None:
        if name == "text" and self._records:
            self._records[-1].text = "".join(self._characters)


def _read_json_lines(path: Path, lines: list[str]) -> Iterator[_Record]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            yield _json_record(json.loads(line), number)
        except (ValueError, RecursionError) as error:
            raise AspectraError(
                f"{path}, line {number}: not a text with its spans. Write each line like {_JSON_EXAMPLE}."
            ) from error


def _json_record(content: Any, line: int) -> _Record:
    if not isinstance(content, dict) or not isinstance(content.get("text"), str):
        raise ValueError("no text")
    spans: object = next((content[key] for key in _JSON_SPAN_KEYS if content.get(key)), [])
    if not isinstance(spans, list):
        raise ValueError("no list of spans")
    record = _Record(_SURROGATE.sub("\ufffd", content["text"]), id=str(content.get("id", "")))
    for span in spans:
        match span:
            case {"start": int(start), "end": int(end)}:
                term = span.get("term", span.get("text"))
                record.marks.append(_Mark(line, start, end, None if term is None else str(term)))
            case [int(start), int(end), *_]:  # a third item is a label
                record.marks.append(_Mark(line, start, end))
            case _:
                raise ValueError("no offsets")
    return record


def _read_conll(path: Path, lines: list[str]) -> Iterator[_Record]:
    numbered = ((number, line.split()) for number, line in enumerate(lines, start=1))
    for is_sentence, rows in groupby(numbered, key=lambda row: bool(row[1]) and row[1][0] != "-DOCSTART-"):
        if is_sentence:
            yield _conll_record(path, rows)


def _conll_record(path: Path, rows: Iterable[tuple[int, list[str]]]) -> _Record:
    pieces: list[str] = []
    marks: list[_Mark] = []
    end, previous_tag = 0, "O"
    for number, fields in rows:
        word, tag = fields[0], fields[-1]
        if len(fields) < 2 or not _CONLL_TAG.fullmatch(tag):
            if word.startswith("#") and not pieces:
                continue
            raise AspectraError(
                f"{path}, line {number}: {' '.join(fields)[:80]!r} is not a word and then its B, I or O tag. "
                "Correct the line, or, if the file is XML or JSON Lines, end its name in .xml or .jsonl."
            )
        # The tagger will meet text as people type it, so punctuation goes back onto its word.
        is_attached = not pieces or _CLOSES.fullmatch(word) or pieces[-1].strip() in ("(", "[")
        pieces.append(word if is_attached else " " + word)
        end += len(pieces[-1])
        if tag[0] in "IEL" and previous_tag[0] in "BI" and tag[1:] in ("", previous_tag[1:]):
            marks[-1] = _Mark(marks[-1].line, marks[-1].start, end)
        elif tag != "O":
            marks.append(_Mark(number, end - len(word), end))
        previous_tag = tag
    return _Record("".join(pieces), marks)
