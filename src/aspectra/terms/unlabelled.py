"""Finds terms without the user's labels: the bundled examples teach what a term looks like."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aspectra.detection.seeds import Seeds
from aspectra.encoders.encoder import Encoder
from aspectra.linear import Linear, fit_logistic
from aspectra.parts import Floats, Indices, Spans, Tagger, read_part, write_part
from aspectra.terms import distilled
from aspectra.terms.distilled import WindowTagger, distil_tagger
from aspectra.terms.phrases import candidates, covered, phrases
from aspectra.text.examples import examples
from aspectra.text.ngrams import Ngrams
from aspectra.text.segments import Segments

__all__ = ["distil_tagger", "fit_tagger", "load_unlabelled"]


@dataclass(frozen=True)
class VectorTagger:
    encoder: Encoder
    model: Linear

    def tag(self, segments: Segments) -> Spans:
        found = candidates(segments)
        return phrases(found, self.model.logits(_features(segments, found.places, self.encoder))[:, 0])

    def save(self, folder: Path) -> None:
        write_part(folder, "vector terms", {}, self.model.arrays("model"))


def fit_tagger(sample: Segments, seeds: Seeds, encoder: Encoder, seed: int) -> Tagger:
    taught = examples(sample.language)
    encoder.encode(taught.segments, keep=True)
    places = candidates(taught.segments).places
    inside = covered(taught.segments, taught.first, taught.last)[places, None]
    return VectorTagger(encoder, fit_logistic([_features(taught.segments, places, encoder)], inside, l2=0.1))


def load_unlabelled(folder: Path, encoder: Encoder | None) -> Tagger:
    settings, arrays = read_part(folder)
    if settings["kind"] == distilled.KIND:
        return WindowTagger(Ngrams(arrays["buckets"]), Linear.from_arrays(arrays, "model"))
    assert encoder is not None
    return VectorTagger(encoder, Linear.from_arrays(arrays, "model"))


def _features(segments: Segments, places: Indices, encoder: Encoder) -> Floats:
    encoded = encoder.encode(segments)
    return np.hstack([encoded.words[places], encoded.segments[segments.of_word[places]]], dtype=np.float32)
