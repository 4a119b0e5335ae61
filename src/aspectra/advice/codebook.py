"""Chooses the excerpts from which a language model writes aspects and reasons, and keeps what the text bears out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from aspectra.advice.discovery import SAMPLE_WORDS
from aspectra.advice.things import complaints
from aspectra.base.arrays import Mask
from aspectra.base.aspects import Aspect, Seed
from aspectra.base.options import ALL, FitOptions
from aspectra.base.reasons import Reason
from aspectra.components.detection.seeds import seeds_of
from aspectra.inputs import InputProfile
from aspectra.model.labels.asking import questions_of
from aspectra.model.languages import with_language
from aspectra.model.networks import open_networks
from aspectra.model.sampling import Sample, draw_samples
from aspectra.teachers.codebook import MOST_ASPECTS, MOST_PIECES, PIECE_BYTES, Codebook, Material, paste_text, pieces_of
from aspectra.teachers.questions import LanguageModel
from aspectra.text.masking import masked_all
from aspectra.text.segments import Segments

_PASTE_BYTES = 32_000  # of excerpts: about 6,000 English words, or 8,000 tokens
_SHORTEST, _LONGEST = 16, 300  # bytes and characters of an excerpt
_COMPLAINTS_PER_OTHER = 6  # the others show what is praised and asked for


def paste_prompt(
    profile: InputProfile,
    options: FitOptions,
    aspects: Sequence[Aspect] = (),
    reasons: Sequence[Reason] = (),
    count: int = MOST_ASPECTS,
) -> str:
    """For a chat window. It asks for what is not among `aspects` and `reasons`, with `count` aspects at most."""
    return paste_text(_material(profile, options, aspects, reasons, count, _PASTE_BYTES)[0])


def plan_codebook(
    teacher: LanguageModel,
    profile: InputProfile,
    options: FitOptions,
    aspects: Sequence[Aspect] = (),
    reasons: Sequence[Reason] = (),
    count: int = MOST_ASPECTS,
) -> tuple[Codebook, Segments]:
    """For `write_codebook`. It sends nothing."""
    material, sample = _material(profile, options, aspects, reasons, count, PIECE_BYTES * MOST_PIECES)
    most = None if options.teacher_budget == ALL else int(options.teacher_budget)
    return Codebook(teacher, replace(material, excerpts=material.excerpts[:most])), sample


def write_codebook(codebook: Codebook, sample: Segments) -> tuple[tuple[Aspect, ...], tuple[Reason, ...]]:
    """The new entries, with those of their seeds that the sample has. An aspect needs one."""
    aspects, reasons = codebook.write()

    def present(seeds: Sequence[Seed]) -> tuple[Seed, ...]:
        return tuple(seed for seed in seeds if _occurs(seed, sample))

    aspects = [replace(one, seeds=seeds) for one in aspects if (seeds := present(one.seeds))]
    names = {one.name for one in (*codebook.material.aspects, *aspects)}
    return tuple(aspects), tuple(
        replace(one, seeds=present(one.seeds), aspect=one.aspect if one.aspect in names else None) for one in reasons
    )


def _occurs(seed: Seed, sample: Segments) -> bool:
    return bool(seeds_of([Aspect("any", (seed,))], sample.language).find(sample).counts.sum())


def _material(
    profile: InputProfile,
    options: FitOptions,
    aspects: Sequence[Aspect],
    reasons: Sequence[Reason],
    count: int,
    size: int,
) -> tuple[Material, Segments]:
    """From the first reviews of the sample that `fit` learns from, so that they are read only once."""
    options = replace(with_language(profile, options), engine="encoder", reader="small", sentiment_model="none")
    sample = draw_samples(profile, options, quiet=True)[0].up_to(SAMPLE_WORDS)
    reader = open_networks(options).reader
    reader.read(sample.segments, keep=True)
    sentences = _sentences(sample, complaints(sample, reader), options.seed)
    sentences = sentences.filter(pl.col("key").str.len_bytes().cum_sum() <= size)
    cells = sentences.select("row", "column").unique().rows()
    whole = dict(zip(cells, masked_all([sample.cells[column][row] for row, column in cells]), strict=True))
    parts = (whole[row, column].part(start, end) for row, column, start, end, _ in sentences.iter_rows())
    excerpts = pieces_of([" ".join(part.split()) for part in parts], size)[0]
    questions = list(questions_of(profile.columns).values())
    material = Material(excerpts=excerpts, questions=questions, aspects=aspects, reasons=reasons, most_aspects=count)
    return material, sample.segments


def _sentences(sample: Sample, is_complaint: Mask, seed: int) -> pl.DataFrame:
    """`row`, `column`, `start`, `end` and `key` of distinct ones. Every review gives one before any gives a second."""
    segments = sample.segments
    table = segments.table().with_columns(sentence=segments.sentence, is_complaint=is_complaint)
    table = table.group_by("sentence", maintain_order=True).agg(
        pl.first("row", "column", "start"),
        pl.last("end"),
        pl.col("is_complaint").any(),
        key=pl.col("text").str.join(" ").str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars(),
    )
    table = table[np.random.default_rng(seed).permutation(table.height)].unique(
        "key", keep="first", maintain_order=True
    )
    turn = pl.int_range(pl.len())
    is_short = pl.col("key").str.len_bytes() < _SHORTEST  # these come last: most are a mere verdict
    return (
        table.with_columns(end=pl.min_horizontal("end", pl.col("start") + _LONGEST), is_short=is_short)
        .sort("is_short", turn.over("row", "is_complaint"), maintain_order=True)
        .with_columns(
            place=turn.over("is_complaint") * pl.when("is_complaint").then(1).otherwise(_COMPLAINTS_PER_OTHER)
        )
        .sort("place", maintain_order=True)
        .select("row", "column", "start", "end", pl.col("key").str.head(_LONGEST))
    )
