"""Options that may differ from file to file, as in `--encoding old*.csv=cp1252,play.csv=utf-16-le`."""

import shlex
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase

from aspectra.errors import AspectraError


def per_file(given: str | Mapping[str, str] | None, files: Collection[str], flag: str) -> dict[str, str]:
    """The value of each file that has one. A value without a name is that of all other files."""
    if isinstance(given, Mapping):
        return dict(given)
    if given is None or "=" not in given:
        return {} if given is None else dict.fromkeys(files, given)
    values: dict[str, str] = {}
    for entry in sorted(given.split(","), key=lambda entry: "=" in entry):
        pattern, _, value = (part.strip() for part in entry.rpartition("="))
        wanted = (pattern or "*").casefold().replace("[", "[[]")
        if not (matches := [file for file in files if fnmatchcase(file.casefold(), wanted)]):
            raise AspectraError(f"{flag} names {pattern!r}, but no such file is read. Write it like FILE=VALUE.")
        values |= dict.fromkeys(matches, value)
    return values


def for_file(flag: str, file: str, value: str) -> str:
    """What to type to give one file a value."""
    return f"{flag} {shlex.quote(file.replace(',', '?') + '=' + value)}"
