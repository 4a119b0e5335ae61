"""The cells of a label file as people type them: aspects, each perhaps with a sentiment, as in `room: positive`."""

import difflib
import re
from collections.abc import Iterator, Sequence

from aspectra.base.columns import listed
from aspectra.base.reasons import Reason
from aspectra.base.tables import GENERAL, MIXED, SENTIMENTS
from aspectra.model.labels.label import Label, Quote, folded, trimmed
from aspectra.model.labels.sheets import NOT_YET

_NO_ASPECT = (GENERAL, "none", "-")
NO_REASON = "none"
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "": None, NOT_YET: None}
_SENTIMENTS = {spelling: name for name in (*SENTIMENTS, MIXED) for spelling in (name, name[:3])}
_SIGNS = {"+": "positive", "-": "negative"}
_SEMICOLON, _COMMA = re.compile("[;；\r\n]"), re.compile("[,，、]")
_WITH_SENTIMENT = re.compile(r"(.+)[:：=(]([^:：=()]*)\)?|(.+)([+-])")
_LONGEST_ITEM = 500  # characters; no aspect has such a name


class CellError(Exception):
    """A mistake in one cell."""


class Names:
    """Reads the aspects of a cell, in the spelling of the aspects file. With None for those, any name is one."""

    def __init__(self, aspects: Sequence[str] | None) -> None:
        self._aspects = aspects
        self._exact = set(aspects or ())
        self._known = dict.fromkeys(map(plain, _NO_ASPECT), GENERAL) | {plain(name): name for name in aspects or ()}

    def aspects(self, cell: str) -> list[tuple[str, str | None]]:
        """Each aspect, `general` too, with the sentiment that is typed beside it."""
        return [(self._find(name), sentiment) for name, sentiment in self._items(cell)]

    def sentiments(self, cell: str) -> list[tuple[str, str]]:
        """The sentiments of a `sentiment` cell, each with the aspect that is typed beside it, or with `general`."""
        found = []
        for name, sentiment in self._items(cell):
            if sentiment:
                found.append((self._find(name), sentiment))
            elif plain(name) != NOT_YET:
                found.append((GENERAL, _sentiment(name)))
        return found

    def still_known(self, cell: str) -> tuple[str, ...]:
        """The aspects of a list that may name some that have since been deleted."""
        names = [name for name, _ in self._items(cell) if self._aspects is None or self._has(name)]
        return tuple(sorted({self._find(name) for name in names} - {GENERAL}))

    def _items(self, cell: str) -> Iterator[tuple[str, str | None]]:
        for piece in map(str.strip, _SEMICOLON.split(cell)):
            # An aspect's own name may hold a comma.
            parts = [piece] if self._has(self._split(piece)[0]) else map(str.strip, _COMMA.split(piece))
            yield from (self._split(part) for part in parts if part)

    def _split(self, item: str) -> tuple[str, str | None]:
        """A name that itself ends like a sentiment, such as `c++`, stays whole."""
        if self._has(item) or len(item) > _LONGEST_ITEM or not (match := _WITH_SENTIMENT.fullmatch(item)):
            return item, None
        name, typed = (match[1] or match[3]).strip(), (match[4] or match[2]).strip()
        if self._aspects is None:
            return (name, _SENTIMENTS[plain(typed)]) if plain(typed) in _SENTIMENTS else (item, None)
        if not self._has(name):
            return (name if plain(typed) in _SENTIMENTS else item), None
        return name, None if typed in ("", NOT_YET) else _SIGNS.get(typed) or _sentiment(typed)

    def _has(self, name: str) -> bool:
        return plain(name) in self._known

    def _find(self, name: str) -> str:
        if name in self._exact:
            return name
        if self._aspects is None or self._has(name):
            return self._known.setdefault(plain(name), name)
        nearest = difflib.get_close_matches(plain(name)[:200], self._known, n=1)
        hint = f" Did you mean {self._known[nearest[0]]!r}?" if nearest else ""
        own = [aspect for aspect in self._aspects if aspect != GENERAL]
        raise CellError(
            f"there is no aspect {name[:80]!r}.{hint} The aspects are {listed(own)}. Join several by `;`, and write "
            f"`{GENERAL}` for none."
        )


class Statements:
    """Reads the reasons of a cell, in the spelling of the reasons file. With None for those, any statement is one."""

    def __init__(self, reasons: Sequence[Reason] | None) -> None:
        self._is_open = reasons is None
        # A label that names a reason as it was before a renaming or a joining still holds.
        self._known = {plain(part.statement): one.statement for one in reasons or () for part in one.parts()}
        self._known |= {plain(one.statement): one.statement for one in reasons or ()}

    def reasons(self, cell: str) -> tuple[str, ...] | None:
        typed = [" ".join(piece.split()) for piece in _SEMICOLON.split(cell) if piece.strip()]
        if typed in ([], [NOT_YET]):
            return None
        return tuple(sorted({self._find(one) for one in typed if plain(one) not in (NO_REASON, "-")}))

    def quotes(self, cell: str) -> tuple[Quote, ...]:
        """They only place what the other cells say, so a line that makes no sense is passed over."""
        lines = [[field.strip() for field in line.split(";", 3)] for line in cell.splitlines() if line.count(";") >= 3]
        return tuple(
            Quote(words, aspect, sentiment, self._known.get(plain(reason), reason))
            for aspect, sentiment, reason, words in lines
        )

    def _find(self, statement: str) -> str:
        if self._is_open or plain(statement) in self._known:
            return self._known.setdefault(plain(statement), statement)
        nearest = difflib.get_close_matches(plain(statement)[:200], self._known, n=1)
        hint = f" Did you mean {self._known[nearest[0]]!r}?" if nearest else ""
        raise CellError(
            f"there is no reason {statement[:80]!r}.{hint} Write each as it stands in the reasons file, join several "
            f"by `;`, and write `{NO_REASON}` for none."
        )


def leaving_of(cell: str) -> bool | None:
    if plain(cell) not in _ANSWERS:
        raise CellError(f"`leaving` cannot be {cell[:80]!r}. Write yes or no, or leave it empty.")
    return _ANSWERS[plain(cell)]


def quotes_cell(label: Label) -> str | None:
    return "\n".join(f"{one.aspect}; {one.sentiment}; {one.reason}; {one.words}" for one in label.quotes) or None


def aspects_cell(label: Label) -> str:
    """A sentiment stands beside its aspect only where it is not that of the whole text."""
    if not label.judges_aspects:
        return NOT_YET
    own = dict(label.sentiments)
    names = [f"{name}: {own[name]}" if name in own else name for name in label.aspects]
    return ("; " if own else ";").join(names) or GENERAL


def plain(name: str) -> str:
    return trimmed(folded(name).replace("_", ""))


def _sentiment(typed: str) -> str:
    if plain(typed) not in _SENTIMENTS:
        raise CellError(
            f"there is no sentiment {typed[:80]!r}. Write positive, negative, neutral or mixed, or leave it empty."
        )
    return _SENTIMENTS[plain(typed)]
