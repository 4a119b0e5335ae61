"""Where sentences and clauses start. Each rule is a mask over the words of a whole batch, and sees one line."""

from functools import lru_cache
from typing import Any

import numpy as np
import sentencex
from numpy.typing import NDArray

from aspectra.text.lexicon import Lexicon
from aspectra.text.scores import score_starts
from aspectra.text.words import LINE_BREAK, NOTHING, SPACE, WIDE_SPACE, Words

Mask = NDArray[np.bool_]

_FULL_STOPS = frozenset({".", "..."})
_TERMINATORS = frozenset("!?。؟।")
_BULLETS = frozenset("•●▪◦‣·■►|✓✔")
_CLOSERS = frozenset(")]}»”’\"'」』")
_OPENERS = frozenset("([{«“„¿¡「『")
_DASHES = frozenset("-–—")
_LONGEST_ABBREVIATION = 6
_LONGEST_ANSWER = 7  # words
_SUBJECT_WORDS = 4  # how far after "and" a verb shows that a new clause began: "and the hotel staff were"


def before(values: NDArray[Any], steps: int = 1) -> NDArray[Any]:
    """For each word, the value of the word `steps` earlier (later if negative); zero past the ends.

    It sees across lines, and so across reviews; `Words.before` does not.
    """
    shifted = np.zeros_like(values)
    if 0 < steps < len(values):
        shifted[steps:] = values[:-steps]
    elif 0 < -steps < len(values):
        shifted[:steps] = values[-steps:]
    return shifted


def after(values: NDArray[Any], steps: int = 1) -> NDArray[Any]:
    return before(values, -steps)


def line_starts(words: Words) -> Mask:
    return np.asarray(words.gap == LINE_BREAK)


def sentence_starts(words: Words) -> Mask:
    """After a line break, a bullet or closing punctuation, even where the space is missing, and between scores."""
    is_stop, is_number = words.among(_FULL_STOPS), words.vocabulary.is_number[words.form]
    lines = line_starts(words)
    touches_next = (words.after(words.gap) == NOTHING) & words.after(words.is_word)
    is_address_or_number = touches_next & np.where(
        words.after(is_number), words.before(is_number) | (words.gap != NOTHING), _continues_an_address(words)
    )
    is_list_number = words.before(is_number & lines)
    # "slow... but worth it" is one sentence, which may still part as clauses.
    is_pause = words.before(is_stop) & ~words.after(words.is_capitalised)
    is_end = is_stop & ~words.after(is_stop) & ~(is_address_or_number | is_list_number | is_pause)
    is_end &= ~_ends_an_abbreviation(words, is_end)
    is_end |= words.among(_TERMINATORS) | _ends_an_empty_answer(words, lines)
    starts = lines | words.among(_BULLETS) | _next_opening(words, is_end)
    starts = _with_words(words, starts, lines)
    return starts | score_starts(words, starts)


def clause_starts(words: Words, sentences: Mask) -> Mask:
    """Within sentences: before a contrast, after a semicolon, and at a comma or "and" between two statements."""
    classes = words.lexicon
    is_function = words.among(words.lexicon.function_words)
    is_number = words.vocabulary.is_number[words.form]
    # Two Chinese characters make about one word.
    least = 4 if words.vocabulary.language in ("zh", "ja") else 2

    contrasts = phrase_starts(words, classes.contrasts) & ~words.before(words.among(classes.conjunctions))
    opens_with_comma = words.after(words.among({","})) & ~words.before(words.is_word)  # not "slow though, and"
    contrasts &= words.after(words.is_word) | opens_with_comma
    contrasts &= ~words.before(
        words.among(classes.subjects | classes.auxiliaries | classes.determiners | classes.negations)
    )
    starts = sentences | _between(words, sentences, contrasts | _next_opening(words, words.among({";"})), 1, 1)

    is_comma = words.among({","}) & ~(words.before(is_number) & words.after(is_number))
    is_dash = words.among(_DASHES) & ((words.gap >= SPACE) | (words.after(words.gap) >= SPACE) | words.among({"—"}))
    is_stop = words.among(_FULL_STOPS)
    pauses = _next_opening(words, is_comma | is_dash | (is_stop & words.before(is_stop)))
    pauses |= (words.gap == WIDE_SPACE) & words.is_word & words.before(words.is_word & ~is_function)
    # "friendly, helpful and quick" and "tea, coffee or juice" are lists, not statements.
    is_conjunction = words.among(classes.conjunctions)
    continues_list = words.after(is_conjunction) & ~is_function
    starts |= _between(words, starts, pauses, least, least) & ~continues_list
    return starts | _between(words, starts, _joined_statements(words, starts, classes), 3, 3)


