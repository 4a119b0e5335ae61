"""Finds the list of aspects or of reasons in a file, which may be a chat model's reply with its fences and chatter."""

import re
from collections.abc import Mapping

from aspectra.base.aspects_yaml import Fault, parse_yaml, with_plain_spaces

LISTS = ("aspects", "reasons")
NAMING_KEYS = ("statement", "name", "reason", "problem", "aspect")
_FENCE = re.compile(r"\s*(```|~~~)")
_OPENING = re.compile(r"""["']?(aspects|reasons)["']?:|[{\[]\s*$|\{\s*"(aspects|reasons)\"""", re.IGNORECASE)
_CONTINUING = re.compile(r"[\s#}\]]|- |$")


def listed(text: str, which: str) -> object:
    """The entries of `which` of LISTS, by their names. An empty mapping if a reply has only the other list."""
    document = parse_yaml(without_chatter(text, which))
    if isinstance(document, Mapping) and (lists := _lists(document, which)) is not None:
        document = lists.get(which) or {}
    elif which == "aspects":
        return document
    return by_name(document) if isinstance(document, list | tuple) else document


def has_both_lists(text: str) -> bool:
    return all(re.search(rf'(?im)^{which}:\s*(#.*)?$|"{which}":', text) for which in LISTS)


def without_chatter(text: str, which: str) -> str:
    """Chatter becomes empty lines, so that a message can name a line of the whole."""
    lines = re.split(r"\r\n?|\n", with_plain_spaces(text))
    if any(map(_FENCE.match, lines)):
        return "\n".join(_fenced(lines, which))
    # In a plain aspects file, `reasons` may be one aspect among others.
    if not any(map(_OPENING.match, lines)) or (which == "aspects" and not has_both_lists(text)):
        return text
    kept, is_inside = [], False
    for line in lines:
        is_inside = bool(_OPENING.match(line) or (is_inside and _CONTINUING.match(line)))
        kept.append(line if is_inside and line.strip() != "---" else "")
    return "\n".join(kept)


def by_name(items: list[object] | tuple[object, ...]) -> dict[object, object]:
    """A list of names, of `name: entry`, or of entries that hold their names."""
    entries: dict[object, object] = {}
    for item in items:
        if not isinstance(item, Mapping):
            pairs: list[tuple[object, object]] = [(item, None)]
        elif key := next((key for wanted in NAMING_KEYS for key in item if str(key).lower() == wanted), None):
            pairs = [(item[key], {own: value for own, value in item.items() if own != key})]
        else:
            pairs = list(item.items())
        for name, entry in pairs:
            if not isinstance(name, str):
                raise Fault("an item of the list has no name.", form=True)
            if name in entries:
                raise Fault(f"{name!r} stands twice. Keep one, or join the two.", name)
            entries[name] = entry
    return entries


def _lists(document: Mapping[str, object], which: str) -> dict[str, object] | None:
    """The document, if it holds lists and is not one itself. Two aspects may well be called as the lists are."""
    lists = {key.lower(): value for key, value in document.items()}
    if not lists or lists.keys() - set(LISTS):
        return None
    own = lists.get(which)
    entries = own.values() if isinstance(own, Mapping) else own if isinstance(own, list) else ()
    is_entry = isinstance(own, Mapping) and "seeds" in own
    has_entries = any(isinstance(one, Mapping | list) for one in entries) and not is_entry
    return lists if which == "reasons" or has_entries else None


def _fenced(lines: list[str], which: str) -> list[str]:
    """The fenced lines, but for a block that is introduced as the other list alone."""
    kept, is_inside, is_wanted, before = [], False, False, ""
    for line in lines:
        if is_fence := bool(_FENCE.match(line)):
            is_inside = not is_inside
            named = [name for name in LISTS if name in before.lower()]
            is_wanted, before = named in ([], [which], list(LISTS)), ""
        elif is_inside:
            is_wanted = is_wanted or bool(_OPENING.match(line))
        elif line.strip():
            before = line
        kept.append(line if is_inside and is_wanted and not is_fence and line.strip() != "---" else "")
    return kept
