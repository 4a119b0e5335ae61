"""Trains the scorer that the fast engine starts from, on what the readers learn from and on opinion words."""

import random
from pathlib import Path

import numpy as np
import yaml
from safetensors.numpy import save_file

import sources
from aspectra.base.tables import INTENTS
from aspectra.components.linear import fit_logistic
from aspectra.components.sentiment.ngram_scorer import PRETRAINED, NgramFeatures
from aspectra.components.sentiment.scorer import OUTPUTS, SentimentTargets
from aspectra.text.segments import Segments, segment_texts
from sources import Opinion, Source

_L2, _STEPS = 0.15, 80
_UNMARKED_WEIGHT = 0.3  # of "no opinion" for a clause beside a marked one, which it may continue
_CLAUSES_PER_WORD = 3
_LEAST_WEIGHT = 0.1  # a feature with none as large is dropped


def train(data: Path) -> None:
    found = [sources.public(data, name) for name in ("dmaste", "cebab", "tsa-md")]
    for language in sorted(path.name for path in sources.LESSONS.glob("??")):
        found += [*sources.lessons(language), sources.examples(language), *_word_lists(language)]
    parts = [_answers(source) for source in found if source.texts]
    ngrams = NgramFeatures([(part, SentimentTargets.of_segments(np.arange(len(part)), 0)) for part, _, _ in parts], 1)
    targets, weights = (np.vstack([part[column] for part in parts]) for column in (1, 2))
    scorer = ngrams.scorer(fit_logistic(ngrams.features(), targets, l2=_L2, weights=weights, steps=_STEPS))
    kept = np.abs(scorer.whole).max(axis=1) >= _LEAST_WEIGHT
    arrays = {name: getattr(scorer, name)[kept].astype(np.float16) for name in ("whole", "near")}
    save_file(arrays | {"buckets": scorer.ngrams.buckets[kept], "of_aspect": scorer.of_aspect}, PRETRAINED)


def _word_lists(language: str) -> list[Source]:
    """Each word alone, and at the end of clauses without an opinion, which it must outweigh."""
    path, chance = sources.LESSONS / "opinion-words" / f"{language}.yaml", random.Random(0)
    lists = yaml.load(path.read_text("utf-8"), yaml.BaseLoader) if path.exists() else {}
    plain = [text.rstrip(".。") for text, (opinion,) in sources.examples(language).texts if not opinion.sign]
    texts = [
        (f"{clause} {word}", [Opinion(None, 1 if kind.endswith("positive") else -1)])
        for kind, words in lists.items()
        for word in words.split()
        for clause in ("", *chance.sample(plain, 1 if kind.startswith("mildly") else _CLAUSES_PER_WORD))
    ]
    repeats = len(texts) // max(2 * len(plain), 1)  # or the clauses themselves would seem to hold an opinion
    return [Source(language, {}, (), texts + [(clause, []) for clause in plain] * repeats)]


def _answers(source: Source) -> tuple[Segments, np.ndarray, np.ndarray]:
    """The segments, and their targets and weights (segments, OUTPUTS)."""
    segments = segment_texts([text for text, _ in source.texts], source.language)
    targets, weights = np.zeros((2, len(segments), OUTPUTS), np.float32)
    clauses = np.bincount(segments.row)
    for index, (row, start, end) in enumerate(segments.table().select("row", "start", "end").iter_rows()):
        opinions = source.texts[row][1]
        own = [one for one in opinions if any(a < end and b > start for a, b in one.terms + one.words)]
        weight = 1.0 if own or not opinions else _UNMARKED_WEIGHT
        if unplaced := [] if own else [one for one in opinions if not one.terms + one.words]:
            own, weight = unplaced, (len({one.sign for one in unplaced}) == 1) / clauses[row]
        signs = [one.sign for one in own if one.sign]
        intents = [any(one.intent == intent for one in own) for intent in INTENTS]
        targets[index] = np.mean(np.array(signs or [0]) > 0), bool(signs), *intents
        weights[index] = weight * bool(signs), weight, *["intents" in source.marks] * len(INTENTS)
    return segments, targets, weights
