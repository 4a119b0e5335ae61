"""Deals the exercises into steps, each of one source, with the texts that stand for its aspects and reasons."""

import random
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

import sources
from aspectra.components.reader.heads import prompt
from exercises import Exercise, exercises
from loss import Step
from sources import Entry, Source

_BATCH_TOKENS = 340
_RIVALS = 7  # reasons in a step, unless its texts tell more
_SPREAD = 2.5  # entries: how far apart in their list the reasons of one step stand


def plan(passes: dict[str, float], data: Path, tokenizer: Tokenizer, seed: int = 0) -> list[Step]:
    """Every kind of source is spread evenly over the steps."""
    chance, timed = random.Random(seed), []
    for kind, count in passes.items():
        for source in _sources(kind, data):
            whole = exercises(source, tokenizer)
            drawn = [one for _ in range(int(count) + 1) for one in chance.sample(whole, len(whole))]
            drawn = drawn[: round(count * len(whole))]
            if source.reasons:  # near twins then meet in one step
                drawn.sort(key=lambda one, source=source: _place(one, source, chance) + chance.gauss(0, _SPREAD))
            batches: list[list[Exercise]] = [[]]
            for exercise in drawn:
                if sum(map(len, batches[-1])) + len(exercise) / 2 > _BATCH_TOKENS and batches[-1]:
                    batches.append([])
                batches[-1].append(exercise)
            for number, batch in enumerate(filter(None, chance.sample(batches, len(batches)))):
                timed.append(((number + chance.random()) / len(batches), _step(batch, source, tokenizer, chance)))
    return [step for _, step in sorted(timed, key=lambda pair: pair[0])]


def _sources(kind: str, data: Path) -> list[Source]:
    others = sorted(path.name for path in sources.LESSONS.glob("??") if path.name != "en")
    match kind:
        case "lessons":
            return [*sources.lessons("en"), *sources.lessons("en-hard")]
        case "hard lessons":  # with the lines on leaving of all others, and as many other harsh ones
            return [*sources.lessons("en-hard"), *map(_partings, sources.lessons("en"))]
        case "examples":
            return [sources.examples("en")]
        case "coded":
            return sources.coded(data)
        case "problems":
            return sources.problems("en")
        case "other problems":
            return [one for path in sorted(sources.LESSONS.glob("problems/*.tsv")) for one in _unless_english(path)]
        case "other languages":
            found = [one for language in others for one in [*sources.lessons(language), sources.examples(language)]]
            return [source for source in found if source.texts]
    return [sources.public(data, kind)]


def _unless_english(path: Path) -> list[Source]:
    return [] if path.stem == "en" else sources.problems(path.stem)


def _partings(source: Source) -> Source:
    leaving = [pair for pair in source.texts if any(one.intent in ("leaving", "left") for one in pair[1])]
    harsh = [
        pair for pair in source.texts if [(one.aspect, one.sign, one.intent) for one in pair[1]] == [(None, -1, None)]
    ]
    return replace(source, texts=leaving + harsh[: len(leaving) + 1])


def _place(exercise: Exercise, source: Source, chance: random.Random) -> int:
    """Beside a reason that it tells; else beside one whose seed it holds, as praise of the thing or a denial does."""
    text = exercise.text.lower()
    told = sorted({reason for _, reasons in exercise.reasons for reason in reasons})
    seeded = [number for number, entry in enumerate(source.reasons) if any(seed in text for seed in entry.seeds)]
    return chance.choice(told or seeded or range(len(source.reasons)))


def _step(batch: list[Exercise], source: Source, tokenizer: Tokenizer, chance: random.Random) -> Step:
    chosen = {reason for one in batch for _, reasons in one.reasons for reason in reasons}
    while len(chosen) < min(_RIVALS, len(source.reasons)):
        chosen.add(_place(chance.choice(batch), source, chance) if chance.random() < 0.8 else _any(source, chance))
    texts = {one.text for one in batch}
    entries = {number: _entry_texts(source.reasons[number], texts, chance) for number in sorted(chosen)}
    return Step(
        batch,
        [tokenizer.encode(text).ids for text in prompts_of(source, chance)],
        {number: [tokenizer.encode(text).ids for text in own] for number, own in entries.items()},
    )


def _any(source: Source, chance: random.Random) -> int:
    return chance.randrange(len(source.reasons))


def _entry_texts(entry: Entry, asked: set[str], chance: random.Random) -> list[str]:
    """Users give a bare statement, or seeds and examples too."""
    seeds = chance.sample(entry.seeds, min(len(entry.seeds), chance.choice([0, 0, 2, 4])))
    examples = [text for text in entry.examples if text not in asked]
    return [prompt(entry.statement, seeds), *chance.sample(examples, bool(examples) and chance.random() < 0.35)]


def prompts_of(source: Source, chance: random.Random) -> list[str]:
    """Users give few seeds or none, and names that mean nothing."""
    texts = []
    for name, seeds in source.aspects.items():
        kept = chance.sample(seeds, min(len(seeds), chance.choice([0, 2, 3, 4, 5, 5, 5, 5])))
        texts.append(prompt("" if len(kept) > 2 and chance.random() < 0.15 else name, kept))
    return texts
