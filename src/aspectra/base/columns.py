"""Finding the columns that the user named."""

import difflib
import re
from collections.abc import Mapping, Sequence

from aspectra.errors import AspectraError

JOINER = " - "  # between a question and its part, in a column's name
_LISTED_COLUMNS = 40


def find_column(name: str, columns: Sequence[str], flag: str, questions: Mapping[str, str] | None = None) -> str:
    """The column that the user means, whatever its case and spaces. Either row of a two-row header names it."""
    matches = matching(name, columns, questions or {})
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise AspectraError(f"{flag} {name!r} could be any of {listed(matches)}. Type the name in its exact case.")
    by_folded = {column.casefold(): column for column in columns}
    nearest = difflib.get_close_matches(name.strip().casefold(), by_folded, n=1, cutoff=0.5)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    raise AspectraError(f"There is no column {name!r} for {flag}.{hint} The columns are {listed(columns)}.")


def matching(name: str, columns: Sequence[str], questions: Mapping[str, str]) -> list[str]:
    if name in columns:
        return [name]
    wanted = spelling_aside(name)
    return [column for column in columns if spelling_aside(column) == wanted] or [
        column
        for column in columns
        if wanted in map(spelling_aside, [questions.get(column, column), *column.rsplit(JOINER, 1)])
    ]


def spelling_aside(name: str) -> str:
    """The same for `review_id`, `Review ID` and `reviewId`."""
    return re.sub(r"[\s_-]+", "", name).casefold() or name


def listed(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - _LISTED_COLUMNS:,} more" if len(columns) > _LISTED_COLUMNS else ""
    return ", ".join(repr(name[:80]) for name in columns[:_LISTED_COLUMNS]) + more
