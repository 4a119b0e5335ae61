"""The closed word classes of a language: what joins clauses, and what never names a thing."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import stopwordsiso
import yaml

from aspectra.errors import AspectraError
from aspectra.text.words import fold, without_accents

_FOLDER = files("aspectra.text") / "languages"
LANGUAGES = tuple(sorted(file.name.removesuffix(".yaml") for file in _FOLDER.iterdir()))
_LONGEST_TRUSTED = 3  # letters; a Korean syllable is two or three


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """Folded words. A word with an apostrophe is two, so "don't" is listed as `don` and `t`."""

    contrasts: frozenset[str] = frozenset()  # open a clause whose feeling may differ: "but"
    conjunctions: frozenset[str] = frozenset()  # may join clauses or mere words: "and"
    subjects: frozenset[str] = frozenset()  # pronouns that open a clause
    auxiliaries: frozenset[str] = frozenset()  # finite forms of "be", "have" and the modal verbs
    modals: frozenset[str] = frozenset()  # those of them that a negation cannot do without: "did not like"
    determiners: frozenset[str] = frozenset()  # come before a noun
    prepositions: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    degrees: frozenset[str] = frozenset()  # come before an adjective: "very"
    others: frozenset[str] = frozenset()

    # These are not function words.
    titles: frozenset[str] = frozenset()  # abbreviations that need a word after them: "Dr.", "approx."
    abbreviations: frozenset[str] = frozenset()  # those that may also end a sentence: "min."
    nothing: frozenset[str] = frozenset()  # whole answers that say there is nothing to say, words joined by "_"
    exceptions: frozenset[str] = frozenset()  # take such an answer back: "apart from"
    hedges: frozenset[str] = frozenset()  # do so at the start of a clause: "maybe"
    links: frozenset[str] = frozenset()  # make a subject of it, as auxiliaries do: "no problem gets solved"
    asides: frozenset[str] = frozenset()  # add nothing to it: "no problems were found"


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
    own = lexicon(language)
    of_clauses = own.contrasts | own.conjunctions | own.subjects | own.auxiliaries | own.negations
    return of_clauses | own.determiners | own.prepositions | own.degrees | own.others


@cache
def never_things(language: str) -> frozenset[str]:
    """The function words that surely name nothing.

    A public stop list also holds frequent nouns ("quarto", "valor"), so only its shortest words are trusted.
    """
    if language in LANGUAGES:
        return function_words(language)
    return frozenset(form for form in function_words(language) if len(without_accents(form)) <= _LONGEST_TRUSTED)
