"""The user's reasons: the specific problems, requests and praise that are counted, read from a file or a mapping."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aspectra.base.aspects import Seed, keyed, plain_text, short_text, weighted_words
from aspectra.base.aspects_yaml import MAX_SEEDS, TOO_MANY_SEEDS, Fault, faults_of, read_text
from aspectra.base.replies import by_name, listed, without_chatter

KINDS = ("complaint", "praise", "request")
DRAFT, GIVEN, OF_TEACHER = "draft", "list", "teacher"  # who wrote a list
MAX_REASONS = 300
MAX_EXAMPLES, MAX_EXAMPLE_CHARACTERS = 50, 1_000  # of one reason
NONE = "none"  # in a label file: the text tells no reason

EXAMPLE = "`The app crashes at login: [crash, closes]`, or the statement and its colon alone"
KEYS = ("seeds", "examples", "exclude", "aspect", "kind", "hidden", "includes")
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")

ReasonsSource = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]


@dataclass(frozen=True)
class Reason:
    """An entry of a reasons file: a narrow aspect with a sign."""

    statement: str
    seeds: tuple[Seed, ...] = ()
    examples: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    aspect: str | None = None  # where the report files it; else where it is most often told
    kind: str = "complaint"
    hidden: bool = False  # a hidden one still draws its reviews away from the others
    includes: tuple["Reason", ...] = ()  # joined or renamed entries, which count under this statement

    def parts(self) -> Iterator["Reason"]:
        """What is looked for. One that only includes others is just their name, so renaming it changes no count."""
        if self.seeds or self.examples or not self.includes:
            yield replace(self, includes=())
        for part in self.includes:
            yield replace(part, exclude=(*part.exclude, *self.exclude))


@dataclass(frozen=True)
class ReasonList:
    reasons: tuple[Reason, ...]
    source: str  # DRAFT, GIVEN or OF_TEACHER
    path: Path | None = None


def read_reasons(source: ReasonsSource) -> tuple[Reason, ...]:
    """Of a file, a mapping or a list of statements. All is sorted, so typed order means nothing."""
    if isinstance(source, str | os.PathLike):
        with faults_of(source, EXAMPLE):
            return _of_text(read_text(Path(source)))
    with faults_of("Reasons", EXAMPLE):
        if isinstance(source, Sequence) and all(isinstance(one, Reason) for one in source):
            return _checked([one for one in source if isinstance(one, Reason)])
        return _checked(_entries(source))


def parse_reasons(text: str) -> tuple[Reason, ...]:
    """As `read_reasons`, of the text of a file or of a chat model's reply."""
    with faults_of("The reasons file", EXAMPLE):
        return _of_text(text)


def reasons_to_mapping(reasons: Iterable[Reason]) -> dict[str, Any]:
    """The shortest form that JSON can hold and `read_reasons` reads back."""
    mapping = {}
    for one in reasons:
        weights = {seed.text: seed.weight for seed in one.seeds}
        fields = {
            "seeds": list(weights) if set(weights.values()) <= {1} else weights,
            "examples": list(one.examples),
            "exclude": list(one.exclude),
            "aspect": one.aspect,
            "kind": one.kind != KINDS[0] and one.kind,
            "hidden": one.hidden,
            "includes": reasons_to_mapping(replace(part, kind=KINDS[0]) for part in one.includes),
        }
        mapping[one.statement] = {key: value for key, value in fields.items() if value}
    return mapping


def statement_key(statement: str) -> str:
    """Statements with the same key are one."""
    return " ".join(statement.casefold().replace("’", "'").split()).rstrip(".")


def bare_statements(text: str) -> dict[int, str]:
    """The statements by their line's index, if the text has one a line and nothing else. YAML would join those."""
    numbered = enumerate(re.split(r"\r\n?|\n", without_chatter(text, "reasons")))
    lines = {number: line for number, line in numbered if line.strip()[:1] not in ("", "#") and line != "---"}
    if any(re.search(r":(\s|$)|^\s*[\[{]", line) for line in lines.values()):
        return {}
    if len(lines) > 1 and all("," in line or "\t" in line for line in lines.values()):
        raise Fault("this looks like a table, not like a list of reasons.", form=True)
    return {number: _BULLET.sub("", line).strip(" \"'*") for number, line in lines.items()}


