"""Runs a pipeline over any amount of input, a part at a time, in constant memory."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial

from aspectra.base import notes, progress
from aspectra.base.parallel import cores, in_order, one_blas_thread
from aspectra.base.tables import Tables
from aspectra.components.terms.component import Terms
from aspectra.inputs import InputProfile, Source
from aspectra.model.languages import describe_unread
from aspectra.model.pipeline import Pipeline
from aspectra.model.results import layout_of, tabulate

# The text in one part: at most some seconds of work, which is all that a kill can lose.
_SLOW_PART_CHARACTERS, _FAST_PART_CHARACTERS = 100_000, 2_000_000
_MOST_PART_ROWS = 20_000
_MOST_WORKERS = 8  # each holds a part in memory, and more would only wait for the interpreter
_LONG_RUN_SECONDS = 300


def part_rows(pipeline: Pipeline, profile: InputProfile) -> int:
    characters = _FAST_PART_CHARACTERS if _is_fast(pipeline) else _SLOW_PART_CHARACTERS
    return max(1, min(_MOST_PART_ROWS, characters * profile.rows // max(profile.characters, 1)))


def analyze_parts(pipeline: Pipeline, source: Source, profile: InputProfile, *, skip: int = 0) -> Iterator[Tables]:
    """The result in parts, in order, without the first `skip`. Their borders depend on the input alone."""
    layout = layout_of(pipeline, profile, source.columns)
    size, is_fast = part_rows(pipeline, profile), _is_fast(pipeline)
    has_trained_tagger = pipeline[Terms].is_trained
    sizes: deque[int] = deque()  # the input rows of the parts under way
    skipped = 0

    def tasks() -> Iterator[Callable[[], Tables]]:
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
                yield partial(tabulate, pipeline, profile, layout, cells, rows, names)

    # Threads overlap where numpy and polars release the interpreter. Each has a second task waiting, so none idles
    # while a slow part holds up the line. A network has threads of its own, which two parts keep fed.
    workers = min(cores(), _MOST_WORKERS if is_fast else 2)
    began, done, is_announced = time.monotonic(), 0, is_fast
    unread: Counter[str] = Counter()
    with progress.step("Analysing", max(profile.rows - skip * size, 1)) as advance, one_blas_thread():
        for tables in in_order(tasks(), workers, 2 * workers if is_fast else workers):
            yield tables
            unread.update(tables.reviews["unread"].drop_nulls().to_list())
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


def _is_fast(pipeline: Pipeline) -> bool:
    return pipeline.engine == "fast" and not pipeline[Terms].is_trained
