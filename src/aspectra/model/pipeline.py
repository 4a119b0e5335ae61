"""A model is an ordered list of components. This is the one way from reviews to what it says about them."""

from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.tables import Columns
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch, Component, with_component
from aspectra.components.detection.decision import Mentions
from aspectra.components.detection.seeds import Seeds
from aspectra.components.leaving.component import Leaving
from aspectra.components.opinions.component import Opinions
from aspectra.components.reasons.component import Reasons
from aspectra.components.segmenter.component import Segmenter, headings
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.terms.component import Terms
from aspectra.text.segments import Segments

# Each may use the outputs of those before it. Teachers and labels have their say between the two groups.
BEFORE_TEACHERS: tuple[type[Component[Any]], ...] = (Segmenter, Aspects, Terms, Sentiment, Opinions, Leaving)
AFTER_TEACHERS: tuple[type[Component[Any]], ...] = (Reasons,)

Kind = TypeVar("Kind", bound=Component[Any])


@dataclass(frozen=True)
class Pipeline:
    components: tuple[Component[Any], ...]

    def __getitem__(self, kind: type[Kind]) -> Kind:
        return cast(Kind, next(one for one in self.components if one.name == kind.name))

    def with_component(self, component: Component[Any]) -> "Pipeline":
        """In the place of the one of that name, or at the end."""
        return Pipeline(with_component(self.components, component))

    def predict(self, segments: Segments, heading: Indices | None = None) -> "Prediction":
        """`heading` is 1 for a segment under a pros heading, -1 under a cons heading, else 0."""
        return Prediction(self.components, segments, np.zeros(len(segments), np.intp) if heading is None else heading)

    def predict_reviews(self, cells: pl.DataFrame, columns: Columns) -> "Prediction":
        segments, unread = self[Segmenter].segment_reviews(cells, columns)
        return Prediction(self.components, segments, headings(segments, columns), unread)

    @property
    def seeds(self) -> Seeds:
        return self[Aspects].decision.seeds

    @property
    def language(self) -> str:
        return self[Segmenter].lexicon.language

    @property
    def split(self) -> str:
        return self[Segmenter].split

    @property
    def engine(self) -> str:
        return "encoder" if self[Aspects].encoder else "fast"


@dataclass(frozen=True)
class Prediction(Batch):
    """What a pipeline says about some segments, as arrays: `prediction[Sentiment]` is that component's output."""

    unread: dict[int, str] = field(default_factory=dict)  # by row: the language of each review that was left out

    @property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.components)

    @property
    def is_blank(self) -> Mask:
        return self[Segmenter].is_blank

    @property
    def scores(self) -> Floats:
        return self[Aspects].scores

    @property
    def mentions(self) -> Mentions:
        return self[Aspects].mentions
