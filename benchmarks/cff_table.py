"""Measures the cells of the CFF-CNN paper's table that the results file lacks, and prints the tables.

    python benchmarks/cff_table.py DATA WORK [--sets laptops] [--rows BERT CFF-CNN] [--runs 1] [--results FILE]

docs/papers.md explains the rows, and docs/benchmarks.md says what DATA holds. WORK keeps the taggers and the snapshots
from which a stopped run goes on. To measure everything anew, name a results file that does not exist yet.
"""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from baselines.ctrl import train_ctrl
from baselines.de_cnn import de_cnn
from baselines.joint_cnn import joint_cnn
from cells import PUBLISHED_HERE, Cells, Figures, add_shared_flags, publish
from cff_page import CURVE, CURVE_SET, DEFAULT_ROWS, RUNS, run_name, tables
from cff_sets import SETS, TermSet, figures
from cff_taggers import (
    Finder,
    bert,
    bert_pt,
    default,
    few_sentences,
    finder,
    post_trained,
    small,
    with_cnn,
)

ROWS: dict[str, Callable[[TermSet, int], Finder]] = {
    "DE-CNN": de_cnn,
    "Ctrl": partial(de_cnn, trainer=train_ctrl),
    "BERT": lambda terms, seed: finder(bert(terms, seed)),
    "BERT-PT": lambda terms, seed: finder(bert_pt(terms, seed)),
    "BERT-PT-CNN": lambda terms, seed: finder(joint_cnn(terms, post_trained(terms, "bert", terms.paper), seed)),
    "CFF-CNN": lambda terms, seed: finder(with_cnn(terms, bert_pt(terms, seed), seed)),
    DEFAULT_ROWS[0]: lambda terms, seed: finder(default(terms, seed)),
    DEFAULT_ROWS[1]: lambda terms, seed: finder(few_sentences(terms, seed)),
    **{row: lambda terms, seed, point=point: finder(small(terms, seed, *point)) for row, point in CURVE.items()},
}


def measure(row: str, terms: TermSet, seed: int) -> Figures:
    find, dev, test = ROWS[row](terms, seed), terms.splits["dev"], terms.splits["test"]
    return figures(test, find(test)) | {"dev_f1": figures(dev, find(dev))["f1"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), metavar="ROW")
    parser.add_argument("--runs", type=int, choices=range(RUNS + 1), default=RUNS, help="0 measures nothing")
    parser.add_argument("--results", type=Path, default=PUBLISHED_HERE / "cff.jsonl")
    add_shared_flags(parser)
    given = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectra").setLevel(logging.INFO)
    cells = Cells(given.results)
    if given.again:
        cells.forget([run_name(row, run) for row in given.rows for run in range(given.runs)], given.sets)
    sets = [TermSet(given.data, given.work, name) for name in given.sets]
    for run, terms, row in product(range(given.runs), sets, given.rows):  # every cell gets one run before any gets two
        if row not in CURVE or terms.name == CURVE_SET:
            cells.fill(run_name(row, run), terms.name, partial(measure, row, terms, run))
    publish(tables(cells.read()), given.page)


if __name__ == "__main__":
    main()
