"""The user's aspects: read from a YAML file or a mapping, checked, and put in one order."""

import difflib
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from aspectra.base.aspects_yaml import MAX_ASPECTS, MAX_SEEDS, TOO_MANY_SEEDS, Fault, Scalar, faults_of, read_text
from aspectra.base.replies import listed
from aspectra.base.tables import GENERAL

MAX_WORD_CHARACTERS = 200  # of a name, a seed or an exclusion

EXAMPLE = "`battery: [battery, charg*, lasts all day]`"
KEYS = ("seeds", "exclude", "description", "parent")
_SEPARATOR = re.compile(r"[;，、；\n]|(?<!\d),|,(?!\d)")  # not the comma of `1,5 litre`
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True, order=True)
class Seed:
    """A word or phrase as it was typed. A trailing `*` makes it a prefix."""

    text: str
    weight: float = 1.0


@dataclass(frozen=True)
class Aspect:
    """A topic, and the words that point to it. One with a description may have no seeds."""

    name: str
    seeds: tuple[Seed, ...]
    exclude: tuple[str, ...] = ()
    description: str = ""
    parent: str | None = None


def read_aspects(source: str | os.PathLike[str] | Mapping[str, Any]) -> tuple[Aspect, ...]:
    """The aspects of a YAML file or a mapping. Names, seeds and exclusions are sorted, so typed order means nothing."""
    if not isinstance(source, str | os.PathLike):
        with faults_of("Aspects", EXAMPLE):
            return _aspects(source)
    with faults_of(source, EXAMPLE):
        return _aspects(listed(read_text(Path(source)), "aspects"))


def parse_aspects(text: str) -> tuple[Aspect, ...]:
    """As `read_aspects`, of the text of a file or of a chat model's reply."""
    with faults_of("The aspects file", EXAMPLE):
        return _aspects(listed(text, "aspects"))


def typed_words(value: object) -> dict[str, float]:
    """The words of `a, b`, of a list or of a mapping, with their weights, in their typed order."""
    with faults_of("Aspects", EXAMPLE):
        return dict(weighted_words(value))


def aspects_to_mapping(aspects: Iterable[Aspect]) -> dict[str, Any]:
    """The form that JSON can hold and `read_aspects` reads back."""
    return {
        aspect.name: {
            "seeds": {seed.text: seed.weight for seed in aspect.seeds},
            "exclude": list(aspect.exclude),
            "description": aspect.description,
        }
        | ({"parent": aspect.parent} if aspect.parent else {})  # in a file, `null` would be a name
        for aspect in aspects
    }


def _aspects(entries: object) -> tuple[Aspect, ...]:
    if not isinstance(entries, Mapping):
        raise Fault(f"each aspect needs a name, a colon, a space and its seeds, as in {EXAMPLE}.", entries)
    if len(entries) > MAX_ASPECTS:
        raise Fault(f"there are {len(entries):,} aspects, and the limit is {MAX_ASPECTS}. Use fewer.")
    aspects: dict[str, Aspect] = {}
    words = count(1)
    for key, entry in entries.items():
        try:
            aspect = _aspect(_name(key), entry, words)
        except Fault as fault:
            raise Fault(str(fault), None if fault.line else key, line=fault.line, form=fault.form) from None
        if twin := aspects.get(aspect.name.casefold()):
            raise Fault(f"{twin.name!r} and {key!r} differ only in case or spaces. Join them, or rename one.", key)
        aspects[aspect.name.casefold()] = aspect
    if not aspects.keys() - {GENERAL}:
        raise Fault(f"at least one aspect besides `{GENERAL}` is needed, such as {EXAMPLE}.")
    _check_parents(aspects)
    return tuple(sorted(aspects.values(), key=lambda aspect: aspect.name))


def _aspect(name: str, entry: object, words: Iterator[int]) -> Aspect:
    """`words` numbers the words of all aspects as they come, repeats too: aliases can multiply them."""
    fields = _fields(name, entry)

    def counted(key: str) -> Iterator[tuple[str, float]]:
        for word in weighted_words(fields.get(key)):
            if next(words) > MAX_SEEDS:
                raise Fault(TOO_MANY_SEEDS)
            yield word

    weights: dict[str, float] = {}
    for text, weight in counted("seeds"):
        if weights.setdefault(text, weight) != weight:
            raise Fault(f"the seed {text!r} of {name!r} has two weights. Keep one.")
    description = plain_text(fields.get("description") or "")
    if not weights and not description:
        raise Fault(f"{name!r} has no seeds. Give it a few, as in {EXAMPLE}, or a `description`.")
    return Aspect(
        name=name,
        seeds=tuple(sorted(Seed(text, weight) for text, weight in weights.items())),
        exclude=tuple(sorted({text for text, _ in counted("exclude")})),
        description=description,
        parent=_name(fields["parent"]) if fields.get("parent") else None,
    )


