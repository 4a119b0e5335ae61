"""Fits the allowance for misreading in aspects' shares, and tries the ranges with and without checks.

Each domain's mentions are kept in --mentions, so only the first run reads. Empty that folder when the model changes.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

import aspectra
from aspectra.base.arrays import Mask
from aspectra.base.chance import Floats
from aspectra.base.estimates import ALLOWANCE, Population, Sample, as_read, corrected
from domains import OPEN, load
from scoring import arguments, print_row

DOMAINS = (*OPEN, "dining")
HOLDING = 0.87  # on the sets that it is fitted on, so that it holds 8 times in 10 on others
CHECKS, DRAWS = (30, 200), 100
_MANY = 1_000_000


def readings(data: Path, name: str, part: str, kept: Path) -> Iterator[tuple[Mask, Mask]]:
    """For each share of the report that is not nothing by both, the texts that are counted and those labelled."""
    split, path = load(data, name, part), kept / f"{name}-{part}.parquet"
    if not path.exists():
        kept.mkdir(parents=True, exist_ok=True)
        aspectra.fit(split.texts, split.aspects).analyze(split.texts).mentions.write_parquet(path)
    both = pl.read_parquet(path)["row", "aspect", "sentiment"].rows(), split.labelled("aspect", "sentiment")
    for aspect in split.aspects:
        for wanted in (None, "negative", "positive"):
            rows = ([row for row, own, sign in said if own == aspect and wanted in (None, sign)] for said in both)
            found, labelled = (np.isin(np.arange(len(split.texts)), own) for own in rows)
            if (found | labelled).any():
                yield found, labelled


def print_allowance(name: str, sets: Mapping[str, Sequence[tuple[Mask, Mask]]]) -> None:
    """Each set has pairs of the texts that are counted and those labelled. Chance in who wrote is left out."""
    shares = {one: [(found.mean(), labelled.sum(), len(found)) for found, labelled in sets[one]] for one in sets}

    def holds(pairs: Sequence[tuple[float, int, int]], allowance: float) -> list[bool]:
        counts = [(as_read(share, size, allowance).times(size), labelled) for share, labelled, size in pairs]
        return [round(count.low) <= labelled <= round(count.high) for count, labelled in counts]

    def fitted(without: str | None) -> float:
        pairs = [pair for one, own in shares.items() if one != without for pair in own]
        return bisect_left(range(300), HOLDING, key=lambda step: np.mean(holds(pairs, step / 100))) / 100

    print_row(name, "shares", "held with the shipped allowance", "held with one fitted on the other sets")
    held = {
        one: [100 * np.mean(holds(pairs, limit)) for limit in (ALLOWANCE[name], fitted(one))]
        for one, pairs in shares.items()
    }
    for one, own in held.items():
        print_row(one, len(shares[one]), *own)
    print_row("mean", "", *np.mean([*held.values()], axis=0))
    print(f"ALLOWANCE[{name!r}] is {ALLOWANCE[name]}, and should be {fitted(None):.2f}.\n")


def with_checks(found: Mask, labelled: Mask, checks: int) -> Floats:
    """The error, the width and whether it holds. Checks are drawn as if the split were a million reviews."""
    population, truth, ones = (
        Population(_MANY, _MANY * found.mean(), _MANY * (~found).mean()),
        labelled.mean(),
        np.ones(checks),
    )
    unchecked = as_read(found.mean(), _MANY, ALLOWANCE["aspect"])
    draws = np.random.default_rng(0).integers(len(found), size=(DRAWS, checks))
    figures = [
        corrected(population, Sample(found[one], labelled[one], ones, ones), _MANY) or unchecked for one in draws
    ]
    return 100 * np.mean(
        [(abs(one.value - truth), one.high - one.low, one.low <= truth <= one.high) for one in figures], 0
    )


def main() -> None:
    parser = arguments(__doc__, "dev", "test")
    parser.add_argument("--mentions", type=Path, default=Path("build/mentions"))
    given = parser.parse_args()
    read = {name: list(readings(given.data, name, given.part, given.mentions)) for name in DOMAINS}
    print_allowance("aspect", read)
    print_row("checks", "error, in points", "width", "held")
    for checks in (0, *CHECKS):
        print_row(checks, *np.mean([with_checks(*pair, checks) for pairs in read.values() for pair in pairs], axis=0))


if __name__ == "__main__":
    main()
