"""Labels as arrays, and a model's answers in the same form. Classes are the aspects and then `general`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.tables import GENERAL
from aspectra.components.sentiment.component import Sentiment
from aspectra.errors import AspectraError
from aspectra.model.labels.passages import Passages
from aspectra.model.pipeline import Prediction

SIGNS = {"negative": (True, False), "neutral": (False, False), "positive": (False, True), "mixed": (True, True)}


@dataclass(frozen=True)
class Truth:
    """A text has `general` only if it has no aspect, and a sentiment."""

    passages: Passages
    mentions: Mask  # (texts, classes)
    is_judged: Mask  # (texts, aspects): the label says yes or no
    is_signed: Mask  # (texts, classes): it gives a sentiment
    signs: Mask  # (texts, classes, 2): blame and praise
    quoted: Mask  # (members, classes, 3): a quote there blames, is neutral, or praises

    @classmethod
    def of(cls, passages: Passages, names: Sequence[str]) -> "Truth":
        """`names` are the classes."""
        labels, places = passages.labels, {name: place for place, name in enumerate(names)}
        if unknown := {aspect for label in labels for aspect in label.aspects} - places.keys():
            raise AspectraError(f"The labels name {min(unknown)!r}, which is no aspect of the model. Relabel those.")
        mentions, is_signed = np.zeros((2, len(labels), len(names)), np.bool_)
        is_judged, signs = np.ones_like(mentions[:, :-1]), np.zeros((*mentions.shape, 2), np.bool_)
        for row, label in enumerate(labels):
            if label.among is not None:
                is_judged[row] = [label.judges(name) for name in names[:-1]]
            for aspect, sentiment in label.said:
                place = row, places[aspect]
                mentions[place], is_signed[place] = aspect != GENERAL or bool(sentiment), bool(sentiment)
                signs[place] = SIGNS[sentiment or "neutral"]
        quoted = np.zeros((len(passages.members), len(names), 3), np.bool_)
        for member, quote in passages.quoted:
            if quote.aspect in places and quote.sentiment in SIGNS:
                place, said = (passages.owner[member], places[quote.aspect]), SIGNS[quote.sentiment]
                # The user may have corrected the label, and left its quotes.
                if quote.aspect == GENERAL or (mentions[place] and (signs[place] >= said).all()):
                    quoted[member, place[1]] |= [said[0], not any(said), said[1]]
        return cls(passages, mentions, is_judged, is_signed, signs, quoted)

    @property
    def aspects(self) -> Mask:
        """(texts, aspects)"""
        return self.mentions[:, :-1]

    @property
    def verdicts(self) -> Mask:
        """(texts, 2 * classes), as `verdicts_of` gives a model's."""
        return self.signs.reshape(len(self.signs), -1)

    def aspects_of(self, is_found: Mask) -> Mask:
        """From (members, aspects) to (texts, aspects), where the labels judge."""
        return np.maximum.reduceat(is_found, self.passages.openings) & self.is_judged

    def verdicts_of(self, member: Indices, aspect: Indices, sign: Indices) -> Mask:
        """From some mentions to (texts, 2 * classes), where the labels say what is right."""
        found = np.zeros_like(self.signs)
        found[self.passages.owner[member[sign != 0]], aspect[sign != 0], (sign[sign != 0] > 0).astype(np.intp)] = True
        is_known = self.is_signed | np.pad(self.is_judged & ~self.aspects, ((0, 0), (0, 1)))
        return (found & is_known[..., None]).reshape(len(found), -1)

    def with_general(self, is_found: Mask) -> Mask:
        """(members, classes): a text's sentiment as a whole is taken from all its segments."""
        return np.column_stack([is_found, self.mentions[self.passages.owner, -1]])

    def places(self, scores: Floats) -> Mask:
        """(members, classes): the segments that have a text's labelled aspects: those quoted, found or likeliest."""
        owner, openings = self.passages.owner, self.passages.openings
        best = np.maximum.reduceat(scores, openings)[owner]
        is_best = scores == best
        counts = is_best.cumsum(axis=0)
        is_first_best = is_best & (counts - (counts - is_best)[openings][owner] == 1)
        found = self.with_general(np.where(best > 0.5, scores > 0.5, is_first_best) & self.aspects[owner])
        is_quoted = self.quoted.any(axis=2) & self.mentions[owner]
        return np.where(np.maximum.reduceat(is_quoted, openings)[owner], is_quoted, found)

    def read(self, prediction: Prediction) -> tuple[Mask, Mask]:
        """What a model says of the texts: their aspects and their verdicts."""
        is_found = prediction.scores[self.passages.members] > 0.5
        member, aspect = np.nonzero(self.with_general(is_found))
        sign = prediction[Sentiment].of_aspects(self.passages.members[member], aspect).sign
        return self.aspects_of(is_found), self.verdicts_of(member, aspect, sign)
