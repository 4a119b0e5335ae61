"""Writes a small made-up output. As a script: sample_run.py FOLDER FORMAT [stall after this many parts]."""

import sys
import time
from datetime import date
from pathlib import Path

import polars as pl

from aspectra.base.folders import staged_folder
from aspectra.base.tables import MENTIONS, TERMS, Columns, Layout, Tables
from aspectra.outputs import Description, open_run

LAYOUT = Layout(
    aspects=("battery",),
    parents={"battery": "hardware"},
    language="en",
    columns=Columns(text=("text",), id="row", rating_scale=(1.0, 5.0), guessed=("text",)),
    input_columns=("row", "text"),
)
SUMMARY = pl.DataFrame({"aspect": ["battery"], "share": [0.5], "since": [date(2024, 1, 1)], "clear": [True]})


def part(texts, first_row=0, layout=LAYOUT):
    """A review for each text; a mention for each that is not empty; a term for every other mention."""
    reviews, mentions, terms = [], [], []
    for row, text in enumerate(texts, start=first_row):
        own = [f"{row:03}", *[text] * (len(layout.input_columns) - 1)]
        said = ("negative", -0.75) if text else (None, None)
        marks = ("leaving" if text else None, None if text else "fi")
        reviews.append((row, "reviews.csv", *own, 4.5 if row % 2 else None, date(2024, 2, 1 + row % 29), *said, *marks))
        if text:
            place = (row, own[0], "text", 0, len(text))
            more = ("died", 2, 6, "battery died", "leaving", "left")
            mentions.append((*place, text, "battery", 0.875, *said, "" if row % 2 else "battery;charg*", *more))
            terms += [(*place, text, "battery", "negative", "died")] * (row % 2 == 0)
    tables = ((mentions, MENTIONS), (terms, TERMS), (reviews, layout.reviews_schema))
    return Tables(*(pl.DataFrame(rows, schema=schema, orient="row") for rows, schema in tables))


def numbered_parts(count, size=3):
    starts = range(0, count * size, size)
    return [part([f"- the battery died on day {row}" for row in range(at, at + size)], at) for at in starts]


def write(folder, parts, format="csv", *, layout=LAYOUT, key="key", overwrite=False, model=None, report="<p>report"):
    """Do what `analyze` does, or `apply` if there is no model. Returns the number of parts that were found finished."""
    with open_run(folder, format=format, overwrite=overwrite) as run:
        if model and not (target := run.model_folder(model)).exists():
            with staged_folder(target, marker="model.json", overwrite=False) as staged:
                (staged / "model.json").write_text(model)
                (staged / f"{model}.safetensors").write_text(model)
        done = run.start(key, layout, rows=0)
        for number, tables in enumerate(parts):
            if number >= done:
                run.add(tables)
        run.finish(lambda: Description(SUMMARY, report, {"warnings": ["made up"]}))
    return done


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def joined(parts):
    parts = list(parts)
    return [pl.concat(getattr(tables, name) for tables in parts) for name in ("mentions", "terms", "reviews")]


def stalling(parts, after):
    yield from parts[:after]
    print("stalled", flush=True)
    time.sleep(60)


if __name__ == "__main__":
    write(Path(sys.argv[1]), stalling(numbered_parts(5), int(sys.argv[3])), sys.argv[2], model="first")
