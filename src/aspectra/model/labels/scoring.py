"""How often a model agrees with the user's labels, and how often plain keyword search does."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.arrays import Mask
from aspectra.base.tables import GENERAL, SENTIMENTS
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.component import Sentiment
from aspectra.errors import AspectraError
from aspectra.model.labels.accuracy import Share, accuracy_figures, f1_difference, f1_of, share_of
from aspectra.model.labels.label import Labels, key_of, overall
from aspectra.model.labels.passages import passages_of
from aspectra.model.labels.truth import Truth
from aspectra.model.pipeline import Pipeline, Prediction

OVERALL = "(all)"


@dataclass(frozen=True)
class Confusion:
    """What the labels say, what the model says in its place, in how many texts, and the first of those."""

    labelled: str
    found: str
    texts: int
    example: str


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    texts: int  # that were scored
    taught: int  # that were left out, since the model learned from them
    # A row for each aspect, then OVERALL (micro-averaged): `aspect`, `labelled`, `found`, `right`; `precision`,
    # `recall`, `f1`, each with `_low` and `_high`; and all but the first two again with `keyword_` before them.
    aspects: pl.DataFrame
    gain: Share | None  # the overall F1 less that of keyword search
    verdicts: Share | None  # the F1 of praise and blame by aspect, which the report counts; None if none is labelled
    sentiment: Share | None  # of texts whose every sentiment is right; None if none is positive, negative or neutral
    sentiment_texts: int
    confusions: list[Confusion]  # the commonest first
    sentiment_confusions: list[Confusion]
    mistakes: dict[str, list[tuple[str, str | None]]]  # for each text that it gets wrong, what the model says

    @property
    def table(self) -> pl.DataFrame:
        """`aspects`, with the number of texts and the figures of sentiment in its last row."""
        value, low, high = self.sentiment or (None, None, None)
        figures = {"texts": self.texts, "sentiment_texts": self.sentiment_texts, "sentiment_accuracy": value}
        figures |= {"sentiment_accuracy_low": low, "sentiment_accuracy_high": high}
        ends = zip(("", "_low", "_high"), self.verdicts or (None, None, None), strict=True)
        figures |= {f"verdict_f1{end}": figure for end, figure in ends}
        is_last = pl.int_range(pl.len()) == pl.len() - 1
        return self.aspects.with_columns(
            pl.when(is_last).then(pl.lit(figure, pl.Int64 if "texts" in name else pl.Float64)).alias(name)
            for name, figure in figures.items()
        ).with_columns(pl.col(pl.Float64).round(4))


def evaluate(pipeline: Pipeline, labels: Labels, taught: Collection[str]) -> Evaluation:
    """`taught` holds the keys of the texts that the model learned from; those are left out, with a warning."""
    is_taught = _is_taught(pipeline, labels, set(taught))
    if len(labels) and is_taught.all():
        raise AspectraError(
            "The model was taught every one of these texts, so a score on them would flatter it. "
            "Draw a new sample with `aspectra evaluate MODEL NEW_FILE --draw REVIEWS`, and label that."
        )
    if is_taught.any():
        notes.warn(f"Left out {is_taught.sum():,} of the {len(labels):,} labelled texts: the model was taught them.")
    passages = passages_of(pipeline, [label for label, is_out in zip(labels, is_taught, strict=True) if not is_out])
    if not passages.labels:
        raise AspectraError("There is no labelled text to score. Fill in the columns `text` and `aspects`.")

    seeds, prediction = pipeline.seeds, pipeline.predict(passages.segments, passages.heading)
    names, texts, truth = seeds.names[:-1], [label.text for label in passages.labels], Truth.of(passages, seeds.names)
    found, verdicts = truth.read(prediction)
    by_keyword = truth.aspects_of(seeds.find(passages.segments).matched[passages.members, :-1])
    keyword_figures = accuracy_figures(truth.aspects, by_keyword).drop("labelled")
    felt = _felt(prediction, truth, seeds.names)
    feelings = [
        [(sentiment, own[aspect], label.text) for aspect, sentiment in label.said if sentiment in SENTIMENTS]
        for label, own in zip(passages.labels, felt, strict=True)
    ]
    is_right = np.array([all(labelled == said for labelled, said, _ in pairs) for pairs in feelings], np.bool_)
    is_scored = np.array(list(map(bool, feelings)), np.bool_)
    return Evaluation(
        texts=len(texts),
        taught=int(is_taught.sum()),
        aspects=pl.DataFrame({"aspect": [*names, OVERALL]}).with_columns(
            *accuracy_figures(truth.aspects, found), *keyword_figures.select(pl.all().name.prefix("keyword_"))
        ),
        gain=f1_difference(truth.aspects, found, by_keyword),
        verdicts=f1_of(truth.verdicts[:, :-2], verdicts[:, :-2]) if truth.signs[:, :-1].any() else None,
        sentiment=share_of((is_right & is_scored).sum(), is_scored.sum()),
        sentiment_texts=int(is_scored.sum()),
        confusions=_commonest(_aspect_mistakes(names, truth.aspects, found, texts)),
        sentiment_confusions=_commonest([pair for pairs in feelings for pair in pairs if pair[0] != pair[1]]),
        mistakes={
            texts[row]: [(names[aspect], felt[row][names[aspect]]) for aspect in np.flatnonzero(found[row]).tolist()]
            or [(GENERAL, felt[row].get(GENERAL))]
            for row in np.flatnonzero((truth.aspects != found).any(axis=1) | ~is_right).tolist()
        },
    )


def _is_taught(pipeline: Pipeline, labels: Labels, taught: set[str]) -> Mask:
    """(labels,): the text was taught, or one of its segments was."""
    is_taught = np.array([key in taught for key in labels.keys], np.bool_)
    if taught:
        segments = pipeline[Segmenter].segment_texts([label.text for label in labels])
        is_taught[segments.row[np.array([key_of(text) in taught for text in segments.texts], np.bool_)]] = True
    return is_taught


def _felt(prediction: Prediction, truth: Truth, names: Sequence[str]) -> list[dict[str, str]]:
    """For each text, the model's sentiment about each aspect that it finds or that is labelled, as a review's is.

    A text without aspects has the sign of the sum of its opinions.
    """
    passages = truth.passages
    scores = prediction.scores[passages.members]
    member, aspect = np.nonzero(truth.places(scores) | truth.with_general(scores > 0.5))
    judged, scores_of = (
        prediction[Sentiment].of_aspects(passages.members[member], aspect),
        dict[tuple[int, str], list[float]](),
    )
    for text, own, score in zip(passages.owner[member], aspect, judged.score * np.abs(judged.sign), strict=True):
        scores_of.setdefault((int(text), names[int(own)]), []).append(score)
    felt: list[dict[str, str]] = [{} for _ in passages.labels]
    for (text, name), heard in scores_of.items():
        signs = np.sign([sum(heard)] if name == GENERAL else heard).astype(np.intp)
        felt[text][name] = overall(SENTIMENTS[sign + 1] for sign in signs) or "neutral"
    return felt


def _aspect_mistakes(names: Sequence[str], truth: Mask, found: Mask, texts: list[str]) -> list[tuple[str, str, str]]:
    """Each missed aspect of a text, paired with each wrong one; `general` stands in where there is only one kind."""
    mistakes = []
    for row in np.flatnonzero((truth != found).any(axis=1)):
        missed = [names[aspect] for aspect in np.flatnonzero(truth[row] & ~found[row]).tolist()] or [GENERAL]
        wrong = [names[aspect] for aspect in np.flatnonzero(found[row] & ~truth[row]).tolist()] or [GENERAL]
        mistakes += [(labelled, said, texts[row]) for labelled in missed for said in wrong]
    return mistakes


def _commonest(mistakes: list[tuple[str, str, str]]) -> list[Confusion]:
    counts = Counter((labelled, said) for labelled, said, _ in mistakes)
    # The shortest text of each, which is the likeliest to be shown whole.
    examples = {(labelled, said): text for labelled, said, text in sorted(mistakes, key=lambda one: -len(one[2]))}
    return [Confusion(*pair, counts[pair], examples[pair]) for pair in sorted(counts, key=lambda p: (-counts[p], p))]
