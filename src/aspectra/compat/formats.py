"""Builds today's components from the folder of an older model.

Those formats left many constants in the source. They are spelled out here, so that no new default reaches an old model.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from aspectra.base.aspects import read_aspects
from aspectra.base.tables import GENERAL
from aspectra.compat.opinions import OpinionWords
from aspectra.compat.reason_groups import KINDS, ReasonGroups
from aspectra.compat.sentiment import NoOpinionWords, SegmentSentiment
from aspectra.compat.terms import VectorTagger
from aspectra.components.aspects.component import Aspects, Correction
from aspectra.components.aspects.ngram_scorer import NgramScorer
from aspectra.components.aspects.overrides import LabelOverrides
from aspectra.components.component import Component
from aspectra.components.detection.blend import aspect_blend
from aspectra.components.detection.decision import Decision
from aspectra.components.detection.margins import Margins
from aspectra.components.detection.paper_students import BagOfWords, Bert, WordVectors
from aspectra.components.detection.scorer import Scorer
from aspectra.components.detection.seeds import seeds_of
from aspectra.components.detection.student import Student
from aspectra.components.leaving.component import Leaving
from aspectra.components.linear import Linear
from aspectra.components.opinions.component import Opinions
from aspectra.components.opinions.markers import Marker, NgramMarker, ReaderMarker
from aspectra.components.reader.aspect_conditioned import AspectConditionedReader
from aspectra.components.reader.reader import Reader
from aspectra.components.reasons.component import Entry, Reasons
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.calibration import SentimentCalibration
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.sentiment.ngram_scorer import NgramSentiment
from aspectra.components.sentiment.reader_scorer import ReaderSentiment
from aspectra.components.sentiment.scorer import SentimentScorer
from aspectra.components.terms.component import Terms
from aspectra.components.terms.distilled import WindowTagger
from aspectra.components.terms.phrases import Tagger
from aspectra.components.terms.reader_tagger import ReaderTagger
from aspectra.components.terms.tagger import SETTINGS, load_tagger
from aspectra.encoders.encoder import ENGLISH, MULTILINGUAL_READS, Encoder
from aspectra.encoders.hub import Checkpoint, fetch
from aspectra.text.language import language_check
from aspectra.text.lexicon import Lexicon, stop_list
from aspectra.text.ngrams import Ngrams

_DECISION = {"decisive_score": 0.51, "decisive_slope": 0.1, "decisive_logit": 1.0, "least_score": 1e-4}
_CALIBRATION = {"heading_opinion": 10.0, "neutral_below": 0.25, "stated_middling": 0.6, "stated_clear": 0.25}
_LANGUAGE_CHECK: dict[str, Any] = {"telling_share": 0.15, "least_bare_words": 4, "lead": 10, "lead_without_proof": 25}
_OPINIONS = {"clear_polarity": 2.0, "strength_weight": 0.5, "distance_weight": 0.5}
_STUDENT_OF_1 = {"class_weight": 0.8, "rival_share": 0.5, "length_weight": 0.3, "bias": -0.45}
_CALIBRATION_OF_1 = {
    "polarity_shift": 0.0,
    "opinion_shift": -1.25,
    "clarity_weight": 0.5,
    "mood_weight": 2.0,
    "heading_logit": 5.0,
    "heading_doubt": 0.0,
    "intent_above": 0.0,
}


class _Folder:
    """One of the model's folders. `kind` says what it holds."""

    def __init__(self, path: Path) -> None:
        self.settings, self.arrays = json.loads((path / "part.json").read_bytes()), load_file(path / "part.safetensors")
        self.kind = self.settings.pop("kind")

    def take(self, *names: str) -> dict[str, Any]:
        return {name: self.arrays[name] for name in names}

    def linear(self, name: str) -> Linear:
        return Linear(self.arrays[f"{name}.weights"], self.arrays[f"{name}.bias"])

    def hashed(self, name: str = "linear") -> tuple[Ngrams, Linear]:
        return Ngrams(self.arrays["buckets"]), self.linear(name)


