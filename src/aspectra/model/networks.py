"""Which pretrained networks a fit uses."""

from dataclasses import dataclass
from pathlib import Path

from aspectra.base.memory import release_memory
from aspectra.base.options import FitOptions
from aspectra.components.reader.reader import Reader, open_reader
from aspectra.encoders.classifier import label_signs
from aspectra.encoders.encoder import MULTILINGUAL, Encoder, default_encoder, open_encoder
from aspectra.encoders.hub import Checkpoint, fetch
from aspectra.teachers.sentiment_model import SentimentTeacher
from aspectra.text.segments import Segments


@dataclass(frozen=True)
class Networks:
    encoder: Encoder
    reader: Reader
    teacher: Reader | SentimentTeacher | None  # of sentiment. It runs in `fit` only.

    def read(self, segments: Segments) -> None:
        """Run the encoder and the reader now, and keep what they say in the disk cache."""
        self.encoder.encode(segments, keep=True)
        self.reader.read(segments, keep=True)
        release_memory()

    def unload_teacher(self) -> None:
        if isinstance(self.teacher, Reader):
            self.teacher.tokens.unload()

    def record(self) -> dict[str, dict[str, str | None] | None]:
        own = self.teacher
        teacher = own.base if isinstance(own, Reader) else own.checkpoint if own else None
        named = {"encoder": self.encoder.checkpoint, "reader": self.reader.base, "sentiment_model": teacher}
        return {role: _named(checkpoint) if checkpoint else None for role, checkpoint in named.items()}


def open_networks(options: FitOptions) -> Networks:
    encoder, name, named = shared_encoder(options), reader_name(options), options.sentiment_model
    teacher: Reader | SentimentTeacher | None = None
    if named and named != "none":
        teacher = SentimentTeacher(fetch(named, check=label_signs))
    elif name == "small" and not named:
        teacher = open_reader("large")
    return Networks(encoder, open_reader(name, encoder.checkpoint), teacher)


def reader_name(options: FitOptions) -> str:
    """A --sentiment-model, or `none`, takes the place of the large reader."""
    if options.language != "en" or _encoder_name(options) == MULTILINGUAL:
        return "multilingual"
    return (
        "large" if options.reader == "large" or (options.reader == "auto" and not options.sentiment_model) else "small"
    )


def shared_encoder(options: FitOptions) -> Encoder:
    return open_encoder(_encoder_name(options))


def _encoder_name(options: FitOptions) -> str | Path:
    """With a BERT student, --encoder is that student's, and the other components keep the default."""
    own = None if options.student.startswith("bert") else options.encoder
    return own or default_encoder(options.language)


def _named(checkpoint: Checkpoint) -> dict[str, str | None]:
    return {"name": checkpoint.name, "revision": checkpoint.revision}
