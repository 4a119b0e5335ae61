"""Counts the entries of the user's list, or of a draft, and gives each mention at most one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
import polars as pl

from aspectra.base import notes, progress
from aspectra.base.arrays import Floats, Indices
from aspectra.base.reasons import DRAFT, Reason, ReasonList
from aspectra.components.aspects.component import Aspects
from aspectra.components.aspects.overrides import PRESENT, UNKNOWN, LabelOverrides
from aspectra.components.component import Batch, Component, Training
from aspectra.components.detection.seeds import Seeds
from aspectra.components.reasons.detector import NONE, Detector, Likeness, Matches, Weights, mention_sides, open_sides
from aspectra.components.reasons.drafting.draft import draft_reasons
from aspectra.components.reasons.embedders import Embedder, NetworkEmbedder, TableEmbedder
from aspectra.components.store import stored
from aspectra.errors import AspectraError

_CERTAIN = 12.0  # the logit of a labelled reason


class Matcher(Protocol):
    """A Detector, or the groups of a model of format 2."""

    def match(self, batch: Batch) -> Matches: ...


@stored("entry")
@dataclass(frozen=True, kw_only=True)
class Entry:
    """What a model keeps of a reason, or of one that it includes, besides its vector and its seeds."""

    statement: str  # under which it is counted. Entries with the same are one reason
    kind: str
    aspect: str | None = None
    hidden: bool = False
    usual_aspect: str | None = None  # in the sample
    sampled: int = 0  # its mentions there


@dataclass(frozen=True)
class FoundReasons:
    entries: tuple[Entry, ...]
    entry: Indices  # (mentions,): the one that each tells, or NONE
    logits: Floats  # (segments, entries)

    @property
    def statements(self) -> pl.Series:
        """(mentions,): null for a mention that tells no entry, or a hidden one."""
        shown = [None, *(None if entry.hidden else entry.statement for entry in self.entries)]
        return pl.Series(shown, dtype=pl.String).gather(self.entry + 1)


@stored("reasons")
@dataclass(frozen=True)
class Reasons(Component[FoundReasons]):
    name = "reasons"

    entries: tuple[Entry, ...]
    matcher: Matcher | None  # models of format 1 have none
    source: str | None  # as in a ReasonList; None for the groups of format 2
    overrides: LabelOverrides | None = None  # with a state for each entry

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        """The list must have been drafted, if none was given."""
        assert training.reasons
        embedder = NetworkEmbedder(training.reader, training.encoder, sample.segments.language)
        embedder = embedder.centred_on(sample.segments, open_sides(sample)[:, 0])
        return cls.of(training.reasons, embedder, training.seeds).counted_in(sample)

    @classmethod
    def of(cls, listed: ReasonList, embedder: Embedder, aspects: Seeds, weights: Weights | None = None) -> Self:
        """It takes the time to read the entries' texts, and no more."""
        filed = _filed(listed.reasons, aspects.names[:-1])
        pairs = [(one, replace(part, kind=one.kind, aspect=one.aspect)) for one in filed for part in one.parts()]
        entries = tuple(
            Entry(statement=one.statement, kind=one.kind, aspect=one.aspect, hidden=one.hidden) for one, _ in pairs
        )
        detector = Detector.of([part for _, part in pairs], embedder, aspects, weights or Weights())
        return cls(entries, detector, listed.source)

    def predict(self, batch: Batch) -> FoundReasons:
        if self.matcher is None:
            return FoundReasons((), np.full(len(batch[Aspects].mentions.segment), NONE), np.zeros((0, 0), np.float32))
        found = self.matcher.match(batch)
        found = _as_labelled(found, self.overrides, self.detector, batch) if self.overrides else found
        return FoundReasons(self.entries, found.entry, found.logits)

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        slow = self.detector.likeness
        assert isinstance(slow.embedder, NetworkEmbedder)
        table = TableEmbedder.distilled(slow.embedder, lessons[0].segments)
        return replace(self, matcher=replace(self.detector, likeness=Likeness(table, slow.vectors @ table.axes)))

    @property
    def detector(self) -> Detector:
        if not isinstance(self.matcher, Detector):
            raise AspectraError("This model is from before reasons were entries of a list. Analyse the reviews again.")
        return self.matcher

    def with_list(self, listed: ReasonList, aspects: Seeds) -> Self:
        """Counting other entries, without a new fit. What labels have taught of the old ones is dropped."""
        return self.of(listed, self.detector.likeness.embedder, aspects, self.detector.weights)

    def counted_in(self, sample: Batch) -> Self:
        """With how often, and under which aspect, the sample tells each entry."""
        found, names = self.predict(sample).entry, [*sample[Aspects].seeds.names[:-1], None]
        counts = np.zeros((len(self.entries) + 1, len(names)), np.intp)
        np.add.at(counts, (found, sample[Aspects].mentions.aspect), 1)
        entries = [
            replace(entry, usual_aspect=names[own.argmax()] if own.any() else None, sampled=int(own.sum()))
            for entry, own in zip(self.entries, counts, strict=False)
        ]
        return replace(self, entries=tuple(entries))

    def renamed(self, names: Mapping[str, str | None]) -> Self:
        """`names` gives a statement its new one, or None to hide it."""
        return replace(self, entries=renamed_entries(self.entries, names))

    def shown(self) -> list[Entry]:
        """One for each reason that is not hidden: complaints, praise and requests, the commonest of each first."""
        joined: dict[str, Entry] = {}
        for entry in sorted(self.entries, key=lambda entry: -entry.sampled):
            if not entry.hidden:
                first = joined.get(entry.statement, replace(entry, sampled=0))
                joined[entry.statement] = replace(first, sampled=first.sampled + entry.sampled)
        return sorted(joined.values(), key=lambda entry: (entry.kind, -entry.sampled, entry.statement))


