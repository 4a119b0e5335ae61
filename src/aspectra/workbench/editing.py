"""The edits that the page can make to the aspects, and what they mean for the labels. Nothing here touches a file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import BaseModel

from aspectra.base.aspects import Aspect, aspects_to_mapping, read_aspects, typed_words
from aspectra.base.aspects_yaml import faults_of, parse_yaml
from aspectra.base.reasons import Reason
from aspectra.base.tables import GENERAL
from aspectra.errors import AspectraError
from aspectra.model.labels.label import Label

_Entries = dict[str, dict[str, Any]]


class Change(BaseModel):
    """What the page asks for."""

    action: Literal[
        "add",
        "rename",
        "merge",
        "delete",
        "describe",
        "add_seeds",
        "remove_seed",
        "weigh_seed",
        "add_exclusions",
        "remove_exclusion",
    ]
    aspect: str
    value: str = ""  # the other name, or words as in an aspects file
    description: str = ""
    parent: str = ""
    weight: str = ""


@dataclass(frozen=True)
class Edit:
    what: str  # for the user
    aspects: tuple[Aspect, ...]
    renamed: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ReasonsEdit:
    what: str
    reasons: tuple[Reason, ...]
    renamed: Mapping[str, str] = field(default_factory=dict)

    def relabel(self, label: Label) -> Label | None:
        """A label no longer says which reasons its text tells, once one of them is deleted or split."""
        told = tuple(sorted({self.renamed.get(name, name) for name in label.reasons or ()}))
        if {one.statement for one in self.reasons}.issuperset(told):
            return replace(label, reasons=label.reasons and told)
        return replace(label, reasons=None) if label.judges_aspects or label.leaving is not None else None


def edit(aspects: tuple[Aspect, ...], change: Change) -> Edit:
    """The reader of aspects files checks the outcome."""
    entries, name, value, renamed = aspects_to_mapping(aspects), change.aspect, change.value.strip(), {}
    if change.action == "add":
        name, description = _free_name(name, entries), change.description.strip()
        entries[name] = {"seeds": words_of(value) or ([] if description else [name]), "description": description}
        return Edit(f"Added the aspect “{name}”", read_aspects(entries))
    entry = _entry(name, entries)
    match change.action:
        case "rename":
            del entries[name]
            renamed[name] = _free_name(value, entries)
            entries[renamed[name]], what = entry, f"Renamed “{name}” to “{renamed[name]}”"
        case "merge":
            renamed[name], what = value, _merge(name, value, entries)
        case "delete":
            del entries[name]
            what = f"Deleted the aspect “{name}”"
        case "describe":
            parent = _as_spelled(change.parent.strip(), name, entries)
            entry |= {"description": change.description, "parent": parent}
            what = f"Changed the description or the parent of {name}"
        case _:
            what = _edit_words(entry, change)
    for child in entries.values():
        if child.get("parent") in renamed:
            child["parent"] = renamed[name]
    is_start = change.action == "delete" and not entries.keys() - {GENERAL}
    return Edit(what, () if is_start else read_aspects(entries), renamed)


def with_aspect(aspects: tuple[Aspect, ...], new: Aspect) -> Edit:
    return Edit(f"Added the aspect “{_free_name(new.name, aspects_to_mapping(aspects))}”", (*aspects, new))


def replaced(what: str, old: Sequence[Aspect], new: tuple[Aspect, ...]) -> Edit:
    """A name that differs only in case is the same aspect."""
    spellings = {aspect.name.casefold(): aspect.name for aspect in new}
    names = {aspect.name: spellings.get(aspect.name.casefold(), aspect.name) for aspect in old}
    return Edit(what, new, {before: after for before, after in names.items() if before != after})


def relabel(label: Label, old: Sequence[Aspect], change: Edit) -> Label | None:
    """A label whose aspects are all gone goes too: to say `general` for it would teach what the user never said."""
    before, after = ({aspect.name for aspect in aspects} - {GENERAL} for aspects in (old, change.aspects))
    names = {name: change.renamed.get(name, name if name in after else None) for name in before}
    if label.aspects and not any(names.get(name, name in after) for name in label.aspects):
        return None if label.reasons is None else replace(label, aspects=(), sentiment=None, sentiments=(), among=())
    if label.among is None and before and after - set(names.values()):  # it says nothing of the new aspects
        label = replace(label, among=tuple(sorted(before)))
    return label.renamed(names) if any(old != new for old, new in names.items()) else label


def _edit_words(entry: dict[str, Any], change: Change) -> str:
    name, value = change.aspect, change.value.strip()
    match change.action:
        case "add_seeds":
            words = _new_words(value, entry["seeds"], f"a seed of {name}")
            entry["seeds"] |= words
            return f"Added “{', '.join(words)}” to {name}"
        case "add_exclusions":
            words = _new_words(value, entry["exclude"], f"excluded from {name}")
            entry["exclude"] += words
            return f"Excluded “{', '.join(words)}” from {name}"
        case "remove_exclusion":
            entry["exclude"] = [phrase for phrase in entry["exclude"] if phrase != value]
            return f"Stopped excluding “{value}” from {name}"
    if value not in entry["seeds"]:
        raise AspectraError(f"“{value[:80]}” is no longer a seed of {name}.")
    if change.action == "weigh_seed":
        entry["seeds"] |= typed_words({value: change.weight.strip()})
        return f"Gave “{value}” the weight {entry['seeds'][value]:g}"
    if len(entry["seeds"]) == 1 and not entry["description"]:
        raise AspectraError(f"This is the last seed of “{name}”. Add another or a description first.")
    del entry["seeds"][value]
    return f"Removed “{value}” from {name}"


def _merge(name: str, into: str, entries: _Entries) -> str:
    """The one thing that cannot be joined is a second parent, and the message says so."""
    entry = entries.pop(name)
    other = _entry(into, entries)
    descriptions = dict.fromkeys(filter(None, [other["description"], entry["description"]]))
    other |= {"seeds": entry["seeds"] | other["seeds"], "exclude": other["exclude"] + entry["exclude"]}
    other["description"] = "; ".join(descriptions)
    parents = [one["parent"] for one in (other, entry) if one.get("parent") not in (None, name, into)]
    other["parent"] = None
    can_have_one = into != GENERAL and not any(one.get("parent") in (name, into) for one in entries.values())
    other["parent"] = parents[0] if parents and can_have_one else None
    lost = [parent for parent in parents if parent != other["parent"]]
    return f"Merged “{name}” into “{into}”" + (f", which cannot also be under “{lost[0]}”" if lost else "")


def _entry(name: str, entries: _Entries) -> dict[str, Any]:
    if name not in entries:
        raise AspectraError(f"There is no aspect “{name[:80]}”. Reload the page to see the present ones.")
    return entries[name]


def _free_name(typed: str, entries: _Entries) -> str:
    """The name as the aspects file will spell it."""
    name = GENERAL if typed.strip().casefold() == GENERAL else read_aspects({typed: ["any"]})[0].name
    if name.casefold() in map(str.casefold, entries):
        raise AspectraError(f"There is already an aspect “{name}”. Choose another name, or merge the two.")
    return name


def _as_spelled(parent: str, child: str, entries: _Entries) -> str:
    known = [*entries, *(entry["parent"] for name, entry in entries.items() if name != child and "parent" in entry)]
    return next((name for name in known if name.casefold() == parent.casefold()), parent)


def words_of(typed: str) -> dict[str, float]:
    """What is typed in a field, as between the brackets of a file. Without quotes or a weight, no sign is special."""
    if not re.search(r"""["“]|: |(^|, *)'.*'""", typed):
        return typed_words(typed)
    with faults_of("The words", '`late, "hello, world", wire: 0.4`'):
        return typed_words(parse_yaml(f"[{re.sub('[“”]', chr(34), typed)}]"))


def _new_words(typed: str, present: Sequence[str], role: str) -> dict[str, float]:
    if not (words := words_of(typed)):
        raise AspectraError("Type a word or a phrase first.")
    known = set(map(str.casefold, present))
    if not (new := {word: weight for word, weight in words.items() if word.casefold() not in known}):
        raise AspectraError(f"“{typed[:80]}” is already {role}.")
    return new
