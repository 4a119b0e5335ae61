"""The closed word classes of a language: what joins clauses, and what never names a thing."""

from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import stopwordsiso
import yaml

from aspectra.errors import AspectraError
from aspectra.text.words import fold

_FOLDER = files("aspectra.text") / "languages"
LANGUAGES = tuple(sorted(file.name.removesuffix(".yaml") for file in _FOLDER.iterdir()))


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """Folded words. A word with an apostrophe is two, so "don't" is listed as `don` and `t`."""

    contrasts: frozenset[str] = frozenset()  # open a clause whose feeling may differ: "but"
    conjunctions: frozenset[str] = frozenset()  # may join clauses or mere words: "and"
    subjects: frozenset[str] = frozenset()  # pronouns that open a clause
    auxiliaries: frozenset[str] = frozenset()  # finite forms of "be", "have" and the modal verbs
    determiners: frozenset[str] = frozenset()  # come before a noun
    prepositions: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    degrees: frozenset[str] = frozenset()  # come before an adjective: "very"
    others: frozenset[str] = frozenset()
    nothing: frozenset[str] = frozenset()  # whole answers that say there is nothing to say, words joined by "_"


@cache
def lexicon(language: str) -> Lexicon:
    """A language without a file of its own gets a public stop list, and its clauses part at punctuation only."""
    if language in LANGUAGES:
        classes = yaml.load((_FOLDER / f"{language}.yaml").read_text("utf-8"), yaml.BaseLoader)
        return Lexicon(**{name: frozenset(fold(words.split(), language)) for name, words in classes.items()})
    if not stopwordsiso.has_lang(language):
        raise AspectraError(
            f"--language {language!r} is not known. Give a two-letter ISO 639-1 code, such as {', '.join(LANGUAGES)}."
        )
    return Lexicon(others=frozenset(fold(list(stopwordsiso.stopwords(language)), language)))


@cache
def function_words(language: str) -> frozenset[str]:
    classes = lexicon(language)
    return frozenset().union(*(getattr(classes, field.name) for field in fields(classes) if field.name != "nothing"))
