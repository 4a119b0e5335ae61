"""Fits a model on a random part of an export, and applies it to the rest with planted problems. Which are called new?

Nothing else has changed between the parts, so any other new problem is a false alarm.
"""

import argparse
from collections import Counter
from pathlib import Path

import polars as pl

from planted_problems import PROBLEMS, fitted, with_planted
from scoring import print_row

_LATER_SHARES = (1, 1 / 3, 1 / 6)  # of the reviews that the model was fitted on


def main(data: Path, export: str, small: bool) -> None:
    reviews = with_planted(data / "exports" / export, None)
    planted, real = reviews.drop_nulls("problem"), reviews.filter(pl.col("problem").is_null())
    real, half = real.sample(fraction=1, shuffle=True, seed=0), real.height // 2
    older = real[:half].with_columns(date=pl.lit("2025-01-15"))
    model = fitted(older, "none" if small else None)

    def counted(later: pl.DataFrame) -> tuple[str, int]:
        new = model.analyze(later, text="text", date="date")._applied.report().new_reasons
        mostly = [Counter(later["problem"][row] for row, *_ in one["mentions"]).most_common(1)[0][0] for one in new]
        return f"{len(set(mostly) - {None})} of {len(PROBLEMS[export])}", mostly.count(None)

    print_row("fitted on", "applied to", "called new", "false alarms", "with the older reviews too", "false alarms")
    for size in (int(share * half) for share in _LATER_SHARES):
        later = pl.concat([real[half:][:size], planted]).with_columns(date=pl.lit("2025-02-15"))
        print_row(half, size, *counted(later), *counted(pl.concat([older, later])))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("export", choices=list(PROBLEMS))
    parser.add_argument("--small", action="store_true", help="read with the small reader alone, which is quicker")
    main(**vars(parser.parse_args()))
