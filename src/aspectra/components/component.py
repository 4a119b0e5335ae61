"""What all components of a pipeline have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import numpy as np
import polars as pl

from aspectra.base.arrays import Indices
from aspectra.base.memoize import once
from aspectra.base.options import FitOptions
from aspectra.base.reasons import ReasonList
from aspectra.components.detection.cotraining import Learner
from aspectra.components.detection.seeds import Seeds
from aspectra.components.reader.aspect_conditioned import AspectConditionedReader, encode_entries
from aspectra.components.reader.reader import Reader
from aspectra.components.store import Store
from aspectra.components.terms.tagger import TrainedTagger
from aspectra.encoders.encoder import Encoder
from aspectra.text.segments import Segments

Output = TypeVar("Output", covariant=True)
Wanted = TypeVar("Wanted")


@dataclass(frozen=True, kw_only=True)
class Training:
    """What components are fitted from, besides the sample's segments."""

    options: FitOptions  # with the language settled
    texts: pl.DataFrame  # the text columns of the sample's reviews
    seeds: Seeds
    encoder: Encoder
    reader: Reader
    reasons: ReasonList | None = None
    paper_student: Learner | None = None  # takes the place of the default student
    tagger: TrainedTagger | None = None  # takes the place of the reader's terms

    @once
    def aspect_conditioned(self) -> AspectConditionedReader:
        return encode_entries(self.reader, self.seeds.aspects[:-1])


class Component(ABC, Generic[Output]):
    """A step of the pipeline: a frozen `@stored` dataclass, whose fields are all that its predictions rest on."""

    name: ClassVar[str]  # of its place in a pipeline, and of its folder in a model

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, sample: "Batch") -> Self:
        """`sample` has the outputs of the components before this one."""

    @abstractmethod
    def predict(self, batch: "Batch") -> Output:
        """What it says of a review depends on that review alone. The output must not hold the batch, which holds it."""

    @abstractmethod
    def distil(self, training: Training, lessons: Sequence["Batch"]) -> "Component[Output]":
        """Its like for the fast engine, which runs no network. The first of the lessons is the sample."""

    def save(self, store: Store) -> None:
        store.write(self.name, self)

    @classmethod
    def load(cls, store: Store) -> Self:
        return cast(Self, store.read(cls.name))


@dataclass(frozen=True)
class Batch:
    """Some segments on their way through the components. Each of those runs when its output is first asked for."""

    components: tuple[Component[Any], ...]
    segments: Segments
    heading: Indices  # (segments,): 1 under a pros heading, -1 under a cons heading, else 0
    _outputs: dict[str, Any] = field(default_factory=dict, init=False)

    def __getitem__(self, kind: type[Component[Wanted]]) -> Wanted:
        if kind.name not in self._outputs:
            component = next(one for one in self.components if one.name == kind.name)
            self._outputs[kind.name] = component.predict(self)
        return cast(Wanted, self._outputs[kind.name])

    def with_component(self, component: Component[Any]) -> Self:
        """In the place of the one of that name, or at the end. The outputs of those before it are kept."""
        batch = replace(self, components=with_component(self.components, component))
        for earlier in batch.components:
            if earlier is component:
                break
            if earlier.name in self._outputs:
                batch._outputs[earlier.name] = self._outputs[earlier.name]
        return batch

    def without_headings(self, segments: Segments | None = None) -> Self:
        """These segments, or others, as if they stood in a plain text column."""
        if segments is None and not self.heading.any():
            return self
        segments = self.segments if segments is None else segments
        return replace(self, segments=segments, heading=np.zeros(len(segments), np.intp))


def with_component(components: Sequence[Component[Any]], component: Component[Any]) -> tuple[Component[Any], ...]:
    return tuple(({one.name: one for one in components} | {component.name: component}).values())
