"""Guessing which columns hold the customers' words, the rating, the date and the review's id."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import polars as pl

from aspectra.base import notes
from aspectra.base.columns import JOINER, listed
from aspectra.errors import AspectraError
from aspectra.inputs import names as n
from aspectra.inputs.names import PATTERNS, is_plain_name, is_question, is_short, word_list, words_of
from aspectra.inputs.rating_cells import read_rating
from aspectra.inputs.rating_words import is_no_answer
from aspectra.text.forms import heading_sign

REPLY_SHARE = 0.3  # of some cells, from which all of them are taken for the firm's replies
DOUBTFUL = 99  # the rank of a question that may ask about one side of the experience. It is named, but never taken
# How a column's characters count toward its being the text. Set by reasoning; the margins on real exports are wide.
_TEXT_NAME_FACTOR = 5.0
_OTHER_NAME_FACTOR = 0.2
_REPLY_FACTOR = 0.0001  # the firm's replies are read only if nothing else is text
_LIST_FACTOR = 0.05  # a JSON list such as a ticket's comments may hold the words of both sides
_LABEL_FACTOR = 0.1  # for a cell of one or two words
_VARIETY_POWER = 0.75  # of the share of distinct cells
_STAND_IN_SHARE = 0.2  # of varied prose, for a column to be read in place of an empty one that is named like text
_RUNNER_UP_SHARE = 0.1  # of the best score, from which another column is mentioned
_OPEN_VARIETY = 0.7  # of the best column's share of distinct cells, from which a question is an open one
_RATING_SHARE = 0.9  # of a column's cells, from which it holds ratings in words
_EXAMPLES = 500  # filled cells of each column
_PROSE = r"\p{L}\S*\s+\S+\s+\S*\p{L}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{4}"
_MACHINE_TEXT = r"""^(?:(?:https?://|\d{4}-\d\d-\d\d)\S*$|\[?\{\s*["']|\[["'])"""
_QUOTED_MAIL = r"(?s)(?:\n>|wrote:|\n[-_]{3}|\nFrom:).*"
_NPS_GROUP = "_nps_group"  # Qualtrics adds such a column to each question that gives an NPS


def guess_text(
    sample: pl.DataFrame, characters: Mapping[str, int], questions: Mapping[str, str], kinds: Collection[frozenset[str]]
) -> dict[int, tuple[str, ...]]:
    """The columns of text, by the sign of their heading. `kinds` are the sets of columns that the files have."""
    examples = {cells.name: cells.drop_nulls()[:_EXAMPLES] for cells in sample}
    text = tuple(examples) if len(frozenset().union(*kinds)) == 1 else _best_text(examples, characters, questions)
    for kind in kinds:
        if kind.isdisjoint(text):  # these files name their text otherwise; a column that the others have too is not it
            own = kind.difference(*(other for other in kinds if not other.isdisjoint(text)))
            with suppress(AspectraError):
                text += _best_text({name: examples[name] for name in examples if name in own}, characters, questions)
    signs = {name: heading_sign(questions.get(name, name)) for name in text}
    return {sign: tuple(name for name in text if signs[name] == sign) for sign in (0, 1, -1)}


def are_replies(cells: pl.Series) -> pl.Series:
    """Whether each reads as a firm's answer to a customer."""
    return cells.str.replace(_QUOTED_MAIL, "").str.contains(PATTERNS["reply"]).fill_null(False)


def asks_to_recommend(name: str, columns: Collection[str], questions: Mapping[str, str]) -> bool:
    return bool(words_of(questions.get(name, name)) & n.RECOMMEND) or name.lower() + _NPS_GROUP in map(
        str.lower, columns
    )


def _best_text(
    examples: Mapping[str, pl.Series], characters: Mapping[str, int], questions: Mapping[str, str]
) -> tuple[str, ...]:
    """From some filled cells of each column: the most varied prose, all open questions, or the pros and the cons."""
    titles = {name: questions.get(name, name) for name in examples}
    shares = {name: _prose_share(cells) for name, cells in examples.items()}
    prose = [name for name in examples if shares[name] > _LABEL_FACTOR**3 and examples[name].str.contains(_PROSE).any()]
    # `Q2 - Topics` is what a tool has made of the text in `Q2`.
    amounts = {name: characters[name] * shares[name] * (name.rpartition(JOINER)[0] not in prose) for name in examples}
    has_comments = any(
        amounts[name] and _name_factor(titles[name], False) > 1 and words_of(name) & n.TEXT for name in titles
    )
    factors = {name: _name_factor(titles[name], has_comments) for name in examples}
    for name in prose if prose[1:] else ():
        if not words_of(name) & n.TEXT and are_replies(examples[name]).sum() > REPLY_SHARE * len(examples[name]):
            factors[name] = _REPLY_FACTOR
    scores = {name: amounts[name] * factors[name] * (_LIST_FACTOR if "[]." in name else 1) for name in examples}
    best = max(scores, key=scores.__getitem__, default="")
    empty = [name for name, cells in examples.items() if all(map(is_no_answer, cells))]
    meant = [name for name in empty if factors[name] == _TEXT_NAME_FACTOR or _is_asked(titles[name])]
    if (
        not any(amounts.values())
        or (factors[best] != _TEXT_NAME_FACTOR and not examples[best].str.contains(_PROSE).any())
        or (meant and (factors[best] < 1 or (shares[best] < _STAND_IN_SHARE and not is_plain_name(best))))
    ):
        cause = f"There is no text in {listed(meant or empty)}, and no other" if empty else "No"
        raise AspectraError(
            f"{cause} column seems to hold reviews. Check the export, or name the text with --text: "
            f"the columns are {listed(list(characters))}."
        )
    close = [name for name, score in scores.items() if score >= _RUNNER_UP_SHARE * scores[best]]
    asked = [
        name
        for name in examples
        if _is_asked(titles[name])
        and factors[name] >= 1
        and amounts[name] >= _RUNNER_UP_SHARE * amounts[best]
        and _is_open(examples[name], examples[best])
    ]
    for group in (asked, [name for name in close if heading_sign(titles[name])]):
        if best in group and len(group) > 1:
            return tuple(group)
    if factors[best] == _REPLY_FACTOR:
        notes.warn(f"{best!r} seems to hold the firm's replies, but no other column has text. Check the export.")
    if others := [name for name in close if name != best]:
        notes.inform(f"There is text in {listed(others)} too. To read it, name each column of text with --text.")
    return (best,)


def rating_candidates(columns: Sequence[str], questions: Mapping[str, str]) -> dict[str, int]:
    """Columns named like a review's overall rating, each with a rank: the lower, the clearer."""
    ranks = {}
    for name in columns:
        title = questions.get(name, name)
        outer, words = _outer_and_own(re.sub(r"[(\[][^(\[]*\d.*", "", title).strip())  # without a stated scale
        words = frozenset(word for word in words if not word.isdigit()) - {"out", "to"}
        if outer & (n.NOT_TEXT | n.REPLY) or name.lower().endswith(_NPS_GROUP):
            continue
        is_asked = not is_short(title) and words & word_list("asks_rating")
        if words <= n.RATING | n.WEAK_RATING | n.FILLER and words & (n.RATING | n.WEAK_RATING):
            ranks[name] = (0 if words & n.RATING else 2) + bool(outer)
        elif is_asked and words & {"overall", "experience"}:
            ranks[name] = 4 if "overall" in words else 5
        elif (is_asked or not words & n.RECOMMEND) and asks_to_recommend(name, columns, questions):
            ranks[name] = 5
        elif is_asked:
            ranks[name] = DOUBTFUL
    return ranks


def date_candidates(columns: Sequence[str], questions: Mapping[str, str]) -> dict[str, int]:
    """Columns named like a review's date, each with a rank: the lower, the clearer."""
    ranks = {}
    for name in columns:
        outer, words = _outer_and_own(questions.get(name, name))
        if words & (n.DATE | word_list("change")) and not (outer | words) & n.OTHER_DATE:
            is_plain = words <= n.DATE | n.FILLER | {"on", "de", "utc"}
            # A survey's answers are whole at its end; an update is the last resort, and all that some stores give.
            rank = 3 if words & word_list("change") else 0 if is_plain else 1 if "end" in words else 2
            ranks[name] = 4 * rank + 2 * ("date" not in words) + bool(outer)
    return ranks


def id_candidates(columns: Sequence[str]) -> list[str]:
    """Columns named like the id of a review, and not of its writer or its product."""
    split = {name: _outer_and_own(name) for name in columns}
    ids = [name for name, (outer, own) in split.items() if own & n.ID and outer | own <= n.ID | word_list("identified")]
    return ids or [name for name, (_, own) in split.items() if own in ({"review", "link"}, {"review", "url"})]


def _outer_and_own(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words of the objects that a JSON key lies in, or of the header's upper row, and its own."""
    keys = name.split("." if " " not in name else JOINER) if is_short(name) else [name]
    if len(keys) > 1 and keys[-1] in word_list("wrappers"):
        keys.pop()
    return words_of(" ".join(keys[:-1])), words_of(keys[-1])


def _name_factor(name: str, has_comments: bool) -> float:
    """Beside a column of comments, a bare `Response` is the firm's."""
    words = words_of(name)
    if is_short(name) and not is_question(name):
        if words & n.REPLY or (words & n.FIRM and words & (n.ANSWER | n.TEXT) and not words & {"review", "feedback"}):
            return _REPLY_FACTOR
        if words & n.NOT_TEXT and not ("review" in words and words & (n.FIRM | {"product"}) and len(words) == 2):
            return _OTHER_NAME_FACTOR
        if words & n.ANSWER and has_comments:
            return _OTHER_NAME_FACTOR
    elif words & (n.ANSWER | n.REPLY) and words & n.FIRM and not is_question(name):
        return _REPLY_FACTOR
    return _TEXT_NAME_FACTOR if words & (n.TEXT | n.ANSWER) or heading_sign(name) else 1.0


def _is_asked(title: str) -> bool:
    return is_question(title) or JOINER in title or not is_short(title)


def _is_open(cells: pl.Series, best: pl.Series) -> bool:
    """Whether the answers are the writers' own words, and not picked from a list."""
    is_varied = cells.n_unique() / len(cells) >= _OPEN_VARIETY * best.n_unique() / len(best)
    return is_varied and not _are_ratings(cells) and 4 * int(cells.str.contains(_PROSE).sum()) > len(cells)


def _are_ratings(cells: pl.Series) -> bool:
    read = map(read_rating, cells)
    return sum(one is None or bool(one.words or one.top) for one in read) >= _RATING_SHARE * len(cells)


def _prose_share(cells: pl.Series) -> float:
    """Near 1 for sentences that differ from row to row; less for labels, and 0 for numbers and links."""
    if cells.is_empty():
        return 0.0
    human = cells.filter(cells.str.contains(r"\p{L}") & ~cells.str.contains(_MACHINE_TEXT))
    if len(human) and _are_ratings(human):
        return _LABEL_FACTOR**3
    prose = int(human.str.contains(_PROSE).sum())
    variety: float = (cells.n_unique() / len(cells)) ** _VARIETY_POWER
    return (prose + _LABEL_FACTOR * (len(human) - prose)) / len(cells) * variety
