"""Time and memory of whole commands, beside sentence-transformers merely embedding the same sentences.

Run it on an idle machine, once the models are downloaded. Each command starts with an empty vector cache. Python's
modules are compiled beforehand, as pip does when it installs them.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import psutil
import yaml

from aspectra.components.sentiment.component import Sentiment
from aspectra.components.terms.component import Terms
from aspectra.encoders.encoder import ENGLISH
from aspectra.model.storage import load_model
from aspectra.model.tables import mention_table, term_table
from aspectra.text.segments import segment_texts
from labelled import unlabelled
from scoring import print_row

_YELP = "unlabelled/restaurants.jsonl.gz"
_PEER_SENTENCES = 3000
_ENCODER_REVIEWS = 300
_STAGE_REVIEWS, _PART = 14_000, 1400
_LOOK_SECONDS = 0.25
_HEADER = ("command", "sentences", "seconds", "sentences/s", "times the peer", "peak MB", "cores busy")


def measure(*command: object) -> tuple[float, float, float]:
    """The seconds, the peak megabytes and the mean number of busy cores of a Python process with its workers."""
    with TemporaryDirectory() as cache:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ASPECTRA")}
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, command)], env=environment | {"ASPECTRA_CACHE": cache}, stdout=subprocess.DEVNULL
        )
        with ThreadPoolExecutor(1) as pool:
            ended, together = pool.submit(lambda: (*os.wait4(process.pid, 0), time.perf_counter() - began)), 0
            while wait([ended], _LOOK_SECONDS).not_done:
                with suppress(psutil.Error):
                    own = psutil.Process(process.pid)
                    together = max(together, sum(one.memory_info().rss for one in (own, *own.children())))
        _, status, usage, seconds = ended.result()
        if status:
            raise SystemExit(f"This failed: {command}")
        return seconds, max(usage.ru_maxrss / 2**10, together / 2**20), (usage.ru_utime + usage.ru_stime) / seconds


def in_child(function: str, *arguments: object) -> None:
    """Work that needs much memory. A process inherits its parent's peak, so this one must stay small."""
    measure("-c", f"import sys; sys.path.insert(0, {sys.path[0]!r}); import speed; speed.{function}(*{arguments!r})")


def prepare(data: str, work: str, part: str) -> None:
    """Write the inputs, and for each its number of sentences; then time the peer, without its start-up."""
    from sentence_transformers import SentenceTransformer

    if part == "export":
        inputs = {"whole": pl.read_csv(Path(data) / "exports/skytrax_lounge.csv")["content"].to_list()}
    else:
        reviews = unlabelled(Path(data), "restaurants")
        inputs = {"whole": reviews, "some": random.Random(0).sample(reviews, _ENCODER_REVIEWS)}
        pl.DataFrame({"text": inputs["some"]}).write_ndjson(Path(work) / "some.jsonl")
        (Path(work) / "tenfold.jsonl.gz").write_bytes((Path(data) / _YELP).read_bytes() * 10)
    sentences = {
        name: [one for at in range(0, len(texts), _PART) for one in sentences_of(texts[at : at + _PART])]
        for name, texts in inputs.items()
    }
    peer, sample = SentenceTransformer(ENGLISH), random.Random(0).sample(sentences["whole"], _PEER_SENTENCES)
    peer.encode(sample[:64])
    began = time.perf_counter()
    peer.encode(sample)
    facts = {name: len(own) for name, own in sentences.items()} | {"peer": len(sample) / (time.perf_counter() - began)}
    (Path(work) / "facts.json").write_text(json.dumps(facts))


def sentences_of(texts: list[str]) -> list[str]:
    return segment_texts(texts, split="sentence").texts


def keyword_search(reviews: str, seeds_file: str, to: str) -> None:
    """Split at full stops, look for each aspect's seeds, and write the matches."""
    aspects = yaml.safe_load(Path(seeds_file).read_bytes())
    sentences = pl.read_ndjson(reviews).with_row_index().select("index", pl.col("text").str.split(".")).explode("text")
    found = {
        name: pl.col("text").str.contains_any([*seeds], ascii_case_insensitive=True) for name, seeds in aspects.items()
    }
    sentences.with_columns(**found).write_parquet(to)


