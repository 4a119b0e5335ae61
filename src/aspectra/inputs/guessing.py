"""Guessing which columns hold the customers' words, the rating, the date and the review's id."""

from collections.abc import Mapping, Sequence

import polars as pl

from aspectra.base import notes
from aspectra.errors import AspectraError
from aspectra.inputs import names as n
from aspectra.inputs.columns import listed
from aspectra.inputs.header import JOINER
from aspectra.inputs.names import is_plain_name, is_question, is_short, words_of
from aspectra.inputs.rating_cells import read_rating
from aspectra.inputs.rating_words import is_no_answer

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
_THANKING_SHARE = 0.3  # of a column's cells, from which it holds replies whatever its name
_RATING_SHARE = 0.9  # likewise for ratings in words
_PROSE = r"\p{L}\S*\s+\S+\s+\S*\p{L}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{4}"
_MACHINE_TEXT = r"""^(?:https?://\S*$|\[?\{\s*["']|\[["'])"""
_THANKING = (
    r"(?i)thank(?:s| you)\b.{0,30}\b(?:your (?:\w+ )?(?:review|feedback|comments|rating)|taking the time|reaching out)"
    r"|we(?: are|['’]re) (?:\w+ )?sorry|we apologi[sz]e|dear (?:guest|customer)|dank für (?:ihre|deine) bewertung"
)
_QUOTED_MAIL = r"(?s)(?:\n>|wrote:|\n[-_]{3}|\nFrom:).*"
_WRAPPERS = ("label", "value", "seconds", "$date")  # last keys that say nothing, as in `im:rating.label`
_OVERALL = frozenset({"overall", "recommend", "experience"})
_ASKS_RATING = frozenset({"rate", "rating", "satisfied", "satisfaction", "likely", "scale", "stars"})


def guess_text(
    examples: Mapping[str, pl.Series], characters: Mapping[str, int], questions: Mapping[str, str]
) -> tuple[str, ...]:
    """From some filled cells of each column: the most varied prose, all open questions, or the pros and the cons."""
    titles = {name: questions.get(name, name) for name in examples}
    shares = {name: _prose_share(cells) for name, cells in examples.items()}
    amounts = {name: characters[name] * share for name, share in shares.items()}
    has_comments = any(
        amounts[name] and _name_factor(titles[name], False) > 1 and words_of(name) & n.TEXT for name in titles
    )
    factors = {
        name: _REPLY_FACTOR if amounts[name] and _are_replies(cells) else _name_factor(titles[name], has_comments)
        for name, cells in examples.items()
    }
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
    for group in (asked, [name for name in close if words_of(name) & (n.PROS | n.CONS)]):
        if best in group and len(group) > 1:
            notes.inform(
                f"Text columns: {listed(group)} (guessed). If their headings say how the writer feels, "
                "name them with --pros and --cons."
            )
            return tuple(group)
    if factors[best] == _REPLY_FACTOR:
        notes.warn(f"{best!r} seems to hold the firm's replies, but no other column has text. Check the export.")
    others = [name for name in close if name != best]
    also = f" There is text in {listed(others)} too." if others else ""
    notes.inform(f"Text column: {best!r} (guessed; --text names others).{also}")
    return (best,)


def sides(columns: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those of some text columns that are named like pros, and those named like cons."""
    cons = tuple(name for name in columns if words_of(name) & n.CONS)
    return tuple(name for name in columns if words_of(name) & n.PROS and name not in cons), cons


def rating_candidates(columns: Sequence[str], questions: Mapping[str, str]) -> dict[str, int]:
    """Columns named like a review's overall rating, each with a rank: the lower, the clearer."""
    ranks = {}
    for name in columns:
        outer, words = _outer_and_own(questions.get(name, name))
        words = frozenset(word for word in words if not word.isdigit()) - {"out", "to"}
        if outer & (n.NOT_TEXT | n.REPLY):
            continue
        if words <= n.RATING | n.WEAK_RATING | n.FILLER and words & (n.RATING | n.WEAK_RATING):
            ranks[name] = (0 if words & n.RATING else 2) + bool(outer)
        elif not is_short(questions.get(name, name)) and words & _OVERALL and words & _ASKS_RATING:
            ranks[name] = 4 if "overall" in words else 5
    return ranks


def date_candidates(columns: Sequence[str], questions: Mapping[str, str]) -> dict[str, int]:
    """Columns named like a review's date, each with a rank: the lower, the clearer."""
    ranks = {}
    for name in columns:
        outer, words = _outer_and_own(questions.get(name, name))
        if words & (n.DATE | n.CHANGE) and not (outer | words) & n.OTHER_DATE:
            is_plain = words <= n.DATE | n.FILLER | {"on", "de", "utc"}
            # A survey's answers are whole at its end; an update is the last resort, and all that some stores give.
            rank = 3 if words & n.CHANGE else 0 if is_plain else 1 if "end" in words else 2
            ranks[name] = 4 * rank + 2 * ("date" not in words) + bool(outer)
    return ranks


def id_candidates(columns: Sequence[str]) -> list[str]:
    """Columns named like the id of a review, and not of its writer or its product."""
    split = {name: _outer_and_own(name) for name in columns}
    ids = [name for name, (outer, own) in split.items() if own & n.ID and outer | own <= n.ID | n.IDENTIFIED]
    return ids or [name for name, (_, own) in split.items() if own in ({"review", "link"}, {"review", "url"})]


def clearest(ranks: Mapping[str, int], flag: str) -> str | None:
    """The one column of the best rank. Where several share it, none is guessed."""
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) > 1:
        notes.inform(f"Any of {listed(best)} could be the {flag.lstrip('-')}, so none is used. Name one with {flag}.")
    return best[0] if len(best) == 1 else None


def _outer_and_own(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words of the objects that a JSON key lies in, and its own."""
    keys = [name] if " " in name else name.split(".")
    if len(keys) > 1 and keys[-1] in _WRAPPERS:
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
    return _TEXT_NAME_FACTOR if words & (n.TEXT | n.ANSWER | n.PROS | n.CONS) else 1.0


def _are_replies(cells: pl.Series) -> bool:
    own_words = cells.str.replace(_QUOTED_MAIL, "")
    return int(own_words.str.contains(_THANKING).sum()) > _THANKING_SHARE * len(cells)


def _is_asked(title: str) -> bool:
    return is_question(title) or JOINER in title or not is_short(title)


def _is_open(cells: pl.Series, best: pl.Series) -> bool:
    """Whether the answers are the writers' own words, and not picked from a list."""
    is_varied = cells.n_unique() / len(cells) >= _OPEN_VARIETY * best.n_unique() / len(best)
    return is_varied and not _are_ratings(cells) and 4 * int(cells.str.contains(_PROSE).sum()) > len(cells)


def _are_ratings(cells: pl.Series) -> bool:
    read = map(read_rating, cells)
    return sum(bool(one.words or one.top or one.is_no_answer) for one in read) >= _RATING_SHARE * len(cells)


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
