from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

from aspectra.base.options import InputOptions
from aspectra.inputs.reviews import Reviews


@pytest.fixture
def exports():
    return Path(__file__).parent / "exports"


@pytest.fixture
def counted(tmp_path):
    """Reads a path, a table, or a folder given as {file name: text}, as `apply` does. Repeats are left out."""

    def counted(given, dedupe_on=(), **options):
        if isinstance(given, dict) and all(isinstance(content, str) for content in given.values()):
            folder = tmp_path / str(len(list(tmp_path.iterdir())))
            folder.mkdir()
            for name, content in given.items():
                (folder / name).write_bytes(content.encode())
            given = folder
        reviews = Reviews.open(given, InputOptions(**options))
        found = reviews.profile(counting=True, dedupe_on=dedupe_on)
        batches = list(reviews.source.batches())
        cells, files = pl.concat(batch.cells for batch in batches), pl.concat(batch.source for batch in batches)
        rows = pl.int_range(cells.height, eager=True)
        keep = found.counted(rows)
        return SimpleNamespace(
            columns=found.columns,
            names=reviews.source.columns,
            rows=rows.filter(keep).to_list(),
            texts=cells.filter(keep).select(pl.coalesce(found.columns.all_text)).to_series().to_list(),
            ratings=found.ratings(cells, files).filter(keep).to_list(),
            dates=[day and str(day) for day in found.dates(cells, files).filter(keep)],
            cells=cells,
            account=found.account,
            warnings=" ".join(reviews.warnings),
        )

    return counted
