"""A language model's answers on disk, as JSON under a hash of the question. Reading them runs no code."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from aspectra.errors import AspectraError


def kept(questions: Sequence[object]) -> list[Any]:
    """None where there is no answer."""
    with _database() as database:
        rows = [
            database.execute("SELECT answer FROM answers WHERE key = ?", [_key(one)]).fetchone() for one in questions
        ]
        return [row and json.loads(row[0]) for row in rows]


def keep(question: object, answer: object) -> None:
    with _database() as database:
        database.execute("REPLACE INTO answers VALUES (?, ?)", [_key(question), json.dumps(answer)])


def _key(question: object) -> str:
    return hashlib.sha256(json.dumps(question).encode()).hexdigest()


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    home = os.environ.get("ASPECTRA_CACHE") or user_cache_path("aspectra", appauthor=False)
    folder = Path(home).expanduser() / "answers-2"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / "answers.sqlite", timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT)")
            yield database
    except (OSError, sqlite3.Error, ValueError) as error:
        raise AspectraError(
            f"The teacher's answers cannot be kept in {folder} ({error}). Delete that folder if it is damaged, or name "
            "another in ASPECTRA_CACHE."
        ) from error
