"""Measures the cells of the ISWD paper's tables that the results file lacks, and prints the tables.

    python benchmarks/iswd_table.py DATA WORK [--sets boots en] [--rows Teacher MATE] [--results FILE] [--split dev]

docs/papers.md explains the rows, and docs/benchmarks.md says what DATA holds. WORK keeps the word vectors.
To measure everything anew, name a results file that does not exist yet.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from aspectra.base.tables import GENERAL
from aspectra.training.students.word_vectors import USUAL
from baselines.anchors import lda_anchors
from baselines.autoencoders import abae, mate
from baselines.zero_shot import zero_shot
from cells import PUBLISHED_HERE, Cells, Figures, add_shared_flags, publish
from iswd_page import LARGER, LARGEST, tables
from iswd_sets import Setting
from iswd_students import (
    Run,
    co_trained,
    drop_words,
    hard_targets,
    hide_with_decoys,
    hide_words,
    normalised_counts,
    taught_by_gold,
    teacher_alone,
)
from labelled import OPOSUM_DOMAINS, SEMEVAL_LANGUAGES, texts, units
from scoring import fit, found_aspects, keyword_search

RUNS = 5
SAMPLE_SIZE = 30  # of a set's scored units, for zero-shot NLI, which reads each of them once for every aspect

_PAPERS = (*OPOSUM_DOMAINS, *SEMEVAL_LANGUAGES)
_ALL = (*_PAPERS, *LARGER, *LARGEST)
_FROZEN = replace(USUAL, tunes_vectors=False, l2=1e-5)  # chosen on dev; under the usual L2 it only says `general`


@dataclass(frozen=True)
class Row:
    run: Callable[[Setting, int], Run]
    sets: Sequence[str]
    runs: int = RUNS  # on the paper's sets; those with more reviews get one


def always_general(setting: Setting, seed: int) -> Run:
    return setting.measure([GENERAL] * len(units(setting.scored_reviews)))


def keywords(setting: Setting, seed: int) -> Run:
    """Of several aspects that a search finds, any."""
    draw, found = random.Random(seed), keyword_search(setting.task, setting.scored_reviews)
    return setting.measure([draw.choice([name for name in own if name != GENERAL] or [GENERAL]) for own in found])


def anchored(setting: Setting, seed: int) -> Run:
    return setting.score(lda_anchors(setting.corpus, setting.table.stems, setting.seeds, setting.scored))


def autoencoded(setting: Setting, seed: int) -> Run:
    return setting.score(abae(setting.table, setting.seeds, setting.train, setting.scored, seed))


def seeded(setting: Setting, seed: int, *, weighted: bool = True, multitask: bool = False) -> Run:
    others = [replace(setting, name=name).train for name in OPOSUM_DOMAINS if multitask and name != setting.domain]
    given = setting.table, setting.seeds, setting.train, setting.scored, seed
    return setting.score(mate(*given, weighted=weighted, other_domains=others))


def entailed(setting: Setting, seed: int) -> Run:
    sample = _sample(setting)
    every = units(setting.scored_reviews)
    among = [every[index] for index in sample]
    return setting.measure(zero_shot([unit.text for unit in among], setting.seeds.names), among)


def default(setting: Setting, seed: int) -> Run:
    """It draws nothing at random."""
    model = fit(setting.task, texts(setting.train_reviews))
    answers, every = [own[0] for own in found_aspects(model, setting.scored_reviews)], units(setting.scored_reviews)
    sample = _sample(setting)
    on_sample = setting.measure([answers[index] for index in sample], [every[index] for index in sample])
    return setting.measure(answers) | {"sample_accuracy": on_sample["accuracy"]}


def _sample(setting: Setting) -> list[int]:
    labelled = [index for index, unit in enumerate(units(setting.scored_reviews)) if unit.aspects]
    return random.Random(0).sample(labelled, SAMPLE_SIZE)


def _student(kind: str, sets: Sequence[str], **changes: object) -> Row:
    return Row(partial(co_trained, kind=kind, **changes), sets)


ROWS = {
    "Always general": Row(always_general, _PAPERS, runs=1),
    "Keyword search": Row(keywords, _PAPERS),
    "Teacher": Row(teacher_alone, _ALL, runs=1),
    "Teacher (symmetric)": Row(partial(teacher_alone, guesses=True), OPOSUM_DOMAINS),
    "Teacher, five seeds": Row(partial(teacher_alone, best=5), _PAPERS, runs=1),
    "LDA-Anchors": Row(anchored, _PAPERS, runs=1),
    "ABAE": Row(autoencoded, _PAPERS),
    "MATE": Row(seeded, (*_PAPERS, *LARGER)),
    "MATE-unweighted": Row(partial(seeded, weighted=False), _PAPERS),
    "MATE-MT": Row(partial(seeded, multitask=True), OPOSUM_DOMAINS),
    "Student-BoW": _student("bow", _ALL),
    "Student-BoW-RSW": _student("bow", _PAPERS, hiding=hide_words),
    "Student-W2V": _student("w2v", _ALL),
    "Student-W2V-RSW": _student("w2v", _ALL, hiding=hide_words),
    "Student-ATT": _student("attention", _PAPERS),
    "Student-ATT-RSW": _student("attention", _PAPERS, hiding=hide_words),
    "Student-BERT": _student("bert", (*_PAPERS, *LARGER)),
    "Student-BERT-RSW": _student("bert", _PAPERS, hiding=hide_words),
    "W2V-RSW, seeds dropped": _student("w2v", OPOSUM_DOMAINS, rounds=1, hiding=drop_words),
    "W2V-RSW, with decoys": _student("w2v", OPOSUM_DOMAINS, rounds=1, hiding=hide_with_decoys),
    "BERT-RSW, seeds dropped": _student("bert", OPOSUM_DOMAINS, rounds=1, hiding=drop_words),
    "BERT-RSW, with decoys": _student("bert", OPOSUM_DOMAINS, rounds=1, hiding=hide_with_decoys),
    "W2V without L2": _student("w2v", OPOSUM_DOMAINS, rounds=1, training=replace(USUAL, l2=0)),
    "W2V without dropout": _student("w2v", OPOSUM_DOMAINS, rounds=1, training=replace(USUAL, dropout=0)),
    "W2V without fine-tuning": _student("w2v", OPOSUM_DOMAINS, rounds=1, training=_FROZEN),
    "W2V without soft targets": _student("w2v", OPOSUM_DOMAINS, rounds=1, teacher=hard_targets),
    "BERT, normalised counts": _student("bert", _PAPERS, teacher=normalised_counts),
    "BERT, whole quality": _student("bert", _PAPERS, teacher=normalised_counts, whole_quality=True),
    "W2V-Gold": Row(partial(taught_by_gold, kind="w2v"), _PAPERS),
    "BERT-Gold": Row(partial(taught_by_gold, kind="bert"), _PAPERS),
    "Zero-shot NLI": Row(entailed, (*OPOSUM_DOMAINS, "en"), runs=1),
    "aspectra's default": Row(default, _PAPERS, runs=1),
}


def measure(row: Row, setting: Setting) -> Figures:
    runs = row.runs if setting.name in _PAPERS else 1
    return {"runs": [row.run(setting, seed) for seed in range(runs)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sets", nargs="+", choices=_ALL, default=_ALL, metavar="SET")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), metavar="ROW")
    parser.add_argument("--results", type=Path, help="by default, the published file; for dev, one in WORK")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="choose settings on dev")
    add_shared_flags(parser)
    given = parser.parse_args()
    cells = Cells(given.results or (PUBLISHED_HERE if given.split == "test" else given.work) / "iswd.jsonl")
    if given.again:
        cells.forget(given.rows, given.sets)
    for name in given.sets:
        setting = Setting(given.data, given.work, name, given.split)
        for label in given.rows:
            if name in ROWS[label].sets:
                cells.fill(label, name, partial(measure, ROWS[label], setting))
    publish(tables(cells.read(), list(ROWS)), given.page)


if __name__ == "__main__":
    main()
