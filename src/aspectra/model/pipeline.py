"""The fitted parts of a model, and the one way from segments to what it says about them."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from aspectra.base.arrays import Floats, Indices, Mask, spanned
from aspectra.base.memoize import once
from aspectra.base.tables import INTENTS
from aspectra.components.detection.corrected import Correction, corrected_logits
from aspectra.components.detection.decision import Decision, Mentions, mentions_of
from aspectra.components.memory import Memory, Recalled
from aspectra.components.protocols import Scorer, Spans, Tagger
from aspectra.components.reader.reader import Reader
from aspectra.components.reasons.stored import NONE, Reasons, Told
from aspectra.components.sentiment.calibration import NO_INTENT, SentimentCalibration, sentiment_signs
from aspectra.components.sentiment.opinions import OpinionMarker, Opinions
from aspectra.components.sentiment.scorer import NOWHERE, SentimentScorer, SentimentScores, SentimentTargets
from aspectra.encoders.encoder import Encoder
from aspectra.text.answers import headings_in_force, says_nothing
from aspectra.text.context import mean_of_others
from aspectra.text.scores import stated_scores
from aspectra.text.segments import Segments


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    language: str
    reads: tuple[str, ...]  # all the languages that it can read
    split: str
    engine: str  # "encoder" or "fast"
    encoder: Encoder | None  # the two networks that the other parts share; the fast engine has neither
    reader: Reader | None
    student: Scorer  # (segments, aspects): logits, from meaning alone
    decision: Decision
    ear: SentimentScorer
    verdict: SentimentCalibration
    tagger: Tagger
    marker: OpinionMarker | None  # models of format 1 have none
    reasons: Reasons | None = None  # nor these
    corrections: tuple[Correction, ...] = ()  # of the aspects, by a teacher and by labels
    memory: Memory | None = None  # of the texts that the user has labelled

    def predict(self, segments: Segments, heading: Indices) -> "Prediction":
        """`heading` is 1 for a segment under a pros heading, -1 under a cons heading, else 0."""
        return Prediction(self, segments, heading)


@dataclass(frozen=True)
class Judged:
    """How the writer feels about each of some mentions or terms."""

    questions: SentimentTargets
    heard: SentimentScores
    score: Floats  # from -1 to 1

    @once
    def sign(self) -> Indices:
        return sentiment_signs(self.score)


@dataclass(frozen=True)
class Prediction:
    """What a model says about some segments, as arrays. Each step runs when it is first asked for."""

    pipeline: Pipeline
    segments: Segments
    heading: Indices
    unread: dict[int, str] = field(default_factory=dict)  # by row: the language of each review that was left out

    @once
    def is_blank(self) -> Mask:
        return says_nothing(self.segments, self.heading)

    @once
    def scores(self) -> Floats:
        """(segments, aspects), from 0 to 1; above a half is a mention."""
        scores = expit(self.logits) * (self._decided > 0) if self.pipeline.corrections else self._decided
        return self._recalled.scores(scores) if self._recalled else scores

    @once
    def logits(self) -> Floats:
        """(segments, aspects): what a further correction would add to."""
        return corrected_logits(self.segments, self._decided, self.pipeline.decision, self.pipeline.corrections)

    @once
    def mentions(self) -> Mentions:
        return mentions_of(self.scores)

    @once
    def of_mentions(self) -> Judged:
        return self._judged(*self._mentions_heard)

    @once
    def intents(self) -> Indices:
        """(mentions,): an index into the tables' INTENTS, or NO_INTENT."""
        intents = self.pipeline.verdict.intents(self.of_mentions.heard.logits)
        return np.where(self.is_blank[self.mentions.segment], NO_INTENT, intents)

    @once
    def told(self) -> Told:
        """Which mentions are requests, complaints and praise."""
        kinds = self.intents == INTENTS.index("request"), self.of_mentions.sign < 0, self.of_mentions.sign > 0
        return Told(self.mentions.segment, self.mentions.aspect, np.column_stack(kinds))

    @once
    def reasons(self) -> Indices:
        """(mentions,): an index into the names of the pipeline's reasons, or NONE."""
        stored = self.pipeline.reasons
        return stored.assign(self.segments, self.told) if stored else np.full(len(self.mentions.segment), NONE)

    @once
    def terms(self) -> Spans:
        spans = self.pipeline.tagger.tag(self.segments)
        kept = ~self.is_blank[spans.segment]
        return Spans(spans.segment[kept], spans.start[kept], spans.end[kept])

    @once
    def of_terms(self) -> Judged:
        segment, words = self.terms.segment, self.segments.words
        first, last = (
            np.searchsorted(words.end, self.terms.start, "right"),
            np.searchsorted(words.start, self.terms.end),
        )
        aspect = self._term_aspects(first, last)
        last = last.clip(first + 1, self.segments.bounds[segment + 1])  # a trained tagger's term may overrun its clause
        questions = SentimentTargets(segment, aspect, first, last, np.ones(len(segment), np.bool_))
        return self._judged(questions, self.pipeline.ear.hear(self.segments, questions))

    def ask(self, segment: Indices, aspect: Indices) -> Judged:
        """How each segment feels about an aspect, whether or not the model finds that aspect there."""
        questions = self._questions(segment, aspect)
        return self._judged(questions, self.pipeline.ear.hear(self.segments, questions))

    def opinions(self, judged: Judged) -> tuple[Indices, Indices]:
        """The words first:last that carry each judgement; NOWHERE if none do."""
        if self._opinions is None:
            return np.full(len(judged.score), NOWHERE), np.full(len(judged.score), NOWHERE)
        return self._opinions.best(judged.questions.segment, judged.heard.focus, judged.sign)

    def in_context(self, judged: Judged) -> Floats:
        """The ear's logits, with what the heading and the rest of the cell add."""
        segment = judged.questions.segment
        return self.pipeline.verdict.in_context(judged.heard.logits, self._mood[segment], self._heading[segment])

    @once
    def _decided(self) -> Floats:
        """The scores by the seeds and the student. They are 0 where an exclusion or an empty answer rules out."""
        return self.pipeline.decision.scores(self.segments, self.pipeline.student.score(self.segments), self.is_blank)

    @once
    def _recalled(self) -> Recalled | None:
        return self.pipeline.memory.recall(self.segments, self.heading) if self.pipeline.memory else None

    @once
    def _opinions(self) -> Opinions | None:
        marker = self.pipeline.marker
        return Opinions.marked(self.segments, marker.opinion_words(self.segments)) if marker else None

    @once
    def _mentions_heard(self) -> tuple[SentimentTargets, SentimentScores]:
        questions = self._questions(self.mentions.segment, self.mentions.aspect)
        return questions, self.pipeline.ear.hear(self.segments, questions)

    @once
    def _mood(self) -> Floats:
        """(segments,): how the other segments of the cell feel about their main aspects."""
        alone = self.pipeline.verdict.alone(self._mentions_heard[1].logits[self.mentions.main])
        return mean_of_others(alone * ~self.is_blank, self.segments.cell)

    @once
    def _heading(self) -> Indices:
        return headings_in_force(self.segments, self.heading, self.is_blank)

    @once
    def _stated(self) -> Floats:
        return stated_scores(self.segments.words, self.segments.bounds)

    def _judged(self, questions: SentimentTargets, heard: SentimentScores) -> Judged:
        segment = questions.segment
        scores = self.pipeline.verdict.scores(heard.logits, self._mood[segment], self._heading[segment])
        scores = np.where(np.isnan(self._stated[segment]), scores, self._stated[segment])
        scores = scores * ~self.is_blank[segment]
        return Judged(questions, heard, self._recalled.felt(questions, scores) if self._recalled else scores)

    def _questions(self, segment: Indices, aspect: Indices) -> SentimentTargets:
        """Each stands at the last seed of its aspect in its segment, if there is one."""
        seeds = self.pipeline.decision.seeds
        hits, classes = seeds.find(self.segments), len(seeds.aspects)
        keys, wanted = hits.segment * classes + seeds.aspect[hits.seed], segment * classes + aspect
        order = np.append(np.lexsort((hits.first, hits.last, keys)), -1)
        hit = order[np.searchsorted(keys[order[:-1]], wanted, "right") - 1]
        hit = np.where(np.append(keys, -1)[hit] == wanted, hit, -1)
        first, last = (np.append(places, NOWHERE)[hit] for places in (hits.first, hits.last))
        return SentimentTargets(segment, aspect, first, last, np.zeros(len(segment), np.bool_))

    def _term_aspects(self, first: Indices, last: Indices) -> Indices:
        """The strongest of its segment's aspects that has a seed in the term; else the segment's main aspect."""
        seeds, mentions = self.pipeline.decision.seeds, self.mentions
        hits, absent = seeds.find(self.segments), len(mentions.segment)
        of_hit = mentions.find(hits.segment, seeds.aspect[hits.seed])
        of_word = np.full(len(self.segments.words), absent)
        np.minimum.at(of_word, hits.last[of_hit >= 0] - 1, of_hit[of_hit >= 0])
        of_term = np.full(len(first), absent)
        np.minimum.at(of_term, np.repeat(np.arange(len(first)), last - first), of_word[spanned(first, last)])
        return mentions.aspect[np.where(of_term < absent, of_term, mentions.main[self.terms.segment])]
