"""Counts the rows of overlapping exports once."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray


class Deduplicator:
    """Remembers a 128-bit hash of every key that it has seen: 16 bytes a row, and too long to collide by chance."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = tuple(columns)
        self._seen: list[NDArray[np.bytes_]] = []  # sorted runs, each over twice as long as the next
        self.left_out = 0

    def keep(self, cells: pl.DataFrame) -> pl.Series:
        """True for the first row with each key, counting earlier batches, and for rows whose key is all empty."""
        hashes, keyed_rows = self._hash_keys(cells)
        fresh, first = np.unique(hashes, return_index=True)
        for run in self._seen:
            unseen = run[np.searchsorted(run, fresh).clip(max=len(run) - 1)] != fresh
            fresh, first = fresh[unseen], first[unseen]
        self._remember(fresh)
        kept = np.ones(cells.height, dtype=bool)
        kept[keyed_rows] = False
        kept[keyed_rows[first]] = True
        self.left_out += len(keyed_rows) - len(first)
        return pl.Series("keep", kept)

    def _hash_keys(self, cells: pl.DataFrame) -> tuple[NDArray[np.bytes_], NDArray[np.intp]]:
        """The hashes of the keys that are not all empty, and the rows that they stand in."""
        keys, blank = pl.Series([""] * cells.height, dtype=pl.String), np.ones(cells.height, dtype=bool)
        for name in self._columns:
            cell = cells[name].cast(pl.String).fill_null("").str.strip_chars()
            keys += cell.str.len_bytes().cast(pl.String) + ":" + cell  # the length keeps (ab, c) from (a, bc)
            blank &= (cell == "").to_numpy()
        halves = np.column_stack([keys.hash(seed).to_numpy() for seed in (1, 2)])
        return halves[~blank].view("S16").ravel(), np.flatnonzero(~blank)

    def _remember(self, run: NDArray[np.bytes_]) -> None:
        """Merge only runs of like size, so that n keys cost n log n in all."""
        if not len(run):
            return
        while self._seen and len(self._seen[-1]) <= 2 * len(run):
            run = np.concatenate([self._seen.pop(), run])
            run.sort(kind="stable")  # which merges two sorted halves in linear time
        self._seen.append(run)
