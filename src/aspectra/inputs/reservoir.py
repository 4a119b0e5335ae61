"""A uniform sample of a stream of rows, in bounded memory."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from aspectra.inputs.strings import MAX_CELL_CHARACTERS, row_characters

MAX_CHARACTERS = 50_000_000


class Reservoir:
    """Each row draws a random key, and those with the smallest keys stay: `rows` of them, or MAX_CHARACTERS."""

    def __init__(self, columns: Sequence[str], rows: int, seed: int, longest: int = MAX_CELL_CHARACTERS) -> None:
        self.cells = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))  # each cut to `longest` characters
        self.places = pl.DataFrame(schema={"row": pl.Int64, "source": pl.String, "key": pl.Float64, "size": pl.Int64})
        self._rows, self._longest = rows, longest
        self._random = np.random.default_rng(seed % 2**64)
        self._cutoff = 1.0 if rows and columns else 0.0

    def add(self, cells: pl.DataFrame, rows: pl.Series, files: pl.Series) -> None:
        keys = self._random.random(cells.height)
        if not len(chosen := np.flatnonzero(keys < self._cutoff)):
            return
        cells = _copied(cells[chosen].select(pl.all().str.head(self._longest)))
        places = {"row": rows[chosen], "source": files[chosen], "key": keys[chosen], "size": row_characters(cells)}
        self.cells, self.places = self.cells.vstack(cells), self.places.vstack(pl.DataFrame(places))
        if self.places.height > 1.5 * self._rows or self.places["size"].sum() > 1.5 * MAX_CHARACTERS:
            self.trim()

    def trim(self, without: Sequence[int] | pl.Series = ()) -> None:
        """Leave the sample in random order and within its bounds, without the rows of these numbers."""
        order = self.places["key"].arg_sort()
        order = order.filter(~self.places["row"][order].is_in(pl.Series(without, dtype=pl.Int64).implode()))
        places = self.places[order]
        keep = min(self._rows, max(1, int((places["size"].cum_sum() <= MAX_CHARACTERS).sum())))
        if keep < places.height:
            self._cutoff = places["key"][keep]
        self.cells, self.places = _copied(self.cells[order[:keep]]), places[:keep]


def _copied(cells: pl.DataFrame) -> pl.DataFrame:
    """Rows picked from a frame keep all of its text alive, until their strings are written anew."""
    return cells.select(pl.all() + "")
