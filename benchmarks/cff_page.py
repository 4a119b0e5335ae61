"""The CFF-CNN tables of docs/papers.md, from the measured cells. The published figures are in brackets."""

from collections.abc import Sequence

import numpy as np

from cells import Measured, beside, markdown
from cff_sets import SETS

RUNS = 3
CURVE = {
    "0 steps": (0, False),
    "200 steps": (200, False),
    "2000 steps": (2000, False),
    "200 steps and the CNN": (200, True),
}
CURVE_SET = "restaurants"  # where BERT lost by its stages
DEFAULT_ROWS = ("aspectra's default", "aspectra's default, 200 sentences")

_PUBLISHED = {  # Wang, Xu, Sun and Tao 2020: laptops, restaurants
    "DE-CNN": (81.59, 74.37),
    "Ctrl": (82.73, 75.64),
    "BERT": (79.28, 74.1),
    "BERT-PT": (84.26, 77.97),
    "BERT-PT-CNN": (84.63, 76.40),
    "CFF-CNN": (85.41, 79.24),
}


def run_name(row: str, run: int) -> str:
    """Each run is a line of its own in the results file."""
    return f"{row}, run {run}"


def tables(cells: Measured) -> list[str]:
    main = _table(cells, "F1", [*_PUBLISHED, *DEFAULT_ROWS], [*SETS])
    return [main, _table(cells, "post-training of MiniLM", [*CURVE], [CURVE_SET])]


def _table(cells: Measured, title: str, rows: Sequence[str], sets: Sequence[str]) -> str:
    lines = [[row, *(part for name in sets for part in _cell(cells, row, name))] for row in rows]
    return markdown([title, *(part for name in sets for part in (name, "dev", "runs"))], lines)


def _cell(cells: Measured, row: str, name: str) -> tuple[str, str, str]:
    """The means on test and dev of the runs that are finished, and their number."""
    published = _PUBLISHED[row][list(SETS).index(name)] if row in _PUBLISHED else None
    runs = [cells[key] for run in range(RUNS) if (key := (run_name(row, run), name)) in cells]
    if not runs:
        return beside("not run", published), "", "0"
    test, dev = np.array([[run[key] for run in runs] for key in ("f1", "dev_f1")])
    spread = f" ± {test.std(ddof=1):.1f}" if len(runs) > 1 else ""
    return beside(f"{test.mean():.1f}{spread}", published), f"{dev.mean():.1f}", str(len(runs))