def commands(data: Path, work: Path, part: str) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(work.absolute() / "compiled")
    demo = ("-m", "aspectra", "demo", "-o", work / "demo", "--overwrite")
    measure(*demo)
    in_child("prepare", str(data), str(work), part)
    facts = json.loads((work / "facts.json").read_text())

    def row(label: str, sentences: int, *command: object) -> None:
        seconds, megabytes, cores = measure(*command)
        rates = f"{sentences / seconds:,.0f}", f"{sentences / seconds / facts['peer']:.2f}"
        print_row(label, f"{sentences:,}", seconds, *rates, f"{megabytes:,.0f}", f"{cores:.2f}")

    def aspectra(label: str, sentences: int, *arguments: object, to: str) -> None:
        shutil.rmtree(work / to, ignore_errors=True)  # or it might go on with a run that was stopped
        row(label, sentences, "-m", "aspectra", *arguments, "-o", work / to, "--overwrite")

    print_row(*_HEADER)
    print_row("the peer", f"{_PEER_SENTENCES:,}", _PEER_SENTENCES / facts["peer"], f"{facts['peer']:,.0f}", 1, "", "")
    if part == "export":
        aspects = ("--aspects", data / "aspects/lounges.yaml")
        aspectra("analyze", facts["whole"], "analyze", data / "exports/skytrax_lounge.csv", *aspects, to="export")
        print_row("the demo", "", measure(*demo)[0])
        return
    reviews, parquet, model = data / _YELP, ("--format", "parquet"), work / "analyze/model"
    aspects = ("--aspects", data / "domains/dining.yaml")
    aspectra("analyze", facts["whole"], "analyze", reviews, *aspects, *parquet, to="analyze")
    aspectra("apply", facts["whole"], "apply", model, reviews, *parquet, to="apply")
    aspectra("apply, ten times", 10 * facts["whole"], "apply", model, work / "tenfold.jsonl.gz", *parquet, to="tenfold")
    some, small = work / "some.jsonl", ("--sentiment-model", "none", "-o", work / "small", "--overwrite")
    measure("-m", "aspectra", "fit", some, *aspects, *small)
    for reader, own in (("large", work / "export/model"), ("small", work / "small")):
        aspectra(f"apply, {reader} reader", facts["some"], "apply", own, some, *parquet, to="encoder")
    to = work / "plain.parquet"
    search = f"import sys; sys.path.insert(0, {sys.path[0]!r}); import speed; speed.keyword_search(*sys.argv[1:])"
    row("keyword search", facts["whole"], "-c", search, reviews, aspects[1], to)
    copy = "import sys, polars; polars.read_ndjson(sys.argv[1]).write_parquet(sys.argv[2])"
    row("reading and writing", facts["whole"], "-c", copy, reviews, to)


def stages(data: Path, work: Path) -> None:
    """The fast engine's share of time in each stage, on one thread. Shared look-ups count where first needed."""
    pipeline, spent = load_model(work / "analyze/model").pipeline, Counter[str]()

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        spent[stage] += time.perf_counter() - began

    reviews = unlabelled(data, "restaurants")[:_STAGE_REVIEWS]
    for first in range(0, len(reviews), _PART):
        with timed("cleaning, words and clauses"):
            segments = segment_texts(reviews[first : first + _PART])
        with timed("seeds"):
            pipeline.seeds.find(segments)
        prediction = pipeline.predict(segments)
        with timed("aspects"):
            _ = prediction.mentions
        with timed("sentiment"):
            _ = prediction[Sentiment].of_mentions
        with timed("terms"):
            _ = prediction[Terms]
        with timed("opinion words, reasons and tables"):
            mention_table(prediction), term_table(prediction)
    print_row("stage", "seconds a million reviews", "share")
    for stage, seconds in spent.items():
        print_row(stage, round(seconds * 1e6 / len(reviews)), f"{seconds / spent.total():.0%}")


def accuracy(data: Path, work: Path) -> None:
    """Of the fast engine that the Yelp reviews taught, on `dining`."""
    import aspectra
    from domains import figures, load

    split = load(data, "dining", "test")
    found = figures(split, aspectra.load(work / "analyze/model").analyze(split.texts).mentions)
    print_row(*found)
    print_row(*found.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path, help="a scratch folder, in which later parts find the earlier ones' models")
    parser.add_argument("part", choices=("export", "analyze", "stages", "accuracy"))
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    others = {"stages": stages, "accuracy": accuracy}
    others.get(given.part, partial(commands, part=given.part))(given.data, given.work)
