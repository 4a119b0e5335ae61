"""What labels and a teacher gain. docs/accuracy.md has the method."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.base.aspects import read_aspects
from aspectra.base.options import FitOptions, InputOptions
from aspectra.base.reasons import GIVEN, ReasonList
from aspectra.components.sentiment.component import Sentiment
from aspectra.inputs.reviews import Reviews
from aspectra.model.fitting import Trainer
from aspectra.model.labels.label import Label, Labels
from aspectra.model.labels.learning import learn_from_labels
from aspectra.model.pipeline import Pipeline
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.text.segments import segment_texts
from domains import OPEN, Split, f1, load
from scoring import arguments, print_row

COUNTS = (50, 200, None)
DRAWS = 3
TEACHER = "gemma3:27b"
Opinions = list[list[dict[str, Any]]]
Found = set[tuple[int, str, str]]  # row, aspect, sentiment


def labels_of(texts: Sequence[str], opinions: Opinions) -> list[Label]:
    return [
        Label(text, ()).feeling((one["aspect"], one["sentiment"]) for one in own if one["aspect"])
        for text, own in zip(texts, opinions, strict=True)
    ]


class Bench:
    """A model that has learned from the seeds of a domain, with texts to teach it and others to score it on."""

    def __init__(self, data: Path, name: str, part: str, reader: str) -> None:
        """On `dev`, a third of that split is scored and the rest gives the labels."""
        whole = load(data, name, "dev")
        self.scored, self.pool = load(data, name, part), whole
        self.rows = slice(None) if part == "test" else slice(len(whole.texts) // 3, None)
        if part == "dev":
            self.pool = Split(whole.texts[self.rows], whole.opinions[self.rows], whole.aspects)
            self.scored = Split(whole.texts[: self.rows.start], whole.opinions[: self.rows.start], whole.aspects)
        options = FitOptions(reader=reader, language="en", sentiment_model="none" if reader == "small" else None)
        texts = whole.texts if name == "dining" or part == "dev" else self.scored.texts
        trainer = Trainer.open(Reviews.open(texts, InputOptions()).profile(sample_rows=SAMPLE_ROWS), options)
        self.sample = trainer.sample.segments
        self.pipeline = trainer.fit(read_aspects(whole.aspects), Labels(), reasons=ReasonList((), GIVEN)).pipeline
        self.segments = segment_texts(self.scored.texts)
        trainer.networks.read(self.segments)

    def found(self, pipeline: Pipeline) -> Found:
        prediction = pipeline.predict(self.segments)
        names, mentions = pipeline.seeds.names, prediction.mentions
        said = zip(
            self.segments.row[mentions.segment], mentions.aspect, prediction[Sentiment].of_mentions.sign, strict=True
        )
        signs = ("neutral", "positive", "negative")
        return {(int(row), names[aspect], signs[sign]) for row, aspect, sign in said if aspect < len(names) - 1}

    def figures(self, found: Found) -> np.ndarray:
        """Aspects and verdicts."""
        both = found, self.scored.labelled("aspect", "sentiment")
        verdicts = ({one for one in own if one[2] in ("positive", "negative")} for own in both)
        return np.array([f1(*({one[:2] for one in own} for own in both)), f1(*verdicts)])

    def taught(self, labels: Sequence[Label], answers: Sequence[Label] = ()) -> np.ndarray:
        return self.figures(self.found(learn_from_labels(self.pipeline, self.sample, Labels(labels), Labels(answers))))

    def with_labels(self, count: int | None) -> np.ndarray:
        labels = labels_of(self.pool.texts, self.pool.opinions)
        orders = [np.random.default_rng(draw).permutation(len(labels)) for draw in range(DRAWS if count else 1)]
        return np.mean([self.taught([labels[index] for index in order[:count]]) for order in orders], axis=0)


def recorded(data: Path, part: str) -> Opinions:
    with gzip.open(data / f"domains/dining-{part}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["answers"][TEACHER] for line in lines]


def pair(figures: np.ndarray) -> str:
    return " / ".join(f"{figure:.1f}" for figure in figures)


def main() -> None:
    parser = arguments(__doc__, "dev", "test")
    parser.add_argument("--reader", default="auto")
    given, gains = parser.parse_args(), []
    print_row("labels", "none", *(count or "all" for count in COUNTS))
    for name in (*OPEN, "dining"):
        bench = Bench(given.data, name, given.part, given.reader)
        print_row(name, *map(pair, row := [bench.taught([]), *map(bench.with_labels, COUNTS)]))
        if name in OPEN:
            gains.append(row)
    print_row("mean of the eight", *map(pair, np.mean(gains, axis=0)))

    own = recorded(given.data, "test" if given.part == "test" else "train")[: len(bench.scored.texts)]
    said = Split(bench.scored.texts, own, {}).labelled("aspect", "sentiment")
    answers = labels_of(bench.pool.texts, recorded(given.data, "train")[bench.rows])
    print_row("dining: the teacher itself", pair(bench.figures(said)))
    for count in (1_000, len(answers)):
        print_row(f"dining: taught by {count:,} of its answers", pair(bench.taught([], answers[:count])))


if __name__ == "__main__":
    main()
