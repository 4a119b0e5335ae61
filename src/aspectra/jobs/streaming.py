"""Runs a pipeline over any amount of input, a part at a time, in constant memory."""

import gc
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import polars as pl

from aspectra.base import notes, progress, workers
from aspectra.base.parallel import Result, cores, in_order, one_blas_thread
from aspectra.base.tables import Layout, Tables
from aspectra.components.terms.component import Terms
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile, Source
from aspectra.model.languages import describe_unread
from aspectra.model.pipeline import Pipeline
from aspectra.model.results import facts_of, layout_of, tabulate
from aspectra.model.storage import fingerprint, load_model
from aspectra.text.language import guesser

# The text in one part: at most some seconds of work, which is all that a kill can lose.
_SLOW_PART_CHARACTERS, _FAST_PART_CHARACTERS = 100_000, 2_000_000
_MOST_PART_ROWS = 20_000
_LONG_RUN_SECONDS = 300


@dataclass(frozen=True)
class StoredModel:
    """Where workers find the model that a run has loaded."""

    folder: Path
    fingerprint: str


def with_workers(pipeline: Pipeline, characters: int) -> AbstractContextManager[None]:
    """Only the fast engine has any: a network leaves the interpreter's lock to other threads."""
    return workers.running(characters if _is_fast(pipeline) else 0, f"{__name__}:prepare_worker")


def prepare_worker() -> None:
    """While the caller reads through the input."""
    gc.freeze()
    guesser()


def part_rows(pipeline: Pipeline, profile: InputProfile) -> int:
    characters = _FAST_PART_CHARACTERS if _is_fast(pipeline) else _SLOW_PART_CHARACTERS
    return max(1, min(_MOST_PART_ROWS, characters * profile.rows // max(profile.characters, 1)))


def analyze_parts(
    pipeline: Pipeline,
    source: Source,
    profile: InputProfile,
    pack: Callable[[Tables], Result],
    *,
    stored: StoredModel | None = None,
    skip: int = 0,
) -> Iterator[Result]:
    """The result in parts, in order, without the first `skip`. Their borders depend on the input alone.

    If the pipeline is `stored` and there are workers, they make the parts and `pack` them.
    """
    layout = layout_of(pipeline, profile, source.columns)
    size, is_fast = part_rows(pipeline, profile), _is_fast(pipeline)
    has_trained_tagger = pipeline[Terms].is_trained
    sizes: deque[int] = deque()  # the input rows of the parts under way
    skipped, model = 0, stored if stored and workers.count() else pipeline

    def tasks() -> Iterator[Callable[[], tuple[Result, list[str]]]]:
        nonlocal skipped
        for number, batch in enumerate(source.batches(size)):
            cells, rows, names = batch.cells, batch.rows, batch.source
            if len(profile.left_out):
                keep = profile.counted(rows)
                cells, rows, names = cells.filter(keep), rows.filter(keep), names.filter(keep)
            if number < skip:
                skipped += batch.cells.height
            else:
                sizes.append(batch.cells.height)
                yield partial(_part, model, layout, cells, facts_of(profile, cells, rows, names), pack)

    # Threads overlap where numpy and polars release the interpreter. Each has a second task waiting, so none idles
    # while a slow part holds up the line. A network has threads of its own, which two parts keep fed.
    threads = min(cores(), workers.MOST if is_fast else 2)
    parts = workers.results(tasks()) if model is stored else in_order(tasks(), threads, threads * (1 + is_fast))
    began, done, is_announced = time.monotonic(), 0, is_fast
    unread: Counter[str] = Counter()
    with progress.step("Analysing", max(profile.rows - skip * size, 1)) as advance, one_blas_thread():
        for part, languages in parts:
            yield part
            unread.update(languages)
            advance(sizes[0])
            done += sizes.popleft()
            seconds_left = (time.monotonic() - began) / done * (profile.rows - skipped - done)
            if seconds_left > _LONG_RUN_SECONDS and not is_announced:
                is_announced = True
                notes.inform(
                    f"This model runs an encoder, and needs about {seconds_left / 60:,.0f} more minutes. "
                    f"One from `aspectra fit --engine fast`{' without --tagger' * has_trained_tagger} "
                    "would need a small fraction of that."
                )
    if unread:
        notes.warn(f"Marked as unread, and left out of all figures: {describe_unread(unread, done)}")


def _part(
    model: Pipeline | StoredModel,
    layout: Layout,
    cells: pl.DataFrame,
    facts: pl.DataFrame,
    pack: Callable[[Tables], Result],
) -> tuple[Result, list[str]]:
    """With the language of each review that was not read."""
    tables = tabulate(_loaded(model) if isinstance(model, StoredModel) else model, layout, cells, facts)
    return pack(tables), tables.reviews["unread"].drop_nulls().to_list()


@cache
def _loaded(model: StoredModel) -> Pipeline:
    pipeline = load_model(model.folder).pipeline
    if fingerprint(model.folder) != model.fingerprint:
        raise AspectraError(f"The model {model.folder} changed while it was being read. Run again.")
    return pipeline


def _is_fast(pipeline: Pipeline) -> bool:
    return pipeline.engine == "fast" and not pipeline[Terms].is_trained