def _of_text(text: str) -> tuple[Reason, ...]:
    return _checked(_entries(list(bare_statements(text).values()) or listed(text, "reasons")))


def _entries(entries: object, *, is_inner: bool = False) -> list[Reason]:
    entries = by_name(entries) if isinstance(entries, list | tuple) else entries
    if not isinstance(entries, Mapping):
        raise Fault("each reason needs its statement and a colon.", entries, form=True)
    if len(entries) > MAX_REASONS:
        raise Fault(f"there are {len(entries):,} reasons, and the limit is {MAX_REASONS}. Use fewer.")
    found: dict[str, Reason] = {}
    for key, entry in entries.items():
        try:
            reason = _reason(" ".join(short_text(key).split()), entry, is_inner)
        except Fault as fault:
            raise Fault(str(fault), None if fault.line else key, line=fault.line, form=fault.form) from None
        if (twin := found.setdefault(statement_key(reason.statement), reason)) is not reason:
            raise Fault(f"{twin.statement!r} and {key!r} differ only in case or spaces. Keep one.", key)
    return sorted(found.values(), key=lambda reason: reason.statement)


def _reason(statement: str, entry: object, is_inner: bool) -> Reason:
    if statement_key(statement) == NONE or not any(map(str.isalnum, statement)):
        raise Fault(f"{statement!r} states nothing. Say what the problem is.")
    keys = KEYS[:3] if is_inner else KEYS
    fields = keyed(statement, entry, (*keys, "description")) if isinstance(entry, Mapping) else {"seeds": entry}
    kind, hidden = (_choice(statement, fields, *one) for one in (("kind", KINDS), ("hidden", _TRUTHS)))
    includes = _entries(fields.get("includes") or {}, is_inner=True)
    return Reason(
        statement=statement,
        seeds=tuple(sorted(Seed(*pair) for pair in dict(weighted_words(fields.get("seeds"))).items())),
        examples=_examples(statement, fields.get("examples"), fields.get("description")),
        exclude=tuple(sorted(dict(weighted_words(fields.get("exclude"))))),
        aspect=short_text(fields["aspect"]) if fields.get("aspect") not in (None, "", "null", "~") else None,
        kind=kind or KINDS[0],
        hidden=_TRUTHS.get(hidden, False),
        includes=tuple(replace(part, kind=kind or KINDS[0]) for part in includes),
    )


def _choice(statement: str, fields: Mapping[str, object], key: str, choices: Iterable[str]) -> str:
    value = fields.get(key)
    word = "" if value is None else (str(value) if isinstance(value, bool) else plain_text(value)).lower()
    if word and word not in choices:
        named = "true or false" if key == "hidden" else ", ".join(choices)
        raise Fault(f"the `{key}` of {statement!r} cannot be {word[:40]!r}. Write {named}.", value)
    return word


def _examples(statement: str, *given: object) -> tuple[str, ...]:
    items = [item for value in given if value for item in (value if isinstance(value, list | tuple) else [value])]
    if len(items) > MAX_EXAMPLES:
        raise Fault(f"{statement!r} has {len(items):,} examples, and the limit is {MAX_EXAMPLES}. A few suffice.")
    examples = set()
    for item in items:
        # YAML takes an unquoted sentence with a colon for a key and its value.
        pieces = [piece for pair in item.items() for piece in pair] if isinstance(item, Mapping) else [item]
        example = " ".join(": ".join(map(plain_text, pieces)).split())
        if len(example) > MAX_EXAMPLE_CHARACTERS:
            raise Fault(f"an example may have {MAX_EXAMPLE_CHARACTERS:,} characters. Give one sentence.", item)
        examples.add(example)
    return tuple(sorted(examples - {""}))


def _checked(reasons: Sequence[Reason]) -> tuple[Reason, ...]:
    parts = [part for reason in reasons for part in reason.parts()]
    if len(parts) > MAX_REASONS:
        raise Fault(f"there are {len(parts):,} reasons with those included, and the limit is {MAX_REASONS}.")
    if sum(len(part.seeds) + len(part.exclude) for part in parts) > MAX_SEEDS:
        raise Fault(TOO_MANY_SEEDS)
    return tuple(sorted(reasons, key=lambda reason: reason.statement))
