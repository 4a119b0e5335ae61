"""The language that a model is fitted in, and the reviews that it cannot read."""

from collections import Counter
from dataclasses import replace

import polars as pl

from aspectra.base import notes
from aspectra.base.options import AUTO, FitOptions
from aspectra.encoders.encoder import MULTILINGUAL, MULTILINGUAL_READS
from aspectra.inputs import InputProfile
from aspectra.text.language import find_languages

_MIXED_SHARE = 0.1  # with fewer reviews in other languages, the better English models are worth leaving them unread
_NAMED = 3


def with_language(profile: InputProfile, options: FitOptions) -> FitOptions:
    """The options with the language of the text in place of `auto`, and the multilingual encoder for a mixed file."""
    if options.language != AUTO:
        return options
    texts = pl.DataFrame([profile.sample[name] for name in profile.columns.all_text])
    (main, _), *others = find_languages(texts).items()
    is_mixed = sum(share for code, share in others if code in MULTILINGUAL_READS) >= _MIXED_SHARE
    if is_mixed or main != "en":
        also = f", with some in {', '.join(repr(code) for code, _ in others[:_NAMED])}" if is_mixed else ""
        notes.inform(f"The text is in the language {main!r}{also}. If that is wrong, name it with --language.")
    may_choose = options.encoder is None and not options.student.startswith("bert")
    return replace(options, language=main, encoder=MULTILINGUAL if is_mixed and may_choose else options.encoder)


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