def _fields(name: str, entry: object) -> dict[str, object]:
    """An entry in its long form. The short form is the seeds alone, with or without weights."""
    if not isinstance(entry, Mapping):
        return {"seeds": entry}
    is_long = any(plain_text(key).lower() in KEYS for key in entry)
    if not is_long and all(_is_number(value) for value in entry.values() if value):
        return {"seeds": entry}
    return keyed(name, entry, KEYS)


def keyed(name: str, entry: Mapping[Any, object], keys: Sequence[str]) -> dict[str, object]:
    """The entry with its keys in lower case. Each must be one of `keys`."""
    fields = {plain_text(key).lower(): value for key, value in entry.items()}
    for key in entry:
        if plain_text(key).lower() not in keys:
            nearest = difflib.get_close_matches(plain_text(key).lower(), keys, n=1)
            fix = f"Did you mean `{nearest[0]}`?" if nearest else f"The keys are {', '.join(keys)}."
            raise Fault(f"{name!r} has the unknown key {key!r}. {fix}", key)
    if len(fields) < len(entry):
        raise Fault(f"{name!r} has one key twice, in different case. Keep one.")
    return fields


def _is_number(value: object) -> bool:
    """Lists and mappings are never spelled out, since aliases can make them of any size."""
    return not isinstance(value, list | dict) and bool(re.fullmatch(r"[-+.,\d]*", str(value)))


def weighted_words(value: object) -> Iterator[tuple[str, float]]:
    """The words of `a, b`, of `[a, b]`, of `{a: 1, b: 0.4}` or of `[a, b: 0.4]`."""
    is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    for item in value if is_list else [value]:  # type: ignore[attr-defined]
        if isinstance(item, Mapping):
            yield from ((_word(word), _weight(word, weight)) for word, weight in item.items())
        elif isinstance(item, Scalar) and item.wrapped and "," not in item:
            raise Fault("YAML joins these lines into one seed. Start each with `- `, equally indented.", item)
        elif isinstance(item, str) and not (is_list and getattr(item, "quoted", True)):
            yield from ((_word(part), 1.0) for part in _SEPARATOR.split(item) if part.strip())
        elif item is not None and plain_text(item):
            yield _word(item), 1.0


def plain_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise Fault(f"a word or phrase is expected, not a {type(value).__name__}.", form=True)
    # A string from Python may hold surrogates, which no file can.
    return str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def short_text(value: object) -> str:
    text = plain_text(value).strip("“”„«» ")  # the quotes of a word processor mean nothing to YAML
    if not text or len(text) > MAX_WORD_CHARACTERS:
        raise Fault(f"a name or seed needs 1 to {MAX_WORD_CHARACTERS} characters: {text[:40]!r}.", value)
    if ";" in text:
        raise Fault(f"{text!r} holds a `;`, which separates names and seeds in tables. Remove it.", value)
    if _CONTROL.search(text):
        raise Fault(f"{text!r} holds a control character. Remove it.", value)
    return text


def _name(value: object) -> str:
    name = short_text(value)
    return GENERAL if name.casefold() == GENERAL else name


def _word(value: object) -> str:
    word = short_text(value)
    if "*" in word[:-1] or word.split()[-1:] in ([], ["*"]):
        raise Fault(f"in {word!r}, `*` can only follow the last letter, as in `charg*`.", value)
    return word


def _weight(word: object, value: object) -> float:
    if value is None or (isinstance(value, str) and not value):
        return 1.0
    typed = plain_text(value)
    try:
        weight = float(typed.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf or re.fullmatch(r"[1-9]\d*,\d{3}", typed):  # `1,000` is one or a thousand
        raise Fault(f"the weight of {word!r} is {typed[:40]!r}. Write a number above 0, such as 0.4.", word)
    return weight


def _check_parents(aspects: Mapping[str, Aspect]) -> None:
    spellings = {key: aspect.name for key, aspect in aspects.items()}
    for aspect in aspects.values():
        if aspect.parent is None:
            continue
        key = aspect.parent.casefold()
        if GENERAL in (aspect.name, aspect.parent):
            raise Fault(f"`{GENERAL}` can neither have nor be a parent. Remove `parent` from {aspect.name!r}.")
        if spellings.setdefault(key, aspect.parent) != aspect.parent:
            raise Fault(f"{spellings[key]!r} and {aspect.parent!r} differ only in case. Spell them alike.")
        if key in aspects and aspects[key].parent:
            raise Fault(f"{aspect.parent!r}, the parent of {aspect.name!r}, has a parent itself. Use one level.")