def draft_list(training: Training, sample: Batch) -> ReasonList:
    with progress.step("Drafting reasons", 1) as advance:
        drafted = draft_reasons(sample, NetworkEmbedder(training.reader, training.encoder, sample.segments.language))
        advance(1)
    return ReasonList(drafted, DRAFT)


def renamed_entries(entries: Sequence[Entry], names: Mapping[str, str | None]) -> tuple[Entry, ...]:
    """Those that end up with one statement take the kind and the aspect of the first, as in the file."""
    firsts = {
        entry.statement: entry for entry in entries if names.get(entry.statement, entry.statement) == entry.statement
    }
    changed = []
    for entry in entries:
        if (new := names.get(entry.statement, entry.statement)) is None:
            changed.append(replace(entry, hidden=True))
            continue
        first = firsts.setdefault(new, entry)
        if new and (first.kind == "praise") != (entry.kind == "praise"):
            raise AspectraError(f"{new!r} would name both praise and a complaint or request. Give them two names.")
        changed.append(replace(entry, statement=new, kind=first.kind, aspect=first.aspect) if new else entry)
    return tuple(changed)


def _as_labelled(found: Matches, overrides: LabelOverrides, detector: Detector, batch: Batch) -> Matches:
    """Each labelled entry takes a mention of its segment: one of its side if it can, and then one of its aspect."""
    labelled, mentions = overrides.find(batch.segments, batch.heading), batch[Aspects].mentions
    logits, said = found.logits.copy(), np.where(labelled.states == PRESENT, _CERTAIN, -np.inf)
    logits[labelled.segment] = np.where(labelled.states == UNKNOWN, logits[labelled.segment], said)
    is_settled, sides = np.zeros(logits.shape, np.bool_), mention_sides(batch)
    is_settled[labelled.segment] = labelled.states != UNKNOWN
    is_settled[labelled.segment[(labelled.states == PRESENT).any(axis=1)]] = True  # the label needs the mention
    entry = np.where(is_settled[mentions.segment, found.entry], NONE, found.entry)
    for place, told in np.argwhere(labelled.states == PRESENT):
        own = np.arange(*np.searchsorted(mentions.segment, labelled.segment[place] + np.arange(2)))
        if len(free := own[entry[own] == NONE]):
            merit = 2 * sides[free, int(detector.is_praise[told])] + (mentions.aspect[free] == detector.aspect[told])
            entry[free[merit.argmax()]] = told
    return Matches(entry, logits)


def _filed(reasons: Sequence[Reason], aspects: Sequence[str]) -> list[Reason]:
    """Each under its aspect as the aspects file spells it, or under none if there is no such."""
    spelt = {name.casefold().replace("_", " "): name for name in aspects}
    filed = [replace(one, aspect=spelt.get((one.aspect or "").casefold().replace("_", " "))) for one in reasons]
    if unknown := sorted(
        {one.aspect for one, own in zip(reasons, filed, strict=True) if one.aspect and not own.aspect}
    ):
        notes.inform(
            f"There is no aspect {', '.join(map(repr, unknown))}, so its reasons stand where they are most told."
        )
    return filed
