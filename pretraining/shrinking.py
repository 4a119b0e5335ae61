"""Halves the large reader's work: a copy is pruned by stages, and learns from the whole one on unlabelled text."""

import random
from pathlib import Path

import numpy as np
import yaml
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

import sources
from aspectra.components.reader import heads
from aspectra.components.reader.heads import prompt
from aspectra.components.reasons.drafting.judge import shipped
from aspectra.encoders.encoder import unit
from aspectra.encoders.hub import Checkpoint
from aspectra.encoders.transformer import Transformer
from aspectra.encoders.weights import read_tokenizer
from aspectra.text.lexicon import function_words
from aspectra.text.segments import segment_texts
from imitation import Example, Stage, batches, learn
from pruning import experts_of
from steps import prompts_of
from student import Arrays, Student, in_bytes, unpruned

STAGES = (
    Stage(50_000, (2e-5, 2e-5), 0.82),  # the rounding in the teacher's answers is error enough to show what counts
    *(Stage(110_000, (3e-4, 2e-4), share) for share in (0.72, 0.64, 0.58, 0.53, 0.49)),
    *(Stage(600_000, (8e-5 * left, 8e-5 * (left - 1))) for left in range(5, 0, -1)),
)
_OPINION_STAGE = Stage(160_000, (1e-4, 0))
_FRAMES = ("The {} was {}.", "My {} is {}", "The {} was {} when we came back.")
_THINGS = ("place", "product", "thing", "work", "area", "app", "team", "unit")
_LEAST_POLARITY = 3.5  # of a plain sentence with an opinion word
_RANK = 32
# The student's topic vectors are more alike. With this factor it finds as many aspects as its teacher on dev text.
_OF_COSINES = 0.93
_PUBLIC = {"cebab": 3_000, "seats-unlabelled": 1_258, "tsa-md": 952, "dmaste": 1_500, "amazon-unlabelled": 11_000}
_TWICE = ("lessons", "prompts", "tsa-md")  # they have the most subjects
_LONGEST, _AT_ONCE = 400, 1_500  # characters; sentences
_COMMON_WORDS, _NEIGHBOURS, _REPLACED = 16_000, 40, 0.4


def shrunk(base: Checkpoint, whole: Arrays, data: Path, work: Path) -> Arrays:
    """Each stage is kept in `work`, so that a stopped run goes on from there."""
    teacher = Transformer(base, adapters=whole, int8=True)
    examples = _examples(teacher, data, work)
    arrays = unpruned(base, whole, _RANK, experts_of(read_tokenizer(base)))
    for number, stage in enumerate(STAGES):
        if not (path := work / f"pruned-{number + 1}.safetensors").exists():
            save_file(learn(Student(base, arrays), batches(examples, number), stage), path)
            print(f"{path.stem}/{len(STAGES)}", flush=True)
        arrays = load_file(path)
    arrays = learn(Student(base, arrays), batches(with_opinion_words(examples, teacher), 0), _OPINION_STAGE)
    return in_bytes(arrays | {"scales": arrays["scales"] * np.float32([_OF_COSINES, _OF_COSINES, 1])})


def with_opinion_words(examples: list[Example], teacher: Transformer) -> list[Example]:
    """Some examples, and each opinion word in plain sentences. Where the teacher doubts its sign, it is overruled."""
    chance, listed = random.Random(0), yaml.safe_load((sources.LESSONS / "opinion-words/en.yaml").read_bytes())
    words = [(word, sign) for name, sign in (("positive", 1), ("negative", -1)) for word in listed[name].split()]
    said = [
        (frame.format(chance.choice(_THINGS), word), sign)
        for word, sign in words
        for frame in chance.sample(_FRAMES, 2)
    ]
    tokens, tokenizer = teacher.read([text for text, _ in said]), read_tokenizer(teacher.checkpoint)
    found, negative, positive = [], heads.SIGNS.start, heads.SIGNS.stop - 1
    for (text, sign), answer in zip(said, np.split(tokens.vectors, tokens.bounds[1:-1]), strict=True):
        polarity = softmax(answer[1:-1, heads.FOCUS]) @ (answer[1:-1, positive] - answer[1:-1, negative])
        lacking = sign * max(_LEAST_POLARITY - sign * polarity, 0)
        answer[:, [negative, positive]] += [-lacking / 2, lacking / 2]
        found += [(tokenizer.encode(text).ids, answer)] * (3 if sign * polarity < 1 else 1)
    return found + chance.sample(examples, len(found) // 2)


def _examples(teacher: Transformer, data: Path, work: Path) -> list[Example]:
    examples, tokenizer = [], read_tokenizer(teacher.checkpoint)
    for kind, texts in _sentences(teacher, data).items():
        texts = [text for text in dict.fromkeys(texts) if len(text) < _LONGEST]
        if not (path := work / f"answers-{kind}.npy").exists():
            parts = (teacher.read(texts[first : first + _AT_ONCE]) for first in range(0, len(texts), _AT_ONCE))
            np.save(path, np.concatenate([part.vectors.astype(np.float16) for part in parts]))
        ids = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
        answers = np.split(np.load(path), np.cumsum(list(map(len, ids)))[:-1])
        examples += list(zip(ids, answers, strict=True)) * (2 if kind in _TWICE else 1)
    return examples


def _sentences(teacher: Transformer, data: Path) -> dict[str, list[str]]:
    chance, lessons = random.Random(0), [*sources.lessons("en"), *sources.lessons("en-hard")]
    problems, coded = sources.problems("en"), sources.coded(data)
    prompts = [text for source in (*lessons, *coded) for _ in range(3) for text in prompts_of(source, chance)]
    entries = [entry for source in (*problems, *coded) for entry in source.reasons]
    prompts += [prompt(entry.statement, entry.seeds[:count]) for entry in entries for count in (0, 4)] + shipped("en")
    texts = {"lessons": [text for source in (*lessons, *problems, sources.examples("en")) for text, _ in source.texts]}
    for name, count in _PUBLIC.items():
        texts[name] = [record["text"] for record in chance.sample(sources.records(data, name), count)]
    found = {kind: segment_texts(own, "en", "sentence").texts for kind, own in texts.items()} | {"prompts": prompts}
    return found | {"varied": _varied(found["lessons"] + prompts, teacher, chance)}


def _varied(texts: list[str], teacher: Transformer, chance: random.Random) -> list[str]:
    """With some words replaced by near ones, so that the student keeps what it knows of words that no source has."""
    words = [
        word for word in teacher.common_words() if word.isascii() and word[2:] and word not in function_words("en")
    ]
    vectors = unit(teacher.word_vectors(words := words[:_COMMON_WORDS]))
    nearest = (np.argpartition(-(vectors @ vector), _NEIGHBOURS)[:_NEIGHBOURS] for vector in vectors)
    near = {word: [words[other] for other in own] for word, own in zip(words, nearest, strict=True)}

    def replaced(word: str) -> str:
        if word not in near or chance.random() >= _REPLACED:
            return word
        return chance.choice(near[chance.choice([word, chance.choice(near[word])])])

    known = set(texts)
    return [varied for text in texts if (varied := " ".join(map(replaced, text.split()))) not in known]
