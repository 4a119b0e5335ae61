"""A label is what the user says of a text. It is known by that text alone, so it outlives a new export."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from aspectra.base.tables import GENERAL, MIXED
from aspectra.text.cleaning import clean

MAX_LABELS = 200_000
HEADINGS = {"pros": 1, "cons": -1}
_OUTER_MARKS = ".,;:!?'\"。、"
_KEY_DIGITS = 16


@dataclass(frozen=True, order=True)
class Quote:
    """Where in its text a label's aspect or reason is told."""

    words: str
    aspect: str
    sentiment: str
    reason: str = ""


@dataclass(frozen=True)
class Label:
    text: str  # one segment or several
    aspects: tuple[str, ...]  # all that it mentions; none for `general`
    sentiment: str | None = None  # of the whole text: positive, negative, neutral or mixed
    review: str | None = None  # the cell that the text stands in, since a model reads a segment with its neighbours
    heading: str | None = None  # pros or cons, if the cell is in such a column
    sentiments: tuple[tuple[str, str], ...] = ()  # sorted (aspect, sentiment), where it is not `sentiment`
    among: tuple[str, ...] | None = None  # the aspects that there were to choose from; None for all
    row: int | None = None  # of a whole review that was drawn by chance: its place in the input
    reasons: tuple[str, ...] | None = None  # the statements of all that it tells; None if the label does not say
    leaving: bool | None = None  # the writer has left, or threatens to
    quotes: tuple[Quote, ...] = ()
    whole_only: bool = False  # as a teacher's: it says nothing of the same words within a longer cell

    def sentiment_of(self, aspect: str) -> str | None:
        """Of one of its aspects, or of `general`. A mixed text does not say which of several aspects is praised."""
        if own := dict(self.sentiments).get(aspect):
            return own
        return None if self.sentiment == MIXED and len(self.aspects) > 1 else self.sentiment

    def judges(self, aspect: str) -> bool:
        """Whether it says yes or no of the aspect. Of one that was added later, it says nothing."""
        return self.among is None or aspect in self.among or aspect in self.aspects

    @property
    def judges_aspects(self) -> bool:
        """One that tells only of reasons or of leaving does not."""
        return bool(self.aspects or self.sentiment) or self.among != () or (self.reasons, self.leaving) == (None, None)

    def feeling(self, said: Iterable[tuple[str, str | None]]) -> "Label":
        """With these aspects and their sentiments. One that is given with `general` is that of the whole text."""
        by_aspect: dict[str, set[str | None]] = {}
        for aspect, sentiment in said:
            by_aspect.setdefault(aspect, set()).add(sentiment)
        whole = overall(by_aspect.pop(GENERAL, ()))
        own = {aspect: overall(sentiments) for aspect, sentiments in sorted(by_aspect.items())}
        shared = set(own.values())
        if not whole and len(shared) == 1 and (len(own) == 1 or MIXED not in shared):
            whole = shared.pop()
        label = replace(self, aspects=tuple(own), sentiment=whole, sentiments=())
        apart = [(aspect, one) for aspect, one in own.items() if one and one != label.sentiment_of(aspect)]
        return replace(label, sentiments=tuple(apart))

    @property
    def said(self) -> list[tuple[str, str | None]]:
        """Each aspect with its sentiment; `general` if there is none."""
        return [(aspect, self.sentiment_of(aspect)) for aspect in self.aspects or (GENERAL,)]

    def over(self, answer: "Label") -> "Label":
        """With what a teacher's answer says of all that this label leaves open."""
        return replace(
            self if self.judges_aspects else replace(answer, review=self.review, whole_only=self.whole_only),
            reasons=answer.reasons if self.reasons is None else self.reasons,
            leaving=answer.leaving if self.leaving is None else self.leaving,
            quotes=self.quotes or answer.quotes,
        )

    def renamed(self, names: Mapping[str, str | None]) -> "Label":
        """With new names for some aspects, and without those that are given None."""
        said = [(new, sentiment) for old, sentiment in self.said if (new := names.get(old, old))]
        among = self.among and tuple(sorted({new for old in self.among if (new := names.get(old, old))} - {GENERAL}))
        label = replace(self, among=among).feeling(said)
        return label if label.sentiment or label.sentiments else replace(label, sentiment=self.sentiment)


def overall(sentiments: Iterable[str | None]) -> str | None:
    """Of several things that are said. As in the report, praise beside a neutral remark is praise."""
    distinct = {sentiment for sentiment in sentiments if sentiment}
    opinions = distinct - {"neutral"} or distinct
    return MIXED if len(opinions) > 1 else next(iter(opinions), None)


class Labels:
    """One label for each text. Of two for the same text, the later is kept, so `Labels([*old, new])` corrects one.

    If the earlier is a teacher's answer, it still holds where the later says nothing.
    """

    def __init__(self, labels: Iterable[Label] = ()) -> None:
        self.by_key: dict[str, Label] = {}
        for label in labels:
            earlier = self.by_key.get(key := key_of(label.text))
            self.by_key[key] = label.over(earlier) if earlier and earlier.whole_only else label

    def __len__(self) -> int:
        return len(self.by_key)

    def __iter__(self) -> Iterator[Label]:
        return iter(self.by_key.values())

    @cached_property
    def keys(self) -> list[str]:
        """In the order of the labels."""
        return list(self.by_key)


def key_of(text: str) -> str:
    """The same for texts that differ only in case, spacing, markup or outer punctuation. Models store these."""
    return hashlib.sha256(trimmed(folded(clean([text]).text)).encode()).hexdigest()[:_KEY_DIGITS]


def folded(cleaned: str) -> str:
    return "".join(unicodedata.normalize("NFKC", cleaned).casefold().split())


def trimmed(text: str) -> str:
    return text.strip(_OUTER_MARKS) or text
