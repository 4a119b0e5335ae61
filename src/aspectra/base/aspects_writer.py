"""Writes and revises an aspects file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aspectra.base.aspects import Aspect, parse_aspects
from aspectra.base.entries_writer import Entries, revised_entries
from aspectra.base.replies import listed
from aspectra.base.yaml_text import block


def commented_yaml(header: str, entries: Iterable[tuple[str, Entries]]) -> str:
    """A new file. Each entry is a comment, and a mapping of one aspect."""
    plain = [("".join(c if c.isprintable() else " " for c in comment).strip(), entry) for comment, entry in entries]
    return "\n".join([header, *(f"# {comment}\n{block(entry)}\n" for comment, entry in plain)])


def revised(typed: bytes, aspects: Sequence[Aspect], renamed: Mapping[str, str]) -> bytes:
    """The file `typed`, which may be empty, changed so that it holds `aspects`. See `revised_entries`."""
    return revised_entries(typed, "aspects", _read, {one.name: _entry(one) for one in aspects}, renamed)


def _read(text: str) -> Entries:
    return {one.name: _entry(one) for one in parse_aspects(text)} if listed(text, "aspects") else {}


def _entry(aspect: Aspect) -> Any:
    """In the shortest form that holds it."""
    seeds = [seed.text if seed.weight == 1 else {seed.text: seed.weight} for seed in sorted(aspect.seeds)]
    fields = {"exclude": sorted(aspect.exclude), "description": aspect.description, "parent": aspect.parent}
    return (
        {key: value for key, value in ({"seeds": seeds} | fields).items() if value} if any(fields.values()) else seeds
    )
