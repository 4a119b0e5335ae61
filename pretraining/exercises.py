"""Turns marked texts into questions about their tokens, cut into the same segments as the product cuts them."""

from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from aspectra.encoders.weights import LONGEST_WINDOW
from aspectra.text.segments import segment_texts
from sources import Source, Span

GENERAL = -1
_UNMARKED_WEIGHT = 0.3  # of "neutral" and "not this aspect" for a clause beside a marked one, which it may continue


@dataclass
class Question:
    """Is this run of tokens about the aspect, and how does it feel? Of GENERAL, only the latter is asked."""

    tokens: np.ndarray  # true for its own
    aspect: int
    is_about: bool
    weight: float = 1.0
    signs: np.ndarray | None = None  # the shares of negative, neutral and positive
    intents: np.ndarray | None = None  # request, leaving, and whether a leaver has left
    evidence: np.ndarray | None = None  # true for the marked tokens


@dataclass
class Exercise:
    sentences: list[list[int]]
    spans: np.ndarray  # (tokens, 2): in a term, in opinion words; NaN where that is not known
    signs: np.ndarray  # (tokens, 3): zeros for all but the marked tokens
    questions: list[Question]
    text: str
    reasons: list[tuple[np.ndarray, set[int]]]  # runs of tokens, each with the reasons that it tells

    def __len__(self) -> int:
        return len(self.spans)


def exercises(source: Source, tokenizer: Tokenizer) -> list[Exercise]:
    segments = segment_texts([text for text, _ in source.texts], source.language)
    clean, bounds = segments.source, np.searchsorted(segments.row, np.arange(len(source.texts) + 1))
    found = []
    for row in np.flatnonzero(np.diff(bounds)):
        own = np.arange(bounds[row], bounds[row + 1])
        sentences, places = [], []
        for clauses in np.split(own, np.flatnonzero(np.diff(segments.sentence[own])) + 1):
            first = segments.clean_start[clauses[0]]
            encoding = tokenizer.encode(clean.text[first : segments.clean_end[clauses[-1]]])
            sentences.append(encoding.ids)
            places += [first + end - 1 if end > start else -1 for start, end in encoding.offsets]
        if max(map(len, sentences)) <= LONGEST_WINDOW:
            last = np.array(places)  # each token's last character; -1 for the special ones
            segment = np.where(last < 0, -1, np.searchsorted(segments.clean_start, last, "right") - 1)
            place = np.where(last < 0, -1, clean.original_starts(last) - clean.cell_starts[row])
            clauses = [tokens for index in own if (tokens := segment == index).any()]
            if clauses:
                found.append(_exercise(source, row, sentences, place, clauses))
    return found


def _exercise(
    source: Source, row: int, sentences: list[list[int]], place: np.ndarray, clauses: list[np.ndarray]
) -> Exercise:
    def within(spans: list[Span]) -> np.ndarray:
        return np.any([place < -1, *((place >= start) & (place < end) for start, end in spans)], axis=0)

    opinions, everything = source.texts[row][1], place >= 0
    terms, words = [within(one.terms) for one in opinions], [within(one.words) for one in opinions]
    marked = [term | word for term, word in zip(terms, words, strict=True)]
    spans, signs = np.full((len(place), 2), np.nan, np.float32), np.zeros((len(place), 3), np.float32)
    for column, (kind, masks) in enumerate((("terms", terms), ("words", words))):
        if kind in source.marks:
            spans[everything, column] = np.any([within([]), *masks], axis=0)[everything]
    for opinion, tokens in zip(opinions, marked, strict=True):
        signs[tokens, opinion.sign + 1] += 1

    placed = [tokens | within([one.clause] if one.clause else []) for one, tokens in zip(opinions, marked, strict=True)]

    def answer(tokens: np.ndarray, aspect: int, own: list[int], weight: float = 1.0) -> Question:
        shares = np.bincount([opinions[index].sign + 1 for index in own] or [1], minlength=3) / max(len(own), 1)
        said = {opinions[index].intent for index in own}
        leaves = bool(said & {"leaving", "left"})
        intents = ["request" in said, leaves, "left" in said if leaves else np.nan]
        evidence = np.any([within([]), *(marked[index] for index in own)], axis=0) & tokens
        known = np.array(intents, np.float32) if "intents" in source.marks else None
        return Question(tokens, aspect, True, weight, shares, known, evidence if evidence.any() else None)

    questions = []
    for aspect, name in [(GENERAL, None), *enumerate(source.aspects)]:
        own = [index for index, one in enumerate(opinions) if aspect == GENERAL or one.aspect == name]
        if aspect == GENERAL and (not source.marks or ("problems" in source.marks and not own)):
            continue  # the source says nothing of other opinions than those on its aspects
        if own and not ({"words", "clauses"} & set(source.marks) and all(placed[index].any() for index in own)):
            questions.append(answer(everything, aspect, own))
            continue
        for tokens in clauses:
            if here := [index for index in own if (placed[index] & tokens).any()]:
                questions.append(answer(tokens, aspect, here))
            elif aspect == GENERAL:
                questions.append(answer(tokens, aspect, [], _UNMARKED_WEIGHT if own else 1.0))
            else:
                questions.append(Question(tokens, aspect, False, _UNMARKED_WEIGHT if own else 1.0))

    def told(tokens: np.ndarray) -> set[int]:
        here = [one for one, own in zip(opinions, placed, strict=True) if not one.clause or (own & tokens).any()]
        return {reason for one in here for reason in one.reasons}

    runs = [(tokens, told(tokens)) for tokens in (clauses if "clauses" in source.marks else [everything])]
    signs /= np.maximum(signs.sum(axis=1, keepdims=True), 1)
    return Exercise(sentences, spans, signs, questions, source.texts[row][0], runs if source.reasons else [])
