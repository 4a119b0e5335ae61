"""What a run keeps of its segments, so that a new question is answered without reading them again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import expit

from aspectra.base.arrays import Floats, Mask
from aspectra.base.reasons import Reason, statement_key
from aspectra.base.tables import Tables
from aspectra.components.reasons.component import Entry, Reasons, renamed_entries
from aspectra.components.reasons.detector import NONE, Detector, Weights, open_sides
from aspectra.components.reasons.embedders import STEPS, Embedder
from aspectra.components.store import stored
from aspectra.model.pipeline import Pipeline, Prediction

INDEXED_CHARACTERS = 4_000_000  # of a larger input, a random sample of the reviews is indexed
_MOST_TOLD = 3  # entries of one segment that are kept
# Checks are drawn by the probabilities, and must reach a clause that a rival took or whose sentiment was misread.
_RIVALS_TRUSTED, _RULED_OUT = 0.5, 3.0  # of the log odds that a rival's lead takes; the most that are taken
_CHUNK = 8_192  # segments


def is_indexed(rows: pl.Series, characters: int) -> Mask:
    """It depends on a review's number alone (Fibonacci hashing), and on the size of the whole input."""
    lots = (rows.to_numpy().astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
    return np.asarray(lots < 2**32 * INDEXED_CHARACTERS / max(characters, 1))


def index_table(prediction: Prediction, is_wanted: Mask) -> pl.DataFrame | None:
    """A row for each segment of the wanted reviews. A model of an older format has none."""
    segments, detector = prediction.segments, prediction.pipeline[Reasons].matcher
    if not isinstance(detector, Detector):
        return None
    kept, found = np.flatnonzero(is_wanted[segments.row]), prediction[Reasons]
    is_found = np.zeros((len(segments), len(found.entries) + _MOST_TOLD + 1), np.bool_)
    is_found[prediction.mentions.segment, found.entry] = True
    logits, is_found = found.logits[kept], is_found[kept, :-1]
    told = np.argsort(~is_found, axis=1, kind="stable")[:, :_MOST_TOLD]
    to_beat = np.column_stack([merit for _, merit in detector.winners(logits)])
    return segments.locate(kept, segments.clean_start[kept], segments.clean_end[kept]).select(
        pl.exclude("text"),
        vector=np.rint(detector.likeness.embedder.vectors(segments)[kept] * STEPS).astype(np.int8),
        words=np.diff(segments.bounds)[kept].astype(np.int16),
        to_beat=np.where(open_sides(prediction)[kept], to_beat, np.inf).astype(np.float32),
        rivals=np.column_stack(detector.rivals(logits)).astype(np.int16),
        entries=np.where(np.take_along_axis(is_found, told, axis=1), told, NONE).astype(np.int16),
    )


@stored("index")
@dataclass(frozen=True, kw_only=True)
class Index:
    embedder: Embedder
    weights: Weights
    entries: tuple[Entry, ...]
    vectors: Floats  # of the entries
    blend: Floats  # their weights
    text_columns: tuple[str, ...]
    segments: dict[str, NDArray[Any]]  # the columns of `index_table`, with each text column as its number
    part: float  # of the reviews with text, that it holds

    @classmethod
    def of(cls, pipeline: Pipeline, parts: Iterable[Tables], text_columns: tuple[str, ...]) -> Self | None:
        frames, held, with_text = [], 0, 0
        for part in parts:
            if part.index is not None:
                frames.append(part.index)
                held, with_text = held + part.index["row"].n_unique(), with_text + part.mentions["row"].n_unique()
        if not frames:
            return None
        table = pl.concat(frames).with_columns(pl.col("column").cast(pl.Enum(text_columns)).to_physical())
        reasons = pipeline[Reasons]
        return cls(
            embedder=reasons.detector.likeness.embedder,
            weights=reasons.detector.weights,
            entries=reasons.entries,
            vectors=reasons.detector.likeness.vectors,
            blend=reasons.detector.blend_weights,
            text_columns=text_columns,
            segments={column.name: column.to_numpy() for column in table},
            part=held / with_text if held < with_text else 1.0,
        )

    def renamed(self, names: Mapping[str, str | None]) -> Self:
        return replace(self, entries=renamed_entries(self.entries, names))

    def tell(self, reason: Reason) -> pl.DataFrame:
        """Each indexed review's `row`, `probability`, `found`, and the `column`, `start` and `end` of its clause.

        A statement of the model gives that reason's own reading. Any other is read as one more bare entry would be.
        """
        key, own = statement_key(reason.statement), self.segments
        if numbers := [number for number, entry in enumerate(self.entries) if statement_key(entry.statement) == key]:
            found, side = np.isin(own["entries"], numbers).any(axis=1), int(self.entries[numbers[0]].kind == "praise")
            logits, to_beat = self._logits(self.vectors[numbers], self.blend[:, numbers]), own["to_beat"][:, side]
            logits = np.where(found, to_beat.clip(logits, logits + self.weights.seed), logits)  # seeds are not kept
            lead = np.where(found, 0, to_beat - logits)
        else:
            bare, side = [Reason(reason.statement)], int(reason.kind == "praise")
            vectors = self.embedder.entry_vectors(bare)
            logits = self._logits(vectors, self.weights.of(bare, vectors, self.embedder.centre))
            head_start = self.weights.head_starts(self.vectors, vectors)[own["rivals"][:, side], 0]
            lead = own["to_beat"][:, side] - logits - head_start
            found = (logits > 0) & (lead < 0)
        probability = expit(
            logits - (_RIVALS_TRUSTED * self.weights.lead * lead).clip(0, _RULED_OUT) + self.weights.cut
        )
        column = pl.Series(self.text_columns, dtype=pl.String).gather(own["column"])
        table = pl.DataFrame({"row": own["row"], "probability": probability, "found": found, "column": column})
        table = table.with_columns(start=own["start"], end=own["end"])
        best = table.sort("row", "found", "probability", descending=[False, True, True], maintain_order=True)
        return best.unique("row", keep="first", maintain_order=True)

    def _logits(self, vectors: Floats, blend: Floats) -> Floats:
        """(segments,): the highest of some entries, without their seeds."""
        own, (weight, _, length, bias) = self.segments, blend
        chunks = np.array_split(own["vector"], len(own["vector"]) // _CHUNK + 1)
        likeness = np.concatenate([one @ vectors.T for one in chunks]) / np.float32(STEPS)
        logits = weight * likeness + length * np.log(own["words"], dtype=np.float32)[:, None] + bias
        return np.asarray(logits.max(axis=1))