def limit_length(words: Words, starts: Mask, longest: int) -> Mask:
    """Part each piece of over `longest` words about every half of that, where the text most nearly pauses."""
    firsts = np.flatnonzero(starts)
    lengths = np.diff(firsts, append=len(words))
    places = np.flatnonzero(np.repeat(lengths > longest, lengths))
    if not len(places):
        return starts
    piece = np.searchsorted(firsts, places, side="right") - 1
    classes = words.lexicon
    fitness = (
        4 * (words.before(~words.is_word) & words.is_word)[places]
        + 3 * words.among(classes.conjunctions | classes.contrasts)[places]
        + 2 * words.among(classes.subjects)[places]
        + words.among(classes.determiners)[places]
        - 8 * (words.gap[places] < SPACE)
    )
    # Quarters alternate between those that hold a cut and those that keep the cuts apart.
    quarter = longest // 4
    position = places - firsts[piece]
    holds_cut = (position // quarter % 2 == 1) & (lengths[piece] - position > quarter // 2)
    places, group = places[holds_cut], (places - position % quarter)[holds_cut]
    order = np.lexsort((-places, -fitness[holds_cut], group))
    limited = starts.copy()
    limited[places[order][np.unique(group[order], return_index=True)[1]]] = True
    return limited


def _joined_statements(words: Words, starts: Mask, classes: Lexicon) -> Mask:
    """ "and" before a pronoun, or between two verbs with a subject of their own: "was fine and the staff were"."""
    is_verb, is_conjunction = words.among(classes.auxiliaries), words.among(classes.conjunctions)
    follows_verb = np.zeros(len(words), np.bool_)
    marks, conjunctions = np.flatnonzero(is_verb | starts), np.flatnonzero(is_conjunction & ~starts)
    follows_verb[conjunctions] = is_verb[marks[np.searchsorted(marks, conjunctions) - 1]]
    in_subject = words.after(words.is_word & ~is_verb & ~starts & ~words.among(classes.prepositions))
    is_subject, verb_follows = words.among(classes.subjects), np.zeros(len(words), np.bool_)
    for steps in range(2, _SUBJECT_WORDS + 1):
        verb_follows |= in_subject & words.after(is_verb & ~starts, steps)
        in_subject &= words.after(words.is_word & ~starts & ~is_conjunction & ~is_subject, steps)
    return np.asarray(is_conjunction & (words.after(is_subject) | (follows_verb & verb_follows)))


def _between(words: Words, starts: Mask, candidates: Mask, least_before: int, least_after: int) -> Mask:
    """The candidates with enough words on each side, up to the nearest start or other candidate."""
    places = np.flatnonzero(starts | candidates)
    others = np.flatnonzero(~words.is_word | _is_joined(words))
    counts = np.diff(places - np.searchsorted(others, places), append=len(words) - len(others))
    chosen = np.zeros(len(words), np.bool_)
    chosen[places] = candidates[places] & (before(counts) >= least_before) & (counts >= least_after)
    return chosen


def _with_words(words: Words, starts: Mask, lines: Mask) -> Mask:
    """Stray symbols join the sentence before them; at the start of a line, the one after."""
    places = np.flatnonzero(starts)
    is_bare = ~np.logical_or.reduceat(words.is_word, places)
    joined = starts.copy()
    joined[places[is_bare | before(is_bare & lines[places])]] = False
    return joined | lines


def _next_opening(words: Words, marks: Mask) -> Mask:
    """The first word or opening symbol after each mark; closing brackets, quotes and emoji stay behind."""
    spaced_quote = words.among({'"', "'"}) & (words.gap >= SPACE) & (words.after(words.gap) == NOTHING)
    leads = words.among({"$", "€", "£", "#", "@", "*", "+", "-"}) & (words.gap >= SPACE) & ~marks
    lines = line_starts(words)
    # A line's first word takes up the marks that ended the line before.
    may_open = words.is_word | words.among(_OPENERS) | spaced_quote | leads | lines
    places = np.flatnonzero(before(marks | ~may_open) & may_open)
    opening = np.zeros(len(words) + 1, np.bool_)
    opening[np.append(places, len(words))[np.searchsorted(places, np.flatnonzero(marks), side="right")]] = True
    return opening[:-1] & ~lines


def phrase_starts(words: Words, phrases: frozenset[str]) -> Mask:
    """Where one of the words starts; a Chinese one may take two characters."""
    starts = words.among(phrases) & ~_is_joined(words) & ~words.after(_is_joined(words))
    for phrase in phrases:
        if len(phrase) == 2 and phrase[0] >= "\u4e00":
            starts |= words.among({phrase[0]}) & words.after(words.among({phrase[1]}))
    return np.asarray(starts & ~words.before(starts))


def _is_joined(words: Words) -> Mask:
    return (words.gap > NOTHING) & (words.gap < SPACE)


def _continues_an_address(words: Words) -> Mask:
    """True at the full stops of "example.com", "www.example" and "e.g", but not of "good.the"."""
    is_letter = words.vocabulary.matches(r"^[[:ascii:]]$")[words.form]
    endings = words.among({"com", "org", "net", "co", "uk", "io", "gov", "edu", "html", "pdf", "exe"})
    return np.asarray(
        words.after(endings) | words.before(words.among({"www"})) | (words.before(is_letter) & words.after(is_letter))
    )


def _ends_an_empty_answer(words: Words, lines: Mask) -> Mask:
    """True at the comma of "Nothing, the food was perfect", which denies nothing that follows. "No," is not parted."""
    classes, forms = words.lexicon, words.vocabulary.forms
    answers = {one for one in classes.nothing if "_" in one or (one in classes.negations and len(one) > 3)}
    ends = np.zeros(len(words), np.bool_)
    for first in np.flatnonzero(lines & words.among({answer.split("_")[0] for answer in answers})).tolist():
        opening = [forms[form] for form in words.form[first : first + _LONGEST_ANSWER + 1]]
        length = next((place for place, form in enumerate(opening) if form == "," or form in _DASHES), 0)
        if "_".join(opening[:length]) in answers and not lines[first + 1 : first + length + 1].any():
            ends[first + length] = True
    return ends


def _ends_an_abbreviation(words: Words, stops: Mask) -> Mask:
    """True at the stop of "Dr. Lee" and "10 min. late". Before a capitalised function word, even "approx." ends."""
    vocabulary, classes = words.vocabulary, words.lexicon
    common = vocabulary.lexicon.function_words
    is_initial = (vocabulary.matches(r"^\p{Ll}$") & ~vocabulary.among(common))[words.form]
    if not classes.is_stop_list:
        is_title, is_short = words.among(classes.titles), words.among(classes.abbreviations)
    else:
        forms = {vocabulary.forms[form] for form in np.unique(words.form[np.flatnonzero(stops) - 1]).tolist()} - common
        is_short = words.among({form for form in forms if _is_listed(form, vocabulary.language)})
        is_title = is_short & words.is_capitalised
    is_title |= is_initial
    follows = words.before((is_title | is_short) & ~_is_joined(words)) & (words.gap == NOTHING)
    opens_sentence = words.after(words.is_capitalised) & (~words.before(is_title) | words.after(words.among(common)))
    opens_sentence |= words.after(words.among(_CLOSERS)) & words.after(words.is_capitalised, 2)
    return np.asarray(follows & ~opens_sentence)


@lru_cache(maxsize=100_000)
def _is_listed(form: str, language: str) -> bool:
    """As an abbreviation, by sentencex. Its lists hold plain words too, such as "miss" and "app"."""
    if len(form) > _LONGEST_ABBREVIATION or not form.isalpha():
        return False
    return len(sentencex.segment(language, f"Xxxx {form}. Xxxx xxxx")) == 1
