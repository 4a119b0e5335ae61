"""Runs one pipeline for many requests: those that wait are read together, and a large one takes turns with the rest.

Most of the time for one text is the fixed cost of a batch, and a text's result does not depend on its batch.
"""

import asyncio
import json
from collections import deque
from collections.abc import Iterator, Sequence

from aspectra.base.runs import runs
from aspectra.base.tables import MENTIONS, TERMS, Columns, in_columns
from aspectra.inputs.strings import TEXT_COLUMN, string_column
from aspectra.model.pipeline import Pipeline
from aspectra.model.tables import mention_table, term_table
from aspectra.server.messages import Mention, Term

# The text in one turn: some tenths of a second of work.
_TURN_CHARACTERS = {"encoder": 5_000, "fast": 200_000}
_ROW_CHARACTERS = 20  # what a text counts for besides its length


class Batcher:
    """It belongs to one event loop. The pipeline runs in a thread, one batch at a time."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._turn = pipeline, _TURN_CHARACTERS[pipeline.engine]
        self._waiting: deque[tuple[Sequence[str], asyncio.Future[list[str]]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    def pieces(self, texts: Sequence[str]) -> Iterator[Sequence[str]]:
        """A request's texts, cut between texts into pieces of about one turn."""
        return (texts[run] for run in runs([_size([text]) for text in texts], self._turn))

    async def analyze(self, piece: Sequence[str]) -> list[str]:
        """Each text's result as JSON, after the pieces that came before this one."""
        answer: asyncio.Future[list[str]] = asyncio.get_running_loop().create_future()
        self._waiting.append((piece, answer))
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(answer)  # a cancelled request must not fail the others in its batch

    async def _work(self) -> None:
        while self._waiting:
            batch, size = [], 0
            while self._waiting and size < self._turn:
                batch.append(self._waiting.popleft())
                size += _size(batch[-1][0])
            texts = [text for piece, _ in batch for text in piece]
            run = asyncio.get_running_loop().run_in_executor(None, results_as_json, self._pipeline, texts)
            await asyncio.wait([run])
            first = 0
            for piece, answer in batch:
                if error := run.exception():
                    answer.set_exception(error)
                else:
                    answer.set_result(run.result()[first : first + len(piece)])
                first += len(piece)


def results_as_json(pipeline: Pipeline, texts: Sequence[str]) -> list[str]:
    """A `Result` for each text. Polars writes the JSON, so that no mention becomes a dict."""
    prediction = pipeline.predict_reviews(string_column(TEXT_COLUMN, texts).to_frame(), Columns(text=(TEXT_COLUMN,)))
    tables = in_columns(mention_table(prediction), MENTIONS), in_columns(term_table(prediction), TERMS)
    found: list[tuple[list[str], list[str]]] = [([], []) for _ in texts]
    for place, (table, fields) in enumerate(zip(tables, (Mention.model_fields, Term.model_fields), strict=True)):
        lines = table[list(fields)].write_ndjson().split("\n")[:-1]
        for row, line in zip(table["row"].to_list(), lines, strict=True):
            found[row][place].append(line)
    unread = (json.dumps(prediction.unread.get(row)) for row in range(len(texts)))
    return [
        f'{{"mentions":[{",".join(mentions)}],"terms":[{",".join(terms)}],"unread":{language}}}'
        for (mentions, terms), language in zip(found, unread, strict=True)
    ]


def _size(texts: Sequence[str]) -> int:
    return sum(len(text) + _ROW_CHARACTERS for text in texts)
