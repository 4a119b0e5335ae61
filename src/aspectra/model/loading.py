"""Reads the parts of a stored model. Each folder names its kind. A part that wraps others has subfolders."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aspectra.compat import sentiment as old_sentiment
from aspectra.compat import terms as old_terms
from aspectra.components import fast
from aspectra.components.detection import blend, student
from aspectra.components.detection.margins import Margins
from aspectra.components.detection.paper_students import load_paper_student
from aspectra.components.protocols import Scorer, Tagger, part_kind, read_part
from aspectra.components.reader import aspect_conditioned, marks
from aspectra.components.reader.reader import Reader
from aspectra.components.sentiment import ngram_scorer
from aspectra.components.sentiment.distilled import WordingMarker
from aspectra.components.sentiment.opinions import OpinionMarker
from aspectra.components.sentiment.scorer import SentimentScorer
from aspectra.components.terms import tagger
from aspectra.components.terms.distilled import WindowTagger
from aspectra.encoders.encoder import Encoder


@dataclass(frozen=True)
class Loader:
    encoder: Encoder | None
    reader: Reader | None
    implied: dict[str, dict[str, Any]]  # by kind: the settings that an older format did not write down

    def scorer(self, folder: Path) -> Scorer:
        match part_kind(folder), self.encoder, self.reader:
            case fast.KIND, _, _:
                return fast.NgramScorer.load(folder)
            case student.KIND, Encoder() as encoder, _:
                return student.Student.load(folder, encoder, self.implied.get(student.KIND, {}))
            case aspect_conditioned.KIND, _, Reader() as reader:
                return aspect_conditioned.AspectConditionedReader.load(folder, reader)
            case blend.KIND, _, _:
                arrays = read_part(folder)[1]
                return blend.Blend(self.scorer(folder / "student"), self.scorer(folder / "reader"), **arrays)
        return Margins(load_paper_student(folder))

    def ear(self, folder: Path) -> SentimentScorer:
        match part_kind(folder), self.reader:
            case aspect_conditioned.KIND, Reader() as reader:
                return aspect_conditioned.AspectConditionedReader.load(folder, reader)
            case ngram_scorer.CORRECTED, _:
                return ngram_scorer.CorrectedSentiment(
                    self.ear(folder / "ear"), ngram_scorer.NgramSentiment.load(folder / "correction")
                )
            case old_sentiment.KIND, _:
                return old_sentiment.SegmentEar(folder, self.encoder)
        return ngram_scorer.NgramSentiment.load(folder)

    def tagger(self, folder: Path) -> Tagger:
        if (folder / tagger.SETTINGS).exists():
            return tagger.load_tagger(folder)
        match part_kind(folder), self.encoder, self.reader:
            case marks.KIND, _, Reader() as reader:
                return marks.ReaderMarks.load(folder, reader)
            case old_terms.KIND, Encoder() as encoder, _:
                return old_terms.VectorTagger(folder, encoder)
        return WindowTagger.load(folder)

    def marker(self, folder: Path) -> OpinionMarker:
        return marks.ReaderMarks.load(folder, self.reader) if self.reader else WordingMarker.load(folder)
