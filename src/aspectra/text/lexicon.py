"""The closed word classes of a language: what joins clauses, and what never names a thing.

A model stores its lexicon and segments carry it, so an edit of the language files changes no stored model.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from string import Template

import stopwordsiso
import yaml

from aspectra.errors import AspectraError
from aspectra.text.folding import fold, without_accents

_FOLDER = files("aspectra.text") / "languages"
LANGUAGES = tuple(sorted(file.name.removesuffix(".yaml") for file in _FOLDER.iterdir()))
_LONGEST_TRUSTED = 3  # letters; a Korean syllable is two or three


@dataclass(frozen=True, kw_only=True, eq=False)
class Lexicon:
    """Folded words. A word with an apostrophe is two, so "don't" is listed as `don` and `t`."""

    language: str
    is_stop_list: bool  # the language has no file of its own, so a public list stands in for `others`
    boilerplate: dict[str, str]  # the entries of boilerplate.yaml, each as one regular expression

    contrasts: frozenset[str] = frozenset()  # open a clause whose feeling may differ: "but"
    conjunctions: frozenset[str] = frozenset()  # may join clauses or mere words: "and"
    subjects: frozenset[str] = frozenset()  # pronouns that open a clause
    auxiliaries: frozenset[str] = frozenset()  # finite forms of "be", "have" and the modal verbs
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

    @cached_property
    def function_words(self) -> frozenset[str]:
        of_clauses = self.contrasts | self.conjunctions | self.subjects | self.auxiliaries | self.negations
        return of_clauses | self.determiners | self.prepositions | self.degrees | self.others

    @cached_property
    def never_things(self) -> frozenset[str]:
        """The function words that surely name nothing.

        A public stop list also holds frequent nouns ("quarto", "valor"), so only its shortest words are trusted.
        """
        if not self.is_stop_list:
            return self.function_words
        return frozenset(form for form in self.function_words if len(without_accents(form)) <= _LONGEST_TRUSTED)


@cache
def lexicon(language: str) -> Lexicon:
    """This release's. With only a public stop list, a language's clauses part at punctuation alone."""
    if language in LANGUAGES:
        listed = yaml.load((_FOLDER / f"{language}.yaml").read_text("utf-8"), yaml.BaseLoader)
        classes = {name: frozenset(fold(words.split(), language)) for name, words in listed.items()}
    else:
        classes = {"others": stop_list(language)}
    return Lexicon(language=language, is_stop_list=language not in LANGUAGES, boilerplate=_boilerplate(), **classes)


def stop_list(language: str) -> frozenset[str]:
    if not stopwordsiso.has_lang(language):
        raise AspectraError(
            f"--language {language!r} is not known. Give a two-letter ISO 639-1 code, such as {', '.join(LANGUAGES)}."
        )
    return frozenset(fold(list(stopwordsiso.stopwords(language)), language))


def function_words(language: str) -> frozenset[str]:
    return lexicon(language).function_words


def never_things(language: str) -> frozenset[str]:
    return lexicon(language).never_things


@cache
def _boilerplate() -> dict[str, str]:
    listed = yaml.load((files("aspectra.text") / "boilerplate.yaml").read_text("utf-8"), yaml.BaseLoader)
    patterns: dict[str, str] = {}
    for name, choices in listed.items():
        patterns[name] = Template(f"(?:{'|'.join(choices)})").safe_substitute(patterns)
    return patterns
