"""Plants model-written problems in real exports. Do they come back as reasons, and are they flagged when recent?"""

import argparse
from collections import Counter
from datetime import timedelta
from pathlib import Path

import polars as pl
import yaml

import aspectra
from aspectra.advice.discovery import propose
from aspectra.base.options import FitOptions, InputOptions
from aspectra.base.tables import Tables
from aspectra.inputs.reviews import Reviews
from aspectra.model.sampling import SAMPLE_ROWS
from lately import moves
from scoring import print_row

PROBLEMS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
_DATES = {"google_play_moniepoint.csv": "at", "skytrax_lounge.csv": "date"}
_RECOVERED = 2 / 3  # of a problem's tellings; they must also be at least half of their reason's reviews


def with_planted(path: Path, rows: int | None) -> pl.DataFrame:
    """The latest `rows` reviews. Each telling is a review more, dated as a random real one."""
    real = pl.read_csv(path, infer_schema=False).select(text="content", date=pl.col(_DATES[path.name]).str.head(10))
    real = real.sort("date", descending=True, maintain_order=True)[:rows]
    planted = pl.DataFrame(
        [(text, name) for name, texts in PROBLEMS[path.name].items() for text in texts],
        ["text", "problem"],
        orient="row",
    )
    return pl.concat([real, planted.with_columns(date=real["date"].sample(len(planted), seed=0))], how="diagonal")


def fitted(reviews: pl.DataFrame, sentiment_model: str | None) -> aspectra.Model:
    """As `analyze` does without an aspects file."""
    profile = Reviews.open(reviews, InputOptions(text="text")).profile(sample_rows=SAMPLE_ROWS)
    aspects = {one.name: one.entry for one in propose(profile, FitOptions())}
    return aspectra.fit(reviews, aspects, text="text", sentiment_model=sentiment_model)


def flagged(result: aspectra.Result, dates: pl.Expr) -> dict[str | None, bool]:
    """The reasons that the report shows as worse lately, and whether each is beyond chance."""
    tables = Tables(result.mentions, result.terms.clear(), result.reviews.with_columns(parsed_date=dates))
    contrasts = [move for move in moves(tables, result._applied.layout) if move.is_worse]
    return {one.subject.name: one.beyond_chance for one in contrasts if one.subject.kind == "reason"}


def main(data: Path, export: str, rows: int | None, small: bool, shuffles: int, keep: Path | None) -> None:
    reviews, day = with_planted(data / "exports" / export, rows), pl.col("parsed_date")
    result = fitted(reviews, "none" if small else None).analyze(reviews, text="text", date="date")
    if keep:
        result.save(keep, overwrite=True)
    told = result.mentions.drop_nulls("reason").unique(["row", "reason"]).join(result.reviews, on="row")
    print_row("problem", "reason", "its tellings there", "other reviews there", "recovered", "flagged")
    for problem, texts in PROBLEMS[export].items():
        counts = Counter(sorted(told.filter(problem=problem)["reason"]))
        name, count = counts.most_common(1)[0] if counts else ("", 0)
        others = told.filter(reason=name).height - count
        last_month = day.max() - timedelta(1) * (pl.col("row") % 28)
        flags = flagged(result, pl.when(pl.col("problem") == problem).then(last_month).otherwise(day))
        flag = {True: "clear", False: "doubtful", None: "no"}[flags.get(name)]
        print_row(problem, name, count, others, "yes" if count >= max(_RECOVERED * len(texts), others) else "no", flag)
    alarms = [set(flagged(result, day.shuffle(seed)).values()) for seed in range(shuffles)]
    clear, doubtful = (sum(kind in kinds for kinds in alarms) for kind in (True, False))
    print(f"Of {shuffles} shuffles of the dates, {clear} flag a reason as clear and {doubtful} as doubtful.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("export", choices=list(PROBLEMS))
    parser.add_argument("--rows", type=int, help="use only the latest so many reviews")
    parser.add_argument("--small", action="store_true", help="read with the small reader alone, which is quicker")
    parser.add_argument("--shuffles", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="a folder in which to save the result")
    main(**vars(parser.parse_args()))