def read_components(folder: Path, manifest: dict[str, Any]) -> tuple[Component[Any], ...]:
    def checkpoint(own: dict[str, Any]) -> Checkpoint:
        return fetch(folder / own["folder"]) if "folder" in own else fetch(own["name"], own["revision"])

    manifest = _as_format_2(manifest) if manifest["format_version"] == 1 else manifest
    encoder = reader = None
    if own := manifest["encoder"]:
        encoder = Encoder(checkpoint(own), layer=-1, pooling=own["pooling"], int8=own["int8"])
    if own := manifest["reader"]:
        reader = Reader(
            checkpoint(own), (folder / "reader.safetensors").read_bytes(), own["int8"], longest_sentence=100
        )
    model = _Model(folder, manifest, encoder, reader)
    return (
        model.segmenter(),
        model.aspects(),
        model.terms(),
        model.sentiment(),
        model.opinions(),
        Leaving(None),
        model.reasons(),
    )


def _as_format_2(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no reader, and ran in float32."""
    has_other_encoder = manifest["encoder"] and manifest["encoder"].get("name") != ENGLISH
    return manifest | {
        "encoder": manifest["encoder"] and {"pooling": None, "int8": False} | manifest["encoder"],
        "reader": None,
        "reads": [manifest["language"], *(MULTILINGUAL_READS if has_other_encoder else ())],
        "stemmer": None,
        "verdict": _CALIBRATION_OF_1,
    }


@dataclass(frozen=True)
class _Model:
    folder: Path
    manifest: dict[str, Any]
    encoder: Encoder | None
    reader: Reader | None

    def segmenter(self) -> Segmenter:
        own = self.manifest
        libraries = {"PyStemmer": own["stemmer"]} if own["stemmer"] else {}
        return Segmenter(
            lexicon=_lexicon(own["language"]),
            reads=tuple(own["reads"]),
            language_check=replace(language_check(own["language"]), **_LANGUAGE_CHECK),
            split=own["split"],
            longest=48 if own["split"] == "clause" else 128,
            libraries=libraries,
        )

    def aspects(self) -> Aspects:
        own, memory = _Folder(self.folder / "decision"), self.folder / "memory"
        seeds = seeds_of(read_aspects(self.manifest["aspects"]), self.manifest["language"])
        corrections = sorted(self.folder.glob("corrections/[0-9]"))
        return Aspects(
            encoder=self.encoder,
            reader=self.reader,
            scorer=self._scorer(self.folder / "student"),
            decision=Decision(seeds=seeds, **own.settings | own.arrays | _DECISION),
            corrections=tuple(Correction(*_Folder(path).hashed()) for path in corrections),
            overrides=LabelOverrides(**_Folder(memory).arrays) if memory.exists() else None,
        )

    def terms(self) -> Terms:
        return Terms(self._tagger(self.folder / "tagger"))

    def sentiment(self) -> Sentiment:
        """A corrected scorer was a folder that held the scorer and its correction."""
        path, corrections = self.folder / "sentiment", []
        while (own := _Folder(path)).kind == "corrected ear":
            corrections.append(_ngram_sentiment(_Folder(path / "correction")))
            path /= "ear"
        calibration = SentimentCalibration(**self.manifest["verdict"] | _CALIBRATION)
        return Sentiment(scorer=self._sentiment(own), calibration=calibration, corrections=tuple(corrections[::-1]))

    def opinions(self) -> Opinions:
        marker: Marker = NoOpinionWords()
        if (path := self.folder / "opinions").exists():
            own = _Folder(path)
            marker = (
                ReaderMarker(self.reader, own.settings["thresholds"][2]) if self.reader else NgramMarker(*own.hashed())
            )
        return Opinions(marker, **_OPINIONS)

    def reasons(self) -> Reasons:
        """Each group is an entry, and one without a name a hidden one."""
        if not (path := self.folder / "reasons").exists():
            return Reasons((), None, None)
        own = _Folder(path)
        groups = ReasonGroups(
            encoder=self.encoder,
            table=own.arrays["table"].astype(np.float32) if "table" in own.arrays else None,
            vague_forms=own.arrays["vague.hashes"],
            vague_kinds=own.arrays["vague.kinds"],
            is_named=np.array(own.settings["names"], object).astype(np.bool_),
            **own.take("stems", "rarity", "blind", "means", "kind", "centres", "floors", "directions", "homes"),
        )
        aspects = [*(one.name for one in read_aspects(self.manifest["aspects"]) if one.name != GENERAL), None]
        entries = [
            Entry(
                statement=name,
                kind=KINDS[kind],
                hidden=not name,
                usual_aspect=aspects[homes.argmax()],
                sampled=int(homes.max()),
            )
            for name, kind, homes in zip(own.settings["names"], groups.kind, groups.homes, strict=True)
        ]
        return Reasons(tuple(entries), groups, None)

    def _scorer(self, path: Path) -> Scorer:
        own = _Folder(path)
        match own.kind, self.reader:
            case "ngrams", _:
                return NgramScorer(*own.hashed())
            case "meaning", _:
                return self._student(own)
            case "reader", Reader() as reader:
                return AspectConditionedReader(reader, own.arrays["meanings"])
            case "blend", _:
                judges = self._student(_Folder(path / "student")), self._scorer(path / "reader")
                return aspect_blend(*judges, own.arrays["narrower"], own.arrays["weights"])
            case "paper-bow", _:
                return Margins(BagOfWords(own.settings["stems"], own.linear("head")))
            case "paper-w2v" | "paper-attention", _:
                vectors, attention = own.arrays["vectors"], own.arrays.get("attention")
                return Margins(WordVectors(own.settings["stems"], vectors, attention, own.linear("head")))
        checkpoint = fetch(own.settings.get("encoder", (path / "encoder").absolute()), own.settings.get("revision"))
        return Margins(Bert(Encoder(checkpoint, own.settings["layer"]), own.linear("head")))

    def _student(self, own: _Folder) -> Student:
        assert self.encoder
        arrays = own.take("segment_centre", "word_centre", "floors", "segment_targets", "word_targets")
        classifier = own.linear("classifier")
        return Student(encoder=self.encoder, classifier=classifier, **arrays | _STUDENT_OF_1 | own.settings)

    def _sentiment(self, own: _Folder) -> SentimentScorer:
        match own.kind, self.reader:
            case "reader", Reader() as reader:
                return ReaderSentiment(AspectConditionedReader(reader, own.arrays["meanings"]))
            case "sentiment", _:
                words = OpinionWords(own.settings["opinion_words"], own.settings["language"])
                return SegmentSentiment(words, *own.hashed(), self.encoder)
        return _ngram_sentiment(own)

    def _tagger(self, path: Path) -> Tagger:
        if (path / SETTINGS).exists():
            tagger = load_tagger(path)
            tagger.min_probability = 0.4
            return tagger
        own = _Folder(path)
        match own.kind, self.encoder, self.reader:
            case "reader's marks", _, Reader() as reader:
                return ReaderTagger(reader, *own.settings["thresholds"][:2])
            case "vector terms", Encoder() as encoder, _:
                return VectorTagger(encoder, *own.hashed("model"), **own.take("stems", "usage"))
        return WindowTagger(*own.hashed("model"))


def _lexicon(language: str) -> Lexicon:
    """As the last release of format 2 had it."""
    frozen = json.loads(Path(__file__).with_name("lexicons.json").read_bytes())
    listed = frozen["languages"].get(language, {})
    classes = {name: frozenset(words.split()) for name, words in listed.items()} or {"others": stop_list(language)}
    return Lexicon(language=language, is_stop_list=not listed, boilerplate=frozen["boilerplate"], **classes)


def _ngram_sentiment(own: _Folder) -> NgramSentiment:
    return NgramSentiment(
        Ngrams(own.arrays["buckets"]), **own.take("whole", "near", "of_aspect"), window=3, near_scale=0.25
    )
