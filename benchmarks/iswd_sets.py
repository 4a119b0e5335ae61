"""The ISWD paper's twelve sets, as its methods read them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.base.tables import GENERAL
from aspectra.components.detection.seeds import Seeds, seeds_of
from aspectra.encoders.encoder import Encoder
from aspectra.encoders.hub import fetch
from aspectra.text.segments import Segments, segment_texts
from aspectra.training.students.inputs import ENGLISH_BERT, MULTILINGUAL_BERT
from aspectra.training.students.softmax import bert_encoder
from aspectra.training.students.word_vectors import Table, learn_table
from labelled import OPOSUM_DOMAINS, Review, Task, Unit, oposum, semeval_2016, texts, units, unlabelled
from scoring import accuracy_and_macro_f1

_PRODUCT_FILES = ("bluetooth", "boots", "keyboards", "laptops", "vacuums")
_MOST_REVIEWS = 10_000  # of one file. word2vec's steps are bounded, so it would not get through more.


@dataclass(frozen=True)
class Setting:
    """`name` is an OPOSUM domain or a SemEval language. "boots+300" and "boots+all" add unlabelled reviews."""

    data: Path
    work: Path
    name: str
    split: str

    @property
    def domain(self) -> str:
        return self.name.partition("+")[0]

    @property
    def is_oposum(self) -> bool:
        return self.domain in OPOSUM_DOMAINS

    @cached_property
    def task(self) -> Task:
        return (oposum if self.is_oposum else semeval_2016)(self.data, self.domain)

    @cached_property
    def seeds(self) -> Seeds:
        return seeds_of(self.task.aspects, self.task.language)

    @cached_property
    def train_reviews(self) -> list[Review]:
        """The added reviews are cut into clauses, as OPOSUM's are."""
        count = self.name.partition("+")[2]
        added = unlabelled(self.data, self.domain) if count else []
        if count.isdigit():
            added = random.Random(0).sample(added, int(count))
        clauses, reviews = segment_texts(added), [[] for _ in added]
        for row, text in zip(clauses.row, clauses.texts, strict=True):
            reviews[row].append(Unit(text, ()))
        return self.task.train + reviews

    @cached_property
    def train(self) -> Segments:
        return self.segments(self.train_reviews)

    @property
    def scored_reviews(self) -> list[Review]:
        return getattr(self.task, self.split)

    @cached_property
    def scored(self) -> Segments:
        return self.segments(self.scored_reviews)

    @cached_property
    def corpus(self) -> Segments:
        """What word2vec and the topic model read: the train text, and the unlabelled reviews nearest to it."""
        if self.is_oposum:
            files = [self.domain] if self.domain in _PRODUCT_FILES else _PRODUCT_FILES
        else:
            files = ["restaurants"] if self.domain == "en" else []
        more = [text for name in files for text in unlabelled(self.data, name)[:_MOST_REVIEWS]]
        return segment_texts(texts(self.task.train) + more, self.task.language, "sentence")

    @cached_property
    def table(self) -> Table:
        """All runs start from the same word vectors, as the paper's do."""
        path = self.work / f"word2vec-{self.domain}.npz"
        if not path.exists():
            table, unfinished = learn_table(self.corpus, seed=0), path.with_suffix(".part.npz")
            self.work.mkdir(parents=True, exist_ok=True)
            np.savez(unfinished, stems=table.stems, vectors=table.vectors)
            unfinished.replace(path)
        with np.load(path) as saved:
            return Table(saved["stems"].tolist(), saved["vectors"])

    @cached_property
    def bert(self) -> Encoder:
        encoder = _bert(ENGLISH_BERT if self.is_oposum else MULTILINGUAL_BERT)
        encoder.encode(self.scored, keep=True)
        return encoder

    def gold(self, unit: Unit) -> tuple[str, ...]:
        """OPOSUM is scored against a segment's lowest gold index, SemEval against each opinion."""
        return unit.aspects[:1] if self.is_oposum else unit.aspects

    def answers(self, scores: Floats) -> list[str]:
        """Each scored unit's best class. scores: (segments, classes); a very long unit has several segments."""
        sums = np.zeros((len(units(self.scored_reviews)), scores.shape[1]))
        np.add.at(sums, self.scored.row, scores)
        return [self.seeds.names[row.argmax()] if row.any() else GENERAL for row in sums]

    def measure(self, answers: Sequence[str], among: Sequence[Unit] | None = None) -> dict[str, float]:
        labelled = zip(answers, among or units(self.scored_reviews), strict=True)
        accuracy, macro_f1 = accuracy_and_macro_f1([(own, gold) for own, unit in labelled for gold in self.gold(unit)])
        return {"accuracy": round(accuracy, 2), "macro_f1": round(macro_f1, 2)}

    def score(self, scores: Floats) -> dict[str, float]:
        return self.measure(self.answers(scores))

    def segments(self, reviews: list[Review]) -> Segments:
        return segment_texts([unit.text for unit in units(reviews)], self.task.language, "line")


@cache
def _bert(name: str) -> Encoder:
    return bert_encoder(fetch(name))
