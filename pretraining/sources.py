"""What the readers learn from: the lessons, the bundled examples and public reviews, all as marked texts."""

import gzip
import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from aspectra.text.segments import segment_texts

LESSONS = Path(__file__).parents[1] / "lessons"
EXAMPLES = Path(__file__).parents[1] / "src" / "aspectra" / "text" / "examples"
_SIGNS = {"-": -1, "0": 0, "+": 1, "negative": -1, "neutral": 0, "positive": 1}
_INTENTS = {"": None, "?": "request", "!": "leaving", "!!": "left"}
_MARK = re.compile(r"\[([^][{}]*)\|(\d+)\]|\{([^][{}]*)\|(\d+)\}")
_CEBAB_ASPECTS = {
    "food": ["food", "meal", "tasty", "dishes", "flavor"],
    "service": ["service", "server", "staff", "wait", "attentive"],
    "ambiance": ["ambiance", "decor", "atmosphere", "setting", "lighting"],
    "noise": ["noise", "loud", "quiet", "noisy", "volume"],
}

Span = tuple[int, int]


@dataclass
class Opinion:
    aspect: str | None
    sign: int
    intent: str | None = None
    terms: list[Span] = field(default_factory=list)
    words: list[Span] = field(default_factory=list)  # that carry the judgement
    clause: Span | None = None  # where it stands, in a source that marks no words
    reasons: list[int] = field(default_factory=list)  # those of the source that it tells


@dataclass
class Entry:
    statement: str
    seeds: list[str]
    examples: list[str]


@dataclass
class Source:
    """Texts that were marked in one way.

    `marks` says which of "terms", "words", "clauses" and "intents" they mark. With "problems", nothing else is marked.
    """

    language: str
    aspects: dict[str, list[str]]  # with their seeds
    marks: tuple[str, ...]
    texts: list[tuple[str, list[Opinion]]]
    reasons: list[Entry] = field(default_factory=list)  # those that are alike stand near each other


def lessons(folder: str) -> list[Source]:
    """A source for each domain in a folder of `lessons/`, whose README gives the format."""
    return [_lesson_file(path) for path in sorted((LESSONS / folder).glob("*.txt"))]


def examples(language: str) -> Source:
    texts = []
    for path in sorted(EXAMPLES.glob(f"{language}*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            sign, marked = line.split("\t")
            opinions = [Opinion(None, _SIGNS[sign])]
            texts.append((_unmarked(marked.replace("]", "|1]"), opinions), opinions))
    return Source(language, {}, ("terms",), texts)


def public(folder: Path, name: str) -> Source:
    """One of `dmaste`, `cebab` and `tsa-md`."""

    def opinion(given: dict) -> Opinion:
        terms, words = ([tuple(given[key])] if given[key] else [] for key in ("term", "opinion"))
        return Opinion(given["aspect"], _SIGNS[given["sentiment"]], None, terms, words)

    texts = [(record["text"], list(map(opinion, record["opinions"]))) for record in records(folder, name)]
    marks = {"dmaste": ("terms", "words"), "cebab": (), "tsa-md": ("terms",)}[name]
    return Source("en", _CEBAB_ASPECTS if name == "cebab" else {}, marks, texts)


def problems(language: str) -> list[Source]:
    """A source for each domain of written problems."""
    found: dict[str, Source] = {}
    for line in (LESSONS / "problems" / f"{language}.tsv").read_text("utf-8").splitlines():
        domain, statement, *tellings = line.split("\t")
        source = found.setdefault(domain, Source(language, {}, ("problems",), []))
        opinions = [] if statement == "NONE" else [Opinion(None, -1, reasons=[len(source.reasons)])]
        source.texts += [(telling, opinions) for telling in tellings]
        source.reasons += [Entry(statement, [], tellings)] if opinions else []
    return list(found.values())


def coded(folder: Path) -> list[Source]:
    """A source for each file of `lessons/coded`, whose offsets point into the public sets. A text is one sentence."""
    return [_coded_file(path, folder) for path in sorted((LESSONS / "coded").glob("*.tsv"))]


@cache
def records(folder: Path, name: str) -> list[dict]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def _coded_file(path: Path, folder: Path) -> Source:
    head, body = ([line.split("\t") for line in part.splitlines()] for part in path.read_text("utf-8").split("\n\n"))
    source, names, numbers = Source("en", {}, ("clauses", "intents"), []), {"Z": None}, {}
    for code, name, seeds, *examples in head:
        words = [seed.strip() for seed in seeds.split(",")]
        if examples:
            numbers[code] = len(source.reasons)
            source.reasons.append(Entry(name, words, examples[0].split(" | ")))
        else:
            names[code], source.aspects[name] = name, words

    def opinions(clause: Span, labels: list[str]) -> list[Opinion]:
        signed = [(names[label[0]], _SIGNS[label[1:]]) for label in labels if label[0] in names and label[1:] in _SIGNS]
        intent = next((_INTENTS[label] for label in labels if label in _INTENTS), None)
        reasons = [numbers[label] for label in labels if label in numbers]
        return [Opinion(*one, intent, clause=clause, reasons=reasons) for one in signed or [(None, -1)]]

    texts = [records(folder, name)[int(number)]["text"] for name, number, *_ in body]
    for row, start, end in segment_texts(texts, "en", "sentence").table().select("row", "start", "end").iter_rows():
        own = []
        for place, *labels in map(str.split, body[row][2:]):
            first, last = map(int, place.split(":"))
            own += opinions((first - start, last - start), labels) if start <= first < end else []
        source.texts.append((texts[row][start:end], own))
    return source


def _lesson_file(path: Path) -> Source:
    head, body = path.read_text("utf-8").split("\n\n", 1)
    pairs = (line.removeprefix("@ ").split(":", 1) for line in head.splitlines())
    aspects = {name: [seed.strip() for seed in seeds.split(",")] for name, seeds in pairs}
    texts = []
    for line in filter(str.strip, body.splitlines()):
        marked, _, labels = line.partition("\t")
        opinions = []
        for label in labels.split():
            match = re.fullmatch(r"(.+)([-+0])(\?|!{0,2})", label)
            if not match or match[1] not in {*aspects, "general"}:
                raise ValueError(f"{path}: {label!r} is no label")
            opinions.append(Opinion(None if match[1] == "general" else match[1], _SIGNS[match[2]], _INTENTS[match[3]]))
        texts.append((_unmarked(marked, opinions), opinions))
    return Source(path.parent.name[:2], aspects, ("terms", "words", "intents"), texts)


def _unmarked(marked: str, opinions: list[Opinion]) -> str:
    """The plain text. The places of its marks are added to the opinions that they number."""
    text, done = "", 0
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        words, opinion = mark[1] or mark[3], opinions[int(mark[2] or mark[4]) - 1]
        (opinion.terms if mark[1] else opinion.words).append((len(text), len(text) + len(words)))
        text, done = text + words, mark.end()
    return text + marked[done:]
