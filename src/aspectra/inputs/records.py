"""The reviews in a JSON file: where they are, and how a nested record becomes a row."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl

from aspectra.base import notes
from aspectra.base.columns import listed
from aspectra.base.progress import step
from aspectra.inputs.json_values import Event, JsonStream, object_of
from aspectra.inputs.names import TEXT, WORDS, word_list, words_of
from aspectra.inputs.strings import (
    CHUNK_CELLS,
    CHUNK_CHARACTERS,
    TEXT_COLUMN,
    Chunks,
    Part,
    bytes_of,
    check_width,
    column_names,
    string_cell,
    string_column,
)
from aspectra.inputs.textfile import TextFile

MAX_KEY_CHARACTERS = 1_000  # of a nested object, whose key begins the name of each of its columns

_REVIEW_LISTS, _QUESTIONS = WORDS["json"]["review_lists"].split(), WORDS["json"]["questions"].split()
_USUAL_LISTS = (*_REVIEW_LISTS, *WORDS["json"]["other_lists"].split())
_CLEAR_LEAD = 4  # times the words of any other list, which make a list the reviews whatever its name
_LARGE_FILE = 1_000_000  # bytes; a bar for each of thousands of small files would take longer than reading them

_START = object()  # stands before the items of a list that is named like reviews, so that an empty one shows too

Place = tuple[str, ...]  # the keys that lead from the top of a document to a list


def json_part(file: TextFile, *, may_be_wrapped: bool, room: float) -> Part:
    """Records that are objects or strings. With `may_be_wrapped`, also a list within the file's one object.

    A key may first appear in the last record, so the whole file is read for them. If its rows fit into `room` bytes,
    they are kept and not parsed again.
    """
    place = _find_list(file) if may_be_wrapped else None
    keys: dict[str, Any] = {}
    kept: list[tuple[pl.DataFrame, float]] = []

    def frame(rows: list[dict[str, Any]]) -> pl.DataFrame:
        columns = [string_column(str(number), [row.get(key) for row in rows]) for number, key in enumerate(keys)]
        return pl.DataFrame(columns or [string_column("0", [None] * len(rows))])

    def groups(rows: Iterator[tuple[dict[str, Any], int]]) -> Iterator[tuple[list[dict[str, Any]], float]]:
        group, handed_over = [], 0
        for row, characters in rows:
            group.append(row)
            keys.update(row)
            check_width(len(keys), file.path)
            if characters - handed_over >= CHUNK_CHARACTERS or len(group) * max(len(keys), 1) >= CHUNK_CELLS:
                yield group, file.share(characters)
                group, handed_over = [], characters
        yield group, 1.0

    if file.size > room:
        room = 0
    for rows, share in groups(_with_bar(_rows(file, place), file) if file.size > _LARGE_FILE else _rows(file, place)):
        if room > 0:
            kept.append((frame(rows), share))
            room -= bytes_of(kept[-1][0])  # it can be far more than in the file, which tells a product only once
        if room <= 0:
            kept.clear()

    def chunks() -> Chunks:
        for chunk, share in kept or ((frame(rows), share) for rows, share in groups(_rows(file, place))):
            later = map(str, range(chunk.width, len(keys)))
            yield chunk.with_columns(pl.lit(None, pl.String).alias(name) for name in later), share

    return Part(column_names(list(keys), file.path), chunks)


def _with_bar(rows: Iterator[tuple[dict[str, Any], int]], file: TextFile) -> Iterator[tuple[dict[str, Any], int]]:
    with step("Finding columns", file.size) as advance:
        done = 0
        for row, characters in rows:
            advance(characters - done)
            yield row, (done := characters)


def _find_list(file: TextFile) -> Place | None:
    """Where the reviews are in a file that is a single object. None if the file is itself a record, or many."""
    stream = JsonStream(file)
    if (first := next(stream.events, ("", None)))[0] != "start_map":
        return None
    words: Counter[Place] = Counter()
    keys, is_record, of_objects = set(), False, set()
    for place, value, is_item in _walk(stream, first, ()):
        keys.add(place[0])
        is_record |= not is_item and type(value) is str and (len(place) == 1 or bool(words_of(place[-1]) & TEXT))
        if is_item:
            words[place] += _spaces(value)
            of_objects |= {place} if type(value) is dict else set()
            check_width(len(words), file.path)
    if next(stream.events, None):
        return None
    usual = [place for place in words if place[-1].lower() in _USUAL_LISTS]
    lists = [place for place in usual if place[-1].lower() in _REVIEW_LISTS] or usual
    lists = lists or [place for place in words if (place in of_objects and words[place]) or keys == set(place)]
    if not lists and (is_record or keys == {"feed"}):
        return None if is_record else ("feed", "entry")  # a feed's page without reviews lacks the list
    if not lists:
        raise stream.fault('this object is not a list of reviews. Save an array of objects (pandas: orient="records").')
    best, *others = sorted(lists, key=words.__getitem__, reverse=True)
    if others and words[best] < _CLEAR_LEAD * words[others[0]]:
        names = listed([".".join(place) for place in lists])
        raise stream.fault(f"any of the lists {names} could hold the reviews. Save those that do as one array.")
    if len(words) > 1:
        notes.inform(f"{file.path.name}: reading the list {'.'.join(best)!r}.")
    return best


def _spaces(value: Any) -> int:
    if type(value) in (dict, list):
        return sum(map(_spaces, value.values() if type(value) is dict else value))
    return value.count(" ") + (not value.isascii()) if type(value) is str else 0


def _walk(stream: JsonStream, event: Event, place: Place) -> Iterator[tuple[Place, Any, bool]]:
    """Each item of a list, and each plain value outside the lists, with its place and whether it is an item."""
    stream.check_depth(len(place))
    if event[0] == "start_map" and place[-1:] == ("entry",):  # a feed writes its only entry without a list
        yield place, stream.value(event), True
    elif event[0] == "start_map":
        while (event := next(stream.events))[0] == "map_key":
            yield from _walk(stream, next(stream.events), (*place, event[1]))
    elif event[0] == "start_array":
        if place[-1:] and place[-1].lower() in _USUAL_LISTS:
            yield place, _START, True
        while (event := next(stream.events))[0] != "end_array":
            yield place, stream.value(event), True
            stream.start_record()
    else:
        yield place, stream.value(event), False
        stream.start_record()


def _rows(file: TextFile, wanted: Place | None) -> Iterator[tuple[dict[str, Any], int]]:
    """Each flat row, with the number of characters read so far."""
    stream = JsonStream(file)
    for event in stream.events:
        if wanted is None and event[0] != "start_array":
            records: Any = [stream.value(event)]
            stream.start_record()
        else:
            records = (value for place, value, _ in _walk(stream, event, ()) if place == (wanted or ()))
        for record in (record for record in records if record is not _START):
            for row in _rows_of(record, stream):
                yield row, stream.characters


def _rows_of(record: Any, stream: JsonStream) -> Iterator[dict[str, Any]]:
    """One row. But a page of reviews, or a product with its reviews, gives a row for each of them."""
    if record is None or type(record) is str:
        yield {} if record is None else {TEXT_COLUMN: record}
    elif type(record) is not dict:
        raise stream.fault('a record must be an object, such as {"text": "..."}, or a string.')
    elif {dict, list}.isdisjoint(map(type, record.values())):
        yield record
    else:
        key = next((key for key in _REVIEW_LISTS if type(record.get(key)) is list), None)
        for whole in [record | {key: review} for review in record[key]] if key else [record]:
            yield object_of(list(_flatten(whole, "", stream)))


def _flatten(value: Any, key: str, stream: JsonStream) -> Iterator[tuple[str, Any]]:
    """`{"user": {"city": ...}}` gives the column `user.city`. A list stays whole, and also gives `list[].key`."""
    if type(value) is dict:
        if len(key) > MAX_KEY_CHARACTERS:
            raise stream.fault(f"a nested object's key has over {MAX_KEY_CHARACTERS:,} characters. Shorten it.")
        for name, item in value.items():
            yield from _flatten(item, f"{key}.{name}" if key else name, stream)
        return
    yield key, value
    if type(value) is list and "[]" not in key:
        cells: dict[str, list[str]] = defaultdict(list)
        for item in value:
            inner = dict(_flatten(item, f"{key}[]", stream)) if type(item) is dict else {}
            for name, cell in [*inner.items(), *_answer(inner, key)]:
                cells[name] += filter(None, [string_cell(cell)])
        yield from ((name, "\n\n".join(texts)) for name, texts in cells.items())


def _answer(item: dict[str, Any], key: str) -> Iterator[tuple[str, Any]]:
    """An item that names its question gives that question a column, such as `answers.why.long_text`."""
    own = {name.removeprefix(f"{key}[]."): cell for name, cell in item.items()}
    if question := next((own[name] for name in _QUESTIONS if own.get(name)), None):
        kind = own.get("field.type")
        for name, cell in own.items():
            if name.rpartition(".")[2] in word_list("answers", "json") and name not in _QUESTIONS:
                yield question if " " in str(question) else f"{key}.{question}{f'.{kind}' * bool(kind)}", cell
