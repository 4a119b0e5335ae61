"""How a project's reviews are read, and a first look at a file from which the user confirms that."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, ConfigDict

from aspectra.base.columns import spelling_aside
from aspectra.base.options import AUTO, FitOptions, InputOptions
from aspectra.errors import AspectraError
from aspectra.inputs import open_reviews, profile_input
from aspectra.inputs.reviews import Reviews
from aspectra.text.language import main_language
from aspectra.text.lexicon import function_words

OF_ONE_FILE = ("encoding", "sheet", "replace_bad_bytes", "language", "rating_scale", "date_order")
_SHOWN_ROWS = 3
_SHOWN_CHARACTERS = 200
_GUESSED_ROWS = 1_000


class Settings(BaseModel):
    """Under the names of the commands' flags."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: tuple[str, ...] = ()
    pros: tuple[str, ...] = ()
    cons: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    id: str | None = None
    rating: str | None = None
    rating_scale: str | None = None
    date: str | None = None
    date_order: str | None = None
    weight: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    replace_bad_bytes: bool = False
    language: str = AUTO
    split: str = "clause"

    @property
    def all_text(self) -> tuple[str, ...]:
        return self.text + self.pros + self.cons

    def open(self, paths: Sequence[Path], encodings: Mapping[str, str] | None = None) -> Reviews:
        """A rating or a date that is not named is not used. To the commands, None says to guess one."""
        encoding = {"encoding": {path.name: self.encoding for path in paths} | dict(encodings or {})}
        unguessed = {"rating": self.rating or "", "date": self.date or ""}
        unused = {"rating_scale": None} if self.rating is None else {}
        return Reviews.open(list(paths), InputOptions.among(self.model_dump() | encoding | unguessed | unused))

    def fit_options(self, **others: Any) -> FitOptions:
        return FitOptions(language=self.language, split=self.split, **others)


def check_not_empty(path: Path) -> None:
    """A fault that a setting can mend is left for later."""
    try:
        first_look([path], Settings())
    except AspectraError as error:
        if "--" not in str(error):
            raise


def check(paths: Sequence[Path], settings: Settings, encodings: Mapping[str, str]) -> None:
    """Read the whole files once, so that a fault shows while the user is still at the settings."""
    if not settings.all_text:
        raise AspectraError("No column is marked as text. Mark the one that holds the reviews.")
    if settings.language != AUTO:
        function_words(settings.fit_options().language)
    if not settings.open(paths, encodings).profile(counting=True).characters:
        raise AspectraError("The columns marked as text are empty. Mark the one that holds the reviews.")


def check_added(added: Path, encoding: str | None, settings: Settings) -> None:
    """It may lack a group or a rating, but not the text. Unless its encoding is named, all of it must be UTF-8."""
    is_lenient = settings.replace_bad_bytes and bool(encoding)
    own = Settings(encoding=encoding or "utf-8", sheet=settings.sheet, replace_bad_bytes=is_lenient).open([added])
    if not sum(batch.cells.height for batch in own.source.batches()):
        raise AspectraError(f"{added.name} has no rows of reviews. Export them again.")
    if set(map(spelling_aside, own.source.columns)).isdisjoint(map(spelling_aside, settings.all_text)):
        raise AspectraError(
            f"{added.name} has no column “{settings.all_text[0]}”, so it is no later export of these reviews. "
            "Rename its column of text, or open it in their place."
        )


def first_look(paths: Sequence[Path], settings: Settings) -> dict[str, Any]:
    """Each column's first cells, the language, and the roles to offer: the given ones if they suit, else guesses."""
    source = settings.open(paths).source
    if (batch := next(source.batches(_GUESSED_ROWS), None)) is None:
        raise AspectraError(f"{paths[0]} has no rows of reviews. Export them again.")
    named = {*settings.all_text, *settings.by, settings.id, settings.rating, settings.date, settings.weight} - {None}
    if not settings.all_text or not named <= set(batch.cells.columns):
        settings = Settings(**settings.model_dump(include={*OF_ONE_FILE, "split"}), **_guesses(batch.cells))
    texts = pl.DataFrame([batch.cells[name] for name in settings.all_text])
    shown = [cells.str.head(_SHOWN_CHARACTERS) for cells in batch.cells[:_SHOWN_ROWS]]
    return {
        "columns": [
            {"name": one.name, "question": source.questions.get(one.name), "cells": list(one)} for one in shown
        ],
        "settings": settings.model_dump(),
        "language": main_language(texts) if texts.width else None,
    }


def _guesses(cells: pl.DataFrame) -> dict[str, Any]:
    with suppress(AspectraError):  # the user can still mark the columns
        columns = profile_input(open_reviews(cells)).columns
        return {role: getattr(columns, role) for role in ("text", "pros", "cons", "rating", "date")}
    return {}
