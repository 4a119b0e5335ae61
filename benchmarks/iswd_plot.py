"""Draws accuracy and disagreement by round, from the cells that iswd_table.py measured. It needs matplotlib."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from aspectra.components.detection.cotraining import MAX_ROUNDS
from cells import PUBLISHED_HERE, Cells, Measured
from iswd_page import DOMAINS, LANGUAGES

_STUDENTS = ("BoW", "W2V", "ATT", "BERT")
_PANELS = {"teacher": "teacher's accuracy", "student": "student's accuracy", "disagreement": "disagreement, %"}


def by_round(cells: Measured, row: str, sets: Sequence[str], figure: str) -> NDArray[np.float64]:
    """The mean of all runs. One that has stopped keeps its last figure."""
    runs = [run[figure] for name in sets for run in cells[row, name]["runs"]]
    return np.mean([np.pad(run, (0, MAX_ROUNDS - len(run)), mode="edge") for run in runs], axis=0)


def draw(cells: Measured) -> Figure:
    page, rounds = Figure((10, 5.6), layout="constrained"), range(1, MAX_ROUNDS + 1)
    grid = page.subplots(2, len(_PANELS), sharex=True)
    for panels, (title, sets) in zip(grid, (("OPOSUM", DOMAINS), ("SemEval-2016", LANGUAGES)), strict=True):
        panels[0].set_ylabel(title, size="large")
        panels[1].sharey(panels[0])
        for panel, (figure, label) in zip(panels, _PANELS.items(), strict=True):
            for student, marker in zip(_STUDENTS, "os^D", strict=True):
                panel.plot(rounds, by_round(cells, f"Student-{student}", sets, figure), marker=marker, label=student)
            panel.set(title=label, xticks=rounds)
            panel.grid(alpha=0.3)
    page.supxlabel("round of co-training")
    page.legend(*grid[0, 0].get_legend_handles_labels(), title="student", loc="outside right center")
    return page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--results", type=Path, default=PUBLISHED_HERE / "iswd.jsonl")
    given = parser.parse_args()
    draw(Cells(given.results).read()).savefig(given.picture, dpi=100)
