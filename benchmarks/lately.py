"""How many tellings in the last 30 days get a problem flagged in a real result, and how often chance gets one flagged.

python benchmarks/lately.py OUT [--shuffles 100]
"""

import argparse
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import polars as pl

from aspectra.base.tables import Layout, Tables
from aspectra.outputs import read_output
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.summary import summarise

TELLINGS = range(3, 13)


def moves(tables: Tables, layout: Layout) -> list[Contrast]:
    trends = summarise(lambda: [tables], layout, no_quotes=True).trends
    return trends.lately if trends else []


def planted(tables: Tables, earlier: int) -> Tables:
    """Ten more reasons, each given to so many of the last month's reviews, and to `earlier` ones of the year before."""
    day, last = pl.col("parsed_date"), pl.col("parsed_date").max()
    dated = tables.reviews.filter(pl.col("row").is_in(tables.mentions["row"].implode()), day > last - timedelta(395))
    recent, before = (dated.filter(side)["row"] for side in (day > last - timedelta(30), day <= last - timedelta(30)))
    more = [
        tables.mentions.filter(
            pl.col("row").is_in([*recent.sample(count, seed=count), *before.sample(earlier, seed=count)])
        )
        .unique("row", keep="first")
        .with_columns(reason=pl.lit(f"planted {count}"), sentiment=pl.lit("negative"))
        for count in TELLINGS
    ]
    return replace(tables, mentions=pl.concat([tables.mentions, *more]).sort("row", maintain_order=True))


def main(out: Path, shuffles: int) -> None:
    output = read_output(out)
    parts = list(output.parts())
    mentions, reviews = (pl.concat(getattr(part, name) for part in parts) for name in ("mentions", "reviews"))
    tables = Tables(mentions, parts[0].terms.clear(), reviews)
    print(f"{len(reviews):,} reviews, {mentions['reason'].drop_nulls().n_unique()} reasons")
    for earlier in (0, 2):
        found = {move.subject.name: move for move in moves(planted(tables, earlier), output.layout)}
        flagged = {count: found[name].beyond_chance for count in TELLINGS if (name := f"planted {count}") in found}
        clear, doubtful = ([count for count in flagged if flagged[count] == kind] for kind in (True, False))
        print(f"with {earlier} earlier tellings: clear at {clear}, doubtful at {doubtful}")
    alarms = [
        {move.beyond_chance for move in moves(replace(tables, reviews=shuffled), output.layout)}
        for seed in range(shuffles)
        for shuffled in [reviews.with_columns(pl.col("parsed_date").shuffle(seed))]
    ]
    clear, doubtful = (sum(kind in kinds for kinds in alarms) for kind in (True, False))
    print(f"of {shuffles} shuffles of the dates, {clear} give a clear change and {doubtful} a doubtful one")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="a folder that `aspectra analyze` wrote, with dates")
    parser.add_argument("--shuffles", type=int, default=100)
    main(**vars(parser.parse_args()))
