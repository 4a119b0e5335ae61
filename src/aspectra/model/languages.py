"""The language that a model is fitted in, the others that it reads, and the reviews that it cannot read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.options import AUTO, FitOptions
from aspectra.encoders.encoder import MULTILINGUAL
from aspectra.inputs import InputProfile
from aspectra.text.language import find_languages, other_languages
from aspectra.text.segments import Segments

# Those that the multilingual encoder was taught, by its model card.
MULTILINGUAL_READS = (
    *("ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he", "hi", "hr", "hu"),
    *("hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms", "my", "nl", "no", "pl", "pt", "ro"),
    *("ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk", "ur", "vi", "zh"),
)
_MIXED_SHARE = 0.1  # with fewer reviews in other languages, the better English models are worth leaving them unread
_TAUGHT_SHARE = 0.03  # the fast engine knows only words that it has seen, so it needs so much of a language
_NAMED = 3


def with_language(profile: InputProfile, options: FitOptions) -> FitOptions:
    """The options with the language of the text in place of `auto`, and the multilingual encoder for a mixed file."""
    if options.language != AUTO:
        return options
    (main, _), *others = _shares(profile.sample, profile.columns.all_text).items()
    is_mixed = sum(share for code, share in others if code in MULTILINGUAL_READS) >= _MIXED_SHARE
    if is_mixed or main != "en":
        also = f", with some in {', '.join(repr(code) for code, _ in others[:_NAMED])}" if is_mixed else ""
        notes.inform(f"The text is in the language {main!r}{also}. If that is wrong, name it with --language.")
    may_choose = options.encoder is None and not options.student.startswith("bert")
    return replace(options, language=main, encoder=MULTILINGUAL if is_mixed and may_choose else options.encoder)


def read_by_encoder(options: FitOptions) -> tuple[str, ...]:
    if options.language == "en" and options.encoder != MULTILINGUAL:
        return ("en",)
    return tuple(sorted({options.language, *MULTILINGUAL_READS}))


def read_by_fast_engine(options: FitOptions, cells: pl.DataFrame, columns: Sequence[str]) -> tuple[str, ...]:
    """`cells` are the reviews that it was taught on."""
    if len(known := read_by_encoder(options)) == 1:
        return known
    taught = {code for code, share in _shares(cells, columns).items() if share >= _TAUGHT_SHARE and code in known}
    return tuple(sorted({options.language, *taught}))


def without_unread(segments: Segments, reads: Sequence[str]) -> tuple[Segments, dict[int, str]]:
    """The segments of the reviews that can be read, and by row the language of each of the others."""
    unread = other_languages(segments, reads)
    return (segments.where(~np.isin(segments.row, list(unread))) if unread else segments), unread


def describe_unread(languages: Counter[str], reviews: int) -> str:
    """`reviews` is the number of all, read or not."""
    counts = sorted(languages.items(), key=lambda item: (-item[1], item[0]))
    named = ", ".join(f"{count:,} in {code!r}" for code, count in counts[:_NAMED]) + ", and others" * (
        len(counts) > _NAMED
    )
    advice = (
        f"--language {counts[0][0]}" if counts[0][1] > reviews / 2 else f"--encoder {MULTILINGUAL} --engine encoder"
    )
    fix = f" To read them, fit a model with {advice}." if counts[0][0] in MULTILINGUAL_READS else ""
    return (
        f"{languages.total():,} of {reviews:,} reviews are in a language that the model does not read ({named}).{fix}"
    )


def _shares(cells: pl.DataFrame, columns: Sequence[str]) -> dict[str, float]:
    return find_languages(pl.DataFrame([cells[name] for name in columns]))
