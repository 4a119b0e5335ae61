"""Which pretrained networks a fit uses."""

from dataclasses import dataclass

from aspectra.base.options import FitOptions
from aspectra.components.reader.reader import Reader, open_reader
from aspectra.encoders.classifier import label_signs
from aspectra.encoders.encoder import MULTILINGUAL, Encoder, default_encoder, open_encoder
from aspectra.encoders.hub import Checkpoint, fetch
from aspectra.teachers.sentiment_model import SentimentTeacher
from aspectra.text.segments import Segments

LARGE_READER_WORDS = 350_000  # up to so many words and symbols, the large reader reads them all


@dataclass(frozen=True)
class Networks:
    encoder: Encoder
    reader: Reader
    teacher: Reader | SentimentTeacher | None  # of sentiment. It runs in `fit` only.

    def read(self, segments: Segments) -> None:
        """Run the encoder and the reader now, and keep what they say in the disk cache."""
        self.encoder.encode(segments, keep=True)
        self.reader.read(segments, keep=True)

    def unload_teacher(self) -> None:
        if isinstance(self.teacher, Reader):
            self.teacher.tokens.unload()

    def record(self) -> dict[str, dict[str, str | None] | None]:
        own = self.teacher
        teacher = own.base if isinstance(own, Reader) else own.checkpoint if own else None
        named = {"encoder": self.encoder.checkpoint, "reader": self.reader.base, "sentiment_model": teacher}
        return {role: _named(checkpoint) if checkpoint else None for role, checkpoint in named.items()}


def open_networks(options: FitOptions, words: int) -> Networks:
    """`words` is the size of the sample. A --sentiment-model, or `none`, takes the place of the large reader."""
    encoder, named = shared_encoder(options), options.sentiment_model
    teacher: Reader | SentimentTeacher | None = None
    if named and named != "none":
        teacher = SentimentTeacher(fetch(named, check=label_signs))
    if options.language != "en" or encoder.checkpoint.name == MULTILINGUAL:
        return Networks(encoder, open_reader("multilingual", encoder.checkpoint), teacher)
    if options.reader == "large" or (options.reader == "auto" and not named and words <= LARGE_READER_WORDS):
        return Networks(encoder, open_reader("large"), teacher)
    return Networks(encoder, open_reader("small", encoder.checkpoint), teacher if named else open_reader("large"))


def shared_encoder(options: FitOptions) -> Encoder:
    """With a BERT student, --encoder is that student's, and the other components keep the default."""
    own = None if options.student.startswith("bert") else options.encoder
    return open_encoder(own or default_encoder(options.language))


def _named(checkpoint: Checkpoint) -> dict[str, str | None]:
    return {"name": checkpoint.name, "revision": checkpoint.revision}
