"""Trains the ISWD paper's students. Importing this loads no torch, and `bow` and `bert` never need it."""

from importlib.util import find_spec

from aspectra.components.detection.cotraining import Learner
from aspectra.errors import AspectraError
from aspectra.text.segments import Segments
from aspectra.training.students.inputs import bert_checkpoint, common_stems
from aspectra.training.students.softmax import bag_of_words, bert_encoder, frozen_bert

_NEEDS = {"w2v": ("torch",), "attention": ("torch",), "bert-tuned": ("torch", "transformers")}


def new_student(kind: str, sample: Segments, classes: int, *, encoder: str | None, seed: int) -> Learner:
    """An untrained student of the sample."""
    check_kind(kind)
    if kind == "bow":
        return bag_of_words(common_stems(sample), sample, classes, seed)
    if kind == "bert":
        return frozen_bert(bert_encoder(bert_checkpoint(encoder, sample.language)), sample, classes, seed)
    if kind == "bert-tuned":
        from aspectra.training.students.tuned_bert import tuned_bert

        return tuned_bert(bert_checkpoint(encoder, sample.language), sample, classes, seed)
    from aspectra.training.students.word_vectors import learn_table, word_vectors

    return word_vectors(learn_table(sample, seed), sample, classes, seed, attends=kind == "attention")


def check_kind(kind: str) -> None:
    """Refuse a student that cannot be trained here. It is quick, so call it before reading any review."""
    if missing := [package for package in _NEEDS.get(kind, ()) if find_spec(package) is None]:
        raise AspectraError(
            f"--student {kind} needs {' and '.join(missing)}. In aspectra's folder, run: pip install '.[train]'"
        )
